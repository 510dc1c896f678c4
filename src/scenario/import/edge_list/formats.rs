//! What a file's first lines announce: a format that egtlab does not read, or facts about its edges.

use super::reading::Direction;
use crate::error::{Error, Result};
use crate::scenario::source::Source;

const HEAD_BYTES: usize = 1 << 16;

fn head(source: &Source) -> String {
    source.text[..source.text.floor_char_boundary(HEAD_BYTES)].to_lowercase()
}

pub fn not_read(file: &str, format: &str) -> Error {
    Error::input(format!("`{file}` is in the {format} format, which egtlab does not read")).help(
        "save the graph as an edge list, with `write_edgelist` in NetworkX or `write_graph(format = \"ncol\")` in igraph",
    )
}

/// LGL has `# node`, and then a line for each of that node's neighbours, perhaps with a weight.
fn is_lgl(head: &str) -> bool {
    let (mut owners, mut neighbours) = (Vec::new(), Vec::new());
    for line in head.lines().take(1000) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["#", node] => owners.push(node),
            [node] | [node, _] if owners.last() != Some(&node) => neighbours.push(node),
            _ => return false,
        }
    }
    owners.len() > 1 && owners.iter().any(|owner| neighbours.contains(owner))
}

/// The Trivial Graph Format lists the nodes, then has a lone `#`, and then lists the edges.
fn is_tgf(head: &str) -> bool {
    let Some((nodes, edges)) = head.split_once("\n#\n") else { return false };
    let numbers = nodes.lines().map(|line| line.split_whitespace().next()?.parse::<usize>().ok());
    let labels: Vec<&str> = nodes.lines().filter_map(|line| line.split_whitespace().nth(1)).collect();
    let is_known = |end: &str| {
        end.parse().is_ok_and(|end: usize| end <= nodes.lines().count()) && !labels.contains(&end)
    };
    numbers.zip(1..).all(|(number, place)| number == Some(place))
        && edges.lines().next().is_some_and(|edge| edge.split_whitespace().take(2).all(is_known))
}

fn other_format(source: &Source) -> Option<&'static str> {
    let head = head(source);
    let is_remark = |line: &&str| line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("//");
    let lines: Vec<&str> = head.lines().map(str::trim).filter(|line| !is_remark(line)).collect();
    let first = *lines.first()?;
    let word = first.split([' ', '\t', '[', '{']).next()?;
    let packed: String = lines.iter().take(50).flat_map(|line| line.split_whitespace()).collect();
    let has_line = |start: &str| lines.iter().any(|line| line.starts_with(start));
    let is_tag = |tag: &str| first.starts_with('<') && head.contains(tag);
    let extension = source.name.rsplit_once('.').map_or(String::new(), |(_, end)| end.to_lowercase());
    let is_json = ["{\"", "[{", "[["].iter().any(|start| packed.starts_with(start));
    let formats = [
        ("GraphML", is_tag("<graphml")),
        ("GEXF", is_tag("<gexf")),
        ("XML", first.starts_with("<?xml") || first.starts_with("<!doctype")),
        (
            "GML",
            ["graph", "creator", "version"].contains(&word)
                && packed.contains("graph[")
                && !packed.contains('{'),
        ),
        (
            "Graphviz DOT",
            (["graph", "digraph", "strict"].contains(&word) || first.starts_with("/*"))
                && lines
                    .iter()
                    .take(10)
                    .any(|line| line.contains('{') && !line.contains("{}") && !line.contains("{'")),
        ),
        ("Pajek", ["*vertices", "*network", "*arcs", "*edges"].contains(&word)),
        ("VNA", first.starts_with("*node data") || first.starts_with("*tie data")),
        ("JSON", is_json),
        ("LEDA", first == "leda.graph"),
        ("GDF", first.starts_with("nodedef>")),
        ("Tulip", word == "(tlp"),
        ("UCINET DL", word == "dl" && (packed.starts_with("dln=") || has_line("data:"))),
        (
            "DIMACS",
            ["c", "p"].contains(&word)
                && ["p edge ", "p col ", "p sp ", "p max ", "p min "].into_iter().any(has_line),
        ),
        ("PGSolver", word == "parity" && first.ends_with(';')),
        ("graph6", first.starts_with(">>graph6<<") || ["g6", "graph6"].contains(&extension.as_str())),
        ("sparse6", first.starts_with(">>sparse6<<") || ["s6", "sparse6"].contains(&extension.as_str())),
        ("LGL", head.starts_with("# ") && (extension == "lgl" || is_lgl(&head))),
        ("TGF", extension == "tgf" || is_tgf(&head)),
    ];
    formats.into_iter().find_map(|(name, matches)| matches.then_some(name))
}

/// Names a graph format other than the ones in `readable`.
pub fn refuse_all_but(source: &Source, readable: &[&str]) -> Result<()> {
    match other_format(source) {
        Some(format) if readable.contains(&format) => Ok(()),
        Some("PGSolver") => Err(Error::input(format!(
            "`{}` is in PGSolver's syntax, and is not an edge list",
            source.name
        ))
        .help("such a file names the owners itself, so use it in [arena] without `player0` and `player1`")),
        Some(format) => Err(not_read(&source.name, format)),
        None => Ok(()),
    }
}

/// The facts in the banner of Matrix Market, or in the first comments of KONECT and SNAP.
#[derive(Default)]
pub struct Declared {
    pub is_matrix_market: bool,
    /// Whether the format puts the ends in the first two columns.
    pub has_ends_first: bool,
    pub direction: Direction,
    pub is_two_mode: bool,
    pub edges: Option<usize>,
}

impl Declared {
    pub fn of(source: &Source) -> Result<Self> {
        let head = head(source);
        let comments = head.lines().map(str::trim).filter(|line| !line.is_empty());
        let comments: Vec<Vec<&str>> = comments
            .take_while(|line| line.starts_with(['#', '%']))
            .map(|line| line.trim_start_matches(['#', '%']).split_whitespace().collect())
            .collect();
        let direction = |is_one_way: bool| if is_one_way { Direction::OneWay } else { Direction::BothWays };
        Ok(match comments.first().map_or(&[][..], Vec::as_slice) {
            ["matrixmarket", _, "array", ..] => {
                return Err(not_read(&source.name, "dense Matrix Market")
                    .help("save it as a sparse matrix, which has a line for each edge"));
            }
            words @ ["matrixmarket", ..] => Self {
                is_matrix_market: true,
                has_ends_first: true,
                direction: direction(words.contains(&"general")),
                ..Self::default()
            },
            [kind @ ("sym" | "asym" | "bip"), ..] if head.trim_start().starts_with('%') => Self {
                has_ends_first: true,
                direction: direction(*kind == "asym"),
                is_two_mode: *kind == "bip",
                edges: comments.get(1).and_then(|counts| counts.first()?.parse().ok()),
                ..Self::default()
            },
            words => Self {
                direction: match words {
                    [kind @ ("directed" | "undirected"), graph, ..] if graph.starts_with("graph") => {
                        direction(*kind == "directed")
                    }
                    _ => Direction::Unstated,
                },
                edges: comments.iter().find_map(|words| match words[..] {
                    ["nodes:", _, "edges:", count, ..] => count.parse().ok(),
                    _ => None,
                }),
                ..Self::default()
            },
        })
    }
}
