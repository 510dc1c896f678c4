//! A sweep's progress on disk: a line of JSON that says what is swept, then a line for each chunk, in order.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::chunk::Chunk;
use crate::error::{Error, Result};
use crate::report::stored;

const NAME: &str = "sweep.checkpoint";
const SET_ASIDE: &str = "sweep.checkpoint.old";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    /// A hash of the scenario, its overridden parameters and its input files.
    pub fingerprint: String,
    pub seed: u64,
}

impl Header {
    pub fn line(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

trait Medium: Read + Write + Seek + Send {}
impl<T: Read + Write + Seek + Send> Medium for T {}

pub struct Checkpoint {
    pub header: Header,
    /// The points that it holds.
    pub done: u64,
    /// The columns of each table, over all chunks.
    pub columns: IndexMap<String, Vec<String>>,
    medium: Box<dyn Medium>,
    path: Option<PathBuf>,
}

fn unwritable(cause: std::io::Error) -> Error {
    Error::output(NAME, cause)
}

/// False for a file that is missing, or that ends within its first line.
fn has_header(path: &Path) -> bool {
    let mut line = Vec::new();
    match File::open(path).and_then(|file| BufReader::new(file).read_until(b'\n', &mut line)) {
        Ok(_) => line.ends_with(b"\n") && !line.trim_ascii().is_empty(),
        Err(_) => path.exists(),
    }
}

/// Removes the checkpoints of a sweep whose results are safely written.
pub fn discard(folder: &Path) {
    for name in [NAME, SET_ASIDE] {
        let _ = fs::remove_file(folder.join(name));
    }
}

impl Checkpoint {
    /// Starts afresh, in the folder or else in memory.
    pub fn start(header: Header, folder: Option<&Path>, warnings: &mut Vec<String>) -> Result<Self> {
        let path = folder.map(|folder| folder.join(NAME));
        let mut medium: Box<dyn Medium> = match &path {
            None => Box::new(Cursor::new(Vec::new())),
            Some(path) => {
                if !has_header(path) {
                    // It holds nothing, so it must not displace an older one.
                    let _ = fs::remove_file(path);
                }
                if fs::rename(path, path.with_file_name(SET_ASIDE)).is_ok() {
                    warnings.push(
                        "an unfinished sweep was begun anew; --resume would have gone on with it".to_owned(),
                    );
                }
                Box::new(File::create_new(path).map_err(unwritable)?)
            }
        };
        writeln!(medium, "{}", header.line()).map_err(unwritable)?;
        Ok(Self { header, done: 0, columns: IndexMap::new(), medium, path })
    }

    /// Opens the folder's checkpoint, if it has one. A line that a kill cut short is dropped,
    /// and a checkpoint without a whole first line counts as none.
    pub fn resume(folder: &Path, fingerprint: &str, seed: Option<u64>) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        if !has_header(&path) {
            return Ok(None);
        }
        let mut file = File::options().read(true).write(true).open(&path).map_err(unwritable)?;
        let (mut reader, mut line) = (BufReader::new(file.try_clone().map_err(unwritable)?), String::new());
        let mut whole = reader.read_line(&mut line).unwrap_or(0);
        let header: Header = stored::parse(line.as_bytes(), &format!("`{}`", path.display()))?;
        if header.fingerprint != fingerprint || seed.is_some_and(|seed| seed != header.seed) {
            return Err(Error::input("cannot resume: the scenario, its parameters, its seed or its input files have changed since the checkpoint")
                .help("undo the change, or run the sweep afresh without --resume"));
        }
        let mut checkpoint = Self {
            header,
            done: 0,
            columns: IndexMap::new(),
            medium: Box::new(Cursor::new(Vec::new())),
            path: Some(path),
        };
        loop {
            line.clear();
            let chunk = reader
                .read_line(&mut line)
                .ok()
                .and_then(|_| serde_json::from_str::<Chunk>(line.strip_suffix('\n')?).ok());
            let Some(chunk) = chunk.filter(|chunk| chunk.first == checkpoint.done) else { break };
            checkpoint.count(&chunk);
            whole += line.len();
        }
        file.set_len(whole as u64).and_then(|()| file.seek(SeekFrom::End(0))).map_err(unwritable)?;
        Ok(Some(Self { medium: Box::new(file), ..checkpoint }))
    }

    /// Takes note of a chunk's points and columns. A new column goes after its neighbour.
    fn count(&mut self, chunk: &Chunk) {
        self.done += chunk.count;
        for part in &chunk.parts {
            let known = self.columns.entry(part.table.clone()).or_default();
            if *known == part.columns {
                continue;
            }
            let mut place = 0;
            for column in &part.columns {
                let found =
                    known[place..].iter().position(|other| other == column).map(|offset| place + offset);
                if found.is_none() && !known.contains(column) {
                    known.insert(place, column.clone());
                }
                place = found.map_or(place + 1, |index| index + 1).min(known.len());
            }
        }
    }

    pub fn add(&mut self, chunk: &Chunk, line: &str) -> Result<()> {
        self.medium
            .write_all(line.as_bytes())
            .and_then(|()| self.medium.write_all(b"\n"))
            .map_err(unwritable)?;
        self.count(chunk);
        Ok(())
    }

    pub fn chunks(&mut self) -> Result<impl Iterator<Item = Result<Chunk>>> {
        self.medium.rewind().map_err(unwritable)?;
        let lines = BufReader::with_capacity(1 << 16, &mut self.medium).lines().skip(1);
        Ok(lines.map(|line| {
            serde_json::from_str(&line.map_err(unwritable)?).map_err(|cause| Error::output(NAME, cause))
        }))
    }

    /// Removes a checkpoint that holds nothing, and brings back the one that it displaced.
    pub fn abandon(self) {
        if let Some(path) = self.path.filter(|_| self.done == 0) {
            drop(self.medium);
            let _ = fs::remove_file(&path);
            let _ = fs::rename(path.with_file_name(SET_ASIDE), &path);
        }
    }
}
