//! Lines, words and numbers. They work on bytes, so a comment may be in any encoding.

use super::error::{ImportError, Result, invalid};
use std::borrow::Cow;

/// Splits off the first line, which ends in LF, CRLF or CR.
pub(super) fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let Some(end) = memchr::memchr2(b'\n', b'\r', text) else { return (text, &[]) };
    (&text[..end], &text[end + 1 + usize::from(text[end..].starts_with(b"\r\n"))..])
}

/// Visits each line that is neither blank nor a `#` comment, joined to the next where it ends in a
/// backslash. An error gets the number of its line, counting `lines_before`. Returns the last number.
pub(super) fn for_each_statement(
    mut text: &[u8],
    lines_before: usize,
    mut visit: impl FnMut(&[u8], Words) -> Result<()>,
) -> Result<usize> {
    let mut number = lines_before;
    let mut next_line = || {
        (!text.is_empty()).then(|| {
            let line;
            (line, text) = split_line(text);
            number += 1;
            (line.trim_ascii(), number)
        })
    };
    while let Some((line, number)) = next_line() {
        if line.first().is_none_or(|first| *first == b'#') {
            continue;
        }
        let mut statement = Cow::Borrowed(line);
        while statement.ends_with(b"\\") {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(b' ');
            joined.extend(next_line().unwrap_or_default().0);
        }
        let mut words = Words(&statement);
        visit(words.next().unwrap_or_default(), words).map_err(|error| error.at(format!("line {number}")))?;
    }
    Ok(number)
}

/// The words of some text, up to one that starts a `#` comment.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub &'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        if self.is_done() {
            return None;
        }
        let word;
        (word, self.0) =
            self.0.split_at(self.0.iter().position(u8::is_ascii_whitespace).unwrap_or(self.0.len()));
        Some(word)
    }
}

impl Words<'_> {
    /// Moves to the next word, and says whether there is none.
    pub fn is_done(&mut self) -> bool {
        self.0 = self.0.trim_ascii_start();
        self.0.first().is_none_or(|first| *first == b'#')
    }

    /// Takes the next word if it is a number.
    pub fn try_number<Float: fast_float2::FastFloat>(&mut self) -> Option<Float> {
        self.0 = self.0.trim_ascii_start();
        let (number, length) = fast_float2::parse_partial(self.0).ok()?;
        let rest = &self.0[length..];
        rest.first().is_none_or(|next| next.is_ascii_whitespace() || *next == b'#').then(|| {
            self.0 = rest;
            number
        })
    }

    pub fn number<Float: fast_float2::FastFloat>(&mut self) -> Result<Float> {
        self.try_number().ok_or_else(|| unexpected("a number", self.next()))
    }

    pub fn triple<Float: fast_float2::FastFloat>(&mut self) -> Result<[Float; 3]> {
        Ok([self.number()?, self.number()?, self.number()?])
    }

    /// All that is left, as a name: it may hold spaces and `#`.
    pub fn name(self) -> String {
        String::from_utf8_lossy(self.0.trim_ascii()).into_owned()
    }
}

#[cold]
pub(super) fn unexpected(wanted: &str, found: Option<&[u8]>) -> ImportError {
    invalid(match found {
        Some(word) => format!("expected {wanted}, and found `{}`", word[..word.len().min(40)].escape_ascii()),
        None => format!("expected {wanted}, and found no more"),
    })
}
