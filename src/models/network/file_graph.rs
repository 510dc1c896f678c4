//! The graph of a `[network]` from an edge list: without direction, loops or repeated edges.

use std::sync::Arc;

use crate::control::Control;
use crate::engines::graph::arena::Adjacency;
use crate::engines::graph::stretches;
use crate::error::{Error, Result};
use crate::report::prose;
use crate::scenario::import::edge_list::{Direction, EdgeList, Reading};

pub struct FileGraph {
    pub graph: Arc<Adjacency>,
    pub reading: Reading,
    pub loops: usize,
    /// The edges that were listed before, in either direction.
    pub repeats: usize,
}

/// The number of each node that has an edge to another. One that has only a loop is left out, with a warning.
fn number_nodes(list: &EdgeList, warnings: &mut Vec<String>, control: &Control) -> Result<Vec<Option<u32>>> {
    let (mut has_loop, mut has_neighbour) = (vec![false; list.names.len()], vec![false; list.names.len()]);
    let task = control.task("building the graph", list.edges.len() as u64);
    stretches::each(list.edges.iter(), &task, |&(u, v)| {
        let marks = if u == v { &mut has_loop } else { &mut has_neighbour };
        (marks[u as usize], marks[v as usize]) = (true, true);
    })?;
    let lonely = || (0..list.names.len()).filter(|&node| !has_neighbour[node]);
    if let Some(node) = lonely().find(|&node| !has_loop[node]) {
        let message =
            format!("the node `{}` is isolated, and has nobody to play", prose::name(&list.names[node]));
        return Err(list.locate(node, Error::input(message).help("join it to another, or remove it")));
    }
    if lonely().next().is_some() {
        warnings.push(format!(
            "a node whose only edge leads to itself has nobody to play, and is left out: {}",
            prose::joined(lonely().map(|node| format!("`{}`", prose::name(&list.names[node]))), ", ")
        ));
    }
    let mut numbers = 0..;
    Ok(has_neighbour.iter().map(|&is_kept| if is_kept { numbers.next() } else { None }).collect())
}

impl FileGraph {
    pub fn new(list: EdgeList, most_nodes: usize, control: &Control) -> Result<Self> {
        let mut reading = list.reading.clone();
        let numbers = number_nodes(&list, &mut reading.warnings, control)?;
        let size = numbers.iter().flatten().count();
        if size == 0 {
            return Err(Error::input(format!(
                "every edge in `{}` leads from a node to itself",
                reading.file
            ))
            .help("write two different nodes on each line, or choose other `columns`"));
        }
        if size > most_nodes {
            return Err(Error::limit("the size of this graph", format!("{most_nodes} nodes")));
        }
        // The last bit of a neighbour tells whether the edge was listed as coming from it.
        let edges = list.edges.iter().filter(|(u, v)| u != v);
        let edges = edges.filter_map(|&(u, v)| numbers[u as usize].zip(numbers[v as usize]));
        let mut listed =
            Adjacency::from_pairs(size, edges.flat_map(|(u, v)| [(u, 2 * v), (v, 2 * u + 1)]), control)?;
        let (mut graph, mut one_way) = (Adjacency::default(), 0);
        let task = control.task("building the graph", size as u64);
        stretches::each(listed.starts.windows(2), &task, |span| {
            let around = &mut listed.items[span[0] as usize..span[1] as usize];
            around.sort_unstable();
            for same in around.chunk_by(|a, b| a / 2 == b / 2) {
                graph.items.push(same[0] / 2);
                one_way += usize::from(same[0] == same[same.len() - 1]);
            }
            graph.close();
        })?;
        let (kept, one_way) = (graph.items.len() / 2, one_way / 2);
        let loops = list.edges.len() - listed.items.len() / 2;
        if loops > 0 {
            reading.warnings.push(
                "edges from a node to itself are left out; `self_play = true` lets every node play itself"
                    .to_owned(),
            );
        }
        let has_direction = match reading.direction {
            Direction::OneWay => one_way > 0,
            Direction::Unstated => 0 < one_way && one_way < kept,
            Direction::BothWays => false,
        };
        if has_direction {
            reading.warnings.push(format!(
                "the edges in `{}` seem to have a direction, and {one_way} of the {kept} are listed one way only; on a network, every edge works both ways",
                reading.file
            ));
        }
        Ok(Self { graph: Arc::new(graph), reading, loops, repeats: list.edges.len() - loops - kept })
    }
}
