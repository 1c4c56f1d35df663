//! Textures and vertex arrays as OpenGL calls.

use super::fields::Fields;
use super::gl::{self, named};
use super::inherited::Inherited;
use serde_json::{Value, json};

fn bytes(scalar: &str, numbers: &Value) -> Vec<u8> {
    let encode = |number: f64| match scalar {
        "f32" => (number as f32).to_ne_bytes().to_vec(),
        "u32" => (number as u32).to_ne_bytes().to_vec(),
        "i16" | "u16" => (number as i32 as u16).to_ne_bytes().to_vec(),
        _ => vec![number as i32 as u8],
    };
    numbers.list().iter().flat_map(|number| encode(number.number(0.0))).collect()
}

/// Makes a texture, and gives its name.
pub fn upload(texture: &Value) -> u32 {
    let (kind, format) = (texture["kind"].word("2d"), texture["format"].word("rgba8"));
    let (stored, channels) = (named(format), named(format.split(char::is_numeric).next().unwrap()));
    let scalar = named("u8");
    let [width, height, depth] = std::array::from_fn(|axis| texture["size"][axis].number(1.0) as i32);
    let (texels, mut name) = (bytes("u8", &texture["data"]), 0);
    // SAFETY: the scene has been validated, so the texels fill the size.
    unsafe {
        gl::GenTextures(1, &mut name);
        gl::BindTexture(named(kind), name);
        let (first, count) = if kind == "cube" { (named("cube_positive_x"), 6) } else { (named(kind), 1) };
        for (target, texels) in (first..).zip(texels.chunks(texels.len() / count).map(<[u8]>::as_ptr)) {
            match kind {
                "3d" => gl::TexImage3D(target, 0, stored, width, height, depth, 0, channels, scalar, texels),
                _ => gl::TexImage2D(target, 0, stored, width, height, 0, channels, scalar, texels),
            }
        }
    }
    gl::GenerateMipmap(named(kind));
    name
}

pub fn draw(mesh: &Value, state: &Inherited) {
    let mut arrays = Vec::new();
    let mut point_at = |array: &Value, switch: &str| {
        // OpenGL takes no bytes for coordinates.
        let scalar = match array["type"].word("f32") {
            "i8" if switch != "normal_array" => "i16",
            scalar => scalar,
        };
        let (components, data) = (array["components"].number(0.0) as i32, bytes(scalar, &array["data"]));
        gl::EnableClientState(named(switch));
        // SAFETY: `arrays` keeps the data until the draws are over.
        unsafe {
            match switch {
                "vertex_array" => gl::VertexPointer(components, named(scalar), 0, data.as_ptr()),
                "normal_array" => gl::NormalPointer(named(scalar), 0, data.as_ptr()),
                "color_array" => gl::ColorPointer(components, named(scalar), 0, data.as_ptr()),
                _ => gl::TexCoordPointer(components, named(scalar), 0, data.as_ptr()),
            }
        }
        arrays.push(data);
    };
    point_at(&mesh["position"], "vertex_array");
    let vertices =
        mesh["position"]["data"].list().len() / mesh["position"]["components"].number(0.0) as usize;
    // A constant goes in an array too: Mesa lights wrongly when colour material tracks a constant.
    let repeated = |value: &[f32]| json!({"components": value.len(), "data": value.repeat(vertices)});
    let color = state.get("color").vector().unwrap_or([1.0; 4]);
    for (key, constant) in [("normal", &[0.0, 0.0, 1.0][..]), ("color", &color)] {
        let array = mesh.get(key).filter(|_| state.get("vertex_arrays")[format!("{key}s")] != false);
        point_at(array.unwrap_or(&repeated(constant)), &format!("{key}_array"));
    }
    for unit in 0..8 {
        let set = state.given(&format!("units/{unit}/texcoords")).map_or(unit.to_string(), Value::to_string);
        gl::ClientActiveTexture(named("texture0") + unit);
        point_at(
            mesh["texcoords"].get(set).unwrap_or(&repeated(&[0.0, 0.0, 0.0, 1.0])),
            "texture_coord_array",
        );
    }
    let all = Value::from_iter(0..vertices);
    for primitive in mesh["primitives"].list() {
        let (indices, scalar) =
            (primitive.get("indices").unwrap_or(&all), primitive["index_type"].word("u32"));
        let (count, data) = (indices.list().len() as i32, bytes(scalar, indices));
        // SAFETY: the scene has been validated, so every index is in every array.
        unsafe { gl::DrawElements(primitive["mode"].constant(""), count, named(scalar), data.as_ptr()) };
    }
}
