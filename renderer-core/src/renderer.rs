//! The one object that a program starts from.

use crate::driver::Driver;
use crate::*;
use std::ops::{Deref, DerefMut};

/// Something that a driver can be had from: a driver itself, or a choice of backend.
pub trait IntoDriver {
    /// Starts the driver.
    fn into_driver(self) -> Result<Box<dyn Driver>>;
}

impl<D: Driver + 'static> IntoDriver for D {
    fn into_driver(self) -> Result<Box<dyn Driver>> {
        Ok(Box::new(self))
    }
}

impl IntoDriver for Box<dyn Driver> {
    fn into_driver(self) -> Result<Box<dyn Driver>> {
        Ok(self)
    }
}

/// Draws frames into its main target. It dereferences to its [`Device`], which makes meshes and textures.
pub struct Renderer {
    pass: Box<Pass>,
    target: Target,
}

impl Deref for Renderer {
    type Target = Device;
    fn deref(&self) -> &Device {
        &self.pass
    }
}

impl DerefMut for Renderer {
    fn deref_mut(&mut self) -> &mut Device {
        &mut self.pass
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Renderer").field("device", self.info()).field("size", &self.size()).finish()
    }
}

/// Ends a frame that a panic has cut short, so that the renderer can go on.
struct OpenFrame<'a>(&'a mut Pass);

impl Drop for OpenFrame<'_> {
    fn drop(&mut self) {
        if self.0.frame.destination.is_some() {
            self.0.abandon();
        }
    }
}

impl Renderer {
    /// A renderer that needs no display. `target` is a size in pixels, or [`TargetOptions`].
    pub fn headless(driver: impl IntoDriver, target: impl Into<TargetOptions>) -> Result<Self> {
        let mut pass = Box::new(Pass::new(Device::new(driver.into_driver()?)));
        Ok(Self { target: pass.target(target)?, pass })
    }

    /// Draws one frame, and hands it to the device without waiting for the picture.
    ///
    /// # Errors
    /// The first failure of any call on the pass. The calls that did not fail have taken effect.
    pub fn frame(&mut self, draw: impl FnOnce(&mut Pass)) -> Result<FrameStats> {
        self.pass.begin(&self.target)?;
        let frame = OpenFrame(&mut self.pass);
        draw(frame.0);
        frame.0.finish()
    }

    /// Waits until the device has done all that it was given, and frees what has been dropped.
    pub fn wait(&mut self) -> Result<()> {
        self.collect();
        let Device { gpu, pipelines, .. } = &mut **self.pass;
        pipelines.sweep(gpu);
        Ok(gpu.wait_for(gpu.current())?)
    }

    /// The picture in the main target.
    pub fn read_image(&mut self) -> Result<Image> {
        Ok(self.pass.read(&self.target, Plane::Color(0))?.into_image())
    }

    /// The depths in the main target, top row first, from 0 at the near plane to 1 at the far one.
    pub fn read_depth(&mut self) -> Result<Vec<f32>> {
        Ok(self.pass.read(&self.target, Plane::Depth)?.to_floats())
    }

    /// The target that frames draw to.
    pub fn main_target(&self) -> &Target {
        &self.target
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.target.size
    }

    /// Replaces the main target with a cleared one of another size.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        let options = TargetOptions { size, ..self.target_options(&self.target)?.clone() };
        self.target = self.pass.target(options)?;
        Ok(())
    }

    /// Whether neighbouring draws merge (default true). The picture is the same either way; without
    /// merging, a graphics debugger shows each object as a draw of its own.
    pub fn set_merging(&mut self, merging: bool) {
        self.frame.encoder.merging = merging;
    }
}
