//! X11 and Wayland, through EGL.

use super::egl::{describe, on_device};
use super::{Handles, glx};
use crate::native::{GlApi, NativeContext};
use drawstate_core::driver::DriverOptions;
use glutin::api::egl;
use glutin::display::{AsRawDisplay, Display};
use raw_window_handle::RawDisplayHandle;
use std::sync::{Mutex, PoisonError};

pub(crate) fn headless(options: DriverOptions, api: GlApi) -> Result<NativeContext, String> {
    on_device(options, api).or_else(|egl| {
        glx::on_hidden_window(options, api).map_err(|glx| format!("{egl}; on a hidden window, {glx}"))
    })
}

pub(crate) fn windowed(
    handles: Handles,
    options: DriverOptions,
    api: GlApi,
) -> Result<NativeContext, String> {
    // SAFETY: the context keeps the lease and then the owner of the handles, and drops them in that order.
    unsafe {
        let lease = DisplayLease::new(handles.display)?;
        let context =
            NativeContext::start(&Display::Egl(lease.0.clone()), Some(handles.window), options, api)?;
        Ok(context.keeping((lease, handles)))
    }
}

/// One entry for each [`DisplayLease`].
static LEASED: Mutex<Vec<egl::display::Display>> = Mutex::new(Vec::new());

/// A share in the one display that EGL has for a connection to a window system. The last to go terminates
/// it, or EGL would go on using the connection after it has closed.
struct DisplayLease(egl::display::Display);

impl DisplayLease {
    /// # Safety
    /// The connection must outlive the lease, and the lease every context of its display.
    unsafe fn new(connection: RawDisplayHandle) -> Result<Self, String> {
        let mut leased = LEASED.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the caller vouches for the connection.
        let display = unsafe { egl::display::Display::new(connection) }.map_err(describe)?;
        leased.push(display.clone());
        Ok(Self(display))
    }
}

impl Drop for DisplayLease {
    fn drop(&mut self) {
        let mut leased = LEASED.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |other: &egl::display::Display| other.raw_display() == self.0.raw_display();
        if let Some(index) = leased.iter().position(is_same) {
            leased.swap_remove(index);
        }
        if !leased.iter().any(is_same) {
            // SAFETY: none of the driver's contexts and surfaces is left on the display.
            unsafe { self.0.clone().terminate() };
        }
    }
}
