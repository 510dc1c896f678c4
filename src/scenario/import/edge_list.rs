//! A graph as a list of edges: CSV with or without a header, or as NetworkX writes it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::sheet::{self, Row};
use crate::error::{Error, Place, Result};
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, Shape, key};
use crate::scenario::source::{Inputs, Source};

const MAX_BYTES: u64 = 512 << 20;
const HEADERS: [[&str; 2]; 8] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["source", "destination"],
    ["node1", "node2"],
    ["node_1", "node_2"],
    ["tail", "head"],
    ["start", "end"],
];

pub const HEADER_KEY: Key = key(
    "header",
    Shape::Flag,
    "whether the edge list's first row names its columns, where that is not plain",
);

pub type NameSet = IndexSet<String, FxBuildHasher>;

pub struct EdgeList {
    /// In order of first appearance.
    pub names: NameSet,
    pub edges: Vec<(u32, u32)>,
    /// The line on which each name first stands.
    pub lines: Vec<usize>,
    pub has_more_columns: bool,
}

/// The text without comments and NetworkX's `{attributes}`, on the same lines, and whether it had attributes.
/// A tuple such as `(0, 1)` is put in quotes, which keeps it one name.
fn without_remarks(source: &Source) -> Result<(Source, bool)> {
    let (mut text, mut has_attributes) = (String::with_capacity(source.text.len()), false);
    for (number, line) in (1..).zip(source.text.lines()) {
        let is_plain = !line.contains('"');
        let line = if line.trim_start().starts_with(['#', '%']) { "" } else { line };
        let line = line.split_once(" # ").filter(|_| is_plain).map_or(line, |(edge, _)| edge);
        let (edge, attributes) =
            line.split_once('{').filter(|_| line.trim_end().ends_with('}')).unwrap_or((line, ""));
        has_attributes |= attributes.trim().len() > 1;
        if is_plain && edge.starts_with('(') {
            text += &edge.replace('(', "\"(").replace(')', ")\"");
        } else if !attributes.is_empty()
            && !edge.contains([',', ';', '\t', '"'])
            && edge.split_whitespace().count() > 2
        {
            return Err(Error::input(
                "the names on this line have spaces, so it is not plain where one ends",
            )
            .help("write the list with commas or tabs between the names")
            .at(|| Place::new(&source.name, line, number, 0..edge.len())));
        } else {
            text += edge;
        }
        text.push('\n');
    }
    Ok((Source { name: source.name.clone(), text }, has_attributes))
}

/// A column of floats writes the node 2 as `2.0`.
fn plain_name(name: &str) -> &str {
    name.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(name)
}

fn named_columns(row: &Row) -> Option<[usize; 2]> {
    let find = |word: &str| row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(word));
    HEADERS.iter().find_map(|[from, to]| Some([find(from)?, find(to)?]))
}

fn parse(source: &Source, has_header: Option<bool>) -> Result<EdgeList> {
    let (source, has_more_columns) = without_remarks(source)?;
    let is_of_tuples = source.text.trim_start().starts_with("\"(") && source.text.contains(")\" \"(");
    let delimiter = if is_of_tuples { b' ' } else { sheet::likely_delimiter(&source) };
    let rows =
        || sheet::rows(&source, delimiter).skip_while(|row| row.as_ref().is_ok_and(|row| row.filled() < 2));
    let fault = |row: &Row, message: &str, help: &str| {
        Error::input(message).help(help).at(|| source.place(row.span.clone()))
    };
    let Some(first) = rows().next().transpose()? else {
        return Err(Error::input(format!("`{}` holds no edge", source.name))
            .help("write the two ends of an edge on each line"));
    };
    let is_of_bits = |row: &Row| {
        row.cells.len() > 2 && row.cells.iter().skip(1).all(|cell| ["0", "1"].contains(&plain_name(cell)))
    };
    if rows().skip(1).flatten().all(|row| is_of_bits(&row))
        && (0..=1).contains(&(rows().count() as isize - first.filled() as isize))
    {
        return Err(fault(
            &first,
            "this looks like an adjacency matrix",
            "save the graph as a list of edges, one to a line",
        ));
    }
    let named = rows().take(5).flatten().enumerate().find_map(|(k, row)| Some((k + 1, named_columns(&row)?)));
    let (skipped, columns) = match (has_header, named) {
        (Some(false), _) => (0, [0, 1]),
        // R leaves the corner above its row names out, and pandas leaves it empty.
        (_, Some((skipped, columns))) => {
            let widths: Vec<usize> =
                rows().skip(skipped - 1).take(2).flatten().map(|row| row.cells.len()).collect();
            (skipped, columns.map(|column| column + usize::from(widths.last() > widths.first())))
        }
        _ if first.cells[0].is_empty() => (1, [1, 2]),
        (Some(true), None) => (1, [0, 1]),
        (None, None)
            if rows()
                .skip(1)
                .flatten()
                .any(|row| row.cells.iter().take(2).any(|cell| first.cells[..2].contains(cell))) =>
        {
            (0, [0, 1])
        }
        (None, None) => {
            let is_numbered =
                |row: &Row| row.cells.iter().take(2).all(|cell| plain_name(cell).parse::<i64>().is_ok());
            match (is_numbered(&first), rows().skip(1).flatten().all(|row| is_numbered(&row))) {
                (false, true) if rows().nth(1).is_some() => (1, [0, 1]),
                (true, _) | (_, true) => (0, [0, 1]),
                _ => {
                    let help = "add `header = true` or `header = false` beside `file`";
                    return Err(fault(
                        &first,
                        "this row may be a header or an edge, since its names appear nowhere else",
                        help,
                    ));
                }
            }
        }
    };
    let mut list =
        EdgeList { names: NameSet::default(), edges: Vec::new(), lines: Vec::new(), has_more_columns };
    let (mut line, mut counted) = (1, 0);
    for row in rows().skip(skipped) {
        let row = row?;
        line += source.text.as_bytes()[counted..row.span.start].iter().filter(|&&byte| byte == b'\n').count();
        counted = row.span.start;
        let [Some(from), Some(to)] =
            columns.map(|column| row.cells.get(column).filter(|cell| !cell.is_empty()))
        else {
            return Err(fault(
                &row,
                "this row names only one end of an edge, which would leave a node isolated",
                "name both ends, or remove the row",
            ));
        };
        let mut index = |name: &str| {
            list.names.get_index_of(name).unwrap_or_else(|| list.names.insert_full(name.to_owned()).0) as u32
        };
        list.edges.push((index(plain_name(from)), index(plain_name(to))));
        list.lines.resize(list.names.len(), line);
        list.has_more_columns |= row.cells.len() > columns[0].max(columns[1]) + 1;
    }
    Ok(list)
}

impl EdgeList {
    /// Points an error at the line where a node first appears.
    pub fn locate(&self, node: usize, file: &str, error: Error) -> Error {
        let name = &self.names[node];
        error.at(|| Place::new(file, name, self.lines[node], 0..name.len()))
    }
}

/// Reads the `file` of a table, which may have a `header` key.
pub fn read(
    table: Field,
    file: Field,
    inputs: &Inputs,
    warnings: &mut Vec<String>,
) -> Result<std::sync::Arc<EdgeList>> {
    let (name, has_header) = (file.text()?, table.optional("header", Field::flag)?);
    let list = inputs
        .cached(name, || parse(&*inputs.source(name, MAX_BYTES)?, has_header))
        .map_err(|error| file.locate(error))?;
    if list.has_more_columns {
        warnings.push(format!(
            "`{name}` has more than the two ends of each edge; weights and other columns are not used"
        ));
    }
    Ok(list)
}
