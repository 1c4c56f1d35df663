//! One glTF primitive as a mesh, in its rest pose.

use super::accessor::{Accessor, Picks};
use super::document::Document;
use super::schema::{self, Attributes};
use super::skin::{Influences, Pose};
use crate::import::error::{Result, invalid, require};
use crate::import::geometry::flat_normals;
use bytemuck::Pod;
use drawstate_core::driver::{Topology, UNITS};
use drawstate_core::glam::Vec3;
use drawstate_core::{Channel, MeshData, Mode, Primitive, Scalar, VertexSource};
use std::borrow::Cow;

/// In the order of their codes.
const MODES: [Mode; 7] = [
    Mode::Points,
    Mode::Lines,
    Mode::LineLoop,
    Mode::LineStrip,
    Mode::Triangles,
    Mode::TriangleStrip,
    Mode::TriangleFan,
];

/// `None` for a primitive with no positions, which glTF says to skip.
pub(super) fn read(
    document: &Document,
    schema: &schema::Primitive,
    weights: &[f32],
    pose: Option<&Pose>,
) -> Result<Option<MeshData>> {
    let Some(positions) = schema.attributes.get("POSITION") else { return Ok(None) };
    let count = Accessor::open(document, *positions, &["VEC3"])?.count;
    let code = schema.mode.map_or(4, |code| code.0);
    let mode = *MODES.get(code).ok_or_else(|| invalid(format!("{code} is no primitive mode")))?;
    let indices =
        schema.indices.map(|index| Accessor::open(document, index, &["SCALAR"])?.indices()).transpose()?;
    if let Some(last) = indices.iter().flatten().copied().max() {
        require!((last as usize) < count, "its indices use vertex {last}, and it has {count}");
    }
    let mut primitive = Primitive { mode, indices };
    let is_flat = mode.topology() == Topology::Triangles && !schema.attributes.contains_key("NORMAL");
    let picks = if is_flat {
        let corners = primitive.indices.as_ref().map_or(count, Vec::len);
        // The picks, and the normals that are made for them.
        document.budget.spend(corners, if mode == Mode::Triangles { 16 } else { 48 })?;
        let mut picks = Vec::with_capacity(corners);
        primitive.for_each_simplex(count, |triangle| picks.extend_from_slice(triangle));
        primitive = Primitive { mode: Mode::Triangles, indices: None };
        Some(picks)
    } else {
        primitive.indices.as_mut().and_then(|indices| drop_unused_vertices(indices, count))
    };
    let reader = Reader { document, schema, weights, count, picks: picks.as_deref() };
    Ok(Some(reader.mesh(is_flat, pose)?.primitive(primitive)))
}

/// Primitives often share one large array. Gives the vertices that this one uses, unless that is all of
/// them, and renumbers its indices. The cost follows the indices, not the array.
fn drop_unused_vertices(indices: &mut [u32], count: usize) -> Option<Vec<u32>> {
    let mut used: Vec<u32>;
    if indices.len() < count {
        used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
    } else {
        let mut is_used = vec![false; count];
        indices.iter().for_each(|index| is_used[*index as usize] = true);
        if !is_used.contains(&false) {
            return None;
        }
        used = (0..count as u32).filter(|vertex| is_used[*vertex as usize]).collect();
    }
    indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
    Some(used)
}

struct Reader<'a> {
    document: &'a Document<'a>,
    schema: &'a schema::Primitive,
    weights: &'a [f32],
    count: usize,
    picks: Picks<'a>,
}

