//! PNG, JPEG, BMP and TGA files as texture data.

use drawstate_core::{PixelFormat, TextureData};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};

const MAX_SIDE: u32 = 16_384;
const MAX_DECODED_BYTES: u64 = 1 << 30;
/// One-bit pixels under deflate's best ratio. A header that promises more is lying.
const MAX_PIXELS_PER_BYTE: u64 = 8 * 1032;

/// Reads a PNG, JPEG, BMP or TGA file as [`PixelFormat::Rgba8`], top row first, with values as stored.
///
/// Grey, palette and 16-bit images are converted. The content decides the format, so a wrong extension
/// does no harm. An image may have 16,384 pixels a side, and take 1 GiB once decoded.
///
/// ```no_run
/// let frost = drawstate::load_texture("frost.png")?;
/// # Ok::<(), drawstate::ImageFileError>(())
/// ```
pub fn load_texture(path: impl AsRef<Path>) -> Result<TextureData, ImageFileError> {
    let path = path.as_ref();
    let read = || {
        let (file, length) = open_regular(path)?;
        read_texels(read_header(BufReader::new(file), length, ImageFormat::from_path(path).ok())?)
    };
    read().map_err(|problem| ImageFileError { path: path.to_owned(), problem })
}

/// Opens a file and gives its length. Pipes and devices are refused, as reading one may never end.
pub(crate) fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    Ok((File::open(path)?, metadata.len()))
}

/// Reads an image's header, and checks it against the limits.
///
/// `named` is what the file's name says, which counts only for TGA: that format has no signature.
pub(crate) fn read_header<'a>(
    source: impl BufRead + Seek + 'a,
    length: u64,
    named: Option<ImageFormat>,
) -> Result<impl ImageDecoder + 'a, ImageProblem> {
    let mut reader = ImageReader::new(source);
    if let Some(format) = named {
        reader.set_format(format);
    }
    let decoder = reader.with_guessed_format()?.into_decoder().map_err(undecodable)?;
    let size: [u32; 2] = decoder.dimensions().into();
    if size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) || decoder.total_bytes() > MAX_DECODED_BYTES {
        return Err(ImageProblem::Size(size));
    }
    if u64::from(size[0] * size[1]) > length.saturating_mul(MAX_PIXELS_PER_BYTE) {
        return Err(undecodable(format!("{length} bytes cannot hold {size:?} pixels")));
    }
    Ok(decoder)
}

pub(crate) fn read_texels(decoder: impl ImageDecoder) -> Result<TextureData, ImageProblem> {
    let pixels = DynamicImage::from_decoder(decoder).map_err(undecodable)?.into_rgba8();
    Ok(TextureData::new(pixels.dimensions().into(), PixelFormat::Rgba8, pixels.into_raw()))
}

fn undecodable(reason: impl ToString) -> ImageProblem {
    ImageProblem::Undecodable(reason.to_string())
}

/// An image file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct ImageFileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: ImageProblem,
}

/// What is wrong with an image file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageProblem {
    /// It is missing or unreadable.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is damaged, or in another format.
    #[error("it is not a sound PNG, JPEG, BMP or TGA image: {0}")]
    Undecodable(String),
    /// Its width and height are past the limits.
    #[error("it has {0:?} pixels; an image has 1 to {MAX_SIDE} a side, and takes at most 1 GiB decoded")]
    Size([u32; 2]),
}
