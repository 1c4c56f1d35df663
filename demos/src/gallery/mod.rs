//! `drawstate demo`: the gallery. Each demo is one file that teaches one thing, and `kit` is what they share.

mod blending;
mod cad;
mod combiners;
mod cull;
mod kit;
mod lights;
mod mirror;
mod node_states;
mod quad;
mod shadows;
mod swarm;
mod texgen;
mod volume;

use crate::input::Named;
use kit::{Demo, Playing};

const DEMOS: [&Demo; 12] = [
    &quad::DEMO,
    &cull::DEMO,
    &blending::DEMO,
    &lights::DEMO,
    &combiners::DEMO,
    &texgen::DEMO,
    &volume::DEMO,
    &mirror::DEMO,
    &cad::DEMO,
    &node_states::DEMO,
    &shadows::DEMO,
    &swarm::DEMO,
];

pub fn names() -> [&'static str; DEMOS.len()] {
    DEMOS.map(|demo| demo.name)
}

/// A line for each demo.
pub fn list() -> String {
    DEMOS.map(|demo| format!("{:13}{}\n", demo.name, demo.summary)).concat()
}

/// The demo with one of the [`names`], from `start` seconds on.
pub fn open(name: &str, start: f64) -> Named {
    let demo = DEMOS.into_iter().find(|demo| demo.name == name).expect("the command line checks the name");
    Named { name: name.into(), input: Box::new(Playing { demo, start }) }
}
