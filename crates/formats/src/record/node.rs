//! A value in any syntax, with its place.

use std::borrow::Cow;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Record;
use super::json::{self, Cursor};
use crate::log::Flaw;
use crate::quantity::Notation;

/// A value, and the offset at which it starts.
#[derive(Clone, Debug)]
pub(crate) struct Node<'a> {
    pub(crate) at: usize,
    body: Body<'a>,
}

#[derive(Clone, Debug)]
enum Body<'a> {
    /// Valid JSON, parsed only when it is asked for, so that no tree of a large file is ever built.
    Json(&'a str),
    Toml(&'a DeValue<'a>),
    Cell(Cow<'a, str>, Notation),
}

/// A key, its offset and its value.
#[derive(Clone, Debug)]
pub(crate) struct Pair<'a> {
    pub(crate) at: usize,
    pub(crate) name: Cow<'a, str>,
    pub(crate) node: Node<'a>,
}

/// The top table of a TOML text.
pub(crate) fn parse_toml(text: &str) -> Result<Spanned<DeValue<'_>>, Flaw> {
    let table = DeTable::parse(text).map_err(|error| {
        Flaw::new(error.span().map(|span| span.start), format!("this is not valid TOML: {}", error.message()))
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

/// The keys and values of the object that a JSON text is. This checks the syntax of all of it.
pub(crate) fn parse_json(text: &str) -> Result<Vec<Pair<'_>>, Flaw> {
    let start = text.trim_start();
    if !start.starts_with('{') {
        let cause = if start.starts_with(['/', '#']) { ", and no comments" } else { "" };
        let message = format!("expected a JSON object, such as {{\"tasks\": […]}}{cause}");
        return Err(Flaw::new(text.len() - start.len(), message));
    }
    json::checked(0, text)?.as_chunks().0.iter().copied().map(json_pair).collect()
}

#[inline(always)]
pub(super) fn json_pair([(at, key), value]: [json::Raw<'_>; 2]) -> Result<Pair<'_>, Flaw> {
    Ok(Pair { at, name: json::string(at, key)?, node: Node::json(value) })
}

impl<'a> Node<'a> {
    fn json((at, raw): json::Raw<'a>) -> Self {
        Self { at, body: Body::Json(raw) }
    }

    /// The object on one line, which starts at `at`.
    pub(crate) fn of_json_line(at: usize, line: &'a str) -> Result<Self, Flaw> {
        json::checked(at, line).map(|_| Self::json((at, line)))
    }

    /// The object that a whole text is.
    pub(crate) fn of_json(text: &'a str) -> Result<Self, Flaw> {
        parse_json(text).map(|_| Self::json((text.len() - text.trim_start().len(), text.trim())))
    }

    pub(crate) fn toml(value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { at: value.span().start, body: Body::Toml(value.get_ref()) }
    }

    pub(crate) fn cell(at: usize, text: Cow<'a, str>, notation: Notation) -> Self {
        Self { at, body: Body::Cell(text, notation) }
    }

    pub(crate) fn notation(&self) -> Notation {
        if let Body::Cell(_, notation) = self.body { notation } else { Notation::default() }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.body, Body::Json("null"))
    }

    pub(crate) fn is_cell(&self) -> bool {
        matches!(self.body, Body::Cell(..))
    }

    /// A string, or a number, date or truth value as text.
    #[inline(always)]
    pub(crate) fn text(&self) -> Result<Cow<'a, str>, Flaw> {
        match self.body {
            Body::Json(raw) if raw.starts_with('"') => json::string(self.at, raw),
            Body::Json(raw) if !matches!(raw.as_bytes(), [b'[' | b'{' | b'n', ..]) => Ok(Cow::Borrowed(raw)),
            _ => self.other_text(),
        }
    }

    fn other_text(&self) -> Result<Cow<'a, str>, Flaw> {
        Ok(match self.body {
            Body::Cell(ref text, _) => text.clone(),
            Body::Toml(DeValue::String(text)) => Cow::Borrowed(&**text),
            Body::Toml(DeValue::Float(number)) => Cow::Borrowed(number.as_str()),
            Body::Toml(DeValue::Integer(number)) if number.radix() == 10 => Cow::Borrowed(number.as_str()),
            Body::Toml(DeValue::Integer(number)) => u64::from_str_radix(number.as_str(), number.radix())
                .map(|value| Cow::Owned(value.to_string()))
                .map_err(|_| Flaw::new(self.at, "the number is too large"))?,
            Body::Toml(DeValue::Boolean(flag)) => Cow::Owned(flag.to_string()),
            Body::Toml(DeValue::Datetime(date)) => Cow::Owned(date.to_string()),
            _ => return Err(Flaw::new(self.at, "expected one number or string here")),
        })
    }

    /// Visits the items of a list, the parts of a cell between `|`, or else the value itself. Null has no items.
    pub(crate) fn each(&self, mut visit: impl FnMut(Self) -> Result<(), Flaw>) -> Result<(), Flaw> {
        match self.body {
            Body::Json(raw) if raw.starts_with('[') => Cursor::new(self.at, raw).map(Self::json).try_for_each(visit),
            Body::Toml(DeValue::Array(items)) => items.iter().map(Self::toml).try_for_each(visit),
            Body::Cell(ref text, notation) if text.contains('|') => {
                text.split('|').map(str::trim).filter(|part| !part.is_empty()).try_for_each(|part| {
                    let start = crate::text::offset(text, part);
                    let part = match *text {
                        Cow::Borrowed(whole) => Cow::Borrowed(&whole[start..start + part.len()]),
                        Cow::Owned(_) => Cow::Owned(part.to_owned()),
                    };
                    visit(Self::cell(self.at + start, part, notation))
                })
            }
            _ if self.is_null() => Ok(()),
            _ => visit(self.clone()),
        }
    }

    /// Visits the same items as records.
    pub(crate) fn records(&self, mut visit: impl FnMut(Record<'_, 'a>) -> Result<(), Flaw>) -> Result<(), Flaw> {
        let (mut cursor, mut pairs) = match self.body {
            Body::Json(raw) if raw.starts_with('[') => (Cursor::new(self.at, raw), Vec::new()),
            _ => return self.each(|node| visit(Record::Tree(node))),
        };
        loop {
            let record = match cursor.object(&mut pairs) {
                Some(at) => Some(Record::Object(at, pairs.as_chunks().0)),
                None => cursor.next().map(Self::json).map(Record::Tree),
            };
            let Some(record) = record else { return Ok(()) };
            visit(record)?;
        }
    }

    /// Visits the keys and values of a table or an object.
    pub(crate) fn pairs(&self, mut visit: impl FnMut(Pair<'a>) -> Result<(), Flaw>) -> Result<(), Flaw> {
        match self.body {
            Body::Json(raw) if raw.starts_with('{') => {
                let mut cursor = Cursor::new(self.at, raw);
                std::iter::from_fn(|| Some([cursor.next()?, cursor.next()?]))
                    .try_for_each(|pair| visit(json_pair(pair)?))
            }
            Body::Toml(DeValue::Table(table)) => table.iter().try_for_each(|(key, value)| {
                visit(Pair { at: key.span().start, name: Cow::Borrowed(&**key.get_ref()), node: Self::toml(value) })
            }),
            _ => Err(Flaw::new(self.at, "expected keys and values in `{…}` here")),
        }
    }

    /// The keys and values of a table or an object.
    pub(crate) fn to_pairs(&self) -> Result<Vec<Pair<'a>>, Flaw> {
        let mut all = Vec::new();
        self.pairs(|pair| {
            all.push(pair);
            Ok(())
        })?;
        Ok(all)
    }

    /// The values of these keys, for formats in which other keys do not matter. Null is absent.
    pub(crate) fn pick<const N: usize>(&self, names: [&str; N]) -> Result<[Option<Self>; N], Flaw> {
        let mut found = [const { None }; N];
        self.pairs(|pair| {
            if let Some(index) = names.iter().position(|name| *name == pair.name) {
                found[index] = Some(pair.node).filter(|node| !node.is_null());
            }
            Ok(())
        })?;
        Ok(found)
    }
}
