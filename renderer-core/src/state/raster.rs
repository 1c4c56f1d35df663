//! All raster state in a few machine words, derived from one list of fields.

use super::pack::Pack;
use super::*;
use crate::driver::ApplyRaster;
use std::{array, fmt, ops};

const WORD_BITS: u32 = u128::BITS;
const COUNT: usize = Field::ALL.len();

/// Each field's word and its shift in that word. No field straddles two words.
const PLACES: [(usize, u32); COUNT] = {
    let mut places = [(0, 0); COUNT];
    let (mut word, mut shift, mut field) = (0, 0, 0);
    while field < COUNT {
        if shift + WIDTHS[field] > WORD_BITS {
            (word, shift) = (word + 1, 0);
        }
        places[field] = (word, shift);
        shift += WIDTHS[field];
        field += 1;
    }
    places
};
const WORDS: usize = PLACES[COUNT - 1].0 + 1;

/// The bits of each field in its word.
static MASKS: [u128; COUNT] = {
    let (mut masks, mut field) = ([0; COUNT], 0);
    while field < COUNT {
        masks[field] = (u128::MAX >> (WORD_BITS - WIDTHS[field])) << PLACES[field].1;
        field += 1;
    }
    masks
};

/// The field that owns each bit.
static OWNERS: [[Field; WORD_BITS as usize]; WORDS] = {
    let (mut owners, mut field) = ([[Field::ALL[0]; WORD_BITS as usize]; WORDS], 0);
    while field < COUNT {
        let ((word, shift), mut bit) = (PLACES[field], 0);
        while bit < WIDTHS[field] {
            owners[word][(shift + bit) as usize] = Field::ALL[field];
            bit += 1;
        }
        field += 1;
    }
    owners
};

/// The whole raster state, packed so that one XOR finds what differs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Raster([u128; WORDS]);

const _: () = assert!(size_of::<Raster>() == 80);

/// An attribute that becomes fields of [`Raster`].
pub(crate) trait RasterAttribute: Copy {
    /// Writes the value, or with `None` the default.
    fn write(value: Option<Self>, raster: &mut Raster);
}

/// Implements [`RasterAttribute`] for a type that is one field as it stands.
macro_rules! plain_attributes {
    ($($type:ty: $get:ident, $set:ident;)*) => {$(
        impl RasterAttribute for $type {
            #[inline]
            fn write(value: Option<Self>, raster: &mut Raster) {
                raster.$set(value.unwrap_or(Raster::default().$get()));
            }
        }
    )*};
}

plain_attributes! {
    Cull: cull, set_cull;
    FrontFace: front_face, set_front_face;
    ColorMask: color_mask, set_color_mask;
    PolygonMode: polygon_mode, set_polygon_mode;
}

macro_rules! raster_fields {
    ($($variant:ident: $type:ty = $default:expr => $get:ident, $set:ident, $apply:ident;)*) => {
        /// One field of [`Raster`]. Each has one function in [`ApplyRaster`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Field {
            $(#[doc = concat!("See [`ApplyRaster::", stringify!($apply), "`].")] $variant,)*
        }

        impl Field {
            /// Every field, in the order in which they are applied.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        const WIDTHS: [u32; COUNT] = [$(<$type as Pack>::BITS),*];

        impl Raster {
            $(
                #[doc = concat!("The value of [`Field::", stringify!($variant), "`].")]
                #[inline]
                pub fn $get(&self) -> $type {
                    let (word, shift) = const { PLACES[Field::$variant as usize] };
                    Pack::unpack(self.0[word] >> shift)
                }

                #[doc = concat!("Changes [`Field::", stringify!($variant), "`].")]
                #[inline]
                pub fn $set(&mut self, value: $type) {
                    let (word, shift) = const { PLACES[Field::$variant as usize] };
                    self.0[word] = self.0[word] & !MASKS[Field::$variant as usize] | value.pack() << shift;
                }
            )*

            /// Calls the driver's function for one field.
            #[inline]
            pub fn send(&self, field: Field, driver: &mut (impl ApplyRaster + ?Sized)) {
                match field {
                    $(Field::$variant => driver.$apply(self.$get()),)*
                }
            }
        }

        impl Default for Raster {
            #[inline]
            fn default() -> Self {
                let mut raster = Self([0; WORDS]);
                $(raster.$set($default);)*
                raster
            }
        }

        impl fmt::Debug for Raster {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.debug_struct("Raster")$(.field(stringify!($get), &self.$get()))*.finish()
            }
        }
    };
}

