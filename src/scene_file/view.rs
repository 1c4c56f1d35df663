//! The camera of a scene file.

use super::error::{At, Problem, Result};
use crate::Camera;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a scene is seen from, and through what lens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct View {
    /// Where the camera is.
    pub eye: [f64; 3],
    /// The point in the middle of the picture.
    pub target: [f64; 3],
    /// The direction towards the top of the picture.
    #[serde(default = "default_up")]
    pub up: [f64; 3],
    /// The nearest distance that is drawn.
    #[serde(default = "default_near")]
    pub near: f64,
    /// The farthest.
    #[serde(default = "default_far")]
    pub far: f64,
    /// Degrees from the bottom of a perspective picture to its top; 45 if neither it nor `height` is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fov_y: Option<f64>,
    /// Units from the bottom of an orthographic picture to its top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f64>,
}

fn default_up() -> [f64; 3] {
    [0.0, 1.0, 0.0]
}

fn default_near() -> f64 {
    0.1
}

fn default_far() -> f64 {
    100.0
}

impl View {
    /// A perspective view from `eye` at `target`, with the format's defaults.
    pub fn look_at(eye: impl Into<[f64; 3]>, target: impl Into<[f64; 3]>) -> Self {
        let (up, near, far) = (default_up(), default_near(), default_far());
        Self { eye: eye.into(), target: target.into(), up, near, far, fov_y: None, height: None }
    }

    /// The camera that it describes.
    pub fn to_camera(&self) -> Result<Camera> {
        let camera = Camera::look_at_with_up(self.eye, self.target, self.up);
        let camera = match (self.fov_y, self.height) {
            (fov_y, None) => camera.perspective(fov_y.unwrap_or(45.0), self.near, self.far),
            (None, Some(height)) => camera.orthographic(height, self.near, self.far),
            _ => return Err(Problem::format("a camera takes `fov_y` or `height`, not both")).at("height"),
        };
        camera.validate()?;
        Ok(camera)
    }
}
