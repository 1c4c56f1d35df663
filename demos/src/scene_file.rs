//! Scene files as an [`Input`].

use crate::error::Result;
use crate::input::{Input, Moment, Staged};
use drawstate::glam::DVec3;
use drawstate::scene_file::UploadedScene;
use drawstate::{Camera, Device, Pass, SceneFile, TargetOptions};
use std::path::Path;

pub fn open(path: &Path) -> Result<Box<dyn Input>> {
    Ok(Box::new(SceneFile::load(path)?))
}

impl Input for SceneFile {
    fn target(&self) -> TargetOptions {
        self.size.into()
    }

    fn camera(&self, _: f64) -> Camera {
        self.camera.to_camera().expect("loading checks the camera")
    }

    fn center(&self) -> DVec3 {
        self.camera.target.into()
    }

    fn stage(&self, device: &mut Device) -> Result<Box<dyn Staged>> {
        Ok(Box::new(self.upload(device)?))
    }
}

impl Staged for UploadedScene {
    fn draw(&mut self, pass: &mut Pass, _: Moment) {
        UploadedScene::draw(self, pass);
    }
}
