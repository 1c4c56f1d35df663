//! Things that can be put on any renderer and drawn.

use crate::arguments::Picture;
use crate::error::{Error, Result};
use crate::{model, scene_file, showcase};
use drawstate::{Device, Pass, TargetOptions};
use std::path::Path;

/// Something to draw, held on the host. One input serves any number of renderers.
pub trait Input {
    /// The target that it is drawn to, unless the user asks for another size or sample count.
    fn target(&self) -> TargetOptions;

    /// Puts its meshes and textures on a device.
    fn stage(&self, device: &mut Device) -> Result<Box<dyn Staged>>;
}

/// An [`Input`] on one device.
pub trait Staged {
    /// Draws a whole frame, from the clear on, at whatever size the pass has.
    fn draw(&mut self, pass: &mut Pass);
}

/// An [`Input`], with what messages call it.
pub struct Named {
    pub name: String,
    pub input: Box<dyn Input>,
}

type Opener = fn(&Path, &Picture) -> Result<Box<dyn Input>>;

/// Each kind of file, by its extensions.
const KINDS: &[(&[&str], Opener)] =
    &[(&["gltf", "glb", "obj", "stl", "ply"], model::open), (&["json"], |path, _| scene_file::open(path))];

/// Reads a file, or with none gives the showcase.
pub fn open(path: Option<&Path>, picture: &Picture) -> Result<Named> {
    let Some(path) = path else {
        return Ok(Named { name: "showcase".into(), input: Box::new(showcase::Showcase) });
    };
    let extension = path.extension().unwrap_or_default();
    let kind =
        KINDS.iter().find(|(known, _)| known.iter().any(|known| extension.eq_ignore_ascii_case(known)));
    let (_, open) = kind.ok_or_else(|| {
        let known: Vec<_> = KINDS.iter().flat_map(|kind| kind.0).map(|known| format!(".{known}")).collect();
        Error::UnknownInput { path: path.into(), known: known.join(" ") }
    })?;
    Ok(Named { name: path.display().to_string(), input: open(path, picture)? })
}
