//! JSON, one level at a time. Each value is a slice of the text, so it knows its place and costs no memory.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::scan;
use crate::log::Flaw;

/// The text of a value, and its offset in the file.
pub(crate) type Raw<'a> = (usize, &'a str);

#[inline(always)]
pub(super) fn string(at: usize, raw: &str) -> Result<Cow<'_, str>, Flaw> {
    match raw.get(1..raw.len().saturating_sub(1)).filter(|inside| inside.bytes().all(|byte| byte != b'\\')) {
        Some(inside) => Ok(Cow::Borrowed(inside)),
        None => unescaped(at, raw).map(Cow::Owned),
    }
}

#[cold]
fn unescaped(at: usize, raw: &str) -> Result<String, Flaw> {
    serde_json::from_str(raw).map_err(|error| syntax(at, raw, &error))
}

/// Checks the syntax of the object `raw`, which starts at `at`, and returns its keys and values in turn.
pub(super) fn checked(at: usize, raw: &str) -> Result<Vec<Raw<'_>>, Flaw> {
    let (bytes, mut parts) = (raw.as_bytes(), Vec::new());
    let start = scan::past_space(bytes, 0);
    let is_object = bytes.get(start) == Some(&b'{');
    let end = is_object.then(|| scan::members(bytes, start, 0, |from, to| parts.push((at + from, &raw[from..to]))));
    if end.flatten().is_some_and(|end| scan::past_space(bytes, end) == raw.len()) {
        return Ok(parts);
    }
    Err(match serde_json::from_str::<IgnoredAny>(raw) {
        Err(error) => syntax(at, raw, &error),
        Ok(_) if is_object => Flaw::new(at, format!("this JSON is nested more than {} deep", scan::MOST_DEPTH)),
        Ok(_) => Flaw::new(at + start, "expected a JSON object here"),
    })
}

/// A place in a list or an object that is known to be valid. It yields the items, or the keys and values in turn.
pub(super) struct Cursor<'a> {
    /// Where the text starts in the file.
    at: usize,
    raw: &'a str,
    next: usize,
}

impl<'a> Cursor<'a> {
    /// Just inside the first bracket of `raw`, which starts at `at`.
    pub(super) fn new(at: usize, raw: &'a str) -> Self {
        Self { at, raw, next: 1 }
    }

    /// Moves on to the next key, value or closing bracket, and returns its first byte.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.raw.as_bytes().get(self.next)? {
                0..=b' ' | b',' | b':' => self.next += 1,
                first => return Some(first),
            }
        }
    }

    /// If an object comes next: its offset, with its keys and values in `parts`. This passes over its text only once.
    #[inline]
    pub(super) fn object(&mut self, parts: &mut Vec<Raw<'a>>) -> Option<usize> {
        let (start, at, raw) = ((self.peek()? == b'{').then_some(self.next)?, self.at, self.raw);
        parts.clear();
        self.next = scan::members(raw.as_bytes(), start, 0, |from, to| parts.push((at + from, &raw[from..to])))?;
        Some(at + start)
    }
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Raw<'a>;

    #[inline]
    fn next(&mut self) -> Option<Raw<'a>> {
        let start = self.peek().map(|_| self.next)?;
        self.next = scan::value(self.raw.as_bytes(), start, 0)?;
        Some((self.at + start, &self.raw[start..self.next]))
    }
}

/// The error of parsing `raw`, which starts at `at`, with its place and its cure.
pub(crate) fn syntax(at: usize, raw: &str, error: &serde_json::Error) -> Flaw {
    let line: usize = raw.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let spot = raw.floor_char_boundary(line + error.column().saturating_sub(1));
    let words = error.to_string();
    let (before, after) = raw.split_at(spot);
    let cause = if error.is_eof() {
        "the file ends too soon, so it may have been cut short"
    } else if after.starts_with(['/', '#']) {
        "it has no comments; TOML does"
    } else if after.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        "remove the comma before this bracket"
    } else {
        words.split(" at line ").next().unwrap_or_default()
    };
    Flaw::new(at + spot, format!("this is not valid JSON: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn valid_text_is_split_in_one_way() {
        let raw = r#"{ "a\"}" :[1,{"b":"]\\"}] ,"é":-1.5e+3,"a long key with \\ in it":12345678901234567890,"":null,
            "c":{},"d":[ ],"e":true}"#;
        assert_eq!(Cursor::new(7, raw).collect::<Vec<_>>(), checked(7, raw).unwrap());
        assert_eq!(Cursor::new(0, "[ 1,[2] ,\"\"]").collect::<Vec<_>>(), [(2, "1"), (4, "[2]"), (9, "\"\"")]);
        assert_eq!(Cursor::new(0, "[ ]").count(), 0);

        let list = format!("[{raw}, {{}} ,7]");
        let (mut cursor, mut found) = (Cursor::new(6, &list), Vec::new());
        assert_eq!(cursor.object(&mut found), Some(7));
        assert_eq!(found, checked(7, raw).unwrap());
        assert_eq!((cursor.object(&mut found), found.len()), (Some(9 + raw.len()), 0));
        assert_eq!((cursor.object(&mut found), cursor.next().unwrap().1, cursor.next()), (None, "7", None));
    }
}
