//! Pixel rectangles, and the states that are one.

use super::DepthRange;
use super::hash::hashed;
use super::pack::packed;

packed! {
    /// A rectangle of pixels, counted from the top left. It may reach outside the target.
    #[derive(Eq, Hash)]
    pub struct Rect {
        /// The left column.
        pub x: i32,
        /// The top row.
        pub y: i32,
        /// Columns.
        pub width: u32,
        /// Rows.
        pub height: u32,
    }
}

impl Rect {
    /// Stands for the whole target, whatever its size.
    pub const WHOLE: Self = Self::new(0, 0, u32::MAX, u32::MAX);

    /// A rectangle from its top left corner and its size.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The part that lies in an image of this size, which may be empty.
    pub fn clipped_to(self, [width, height]: [u32; 2]) -> Self {
        let span = |start: i32, length: u32, limit: u32| {
            let inside = |at: i64| at.clamp(0, limit.into());
            let from = inside(start.into());
            (from as i32, (inside(i64::from(start) + i64::from(length)) - from) as u32)
        };
        let ((x, width), (y, height)) = (span(self.x, self.width, width), span(self.y, self.height, height));
        Self { x, y, width, height }
    }

    /// Whether it holds no pixel.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }
}

hashed! {
    /// Draws touch only these pixels (default: the whole target). A clear ignores it.
    pub struct Scissor(pub Rect);
}

hashed! {
    /// The pixels that the camera's picture is mapped to (default: the whole target).
    pub struct Viewport(pub Rect);
}

packed! {
    /// A [`Viewport`] with its [`DepthRange`], as a driver gets them.
    pub struct ViewportBox {
        /// The left column.
        pub x: i16,
        /// The top row.
        pub y: i16,
        /// Columns.
        pub width: u16,
        /// Rows.
        pub height: u16,
        /// The stored depths.
        pub depth: DepthRange,
    }
}

impl ViewportBox {
    /// Stands for the whole target until a draw knows its size.
    pub(crate) const WHOLE: Self =
        Self { x: 0, y: 0, width: u16::MAX, height: u16::MAX, depth: DepthRange { near: 0.0, far: 1.0 } };
}
