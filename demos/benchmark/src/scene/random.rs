//! Seeded numbers. The generator is fixed here so that no update of a crate changes the workloads.

use glam::{Mat4, Vec3};
use std::f32::consts::TAU;

pub struct Random(u64);

impl Random {
    pub fn new() -> Self {
        Self(1)
    }

    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (f64::from(self.unit()) * count as f64) as usize
    }

    /// A number below `count` that is not `previous`.
    pub fn other_than(&mut self, previous: u8, count: usize) -> usize {
        (usize::from(previous) + 1 + self.below(count - 1)) % count
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|i| items.swap(i, self.below(i + 1)));
    }

    /// A turn, and a shift of at most `reach` along each axis.
    pub fn pose(&mut self, reach: f32) -> Mat4 {
        let [yaw, pitch] = [(); 2].map(|()| self.between(0.0, TAU));
        let shift = Vec3::from([(); 3].map(|()| self.between(-reach, reach)));
        Mat4::from_translation(shift) * Mat4::from_rotation_y(yaw) * Mat4::from_rotation_x(pitch)
    }
}
