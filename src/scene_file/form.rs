//! Each attribute as a file spells it. The spelling is apart from the library's types, so that they can
//! change and the format does not; every conversion names every field, so that none can be forgotten.

use crate::glam::{DVec3, DVec4, Mat4};
use crate::state::{self as live, *};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Converts between a value of the library's and its spelling `F`.
pub(super) trait Spelled<F> {
    fn spell(self) -> F;
    fn read(form: F) -> Self;
}

impl<T> Spelled<T> for T {
    fn spell(self) -> T {
        self
    }
    fn read(form: T) -> T {
        form
    }
}

macro_rules! spelled {
    ($($live:ty as $form:ty: |$value:pat_param| $spell:expr, |$spelling:pat_param| $read:expr;)*) => {$(
        impl Spelled<$form> for $live {
            fn spell(self) -> $form {
                let $value = self;
                $spell
            }
            fn read($spelling: $form) -> Self {
                $read
            }
        }
    )*};
}

pub(super) type Rgba = [f32; 4];
/// x, y, width and height.
pub(super) type Pixels = (i32, i32, u32, u32);

spelled! {
    Color as Rgba: |color| color.to_array(), |rgba| rgba.into();
    ColorMask as [bool; 4]: |ColorMask { r, g, b, a }| [r, g, b, a], |mask| mask.into();
    DVec3 as [f64; 3]: |vector| vector.into(), |numbers| numbers.into();
    DVec4 as [f64; 4]: |vector| vector.into(), |numbers| numbers.into();
    ClipPlane as [f64; 4]: |plane| plane.0.into(), |numbers| Self(numbers.into());
    TexMatrix as [f32; 16]: |matrix| matrix.0.to_cols_array(),
        |numbers| Self(Mat4::from_cols_array(&numbers));
    Rect as Pixels: |Rect { x, y, width, height }| (x, y, width, height),
        |(x, y, width, height)| Self { x, y, width, height };
    Scissor as Pixels: |scissor| scissor.0.spell(), |pixels| Self(Rect::read(pixels));
    Viewport as Pixels: |viewport| viewport.0.spell(), |pixels| Self(Rect::read(pixels));
    PointSize as f32: |size| size.0, |size| Self(size);
    LineWidth as f32: |width| width.0, |width| Self(width);
    Option<live::Spot> as Option<Spot>: |spot| spot.map(Spelled::spell), |spot| spot.map(Spelled::read);
    CombinerScale as Scale: |scale| Scale(scale), |scale| scale.0;
}

