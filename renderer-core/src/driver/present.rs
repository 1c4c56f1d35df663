//! The shader with which a driver shows a finished picture.

use super::ShaderSource;

/// Copies the stored values of unit 0 over the whole viewport, in one triangle that reads no vertices.
///
/// Unlike a blit, it can write to any kind of image, force alpha, and undo an sRGB step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PresentShader {
    /// Whether sampling the picture decodes sRGB.
    pub source_decodes: bool,
    /// Whether writing to the destination encodes sRGB.
    pub destination_encodes: bool,
    /// Whether row 0 of the destination is its bottom.
    pub bottom_up: bool,
    /// Whether to write 1 in place of the picture's alpha.
    pub opaque: bool,
}

impl PresentShader {
    /// Its text.
    pub fn source(self) -> ShaderSource {
        let Self { source_decodes, destination_encodes, bottom_up, opaque } = self;
        let (encode, decode) = (source_decodes & !destination_encodes, destination_encodes & !source_decodes);
        let switches = [("ENCODE", encode), ("DECODE", decode), ("BOTTOM_UP", bottom_up), ("OPAQUE", opaque)];
        let constants = switches.map(|(name, on)| format!("const {name}: bool = {on};\n")).concat();
        ShaderSource(constants + include_str!("present.wgsl"))
    }
}
