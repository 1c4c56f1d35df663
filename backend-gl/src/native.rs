//! Contexts of the driver's own, through whichever of EGL, GLX, WGL and CGL a display has.

use drawstate_core::driver::{DriverError, DriverOptions, DriverResult};
use glutin::config::{Api, ColorBufferType, Config, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Robustness, Version,
};
use glutin::display::{Display, GetGlDisplay};
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::RawWindowHandle;
use std::any::Any;
use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;

/// The error for a machine without a usable OpenGL.
pub(crate) fn unavailable(reason: String) -> DriverError {
    let remedy = "install a driver for OpenGL 3.3 or OpenGL ES 3.0; \
                  on Debian and Ubuntu, the packages libegl1 and libgl1-mesa-dri";
    DriverError::Unavailable { reason, remedy: remedy.into() }
}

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

/// How a display is asked for one kind of OpenGL.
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

/// A context, and its window surface if it has one.
pub(crate) struct NativeContext {
    // The fields drop in order, each before what it refers to.
    pub surface: Option<Surface<WindowSurface>>,
    pub raw: PossiblyCurrentContext,
    /// There a surface takes a buffer when it is made current, and with that a size. So it is current only
    /// while presenting, when the size is known.
    pub wayland: bool,
    /// Keeps the display and the window alive.
    keeper: Option<Box<dyn Any>>,
}

impl NativeContext {
    /// Starts the first kind of OpenGL that works, and leaves it current. The error says why none did.
    ///
    /// # Safety
    /// `window` must belong to `display`, and both must outlive the context: see [`Self::keeping`].
    pub unsafe fn start(
        display: &Display,
        window: Option<RawWindowHandle>,
        options: DriverOptions,
        api: GlApi,
    ) -> Result<Self, String> {
        let mut failures = Vec::new();
        for flavor in api.choices() {
            // SAFETY: the caller vouches for the window.
            match unsafe { Self::start_flavor(display, window, flavor, options) } {
                Ok(context) => return Ok(context),
                Err(error) => failures.push(format!("no {}: {error}", flavor.name)),
            }
        }
        Err(failures.join(", and "))
    }

    /// # Safety
    /// As for [`Self::start`].
    unsafe fn start_flavor(
        display: &Display,
        window: Option<RawWindowHandle>,
        flavor: &Flavor,
        options: DriverOptions,
    ) -> Result<Self, Error> {
        let template = ConfigTemplateBuilder::new()
            .with_api(flavor.config)
            .with_alpha_size(0)
            .with_depth_size(0)
            .with_stencil_size(0);
        let template = match window {
            Some(window) if names_its_visual(window) => template.compatible_with_native_window(window),
            Some(_) => template,
            None => template.with_surface_type(ConfigSurfaceTypes::empty()),
        };
        // SAFETY: the caller vouches for the window.
        let configs = unsafe { display.find_configs(template.build()) }?;
        let config = configs.min_by_key(excess).ok_or(ErrorKind::BadConfig)?;
        let create = |version, robustness| {
            let attributes = ContextAttributesBuilder::new()
                .with_context_api(version)
                .with_profile(GlProfile::Core)
                .with_debug(options.validation)
                .with_robustness(robustness);
            // SAFETY: as above, and there is no shared context.
            unsafe { display.create_context(&config, &attributes.build(window)) }
        };
        // Only a robust context is told of resets, but not every device has one.
        let at = |version| {
            create(version, Robustness::RobustLoseContextOnReset)
                .or_else(|_| create(version, Robustness::NotRobust))
        };
        let raw = if options.baseline {
            at(flavor.oldest)
        } else {
            at(flavor.newest).or_else(|_| at(flavor.oldest))
        }?;
        let surface = window.map(|window| {
            // Only Wayland takes its size from here, and each present sets that.
            let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(
                window,
                NonZeroU32::MIN,
                NonZeroU32::MIN,
            );
            // SAFETY: the caller vouches for the window.
            unsafe { display.create_window_surface(&config, &attributes) }
        });
        let (surface, wayland) = (surface.transpose()?, matches!(window, Some(RawWindowHandle::Wayland(_))));
        let context = Self { surface, raw: raw.treat_as_possibly_current(), wayland, keeper: None };
        context.bind().map(|()| context)
    }

    /// Holds on to whatever owns the display and the window, until the context is gone.
    pub fn keeping(mut self, keeper: impl Any) -> Self {
        self.keeper = Some(Box::new(keeper));
        self
    }

    /// Asks rather than remembering, since foreign code may have switched contexts.
    pub fn make_current(&self) -> DriverResult<()> {
        if self.raw.is_current() { Ok(()) } else { self.bind().checked("making the context current") }
    }

    /// Makes the context current as it is between presents.
    pub fn bind(&self) -> Result<(), Error> {
        match (self.surface.as_ref().filter(|_| !self.wayland), &self.raw) {
            (Some(surface), context) => context.make_current(surface),
            #[cfg(target_os = "macos")]
            (None, PossiblyCurrentContext::Cgl(context)) => context.make_current_surfaceless(),
            #[cfg(not(target_os = "macos"))]
            (None, PossiblyCurrentContext::Egl(context)) => context.make_current_surfaceless(),
            #[cfg(not(target_os = "macos"))]
            (None, _) => Err(ErrorKind::NotSupported("this context needs a window").into()),
        }
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.raw.display().get_proc_address(name)
    }
}

impl Drop for NativeContext {
    fn drop(&mut self) {
        // A context and its surface are freed only once they are no longer current.
        if self.raw.is_current()
            && let Err(error) = self.raw.make_not_current_in_place()
        {
            tracing::warn!(%error, "an OpenGL context could not be released");
        }
    }
}

/// glutin finds no configuration at all for an XCB window that does not.
fn names_its_visual(window: RawWindowHandle) -> bool {
    !matches!(window, RawWindowHandle::Xcb(window) if window.visual_id.is_none())
}

/// What a configuration has beyond the 8-bit colours that presenting needs, worst first.
fn excess(config: &Config) -> impl Ord + use<> {
    let bytes = ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };
    let other_bits = [config.alpha_size(), config.depth_size(), config.stencil_size()];
    (
        !config.hardware_accelerated(),
        config.color_buffer_type() != Some(bytes),
        config.num_samples(),
        other_bits,
    )
}

/// The result of a call to glutin.
pub(crate) trait Checked {
    /// The same result with a typed error, which may say what the driver was `doing`.
    fn checked(self, doing: &str) -> DriverResult<()>;
}

impl Checked for Result<(), Error> {
    fn checked(self, doing: &str) -> DriverResult<()> {
        self.map_err(|error| match error.error_kind() {
            ErrorKind::ContextLost => DriverError::DeviceLost,
            ErrorKind::OutOfMemory => DriverError::OutOfMemory,
            ErrorKind::BadNativeWindow | ErrorKind::BadSurface | ErrorKind::BadCurrentSurface => {
                DriverError::SurfaceLost
            }
            _ => DriverError::Api(format!("{error} while {doing}")),
        })
    }
}
