//! Random states, each for one part of the model. They keep to what OpenGL defines closely enough that
//! two correct drivers agree.

use super::dice::Dice;
use super::shapes::FORMATS;
use serde_json::{Value, json};
use std::f64::consts::PI;

pub type MakeState = fn(&mut Dice) -> Value;

const COMPARISONS: &str = "never less equal less_equal greater not_equal greater_equal always";

/// The keys of both objects; the second wins.
pub fn merged(mut first: Value, second: Value) -> Value {
    first.as_object_mut().unwrap().extend(second.as_object().unwrap().clone());
    first
}

fn with_back(dice: &mut Dice, side: MakeState) -> Value {
    let front = side(dice);
    if dice.chance(0.5) { merged(front, json!({"back": side(dice)})) } else { front }
}

pub fn culling(dice: &mut Dice) -> Value {
    json!({
        "cull": dice.word("none back back back front front front front_and_back"),
        "front_face": dice.word("ccw cw"),
        "mirroring": dice.word("flip_front_face flip_front_face ignore"),
    })
}

pub fn depth(dice: &mut Dice) -> Value {
    let test = json!({"func": dice.word(COMPARISONS), "write": dice.chance(0.6)});
    let range = json!({"near": dice.number(0.0, 0.4), "far": dice.number(0.6, 1.0)});
    json!({"depth": dice.thinned(test), "depth_range": dice.thinned(range)})
}

pub fn blending(dice: &mut Dice) -> Value {
    let factor = |dice: &mut Dice| match dice.word("zero one src dst src dst constant") {
        plain @ ("zero" | "one") => plain.to_owned(),
        of => format!("{}{of}_{}", dice.pick(&["", "one_minus_"]), dice.word("color alpha")),
    };
    let ops = "add add add add subtract reverse_subtract min max";
    let blend = json!({
        "src": if dice.chance(0.1) { "src_alpha_saturate".into() } else { factor(dice) },
        "dst": factor(dice), "op": dice.word(ops), "constant": dice.color(1.0),
        "src_alpha": factor(dice), "dst_alpha": factor(dice), "op_alpha": dice.word(ops),
    });
    json!({"blend": dice.thinned(blend), "color_mask": ([(); 4].map(|()| dice.chance(0.85)))})
}

pub fn alpha_test(dice: &mut Dice) -> Value {
    let reference = f64::from(dice.integer(80, 190)) / 255.0;
    let func = dice.word("never less less_equal greater greater_equal always");
    json!({"alpha_test": {"func": func, "reference": reference}})
}

pub fn stencil(dice: &mut Dice) -> Value {
    let side = |dice: &mut Dice| {
        let [fail, depth_fail, pass] =
            dice.three_words("keep zero replace increment decrement increment_wrap decrement_wrap invert");
        let side = json!({
            "func": dice.word(COMPARISONS), "reference": dice.pick(&[0, 0, 1, 2, 255]),
            "read_mask": dice.pick(&[255, 255, 1, 6]), "write_mask": dice.pick(&[255, 255, 1, 253]),
            "fail": fail, "depth_fail": depth_fail, "pass": pass,
        });
        dice.thinned(side)
    };
    json!({"stencil": with_back(dice, side)})
}

pub fn rectangles(dice: &mut Dice) -> Value {
    let mut rect =
        || [dice.integer(-25, 50), dice.integer(-20, 35), dice.integer(60, 140), dice.integer(50, 110)];
    let both = json!({"scissor": rect(), "viewport": rect()});
    dice.thinned(both)
}

pub fn clip_planes(dice: &mut Dice) -> Value {
    let plane = |dice: &mut Dice| {
        let [a, b, c] = dice.numbers(-1.0, 1.0);
        json!([a, b, c, dice.number(0.1, 0.8)])
    };
    json!({"clip_planes": dice.by_slot(6, plane)})
}

pub fn fog(dice: &mut Dice) -> Value {
    json!({"fog": {
        "mode": dice.word("linear exp exp2"), "color": dice.color(1.0),
        "density": dice.number(0.05, 0.3), "start": dice.number(1.0, 4.0), "end": dice.number(4.5, 8.0),
    }})
}

fn light(dice: &mut Dice) -> Value {
    let ([x, y], z, w) = (dice.numbers(-3.0, 3.0), dice.number(1.5, 4.0), dice.pick(&[0.0, 1.0, 1.0]));
    let light = json!({
        "ambient": dice.color(0.2), "diffuse": dice.color(0.9), "specular": dice.color(1.0),
        "attenuation": [dice.number(0.4, 1.2), dice.number(0.0, 0.15), dice.number(0.0, 0.05)],
        "position": [x, y, z, w],
    });
    let mut light = dice.thinned(light);
    if light["position"][3] == 1.0 && dice.chance(0.4) {
        let (cutoff, exponent) = (dice.number(10.0, 50.0), dice.integer(0, 25));
        light["spot"] = json!({"direction": [-x, -y, -z], "cutoff": cutoff, "exponent": exponent});
    }
    light
}

