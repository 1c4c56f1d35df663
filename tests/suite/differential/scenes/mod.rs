//! Seeded random scene files, in families that each try one part of the state model.
//!
//! Any test can use them: `Case::all().map(|case| case.file())`.

mod dice;
mod plates;
mod shapes;
mod states;

use dice::Dice;
use drawstate::SceneFile;
use drawstate::glam::{DMat4, DVec3};
use serde_json::{Value, json};
use states::{MakeState, merged};
use std::f64::consts::PI;

pub const SIZE: [u32; 2] = [144, 112];

/// Makes the root's children, and adds the meshes that they use.
type MakeNodes = fn(&mut Dice, &mut Value) -> Vec<Value>;

macro_rules! families {
    (states: $($state:ident)*; trees: $($tree:ident)*; plates: $($plate:ident)*;) => {
        const FAMILIES: &[(&str, MakeNodes)] = &[
            $((stringify!($state), |dice, _| horns(dice, states::$state)),)*
            $((stringify!($tree), $tree),)*
            $((stringify!($plate), plates::$plate),)*
        ];
    };
}

families! {
    states: culling depth blending alpha_test stencil rectangles clip_planes fog lighting color_material
        flat_shading array_switches encoding samplers mipmaps environments combiners generated_coordinates
        projective_textures cube_maps extremes mixtures;
    trees: inheritance overrides instances array_types projective_matrices;
    plates: faces lines points wireframes stipples shaded_strokes polygon_offsets
        outline_offsets depth_ties pixel_lighting;
}

/// One random scene. The same family and seed always give the same one.
#[derive(Clone, Copy)]
pub struct Case {
    pub family: &'static str,
    pub seed: u64,
    make_nodes: MakeNodes,
}

impl Case {
    /// Each family with two seeds, or with those that `DRAWSTATE_SEEDS` gives, such as `10..50`.
    pub fn all() -> impl Iterator<Item = Self> {
        let seeds = std::env::var("DRAWSTATE_SEEDS").unwrap_or("0..2".into());
        let range = seeds.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
        Self::with_seeds(
            range.filter(|range| !range.is_empty()).expect("DRAWSTATE_SEEDS is a range such as 10..50"),
        )
    }

    pub fn with_seeds(seeds: std::ops::Range<u64>) -> impl Iterator<Item = Self> {
        FAMILIES.iter().flat_map(move |&(family, make_nodes)| {
            seeds.clone().map(move |seed| Self { family, seed, make_nodes })
        })
    }

    pub fn name(self) -> String {
        format!("{}-{}", self.family, self.seed)
    }

    pub fn file(self) -> SceneFile {
        SceneFile::from_json(&self.json().to_string()).unwrap()
    }

    pub fn json(self) -> Value {
        let seed =
            self.name().bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(257).wrapping_add(byte.into()));
        let dice = &mut Dice(fastrand::Rng::with_seed(seed));
        let mut meshes = json!({"horn": shapes::horn()});
        let children = (self.make_nodes)(dice, &mut meshes);
        let lens =
            if dice.chance(0.3) { json!({"height": 3.5}) } else { json!({"fov_y": dice.number(38.0, 50.0)}) };
        let view = json!({
            "eye": [dice.number(-1.0, 1.0), dice.number(-1.0, 1.0), 4.3],
            "target": dice.numbers::<3>(-0.1, 0.1),
            "up": [dice.number(-0.3, 0.3), 1, 0], "near": dice.pick(&[1.0, 1.0, 3.4]), "far": 9,
        });
        json!({
            "version": 1, "size": SIZE, "order": "tree", "clear_color": dice.color(0.35),
            "camera": merged(view, lens),
            "textures": shapes::textures(dice), "meshes": meshes, "root": {"children": children},
        })
    }
}

fn scaling(factor: f64) -> [f64; 16] {
    DMat4::from_scale(DVec3::splat(factor)).to_cols_array()
}

fn node(mesh: &str, matrix: DMat4, state: Value) -> Value {
    json!({"mesh": mesh, "matrix": matrix.to_cols_array(), "state": state})
}

fn horn(dice: &mut Dice, state: Value) -> Value {
    node("horn", dice.pose(PI, 0.85), state)
}

/// The last horn has no state, and so shows any that leaks.
fn horns(dice: &mut Dice, make: MakeState) -> Vec<Value> {
    [make(dice), make(dice), make(dice), json!({})].map(|state| horn(dice, state)).into()
}

