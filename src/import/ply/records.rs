//! The numbers after a PLY header, in any of the three encodings.

use super::header::{Element, Encoding, Number};
use crate::import::error::{Result, invalid, require};
use crate::import::text::Words;

/// One vertex, face or other element, by the place of each property.
pub(super) struct Record {
    pub values: Vec<f64>,
    pub lists: Vec<Vec<f64>>,
}

pub(super) struct Records<'a> {
    pub encoding: Encoding,
    pub rest: Words<'a>,
}

impl Records<'_> {
    pub fn for_each(
        &mut self,
        element: &Element,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        let Element { name, count, properties } = element;
        if properties.is_empty() {
            return Ok(());
        }
        let left = self.rest.0.len();
        require!(*count <= left / properties.len(), "{left} bytes cannot hold {count} of element `{name}`");
        let mut record =
            Record { values: vec![0.0; properties.len()], lists: vec![vec![]; properties.len()] };
        (0..*count).try_for_each(|index| {
            let visited = self.fill(element, &mut record).and_then(|()| visit(&record));
            visited.map_err(|error| error.at(format!("{name} {index}")))
        })
    }

    fn fill(&mut self, element: &Element, record: &mut Record) -> Result<()> {
        for ((property, value), list) in
            element.properties.iter().zip(&mut record.values).zip(&mut record.lists)
        {
            *value = self.number(property.length.unwrap_or(property.number))?;
            if property.length.is_some() {
                let length = whole_number(*value)?;
                require!(
                    length as usize <= self.rest.0.len(),
                    "a list of {length} runs past the end of the file"
                );
                list.clear();
                for _ in 0..length {
                    list.push(self.number(property.number)?);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, number: Number) -> Result<f64> {
        if self.encoding == Encoding::Text {
            return self.rest.number();
        }
        let value = match number {
            Number::I8 => self.take().map(i8::from_le_bytes).map(f64::from),
            Number::U8 => self.take().map(u8::from_le_bytes).map(f64::from),
            Number::I16 => self.take().map(i16::from_le_bytes).map(f64::from),
            Number::U16 => self.take().map(u16::from_le_bytes).map(f64::from),
            Number::I32 => self.take().map(i32::from_le_bytes).map(f64::from),
            Number::U32 => self.take().map(u32::from_le_bytes).map(f64::from),
            Number::F32 => self.take().map(f32::from_le_bytes).map(f64::from),
            Number::F64 => self.take().map(f64::from_le_bytes),
        };
        value.ok_or_else(|| invalid("the file is cut short"))
    }

    /// The next bytes, least significant first.
    fn take<const BYTES: usize>(&mut self) -> Option<[u8; BYTES]> {
        let (&(mut bytes), rest) = self.rest.0.split_first_chunk()?;
        self.rest.0 = rest;
        if self.encoding == Encoding::BigEndian {
            bytes.reverse();
        }
        Some(bytes)
    }
}

pub(super) fn whole_number(value: f64) -> Result<u32> {
    require!(f64::from(value as u32) == value, "{value} is no index or length");
    Ok(value as u32)
}
