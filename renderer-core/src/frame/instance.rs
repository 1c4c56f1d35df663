//! What one draw adds to a batch.

use crate::driver::{AttributeFormat, RecordLayout, VertexAttribute};
use crate::state::Color;
use glam::{Affine3A, Vec3A};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// The object's axes, each with one coordinate of its translation last.
    axes: [[f32; 4]; 3],
    color: Color,
    /// The material's number in the frame, until the encoder puts the slots of its two sides here.
    pub material: u32,
}

impl Instance {
    pub const BYTES: u32 = size_of::<Self>() as u32;

    #[inline(always)]
    pub fn new(transform: &Affine3A, color: Color, material: u32) -> Self {
        let Affine3A { matrix3, translation } = transform;
        let axis = |axis: Vec3A, shift: f32| axis.extend(shift).to_array();
        let axes = [
            axis(matrix3.x_axis, translation.x),
            axis(matrix3.y_axis, translation.y),
            axis(matrix3.z_axis, translation.z),
        ];
        Self { axes, color, material }
    }

    pub fn layout() -> RecordLayout {
        let vector = AttributeFormat::Float(4);
        let formats = [vector, vector, vector, vector, AttributeFormat::Uint];
        let attribute = |(location, format)| VertexAttribute { location, format, offset: 16 * location };
        RecordLayout { stride: Self::BYTES, attributes: (0..).zip(formats).map(attribute).collect() }
    }
}
