//! Pictures side by side, each under its label.

use drawstate::shapes::{Font, Label};
use drawstate::state::Color;
use drawstate::{Image, Renderer, Result};

const BACKGROUND: [u8; 4] = [22, 24, 29, 255];
const MARGIN: u32 = 8;
const HEADER_HEIGHT: u32 = 2 * Font::CELL[1] + 2 * MARGIN;

pub struct Panel<'a> {
    pub title: String,
    pub detail: String,
    pub image: &'a Image,
}

impl Panel<'_> {
    fn width(&self) -> u32 {
        [&self.title, &self.detail]
            .map(|text| Label::new(text).size()[0])
            .into_iter()
            .fold(self.image.size()[0], u32::max)
    }

    fn header(&self, renderer: &mut Renderer, font: &Font) -> Result<Image> {
        renderer.frame(|pass| {
            pass.clear(Color::from(BACKGROUND.map(|channel| f32::from(channel) / 255.0)));
            font.draw(pass, Label::new(&self.title), [0, MARGIN as i32]);
            pass.set(Color::gray(0.65));
            font.draw(pass, Label::new(&self.detail), [0, (MARGIN + Font::CELL[1]) as i32]);
        })?;
        renderer.read_image()
    }
}

/// Only the labels are drawn by the renderer, so the sheet may be wider than any target. It is opaque, and
/// shows each picture's colours as they are stored.
pub fn compose(renderer: &mut Renderer, panels: &[Panel]) -> Result<Image> {
    let width = panels.iter().map(Panel::width).max().unwrap_or(1);
    let height = panels.iter().map(|panel| panel.image.size()[1]).max().unwrap_or(1);
    renderer.resize([width, HEADER_HEIGHT])?;
    let font = Font::new(renderer)?;
    let headers = panels.iter().map(|panel| panel.header(renderer, &font)).collect::<Result<Vec<_>>>()?;

    let pitch = MARGIN + width;
    let pixel = |x: u32, y: u32| {
        let (column, x) = ((x / pitch) as usize, (x % pitch).checked_sub(MARGIN)?);
        let (image, y) = match y.checked_sub(HEADER_HEIGHT) {
            Some(y) => (panels[column].image, y),
            None => (&headers[column], y),
        };
        let [red, green, blue, _] =
            (x < image.size()[0] && y < image.size()[1]).then(|| image.pixel(x, y))?;
        Some([red, green, blue, 255])
    };
    let size = [pitch * panels.len() as u32 + MARGIN, HEADER_HEIGHT + height + MARGIN];
    Ok(Image::from_fn(size, |x, y| pixel(x, y).unwrap_or(BACKGROUND)))
}
