//! A game file that is run by itself, and stands for a scenario that names it.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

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

/// The text of the scenario at `path`, with any remark on its encoding, or `None` if the file is a bare game.
pub fn read_scenario(path: &Path, contents: impl Read) -> Result<Option<(Arc<Source>, Option<String>)>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if GAME_EXTENSIONS.contains(&extension.as_str()) {
        return Ok(None);
    }
    let read = Source::read_with_remark(path.display().to_string(), contents, MAX_TEXT_BYTES)?;
    Ok((!TEXT_EXTENSIONS.contains(&extension.as_str()) || is_scenario(&read.0.text)).then_some(read))
}

impl Template {
    /// A scenario file, or a bare game, which stands for a scenario that names it.
    pub fn from_path(path: &Path) -> Result<Self> {
        let lossy = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let (stem, inputs) =
            (lossy(path.file_stem()), Inputs::in_folder(path.parent().unwrap_or(Path::new(""))));
        match read_scenario(path, source::open(path, MAX_TEXT_BYTES)?)? {
            Some((source, remark)) => Ok(Self { remark, ..Self::new(&stem, &source, inputs)? }),
            None => Self::bare(&stem, &path.display().to_string(), &lossy(path.file_name()), &[], inputs),
        }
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
