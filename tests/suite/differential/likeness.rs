//! When two pictures count as the same, given that OpenGL leaves rounding and edge rules to the driver.

use drawstate::Image;

/// Of 255, in each channel.
const TOLERANCE: u8 = 4;
/// The share of pixels that may match only a neighbour, as along an edge.
const MOST_MOVED: f64 = 0.03;
/// The share that may match no neighbour.
const MOST_WRONG: f64 = 0.002;

/// Whether the pixel of `picture` matches one of `other` within a step of its place.
fn is_near(picture: &Image, other: &Image, x: u32, y: u32) -> bool {
    let around = |at: u32, axis: usize| at.saturating_sub(1)..(at + 2).min(other.size()[axis]);
    let mut neighbours = around(y, 1).flat_map(|y| around(x, 0).map(move |x| other.pixel(x, y)));
    neighbours.any(|neighbour| {
        picture.pixel(x, y).into_iter().zip(neighbour).all(|(a, b)| a.abs_diff(b) <= TOLERANCE)
    })
}

fn is_wrong(expected: &Image, actual: &Image, x: u32, y: u32) -> bool {
    !is_near(expected, actual, x, y) || !is_near(actual, expected, x, y)
}

/// How the pictures differ, unless they count as the same.
pub fn difference(expected: &Image, actual: &Image) -> Option<String> {
    let [width, height] = expected.size();
    let wrong = (0..width * height).filter(|at| is_wrong(expected, actual, at % width, at / width)).count();
    let (wrong, moved) =
        (wrong as f64 / f64::from(width * height), expected.differing_share(actual, TOLERANCE));
    (wrong > MOST_WRONG || moved > MOST_MOVED).then(|| {
        format!("{:.2}% of pixels differ, and {:.2}% match no neighbour", moved * 100.0, wrong * 100.0)
    })
}

/// The expected colours, the actual ones, and the wrong pixels in red, side by side.
pub fn side_by_side(expected: &Image, actual: &Image) -> Image {
    let [width, height] = expected.size();
    Image::from_fn([3 * width, height], |x, y| {
        let [r, g, b, _] = match (x / width, x % width) {
            (0, x) => expected.pixel(x, y),
            (1, x) => actual.pixel(x, y),
            (_, x) if is_wrong(expected, actual, x, y) => [255, 0, 0, 0],
            (_, x) => expected.pixel(x, y).map(|level| level / 4),
        };
        [r, g, b, 255]
    })
}
