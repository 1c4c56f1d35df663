//! Random values, as JSON spells them.

use drawstate::glam::{DMat4, DQuat, DVec3};
use serde_json::Value;

pub struct Dice(pub fastrand::Rng);

impl Dice {
    pub fn chance(&mut self, share: f64) -> bool {
        self.0.f64() < share
    }

    /// To three places, so that a failing file is easy to read.
    pub fn number(&mut self, low: f64, high: f64) -> f64 {
        ((low + (high - low) * self.0.f64()) * 1e3).round() / 1e3
    }

    pub fn integer(&mut self, low: i32, high: i32) -> i32 {
        self.0.i32(low..=high)
    }

    pub fn numbers<const COUNT: usize>(&mut self, low: f64, high: f64) -> [f64; COUNT] {
        std::array::from_fn(|_| self.number(low, high))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    /// One of the words in a text.
    pub fn word<'a>(&mut self, words: &'a str) -> &'a str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }

    pub fn three_words<'a>(&mut self, words: &'a str) -> [&'a str; 3] {
        [(); 3].map(|()| self.word(words))
    }

    pub fn color(&mut self, brightest: f64) -> [f64; 4] {
        let [r, g, b] = self.numbers(0.0, brightest);
        [r, g, b, self.number(0.25, 1.0)]
    }

    /// Different numbers below `slots`: mostly a few, and now and then all.
    pub fn slots(&mut self, slots: usize) -> Vec<usize> {
        let count = self.pick(&[1, 1, 2, 2, 3, slots]);
        self.0.choose_multiple(0..slots, count)
    }

    /// An object with a value in each of some slots.
    pub fn by_slot(&mut self, slots: usize, mut value: impl FnMut(&mut Self) -> Value) -> Value {
        self.slots(slots).into_iter().map(|slot| (slot.to_string(), value(self))).collect()
    }

    /// The object without some of its fields, which then take their defaults.
    pub fn thinned(&mut self, mut object: Value) -> Value {
        object.as_object_mut().unwrap().retain(|_, _| self.chance(0.85));
        object
    }

    /// Turns by up to `turn` radians, stretches, sometimes mirrors, and shifts by up to `shift`.
    pub fn pose(&mut self, turn: f64, shift: f64) -> DMat4 {
        let axis = DVec3::from(self.numbers(-1.0, 1.0)).normalize_or(DVec3::X);
        let rotation = DQuat::from_axis_angle(axis, self.number(-turn, turn));
        let mut scale = DVec3::from(self.numbers(0.7, 1.25));
        scale[self.0.usize(..3)] *= self.pick(&[1.0, 1.0, -1.0]);
        DMat4::from_scale_rotation_translation(scale, rotation, self.numbers(-shift, shift).into())
    }
}
