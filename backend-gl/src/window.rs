//! Swapping the buffers of a window.

use crate::native::{Checked, NativeContext};
use drawstate_core::driver::{DriverError, DriverResult};
use glutin::prelude::*;
use glutin::surface::SwapInterval;
use std::num::NonZeroU32;

/// What presenting needs to know of a context's window.
pub(crate) struct Window {
    /// There the program sets the surface's size, and a swap that waits may never return.
    wayland: bool,
    /// What the surface was last told.
    waits: Option<bool>,
}

impl Window {
    pub fn new(wayland: bool) -> Self {
        Self { wayland, waits: None }
    }

    /// Has `copy` fill the back buffer, whose size it is given, and shows that. The context is current.
    pub fn present(
        &mut self,
        context: &NativeContext,
        picture: [u32; 2],
        vsync: bool,
        copy: impl FnOnce([u32; 2]) -> DriverResult<()>,
    ) -> DriverResult<()> {
        let (surface, context) = (context.surface.as_ref().ok_or(DriverError::SurfaceLost)?, &context.raw);
        let waits = vsync && !self.wayland;
        if self.waits.replace(waits) != Some(waits) {
            let interval = if waits { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
            if let Err(error) = surface.set_swap_interval(context, interval) {
                tracing::warn!(%error, "vsync cannot be switched on this window");
            }
        }
        let [width, height] = picture.map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        surface.resize(context, width, height);
        let size = match surface.width().zip(surface.height()) {
            Some(size) if !self.wayland => size.into(),
            _ => picture,
        };
        copy(size)?;
        surface.swap_buffers(context).checked("presenting")
    }
}
