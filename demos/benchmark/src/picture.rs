//! The picture check, which keeps any figure from coming from a wrong frame.

use crate::row::{MISMATCH, OK};
use crate::scene::SIZE;
use std::path::Path;
use std::{fs, io};

/// RGBA8, starting with the row at y = -1.
pub struct Picture(pub Vec<u8>);

impl Picture {
    pub const BYTES: usize = (SIZE * SIZE * 4) as usize;

    pub fn blank() -> Self {
        Self(vec![0; Self::BYTES])
    }

    pub fn load(path: &Path) -> io::Result<Self> {
        fs::read(path).map(Self)
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        fs::write(path, &self.0)
    }

    /// Keeps the larger of each pair of channels.
    pub fn lighten(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own = *other.max(own));
    }

    /// The last columns of a row. At most 0.5% of the covered pixels may differ by more than 3/255.
    pub fn check_against(&self, reference: &Self) -> String {
        let differ = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 3);
        let covered = self.0.chunks(4).filter(|pixel| *pixel != [0; 4]).count();
        let differing = self.0.chunks(4).zip(reference.0.chunks(4)).filter(differ).count();
        let verdict = if covered > 0 && differing * 200 <= covered { OK } else { MISMATCH };
        format!("covered={covered}\tdiffering={differing}\t{verdict}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covering(pixels: usize) -> Picture {
        let mut picture = Picture::blank();
        picture.0[..pixels * 4].fill(200);
        picture
    }

    #[test]
    fn one_covered_pixel_in_two_hundred_may_differ() {
        assert_eq!(covering(200).check_against(&covering(201)), "covered=200\tdiffering=1\tok");
        assert_eq!(covering(200).check_against(&covering(202)), "covered=200\tdiffering=2\tMISMATCH");
    }

    #[test]
    fn two_empty_pictures_do_not_pass() {
        assert!(covering(0).check_against(&covering(0)).ends_with(MISMATCH));
    }
}
