//! glTF's metallic-roughness shading, written on the public shader API.
//!
//! A [`PhysicalMaterial`] becomes a [`StateSet`](crate::StateSet). It is lit by the lights in force and by the
//! [`Environment`], and [`ToneMapping`] turns the light into the colour that is written. Both of those
//! are attributes, and inherit like any other.
//!
//! ```
//! use drawstate::{PhysicalMaterial, StateSet, physical::ToneMapping, state::Color};
//!
//! let gold = PhysicalMaterial::new(Color::rgb(1.0, 0.77, 0.34), 1.0, 0.3);
//! let state = StateSet::from(gold).with(ToneMapping::Neutral { exposure: 1.5 });
//! ```

mod material;
mod surroundings;
mod variant;

pub use material::{Map, PhysicalMaterial};
pub use surroundings::{Environment, ToneMapping};
