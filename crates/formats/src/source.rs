//! The one way in: from a path, a stream or bytes to plain text.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use flate2::read::MultiGzDecoder;

use crate::error::Error;
use crate::format::Format;
use crate::limits::{Limit, Limits, damaged};
use crate::text::{Text, unify_line_ends};
use crate::xlsx::{self, Suits};

/// Where a file comes from. It may be gzip, xlsx, or text in UTF-8 or UTF-16 with any line ends.
pub struct Source<'a> {
    name: String,
    supply: Supply<'a>,
    sheet: Option<String>,
    pub(crate) format: Option<Format>,
}

enum Supply<'a> {
    Path(PathBuf),
    Stream(Box<dyn Read + Send + 'a>),
    Bytes(Vec<u8>),
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).field("format", &self.format).finish_non_exhaustive()
    }
}

impl<'a> Source<'a> {
    /// The file at a path. `FILE.xlsx#Sheet` is one sheet of a workbook.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let (file, sheet) = Self::split_path(&path);
        let (supply, sheet) = (Supply::Path(file.to_owned()), sheet.map(str::to_owned));
        Self { name: path.display().to_string(), supply, sheet, format: None }
    }

    /// The file that [`path`](Self::path) opens, and the sheet that is named after its `#`.
    ///
    /// A file that has the `#` in its own name comes first.
    pub fn split_path(path: &Path) -> (&Path, Option<&str>) {
        let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
        let mut splits = text.match_indices('#').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
        splits.find(|(file, _)| file.is_file()).unwrap_or((path, None))
    }

    /// A stream such as standard input, under a name for messages.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), supply: Supply::Stream(Box::new(reader)), sheet: None, format: None }
    }

    /// A file in memory, under a name for messages.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), supply: Supply::Bytes(bytes.into()), sheet: None, format: None }
    }

    /// Says what it holds. Without this, or with `None`, its content decides.
    #[must_use]
    pub fn with_format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Its path, if that is a folder's.
    pub(crate) fn folder(&self) -> Option<&Path> {
        if let Supply::Path(path) = &self.supply { path.is_dir().then_some(path) } else { None }
    }

    pub(crate) fn load(self, limits: &Limits) -> Result<Text, Error> {
        self.load_suiting(&|_, _| 0, limits)
    }

    /// Its text, which for a workbook is that of the sheet that suits best.
    pub(crate) fn load_suiting(self, suits: Suits<'_>, limits: &Limits) -> Result<Text, Error> {
        let text = self
            .supply
            .take(limits)
            .and_then(|bytes| unpack(bytes, self.sheet.as_deref(), suits, limits).map_err(Error::new));
        match text {
            Ok(text) if text.body.trim().is_empty() => Err(Error::new("the file is empty").in_file(&self.name)),
            Ok(text) => Ok(Text { name: self.name, ..text }),
            Err(error) => Err(error.in_file(&self.name)),
        }
    }
}

impl Supply<'_> {
    fn take(self, limits: &Limits) -> Result<Vec<u8>, Error> {
        let allow = |size| limits.allow(Limit::FileSize, size).map_err(Error::new);
        let refused = |error| Error::io("read it", &error);
        let drain = |stream: &mut dyn Read, size: u64| {
            let mut bytes = Vec::with_capacity(usize::try_from(size).unwrap_or(0));
            let most = limits.get(Limit::FileSize).saturating_add(1);
            stream.take(most).read_to_end(&mut bytes).map(|_| bytes).map_err(refused)
        };
        let bytes = match self {
            Self::Bytes(bytes) => bytes,
            Self::Stream(mut stream) => drain(&mut stream, 0)?,
            Self::Path(path) if path.is_dir() => return Err(Error::new("this is a folder; name a file in it")),
            Self::Path(path) => {
                let mut file = File::open(path).map_err(refused)?;
                let size = file.metadata().map_err(refused)?.len();
                allow(size)?;
                drain(&mut file, size)?
            }
        };
        allow(bytes.len() as u64).map(|()| bytes)
    }
}

fn unpack(mut bytes: Vec<u8>, sheet: Option<&str>, suits: Suits<'_>, limits: &Limits) -> Result<Text, String> {
    if bytes.starts_with(b"\x1f\x8b") {
        let mut size = 0;
        limits.measure(MultiGzDecoder::new(&bytes[..]), &mut size)?;
        let packed = std::mem::replace(&mut bytes, Vec::with_capacity(usize::try_from(size).unwrap_or(0)));
        MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes).map_err(damaged)?;
    }
    if bytes.starts_with(b"PK\x03\x04") {
        xlsx::read(&bytes, sheet, suits, limits)
    } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        Err("this is an old or encrypted Office file; save it as xlsx without a password, or as CSV".to_owned())
    } else if sheet.is_some() {
        Err("this is not an xlsx workbook, so it has no sheets".to_owned())
    } else {
        decode(bytes)
    }
}

/// Text in the encoding that its byte-order mark names, or else in UTF-8.
fn decode(bytes: Vec<u8>) -> Result<Text, String> {
    let (body, encoding, is_malformed) = UTF_8.decode(&bytes);
    if is_malformed {
        let line = body.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(format!("line {line} is not text in {}; save the file as UTF-8", encoding.name()));
    }
    let body = match body {
        _ if body.contains('\r') => unify_line_ends(&body),
        // A large file is not copied.
        Cow::Borrowed(same) if same.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default(),
        _ => body.into_owned(),
    };
    Ok(Text { body, ..Text::default() })
}
