//! Input texts, and the files that a scenario names.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Place, Result};

pub const MAX_TEXT_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    pub fn read(name: String, reader: impl Read, limit: u64) -> Result<Arc<Self>> {
        let mut bytes = Vec::new();
        reader.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(&name, &cause))?;
        if bytes.len() as u64 > limit {
            return Err(too_large(&name, limit));
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::input(format!("`{name}` is a workbook or an archive, not text"))
                .help("save the sheet as CSV"));
        }
        Ok(Self::new(name, decode(bytes)))
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place::new(&self.name, &self.text, 1, span)
    }
}

pub fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::input(format!("cannot read `{name}`: {cause}"))
        .help("check the path; in a scenario it is relative to the scenario file")
}

fn too_large(name: &str, limit: u64) -> Error {
    Error::limit(format!("the size of `{name}`"), format!("{} MiB", limit >> 20))
}

/// Opens an ordinary file. A device or a pipe could block for ever.
pub fn open(path: &Path, limit: u64) -> Result<std::fs::File> {
    let name = path.display().to_string();
    let metadata = std::fs::metadata(path).map_err(|cause| unreadable(&name, &cause))?;
    if !metadata.is_file() {
        return Err(Error::input(format!("`{name}` is not an ordinary file"))
            .help("name a file, not a folder or a device"));
    }
    if metadata.len() > limit {
        return Err(too_large(&name, limit));
    }
    std::fs::File::open(path).map_err(|cause| unreadable(&name, &cause))
}

/// The encoding that the first bytes betray, by a byte order mark or by the zero bytes of UTF-16.
pub fn marked_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0, _, 0, ..] => Some(UTF_16BE),
        [_, 0, _, 0, ..] if Encoding::for_bom(start).is_none() => Some(UTF_16LE),
        _ => Encoding::for_bom(start).map(|found| found.0),
    }
}

/// UTF-8, UTF-16 or else Windows-1252, with lines that end in a line feed.
pub fn decode(bytes: Vec<u8>) -> String {
    let text = match marked_encoding(&bytes) {
        Some(encoding) => encoding.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes)
            .unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

type Parsed = BTreeMap<(String, TypeId), Result<Arc<dyn Any + Send + Sync>>>;

/// The files beside a scenario. Each is parsed once, however many points a sweep has.
#[derive(Default)]
pub struct Inputs {
    folder: PathBuf,
    /// Files that came with the scenario. If there are such, the disk is never read.
    carried: Option<BTreeMap<String, Vec<u8>>>,
    parsed: Mutex<Parsed>,
}

impl Inputs {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub fn carried(files: BTreeMap<String, Vec<u8>>) -> Self {
        Self { carried: Some(files), ..Self::default() }
    }

    /// The name to show for a file.
    pub fn shown(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    pub fn open(&self, name: &str, limit: u64) -> Result<Box<dyn Read + '_>> {
        let Some(files) = &self.carried else { return Ok(Box::new(open(&self.folder.join(name), limit)?)) };
        Ok(Box::new(
            files.get(name).ok_or_else(|| unreadable(name, &std::io::ErrorKind::NotFound.into()))?.as_slice(),
        ))
    }

    pub fn source(&self, name: &str, limit: u64) -> Result<Arc<Source>> {
        Source::read(self.shown(name), self.open(name, limit)?, limit)
    }

    pub fn cached<T: Any + Send + Sync>(
        &self,
        name: &str,
        parse: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        let entry =
            parsed.entry((name.to_owned(), TypeId::of::<T>())).or_insert_with(|| Ok(Arc::new(parse()?)));
        entry.clone()?.downcast().map_err(|_| Error::input(format!("`{name}` was read as something else")))
    }
}
