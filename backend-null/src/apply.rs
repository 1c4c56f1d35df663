//! Raster state, one call for each field.

use crate::{Call, NullDriver};
use drawstate_core::driver::ApplyRaster;
use drawstate_core::state::*;

impl ApplyRaster for NullDriver {
    fn apply_cull(&mut self, cull: Cull) {
        self.record(|| Call::Cull(cull));
    }

    fn apply_front_face(&mut self, front_face: FrontFace) {
        self.record(|| Call::FrontFace(front_face));
    }

    fn apply_depth_func(&mut self, func: Compare) {
        self.record(|| Call::DepthFunc(func));
    }

    fn apply_depth_write(&mut self, write: bool) {
        self.record(|| Call::DepthWrite(write));
    }

    fn apply_blend_enabled(&mut self, enabled: bool) {
        self.record(|| Call::BlendEnabled(enabled));
    }

    fn apply_blend_equations(&mut self, equations: BlendEquations) {
        self.record(|| Call::BlendEquations(equations));
    }

    fn apply_blend_constant(&mut self, constant: Color) {
        self.record(|| Call::BlendConstant(constant));
    }

    fn apply_color_mask(&mut self, mask: ColorMask) {
        self.record(|| Call::ColorMask(mask));
    }

    fn apply_polygon_mode(&mut self, mode: PolygonMode) {
        self.record(|| Call::PolygonMode(mode));
    }

    fn apply_offset_enabled(&mut self, enabled: bool) {
        self.record(|| Call::OffsetEnabled(enabled));
    }

    fn apply_offset(&mut self, offset: PolygonOffset) {
        self.record(|| Call::Offset(offset));
    }

    fn apply_stencil_enabled(&mut self, enabled: bool) {
        self.record(|| Call::StencilEnabled(enabled));
    }

    fn apply_stencil_front(&mut self, face: StencilFace) {
        self.record(|| Call::StencilFront(face));
    }

    fn apply_stencil_back(&mut self, face: StencilFace) {
        self.record(|| Call::StencilBack(face));
    }

    fn apply_line_width(&mut self, width: f32) {
        self.record(|| Call::LineWidth(width));
    }

    fn apply_scissor(&mut self, rect: Rect) {
        self.record(|| Call::Scissor(rect));
    }

    fn apply_viewport(&mut self, viewport: ViewportBox) {
        self.record(|| Call::Viewport(viewport));
    }
}
