//! Where a JSON value ends, and whether it is valid.
//!
//! serde_json takes three times as long to pass over a value, which was a quarter of the time of reading. It still
//! words every error, and a test holds the two to the same grammar.

/// Lists and objects within each other. Each takes a frame of the stack.
pub(super) const MOST_DEPTH: usize = 500;

/// The end of the value that starts at `at`, unless it is not valid.
#[inline(always)]
pub(super) fn value(bytes: &[u8], at: usize, depth: usize) -> Option<usize> {
    let word = |word: &[u8]| bytes[at..].starts_with(word).then_some(at + word.len());
    match *bytes.get(at)? {
        b'"' => string(bytes, at),
        b'0'..=b'9' => number(bytes, at),
        b'-' => number(bytes, at + 1),
        b'[' | b'{' if depth < MOST_DEPTH => members(bytes, at, depth + 1, |_, _| {}),
        _ => word(b"true").or_else(|| word(b"false")).or_else(|| word(b"null")),
    }
}

/// The end of the list or object at `at`. `visit` gets the start and the end of each item, or of each key and value.
pub(super) fn members(bytes: &[u8], at: usize, depth: usize, mut visit: impl FnMut(usize, usize)) -> Option<usize> {
    let (is_object, mut start) = (bytes[at] == b'{', past_space(bytes, at + 1));
    let closing = if is_object { b'}' } else { b']' };
    if *bytes.get(start)? == closing {
        return Some(start + 1);
    }
    loop {
        if is_object {
            let end = (*bytes.get(start)? == b'"').then(|| string(bytes, start))??;
            visit(start, end);
            let colon = past_space(bytes, end);
            start = (*bytes.get(colon)? == b':').then(|| past_space(bytes, colon + 1))?;
        }
        let end = value(bytes, start, depth)?;
        visit(start, end);
        let next = past_space(bytes, end);
        match *bytes.get(next)? {
            b',' => start = past_space(bytes, next + 1),
            other => return (other == closing).then_some(next + 1),
        }
    }
}

#[inline(always)]
pub(super) fn past_space(bytes: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\t' | b'\r') = bytes.get(at) {
        at += 1;
    }
    at
}

#[inline(always)]
fn string(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at = find(bytes, at, |word| below(word ^ each(b'"'), 1) | below(word ^ each(b'\\'), 1) | below(word, b' '));
        if *bytes.get(at)? == b'"' {
            return Some(at + 1);
        }
        at += escape(&bytes[at..])?;
    }
}

#[cold]
fn escape(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\\', b'u', rest @ ..] => rest.get(..4)?.iter().all(u8::is_ascii_hexdigit).then_some(6),
        [b'\\', letter, ..] => br#""\/bfnrt"#.contains(letter).then_some(2),
        _ => None,
    }
}

#[inline(always)]
fn number(bytes: &[u8], start: usize) -> Option<usize> {
    let digits =
        |from| Some(find(bytes, from, |word| !below(word ^ each(b'0'), 10) & each(0x80))).filter(|&end| end > from);
    let mut end = if bytes.get(start) == Some(&b'0') { start + 1 } else { digits(start)? };
    if bytes.get(end) == Some(&b'.') {
        end = digits(end + 1)?;
    }
    if let Some(b'e' | b'E') = bytes.get(end) {
        end = digits(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))))?;
    }
    Some(end)
}

const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The top bit of each byte that is below a limit.
#[inline(always)]
fn below(word: u64, limit: u8) -> u64 {
    !(((word & each(0x7f)) + each(0x80 - limit)) | word) & each(0x80)
}

/// The first place from `at` on whose byte is marked. Eight bytes at a time spare the branches that most values cost.
#[inline(always)]
fn find(bytes: &[u8], mut at: usize, mark: impl Fn(u64) -> u64) -> usize {
    while let Some(&word) = bytes.get(at..).and_then(|rest| rest.first_chunk()) {
        match mark(u64::from_le_bytes(word)) {
            0 => at += 8,
            marks => return at + marks.trailing_zeros() as usize / 8,
        }
    }
    (at..bytes.len()).find(|&at| mark(each(bytes[at])) != 0).unwrap_or(bytes.len().max(at))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rng;

    #[test]
    fn it_accepts_exactly_what_serde_json_does() {
        let clean = r#"{ "a\"}" :[1,{"b":"]\\\u00e9 and more"}] ,"é":-10.5e+3,"":null,
            "c":{},"d":[ 0, 12345678901234567890, 0.25E1],"e":true,"f":[false]}"#;
        let (mut rng, mut valid) = (Rng::new(1), 0);
        let others: Vec<char> = "{}[]\",:\\/0123456789.eE+-untfé \n\t\u{1}".chars().collect();
        for _ in 0..20_000 {
            let mut letters: Vec<char> = clean.chars().collect();
            for _ in 0..rng.below(3) {
                let (at, other) = (rng.below(letters.len()), others[rng.below(others.len())]);
                match rng.below(20) {
                    0 => letters.truncate(at + 2),
                    1..7 if letters.len() > 2 => _ = letters.remove(at),
                    7..13 => letters[at] = other,
                    _ => letters.insert(at, other),
                }
            }
            let text = String::from_iter(letters);
            let end = value(text.as_bytes(), past_space(text.as_bytes(), 0), 0);
            let is_valid = end.is_some_and(|end| past_space(text.as_bytes(), end) == text.len());
            assert_eq!(is_valid, serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok(), "{text}");
            valid += usize::from(is_valid);
        }
        assert!((7000..14_000).contains(&valid), "{valid}");
    }
}
