//! Random meshes and textures.

use super::dice::Dice;
use drawstate::glam::{DVec3, DVec4};
use serde_json::{Value, json};
use std::f64::consts::TAU;

pub const FORMATS: &str = "rgba8 rgb8 luminance8 luminance_alpha8 alpha8 rgba8_srgb rgb8_srgb";

/// Integer types hold each number times `peak`.
fn array(rows: impl IntoIterator<Item = DVec4>, components: usize, (scalar, peak): (&str, f64)) -> Value {
    let spell = |number: f64| match scalar {
        "f32" => json!((number * peak * 1e4).round() / 1e4),
        _ => json!((number * peak).round() as i32),
    };
    let data: Value =
        rows.into_iter().flat_map(|row| row.to_array().into_iter().take(components)).map(spell).collect();
    json!({"type": scalar, "components": components, "data": data})
}

const FLOATS: (&str, f64) = ("f32", 1.0);
const COLUMNS: usize = 11;
const ROWS: usize = 7;

/// A value for each vertex of the horn, from its place across and along the surface, each 0 to 1.
fn over_horn(value: impl Fn(f64, f64) -> DVec4) -> impl Iterator<Item = DVec4> {
    let share = |at: usize, count: usize| at as f64 / (count - 1) as f64;
    (0..COLUMNS * ROWS).map(move |at| value(share(at % COLUMNS, COLUMNS), share(at / COLUMNS, ROWS)))
}

fn horn_point(u: f64, v: f64) -> DVec4 {
    let ((sin, cos), radius) = ((u * 0.8 * TAU).sin_cos(), 0.45 + 0.55 * v * v);
    DVec4::new(radius * sin, 1.8 * v - 0.9, radius * cos, 1.0)
}

fn horn_normal(u: f64, v: f64) -> DVec4 {
    let (sin, cos) = (u * 0.8 * TAU).sin_cos();
    DVec3::new(sin, -0.6 * v, cos).normalize().extend(0.0)
}

fn horn_color(u: f64, v: f64) -> DVec4 {
    DVec4::new(0.15 + 0.8 * u, 0.9 - 0.7 * v, 0.55 + 0.4 * (5.0 * u + 2.0 * v).sin(), 0.1 + 0.45 * (u + v))
}

fn horn_coordinates(set: usize) -> impl Iterator<Item = DVec4> {
    let shift = set as f64 * 0.053;
    over_horn(move |u, v| {
        DVec4::new(1.9 * u - 0.43 + shift, 1.7 * v - 0.31 - shift, 0.9 * u - 0.7 * v + 0.37, 1.0)
    })
}

/// A flared tube with a slit, so that both of its sides show from most directions.
pub fn horn() -> Value {
    let cells = (0..COLUMNS * (ROWS - 1)).filter(|at| at % COLUMNS != COLUMNS - 1);
    let indices: Vec<_> =
        cells.flat_map(|at| [0, 1, COLUMNS, COLUMNS, 1, COLUMNS + 1].map(|step| at + step)).collect();
    // The last set is missing, so that a unit can read one that is not there.
    let sets: Value = (0..7).map(|set| (set.to_string(), array(horn_coordinates(set), 3, FLOATS))).collect();
    json!({
        "position": array(over_horn(horn_point), 3, FLOATS),
        "normal": array(over_horn(horn_normal), 3, ("f32", 2.5)),
        "color": array(over_horn(horn_color), 4, FLOATS),
        "texcoords": sets,
        "primitives": [{"mode": "triangles", "indices": indices}],
    })
}

