//! Contexts with no window, on EGL's devices.

use crate::native::{GlApi, NativeContext};
use drawstate_core::driver::DriverOptions;
use glutin::api::egl::{self, device::Device};
use glutin::display::Display;
use glutin::error::{Error, ErrorKind};
use std::sync::{LazyLock, OnceLock};

/// A device, with its display once that has been asked for.
struct Adapter {
    device: Device,
    display: OnceLock<Result<Display, String>>,
}

/// Hardware first. Being static, the displays are never terminated.
static ADAPTERS: LazyLock<Result<Vec<Adapter>, String>> = LazyLock::new(|| {
    let devices = Device::query_devices().map_err(describe)?;
    let mut adapters: Vec<_> = devices.map(|device| Adapter { device, display: OnceLock::new() }).collect();
    adapters.sort_by_key(|adapter| adapter.device.extensions().contains("EGL_MESA_device_software"));
    Ok(adapters)
});

pub(super) fn describe(error: Error) -> String {
    match error.error_kind() {
        ErrorKind::NotFound => "the EGL library was not found".to_owned(),
        _ => format!("EGL did not start: {error}"),
    }
}

impl Adapter {
    fn start(&self, options: DriverOptions, api: GlApi) -> Result<NativeContext, String> {
        // SAFETY: no native display is passed.
        let open = || unsafe { egl::display::Display::with_device(&self.device, None) };
        let display = self.display.get_or_init(|| open().map(Display::Egl).map_err(describe));
        // SAFETY: there is no window, and the display lasts for good.
        unsafe { NativeContext::start(display.as_ref()?, None, options, api) }
    }
}

/// Starts on the best device that works.
pub(super) fn on_device(options: DriverOptions, api: GlApi) -> Result<NativeContext, String> {
    let mut failures = Vec::new();
    for (index, adapter) in ADAPTERS.as_ref()?.iter().enumerate() {
        let device = adapter.device.name().map_or_else(|| format!("EGL device {index}"), str::to_owned);
        match adapter.start(options, api) {
            Ok(context) => return Ok(context),
            Err(reason) => failures.push(format!("{device}: {reason}")),
        }
    }
    Err(if failures.is_empty() { "EGL has no devices".into() } else { failures.join("; ") })
}
