//! The graphs that a population can live on. All are undirected and simple.

use rand::RngExt;
use rustc_hash::FxHashSet;

use crate::control::Control;
use crate::engines::graph::arena::Adjacency;
use crate::engines::graph::stretches::{self, STRETCH};
use crate::error::Result;
use crate::math::random::Generator;

/// Each edge of a regular graph is exchanged about this many times over.
const EXCHANGES_PER_EDGE: usize = 5;
const CELLS_PER_BAND: usize = 1 << 16;

/// Cells are numbered by rows. One that wraps is at least 3 by 3.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub width: usize,
    pub height: usize,
    pub has_diagonals: bool,
    pub wraps: bool,
}

impl Lattice {
    pub fn neighbours(&self) -> usize {
        if self.has_diagonals { 8 } else { 4 }
    }

    pub fn centre(&self) -> usize {
        self.height / 2 * self.width + self.width / 2
    }

    /// The row or column `offset` away, if there is one.
    pub fn shifted(&self, place: usize, offset: isize, length: usize) -> Option<usize> {
        let moved = place as isize + offset;
        (self.wraps || (0..length as isize).contains(&moved))
            .then(|| moved.rem_euclid(length as isize) as usize)
    }

    /// Fills the extra cell at each end of a row: from the other end, or with what stands for `outside`.
    #[inline(always)]
    pub fn close_ends<T: Copy>(&self, row: &mut [T], outside: T) {
        let width = self.width;
        (row[0], row[width + 1]) = if self.wraps { (row[width], row[1]) } else { (outside, outside) };
    }

    /// Copies the row `offset` away from `first`, with its extra cells.
    #[inline(always)]
    pub fn load_row(&self, cells: &[u8], first: usize, offset: isize, row: &mut [u8], outside: u8) {
        match self.shifted(first, offset, self.height) {
            Some(y) => row[1..=self.width].copy_from_slice(&cells[y * self.width..][..self.width]),
            None => row.fill(outside),
        }
        self.close_ends(row, outside);
    }

    /// How many rows one thread updates at a time.
    pub fn rows_per_band(&self) -> usize {
        CELLS_PER_BAND.div_ceil(self.width).max(16)
    }

    pub fn graph(&self, control: &Control) -> Result<Adjacency> {
        let offsets = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        let offsets = &offsets[..self.neighbours()];
        let (mut graph, size) = (Adjacency::default(), self.width * self.height);
        graph.items.reserve(size * offsets.len());
        let cells = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (y, x)));
        stretches::each(cells, &control.task("building the lattice", size as u64), |(y, x)| {
            let neighbour = |&(dx, dy): &(isize, isize)| {
                Some(
                    (self.shifted(y, dy, self.height)? * self.width + self.shifted(x, dx, self.width)?)
                        as u32,
                )
            };
            graph.items.extend(offsets.iter().filter_map(neighbour));
            graph.close();
        })?;
        Ok(graph)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// Each node is joined to its nearest on a circle; with all of them, the complete graph.
    Ring,
    RandomRegular,
    BarabasiAlbert,
}

/// The edges must be distinct, and none a loop.
pub fn undirected(size: usize, edges: &[(u32, u32)], control: &Control) -> Result<Adjacency> {
    Adjacency::from_pairs(size, edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]), control)
}

/// The degree must be below the size, and their product even.
pub fn generate(
    family: Family,
    size: u32,
    degree: u32,
    generator: &mut Generator,
    control: &Control,
) -> Result<Adjacency> {
    let edges = match family {
        Family::Ring => ring(size, degree, control)?,
        Family::RandomRegular => shuffled(ring(size, degree, control)?, generator, control)?,
        Family::BarabasiAlbert => barabasi_albert(size, degree / 2, generator, control)?,
    };
    undirected(size as usize, &edges, control)
}

fn ring(size: u32, degree: u32, control: &Control) -> Result<Vec<(u32, u32)>> {
    let around = (0..size).flat_map(|u| (1..=degree / 2).map(move |step| (u, (u + step) % size)));
    let across = (0..size / 2 * (degree % 2)).map(|u| (u, u + size / 2));
    let count = size as usize * degree as usize / 2;
    let mut edges = Vec::with_capacity(count);
    stretches::each(around.chain(across), &control.task("laying the edges", count as u64), |edge| {
        edges.push(edge)
    })?;
    Ok(edges)
}

