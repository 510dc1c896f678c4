//! Lists a folder's files, and tells whether one has changed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::sorting::Sorting;
use sha2::{Digest, Sha256};

pub const REPORT: &str = "report.json";
const FINGERPRINT_BYTES: u64 = 1 << 18;

/// The names in a folder, with the report last.
pub fn contents(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.order_by_key(|name| (name == REPORT, name.clone()));
    Ok(names)
}

/// The length of a file and a hash of its start: enough to notice an edit, and quick for any size.
pub fn fingerprint(path: &Path) -> io::Result<String> {
    let metadata = fs::symlink_metadata(path)?;
    let mut start = Vec::new();
    if metadata.is_file() {
        File::open(path)?.take(FINGERPRINT_BYTES).read_to_end(&mut start)?;
    }
    Ok(Sha256::digest(start)[..12]
        .iter()
        .fold(format!("{}-", metadata.len()), |text, byte| text + &format!("{byte:02x}")))
}
