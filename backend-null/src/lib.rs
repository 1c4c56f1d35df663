//! A driver that draws nothing and needs no system library. It records what it is told, so that render
//! code can be tested and timed with no GPU.
//!
//! ```
//! use drawstate_core::driver::ApplyRaster;
//! use drawstate_core::state::Cull;
//! use drawstate_null::{Call, NullDriver};
//!
//! let mut driver = NullDriver::new();
//! let recording = driver.recording();
//! driver.apply_cull(Cull::Back);
//! assert_eq!(recording.take(), [Call::Cull(Cull::Back)]);
//! ```
#![forbid(unsafe_code)]

mod apply;
mod buffer;
mod call;
mod capabilities;
mod driver;
mod recording;

pub use call::Call;
pub use driver::NullDriver;
pub use recording::Recording;
