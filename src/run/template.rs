//! A scenario that has been parsed, and can be run at any values of its parameters.

use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::keys::KEYS;
use crate::error::{Error, Result};
use crate::math::Q;
use crate::report::{FORMAT, newer_format};
use crate::scenario::field::Field;
use crate::scenario::node::{Kind, Node};
use crate::scenario::oversize;
use crate::scenario::parameters::{Parameters, Scope};
use crate::scenario::schema::Shape;
use crate::scenario::source::{self, Inputs, Source};

/// A scenario whose keys are known to be right, and whose expressions are not yet evaluated.
#[derive(Clone)]
pub struct Template {
    /// The name of its output folder.
    pub stem: String,
    pub root: Arc<Node>,
    pub parameters: Parameters,
    pub inputs: Arc<Inputs>,
    /// A seed that overrides the scenario's.
    pub seed: Option<u64>,
    /// What the summary says of how the scenario's own file was decoded.
    pub(super) remark: Option<String>,
}

impl Template {
    pub fn new(stem: &str, source: &Arc<Source>, inputs: Inputs) -> Result<Self> {
        oversize::check(source, &KEYS)?;
        let mut root = Node::parse_toml(source)?;
        check_format(&root)?;
        Shape::Table(&KEYS).check(&root, &KEYS, "")?;
        Shape::Table(&KEYS).add_defaults(&mut root)?;
        let root = Arc::new(root);
        let stem = if stem.trim_matches('.').is_empty() { "scenario" } else { stem }.to_owned();
        Ok(Self {
            stem,
            parameters: Parameters::new(&root, &KEYS)?,
            root,
            inputs: Arc::new(inputs),
            seed: None,
            remark: None,
        })
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.root.get(key)?.as_text()
    }

    pub fn field<'a>(&'a self, scope: &'a Scope<'a>) -> Field<'a> {
        Field { node: &self.root, scope }
    }

    pub fn stated_seed(&self, scope: &Scope) -> Result<Option<u64>> {
        Ok(self.seed.or(self.field(scope).optional("seed", |seed| seed.count(0..=u64::MAX))?))
    }

    /// The stated seed, or else a fresh one. Its 53 bits survive a reader that takes every JSON number for a float.
    pub fn seed_or_drawn(&self, scope: &Scope) -> Result<u64> {
        Ok(self.stated_seed(scope)?.unwrap_or_else(|| RandomState::new().hash_one(()) >> 11))
    }

    /// The files that the scenario names.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        named_files(&self.root)
    }

    /// The same as [`Self::fingerprint`], with the files hashed only once, as they are parsed only once.
    pub fn lasting_fingerprint(&self) -> Result<String> {
        let key =
            format!("{:?}{}", self.parameters.replacements().collect::<Vec<_>>(), self.root.source.text);
        Ok(String::clone(&*self.inputs.cached(&key, || self.fingerprint())?))
    }

    /// A hash of all that the results depend on, but the seed.
    pub fn fingerprint(&self) -> Result<String> {
        let mut hasher = Sha256::new();
        let mut feed = |bytes: &[u8]| {
            hasher.update((bytes.len() as u64).to_le_bytes());
            hasher.update(bytes);
        };
        feed(self.root.source.text.as_bytes());
        for (name, value) in self.parameters.replacements() {
            feed(format!("{name}={value}").as_bytes());
        }
        for name in self.file_names() {
            let (mut reader, mut piece) = (self.inputs.open(name, u64::MAX)?, Vec::new());
            while reader
                .by_ref()
                .take(1 << 20)
                .read_to_end(&mut piece)
                .map_err(|cause| source::unreadable(name, &cause))?
                > 0
            {
                feed(&std::mem::take(&mut piece));
            }
            feed(&[]);
        }
        Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

pub fn named_files(root: &Node) -> impl Iterator<Item = &str> {
    let tables =
        root.entries().iter().filter(|entry| !["parameters", "expect"].contains(&entry.key.as_str()));
    tables.filter_map(|entry| entry.value.get("file")?.as_text())
}

/// Comes before any other check, since a newer format may have keys that this one lacks.
fn check_format(root: &Node) -> Result<()> {
    let Some(node) = root.get("format") else { return Ok(()) };
    let error = match &node.kind {
        Kind::Number(format) if *format == Q::from(FORMAT) => return Ok(()),
        Kind::Number(format) if format.is_int() && *format > Q::from(FORMAT) => {
            newer_format("this scenario", format)
        }
        _ => Error::input("there is no such format").help(format!("write `format = {FORMAT}`")),
    };
    Err(node.locate(error))
}
