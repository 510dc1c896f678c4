//! The shape of a lattice.

use crate::control::Control;
use crate::engines::graph::arena::Adjacency;
use crate::engines::graph::stretches;
use crate::error::Result;

const CELLS_PER_BAND: usize = 1 << 16;

/// Which of the cells around a cell are its neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Neighbourhood {
    VonNeumann = 4,
    /// Each row stands half a cell further right than the row before it.
    Hexagonal = 6,
    Moore = 8,
}

/// Cells are numbered by rows. One that wraps is at least 3 by 3.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub width: usize,
    pub height: usize,
    pub neighbourhood: Neighbourhood,
    pub wraps: bool,
}

impl Lattice {
    pub fn neighbours(&self) -> usize {
        self.neighbourhood as usize
    }

    pub fn has_diagonals(&self) -> bool {
        self.neighbourhood == Neighbourhood::Moore
    }

    pub fn centre(&self) -> usize {
        self.height / 2 * self.width + self.width / 2
    }

    /// The row or column `offset` away, if there is one.
    pub fn shifted(&self, place: usize, offset: isize, length: usize) -> Option<usize> {
        let moved = place as isize + offset;
        if (0..length as isize).contains(&moved) {
            return Some(moved as usize);
        }
        self.wraps.then(|| moved.rem_euclid(length as isize) as usize)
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

    pub fn adjacency(&self, control: &Control) -> Result<Adjacency> {
        let offsets = [(0, -1), (-1, 0), (1, 0), (0, 1), (1, -1), (-1, 1), (-1, -1), (1, 1)];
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
