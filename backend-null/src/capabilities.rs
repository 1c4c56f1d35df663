//! The devices that the driver pretends to be.

use crate::NullDriver;
use drawstate_core::driver::*;

pub(crate) fn info() -> DeviceInfo {
    DeviceInfo {
        api: "none".into(),
        name: "null".into(),
        driver: concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION")).into(),
        kind: DeviceKind::Null,
    }
}

impl NullDriver {
    /// A device that has every capability, and on which every field is dynamic.
    pub fn full_capabilities() -> Capabilities {
        Capabilities {
            dynamic: Fields::ALL,
            base_instance: true,
            multi_draw: true,
            polygon_modes: true,
            provoking_vertex: ProvokingVertex::Last,
            max_line_width: 64.0,
            max_point_size: 256.0,
            max_anisotropy: 16,
            max_texture_size: 16384,
            max_texture_size_3d: 2048,
            sample_counts: 1 | 2 | 4 | 8,
            max_color_attachments: 8,
            max_attributes: 16,
            uniform_alignment: 256,
        }
    }

    /// A device that lacks all that the core can make up for, and that needs a pipeline for each blend
    /// mode, colour mask and polygon mode.
    pub fn weak_capabilities() -> Capabilities {
        let baked = [Field::BlendEnabled, Field::BlendEquations, Field::ColorMask, Field::PolygonMode];
        Capabilities {
            dynamic: !Fields::of(&baked),
            base_instance: false,
            multi_draw: false,
            polygon_modes: false,
            provoking_vertex: ProvokingVertex::First,
            max_line_width: 1.0,
            ..Self::full_capabilities()
        }
    }
}
