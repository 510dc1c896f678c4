//! The sliders and the grid that a scenario's text offers. They are found even in a text that would not run,
//! so that a slip can be mended where it was made.

use std::sync::Arc;

use serde::Serialize;

use super::ranges::{Range, Ranges};
use crate::math::Real;
use crate::report::prose;
use crate::run::{KEYS, named_files};
use crate::scenario::field::Field;
use crate::scenario::grid::is_swept;
use crate::scenario::node::{Entry, Kind, Node};
use crate::scenario::parameters::{Parameters, Scope};
use crate::scenario::schema::Shape;
use crate::scenario::source::Source;
use crate::scenario::typed::{is_formula, text_of};
use crate::scenario::{oversize, sliders};

/// More than these would not fit beside the results, and are edited in the text.
const MOST_PARAMETERS: usize = 60;
pub const MOST_STRATEGIES: usize = 12;

#[derive(Serialize)]
pub struct Controls {
    parameters: Vec<Parameter>,
    /// How many more there are.
    unlisted: usize,
    grid: Option<Grid>,
    starts: usize,
    files: Vec<String>,
}

#[derive(Serialize)]
struct Parameter {
    name: String,
    /// The comment on its line.
    about: String,
    text: String,
    /// These two are for a number that can slide.
    value: Option<f64>,
    range: Option<Range>,
    /// Why another has no slider.
    note: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Grid {
    rows: Vec<String>,
    /// Only a game of two roles has its own.
    columns: Option<Vec<String>>,
    is_resizable: bool,
    matrices: Vec<Cells>,
}

#[derive(Serialize)]
struct Cells {
    key: &'static str,
    cells: Vec<Vec<String>>,
}

const MATRICES: [&str; 2] = ["payoffs", "column_payoffs"];

fn parse(text: &str) -> Option<Arc<Node>> {
    let source = Source::new("scenario", text);
    oversize::check(&source, &KEYS).and_then(|()| Node::parse_toml(&source)).ok().map(Arc::new)
}

fn items(node: &Node) -> &[Node] {
    if let Kind::List(items) = &node.kind { items } else { &[] }
}

fn definitions(root: &Node) -> &[Entry] {
    root.get("parameters").map_or(&[], Node::entries)
}

pub fn file_names(text: &str) -> Vec<String> {
    parse(text).map(|root| named_files(&root).map(str::to_owned).collect()).unwrap_or_default()
}

impl Controls {
    /// `None` if the text is not TOML.
    pub fn of(text: &str, shown: &Ranges) -> Option<Self> {
        let root = parse(text)?;
        let initial =
            root.get("dynamics").and_then(|dynamics| dynamics.get("initial")).map_or(&[][..], items);
        Some(Self {
            parameters: parameters(&root, shown),
            unlisted: definitions(&root).len().saturating_sub(MOST_PARAMETERS),
            grid: grid(&root),
            starts: initial.iter().filter(|start| matches!(start.kind, Kind::List(_))).count(),
            files: named_files(&root).map(str::to_owned).collect(),
        })
    }
}

fn parameters(root: &Arc<Node>, shown: &Ranges) -> Vec<Parameter> {
    let all = Parameters::new(root, &KEYS).ok();
    let scope = all.as_ref().and_then(|all| all.scope(&[]).ok());
    let stated = |scope: &Scope| sliders::read(Field { node: root.get("sliders")?, scope }).ok();
    let (stated, counts) =
        (scope.as_ref().and_then(stated).unwrap_or_default(), Shape::Table(&KEYS).counts(root));
    let parameter = |(index, Entry { key: name, value: node, .. }): (usize, &Entry)| {
        let value = match &node.kind {
            Kind::Number(value) => Some(value),
            _ => scope.as_ref().map(|scope| &scope.values[index]),
        };
        let note = match value {
            _ if is_swept(root, name) => Some("The sweep runs through its values.".to_owned()),
            Some(value) if is_formula(node) => Some(format!("This formula gives {}.", prose::exact(value))),
            _ => None,
        };
        let is_counted = |count: &&Node| {
            all.as_ref().is_some_and(|all| all.depends_on(count, &[index]).is_ok_and(|is_so| is_so))
        };
        let is_whole = value.is_some_and(|value| value.is_int()) && counts.iter().any(is_counted);
        let own = stated.iter().find(|range| range.parameter == index);
        let value = value.filter(|_| note.is_none()).map(Real::float);
        Parameter {
            range: value.and_then(|value| Range::choose(value, is_whole, own, shown.get(name))),
            name: name.clone(),
            about: comment_after(node).to_owned(),
            text: text_of(node).to_owned(),
            value,
            note,
        }
    };
    definitions(root).iter().enumerate().take(MOST_PARAMETERS).map(parameter).collect()
}

fn comment_after(node: &Node) -> &str {
    let rest = node.source.text.get(node.span.end..).and_then(|rest| rest.lines().next()).unwrap_or_default();
    rest.trim_start().strip_prefix('#').unwrap_or_default().trim()
}

fn grid(root: &Node) -> Option<Grid> {
    let game = root.get("game")?;
    let names = |key: &str| {
        let list = Some(items(game.get(key)?)).filter(|list| (1..=MOST_STRATEGIES).contains(&list.len()))?;
        list.iter().map(|name| name.as_text().map(str::to_owned)).collect::<Option<Vec<_>>>()
    };
    let (rows, columns) = match game.get("strategies") {
        Some(_) => (names("strategies")?, None),
        None => (names("rows")?, Some(names("columns")?)),
    };
    let width = columns.as_ref().unwrap_or(&rows).len();
    let matrix = |key: &'static str| {
        let lines = items(game.get(key)?);
        let fits = lines.len() == rows.len() && lines.iter().all(|line| items(line).len() == width);
        let cells =
            lines.iter().map(|line| items(line).iter().map(|cell| text_of(cell).to_owned()).collect());
        fits.then(|| Cells { key, cells: cells.collect() })
    };
    let present = MATRICES.into_iter().filter(|key| game.get(key).is_some());
    let matrices = present.map(matrix).collect::<Option<Vec<_>>>().filter(|found| !found.is_empty())?;
    // Repeated play is built on a game of exactly two moves.
    Some(Grid { rows, columns, is_resizable: root.get("repeated").is_none(), matrices })
}

/// The control that holds the byte at `offset`, as in `parameters.R` or `payoffs.0.1`.
pub fn at(text: &str, offset: usize) -> Option<String> {
    let root = parse(text)?;
    let holds = |node: &Node| node.span.contains(&offset);
    if let Some(entry) = definitions(&root).iter().find(|entry| holds(&entry.value)) {
        return Some(format!("parameters.{}", entry.key));
    }
    MATRICES.into_iter().find_map(|key| {
        let lines = items(root.get("game")?.get(key)?);
        let row = lines.iter().position(holds)?;
        Some(format!("{key}.{row}.{}", items(&lines[row]).iter().position(holds)?))
    })
}