/// Resets one of the parent's attributes, slots or groups.
fn reset_part_of(dice: &mut Dice, parent: &Value) -> Value {
    let Some((key, value)) = dice.0.choice(parent.as_object().unwrap()) else { return json!({}) };
    let is_group =
        ["lights", "clip_planes", "units"].contains(&key.as_str()) || value.get("texture").is_some();
    let goes_deeper = is_group && value.is_object() && dice.chance(0.7);
    json!({key: if goes_deeper { reset_part_of(dice, value) } else { Value::Null }})
}

fn inheritable(dice: &mut Dice) -> Value {
    use states::*;
    dice.pick(&[culling, fog, lighting, lighting, clip_planes, generated_coordinates, flat_shading])(dice)
}

fn inheritance(dice: &mut Dice, _: &mut Value) -> Vec<Value> {
    fn subtree(dice: &mut Dice, parent: &Value, levels: u32) -> Value {
        let reset = if dice.chance(0.6) { reset_part_of(dice, parent) } else { json!({}) };
        // A unit with no sampler would use mipmaps, so units are reset whole or keep theirs.
        let reset = if reset.to_string().contains("sampler") { json!({}) } else { reset };
        let state = merged(inheritable(dice), reset);
        let children: Value = (0..levels).map(|_| subtree(dice, &state, levels - 1)).collect();
        merged(node("horn", dice.pose(PI, 0.6), state), json!({"children": children}))
    }
    vec![subtree(dice, &json!({}), 2)]
}

fn overrides(dice: &mut Dice, _: &mut Value) -> Vec<Value> {
    let make = dice.pick(&[states::fog, states::culling, states::lighting]);
    let flags = [json!({}), json!({"protect": true}), json!({"override": true})];
    let children = flags.map(|flags| {
        let state = merged(merged(inheritable(dice), make(dice)), flags);
        horn(dice, state)
    });
    let sibling = make(dice);
    vec![
        json!({"state": merged(make(dice), json!({"override": true})), "children": children}),
        horn(dice, sibling),
    ]
}

/// Many small draws that differ only in what a batch can hold.
fn instances(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    meshes["plate"] = shapes::plate(dice, "polygon");
    let instance = |_| {
        let mut state = json!({"color": dice.color(1.0), "material": states::lighting(dice)["material"]});
        state["units"] = json!({"0": states::unit(dice.word("rgb8 rgb8 rgb8 rgba8"), json!({}))});
        let matrix = dice.pose(PI, 1.3) * DMat4::from_scale(DVec3::splat(0.45));
        node(dice.word("horn horn plate"), matrix, dice.thinned(state))
    };
    let children: Value = (0..24).map(instance).collect();
    let shared = merged(states::color_material(dice), json!({"vertex_arrays": {"colors": false}}));
    vec![json!({"state": shared, "children": children})]
}

fn array_types(dice: &mut Dice, meshes: &mut Value) -> Vec<Value> {
    let make = |name| {
        let (mesh, [position_scale, coordinate_scale]) = shapes::typed_horn(dice);
        meshes[name] = mesh;
        // Two components press the horn flat, so depth would be a tie everywhere.
        let state = json!({
            "lighting": {"ambient": [0.4, 0.4, 0.4, 1]}, "lights": {"0": {}}, "color_material": {},
            "depth": {"func": "always"},
            "units": {"0": states::unit("volume", json!({"matrix": scaling(coordinate_scale)}))},
        });
        let children = [json!({"mesh": name, "matrix": scaling(position_scale)})];
        json!({"matrix": dice.pose(0.7, 0.85).to_cols_array(), "state": state, "children": children})
    };
    ["first", "second", "third"].map(make).into()
}

/// Node matrices that change w, as those of planar shadows do.
fn projective_matrices(dice: &mut Dice, _: &mut Value) -> Vec<Value> {
    let bent = |_| {
        let mut matrix = dice.pose(PI, 0.85);
        (matrix.x_axis.w, matrix.y_axis.w) = (dice.number(-0.25, 0.25), dice.number(-0.25, 0.25));
        let state = dice.pick(&[states::environments, states::clip_planes, states::alpha_test])(dice);
        node("horn", matrix, state)
    };
    (0..3).map(bent).collect()
}
