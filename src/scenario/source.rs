//! Input texts, and the files that a scenario names.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Place, Result, shorten};

pub const MAX_TEXT_BYTES: u64 = 64 << 20;
/// Detection is slow, so it sees this much of a file, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 1 << 18;

const UNPACK: &str = "unpack it first, and name the file that was inside";
const SAVE_AS_CSV: &str = "open it in the program that made it, and save the table as CSV";
/// Formats that are not text: how a file starts, what it is, and the cure.
const BINARY_FORMATS: &[(&[u8], &str, &str)] = &[
    (b"\x1f\x8b", "compressed with gzip", UNPACK),
    (b"BZh91AY", "compressed with bzip2", UNPACK),
    (b"\xfd7zXZ", "compressed with xz", UNPACK),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"PK\x03\x04", "a workbook or a zip archive", "save the sheet as CSV, or unpack the archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook or a Word document", SAVE_AS_CSV),
    (b"\x93NUMPY", "a NumPy array", "save it with numpy.savetxt"),
    (b"\x80\x04\x95", "a Python pickle", SAVE_AS_CSV),
    (b"\x80\x05\x95", "a Python pickle", SAVE_AS_CSV),
    (b"MATLAB 5.0 MAT", "a MATLAB file", SAVE_AS_CSV),
    (b"MATLAB 7.3 MAT", "a MATLAB file", SAVE_AS_CSV),
    (b"\x89HDF", "an HDF5 file", SAVE_AS_CSV),
    (b"PAR1\x15", "a Parquet file", SAVE_AS_CSV),
    (b"ARROW1\0", "an Arrow or Feather file", SAVE_AS_CSV),
    (b"SQLite format 3", "an SQLite database", SAVE_AS_CSV),
    (b"%PDF-", "a PDF document", "copy its contents into a plain text file"),
    (b"{\\rtf", "a document in Rich Text Format", "save it as plain text"),
    (b"\x89PNG", "a PNG picture", "name a text file"),
    (b"\xff\xd8\xff", "a JPEG picture", "name a text file"),
];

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
        Ok(Self::read_with_remark(name, reader, limit)?.0)
    }

    /// The text, and a sentence for the summary if its encoding had to be guessed.
    pub fn read_with_remark(
        name: String,
        reader: impl Read,
        limit: u64,
    ) -> Result<(Arc<Self>, Option<String>)> {
        let mut bytes = Vec::new();
        reader.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(&name, &cause))?;
        if let Some((_, format, cure)) = BINARY_FORMATS.iter().find(|format| bytes.starts_with(format.0)) {
            return Err(Error::input(format!("`{name}` is {format}, not plain text")).help(*cure));
        }
        if bytes.len() as u64 > limit {
            return Err(too_large(&name, limit));
        }
        let (text, encoding) = decode(&bytes);
        if text.contains('\0') {
            return Err(Error::input(format!("`{name}` holds zero bytes, so it is not plain text"))
                .help("save it as text in UTF-8; UTF-16 is read only with a byte order mark"));
        }
        let remark = (![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)).then(|| {
            format!(
                "The file is not in UTF-8, and its encoding was guessed to be {}. If a name looks wrong, save it as UTF-8.",
                encoding.name()
            )
        });
        Ok((Self::new(name, text), remark))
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

/// Text in any common encoding, with lines that end in a line feed.
fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };
    (text, encoding)
}

type Parsed = BTreeMap<(String, TypeId), Result<Arc<dyn Any + Send + Sync>>>;

/// Where on the disk the files that a scenario names are looked for.
#[derive(Clone)]
enum Origin {
    /// Relative to this folder, or anywhere else on the disk.
    Disk(PathBuf),
    /// Inside this folder only, if there is one.
    Confined(Option<PathBuf>),
}

/// The files beside a scenario. Each is parsed once, however many points a sweep has.
pub struct Inputs {
    /// Those that came with the scenario, which are looked at first.
    carried: BTreeMap<String, Arc<Vec<u8>>>,
    origin: Origin,
    parsed: Mutex<Parsed>,
}

impl Default for Inputs {
    fn default() -> Self {
        Self::in_folder(Path::new(""))
    }
}

/// The real path of `name`, if it lies in `folder` once all links are followed.
pub fn path_inside(folder: &Path, name: &str) -> Option<PathBuf> {
    // Checked first, so that a name from outside does not even reach the disk or a network share.
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    Path::new(name).components().all(stays_inside).then_some(())?;
    let (folder, path) = (folder.canonicalize().ok()?, folder.join(name).canonicalize().ok()?);
    path.starts_with(folder).then_some(path)
}

impl Inputs {
    pub fn in_folder(folder: &Path) -> Self {
        Self { carried: BTreeMap::new(), origin: Origin::Disk(folder.to_owned()), parsed: Mutex::default() }
    }

    pub fn confined(carried: BTreeMap<String, Vec<u8>>, folder: Option<PathBuf>) -> Self {
        let carried = carried.into_iter().map(|(name, bytes)| (name, Arc::new(bytes))).collect();
        Self { carried, origin: Origin::Confined(folder), parsed: Mutex::default() }
    }

    /// The same files, with nothing parsed yet.
    pub fn unread(&self) -> Self {
        Self { carried: self.carried.clone(), origin: self.origin.clone(), parsed: Mutex::default() }
    }

    pub fn with_file(&self, name: &str, contents: Vec<u8>) -> Self {
        let mut inputs = self.unread();
        inputs.carried.insert(name.to_owned(), Arc::new(contents));
        inputs
    }

    /// The name to show for a file.
    pub fn shown(&self, name: &str) -> String {
        match &self.origin {
            Origin::Disk(folder) if !self.carried.contains_key(name) => {
                folder.join(name).display().to_string()
            }
            _ => name.to_owned(),
        }
    }

    pub fn open(&self, name: &str, limit: u64) -> Result<Box<dyn Read + '_>> {
        if let Some(bytes) = self.carried.get(name) {
            return Ok(Box::new(bytes.as_slice()));
        }
        let path = match &self.origin {
            Origin::Disk(folder) => folder.join(name),
            Origin::Confined(Some(folder)) => path_inside(folder, name).ok_or_else(|| {
                Error::input(format!(
                    "there is no file `{}` inside the scenario's folder",
                    shorten(name, 100)
                ))
                .help("the laboratory reads no other folder; move the file there, or drop it on the page")
            })?,
            Origin::Confined(None) => {
                return Err(Error::input(format!(
                    "the file `{}` did not come with the scenario",
                    shorten(name, 100)
                ))
                .help("in the laboratory, drop it on the page"));
            }
        };
        Ok(Box::new(open(&path, limit)?))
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
        let key = (name.to_owned(), TypeId::of::<T>());
        let entry = parsed.entry(key.clone()).or_insert_with(|| Ok(Arc::new(parse()?))).clone();
        // An interruption says nothing about the file, which the next run must read anew.
        if entry.as_ref().is_err_and(|error| !error.is_bad_input()) {
            parsed.remove(&key);
        }
        entry?.downcast().map_err(|_| Error::input(format!("`{name}` was read as something else")))
    }
}
