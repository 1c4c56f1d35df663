//! macOS, through CGL, whose contexts need no window.

use super::Handles;
use crate::native::{GlApi, NativeContext};
use drawstate_core::driver::DriverOptions;
use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::AppKitDisplayHandle;

fn display() -> Result<Display, String> {
    // SAFETY: the handle holds nothing.
    unsafe { Display::new(AppKitDisplayHandle::new().into(), DisplayApiPreference::Cgl) }
        .map_err(|error| format!("CGL did not start: {error}"))
}

pub(crate) fn headless(options: DriverOptions, api: GlApi) -> Result<NativeContext, String> {
    // SAFETY: there is no window.
    unsafe { NativeContext::start(&display()?, None, options, api) }
}

pub(crate) fn windowed(
    handles: Handles,
    options: DriverOptions,
    api: GlApi,
) -> Result<NativeContext, String> {
    // SAFETY: the context keeps the owner of the handles.
    Ok(unsafe { NativeContext::start(&display()?, Some(handles.window), options, api) }?.keeping(handles))
}
