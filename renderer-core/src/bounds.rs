//! Boxes around things.

use glam::{DMat4, DVec3};

/// A box along the axes. The default is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: DVec3,
    /// The greatest corner.
    pub max: DVec3,
}

impl Bounds {
    /// Holds nothing.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
    /// Holds everything.
    pub const ENDLESS: Self = Self { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY };

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Whether it is neither empty nor endless.
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Its middle; the origin if it is empty or endless.
    pub fn center(&self) -> DVec3 {
        if self.is_finite() { self.min.midpoint(self.max) } else { DVec3::ZERO }
    }

    /// Its eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|corner| {
            DVec3::select([1, 2, 4].map(|axis| corner & axis != 0).into(), self.max, self.min)
        })
    }

    /// A box around this one after a transform; endless if a projective one sends part of it to infinity.
    pub fn transformed(&self, matrix: &DMat4) -> Self {
        if !self.is_finite() {
            return *self;
        }
        let corners = self.corners().map(|corner| *matrix * corner.extend(1.0));
        if corners.iter().any(|corner| corner.w * corners[0].w <= 0.0) {
            return Self::ENDLESS;
        }
        corners.into_iter().map(|corner| corner.truncate() / corner.w).collect()
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<Points: IntoIterator<Item = DVec3>>(points: Points) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }
}
