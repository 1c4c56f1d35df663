//! Folds `map_d` into the alpha of the base colour's image, where shaders look for opacity.

use crate::import::error::Result;
use crate::import::images::Decoded;
use crate::import::model::push;
use crate::import::{AlphaMode, Material, TextureSlot};
use drawstate_core::{PixelFormat, TextureData};
use foldhash::HashMap;

/// `maps` pairs the index of a material with its opacity map.
pub(super) fn merge(
    maps: &[(usize, TextureSlot)],
    decoded: &mut Decoded,
    materials: &mut [Material],
) -> Result<()> {
    let white = TextureData::new([1, 1], PixelFormat::Rgba8, [u8::MAX; 4]);
    let mut merged = HashMap::default();
    for (material, map) in maps {
        let material = &mut materials[*material];
        let Some(opacity) = &decoded.images[map.image] else { continue };
        let color_slot = material.base_color_texture;
        let key = (color_slot.map(|slot| slot.image), map.image);
        let (image, mode) = match merged.get(&key) {
            Some(known) => *known,
            None => {
                let color = key.0.and_then(|image| decoded.images[image].as_ref()).unwrap_or(&white);
                let size = [0, 1].map(|axis| color.size[axis].max(opacity.size[axis]));
                decoded.budget.spend((size[0] * size[1]) as usize, 4)?;
                let image = combine(size, color, opacity, key.0 == Some(map.image));
                let mode = mode_for(&image);
                *merged.entry(key).or_insert((push(&mut decoded.images, Some(image)), mode))
            }
        };
        material.base_color_texture = Some(TextureSlot { image, ..color_slot.unwrap_or(*map) });
        if material.alpha_mode == AlphaMode::Opaque {
            material.alpha_mode = mode;
        }
    }
    Ok(())
}

fn combine(size: [u32; 2], color: &TextureData, opacity: &TextureData, are_same: bool) -> TextureData {
    // An opacity map with no alpha of its own is a grey image.
    let channel = if are_same || alphas(opacity).any(|alpha| alpha < u8::MAX) { 3 } else { 0 };
    let nearest = |image: &TextureData, x: u32, y: u32| {
        let [width, height, _] = image.size;
        image.bytes.as_chunks::<4>().0[(y * height / size[1] * width + x * width / size[0]) as usize]
    };
    let texels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))).map(|(x, y)| {
        let [red, green, blue, _] = nearest(color, x, y);
        [red, green, blue, nearest(opacity, x, y)[channel]]
    });
    TextureData::new(size, PixelFormat::Rgba8, texels.collect::<Vec<_>>().into_flattened())
}

/// A cut-out needs no blending, and so no sorting.
fn mode_for(image: &TextureData) -> AlphaMode {
    if alphas(image).all(|alpha| alpha == u8::MAX) {
        AlphaMode::Opaque
    } else if alphas(image).all(|alpha| alpha == 0 || alpha == u8::MAX) {
        AlphaMode::Mask { cutoff: 0.5 }
    } else {
        AlphaMode::Blend
    }
}

fn alphas(image: &TextureData) -> impl Iterator<Item = u8> {
    image.bytes.chunks_exact(4).map(|texel| texel[3])
}
