//! glTF 2.0, as `.gltf` or `.glb`. Only what the default scene draws is read.

mod accessor;
mod document;
mod hierarchy;
mod material;
mod primitive;
mod schema;
mod skin;

use super::error::Result;
use super::files::Folder;
use super::limits::{self, Budget};
use super::model::{descend, push};
use super::{Model, Node, Part};
use document::Document;
use drawstate_core::Channel;
use drawstate_core::glam::DMat4;
use hierarchy::Hierarchy;
use material::Materials;
use schema::{Attributes, Whole};
use skin::Pose;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

pub(super) fn read(bytes: &[u8], folder: &Folder) -> Result<Model> {
    let document = Document::read(bytes, folder)?;
    let Hierarchy { nodes, roots, worlds } = Hierarchy::read(&document.root)?;
    let drawn: Vec<usize> = descend(&nodes, &roots).map(|(index, _)| index).collect();
    let mut builder = Builder {
        document: &document,
        worlds,
        model: Model { nodes, roots, ..Model::default() },
        materials: Materials::new(&document, folder),
        poses: HashMap::new(),
        parts: HashMap::new(),
        meshes: HashMap::new(),
        placed: Budget::new(limits::PLACED_PARTS),
    };
    for index in drawn {
        builder.place(index).map_err(|error| error.at(format!("nodes[{index}]")))?;
    }
    let Builder { mut model, materials, .. } = builder;
    materials.attach_images(&mut model);
    if model.parts.is_empty() {
        model.warnings.push("its scene draws nothing".into());
    }
    Ok(model)
}

/// What a node adds to a mesh's shape: its skin, and the bits of its own morph weights.
type Deformation<'a> = (Option<Whole>, &'a [u32]);
/// All that decides a primitive's geometry: attributes, morph targets, indices, mode and deformation.
type Shape<'a> = (&'a Attributes, &'a [Attributes], Option<Whole>, Option<Whole>, Deformation<'a>);

struct Builder<'a> {
    document: &'a Document<'a>,
    worlds: Vec<DMat4>,
    model: Model,
    materials: Materials<'a>,
    poses: HashMap<Whole, Pose>,
    parts: HashMap<(Whole, Deformation<'a>), Range<usize>>,
    meshes: HashMap<Shape<'a>, Option<usize>>,
    placed: Budget,
}

impl<'a> Builder<'a> {
    fn place(&mut self, index: usize) -> Result<()> {
        let root = &self.document.root;
        let node = &root.nodes[index];
        let Some(mesh_index) = node.mesh else { return Ok(()) };
        let mesh = mesh_index.of(&root.meshes, "meshes")?;
        self.placed.spend(mesh.primitives.len(), 1)?;
        let has_joints = |primitive: &schema::Primitive| primitive.attributes.contains_key("JOINTS_0");
        let skin = node.skin.filter(|_| mesh.primitives.iter().any(has_joints));
        if let Some(Entry::Vacant(entry)) = skin.map(|skin| self.poses.entry(skin)) {
            let skin = *entry.key();
            let pose = Pose::new(self.document, skin.of(&root.skins, "skins")?, &self.worlds);
            entry.insert(pose.map_err(|error| error.at(format!("skins[{}]", skin.0)))?);
        }
        let key = (mesh_index, (skin, bytemuck::cast_slice(&node.weights)));
        if !self.parts.contains_key(&key) {
            let weights = if node.weights.is_empty() { &mesh.weights } else { &node.weights };
            let first = self.model.parts.len();
            for (place, primitive) in mesh.primitives.iter().enumerate() {
                let added = self.add_part(primitive, skin, weights);
                added.map_err(|error| error.at(format!("meshes[{}].primitives[{place}]", mesh_index.0)))?;
            }
            self.parts.insert(key, first..self.model.parts.len());
        }
        let parts = self.parts[&key].clone();
        match skin {
            None => self.model.nodes[index].parts = parts,
            // Joints alone place a skinned mesh, so it leaves its node for a root of its own.
            Some(skin) => {
                let baked = Node {
                    name: node.name.clone(),
                    matrix: self.poses[&skin].anchor,
                    children: vec![],
                    parts,
                };
                self.model.roots.push(push(&mut self.model.nodes, baked));
            }
        }
        Ok(())
    }

    fn add_part(
        &mut self,
        primitive: &'a schema::Primitive,
        skin: Option<Whole>,
        weights: &'a [f32],
    ) -> Result<()> {
        let schema::Primitive { attributes, targets, indices, mode, material } = primitive;
        let weights = &weights[..weights.len().min(targets.len())];
        // Even a tiny mesh has a cost, and a file can ask for one for every pair of node and primitive.
        self.document.budget.spend(1 + attributes.len() + targets.len(), 64)?;
        let mesh = match self.meshes.entry((
            attributes,
            targets,
            *indices,
            *mode,
            (skin, bytemuck::cast_slice(weights)),
        )) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(entry) => {
                let mesh =
                    primitive::read(self.document, primitive, weights, skin.map(|skin| &self.poses[&skin]))?;
                *entry.insert(mesh.map(|mesh| push(&mut self.model.meshes, mesh)))
            }
        };
        if let Some(mesh) = mesh {
            let has_normals = self.model.meshes[mesh].has(&Channel::Normal);
            let material = self.materials.get(*material, has_normals, &mut self.model)?;
            self.model.parts.push(Part { mesh, material });
        }
        Ok(())
    }
}
