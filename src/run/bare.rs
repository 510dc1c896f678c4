//! A game file that is run by itself, and stands for a scenario that names it.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::keys::KEYS;
use super::template::Template;
use crate::error::{Error, Result, shorten};
use crate::expr::{Expr, is_name};
use crate::scenario::field::Field;
use crate::scenario::game::file::{GameFile, cached_file};
use crate::scenario::parameters::bad_name;
use crate::scenario::source::{self, Inputs, MAX_TEXT_BYTES, Source};

const GAME_EXTENSIONS: [&str; 5] = ["csv", "tsv", "nfg", "efg", "gbt"];
/// These may hold a matrix or a scenario: Notepad saves `game.toml` as `game.toml.txt`.
const TEXT_EXTENSIONS: [&str; 3] = ["txt", "tab", "dat"];

/// Whether some line begins as only a line of a scenario does.
fn is_scenario(text: &str) -> bool {
    text.lines().map(str::trim_start).any(|line| {
        let key = line.trim_start_matches(['[', ' ']);
        let mut rests = KEYS.iter().filter_map(|known| key.strip_prefix(known.name));
        rests.any(|rest| {
            line.starts_with('[') || rest.trim_start().starts_with(['.', '=']) && line.contains('=')
        }) || line.contains("= [")
    })
}

impl Template {
    /// A scenario file, or a bare game, which stands for a scenario that names it.
    pub fn from_path(path: &Path) -> Result<Self> {
        let file = source::open(path, MAX_TEXT_BYTES)?;
        let lossy = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let (name, stem, extension) =
            (path.display().to_string(), lossy(path.file_stem()), lossy(path.extension()).to_lowercase());
        let inputs = Inputs::in_folder(path.parent().unwrap_or(Path::new("")));
        if !GAME_EXTENSIONS.contains(&extension.as_str()) {
            let (source, remark) = Source::read_with_remark(name.clone(), file, MAX_TEXT_BYTES)?;
            if !TEXT_EXTENSIONS.contains(&extension.as_str()) || is_scenario(&source.text) {
                return Ok(Self { remark, ..Self::new(&stem, &source, inputs)? });
            }
        }
        Self::bare(&stem, &name, &lossy(path.file_name()), &[], inputs)
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        *self = match self.parameters.come_from_outside && !self.parameters.has(name) {
            true => self.with_new_parameter(name, value)?,
            false => Self { parameters: self.parameters.with([(name, value)])?, ..self.clone() },
        };
        Ok(())
    }

    /// The `letters` are parameters, which have yet to get their values.
    fn bare(stem: &str, name: &str, file: &str, letters: &[&str], inputs: Inputs) -> Result<Self> {
        let mut text = format!("game.file = {}", toml::Value::from(file));
        text.extend(letters.iter().map(|letter| format!("\nparameters.\"{letter}\" = 0")));
        let mut template = Self::new(stem, &Source::new(name, text), inputs)?;
        template.parameters.come_from_outside = true;
        Ok(template)
    }

    /// The file is read anew, since the parameters decide which of its cells are formulas.
    fn with_new_parameter(&self, name: &str, value: &str) -> Result<Self> {
        if !is_name(name) {
            return Err(bad_name(name));
        }
        let definitions: Vec<(&str, &str)> = self.parameters.replacements().chain([(name, value)]).collect();
        let letters: Vec<&str> = definitions.iter().map(|definition| definition.0).collect();
        let file = self.file_names().next().unwrap_or_default();
        let bare = Self::bare(&self.stem, &self.root.source.name, file, &letters, self.inputs.unread())?;
        Ok(Self { parameters: bare.parameters.with(definitions)?, seed: self.seed, ..bare })
    }

    /// Any name can be set on a bare file, so a misspelt one shows only in that nothing uses it.
    pub(super) fn check_parameters_are_used(&self, root: Field) -> Result<()> {
        let (parameters, file) = (&self.parameters, root.require("game", "{}")?.require("file", "\"\"")?);
        let parsed = cached_file(file, &self.inputs)?;
        let cells = match &*parsed {
            GameFile::Sheet(sheet) => sheet.cells.entries(),
            GameFile::Gambit(_) => &[],
        };
        let mut used = FxHashSet::default();
        for node in cells.iter().chain((0..parameters.names.len()).map(|index| parameters.definition(index)))
        {
            let names = node.expression()?.map(Expr::names).unwrap_or_default();
            used.extend(names.into_iter().flat_map(|name| parameters.find(name)));
        }
        let Some(index) = (0..parameters.names.len()).find(|index| !used.contains(index)) else {
            return Ok(());
        };
        let message = format!("no payoff uses the parameter `{}`", shorten(&parameters.names[index], 60));
        Err(parameters
            .definition(index)
            .locate(Error::input(message).help("check its spelling, or leave it out")))
    }
}