/// Declares an object with the fields of the library's type of the same name. Given `= defaults`, it may
/// leave any of them out.
macro_rules! object {
    ($(#[$meta:meta])* $name:ident = $defaults:expr => $fields:tt) => {
        object!(#[serde(default)] $(#[$meta])* $name $fields);
        impl Default for $name {
            fn default() -> Self {
                <live::$name as Spelled<Self>>::spell($defaults)
            }
        }
    };
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $form:ty),* }) => {
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub(super) struct $name { $($(#[$field_meta])* $field: $form),* }
        spelled! {
            live::$name as $name: |live::$name { $($field),* }| $name { $($field: $field.spell()),* },
                |form| Self { $($field: Spelled::read(form.$field)),* };
        }
    };
}

/// Declares the object of one side, and an object with the front's fields and a `back` that copies them
/// when it is left out.
macro_rules! two_sided {
    ($name:ident of $side:ident { $($field:ident: $form:ty),* }) => {
        object!($side = Default::default() => { $($field: $form),* });

        #[derive(Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $name {
            $($field: $form,)*
            /// For back faces. Left out, it copies the front.
            #[serde(skip_serializing_if = "Option::is_none")]
            back: Option<$side>,
        }

        impl Default for $name {
            fn default() -> Self {
                live::$name::default().spell()
            }
        }

        spelled! {
            live::$name as $name:
                |live::$name { front, back }| $name {
                    $($field: front.$field.spell(),)*
                    back: (back != front).then(|| back.spell()),
                },
                |form| {
                    let front = live::$side { $($field: Spelled::read(form.$field)),* };
                    Self { front, back: form.back.map_or(front, Spelled::read) }
                };
        }
    };
}

object!(Depth = Default::default() => { func: Compare, write: bool });
object!(DepthRange = Default::default() => { near: f32, far: f32 });
object!(PolygonOffset = Default::default() => { factor: f32, units: f32 });
object!(VertexArrays = Default::default() => { normals: bool, colors: bool });
object!(AlphaTest {
    func: Compare,
    #[serde(default)]
    reference: f32
});
object!(LineStipple = live::LineStipple { pattern: u16::MAX, factor: 1 } => { pattern: u16, factor: u16 });
object!(Fog = Default::default() => { mode: FogMode, color: Rgba, density: f32, start: f32, end: f32 });
object!(Lighting = Default::default() => {
    ambient: Rgba, two_sided: bool, local_viewer: bool, separate_specular: bool, per_pixel: bool
});
object!(Light = Default::default() => {
    position: [f64; 4], ambient: Rgba, diffuse: Rgba, specular: Rgba, attenuation: [f32; 3],
    #[serde(skip_serializing_if = "Option::is_none")] spot: Option<Spot>
});
object!(Spot = live::Spot { direction: DVec3::NEG_Z, cutoff: 180.0, exponent: 0.0 } => {
    direction: [f64; 3], cutoff: f32, exponent: f32
});
object!(Sampler = Default::default() => {
    mag: Filter, min: Filter, mipmap: MipmapFilter, wrap: [Wrap; 3], anisotropy: u8, border: Rgba,
    #[serde(skip_serializing_if = "Option::is_none")] compare: Option<Compare>
});
object!(TexEnv = Default::default() => {
    mode: EnvMode, color: Rgba,
    #[serde(skip_serializing_if = "is_default")] rgb: ColorCombiner,
    #[serde(skip_serializing_if = "is_default")] alpha: AlphaCombiner
});
object!(#[derive(PartialEq)] ColorCombiner = Default::default() => {
    function: ColorFunction, sources: [Source; 3], operands: [ColorOperand; 3], scale: Scale
});
object!(#[derive(PartialEq)] AlphaCombiner = Default::default() => {
    function: AlphaFunction, sources: [Source; 3], operands: [AlphaOperand; 3], scale: Scale
});
two_sided!(Material of Surface {
    ambient: Rgba, diffuse: Rgba, specular: Rgba, emissive: Rgba, shininess: f32
});
two_sided!(Stencil of StencilFace {
    func: Compare, reference: u8, read_mask: u8, write_mask: u8,
    fail: StencilOp, depth_fail: StencilOp, pass: StencilOp
});

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What a combiner's result is multiplied by.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f32", into = "f32")]
#[schemars(extend("enum" = [1, 2, 4]))]
struct Scale(CombinerScale);

impl From<Scale> for f32 {
    fn from(scale: Scale) -> Self {
        match scale.0 {
            CombinerScale::One => 1.0,
            CombinerScale::Two => 2.0,
            CombinerScale::Four => 4.0,
        }
    }
}

impl TryFrom<f32> for Scale {
    type Error = &'static str;

    fn try_from(factor: f32) -> Result<Self, Self::Error> {
        let mut scales = CombinerScale::ALL.iter().copied().map(Self);
        scales.find(|scale| f32::from(*scale) == factor).ok_or("a scale is 1, 2 or 4")
    }
}

/// Each field for alpha that is left out is as for colour.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Blend {
    src: BlendFactor,
    dst: BlendFactor,
    op: BlendOp,
    #[serde(skip_serializing_if = "Option::is_none")]
    src_alpha: Option<BlendFactor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dst_alpha: Option<BlendFactor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    op_alpha: Option<BlendOp>,
    constant: Rgba,
}

impl Default for Blend {
    fn default() -> Self {
        live::Blend::new(BlendFactor::One, BlendFactor::Zero).spell()
    }
}

