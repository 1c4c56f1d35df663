//! What is checked in a user's text before the compiler sees it.
//!
//! The prelude follows the text, so one that breaks off would be blamed on the prelude, and one that
//! redefines a built-in function would change it. The compiler also recurses once for each operator.

use super::{PRELUDE, STROKES};
use crate::driver::{FRAGMENT_ENTRY, VERTEX_ENTRY};
use std::collections::HashSet;
use std::sync::LazyLock;

const MAX_SOURCE_BYTES: usize = 1 << 20;
const MAX_DECLARATIONS: usize = 2048;
const MAX_BRACKETS: usize = 48;
/// Operators in one expression, with the `else`s of the chains around it.
const MAX_DEPTH: usize = 256;

/// A byte offset in the text, and what is wrong there.
pub(super) type Fault = (usize, String);
type Token<'a> = (usize, &'a str);

pub(super) fn check(text: &str) -> Result<(), Fault> {
    if text.len() > MAX_SOURCE_BYTES {
        return Err((0, "a shader is at most 1 MiB long".into()));
    }
    let tokens = tokens(text)?;
    check_nesting(&tokens)?;
    if let Some((at, last)) = tokens.last().filter(|(_, last)| !matches!(*last, "}" | ";")) {
        return Err((at + last.len(), format!("the text breaks off after `{last}`")));
    }
    if let Some((at, name)) = tokens.iter().find(|(_, word)| is_internal(word)) {
        return Err((*at, format!("`{name}` is reserved, as are all names that start with `ds_` or `Ds`")));
    }
    let declared = declared(&tokens);
    if let Some((at, _)) = declared.get(MAX_DECLARATIONS) {
        return Err((*at, format!("a shader has at most {MAX_DECLARATIONS} declarations")));
    }
    match declared.into_iter().find(|(_, name)| TAKEN.contains(name)) {
        Some((at, name)) => Err((at, format!("the prelude defines or uses `{name}`: choose another name"))),
        None => Ok(()),
    }
}

fn is_internal(word: &str) -> bool {
    word.starts_with("ds_")
        || word.strip_prefix("Ds").is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// The names that the text around a user's declares or calls, and its types.
static TAKEN: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let mut taken =
        HashSet::from([VERTEX_ENTRY, FRAGMENT_ENTRY, "floor", "array", "bool", "f32", "i32", "u32"]);
    for text in [PRELUDE, STROKES] {
        let tokens = tokens(text).unwrap_or_default();
        taken.extend(declared(&tokens).into_iter().map(|(_, name)| name));
        let calls = tokens.array_windows().filter(|[before, _, after]| before.1 != "@" && after.1 == "(");
        taken.extend(calls.map(|[_, name, _]| name.1));
    }
    taken
});

/// Words and single marks, with no comments.
fn tokens(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let ends_line = |letter: char| matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let (mut tokens, mut comments, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        at += if rest.starts_with("/*") {
            comments.push(at);
            2
        } else if rest.starts_with("*/") && comments.pop().is_some() {
            2
        } else if !comments.is_empty() || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(ends_line).unwrap_or(rest.len())
        } else {
            // The point in a number is no operator.
            let goes_on = |letter: char| is_word(letter) || letter == '.' && first.is_ascii_digit();
            let length =
                if is_word(first) { rest.find(|letter| !goes_on(letter)) } else { Some(first.len_utf8()) };
            let token = &rest[..length.unwrap_or(rest.len())];
            tokens.push((at, token));
            token.len()
        };
    }
    comments.first().map_or(Ok(tokens), |at| Err((*at, "this comment is never closed".into())))
}

/// The names that are declared outside any function.
fn declared<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut names, mut braces, mut rest) = (Vec::new(), 0, tokens.iter().copied().peekable());
    while let Some((_, token)) = rest.next() {
        match token {
            "{" => braces += 1,
            "}" => braces -= 1,
            "fn" | "struct" | "alias" | "const" | "override" | "var" if braces == 0 => {
                if rest.next_if(|next| next.1 == "<").is_some() {
                    rest.find(|next| next.1 == ">");
                }
                names.extend(rest.peek());
            }
            _ => {}
        }
    }
    names
}

/// An open bracket, with an upper bound on the depth of the syntax tree inside it.
#[derive(Default)]
struct Group<'a> {
    opener: Token<'a>,
    /// Of the item being read: its operators, its `else`s so far, and the depth of its deepest bracket.
    operators: usize,
    branches: usize,
    inner: usize,
    deepest: usize,
}

fn check_nesting(tokens: &[Token]) -> Result<(), Fault> {
    let (mut open, mut group) = (Vec::new(), Group::default());
    for (index, &(at, token)) in tokens.iter().enumerate() {
        let mut ends_item = false;
        match token {
            "(" | "[" | "{" => {
                group.operators = if token == "{" { 0 } else { group.operators + usize::from(token == "[") };
                open.push(std::mem::replace(&mut group, Group { opener: (at, token), ..Group::default() }));
            }
            ")" | "]" | "}" => {
                let fits = matches!((group.opener.1, token), ("(", ")") | ("[", "]") | ("{", "}"));
                let outer =
                    open.pop().filter(|_| fits).ok_or_else(|| unmatched(group.opener, (at, token)))?;
                group = Group { inner: outer.inner.max(group.deepest + 1), ..outer };
                ends_item = token == "}" && tokens.get(index + 1).is_none_or(|next| next.1 != "else");
            }
            "," | ";" => ends_item = true,
            "else" => group.branches += 1,
            _ => {
                group.operators += usize::from(
                    token.starts_with(['+', '-', '*', '/', '%', '&', '|', '^', '!', '~', '<', '.']),
                )
            }
        }
        group.deepest = group.deepest.max(group.operators + group.branches + group.inner);
        if open.len() > MAX_BRACKETS || group.deepest > MAX_DEPTH {
            let limits =
                format!("{MAX_BRACKETS} brackets, or {MAX_DEPTH} operators and `else`s in one statement");
            return Err((at, format!("this nests deeper than {limits}")));
        }
        if ends_item {
            (group.operators, group.branches, group.inner) = (0, 0, 0);
        }
    }
    let (at, opener) = group.opener;
    if open.is_empty() { Ok(()) } else { Err((at, format!("this `{opener}` is never closed"))) }
}

fn unmatched((opened_at, opener): Token, (at, closer): Token) -> Fault {
    match opener {
        "(" | "[" => (opened_at, format!("this `{opener}` is not closed before the next `{closer}`")),
        _ => (at, format!("this `{closer}` closes nothing")),
    }
}
