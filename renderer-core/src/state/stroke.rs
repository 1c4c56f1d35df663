//! The look of lines and points.

use super::hash::hashed;
use super::raster::{Raster, RasterAttribute};

hashed! {
    /// The width of lines and outlines in pixels, rounded to a whole number (default 1).
    pub struct LineWidth(pub f32);
}

hashed! {
    /// The side of points in pixels, rounded to a whole number (default 1).
    pub struct PointSize(pub f32);
}

hashed! {
    /// Dashes along lines and outlines (default: off). The pattern runs on through a strip, loop or
    /// polygon, and starts again at each separate line.
    pub struct LineStipple {
        /// One bit for each step, the lowest first; set bits are drawn.
        pub pattern: u16,
        /// Pixels for each step, from 1 to 256.
        pub factor: u16,
    }
}

impl RasterAttribute for LineWidth {
    #[inline]
    fn write(value: Option<Self>, raster: &mut Raster) {
        raster.set_line_width(value.map_or(1.0, |width| whole_pixels(width.0)));
    }
}

pub(crate) fn whole_pixels(size: f32) -> f32 {
    size.round().max(1.0)
}
