//! A renderer in a host's OpenGL context.

use crate::driver::DriverOptions;
use crate::{FrameStats, Pass, Renderer, Result, TargetOptions};
use drawstate_gl::{GlDriver, GlFramebuffer, GlHost};
use std::ffi::{CStr, c_void};

/// A renderer in a host's OpenGL context: 3.3 or later in either profile, or ES 3.0 or later.
///
/// Each call assumes nothing of the context's state, and leaves that as it found it. It does clear error
/// flags that the host has left unread, and the host's open queries and conditional rendering take in its
/// draws.
pub struct GlGuest {
    renderer: Renderer,
    host: GlHost,
}

impl GlGuest {
    /// Starts in the current context, whose functions `loader` finds by name. `target` gives the main
    /// target's first size, or all of its options.
    ///
    /// # Safety
    /// `loader` must give that context's functions. The context must be current throughout each call on the
    /// guest, and when the guest is dropped.
    pub unsafe fn new(
        loader: impl Fn(&CStr) -> *const c_void,
        options: DriverOptions,
        target: impl Into<TargetOptions>,
    ) -> Result<Self> {
        // SAFETY: the caller promises the same.
        let host = unsafe { GlHost::new(loader, options) }?;
        let renderer = host.visit(|| Renderer::presenting(GlDriver::guest(&host)?, target))?;
        Ok(Self { renderer, host })
    }

    /// Lends out the renderer, to make resources or read pictures. Frames drawn in here stay off screen.
    pub fn visit<R>(&mut self, work: impl FnOnce(&mut Renderer) -> R) -> R {
        self.host.visit(|| work(&mut self.renderer))
    }

    /// Draws a frame at the size of a rectangle of the host's, and copies it there. A rectangle with no area
    /// skips the frame.
    pub fn frame(&mut self, to: GlFramebuffer, draw: impl FnOnce(&mut Pass)) -> Result<FrameStats> {
        self.host.visit(|| {
            self.renderer.resize(to.size)?;
            self.host.present_to(to);
            self.renderer.frame(draw)
        })
    }
}
