//! Reading JSON values, each with the format's default.

use super::gl;
use drawstate::glam::DMat4;
use serde_json::Value;

pub trait Fields {
    fn number(&self, default: f64) -> f64;
    fn word(&self, default: &'static str) -> &str;
    fn list(&self) -> &[Value];
    /// A number or a list of up to four, as the `fv` functions take it; `None` if it is left out.
    fn vector(&self) -> Option<[f32; 4]>;
    fn matrix(&self) -> DMat4;

    fn constant(&self, default: &'static str) -> u32 {
        gl::named(self.word(default))
    }
}

impl Fields for Value {
    fn number(&self, default: f64) -> f64 {
        self.as_f64().unwrap_or(default)
    }

    fn word(&self, default: &'static str) -> &str {
        self.as_str().unwrap_or(default)
    }

    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn vector(&self) -> Option<[f32; 4]> {
        let component = |at| self.get(at).unwrap_or(self).number(0.0) as f32;
        (!self.is_null()).then(|| std::array::from_fn(component))
    }

    fn matrix(&self) -> DMat4 {
        let identity = DMat4::IDENTITY.to_cols_array();
        DMat4::from_cols_array(&std::array::from_fn(|at| self[at].number(identity[at])))
    }
}

/// A constant, as the `fv` functions take it.
pub fn choice(name: &str) -> [f32; 4] {
    [gl::named(name) as f32; 4]
}

pub fn load_matrix(stack: &str, matrix: DMat4) {
    gl::MatrixMode(gl::named(stack));
    gl::LoadMatrixd(&matrix.to_cols_array());
}