pub fn lighting(dice: &mut Dice) -> Value {
    let surface = |dice: &mut Dice| {
        let surface = json!({
            "ambient": dice.color(1.0), "diffuse": dice.color(1.0), "specular": dice.color(1.0),
            "emissive": dice.color(0.3),
        });
        // Never 0, for which Mesa leaves out the highlight where 0 to the power of 0 should give it.
        merged(dice.thinned(surface), json!({"shininess": dice.number(1.0, 70.0)}))
    };
    let model = json!({
        "ambient": dice.color(0.4), "two_sided": dice.chance(0.6),
        "local_viewer": dice.chance(0.5), "separate_specular": dice.chance(0.5),
    });
    let (lights, material) = (dice.by_slot(8, light), with_back(dice, surface));
    json!({"lighting": dice.thinned(model), "lights": lights, "material": material})
}

pub fn color_material(dice: &mut Dice) -> Value {
    // Tracking on the back alone is left out: Mesa's drivers differ from each other there.
    let tracked = json!({
        "face": dice.word("front front_and_back"),
        "mode": dice.word("ambient_and_diffuse ambient diffuse specular emissive"),
    });
    merged(lighting(dice), json!({"color_material": dice.thinned(tracked)}))
}

pub fn flat_shading(dice: &mut Dice) -> Value {
    merged(if dice.chance(0.6) { lighting(dice) } else { json!({}) }, json!({"shade_model": "flat"}))
}

pub fn array_switches(dice: &mut Dice) -> Value {
    let set = if dice.chance(0.2) { json!("none") } else { json!(dice.integer(0, 7)) };
    let switches = json!({
        "vertex_arrays": {"normals": dice.chance(0.5), "colors": dice.chance(0.5)},
        "color": dice.color(1.0),
    });
    merged(merged(color_material(dice), switches), on_a_unit(dice, "rgb8", json!({"texcoords": set})))
}

pub fn encoding(dice: &mut Dice) -> Value {
    merged(dice.pick(&[fog, color_material, environments])(dice), json!({"encoding": "srgb"}))
}

/// The choice of mipmap level is the driver's, so most units use none.
pub fn unit(texture: &str, attributes: Value) -> Value {
    merged(json!({"texture": texture, "sampler": {"mipmap": "none"}}), attributes)
}

fn on_a_unit(dice: &mut Dice, texture: &str, attributes: Value) -> Value {
    json!({"units": {(dice.integer(0, 6).to_string()): unit(texture, attributes)}})
}

pub fn samplers(dice: &mut Dice) -> Value {
    let (filter, texture) =
        (dice.word("nearest linear"), if dice.chance(0.3) { "volume" } else { dice.word(FORMATS) });
    let wrap = dice.three_words("repeat mirrored_repeat clamp_to_edge clamp_to_border");
    // OpenGL 2.1 does not say whether the border of an sRGB texture is decoded.
    let border = if texture.ends_with("srgb") { [0.0, 1.0, 1.0, 1.0] } else { dice.color(1.0) };
    let sampler = json!({"mag": filter, "min": filter, "mipmap": "none", "wrap": wrap, "border": border});
    on_a_unit(dice, texture, json!({"sampler": sampler}))
}

pub fn mipmaps(dice: &mut Dice) -> Value {
    let sampler = json!({"min": dice.word("nearest linear"), "mipmap": dice.word("nearest linear")});
    let repeats = dice.number(8.0, 14.0);
    on_a_unit(dice, "grain", json!({"sampler": sampler, "matrix": super::scaling(repeats)}))
}

pub fn environments(dice: &mut Dice) -> Value {
    let one = |dice: &mut Dice| {
        let mode = dice.word("modulate replace decal blend add");
        let texture = dice.word(if mode == "decal" { "rgba8 rgb8" } else { FORMATS });
        unit(texture, json!({"env": {"mode": mode, "color": dice.color(1.0)}}))
    };
    json!({"units": dice.by_slot(8, one)})
}

