//! The renderers that are timed. Each has a process to itself, so none frees anything.

/// The bytes of a module that build.rs compiled.
macro_rules! spirv {
    ($name:literal) => {
        &include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv"))[..]
    };
}

mod batch;
#[cfg(feature = "bgfx")]
mod bgfx;
mod gl;
mod null;
mod osg;
mod ours;
mod vulkan;
mod wgpu;

use crate::cell::{Api, Cell, Library};
use crate::picture::Picture;
use crate::scene::{Frame, Scene};
use anyhow::Result;

pub trait Peer {
    /// Clears, draws the frame, and hands the work to the GPU. Scene graphs make its moves first; the
    /// other peers are given only workloads that have no hierarchy, camera or moves.
    fn submit(&mut self, scene: &Scene, frame: &Frame) -> Result<()>;
    /// Returns once the GPU has finished. It follows each `submit`.
    fn wait(&mut self) -> Result<()>;
    fn read(&mut self) -> Result<Picture>;
    /// What it draws with.
    fn device(&self) -> String;
}

pub fn start(cell: &Cell, scene: &Scene) -> Result<&'static mut dyn Peer> {
    let Cell { api, variant, .. } = *cell;
    let peer: Box<dyn Peer> = match (cell.library, api) {
        (Library::ByHand, Api::Vulkan) => Box::new(vulkan::Vulkan::new(scene, variant)?),
        (Library::ByHand, Api::Gl) => Box::new(gl::Gl::new(scene, variant)?),
        (Library::ByHand, Api::Null) => Box::new(null::Null::new(scene, variant)),
        (Library::Wgpu, _) => Box::new(wgpu::Wgpu::new(scene, variant, api)?),
        #[cfg(feature = "bgfx")]
        (Library::Bgfx, _) => Box::new(bgfx::Bgfx::new(scene, variant, api)?),
        #[cfg(not(feature = "bgfx"))]
        (Library::Bgfx, _) => anyhow::bail!("built without the feature `bgfx`"),
        (Library::Osg, _) => Box::new(osg::Osg::new(scene, variant, api)?),
        (Library::Drawstate, _) => Box::new(ours::Ours::new(scene, variant, api)?),
    };
    Ok(Box::leak(peer))
}

/// Stores `value`, and says whether it differed.
fn changed<T: PartialEq + Copy>(slot: &mut T, value: T) -> bool {
    std::mem::replace(slot, value) != value
}
