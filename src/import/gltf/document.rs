//! A glTF file's JSON and the buffers behind it.

use super::schema::{Asset, Buffer, Requirements, Root, Whole};
use crate::import::error::{Problem, Result, invalid, require};
use crate::import::files::{self, Folder};
use crate::import::limits::{self, Budget, Limit};
use crate::import::model::push;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use std::borrow::Cow;
use std::collections::HashMap;

const EXTENSIONS: [&str; 4] = [
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_materials_emissive_strength",
];

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Document<'a> {
    pub root: Root,
    /// For the geometry that is made from it.
    pub budget: Budget,
    /// A file that many buffers name is read once.
    blobs: Vec<Cow<'a, [u8]>>,
    blob_of_buffer: Vec<usize>,
}

impl<'a> Document<'a> {
    pub fn read(bytes: &'a [u8], folder: &Folder) -> Result<Self> {
        let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        let root = parse(json)?;
        let (mut blobs, mut by_path) = (Vec::<Cow<[u8]>>::new(), HashMap::new());
        let mut load = |index: usize, buffer: &Buffer| {
            let blob = match buffer.uri.as_deref().map(Uri::parse).transpose()? {
                None => {
                    let chunk = binary.filter(|_| index == 0).ok_or_else(|| invalid("it has no uri"))?;
                    push(&mut blobs, chunk.into())
                }
                Some(Uri::Data(bytes)) => push(&mut blobs, bytes.into()),
                Some(Uri::File(name)) => {
                    let path = folder.find_data(&name)?;
                    if !by_path.contains_key(&path) {
                        by_path.insert(path.clone(), push(&mut blobs, files::read(&path)?.into()));
                    }
                    by_path[&path]
                }
            };
            let (promised, held) = (buffer.byte_length.0, blobs[blob].len());
            require!(promised <= held, "its byteLength is {promised}, and it holds {held} bytes");
            Ok(blob)
        };
        let buffers = root.buffers.iter().enumerate();
        let blob_of_buffer = buffers
            .map(|(index, buffer)| load(index, buffer).map_err(|error| error.at(format!("buffers[{index}]"))))
            .collect::<Result<_>>()?;
        let stored = json.len() + blobs.iter().map(|blob| blob.len()).sum::<usize>();
        Ok(Self { root, budget: Budget::new(Limit::geometry_from(stored)), blobs, blob_of_buffer })
    }

    /// The bytes of a buffer view, and its stride or 0.
    pub fn view(&self, index: Whole) -> Result<(&[u8], usize)> {
        let view = index.of(&self.root.buffer_views, "bufferViews")?;
        let buffer = &self.blobs[*view.buffer.of(&self.blob_of_buffer, "buffers")?];
        let bytes = buffer.get(view.byte_offset.0..).and_then(|tail| tail.get(..view.byte_length.0));
        let bytes =
            bytes.ok_or_else(|| invalid(format!("bufferViews[{}] runs past its buffer's end", index.0)))?;
        Ok((bytes, view.byte_stride.0))
    }
}

/// Gives the JSON and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) =
        word(bytes, 4).zip(word(bytes, 8)).ok_or_else(|| invalid("its GLB header is cut short"))?;
    require!(version == 2, "its GLB header says version {version}, and only 2 is supported");
    let held = bytes.len();
    require!(
        (12..=held).contains(&length),
        "its GLB header gives a length of {length}, and it has {held} bytes"
    );
    let (mut rest, mut json, mut binary) = (&bytes[12..length], None, None);
    while let Some((size, kind)) = word(rest, 0).zip(rest.get(4..8)) {
        let overrun = || invalid(format!("GLB chunk `{}` runs past the end", kind.escape_ascii()));
        let chunk;
        (chunk, rest) = rest[8..].split_at_checked(size).ok_or_else(overrun)?;
        match kind {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
    }
    Ok((json.ok_or_else(|| invalid("it has no GLB chunk of JSON"))?, binary))
}

fn parse(json: &[u8]) -> Result<Root> {
    limits::JSON_OBJECTS.check(json.iter().filter(|byte| **byte == b'{').count() as u64)?;
    let text = String::from_utf8_lossy(files::without_bom(json));
    match serde_json::from_str::<Root>(text.trim_end_matches('\0')) {
        Ok(root) => check_support(&root.asset, &root.extensions_required).map(|()| root),
        Err(error) => {
            // Another version or an unknown extension explains the failure better than its symptom does.
            if let Ok(needs) = serde_json::from_str::<Requirements>(&text) {
                check_support(&needs.asset, &needs.extensions_required)?;
            }
            // Tracking the path slows parsing, so only a failure pays for it.
            let tracked =
                serde_path_to_error::deserialize::<_, Root>(&mut serde_json::Deserializer::from_str(&text));
            let path =
                tracked.err().map(|error| error.path().to_string()).filter(|path| path != "." && path != "?");
            Err(invalid(error.to_string()).at(path.as_deref().unwrap_or("JSON")))
        }
    }
}

fn check_support(Asset { version, min_version }: &Asset, required: &[String]) -> Result<()> {
    let supported =
        version.split('.').next() == Some("2") && min_version.as_ref().is_none_or(|least| least == "2.0");
    require!(supported, "it is glTF {}, and only 2.0 is supported", min_version.as_ref().unwrap_or(version));
    match required.iter().find(|name| !EXTENSIONS.contains(&name.as_str())) {
        Some(name) => Err(Problem::UnsupportedExtension(name.clone()).into()),
        None => Ok(()),
    }
}

pub(super) enum Uri {
    Data(Vec<u8>),
    File(String),
}

impl Uri {
    pub fn parse(uri: &str) -> Result<Self> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) =
                data.split_once(";base64,").ok_or_else(|| invalid("its data URI is not base64"))?;
            let bytes = BASE64
                .decode(encoded)
                .map_err(|error| invalid(format!("its data URI is damaged: {error}")))?;
            return Ok(Self::Data(bytes));
        }
        let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
        match percent_encoding::percent_decode_str(uri).decode_utf8() {
            Ok(name) if uri.split('%').skip(1).all(is_escape) => Ok(Self::File(name.into_owned())),
            _ => Err(invalid(format!("`{uri}` has a bad percent escape; a percent sign is written %25"))),
        }
    }
}