/// The horn in random array types, with the scales that undo those of its positions and coordinates.
pub fn typed_horn(dice: &mut Dice) -> (Value, [f64; 2]) {
    let mut whole = |rows: &mut dyn Iterator<Item = DVec4>| {
        let (components, scalar) =
            (dice.pick(&[2, 3, 4]), dice.pick(&[("f32", 3.0), ("i16", 9000.0), ("i8", 80.0)]));
        (array(rows, components, scalar), if components == 4 { 1.0 } else { 1.0 / scalar.1 })
    };
    let (position, position_scale) = whole(&mut over_horn(horn_point));
    let (coordinates, coordinate_scale) = whole(&mut horn_coordinates(0));
    let color_type = dice.pick(&[FLOATS, ("i16", 32767.0), ("u8", 255.0)]);
    let mut mesh = json!({
        "position": position,
        "normal": array(over_horn(horn_normal), 3, dice.pick(&[FLOATS, ("i16", 32767.0), ("i8", 127.0)])),
        "color": array(over_horn(horn_color), dice.pick(&[3, 4]), color_type),
        "texcoords": {"0": coordinates},
        "primitives": horn()["primitives"],
    });
    mesh["primitives"][0]["index_type"] = dice.word("u8 u16 u32").into();
    (mesh, [position_scale, coordinate_scale])
}

/// A flat, convex plate of ten corners. Its colours are linear, as OpenGL may split a quad either way.
pub fn plate(dice: &mut Dice, mode: &str) -> Value {
    let corner = |at: usize| {
        let (y, x) = ((at as f64 + dice.number(-0.25, 0.25)) * TAU / 10.0).sin_cos();
        DVec4::new(x, y, 0.0, 1.0)
    };
    let corners: Vec<_> = (0..10).map(corner).collect();
    let colors = corners
        .iter()
        .map(|at| DVec4::new(0.55 + 0.4 * at.y, 0.55 - 0.4 * at.x, 0.6 + 0.25 * (at.x - at.y), 0.7));
    let mut primitive = json!({"mode": mode, "index_type": dice.word("u8 u16 u32")});
    // Each list ends with a vertex that is left over.
    match mode {
        "triangles" => primitive["indices"] = json!([0, 2, 4, 5, 7, 9, 1]),
        "quads" => primitive["indices"] = json!([0, 1, 3, 4, 5, 6, 8, 9, 2]),
        "quad_strip" => primitive["indices"] = json!([1, 0, 2, 9, 3, 8, 4, 7, 5]),
        "triangle_strip" => primitive["indices"] = json!([0, 1, 9, 2, 8, 4, 6]),
        "lines" => primitive["indices"] = json!([0, 4, 1, 7, 9, 6, 3, 2, 8]),
        _ => {}
    }
    let (color, position) = (array(colors, 4, FLOATS), array(corners, 2, FLOATS));
    json!({"color": color, "position": position, "primitives": [primitive]})
}

/// One texture of each format, by that name, and `volume`, `cube` and `grain`.
pub fn textures(dice: &mut Dice) -> Value {
    let mut noise = |count: usize| -> Value { (0..count).map(|_| dice.integer(30, 255)).collect() };
    let formats = FORMATS.split(' ').zip([4, 3, 1, 2, 1, 4, 3]);
    let mut textures: Value = formats
        .map(|(format, bytes)| (format, json!({"format": format, "size": [5, 3], "data": noise(15 * bytes)})))
        .collect();
    textures["volume"] = json!({"kind": "3d", "size": [2, 3, 3], "data": noise(18 * 4)});
    textures["cube"] = json!({"kind": "cube", "size": [CUBE_SIDE, CUBE_SIDE], "data": cube_texels()});
    // Every smaller level is one colour, so it matters that levels are used, and hardly which.
    let pair = [[20, 70, 210], [240, 200, 40]].map(|texel| texel.map(|level| level + dice.integer(-15, 15)));
    let grain: Value = (0..32 * 32).flat_map(|at: usize| pair[(at + at / 32) % 2]).collect();
    textures["grain"] = json!({"format": "rgb8", "size": [32, 32], "data": grain});
    textures
}

const CUBE_SIDE: usize = 12;

/// Smooth across the seams, which each driver filters in its own way.
fn cube_texels() -> Vec<u8> {
    let center = |at: usize| (2 * (at % CUBE_SIDE) + 1) as f64 / CUBE_SIDE as f64 - 1.0;
    let texel = |at: usize| {
        let (s, t) = (center(at), center(at / CUBE_SIDE));
        let faces = [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
        let direction = DVec3::from(faces[at / CUBE_SIDE.pow(2)]).normalize();
        (direction.extend(direction.x) * 100.0 + 150.0).to_array().map(|level| level as u8)
    };
    (0..6 * CUBE_SIDE.pow(2)).flat_map(texel).collect()
}
