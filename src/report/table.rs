//! The sink for rows: tables go out as CSV while they are computed, so memory stays flat.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use csv::{QuoteStyle, Terminator, WriterBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Value;
use crate::error::{Error, Result, printable};
use crate::math::{Q, Real};
use crate::sorting::Sorting;

const BUFFER_BYTES: usize = 1 << 18;

/// CSV text, built cell by cell. It knows text from numbers, which the guard against formulas needs.
#[derive(Default)]
pub struct Rows {
    pub bytes: Vec<u8>,
}

impl Rows {
    #[inline]
    fn cell(&mut self, text: &[u8]) -> &mut Self {
        match *text {
            [] => {}
            [byte] => self.bytes.push(byte),
            _ => self.bytes.extend_from_slice(text),
        }
        self.bytes.push(b',');
        self
    }

    #[inline]
    pub fn empty(&mut self) -> &mut Self {
        self.cell(b"")
    }

    #[inline]
    pub fn integer(&mut self, value: impl itoa::Integer) -> &mut Self {
        self.cell(itoa::Buffer::new().format(value).as_bytes())
    }

    pub fn integers(&mut self, values: &[impl itoa::Integer]) -> &mut Self {
        values.iter().fold(self, |rows, &value| rows.integer(value))
    }

    pub fn float(&mut self, value: f64) -> &mut Self {
        if value.is_finite() {
            self.cell(zmij::Buffer::new().format_finite(value + 0.0).as_bytes())
        } else {
            self.empty()
        }
    }

    pub fn floats(&mut self, values: &[f64]) -> &mut Self {
        values.iter().fold(self, |rows, &value| rows.float(value))
    }

    /// A rational as a decimal, also where it is beyond floats.
    pub fn decimal(&mut self, value: &Q) -> &mut Self {
        match value.float() {
            float if float.is_normal() || value.is_zero() => self.float(float),
            _ => self.cell(super::prose::fraction(value).trim_start_matches('~').as_bytes()),
        }
    }

    /// A number that is text only because it is a fraction.
    pub fn fraction(&mut self, value: &Q) -> &mut Self {
        self.cell(value.to_string().as_bytes())
    }

    /// Text that a spreadsheet will not take for a formula.
    pub fn text(&mut self, text: &str) -> &mut Self {
        if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.') {
            return self.cell(text.as_bytes());
        }
        self.verbatim(&guarded(text))
    }

    /// A cell as it is, in quotes if it needs them.
    pub fn verbatim(&mut self, text: &str) -> &mut Self {
        // Most cells are numbers, for which a CSV writer would take longer to set up than to use.
        if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte)) {
            return self.cell(text.as_bytes());
        }
        // Many spreadsheets split at semicolons, after which a formula could begin.
        let style = if text.contains(';') { QuoteStyle::Always } else { QuoteStyle::Necessary };
        WriterBuilder::new()
            .quote_style(style)
            .terminator(Terminator::Any(b','))
            .buffer_capacity(2 * text.len() + 3)
            .from_writer(&mut self.bytes)
            .write_record([text])
            .expect("writing to memory cannot fail");
        self
    }

    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        texts.into_iter().fold(self, |rows, text| rows.text(text.as_ref()))
    }

    /// A single value; anything else leaves the cell empty.
    pub fn value(&mut self, value: &Value) -> &mut Self {
        match value {
            Value::Flag(flag) => self.cell(if *flag { b"true" } else { b"false" }),
            Value::Integer(integer) => self.integer(*integer),
            Value::Exact(exact) => self.decimal(exact),
            Value::Float(float) => self.float(*float),
            Value::Text(text) | Value::Algebra(_, text) => self.text(text),
            _ => self.empty(),
        }
    }

    /// Ends a row of at least one cell.
    #[inline]
    pub fn end(&mut self) {
        if let Some(last) = self.bytes.last_mut() {
            *last = b'\n';
        }
    }
}

