//! A renderer on a host's Vulkan device.

use crate::{FrameStats, Pass, Renderer, Result, TargetOptions};
use drawstate_vulkan::{VulkanDevice, VulkanDriver, VulkanHost, VulkanImage};
use std::ops::{Deref, DerefMut};

/// A renderer on a host's Vulkan device and queue. It dereferences to its [`Renderer`], whose own frames stay
/// off screen.
///
/// It records command buffers of its own. Their barriers put them after all earlier work on the queue and
/// before all later work.
pub struct VulkanGuest {
    renderer: Renderer,
    host: VulkanHost,
}

/// Keeps an image that a failed frame never reached from being drawn to by a later one.
struct Lent<'a>(&'a VulkanHost);

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        self.0.take_image();
    }
}

impl VulkanGuest {
    /// Starts on a host's device. `target` gives the main target's first size, or all of its options.
    ///
    /// # Safety
    /// All that [`VulkanDevice`] says must hold, and the device must outlive the renderer. Nothing else may
    /// use the queue during a call on the renderer, or while it is dropped.
    pub unsafe fn new(device: &VulkanDevice, target: impl Into<TargetOptions>) -> Result<Self> {
        // SAFETY: the caller promises the same.
        let (driver, host) = unsafe { VulkanDriver::adopt(device) }?;
        Ok(Self { renderer: Renderer::presenting(driver, target)?, host })
    }

    /// Draws a frame at the size of an image of the host's, copies it there, and submits it all. After an
    /// error, the image's layout and semaphores may or may not have changed.
    ///
    /// # Safety
    /// The image and its semaphores must belong to the device and its queue family, be as `to` describes
    /// them, and stay alive until the queue has finished the frame.
    pub unsafe fn frame_to(&mut self, to: VulkanImage, draw: impl FnOnce(&mut Pass)) -> Result<FrameStats> {
        self.renderer.resize(to.size)?;
        let lent = Lent(&self.host);
        // SAFETY: the caller promises the same.
        unsafe { lent.0.present_to(to) };
        self.renderer.frame(draw)
    }
}

impl Deref for VulkanGuest {
    type Target = Renderer;
    fn deref(&self) -> &Renderer {
        &self.renderer
    }
}

impl DerefMut for VulkanGuest {
    fn deref_mut(&mut self) -> &mut Renderer {
        &mut self.renderer
    }
}
