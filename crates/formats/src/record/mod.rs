//! Records of keys and values. TOML, JSON and the rows of tables all become these, so that each key is read once.

mod json;
mod key;
mod node;
mod scan;

use std::borrow::Cow;

pub(crate) use json::syntax as json_flaw;
pub(crate) use key::{Key, Kind, Plurality};
pub(crate) use node::{Node, Pair, parse_json, parse_toml};

use crate::error::{choose, listed, quoted, suggestion};
use crate::log::{Flaw, Log};
use crate::quantity::{Dimension, Moment};

/// One value of a record, whose errors name its key.
#[derive(Clone, Debug)]
pub(crate) struct Field<'a> {
    pub(crate) key: &'static Key,
    /// Which entry it is, of a key that maps names to values.
    pub(crate) name: Cow<'a, str>,
    pub(crate) node: Node<'a>,
}

impl<'a> Field<'a> {
    pub(crate) fn new(key: &'static Key, node: Node<'a>) -> Self {
        Self { key, name: Cow::Borrowed(""), node }
    }

    #[cold]
    pub(crate) fn flaw(&self, message: impl AsRef<str>) -> Flaw {
        let dot = if self.name.is_empty() { "" } else { "." };
        Flaw::new(self.node.at, format!("{}{dot}{}: {}", self.key.name, self.name, message.as_ref()))
    }

    #[inline(always)]
    pub(crate) fn text(&self) -> Result<Cow<'a, str>, Flaw> {
        self.node.text().map_err(|flaw| self.flaw(flaw.message))
    }

    #[inline]
    fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, Flaw> {
        parse(&self.text()?).map_err(|message| self.flaw(message))
    }

    fn dimension(&self) -> Dimension {
        self.key.kind.dimension().unwrap_or(Dimension::Plain)
    }

    pub(crate) fn number(&self) -> Result<f64, Flaw> {
        self.parse(|text| {
            let is_list = || self.key.plurality == Plurality::List && text.contains([',', ';', ' ']);
            let cure = if self.node.is_cell() { "split several values by `|`" } else { "write several as [1, 2]" };
            let read = self.node.notation().number(text, self.dimension());
            read.map_err(|fault| if is_list() { format!("{fault}; {cure}") } else { fault })
        })
    }

    pub(crate) fn signed(&self) -> Result<f64, Flaw> {
        self.parse(|text| self.node.notation().signed(text, self.dimension()))
    }

    pub(crate) fn positive(&self) -> Result<f64, Flaw> {
        Some(self.number()?).filter(|&value| value > 0.0).ok_or_else(|| self.flaw("must be above 0"))
    }

    /// A count, or bytes.
    pub(crate) fn whole(&self) -> Result<u64, Flaw> {
        self.parse(|text| match self.key.kind {
            Kind::Memory => self.node.notation().memory(text),
            _ => self.node.notation().whole(text, self.dimension()),
        })
    }

    pub(crate) fn count(&self) -> Result<usize, Flaw> {
        Ok(usize::try_from(self.whole()?).unwrap_or(usize::MAX))
    }

    /// Thousandths of cores or GPUs.
    pub(crate) fn milli(&self) -> Result<u64, Flaw> {
        self.number().map(thousandths)
    }

    pub(crate) fn integer(&self) -> Result<i32, Flaw> {
        let value = self.signed()?;
        Some(value as i32)
            .filter(|&whole| f64::from(whole) == value)
            .ok_or_else(|| self.flaw(format!("{value:?} is not a whole number from {} to {}", i32::MIN, i32::MAX)))
    }

    pub(crate) fn flag(&self) -> Result<bool, Flaw> {
        self.parse(|text| match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "y" | "t" | "1" | "x" | "wahr" | "vrai" => Ok(true),
            "false" | "no" | "n" | "f" | "0" | "falsch" | "faux" => Ok(false),
            _ => Err(format!("{} is neither true nor false", quoted(text))),
        })
    }

    pub(crate) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Flaw> {
        self.parse(|text| choose(text, choices))
    }

    pub(crate) fn moment(&self) -> Result<Moment, Flaw> {
        self.parse(|text| self.node.notation().moment(text))
    }

    /// Calls `set` with itself or, if its key takes a list, with each item.
    pub(crate) fn spread(self, set: &mut impl FnMut(Self) -> Result<(), Flaw>) -> Result<(), Flaw> {
        match self.key.plurality {
            Plurality::List | Plurality::NamedLists => {
                self.node.each(|node| set(Self { key: self.key, name: self.name.clone(), node }))
            }
            Plurality::One | Plurality::Named => set(self),
        }
    }
}

