//! Small files that use much of each format.

use super::png;
use bytemuck::{Pod, cast_slice};
use serde_json::{Value, json};

pub const OBJ: &str = "mtllib a.mtl\no thing\nv 0 0 0 1 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 0\nvt 0 0\nvt 1 0.25\n\
    vn 0 0 1\ng side\nusemtl red\ns 1\nf 2/1 3/2 4/1 1/1\ns off\nf -1//1 -2//1 -4\nl 1 2 3\np 4\n";
pub const MTL: &str = "newmtl red\nKd 1 0 0\nNs 30\nd 0.5\nmap_Kd -s 2 2 1 a.png\nmap_d -clamp on a.png\n";
pub const STL: &str = "solid wedge\n facet normal 0 0 0\n  outer loop\n   vertex 0 0 0\n   vertex 1 0 0\n   \
    vertex 0 1 0\n  endloop\n endfacet\nendsolid wedge\n";

pub fn binary_stl() -> Vec<u8> {
    let facet = [0.0f32, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    [format!("{:80}", "solid wedge").as_bytes(), &1u32.to_le_bytes(), cast_slice(&facet), &[0, 0]].concat()
}

/// A coloured square, with a property that means nothing.
pub fn ply(encoding: &str) -> Vec<u8> {
    let mut bytes = format!(
        "ply\nformat {encoding} 1.0\ncomment made up\nelement vertex 4\nproperty float x\nproperty double y\n\
         property short z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nproperty char quality\n\
         element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    )
    .into_bytes();
    let mut put = |text: &dyn std::fmt::Display, little: &[u8]| match encoding {
        "ascii" => bytes.extend(format!("{text} ").bytes()),
        "binary_big_endian" => bytes.extend(little.iter().rev()),
        _ => bytes.extend(little),
    };
    for (x, y) in [(0.0f32, 0.0f64), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)] {
        put(&x, &x.to_le_bytes());
        put(&y, &y.to_le_bytes());
        put(&-2, &(-2i16).to_le_bytes());
        [255u8, 0, 51, 9].iter().for_each(|byte| put(byte, &[*byte]));
    }
    put(&4, &[4]);
    (0..4i32).for_each(|index| put(&index, &index.to_le_bytes()));
    bytes
}

/// A glTF file in the making.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node that draws the origin, X and Y.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "accessors": [], "bufferViews": [],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.accessor("VEC3", 5126, &[[0.0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        gltf
    }

    /// The triangle with indices, a texture, a sparse morph target and a skin.
    pub fn everything() -> Self {
        let mut gltf = Self::triangle();
        gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5121, &[0u8, 1, 2]).into();
        gltf.attribute("NORMAL", "VEC3", 5126, &[[0.0f32, 0.0, 1.0]; 3]);
        gltf.attribute("TANGENT", "VEC4", 5126, &[[1.0f32, 0.0, 0.0, -1.0]; 3]);
        gltf.attribute("TEXCOORD_0", "VEC2", 5123, &[[0u16, 1]; 3]);
        gltf.attribute("JOINTS_0", "VEC4", 5121, &[[0u8; 4], [0, 1, 0, 0], [0; 4]]);
        gltf.attribute(
            "WEIGHTS_0",
            "VEC4",
            5126,
            &[[1.0f32, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]],
        );
        let indices = json!({"bufferView": gltf.view(&[2u16]), "componentType": 5123});
        let sparse =
            json!({"count": 1, "indices": indices, "values": {"bufferView": gltf.view(&[0.0f32, 4.0, 0.0])}});
        let target = gltf
            .push("accessors", json!({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse}));
        gltf.primitive()["targets"] = json!([{"POSITION": target}]);
        gltf.primitive()["material"] = 0.into();
        gltf.json["meshes"][0]["weights"] = json!([0.25]);
        gltf.json["nodes"] = json!([
            {"mesh": 0, "skin": 0, "translation": [100, 0, 0]},
            {"translation": [0, 0, 5], "children": [2]},
            {"translation": [2, 0, 0]},
        ]);
        gltf.json["skins"] = json!([{"joints": [1, 2]}]);
        gltf.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        gltf.json["textures"] = json!([{"source": 0, "sampler": 0}]);
        gltf.json["samplers"] = json!([{"magFilter": 9728, "minFilter": 9985, "wrapS": 33648}]);
        gltf.json["images"] = json!([{"bufferView": gltf.view(&png(&[[1, 2, 3, 4]]))}]);
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(data)});
        self.buffer.extend_from_slice(cast_slice(data));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, kind: &str, component: u32, data: &[T]) -> usize {
        let view = self.view(data);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": data.len()}),
        )
    }

    pub fn attribute<T: Pod>(&mut self, name: &str, kind: &str, component: u32, data: &[T]) -> &mut Value {
        let index = self.accessor(kind, component, data);
        self.primitive()["attributes"][name] = index.into();
        &mut self.json["accessors"][index]
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (text, data) = (json.len(), self.buffer.len());
        let headers = [*b"glTF", word(2), word(28 + text + data), word(text), *b"JSON"];
        [headers.as_flattened(), &json, &word(data), b"BIN\0", &self.buffer].concat()
    }

    /// As text whose buffer is elsewhere.
    pub fn with_uri(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string()
    }
}
