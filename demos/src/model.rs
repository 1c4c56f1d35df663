//! Model files as an [`Input`], framed and lit by their shape alone.

use crate::arguments::Picture;
use crate::error::Result;
use crate::input::{Input, Staged};
use drawstate::state::{Color, PointSize};
use drawstate::{Device, Model, Pass, Scene, Shading, TargetOptions, studio};
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;

/// White, black, mid grey and glass all stand out against it.
const BACKGROUND: Color = Color::rgb(0.27, 0.30, 0.35);

pub fn open(path: &Path, picture: &Picture) -> Result<Box<dyn Input>> {
    let model = Model::load(path)?;
    for warning in &model.warnings {
        // A warning that cannot be shown is no reason to leave the picture undrawn.
        let _ = writeln!(io::stderr(), "drawstate: warning: {}: {warning}", path.display());
    }
    Ok(Box::new(ModelFile { model: model.into(), shading: picture.shading }))
}

struct ModelFile {
    model: Rc<Model>,
    shading: Option<Shading>,
}

impl Input for ModelFile {
    fn target(&self) -> TargetOptions {
        TargetOptions::new([1024, 768]).samples(4)
    }

    fn stage(&self, device: &mut Device) -> Result<Box<dyn Staged>> {
        let mut scene = Scene::new();
        let root = scene.root();
        self.model.add_to(&mut scene, root, device, self.shading)?;
        Ok(Box::new(Exhibit { model: self.model.clone(), scene }))
    }
}

struct Exhibit {
    model: Rc<Model>,
    scene: Scene,
}

impl Staged for Exhibit {
    fn draw(&mut self, pass: &mut Pass) {
        let [width, height] = pass.size().map(f64::from);
        let camera = self.model.camera(width / height);
        pass.clear(BACKGROUND);
        pass.set_camera(camera);
        pass.apply(&studio::lights(&camera));
        pass.set(PointSize(3.0));
        self.scene.draw(pass);
    }
}
