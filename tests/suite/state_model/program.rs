//! Random programs of state changes, and a naive account of the state that they lead to.

use super::choices::{self, Choice, Gain, Tint};
use crate::support::canvas::CORNERS;
use drawstate::driver::{Field, Fields};
use drawstate::glam::*;
use drawstate::*;
use fastrand::Rng;
use std::collections::BTreeMap;

const STEPS: usize = 1500;

/// How the pass comes by the state of each draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// By every step of the program.
    Steps,
    /// By a reset, and then each attribute that the model holds.
    Direct,
}

/// What the model knew at one draw.
pub struct Drawn {
    pub state: StateSet,
    pub mirrored: bool,
    /// Since the draw before.
    pub invalidated: Fields,
}

/// By slot: the number of a choice, and the space that it was given in.
type Values = BTreeMap<usize, (usize, Space)>;

#[derive(Clone, Default)]
struct Model {
    values: Values,
    overrides: Values,
}

struct Program {
    route: Route,
    random: Rng,
    slots: Vec<Vec<Choice>>,
    /// Few, so that each meets many states. Each comes with its choice for each slot.
    sets: Vec<(StateSet, BTreeMap<usize, usize>)>,
    mesh: Mesh,
    model: Model,
    invalidated: Fields,
    drawn: Vec<Drawn>,
}

/// Draws two frames of the program that a seed gives.
pub fn run(renderer: &mut Renderer, seed: u64, route: Route) -> Vec<Drawn> {
    let mut program = Program {
        route,
        random: Rng::with_seed(seed),
        slots: choices::raster().into_iter().chain(choices::shading(renderer)).collect(),
        sets: vec![Default::default(); 12],
        mesh: renderer.mesh(MeshData::new(&CORNERS[..3])).unwrap(),
        model: Model::default(),
        invalidated: Fields::NONE,
        drawn: Vec::new(),
    };
    for set in 0..program.sets.len() {
        (0..program.random.usize(1..7)).for_each(|_| program.edit(set));
        let (state, _) = &mut program.sets[set];
        *state = match set {
            0 | 1 => state.clone().overriding(),
            2 | 3 => state.clone().protected(),
            4 => state.clone().overriding().protected(),
            _ => continue,
        };
    }
    for _ in 0..2 {
        program.model = Model::default();
        let frame = |pass: &mut Pass| {
            // Away from the origin, so that the eye's space is not the world's.
            pass.set_camera(Camera::look_at([1.0, 2.0, 3.0], DVec3::ZERO));
            program.steps(pass, STEPS, 0);
        };
        renderer.frame(frame).unwrap();
    }
    program.drawn
}

impl Program {
    fn choose(&mut self) -> (usize, usize) {
        let slot = self.random.usize(..self.slots.len());
        (slot, self.random.usize(..self.slots[slot].len()))
    }

    fn edit(&mut self, set: usize) {
        let ((slot, choice), (state, choices)) = (self.choose(), &mut self.sets[set]);
        (self.slots[slot][choice].put)(state);
        choices.insert(slot, choice);
    }

    /// Takes a step on the pass, unless the pass goes straight to the model's state.
    fn on(&self, pass: &mut Pass, step: impl FnOnce(&mut Pass)) {
        if self.route == Route::Steps {
            step(pass);
        }
    }

    fn steps(&mut self, pass: &mut Pass, count: usize, depth: usize) {
        let mut pushed = Vec::new();
        for _ in 0..count {
            let set = self.random.usize(..self.sets.len());
            // An override outside every scope would last for the rest of the frame.
            let may_apply = depth > 0 || !self.sets[set].0.is_overriding();
            match self.random.u32(..100) {
                0..20 => {
                    let (slot, choice) = self.choose();
                    self.on(pass, &self.slots[slot][choice].set);
                    if !self.model.overrides.contains_key(&slot) {
                        self.model.values.insert(slot, (choice, Space::World));
                    }
                }
                20..45 if may_apply => {
                    let local = Space::Local(DMat4::from_rotation_y(1.0));
                    let space = [Space::World, Space::World, Space::Eye, local][self.random.usize(..4)];
                    self.on(pass, |pass| pass.apply_in(&self.sets[set].0, space));
                    self.model_set(set, space);
                }
                45..52 if depth < 3 => self.scope(pass, set, depth),
                52..57 => {
                    self.on(pass, Pass::push);
                    pushed.push(self.model.clone());
                }
                57..63 if !pushed.is_empty() => {
                    self.on(pass, Pass::pop);
                    self.model = pushed.pop().unwrap();
                }
                63 => {
                    self.on(pass, Pass::reset);
                    self.model.values = self.model.overrides.clone();
                }
                64 => self.edit(set),
                65..68 => {
                    let some: Vec<_> = Field::ALL.iter().copied().filter(|_| self.random.bool()).collect();
                    pass.invalidate(Fields::of(&some));
                    self.invalidated = self.invalidated | Fields::of(&some);
                }
                _ => self.draw(pass),
            }
        }
    }

    fn scope(&mut self, pass: &mut Pass, set: usize, depth: usize) {
        let (outer, state, count) = (self.model.clone(), self.sets[set].0.clone(), self.random.usize(..12));
        self.model_set(set, Space::World);
        match self.route {
            Route::Steps => pass.scope(&state, |pass| self.steps(pass, count, depth + 1)),
            Route::Direct => self.steps(pass, count, depth + 1),
        }
        self.model = outer;
    }

    fn model_set(&mut self, set: usize, space: Space) {
        let (state, choices) = &self.sets[set];
        for (&slot, &choice) in choices {
            if state.is_protected() || !self.model.overrides.contains_key(&slot) {
                self.model.values.insert(slot, (choice, space));
                self.model.overrides.extend(state.is_overriding().then_some((slot, (choice, space))));
            }
        }
    }

    fn draw(&mut self, pass: &mut Pass) {
        let choices =
            || self.model.values.iter().map(|(slot, (at, space))| (&self.slots[*slot][*at], *space));
        let mut state = StateSet::new();
        choices().for_each(|(choice, _)| (choice.put)(&mut state));
        let has_uniforms = state.get::<Tint>().value().is_some() && state.get::<Gain>().value().is_some();
        if state.get::<Shader>().value().is_some() && !has_uniforms {
            return;
        }
        if self.route == Route::Direct {
            pass.reset();
            for (choice, space) in choices() {
                if space == Space::World {
                    (choice.set)(pass);
                } else {
                    let mut alone = StateSet::new();
                    (choice.put)(&mut alone);
                    pass.apply_in(&alone, space);
                }
            }
        }
        let mirrored = self.random.u32(..8) == 0;
        pass.draw(&self.mesh, Mat4::from_scale(vec3(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0)));
        let invalidated = std::mem::replace(&mut self.invalidated, Fields::NONE);
        self.drawn.push(Drawn { state, mirrored, invalidated });
    }
}
