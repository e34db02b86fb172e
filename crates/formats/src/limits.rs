//! How large an input may be.

use std::str::FromStr;

use crate::error::{Error, choose};
use crate::model::Bytes;
use crate::quantity;

/// The largest input that a [`Reader`](crate::Reader) takes. Past a limit it refuses before it takes the memory.
///
/// It parses from text such as `file-size=4GiB,tasks=50000000`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits([u64; 8]);

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    FileSize,
    UnpackedSize,
    Tasks,
    Edges,
    Nesting,
    Aliases,
    Files,
    Samples,
}

const NAMES: [(&str, Limit); 8] = [
    ("file-size", Limit::FileSize),
    ("unpacked-size", Limit::UnpackedSize),
    ("tasks", Limit::Tasks),
    ("edges", Limit::Edges),
    ("nesting", Limit::Nesting),
    ("aliases", Limit::Aliases),
    ("files", Limit::Files),
    ("samples", Limit::Samples),
];

impl Default for Limits {
    fn default() -> Self {
        Self([1 << 30, 1 << 30, 10_000_000, 50_000_000, 100, 500_000, 100_000, 200_000_000])
    }
}

impl Limits {
    fn with(mut self, limit: Limit, most: u64) -> Self {
        self.0[limit as usize] = most;
        self
    }

    /// Sets the size of a file as it is stored. The default is 1 GiB.
    #[must_use]
    pub fn with_file_size(self, most: Bytes) -> Self {
        self.with(Limit::FileSize, most.0)
    }

    /// Sets the size of a gzip or xlsx file once it is unpacked, and that of the items that replicas stand for. The
    /// default is 1 GiB.
    #[must_use]
    pub fn with_unpacked_size(self, most: Bytes) -> Self {
        self.with(Limit::UnpackedSize, most.0)
    }

    /// Sets the number of tasks. The default is ten million.
    #[must_use]
    pub fn with_tasks(self, most: u32) -> Self {
        self.with(Limit::Tasks, most.into())
    }

    /// Sets the number of edges. The default is fifty million.
    #[must_use]
    pub fn with_edges(self, most: u32) -> Self {
        self.with(Limit::Edges, most.into())
    }

    /// Sets how deep XML elements, YAML collections and DOT subgraphs may nest. The default is 100.
    #[must_use]
    pub fn with_nesting(self, most: u32) -> Self {
        self.with(Limit::Nesting, most.into())
    }

    /// Sets how many values the anchors and aliases of a YAML file may repeat. The default is 500,000.
    #[must_use]
    pub fn with_aliases(self, most: u32) -> Self {
        self.with(Limit::Aliases, most.into())
    }

    /// Sets the number of files in a folder of traces or manifests. The default is 100,000.
    #[must_use]
    pub fn with_files(self, most: u32) -> Self {
        self.with(Limit::Files, most.into())
    }

    /// Sets the number of load samples, over all VMs. The default is 200 million.
    #[must_use]
    pub fn with_samples(self, most: u32) -> Self {
        self.with(Limit::Samples, most.into())
    }

    pub(crate) fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    /// Fails if `amount` is past a limit, saying how to raise it.
    pub(crate) fn allow(&self, limit: Limit, amount: u64) -> Result<(), String> {
        let (most, name) = (self.get(limit), NAMES[limit as usize].0);
        if amount <= most {
            return Ok(());
        }
        let excess = match limit {
            Limit::FileSize => format!("the file is larger than {}", Bytes(most)),
            Limit::UnpackedSize => format!("it unpacks to more than {}", Bytes(most)),
            Limit::Tasks | Limit::Edges | Limit::Files | Limit::Samples => format!("there are more than {most} {name}"),
            Limit::Aliases => format!("aliases repeat more than {most} values"),
            Limit::Nesting => format!("the file nests more than {most} levels deep"),
        };
        Err(format!("{excess}; if that is right, raise the limit with --input-limits {name}=…"))
    }
}

impl FromStr for Limits {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.split(',').try_fold(Self::default(), |limits, setting| {
            let (name, value) =
                setting.split_once('=').ok_or_else(|| Error::new("a limit is NAME=VALUE, as in `file-size=4GiB`"))?;
            let limit = choose(name, &NAMES).map_err(Error::new)?;
            let most = match limit {
                Limit::FileSize | Limit::UnpackedSize => quantity::bytes(value)?.0,
                _ => quantity::count(value)?.min(u32::MAX.into()),
            };
            Ok(limits.with(limit, most))
        })
    }
}