/// An amount from 0 up in thousandths, of which any amount above 0 is at least one.
pub(crate) fn thousandths(amount: f64) -> u64 {
    ((amount * 1000.0).round() as u64).max(u64::from(amount > 0.0))
}

/// All the values of a small record.
pub(crate) struct Fields<'a> {
    pub(crate) at: usize,
    pub(crate) all: Vec<Field<'a>>,
}

impl<'a> Fields<'a> {
    pub(crate) fn find(&self, key: &str) -> Option<&Field<'a>> {
        self.all.iter().find(|field| field.key.name == key)
    }

    pub(crate) fn get<T>(&self, key: &str, read: fn(&Field<'a>) -> Result<T, Flaw>) -> Result<Option<T>, Flaw> {
        self.find(key).map(read).transpose()
    }

    pub(crate) fn require(&self, owner: &str, key: &str) -> Result<&Field<'a>, Flaw> {
        required(self.find(key), self.at, owner, key)
    }
}

/// The value of a key that a record must have.
pub(crate) fn required<T>(value: Option<T>, at: usize, owner: &str, key: &str) -> Result<T, Flaw> {
    value.ok_or_else(|| Flaw::new(at, format!("this {owner} has no `{key}`")))
}

/// A table of TOML, an object of JSON, or a row.
pub(crate) enum Record<'r, 'a> {
    Tree(Node<'a>),
    /// An object at an offset, already split.
    Object(usize, &'r [[json::Raw<'a>; 2]]),
    Row(usize, &'r mut Vec<Field<'a>>),
}