raster_fields! {
    Cull: Cull = Cull::None => cull, set_cull, apply_cull;
    FrontFace: FrontFace = FrontFace::Ccw => front_face, set_front_face, apply_front_face;
    DepthFunc: Compare = Compare::Less => depth_func, set_depth_func, apply_depth_func;
    DepthWrite: bool = true => depth_write, set_depth_write, apply_depth_write;
    BlendEnabled: bool = false => blend_enabled, set_blend_enabled, apply_blend_enabled;
    BlendEquations: BlendEquations = Blend::OVERWRITE.equations()
        => blend_equations, set_blend_equations, apply_blend_equations;
    ColorMask: ColorMask = ColorMask::ALL => color_mask, set_color_mask, apply_color_mask;
    PolygonMode: PolygonMode = PolygonMode::Fill => polygon_mode, set_polygon_mode, apply_polygon_mode;
    OffsetEnabled: bool = false => offset_enabled, set_offset_enabled, apply_offset_enabled;
    StencilEnabled: bool = false => stencil_enabled, set_stencil_enabled, apply_stencil_enabled;
    StencilFront: StencilFace = StencilFace::default() => stencil_front, set_stencil_front, apply_stencil_front;
    StencilBack: StencilFace = StencilFace::default() => stencil_back, set_stencil_back, apply_stencil_back;
    Offset: PolygonOffset = PolygonOffset::default() => offset, set_offset, apply_offset;
    LineWidth: f32 = 1.0 => line_width, set_line_width, apply_line_width;
    BlendConstant: Color = Color::TRANSPARENT => blend_constant, set_blend_constant, apply_blend_constant;
    Scissor: Rect = Rect::WHOLE => scissor, set_scissor, apply_scissor;
    Viewport: ViewportBox = ViewportBox::WHOLE => viewport, set_viewport, apply_viewport;
}

impl Raster {
    /// The fields in which the two differ.
    #[inline]
    pub(crate) fn difference(&self, other: &Self) -> Fields {
        Fields(array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    /// This state with `fields` taken from `other`.
    #[inline]
    pub fn with_fields_of(&self, other: &Self, fields: Fields) -> Self {
        Self(array::from_fn(|word| self.0[word] & !fields.0[word] | other.0[word] & fields.0[word]))
    }

    /// The fields that can affect a draw: all but the details of what is switched off.
    pub fn relevant(&self) -> Fields {
        let mut ignored = Fields::NONE;
        if !self.blend_enabled() {
            ignored = ignored | Field::BlendEquations;
        }
        if !(self.blend_enabled() && self.blend_equations().use_constant()) {
            ignored = ignored | Field::BlendConstant;
        }
        if !self.stencil_enabled() {
            ignored = ignored | Field::StencilFront | Field::StencilBack;
        }
        if !self.offset_enabled() {
            ignored = ignored | Field::Offset;
        }
        !ignored
    }
}

/// A set of [`Field`]s, held as a mask over [`Raster`]'s bits, so it has no limit of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fields([u128; WORDS]);

impl Fields {
    /// No field.
    pub const NONE: Self = Self([0; WORDS]);
    /// Every field.
    pub const ALL: Self = Self::of(Field::ALL);

    /// The set of these fields.
    #[inline]
    pub const fn of(fields: &[Field]) -> Self {
        let (mut words, mut index) = ([0; WORDS], 0);
        while index < fields.len() {
            let field = fields[index] as usize;
            words[PLACES[field].0] |= MASKS[field];
            index += 1;
        }
        Self(words)
    }

    /// Whether `field` is in the set.
    pub fn contains(&self, field: Field) -> bool {
        !(*self & field).is_empty()
    }

    /// Whether the set has no field.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |bits, word| bits | word) == 0
    }

    /// How many fields it has.
    pub(crate) fn count(&self) -> u32 {
        let mut count = 0;
        self.for_each(|_| count += 1);
        count
    }

    /// Visits each field once, by a walk over the set bits.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Field)) {
        for (mut bits, owners) in self.0.into_iter().zip(&OWNERS) {
            while bits != 0 {
                let field = owners[bits.trailing_zeros() as usize];
                bits &= !MASKS[field as usize];
                visit(field);
            }
        }
    }
}

impl From<Field> for Fields {
    #[inline]
    fn from(field: Field) -> Self {
        Self::of(&[field])
    }
}

impl<Other: Into<Fields>> ops::BitOr<Other> for Fields {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Other) -> Self {
        let other = other.into();
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<Other: Into<Fields>> ops::BitAnd<Other> for Fields {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Other) -> Self {
        let other = other.into();
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl ops::Not for Fields {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(array::from_fn(|word| !self.0[word] & Self::ALL.0[word]))
    }
}

impl fmt::Debug for Fields {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(Field::ALL.iter().filter(|field| self.contains(**field))).finish()
    }
}

impl super::hash::BitHash for Raster {
    #[inline]
    fn bit_hash(&self, hasher: &mut impl std::hash::Hasher) {
        self.0.iter().for_each(|word| hasher.write_u128(*word));
    }
}
