//! Contexts with no window, on EGL's devices.

use drawstate_core::driver::{DriverError, DriverOptions, DriverResult};
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Robustness, Version};
use glutin::display::GetGlDisplay;
use glutin::error::ErrorKind;
use glutin::prelude::*;
use std::ffi::{CStr, c_void};
use std::sync::{LazyLock, OnceLock};

const REMEDY: &str = "install EGL and a driver for OpenGL 3.3 or OpenGL ES 3.0; \
                      on Debian and Ubuntu, the packages libegl1 and libgl1-mesa-dri";

/// Which kind of OpenGL to start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlApi {
    /// Desktop OpenGL, or ES on a device that lacks it.
    #[default]
    Auto,
    /// OpenGL 3.3 or later, core profile.
    Desktop,
    /// OpenGL ES 3.0 or later.
    Es,
}

impl GlApi {
    fn choices(self) -> &'static [Flavor] {
        match self {
            Self::Auto => &[DESKTOP, ES],
            Self::Desktop => &[DESKTOP],
            Self::Es => &[ES],
        }
    }
}

/// How EGL is asked for one kind of OpenGL.
struct Flavor {
    name: &'static str,
    config: Api,
    newest: ContextApi,
    oldest: ContextApi,
}

const DESKTOP: Flavor = Flavor {
    name: "OpenGL 3.3",
    config: Api::OPENGL,
    newest: ContextApi::OpenGl(Some(Version::new(4, 6))),
    oldest: ContextApi::OpenGl(Some(Version::new(3, 3))),
};

const ES: Flavor = Flavor {
    name: "OpenGL ES 3.0",
    config: Api::GLES3,
    newest: ContextApi::Gles(Some(Version::new(3, 2))),
    oldest: ContextApi::Gles(Some(Version::new(3, 0))),
};

/// A device, with its display once that has been asked for.
struct Adapter {
    device: Device,
    display: OnceLock<Result<Display, String>>,
}

/// Hardware first. Being static, the displays are never terminated.
static ADAPTERS: LazyLock<Result<Vec<Adapter>, String>> = LazyLock::new(|| {
    let devices = Device::query_devices().map_err(|error| match error.error_kind() {
        ErrorKind::NotFound => "the EGL library was not found".to_owned(),
        _ => format!("EGL cannot list its devices: {error}"),
    })?;
    let mut adapters: Vec<_> = devices.map(|device| Adapter { device, display: OnceLock::new() }).collect();
    adapters.sort_by_key(|adapter| adapter.device.extensions().contains("EGL_MESA_device_software"));
    Ok(adapters)
});

impl Adapter {
    fn display(&self) -> &Result<Display, String> {
        // SAFETY: no native display is passed.
        let open = || unsafe { Display::with_device(&self.device, None) };
        self.display.get_or_init(|| open().map_err(|error| error.to_string()))
    }
}

/// A context that draws only into framebuffer objects.
pub(crate) struct EglContext(PossiblyCurrentContext);

impl EglContext {
    /// Starts on the best device that works, and leaves the context current.
    pub fn headless(options: DriverOptions, api: GlApi) -> DriverResult<Self> {
        let unavailable = |reason| DriverError::Unavailable { reason, remedy: REMEDY.into() };
        let mut failures = Vec::new();
        for (index, adapter) in
            ADAPTERS.as_ref().map_err(|reason| unavailable(reason.clone()))?.iter().enumerate()
        {
            let device = adapter.device.name().map_or_else(|| format!("EGL device {index}"), str::to_owned);
            match adapter.display() {
                Err(error) => failures.push(format!("{device} did not start: {error}")),
                Ok(display) => {
                    for flavor in api.choices() {
                        match Self::start(display, flavor, options) {
                            Ok(context) => return Ok(context),
                            Err(error) => failures.push(format!("{device} has no {}: {error}", flavor.name)),
                        }
                    }
                }
            }
        }
        Err(unavailable(if failures.is_empty() { "EGL has no devices".into() } else { failures.join("; ") }))
    }

    fn start(display: &Display, flavor: &Flavor, options: DriverOptions) -> glutin::error::Result<Self> {
        let template = ConfigTemplateBuilder::new()
            .with_api(flavor.config)
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_alpha_size(0)
            .with_depth_size(0)
            .with_stencil_size(0);
        // SAFETY: the template holds no native window.
        let config = unsafe { display.find_configs(template.build()) }?.next().ok_or(ErrorKind::BadConfig)?;
        let create = |version, robustness| {
            let attributes = ContextAttributesBuilder::new()
                .with_context_api(version)
                .with_profile(GlProfile::Core)
                .with_debug(options.validation)
                .with_robustness(robustness);
            // SAFETY: the attributes hold no native window and no shared context.
            unsafe { display.create_context(&config, &attributes.build(None)) }
        };
        // Only a robust context is told of resets, but not every device has one.
        let at = |version| {
            create(version, Robustness::RobustLoseContextOnReset)
                .or_else(|_| create(version, Robustness::NotRobust))
        };
        let context = if options.baseline {
            at(flavor.oldest)
        } else {
            at(flavor.newest).or_else(|_| at(flavor.oldest))
        };
        context?.make_current_surfaceless().map(Self)
    }

    /// Asks EGL rather than remembering, since foreign code may have switched contexts.
    pub fn make_current(&self) -> DriverResult<()> {
        if self.0.is_current() {
            return Ok(());
        }
        self.0.make_current_surfaceless().map_err(|error| match error.error_kind() {
            ErrorKind::ContextLost => DriverError::DeviceLost,
            ErrorKind::OutOfMemory => DriverError::OutOfMemory,
            _ => DriverError::Api(format!("the context could not be made current: {error}")),
        })
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.0.display().get_proc_address(name)
    }
}

impl Drop for EglContext {
    fn drop(&mut self) {
        // EGL frees a context only once it is no longer current.
        if self.0.is_current()
            && let Err(error) = self.0.make_not_current_in_place()
        {
            tracing::warn!(%error, "an OpenGL context could not be released");
        }
    }
}
