//! Seeded damage to sound files. `DRAWSTATE_FUZZ_ROUNDS` makes it run longer.

use super::samples::{Gltf, MTL, OBJ, STL, binary_stl, ply};
use super::{Folder, png};
use fastrand::Rng;
use serde_json::Value;

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "3",
    "4",
    "5",
    "7",
    "-1",
    "255",
    "5121",
    "5123",
    "5125",
    "5126",
    "4294967295",
    "1e38",
    "1e300",
];

fn rounds() -> u64 {
    std::env::var("DRAWSTATE_FUZZ_ROUNDS").map_or(1_500, |rounds| rounds.parse().unwrap())
}

fn damage_bytes(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..=bytes.len());
    let end = (start + random.usize(..6)).min(bytes.len());
    let replacement = match random.u8(..6) {
        0 => Vec::new(),
        1 => random.choice(NUMBERS).unwrap().into(),
        2 => random.choice(["\n", " ", "/", "\\\n", "#", " nan ", " inf ", "-"]).unwrap().into(),
        3 => bytes[random.usize(..=start)..end].to_vec(),
        _ => (start..end).map(|_| random.u8(..)).collect(),
    };
    bytes.splice(start..end, replacement);
}

fn damage_json(mut value: &mut Value, random: &mut Rng) {
    while value.is_array() || value.is_object() {
        let (count, children): (usize, Box<dyn Iterator<Item = &mut Value>>) = match value {
            Value::Array(items) => (items.len(), Box::new(items.iter_mut())),
            Value::Object(fields) => {
                fields.retain(|_, _| random.u8(..60) > 0);
                (fields.len(), Box::new(fields.values_mut()))
            }
            _ => return,
        };
        let Some(child) = { children }.nth(random.usize(..count.max(1))) else { return };
        value = child;
    }
    *value = match value {
        Value::String(_) => random.choice(["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"]).unwrap().into(),
        _ => random.choice(NUMBERS).unwrap().parse().unwrap(),
    };
}

/// Whether it loads. What does load must be safe to draw.
fn loads_soundly(folder: &Folder, name: &str, bytes: &[u8]) -> bool {
    let Ok(model) = folder.load(name, bytes) else { return false };
    model.meshes.iter().for_each(|mesh| mesh.validate().unwrap());
    model.images.iter().for_each(|image| image.validate().unwrap());
    for part in &model.parts {
        let slot = model.materials[part.material].base_color_texture;
        assert!(slot.is_none_or(|slot| slot.image < model.images.len()));
    }
    assert!(!model.bounds().min.is_nan());
    true
}

#[test]
fn damaged_bytes_give_an_error_or_a_sound_model() {
    let folder = Folder::new();
    let files = [
        ("a.obj", OBJ.into()),
        ("a.mtl", MTL.into()),
        ("a.png", png(&[[1; 4], [2; 4]])),
        ("a.stl", STL.into()),
        ("a.stl", binary_stl()),
        ("a.ply", ply("ascii")),
        ("a.ply", ply("binary_big_endian")),
        ("a.glb", Gltf::everything().glb()),
    ];
    files.iter().for_each(|(name, bytes)| drop(folder.write(name, bytes)));
    for (name, clean) in &files {
        let survivors = (0..rounds()).filter(|seed| {
            let (mut random, mut bytes) = (Rng::with_seed(*seed), clean.clone());
            (0..random.u8(1..4)).for_each(|_| damage_bytes(&mut bytes, &mut random));
            if !matches!(*name, "a.mtl" | "a.png") {
                return loads_soundly(&folder, name, &bytes);
            }
            folder.write(name, bytes);
            loads_soundly(&folder, "a.obj", OBJ.as_bytes())
        });
        assert!(survivors.count() > 0, "all damage to {name} was fatal, so little of it was read");
        folder.write(name, clean);
    }
}

#[test]
fn damaged_gltf_values_give_an_error_or_a_sound_model() {
    let (folder, clean) = (Folder::new(), Gltf::everything());
    let survivors = (0..rounds() * 3).filter(|seed| {
        let (mut random, mut gltf) = (Rng::with_seed(*seed), clean.clone());
        gltf.primitive()["mode"] = random.u8(..7).into();
        (0..random.u8(1..4)).for_each(|_| damage_json(&mut gltf.json, &mut random));
        loads_soundly(&folder, "a.glb", &gltf.glb())
    });
    assert!(survivors.count() as u64 > rounds() / 10);
}