impl Spelled<Blend> for live::Blend {
    fn spell(self) -> Blend {
        let Self { color: BlendEquation { src, dst, op }, alpha, constant } = self;
        Blend {
            src,
            dst,
            op,
            src_alpha: (alpha.src != src).then_some(alpha.src),
            dst_alpha: (alpha.dst != dst).then_some(alpha.dst),
            op_alpha: (alpha.op != op).then_some(alpha.op),
            constant: constant.spell(),
        }
    }

    fn read(Blend { src, dst, op, src_alpha, dst_alpha, op_alpha, constant }: Blend) -> Self {
        let alpha = BlendEquation {
            src: src_alpha.unwrap_or(src),
            dst: dst_alpha.unwrap_or(dst),
            op: op_alpha.unwrap_or(op),
        };
        Self { color: BlendEquation { src, dst, op }, alpha, constant: constant.into() }
    }
}

/// The sides on which the vertex colour stands in for part of the material.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Face {
    None,
    Front,
    Back,
    FrontAndBack,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ColorMaterial {
    face: Face,
    mode: TrackedColor,
    /// The mode for back faces, where it differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    back_mode: Option<TrackedColor>,
}

impl Default for ColorMaterial {
    fn default() -> Self {
        live::ColorMaterial::AMBIENT_AND_DIFFUSE.spell()
    }
}

impl Spelled<ColorMaterial> for live::ColorMaterial {
    fn spell(self) -> ColorMaterial {
        let (face, mode) = match (self.front, self.back) {
            (None, None) => (Face::None, TrackedColor::AmbientAndDiffuse),
            (Some(mode), None) => (Face::Front, mode),
            (None, Some(mode)) => (Face::Back, mode),
            (Some(mode), Some(_)) => (Face::FrontAndBack, mode),
        };
        ColorMaterial { face, mode, back_mode: self.back.filter(|back| *back != mode) }
    }

    fn read(ColorMaterial { face, mode, back_mode }: ColorMaterial) -> Self {
        let on = |side, mode| (face == side || face == Face::FrontAndBack).then_some(mode);
        Self { front: on(Face::Front, mode), back: on(Face::Back, back_mode.unwrap_or(mode)) }
    }
}

/// The number of a coordinate set, or `"none"`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected the number of a coordinate set, or \"none\"")]
pub(super) enum CoordinateSet {
    Number(#[schemars(range(max = 7))] u8),
    Word(NoSet),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum NoSet {
    None,
}

spelled! {
    TexCoordSet as CoordinateSet: |set| set.0.map_or(CoordinateSet::Word(NoSet::None), CoordinateSet::Number),
        |set| Self(if let CoordinateSet::Number(set) = set { Some(set) } else { None });
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TexGen {
    mode: TexGenMode,
    /// For the linear modes. Left out, it is (1, 0, 0, 0) for s, (0, 1, 0, 0) for t, and zero for r and q.
    #[serde(skip_serializing_if = "Option::is_none")]
    plane: Option<[f64; 4]>,
}

macro_rules! generators {
    ($($name:ident: $plane:expr),*) => {
        spelled! {$(
            $name as TexGen: |$name(generator)| TexGen::of(generator), |form| Self(form.or_plane($plane));
        )*}
    };
}

generators!(GenS: [1.0, 0.0, 0.0, 0.0], GenT: [0.0, 1.0, 0.0, 0.0], GenR: [0.0; 4], GenQ: [0.0; 4]);

impl TexGen {
    fn of(live::TexGen { mode, plane }: live::TexGen) -> Self {
        Self { mode, plane: Some(plane.into()).filter(|plane| is_linear(mode) || !is_default(plane)) }
    }

    fn or_plane(self, default: [f64; 4]) -> live::TexGen {
        let plane = self.plane.or(is_linear(self.mode).then_some(default)).unwrap_or_default();
        live::TexGen { mode: self.mode, plane: plane.into() }
    }
}

fn is_linear(mode: TexGenMode) -> bool {
    matches!(mode, TexGenMode::ObjectLinear | TexGenMode::EyeLinear)
}
