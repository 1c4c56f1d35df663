//! Render states, the records of what was applied, and all apply logic.
#![forbid(unsafe_code)]

pub mod driver;
pub mod state;
