//! Choosing and starting a driver.

use drawstate_core::driver::{DeviceKind, Driver, DriverError, DriverOptions, DriverResult};
use drawstate_core::{Error, IntoDriver, Result};
use std::{env, fmt, str::FromStr};

/// The environment variable that decides what [`Backend::Auto`] means.
const VARIABLE: &str = "DRAWSTATE_BACKEND";

/// A graphics API to draw with. Each needs its cargo feature: `vulkan`, `gl` or `null`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Backend {
    /// The one that `DRAWSTATE_BACKEND` names, or else the best that starts: a GPU before a software
    /// device, and Vulkan before OpenGL. It never picks [`Null`](Self::Null) by itself.
    #[default]
    Auto,
    /// Vulkan 1.3.
    Vulkan,
    /// OpenGL 3.3 core or later, or else OpenGL ES.
    Gl,
    /// OpenGL ES 3.0 or later.
    Gles,
    /// Draws nothing, and needs no system library.
    Null,
}

impl Backend {
    const NAMES: [(Self, &str); 5] = [
        (Self::Auto, "auto"),
        (Self::Vulkan, "vulkan"),
        (Self::Gl, "gl"),
        (Self::Gles, "gles"),
        (Self::Null, "null"),
    ];

    /// Those that the cargo features have compiled in.
    pub fn compiled() -> impl Iterator<Item = Self> {
        let gl = cfg!(feature = "gl");
        let all = [
            (Self::Vulkan, cfg!(feature = "vulkan")),
            (Self::Gl, gl),
            (Self::Gles, gl),
            (Self::Null, cfg!(feature = "null")),
        ];
        all.into_iter().filter_map(|(backend, compiled)| compiled.then_some(backend))
    }

    #[allow(unused_variables, reason = "a build may have no driver at all")]
    pub(crate) fn start(self, options: DriverOptions) -> DriverResult<Box<dyn Driver>> {
        match self {
            #[cfg(feature = "vulkan")]
            Self::Vulkan => Ok(Box::new(drawstate_vulkan::VulkanDriver::headless(options)?)),
            #[cfg(feature = "gl")]
            Self::Gl => Ok(Box::new(drawstate_gl::GlDriver::headless(options, drawstate_gl::GlApi::Auto)?)),
            #[cfg(feature = "gl")]
            Self::Gles => Ok(Box::new(drawstate_gl::GlDriver::headless(options, drawstate_gl::GlApi::Es)?)),
            #[cfg(feature = "null")]
            Self::Null => Ok(Box::new(drawstate_null::NullDriver::headless(options))),
            _ => Err(DriverError::Unavailable {
                reason: "it is not compiled in".into(),
                remedy: format!(
                    "turn on drawstate's cargo feature `{}`",
                    if self == Self::Gles { Self::Gl } else { self }
                ),
            }),
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(Self::NAMES[*self as usize].1)
    }
}

/// A name that is no [`Backend`]'s.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{0}` is no backend; there are auto, vulkan, gl, gles and null")]
pub struct UnknownBackend(pub String);

impl FromStr for Backend {
    type Err = UnknownBackend;
    fn from_str(name: &str) -> Result<Self, UnknownBackend> {
        let found = Self::NAMES.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(name));
        found.map(|(backend, _)| backend).ok_or_else(|| UnknownBackend(name.into()))
    }
}

/// A [`Backend`], and how to start it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    /// Which API.
    pub backend: Backend,
    /// Turns on Vulkan's validation layer or OpenGL's debug output, and fails the frame in which it reports
    /// an error.
    pub validation: bool,
    /// Uses only what the weakest device of that API has. The pictures stay the same.
    pub baseline: bool,
}

impl From<Backend> for Options {
    fn from(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }
}

impl IntoDriver for Backend {
    fn into_driver(self) -> Result<Box<dyn Driver>> {
        Options::from(self).into_driver()
    }
}

impl IntoDriver for Options {
    fn into_driver(self) -> Result<Box<dyn Driver>> {
        self.choose(Backend::start)
    }
}

impl Options {
    /// Settles what `Auto` means, and has `start` start that.
    pub(crate) fn choose(
        self,
        start: impl Fn(Backend, DriverOptions) -> DriverResult<Box<dyn Driver>>,
    ) -> Result<Box<dyn Driver>> {
        let Self { mut backend, validation, baseline } = self;
        if let Some(name) = env::var_os(VARIABLE).filter(|name| backend == Backend::Auto && !name.is_empty())
        {
            backend = name.to_string_lossy().parse().map_err(|unknown: UnknownBackend| {
                let error = DriverError::Unavailable {
                    reason: unknown.to_string(),
                    remedy: "change or unset it".into(),
                };
                Error::NoBackend(vec![(VARIABLE.into(), error)])
            })?;
        }
        let candidates =
            if backend == Backend::Auto { &[Backend::Vulkan, Backend::Gl] } else { &[backend][..] };
        best(
            candidates,
            |backend| start(backend, DriverOptions { validation, baseline }),
            |driver| driver.info().kind,
        )
    }
}

/// The first candidate that starts on a GPU, or else the first that starts at all.
fn best<D>(
    candidates: &[Backend],
    start: impl Fn(Backend) -> DriverResult<D>,
    kind: impl Fn(&D) -> DeviceKind,
) -> Result<D> {
    let (mut fallback, mut failures) = (None, Vec::new());
    for backend in candidates {
        match start(*backend) {
            Ok(driver) if kind(&driver) == DeviceKind::Hardware => return Ok(driver),
            Ok(driver) => fallback = fallback.or(Some(driver)),
            Err(error) => failures.push((backend.to_string(), error)),
        }
    }
    fallback.ok_or(Error::NoBackend(failures))
}

#[cfg(test)]
mod tests {
    use super::Backend::{Gl, Vulkan};
    use super::DeviceKind::{Hardware, Software};
    use super::*;

    fn chosen(vulkan: Option<DeviceKind>, gl: Option<DeviceKind>) -> Result<Backend> {
        let start = |backend| {
            let missing = DriverError::Unavailable {
                reason: format!("no {backend}"),
                remedy: format!("install {backend}"),
            };
            Ok((backend, if backend == Vulkan { vulkan } else { gl }.ok_or(missing)?))
        };
        best(&[Vulkan, Gl], start, |started| started.1).map(|started| started.0)
    }

    #[test]
    fn auto_prefers_a_gpu_and_then_vulkan() {
        assert_eq!(chosen(Some(Hardware), Some(Hardware)).unwrap(), Vulkan);
        assert_eq!(chosen(Some(Software), Some(Hardware)).unwrap(), Gl);
        assert_eq!(chosen(Some(Software), Some(Software)).unwrap(), Vulkan);
        assert_eq!(chosen(None, Some(Software)).unwrap(), Gl);
    }

    #[test]
    fn when_nothing_starts_the_error_lists_each_attempt_with_its_remedy() {
        let message = chosen(None, None).unwrap_err().to_string();
        assert_eq!(
            message,
            "no backend could start\n  vulkan: no vulkan (install vulkan)\n  gl: no gl (install gl)"
        );
    }

    #[test]
    fn each_name_parses_back_to_its_backend() {
        for (backend, _) in Backend::NAMES {
            assert_eq!(backend.to_string().to_uppercase().parse(), Ok(backend));
        }
    }
}
