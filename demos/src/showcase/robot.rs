//! A robot arm that holds a glass flask.

use super::part::*;
use super::studio::Finish;
use drawstate::glam::{Mat4, Vec2, vec2, vec3};
use drawstate::state::Color;
use drawstate::{Device, Result, shapes};
use std::f32::consts::FRAC_PI_2;

const ORANGE: Look = (Finish::Paint, Color::rgb(1.0, 0.42, 0.06));
const WHITE: Look = (Finish::Paint, Color::rgb(0.88, 0.89, 0.9));
const GLASS: Look = (Finish::Glass, Color::rgb(0.85, 0.95, 1.0));
const LIQUID: Look = (Finish::Liquid, Color::rgba(0.05, 0.95, 0.62, 0.78));

/// From the shoulder on: each joint's radius and angle, and the length and sideways offset of its link.
const LINKS: [(f32, f32, f32, f32); 2] = [(0.37, -0.34, 2.15, 0.62), (0.3, 1.3, 1.45, -0.52)];

pub fn arm(device: &mut Device) -> Result<Vec<Part>> {
    let mut frame = shift(1.7, 0.0, -0.3) * Mat4::from_rotation_y(0.55);
    let foot = Solid::turned(
        device,
        &[[0.0, 0.42], [0.42, 0.42], [0.52, 0.14], [0.74, 0.14], [0.78, 0.1], [0.78, 0.0], [0.0, 0.0]],
    )?;
    let bolt = Solid::puck(device, 0.055, 0.12, 0.015)?;
    let mut parts = vec![
        foot.at(frame, GRAPHITE),
        Solid::puck(device, 0.39, 0.9, 0.14)?.at(frame * shift(0.0, 0.86, 0.0), ORANGE),
    ];
    parts.extend(around(8).map(|turn| bolt.at(frame * turn * shift(0.64, 0.15, 0.0), STEEL)));

    frame *= shift(0.0, 0.92, 0.0);
    let mut pitch = 0.0;
    for (radius, angle, length, offset) in LINKS {
        frame *= shift(0.0, 0.0, offset) * Mat4::from_rotation_z(angle);
        pitch += angle;
        let collar = Solid::puck(device, 0.74 * radius, 0.6, 0.04)?;
        parts.extend(joint(device, frame, radius)?);
        parts.push(
            Solid::puck(device, 0.8 * radius, offset.abs(), 0.01)?
                .at(frame * shift(0.0, 0.0, -offset / 2.0) * across(), GRAPHITE),
        );
        parts.push(
            Solid::puck(device, 0.6 * radius, length, 0.02)?.at(frame * shift(0.0, length / 2.0, 0.0), WHITE),
        );
        parts.extend([0.33, length - 0.25].map(|along| collar.at(frame * shift(0.0, along, 0.0), ORANGE)));
        frame *= shift(0.0, length, 0.0);
        parts.extend(joint(device, frame, 0.85 * radius)?);
    }

    // The wrist keeps the hand level, pointing along -x.
    frame *= Mat4::from_rotation_z(FRAC_PI_2 - pitch);
    let finger = Solid::block(device, vec3(0.13, 0.52, 0.05))?;
    parts.push(Solid::puck(device, 0.17, 0.5, 0.03)?.at(frame * shift(0.0, 0.25, 0.0), WHITE));
    parts.push(Solid::puck(device, 0.2, 0.1, 0.02)?.at(frame * shift(0.0, 0.52, 0.0), STEEL));
    parts.push(Solid::block(device, vec3(0.22, 0.2, 0.5))?.at(frame * shift(0.0, 0.67, 0.0), GRAPHITE));
    parts.extend([-0.175, 0.175].map(|side| finger.at(frame * shift(0.0, 1.02, side), STEEL)));
    parts.extend(flask(device, frame * shift(-0.82, 1.15, 0.0) * Mat4::from_rotation_z(-FRAC_PI_2))?);
    Ok(parts)
}

/// Lays a shape made around y along z.
fn across() -> Mat4 {
    Mat4::from_rotation_x(FRAC_PI_2)
}

fn joint(device: &mut Device, frame: Mat4, radius: f32) -> Result<[Part; 3]> {
    let length = 1.6 * radius;
    Ok([
        Solid::puck(device, radius, length, 0.08)?.at(frame * across(), ORANGE),
        Solid::puck(device, 0.74 * radius, length + 0.08, 0.04)?.at(frame * across(), GRAPHITE),
        Solid::puck(device, 0.3 * radius, length + 0.13, 0.02)?.at(frame * across(), STEEL),
    ])
}

/// A round flask around the origin, half full.
fn flask(device: &mut Device, place: Mat4) -> Result<[Part; 2]> {
    let neck = [vec2(0.19, 1.12), vec2(0.19, 1.08), vec2(0.15, 1.04), vec2(0.15, 0.62), vec2(0.16, 0.56)];
    let glass = Vec::from_iter(neck.into_iter().chain(arc(Vec2::ZERO, 0.54, 1.2, -FRAC_PI_2)));
    let liquid = Vec::from_iter([Vec2::ZERO].into_iter().chain(arc(Vec2::ZERO, 0.49, 0.0, -FRAC_PI_2)));
    Ok([
        Solid::smooth(device, shapes::lathe(&liquid, 48))?.at(place, LIQUID),
        Solid::smooth(device, shapes::lathe(&glass, 48))?.at(place, GLASS),
    ])
}
