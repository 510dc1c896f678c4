//! From text to a template, and from a template to the checked values of one run.

pub mod adaptive;
pub mod analysis;
pub mod arena;
pub mod board;
mod bundle;
mod charts;
pub mod coup;
pub mod dynamics;
pub mod examples;
pub mod field;
mod game;
mod group;
mod import;
pub mod json_schema;
pub mod network;
pub mod node;
pub mod parameters;
pub mod population;
pub mod repeated;
mod schema;
pub mod source;
pub mod sweep;
pub mod symbolic;
mod tree;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use field::Field;
use node::{Kind, Node};
use parameters::{Parameters, Scope};
use schema::{Key, Shape, key};
use sha2::{Digest, Sha256};
use source::{Inputs, MAX_TEXT_BYTES, Source};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::graph::tree::Tree;
use crate::math::Q;
use crate::report::chart::ChartStyle;
use crate::report::{FORMAT, newer_format};

const KEYS: &[Key] = &[
    key("format", Shape::Number, "the version of the scenario format: 1"),
    key("title", Shape::Text, "the heading of the summary, the page and the charts"),
    key("description", Shape::Text, "a paragraph under the title"),
    key("seed", Shape::Number, "makes random results repeatable; left out, one is drawn and reported"),
    key("parameters", Shape::Map(&Shape::Number), "named numbers and expressions, as in R = 2"),
    key("game", Shape::Table(game::KEYS), "a two-player game"),
    key("repeated", Shape::Table(repeated::KEYS), "repeated play of a 2x2 game"),
    key("group", Shape::Table(group::KEYS), "a game of many players, in place of [game]"),
    key("trait", Shape::Table(adaptive::KEYS), "a continuous strategy"),
    key("analysis", Shape::Table(analysis::KEYS), "the exact analysis, which runs by default"),
    key("dynamics", Shape::Table(dynamics::KEYS), "an infinite population over time"),
    key("population", Shape::Table(population::KEYS), "a finite, well-mixed population"),
    key("network", Shape::Table(network::KEYS), "a population on a lattice or a graph"),
    key("arena", Shape::Table(arena::KEYS), "a reachability game on a graph"),
    key("tree", Shape::Table(tree::KEYS), "a game tree for minimax"),
    key("board", Shape::Table(board::KEYS), "a board game to solve"),
    key("coup", Shape::Table(coup::KEYS), "the endgame of the card game Coup"),
    key("sweep", Shape::Table(sweep::KEYS), "runs the whole scenario over a grid of parameters"),
    key("charts", Shape::Table(charts::KEYS), "the look of the charts"),
    key("expect", Shape::Map(&Shape::Anything), "values that the report must have"),
];

/// The tables that describe something to solve.
const SUBJECTS: &[&str] = &["game", "group", "trait", "arena", "tree", "board", "coup"];
/// The tables that act on a game.
const NEED_A_GAME: &[&str] = &["analysis", "dynamics", "population", "network"];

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
}

/// The values of one run. None of them can be invalid.
pub struct Checked<'a> {
    pub root: Field<'a>,
    inputs: &'a Inputs,
    pub game: Option<Game>,
    pub repeated: Option<repeated::RepeatedPlay>,
    pub continuous: Option<adaptive::TraitRequest>,
    pub analysis: analysis::AnalysisRequest<'a>,
    pub dynamics: Option<dynamics::DynamicsRequest>,
    pub population: Option<population::PopulationRequest<'a>>,
    pub network: Option<network::NetworkRequest>,
    pub arena: Option<arena::ArenaRequest>,
    pub tree: Option<Tree>,
    pub board: Option<board::BoardRequest<'a>>,
    pub coup: Option<coup::CoupRequest>,
    pub warnings: Vec<String>,
}

impl Template {
    pub fn new(stem: &str, source: &Arc<Source>, inputs: Inputs) -> Result<Self> {
        let root = Arc::new(Node::parse_toml(source)?);
        check_format(&root)?;
        Shape::Table(KEYS).check(&root, KEYS, "")?;
        let stem = if stem.trim_matches('.').is_empty() { "scenario" } else { stem }.to_owned();
        Ok(Self { stem, parameters: Parameters::new(&root)?, root, inputs: Arc::new(inputs), seed: None })
    }

