//! From values to text that people can edit: a key a line, and each list on the line of its key.

use super::error::{Problem, Result};
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};
use std::io::{self, Write};

/// Indentation stops here, or a deep tree's text would grow with the square of its depth.
const DEEPEST_INDENT: usize = 24;

pub(super) fn print(value: &impl Serialize) -> Result<String> {
    let mut bytes = Vec::new();
    let mut writer = serde_json::Serializer::with_formatter(&mut bytes, Layout::default());
    value.serialize(&mut writer).map_err(Problem::format)?;
    Ok(String::from_utf8(bytes).map_err(Problem::format)? + "\n")
}

#[derive(Default)]
struct Layout {
    depth: usize,
    object_is_empty: bool,
}

impl Layout {
    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        write!(out, "\n{:1$}", "", 2 * self.depth.min(DEEPEST_INDENT))
    }
}

impl Formatter for Layout {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        (self.depth, self.object_is_empty) = (self.depth + 1, true);
        out.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.object_is_empty = false;
        out.write_all(if first { b"" } else { b"," })?;
        self.new_line(out)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.object_is_empty) {
            self.new_line(out)?;
        }
        out.write_all(b"}")
    }

    // Integer arrays are held as floats, and must not be written as such.
    fn write_f32<W: ?Sized + Write>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        if is_whole(value.into()) { write!(out, "{value}") } else { CompactFormatter.write_f32(out, value) }
    }

    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if is_whole(value) { write!(out, "{value}") } else { CompactFormatter.write_f64(out, value) }
    }
}

fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < 1e7
}
