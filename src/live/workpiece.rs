//! A scenario as the page holds it: its text, and the data files that were dropped on it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::api::Scenario;
use crate::error::{Error, Result, shorten};
use crate::run::{Template, read_scenario};
use crate::scenario::examples;
use crate::scenario::source::{Inputs, Source};

/// Used where a scenario states none, so that a link gives everyone the same results.
const SEED: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Workpiece {
    /// The stem of its file.
    pub name: String,
    pub text: String,
    /// In base 64.
    #[serde(default, skip_serializing)]
    files: BTreeMap<String, String>,
    /// Whether the text only names the file that was opened, which holds a bare game.
    #[serde(default, rename = "isBare")]
    is_bare: bool,
}

pub fn decoded(name: &str, base64: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(base64).map_err(|_| {
        Error::input(format!("the file `{}` arrived damaged", shorten(name, 100)))
            .help("drop it on the page again")
    })
}

impl Workpiece {
    fn new(name: &str, text: String, is_bare: bool) -> Self {
        Self { name: name.to_owned(), text, files: BTreeMap::new(), is_bare }
    }

    pub fn lesson(name: &str) -> Result<Self> {
        Ok(Self::new(name, examples::text(name)?.to_owned(), false))
    }

    pub fn from_file(file_name: &str, contents: impl Read) -> Result<Self> {
        let path = Path::new(file_name);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(match read_scenario(path, contents)? {
            Some((source, _)) => Self::new(&stem, source.text.clone(), false),
            None => Self::new(&stem, format!("[game]\nfile = {}\n", toml::Value::from(file_name)), true),
        })
    }

    pub fn source_name(&self) -> String {
        format!("{}.toml", self.name)
    }

    /// A file that was not dropped on the page is looked for inside `folder`, and nowhere else.
    pub fn scenario(&self, folder: Option<&Path>) -> Result<Scenario> {
        let files = self.files.iter().map(|(name, base64)| Ok((name.clone(), decoded(name, base64)?)));
        let inputs = Inputs::confined(files.collect::<Result<_>>()?, folder.map(Path::to_owned));
        let mut template = Template::new(&self.name, &Source::new(self.source_name(), &self.text), inputs)?;
        template.seed = template.root.get("seed").is_none().then_some(SEED);
        Ok(Scenario { template })
    }
}