/// Printable text, with an apostrophe before what a spreadsheet would run as a formula.
fn guarded(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// The first of each name stays, and a repeat gets the first suffix `.1`, `.2`, ... that no column has.
fn distinct(names: Vec<String>) -> Vec<String> {
    let mut taken: FxHashSet<String> = names.iter().cloned().collect();
    let mut suffixes: FxHashMap<String, usize> = FxHashMap::default();
    let rename = |name: String| {
        let Some(suffix) = suffixes.get_mut(&name) else {
            suffixes.insert(name.clone(), 0);
            return name;
        };
        loop {
            *suffix += 1;
            let candidate = format!("{name}.{suffix}");
            if taken.insert(candidate.clone()) {
                return candidate;
            }
        }
    };
    names.into_iter().map(rename).collect()
}

/// Where the streamed files of a run are kept.
pub enum Store {
    Memory {
        files: Mutex<BTreeMap<String, Vec<u8>>>,
        /// The most bytes of any one file.
        limit: usize,
    },
    Folder(PathBuf),
    /// For a run of which only the charts are wanted.
    Nowhere,
}

impl Store {
    pub fn in_memory() -> Self {
        Self::in_memory_up_to(usize::MAX)
    }

    pub fn in_memory_up_to(limit: usize) -> Self {
        Self::Memory { files: Mutex::default(), limit }
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Memory { .. } | Self::Nowhere => None,
        }
    }

    /// Starts the file `name`, which is never taken from the user's text.
    pub fn create(&self, name: &str) -> Result<Table<'_>> {
        let create =
            |folder: &Path| File::create(folder.join(name)).map_err(|cause| Error::output(name, cause));
        Ok(Table {
            store: self,
            name: name.to_owned(),
            file: self.folder().map(create).transpose()?,
            rows: Rows::default(),
        })
    }

    /// Starts a table with its header row, in which no two columns have one name.
    pub fn table(&self, name: &str, header: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Table<'_>> {
        let mut table = self.create(name)?;
        let names = header.into_iter().map(|name| guarded(name.as_ref())).collect();
        table.rows.texts(distinct(names)).end();
        Ok(table)
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(name)?;
        file.append(bytes)?;
        file.finish()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = match self {
            Self::Memory { files, .. } => {
                files.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
            }
            Self::Folder(folder) => {
                let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
                entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
            }
            Self::Nowhere => Vec::new(),
        };
        names.order();
        names
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        match self {
            Self::Memory { files, .. } => {
                files.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned()
            }
            Self::Folder(folder) => std::fs::read(folder.join(name)).ok(),
            Self::Nowhere => None,
        }
    }
}

/// A file being written.
pub struct Table<'a> {
    store: &'a Store,
    name: String,
    file: Option<File>,
    rows: Rows,
}

impl Table<'_> {
    #[inline]
    pub fn row(&mut self, fill: impl FnOnce(&mut Rows) -> &mut Rows) -> Result<()> {
        fill(&mut self.rows).end();
        if self.rows.bytes.len() > BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Adds rows that are CSV already.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.rows.bytes.extend_from_slice(bytes);
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        if let Some(file) = &mut self.file {
            file.write_all(&self.rows.bytes).map_err(|cause| Error::output(&self.name, cause))?;
            self.rows.bytes.clear();
        }
        match self.store {
            Store::Memory { limit, .. } if self.rows.bytes.len() > *limit => Err(Error::unfinished(format!(
                "`{}` has grown past the limit of {} MiB in memory",
                self.name,
                limit >> 20
            ))
            .help("ask for fewer rows, or use `egtlab run`, which writes them to the disk")),
            Store::Nowhere => {
                self.rows.bytes.clear();
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Store::Memory { files, .. } = self.store {
            files.lock().unwrap_or_else(PoisonError::into_inner).insert(self.name, self.rows.bytes);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(names: &[&str]) -> String {
        let store = Store::in_memory();
        store.table("t.csv", names).unwrap().finish().unwrap();
        String::from_utf8(store.read("t.csv").unwrap()).unwrap()
    }

    #[test]
    fn no_two_columns_have_one_name() {
        assert_eq!(header(&["run", "time", "time", "run"]), "run,time,time.1,run.1\n");
        assert_eq!(header(&["time", "time", "time.1", "time"]), "time,time.2,time.1,time.3\n");
        assert_eq!(header(&["a\tb", "a b", "=c", "'=c"]), "a b,a b.1,'=c,'=c.1\n");
    }

    #[test]
    fn text_is_quoted_and_guarded_but_numbers_are_not() {
        let mut rows = Rows::default();
        rows.texts(["a b", "a,b", "\"", "a;=1", "-1", " @a", ""]).float(-1.5).integer(-2).end();
        assert_eq!(rows.bytes, b"a b,\"a,b\",\"\"\"\",\"a;=1\",'-1,' @a,,-1.5,-2\n");
    }
}
