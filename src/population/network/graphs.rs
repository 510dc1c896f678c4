//! The graphs that a population can live on. All are undirected and simple.

use rand::RngExt;
use rustc_hash::FxHashSet;

use crate::control::Control;
use crate::error::Result;
use crate::graph::arena::Adjacency;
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

    pub fn graph(&self) -> Adjacency {
        let offsets = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        let mut graph = Adjacency::default();
        for (y, x) in (0..self.height).flat_map(|y| (0..self.width).map(move |x| (y, x))) {
            let neighbour = |&(dx, dy): &(isize, isize)| {
                Some(
                    (self.shifted(y, dy, self.height)? * self.width + self.shifted(x, dx, self.width)?)
                        as u32,
                )
            };
            graph
                .items
                .extend(offsets[..if self.has_diagonals { 8 } else { 4 }].iter().filter_map(neighbour));
            graph.close();
        }
        graph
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
pub fn undirected(size: usize, edges: &[(u32, u32)]) -> Adjacency {
    Adjacency::from_pairs(size, edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]))
}

/// The degree must be below the size, and their product even.
pub fn generate(
    family: Family,
    size: u32,
    degree: u32,
    generator: &mut Generator,
    control: &Control,
) -> Result<Adjacency> {
    let ring = |size: u32, degree: u32| {
        let across = (0..size / 2 * (degree % 2)).map(move |u| (u, u + size / 2));
        (0..size)
            .flat_map(move |u| (1..=degree / 2).map(move |step| (u, (u + step) % size)))
            .chain(across)
            .collect::<Vec<_>>()
    };
    let mut edges =
        if family == Family::BarabasiAlbert { ring(degree / 2 + 1, degree / 2) } else { ring(size, degree) };
    if family == Family::RandomRegular {
        // Exchanging the ends of two edges keeps every degree, and tends to the uniform distribution.
        let key = |(u, v): (u32, u32)| (u.min(v), u.max(v));
        let mut present: FxHashSet<(u32, u32)> = edges.iter().copied().map(key).collect();
        for _ in 0..EXCHANGES_PER_EDGE * edges.len() + 1000 {
            control.check()?;
            let (i, j) = (generator.random_range(0..edges.len()), generator.random_range(0..edges.len()));
            let ((a, b), (c, d)) =
                (edges[i], if generator.random() { edges[j] } else { (edges[j].1, edges[j].0) });
            if a != d && c != b && !present.contains(&key((a, d))) && !present.contains(&key((c, b))) {
                for (index, new) in [(i, (a, d)), (j, (c, b))] {
                    present.remove(&key(std::mem::replace(&mut edges[index], new)));
                    present.insert(key(new));
                }
            }
        }
    }
    if family == Family::BarabasiAlbert {
        let mut chosen_by = vec![0; size as usize];
        for newcomer in degree / 2 + 1..size {
            control.check()?;
            let known = edges.len();
            while edges.len() < known + degree as usize / 2 {
                // A random end of a random edge is a node drawn in proportion to its degree.
                let edge = edges[generator.random_range(0..known)];
                let host = if generator.random() { edge.0 } else { edge.1 };
                if std::mem::replace(&mut chosen_by[host as usize], newcomer) != newcomer {
                    edges.push((newcomer, host));
                }
            }
        }
    }
    Ok(undirected(size as usize, &edges))
}

pub fn is_connected(graph: &Adjacency) -> bool {
    let mut parts = crate::math::partition::Partition::new(graph.len());
    graph.pairs().for_each(|(u, v)| parts.join(u as usize, v as usize));
    parts.classes().iter().all(|&class| class == 0)
}
