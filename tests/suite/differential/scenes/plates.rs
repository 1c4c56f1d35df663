//! The families that draw flat plates: primitive modes, lines, points and depth ties.

use super::dice::Dice;
use super::states::{self, MakeState, merged};
use super::{node, shapes};
use serde_json::{Value, json};

const FACE_MODES: &str = "triangles triangle_strip triangle_fan quads quad_strip polygon";

/// Three plates in some of these modes, each with a state from `make` and one more that any plate may have.
fn plates(dice: &mut Dice, meshes: &mut Value, modes: &str, make: MakeState) -> Vec<Value> {
    let plate = |name| {
        let mode = dice.word(modes);
        meshes[name] = shapes::plate(dice, mode);
        let more = dice
            .pick::<MakeState>(&[states::culling, states::fog, states::flat_shading, |_| json!({})])(
            dice
        );
        node(name, dice.pose(0.8, 0.35), merged(more, make(dice)))
    };
    ["first", "second", "third"].map(plate).into()
}

pub fn faces(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    let nodes = plates(dice, meshes, FACE_MODES, |dice| json!({"shade_model": dice.word("flat smooth")}));
    let more = json!({"mode": "line_strip", "indices": [2, 6, 9]});
    meshes["third"]["primitives"].as_array_mut().unwrap().insert(0, more);
    // The line lies in the face, so only without depth is it sure which shows.
    vec![json!({"state": {"depth": {"func": "always"}}, "children": nodes})]
}

pub fn lines(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    plates(dice, meshes, "lines line_strip line_loop", |dice| json!({"line_width": dice.pick(&[1, 2, 3, 5])}))
}

pub fn points(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    plates(dice, meshes, "points", |dice| json!({"point_size": dice.pick(&[1, 2, 3, 6, 9])}))
}

pub fn wireframes(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    plates(dice, meshes, FACE_MODES, |dice| {
        // Shared edges are drawn twice, and would tie in depth.
        json!({
            "polygon_mode": dice.word("line line point"), "depth": {"func": "always"},
            "line_width": dice.pick(&[1, 1, 3]), "point_size": dice.pick(&[3, 7]),
        })
    })
}

/// Separate lines only: a polygon's pattern may start at any edge, and along a strip Mesa's count drifts.
pub fn stipples(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    plates(dice, meshes, "lines", |dice| {
        let stipple = json!({"pattern": dice.pick(&[0x00ff, 0x0f0f, 0x1c7f]), "factor": dice.integer(1, 3)});
        json!({"line_stipple": stipple, "line_width": dice.pick(&[1, 3])})
    })
}

/// One plate drawn again and again in one place.
fn layers(dice: &mut Dice, meshes: &mut Value, states: Vec<Value>) -> Vec<Value> {
    meshes["plate"] = shapes::plate(dice, "triangle_fan");
    meshes["plate"].as_object_mut().unwrap().remove("color");
    let matrix = dice.pose(0.9, 0.3);
    states.into_iter().map(|state| node("plate", matrix, state)).collect()
}

pub fn polygon_offsets(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    let ((field, step), mut steps) = (dice.pick(&[("factor", 2), ("units", 24)]), [-1, 0, 1]);
    dice.0.shuffle(&mut steps);
    let states =
        steps.map(|steps| json!({"color": dice.color(1.0), "polygon_offset": {field: steps * step}}));
    layers(dice, meshes, states.into())
}

/// Each layer that passes its depth test adds its colour.
pub fn depth_ties(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    let layer = |at| {
        let func = if at == 0 { "less" } else { states::comparison(dice) };
        let lit =
            if dice.chance(0.3) { json!({"lighting": {"ambient": [0.5, 0.5, 0.5, 1]}}) } else { json!({}) };
        merged(lit, json!({"color": dice.color(0.2), "depth": {"func": func}, "blend": {"dst": "one"}}))
    };
    let states = (0..5).map(layer).collect();
    layers(dice, meshes, states)
}

/// On a flat face, with the lights and the viewer infinitely far, each pixel is lit as each vertex is.
pub fn pixel_lighting(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    plates(dice, meshes, FACE_MODES, |dice| {
        let light = |dice: &mut Dice| {
            let [x, y, z] = dice.numbers(-1.0, 1.0);
            json!({"position": [x, y, z, 0], "diffuse": dice.color(0.8), "specular": dice.color(0.8)})
        };
        let model =
            json!({"per_pixel": true, "two_sided": dice.chance(0.5), "separate_specular": dice.chance(0.5)});
        merged(states::lighting(dice), json!({"lighting": model, "lights": dice.by_slot(8, light)}))
    })
}

/// Lines, points and outlines are lit and blended as faces are. Clip planes and generated coordinates are
/// left out: with those, the reference's strokes vary with the scenes that it drew before.
pub fn shaded_strokes(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    plates(dice, meshes, "points lines line_loop polygon quads", |dice| {
        let parts = [states::lighting, states::color_material, states::blending, states::alpha_test];
        let stroke = json!({
            "polygon_mode": dice.word("line point"), "line_width": dice.pick(&[1, 3]),
            "point_size": dice.pick(&[3, 8]), "depth": {"func": "always"},
        });
        merged(dice.pick(&parts)(dice), stroke)
    })
}

/// An outline lies on its own face, and its offset says whether it shows.
pub fn outline_offsets(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    let way = dice.pick(&[-1, 1]);
    let outline = json!({
        "polygon_mode": dice.word("line point"), "line_width": 3, "point_size": 5,
        "polygon_offset": {"factor": 6 * way, "units": 100 * way}, "depth": {"func": "less_equal"},
    });
    let face = json!({"color": dice.color(0.7)});
    layers(dice, meshes, vec![face, outline])
}