    /// A scenario file, or a bare game, which stands for a scenario that names it.
    pub fn from_path(path: &Path) -> Result<Self> {
        let file = source::open(path, MAX_TEXT_BYTES)?;
        let lossy = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let source = match lossy(path.extension()).to_lowercase().as_str() {
            "csv" | "tsv" | "nfg" => Source::new(
                path.display().to_string(),
                format!("game.file = {}", toml::Value::from(lossy(path.file_name()))),
            ),
            _ => Source::read(path.display().to_string(), file, MAX_TEXT_BYTES)?,
        };
        Self::new(
            &lossy(path.file_stem()),
            &source,
            Inputs::in_folder(path.parent().unwrap_or(Path::new(""))),
        )
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.parameters = self.parameters.with([(name, value)])?;
        Ok(())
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

    /// The files that the scenario names.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        let tables = self
            .root
            .entries()
            .iter()
            .filter(|entry| !["parameters", "expect"].contains(&entry.key.as_str()));
        tables.filter_map(|entry| entry.value.get("file")?.as_text())
    }

    /// A hash of all that the results depend on, but the seed.
    pub fn fingerprint(&self) -> Result<String> {
        let mut hasher = Sha256::new();
        let mut feed = |bytes: &[u8]| {
            hasher.update((bytes.len() as u64).to_le_bytes());
            hasher.update(bytes);
        };
        feed(self.root.source.text.as_bytes());
        self.parameters.replacements().for_each(|(name, value)| feed(format!("{name}={value}").as_bytes()));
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

    pub fn style(&self, scope: &Scope) -> Result<ChartStyle> {
        Ok(self.field(scope).optional("charts", charts::read)?.unwrap_or_default())
    }

    pub fn bind<'a>(&'a self, scope: &'a Scope<'a>) -> Result<Checked<'a>> {
        let root = self.field(scope);
        let mut warnings = Vec::new();
        if root.get("game").is_none() {
            root.forbid(&["repeated"], "needs a [game] of two strategies")
                .map_err(|error| error.help("add one, or remove this table"))?;
        }
        if root.get("game").or(root.get("group")).is_none() {
            root.forbid(NEED_A_GAME, "acts on a [game] or a [group], and the scenario has neither")
                .map_err(|error| error.help("add one, or remove this table"))?;
        }
        if !SUBJECTS.iter().any(|table| root.get(table).is_some()) {
            let help =
                format!("add one of [{}]; `egtlab new hawk-dove` writes an example", SUBJECTS.join("], ["));
            return Err(root.error("the scenario has no game", help));
        }
        let (game, repeated) = match root.get("game") {
            Some(table) => {
                root.forbid(&["group"], "cannot stand beside [game]: a scenario has one game")?;
                game::read(table, root.get("repeated"), &self.inputs, &mut warnings)
                    .map(|(game, play)| (Some(game), play))?
            }
            None => (root.optional("group", group::read)?.map(Game::Group), None),
        };
        let mut checked = Checked {
            root,
            inputs: &self.inputs,
            game,
            repeated,
            continuous: root.optional("trait", adaptive::read)?,
            analysis: analysis::AnalysisRequest::default(),
            dynamics: None,
            population: None,
            network: None,
            arena: root.optional("arena", |table| arena::read(table, &self.inputs, &mut warnings))?,
            tree: root.optional("tree", tree::read)?,
            board: root.optional("board", board::read)?,
            coup: root.optional("coup", coup::read)?,
            warnings,
        };
        let (Some(game), warnings) = (&checked.game, &mut checked.warnings) else {
            return Ok(checked);
        };
        checked.analysis =
            root.optional("analysis", |table| analysis::read(table, game, warnings))?.unwrap_or_default();
        checked.dynamics = root.optional("dynamics", |table| dynamics::read(table, game, warnings))?;
        checked.population = root.optional("population", |table| population::read(table, game))?;
        checked.network =
            root.optional("network", |table| network::read(table, game, &self.inputs, warnings))?;
        Ok(checked)
    }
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