pub fn combiners(dice: &mut Dice) -> Value {
    let count = dice.pick(&[1, 2, 2]);
    let units = dice.0.choose_multiple(0..7, count);
    let crossbar: String = units.iter().map(|unit| format!(" texture{unit}")).collect();
    let sources = format!("texture texture constant primary previous{crossbar}");
    let combiner = |dice: &mut Dice, more_functions: &str, operands: &str| {
        let functions = format!("replace modulate add add_signed interpolate subtract {more_functions}");
        let function = dice.word(&functions);
        // A scaled dot product would magnify the rounding of its inputs past any fair tolerance.
        let scale = if function.starts_with("dot3") { 1 } else { dice.pick(&[1, 1, 1, 2, 4]) };
        let (sources, operands) = (dice.three_words(&sources), dice.three_words(operands));
        dice.thinned(json!({"function": function, "sources": sources, "operands": operands, "scale": scale}))
    };
    let one = |slot: &i32| {
        let rgb =
            combiner(dice, "dot3_rgb dot3_rgba", "color color color one_minus_color alpha one_minus_alpha");
        let alpha = combiner(dice, "", "alpha one_minus_alpha");
        let env = json!({"mode": "combine", "color": dice.color(1.0), "rgb": rgb, "alpha": alpha});
        (
            slot.to_string(),
            unit(dice.word("rgba8 rgb8 luminance8 luminance_alpha8 alpha8"), json!({"env": env})),
        )
    };
    json!({"units": units.iter().map(one).collect::<Value>()})
}

fn generator(dice: &mut Dice, modes: &str) -> Value {
    let mode = dice.word(modes);
    if mode.ends_with("linear") {
        json!({"mode": mode, "plane": dice.numbers::<4>(-1.0, 1.0)})
    } else {
        json!({"mode": mode})
    }
}

pub fn generated_coordinates(dice: &mut Dice) -> Value {
    let for_r = "object_linear eye_linear normal_map reflection_map";
    let for_s_and_t = format!("{for_r} sphere_map");
    let generators = json!({
        "gen_s": generator(dice, &for_s_and_t), "gen_t": generator(dice, &for_s_and_t),
        "gen_r": generator(dice, for_r),
    });
    let (generators, texture) = (dice.thinned(generators), dice.word("rgba8 volume"));
    on_a_unit(dice, texture, generators)
}

pub fn projective_textures(dice: &mut Dice) -> Value {
    let (modes, [a, b, c]) = ("object_linear eye_linear", dice.numbers(-0.35, 0.35));
    let attributes = json!({
        "gen_s": generator(dice, modes), "gen_t": generator(dice, modes),
        "gen_q": {"mode": dice.word(modes), "plane": [a, b, c, dice.number(1.4, 2.0)]},
        "matrix": dice.pose(PI, 1.0).to_cols_array(),
    });
    let texture = dice.word("rgba8 volume");
    on_a_unit(dice, texture, attributes)
}

pub fn cube_maps(dice: &mut Dice) -> Value {
    let generator = generator(dice, "normal_map reflection_map");
    let matrix = dice.pose(PI, 0.0).to_cols_array();
    on_a_unit(
        dice,
        "cube",
        json!({"gen_s": generator, "gen_t": generator, "gen_r": generator, "matrix": matrix}),
    )
}

/// Values at and beyond the ends of their usual ranges.
pub fn extremes(dice: &mut Dice) -> Value {
    let wild = |dice: &mut Dice| json!(dice.numbers::<4>(-0.6, 1.8));
    match dice.integer(0, 3) {
        0 => {
            let spot = json!({"cutoff": dice.pick(&[0, 90, 180]), "direction": dice.numbers::<3>(-1.0, 0.0)});
            let light =
                json!({"position": [1, 1, 4, dice.pick(&[0, 1])], "diffuse": wild(dice), "spot": spot});
            let shininess = dice.pick(&[1, 128]);
            let material =
                json!({"shininess": shininess, "specular": dice.color(0.5), "diffuse": wild(dice)});
            json!({"lighting": {"ambient": wild(dice)}, "lights": {"3": light}, "material": material})
        }
        1 => {
            let fog = json!({"mode": "linear", "color": wild(dice), "start": dice.pick(&[-2, 9]), "end": 3});
            json!({"fog": fog, "vertex_arrays": {"colors": false}, "color": wild(dice)})
        }
        2 => {
            let env = json!({"mode": "blend", "color": wild(dice)});
            let sampler = json!({"mipmap": "none", "wrap": (["clamp_to_border"; 3]), "border": wild(dice)});
            on_a_unit(dice, "rgba8", json!({"env": env, "sampler": sampler}))
        }
        _ => {
            json!({"blend": {"src": "constant_color", "dst": "constant_alpha", "constant": wild(dice)}})
        }
    }
}

pub fn mixtures(dice: &mut Dice) -> Value {
    let parts = [
        culling,
        depth,
        blending,
        alpha_test,
        stencil,
        rectangles,
        clip_planes,
        fog,
        lighting,
        color_material,
        flat_shading,
        samplers,
        environments,
        generated_coordinates,
        projective_textures,
        cube_maps,
    ];
    (0..dice.integer(2, 5)).fold(json!({}), |state, _| merged(state, dice.pick(&parts)(dice)))
}

pub fn comparison(dice: &mut Dice) -> &'static str {
    dice.word(COMPARISONS)
}