impl<'a> Record<'_, 'a> {
    pub(crate) fn at(&self) -> usize {
        match self {
            Self::Tree(node) => node.at,
            Self::Object(at, _) | Self::Row(at, _) => *at,
        }
    }

    /// Calls `set` with each value, logs what is wrong, and says whether nothing was.
    pub(crate) fn read(
        self,
        keys: &[&'static [Key]],
        log: &mut Log<'_>,
        mut set: impl FnMut(Field<'a>) -> Result<(), Flaw>,
    ) -> Result<bool, Flaw> {
        let errors = log.error_count();
        match self {
            Self::Row(_, fields) => {
                fields.drain(..).try_for_each(|field| log.keep(field.spread(&mut set)).map(drop))?;
            }
            Self::Object(_, pairs) => {
                let mut seen = 0;
                for &pair in pairs {
                    if let Err(flaw) = node::json_pair(pair).and_then(|pair| read_pair(pair, keys, &mut seen, &mut set))
                    {
                        log.error(flaw)?;
                    }
                }
            }
            Self::Tree(node) => {
                let mut seen = 0;
                let read = node.pairs(|pair| log.keep(read_pair(pair, keys, &mut seen, &mut set)).map(drop));
                log.keep(read)?;
            }
        }
        Ok(log.error_count() == errors)
    }

    /// The JSON of its values, if it has exactly these keys in this order. They come with their quotes.
    #[inline(always)]
    pub(crate) fn exactly<const N: usize>(&self, keys: [&str; N]) -> Option<[&'a str; N]> {
        let Self::Object(_, pairs) = self else { return None };
        let pairs: &[_; N] = (*pairs).try_into().ok()?;
        (0..N).all(|at| pairs[at][0].1 == keys[at]).then(|| pairs.map(|pair| pair[1].1))
    }

    /// Its values, or `None` if errors were logged.
    pub(crate) fn collect(self, keys: &[&'static [Key]], log: &mut Log<'_>) -> Result<Option<Fields<'a>>, Flaw> {
        let mut fields = Fields { at: self.at(), all: Vec::new() };
        let is_sound = self.read(keys, log, |field| {
            fields.all.push(field);
            Ok(())
        })?;
        Ok(is_sound.then_some(fields))
    }

    /// What `make` builds of its values, or `None` if errors were logged.
    pub(crate) fn build<T>(
        self,
        keys: &[&'static [Key]],
        log: &mut Log<'_>,
        make: impl FnOnce(&Fields<'a>) -> Result<T, Flaw>,
    ) -> Result<Option<T>, Flaw> {
        self.collect(keys, log)?.map_or(Ok(None), |fields| log.keep(make(&fields)))
    }
}

/// What `make` builds of each record in a list, if there is a list. Their places are added to `offsets`.
pub(crate) fn records<'a, T>(
    list: Option<&Node<'a>>,
    keys: &[&'static [Key]],
    offsets: &mut Vec<usize>,
    log: &mut Log<'_>,
    make: fn(&Fields<'a>) -> Result<T, Flaw>,
) -> Result<Vec<T>, Flaw> {
    let mut all = Vec::new();
    if let Some(list) = list {
        list.records(|record| {
            offsets.push(record.at());
            record.build(keys, log, make).map(|made| all.extend(made))
        })?;
    }
    Ok(all)
}

/// A key, and its place among all. Names are so short that comparing them by a call takes longest.
#[inline(always)]
fn find_key(keys: &[&'static [Key]], name: &str) -> Option<(usize, &'static Key)> {
    let mut before = 0;
    for group in keys {
        let is_it = |key: &Key| key.name.len() == name.len() && key.name.bytes().zip(name.bytes()).all(|(a, b)| a == b);
        if let Some(at) = group.iter().position(is_it) {
            return Some((before + at, &group[at]));
        }
        before += group.len();
    }
    None
}

/// `seen` has a bit for each key that the record has had.
#[inline(always)]
fn read_pair<'a>(
    Pair { at, name, node }: Pair<'a>,
    keys: &[&'static [Key]],
    seen: &mut u64,
    set: &mut impl FnMut(Field<'a>) -> Result<(), Flaw>,
) -> Result<(), Flaw> {
    let Some((index, key)) = find_key(keys, &name) else {
        return Err(unknown_key(at, &name, keys.iter().copied().flatten()));
    };
    if *seen & 1 << index != 0 {
        return Err(Flaw::new(at, format!("the key `{name}` is given twice")));
    }
    *seen |= 1 << index;
    match key.plurality {
        _ if node.is_null() => Ok(()),
        Plurality::One => set(Field::new(key, node)),
        Plurality::List => Field::new(key, node).spread(set),
        Plurality::Named | Plurality::NamedLists => node.pairs(|Pair { name, node, .. }| match node.is_null() {
            true => Ok(()),
            false => Field { key, name, node }.spread(set),
        }),
    }
}

#[cold]
pub(crate) fn unknown_key<'k>(at: usize, name: &str, keys: impl Iterator<Item = &'k Key> + Clone) -> Flaw {
    let names = keys.clone().map(|key| key.name);
    let meant = keys.clone().find(|key| key.names().any(|known| known.eq_ignore_ascii_case(name)));
    let hint = Some(suggestion(meant.map_or(name, |key| key.name), names.clone())).filter(|hint| !hint.is_empty());
    let hint = hint.unwrap_or_else(|| format!("; the keys here are {}", listed(names)));
    Flaw::new(at, format!("unknown key {}{hint}", quoted(name)))
}
