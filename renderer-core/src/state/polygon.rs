//! Which side of a polygon is drawn, and how.

use super::pack::{choice, packed};
use super::raster::{Raster, RasterAttribute};

choice! {
    /// Which faces are thrown away (default `None`).
    pub enum Cull {
        /// Both sides are drawn.
        None,
        /// Back faces.
        Back,
        /// Front faces.
        Front,
        /// All polygons; lines and points are still drawn.
        FrontAndBack,
    }
}

choice! {
    /// The winding of a front face in the finished picture (default `Ccw`).
    pub enum FrontFace {
        /// Counter-clockwise.
        Ccw,
        /// Clockwise.
        Cw,
    }
}

impl FrontFace {
    /// The other winding.
    pub fn flipped(self) -> Self {
        match self {
            Self::Ccw => Self::Cw,
            Self::Cw => Self::Ccw,
        }
    }
}

choice! {
    /// What a mirroring transform or camera does to the winding (default `FlipFrontFace`).
    pub enum Mirroring {
        /// The front face flips, so a mirrored object keeps its outside.
        FlipFrontFace,
        /// Nothing, as in OpenGL: for ported code that flips the winding itself.
        Ignore,
    }
}

choice! {
    /// How polygons are drawn (default `Fill`).
    pub enum PolygonMode {
        /// Their insides.
        Fill,
        /// Their outlines. Quads and polygons show no diagonals.
        Line,
        /// Their corners.
        Point,
    }
}

packed! {
    /// Moves the depth of polygons, in any polygon mode; negative is nearer (default: off).
    #[derive(Default)]
    pub struct PolygonOffset {
        /// Times the polygon's depth slope per pixel.
        pub factor: f32,
        /// Times the smallest step of the depth buffer.
        pub units: f32,
    }
}

impl RasterAttribute for PolygonOffset {
    #[inline]
    fn write(value: Option<Self>, raster: &mut Raster) {
        raster.set_offset_enabled(value.is_some());
        raster.set_offset(value.unwrap_or_default());
    }
}
