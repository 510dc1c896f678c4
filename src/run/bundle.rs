//! A scenario with everything that it reads, to run on a machine that has none of it.

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::template::Template;
use crate::error::{Error, Result};
use crate::report::{FORMAT, stored};
use crate::scenario::source::{Inputs, Source, unreadable};

#[derive(Serialize, Deserialize)]
struct Bundle {
    format: u32,
    stem: String,
    name: String,
    text: String,
    parameters: Vec<(String, String)>,
    seed: u64,
    /// In base 64.
    files: BTreeMap<String, String>,
}

impl Template {
    pub fn pack(&self, seed: u64) -> Result<Vec<u8>> {
        let contents = |name: &str| {
            let mut bytes = Vec::new();
            self.inputs
                .open(name, u64::MAX)?
                .read_to_end(&mut bytes)
                .map_err(|cause| unreadable(name, &cause))?;
            Ok((name.to_owned(), STANDARD.encode(bytes)))
        };
        let bundle = Bundle {
            format: FORMAT,
            stem: self.stem.clone(),
            name: self.root.source.name.clone(),
            text: self.root.source.text.clone(),
            parameters: self
                .parameters
                .replacements()
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            seed,
            files: self.file_names().map(contents).collect::<Result<_>>()?,
        };
        serde_json::to_vec(&bundle).map_err(|cause| Error::output("the packed scenario", cause))
    }

    pub fn unpack(packed: &[u8]) -> Result<Self> {
        let bundle: Bundle = stored::parse(packed, "the packed scenario")?;
        let decoded = |(name, text): (String, String)| STANDARD.decode(text).map(|bytes| (name, bytes));
        let files = bundle
            .files
            .into_iter()
            .map(decoded)
            .collect::<Result<_, _>>()
            .map_err(|_| Error::input("the packed scenario is damaged"))?;
        let stem = std::path::Path::new(&bundle.stem).file_name().unwrap_or_default().to_string_lossy();
        let mut template =
            Self::new(&stem, &Source::new(bundle.name, bundle.text), Inputs::confined(files, None))?;
        template.seed = Some(bundle.seed);
        template.parameters = template
            .parameters
            .with(bundle.parameters.iter().map(|(name, value)| (name.as_str(), value.as_str())))?;
        Ok(template)
    }
}
