//! Scene files as an [`Input`].

use crate::error::Result;
use crate::input::{Input, Staged};
use drawstate::scene_file::UploadedScene;
use drawstate::{Device, Pass, SceneFile, TargetOptions};
use std::path::Path;

pub fn open(path: &Path) -> Result<Box<dyn Input>> {
    Ok(Box::new(SceneFile::load(path)?))
}

impl Input for SceneFile {
    fn target(&self) -> TargetOptions {
        self.size.into()
    }

    fn stage(&self, device: &mut Device) -> Result<Box<dyn Staged>> {
        Ok(Box::new(self.upload(device)?))
    }
}

impl Staged for UploadedScene {
    fn draw(&mut self, pass: &mut Pass) {
        UploadedScene::draw(self, pass);
    }
}