/// A set of edges in parts of [`STRETCH`] or so, since rebuilding one huge table cannot be interrupted.
struct EdgeSet(Vec<FxHashSet<(u32, u32)>>);

impl EdgeSet {
    fn new(edges: &[(u32, u32)], control: &Control) -> Result<Self> {
        let parts = edges.len().div_ceil(STRETCH).next_power_of_two();
        let mut set = Self(Vec::new());
        set.0.resize_with(parts, || {
            FxHashSet::with_capacity_and_hasher(edges.len() / parts, Default::default())
        });
        let task = control.task("listing the edges", edges.len() as u64);
        stretches::each(edges.iter(), &task, |&edge| set.insert(edge))?;
        Ok(set)
    }

    /// The part that holds an edge, and the edge as it is held.
    fn find(&mut self, (u, v): (u32, u32)) -> (&mut FxHashSet<(u32, u32)>, (u32, u32)) {
        let (key, last) = ((u.min(v), u.max(v)), self.0.len() - 1);
        (&mut self.0[key.0 as usize & last], key)
    }

    fn contains(&mut self, edge: (u32, u32)) -> bool {
        let (part, key) = self.find(edge);
        part.contains(&key)
    }

    fn insert(&mut self, edge: (u32, u32)) {
        let (part, key) = self.find(edge);
        part.insert(key);
    }

    fn remove(&mut self, edge: (u32, u32)) {
        let (part, key) = self.find(edge);
        part.remove(&key);
    }
}

/// Exchanging the ends of two edges keeps every degree, and tends to the uniform distribution.
fn shuffled(
    mut edges: Vec<(u32, u32)>,
    generator: &mut Generator,
    control: &Control,
) -> Result<Vec<(u32, u32)>> {
    let (mut present, exchanges) = (EdgeSet::new(&edges, control)?, EXCHANGES_PER_EDGE * edges.len() + 1000);
    stretches::each(0..exchanges, &control.task("shuffling the edges", exchanges as u64), |_| {
        let (i, j) = (generator.random_range(0..edges.len()), generator.random_range(0..edges.len()));
        let ((a, b), (c, d)) =
            (edges[i], if generator.random() { edges[j] } else { (edges[j].1, edges[j].0) });
        if a != d && c != b && !present.contains((a, d)) && !present.contains((c, b)) {
            for (index, new) in [(i, (a, d)), (j, (c, b))] {
                present.remove(std::mem::replace(&mut edges[index], new));
                present.insert(new);
            }
        }
    })?;
    Ok(edges)
}

/// Each newcomer joins `links` of the earlier nodes.
fn barabasi_albert(
    size: u32,
    links: u32,
    generator: &mut Generator,
    control: &Control,
) -> Result<Vec<(u32, u32)>> {
    let (mut edges, mut chosen_by) = (ring(links + 1, links, control)?, vec![0; size as usize]);
    let newcomers = (size - links - 1) as usize;
    let task = control.task("attaching the nodes", newcomers as u64);
    stretches::in_stretches(newcomers, STRETCH.div_ceil(links as usize), &task, |stretch| {
        for newcomer in stretch.map(|index| index as u32 + links + 1) {
            let known = edges.len();
            while edges.len() < known + links as usize {
                // A random end of a random edge is a node drawn in proportion to its degree.
                let edge = edges[generator.random_range(0..known)];
                let host = if generator.random() { edge.0 } else { edge.1 };
                if std::mem::replace(&mut chosen_by[host as usize], newcomer) != newcomer {
                    edges.push((newcomer, host));
                }
            }
        }
    })?;
    Ok(edges)
}

pub fn is_connected(graph: &Adjacency, control: &Control) -> Result<bool> {
    let (mut is_reached, mut reached) = (vec![false; graph.len()], vec![0]);
    is_reached[0] = true;
    let (task, mut done) = (control.task("checking that the graph is connected", graph.len() as u64), 0);
    while done < reached.len() && reached.len() < graph.len() {
        let (first, mut edges) = (done, 0);
        while done < reached.len() && edges < STRETCH {
            for &other in graph.of(reached[done] as usize) {
                if !std::mem::replace(&mut is_reached[other as usize], true) {
                    reached.push(other);
                }
                edges += 1;
            }
            done += 1;
        }
        task.advance((done - first) as u64)?;
    }
    Ok(reached.len() == graph.len())
}
