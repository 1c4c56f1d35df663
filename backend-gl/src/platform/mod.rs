//! How each system starts a context, with a window or without. Errors say why it could not.

#[cfg(not(target_os = "macos"))]
mod egl;
#[cfg(not(any(windows, target_os = "macos")))]
mod glx;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "unix.rs")]
mod system;

pub(crate) use system::{headless, windowed};

use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use std::any::Any;
use std::sync::Arc;

/// The handles of a window, which are valid for as long as this lives.
pub(crate) struct Handles {
    pub display: RawDisplayHandle,
    pub window: RawWindowHandle,
    _owner: Box<dyn Any>,
}

impl Handles {
    pub fn of<Window>(owner: Arc<Window>) -> Result<Self, HandleError>
    where
        Window: HasWindowHandle + HasDisplayHandle + ?Sized + 'static,
    {
        let (display, window) = (owner.display_handle()?.as_raw(), owner.window_handle()?.as_raw());
        Ok(Self { display, window, _owner: Box::new(owner) })
    }
}
