//! The one way in: from a path, a stream or bytes to plain text.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;

use crate::error::Error;
use crate::format::Format;
use crate::limits::{Limit, Limits};
use crate::text::{Text, unify_line_ends};

/// Where a file comes from. It may be gzip or xlsx, in any common encoding, with any line ends.
pub struct Source<'a> {
    name: String,
    supply: Supply<'a>,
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
    /// The file at a path.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), supply: Supply::Path(path), format: None }
    }

    /// A stream such as standard input, under a name for messages.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), supply: Supply::Stream(Box::new(reader)), format: None }
    }

    /// A file in memory, under a name for messages.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), supply: Supply::Bytes(bytes.into()), format: None }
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
        let text = self.supply.take(limits).and_then(|bytes| unpack(bytes, limits).map_err(Error::new));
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

/// Adds what a stream unpacks to to `size`, without keeping any of it.
pub(crate) fn measure(stream: impl Read, size: &mut u64, limits: &Limits) -> Result<(), String> {
    let mut stream = stream.take(limits.get(Limit::UnpackedSize).saturating_add(1).saturating_sub(*size));
    *size += io::copy(&mut stream, &mut io::sink()).map_err(damaged)?;
    limits.allow(Limit::UnpackedSize, *size)
}

pub(crate) fn damaged(error: impl fmt::Display) -> String {
    format!("cannot unpack it, so it may be damaged or cut short: {error}")
}

fn unpack(mut bytes: Vec<u8>, limits: &Limits) -> Result<Text, String> {
    if bytes.starts_with(b"\x1f\x8b") {
        let mut size = 0;
        measure(MultiGzDecoder::new(&bytes[..]), &mut size, limits)?;
        let packed = std::mem::replace(&mut bytes, Vec::with_capacity(usize::try_from(size).unwrap_or(0)));
        MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes).map_err(damaged)?;
    }
    if bytes.starts_with(b"PK\x03\x04") {
        crate::xlsx::read(&bytes, limits)
    } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        Err("this is an old or encrypted Office file; save it as xlsx without a password, or as CSV".to_owned())
    } else {
        decode(bytes)
    }
}

fn decode(mut bytes: Vec<u8>) -> Result<Text, String> {
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or(match bytes[..] {
        [1..=255, 0, 1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    bytes.drain(..mark);
    let mut warnings = Vec::new();
    let body = match encoding == UTF_8 {
        false => encoding.decode_without_bom_handling(&bytes).0.into_owned(),
        true => String::from_utf8(bytes).unwrap_or_else(|error| {
            let (bytes, from) = (error.as_bytes(), error.utf8_error().valid_up_to().saturating_sub(1 << 10));
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[from..bytes.len().min(from + (1 << 18))], false);
            let guess = detector.guess(None, Utf8Detection::Deny);
            warnings.push(format!("the file is not UTF-8, so it was read as {}", guess.name()));
            guess.decode_without_bom_handling(bytes).0.into_owned()
        }),
    };
    if body.contains('\0') {
        return Err("this is not text, gzip or xlsx".to_owned());
    }
    let mut body = if body.contains('\r') { unify_line_ends(&body) } else { body };
    // DOS ended files with Ctrl-Z.
    body.truncate(body.trim_end_matches('\x1a').len());
    // Text pasted from Markdown keeps its fence. Its first line is emptied, so that the others keep their numbers.
    if let (true, Some(fenced)) = (body.starts_with("```"), body.trim_end().strip_suffix("```")) {
        body = fenced.find('\n').map_or("", |end| &fenced[end..]).to_owned();
    }
    Ok(Text { body, warnings, ..Text::default() })
}