impl<'a> Reader<'a> {
    fn mesh(&self, is_flat: bool, pose: Option<&Pose>) -> Result<MeshData> {
        let mut positions = self.morphed::<Vec3>("POSITION", &["VEC3"])?;
        let mut normals = self.morphed::<Vec3>("NORMAL", &["VEC3"])?;
        // glTF says to ignore tangents that come without normals.
        let mut tangents =
            if normals.is_empty() { Cow::default() } else { self.morphed("TANGENT", &["VEC4"])? };
        if let Some(pose) = pose {
            pose.deform(&self.influences()?, positions.to_mut(), normals.to_mut(), tangents.to_mut())?;
        }
        if let Some(vertex) = positions.iter().position(|position| !position.is_finite()) {
            let vertex = self.picks.map_or(vertex, |picks| picks[vertex] as usize);
            return Err(invalid(format!("the position of vertex {vertex} is not finite")));
        }
        let mut mesh = MeshData::new(&*positions);
        if is_flat {
            mesh = mesh.normals(&flat_normals(&positions));
        } else if !normals.is_empty() {
            mesh = mesh.normals(&*normals);
        }
        if !tangents.is_empty() {
            mesh = mesh.attribute("tangent", &*tangents);
        }
        let uv_sets =
            (0..UNITS).map(|set| (format!("TEXCOORD_{set}"), Channel::TexCoords(set), &["VEC2"][..]));
        for (name, channel, types) in
            uv_sets.chain([("COLOR_0".into(), Channel::Color, &["VEC3", "VEC4"][..])])
        {
            let Some(accessor) = self.open(&self.schema.attributes, &name, types)? else { continue };
            mesh = if self.active_targets().any(|(target, _)| target.contains_key(&name)) {
                let floats = self.morphed::<f32>(&name, types)?;
                let bytes = bytemuck::cast_slice(&floats);
                let source = VertexSource::new(bytes, Scalar::F32, accessor.components());
                mesh.array(channel, source)
            } else {
                accessor.add_to(mesh, channel, self.picks)?
            };
        }
        Ok(mesh)
    }

    fn open(&self, attributes: &Attributes, name: &str, types: &[&str]) -> Result<Option<Accessor<'a>>> {
        let Some(index) = attributes.get(name) else { return Ok(None) };
        let accessor = Accessor::open(self.document, *index, types)?;
        let (found, wanted) = (accessor.count, self.count);
        require!(
            found == wanted,
            "{name}, accessors[{}], has {found} elements for {wanted} vertices",
            index.0
        );
        Ok(Some(accessor))
    }

    fn active_targets(&self) -> impl Iterator<Item = (&Attributes, f32)> {
        self.schema.targets.iter().zip(self.weights.iter().copied()).filter(|(_, weight)| *weight != 0.0)
    }

    /// An attribute with its morph targets added; empty if the primitive lacks it.
    fn morphed<Floats: Pod>(&self, name: &str, types: &[&str]) -> Result<Cow<'a, [Floats]>> {
        let Some(base) = self.open(&self.schema.attributes, name, types)? else { return Ok(Cow::default()) };
        let mut values = base.floats::<Floats>(self.picks)?;
        for (target, weight) in self.active_targets() {
            // A tangent's handedness is never displaced.
            let Some(target) = self.open(target, name, if name == "TANGENT" { &["VEC3"] } else { types })?
            else {
                continue;
            };
            let displacements = target.floats::<f32>(self.picks)?;
            let elements =
                bytemuck::cast_slice_mut::<_, f32>(values.to_mut()).chunks_exact_mut(base.components());
            for (element, displacement) in elements.zip(displacements.chunks_exact(target.components())) {
                element.iter_mut().zip(displacement).for_each(|(value, step)| *value += weight * step);
            }
        }
        Ok(values)
    }

    fn influences(&self) -> Result<Vec<Influences<'a>>> {
        let mut sets = Vec::new();
        loop {
            let open =
                |name| self.open(&self.schema.attributes, &format!("{name}_{}", sets.len()), &["VEC4"]);
            let Some((joints, weights)) = open("JOINTS")?.zip(open("WEIGHTS")?) else { return Ok(sets) };
            sets.push([joints.floats(self.picks)?, weights.floats(self.picks)?]);
        }
    }
}
