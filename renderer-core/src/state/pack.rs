//! Turning state values into bits, derived from each type's one declaration.

/// A value that fits in a fixed number of bits.
pub(crate) trait Pack: Copy {
    const BITS: u32;
    fn pack(self) -> u128;
    /// Reads the low `BITS` bits and ignores the rest.
    fn unpack(bits: u128) -> Self;
}

macro_rules! pack_scalar {
    ($($scalar:ty: $bits:expr, $pack:expr, $unpack:expr;)*) => {$(
        impl Pack for $scalar {
            const BITS: u32 = $bits;
            #[inline]
            fn pack(self) -> u128 {
                u128::from($pack(self))
            }
            #[inline]
            fn unpack(bits: u128) -> Self {
                $unpack(bits as u32)
            }
        }
    )*};
}

pack_scalar! {
    bool: 1, u32::from, |bits| bits & 1 != 0;
    u8: 8, u32::from, |bits| bits as u8;
    u16: 16, u32::from, |bits| bits as u16;
    i16: 16, i16::cast_unsigned, |bits| bits as i16;
    u32: 32, u32::from, u32::from;
    i32: 32, i32::cast_unsigned, u32::cast_signed;
    f32: 32, f32::to_bits, f32::from_bits;
}

/// Declares an enum of plain choices that packs, lists its variants and has names in files.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
        #[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
        $(#[$meta])*
        pub enum $name { $($(#[$variant_meta])* $variant,)* }

        impl $name {
            /// Every choice, in the order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl $crate::state::pack::Pack for $name {
            const BITS: u32 = Self::ALL.len().next_power_of_two().ilog2();
            #[inline]
            fn pack(self) -> u128 {
                self as u128
            }
            #[inline]
            fn unpack(bits: u128) -> Self {
                Self::ALL[bits as usize & ((1 << Self::BITS) - 1)]
            }
        }
    };
}

/// Declares a struct that packs field after field.
macro_rules! packed {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        $(#[$meta])*
        pub struct $name { $($(#[$field_meta])* pub $field: $type,)* }

        #[allow(unused_assignments, reason = "the last field moves the cursor too")]
        impl $crate::state::pack::Pack for $name {
            const BITS: u32 = 0 $(+ <$type as $crate::state::pack::Pack>::BITS)*;
            #[inline]
            fn pack(self) -> u128 {
                let (mut bits, mut at) = (0, 0);
                $(
                    bits |= $crate::state::pack::Pack::pack(self.$field) << at;
                    at += <$type as $crate::state::pack::Pack>::BITS;
                )*
                bits
            }
            #[inline]
            fn unpack(bits: u128) -> Self {
                let mut at = 0;
                $(
                    let $field = <$type as $crate::state::pack::Pack>::unpack(bits >> at);
                    at += <$type as $crate::state::pack::Pack>::BITS;
                )*
                Self { $($field),* }
            }
        }
    };
}

pub(crate) use {choice, packed};
