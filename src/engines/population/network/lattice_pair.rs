//! Imitate-best on a lattice, for two strategies. A payoff then depends only on a cell's strategy and on how
//! many around it play the second, so its rank among all such payoffs fits a byte, and a byte shuffle finds it.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};
use rayon::prelude::*;

use super::grid::Lattice;
use super::parts::Pause;
use crate::error::Result;
use crate::math::Matrix;

const LANES: usize = 32;
const CACHE_LINE: usize = 64;
/// A cell and its neighbours.
const MOST_AROUND: usize = 9;
/// A band is small enough for the processor's nearest caches, and its columns can be counted in bytes.
const CELLS_PER_BAND: usize = 40_000;
const BAND_ROWS: [usize; 2] = [16, u8::MAX as usize];
/// Any stretch of this is a mask for the first cells of a vector.
const ONES_THEN_ZEROS: [[u8; LANES]; 2] = [[1; LANES], [0; LANES]];

/// By the number of cells around, the own strategy, and how many of those cells play the second: twice the
/// payoff's rank from 1, plus the own strategy. Zero is left for the cells beyond the edge.
type Keys = [[[u8; 16]; 2]; MOST_AROUND + 1];

fn keys(a: &Matrix<i64>, self_play: bool) -> Keys {
    let cases = || {
        (1..=MOST_AROUND).flat_map(|around| {
            (0..2).flat_map(move |own| (own..around + own).map(move |seconds| (around, own, seconds)))
        })
    };
    let payoff = |(around, own, seconds): (usize, usize, usize)| {
        let total = a[(own, 0)] * (around - seconds) as i64 + a[(own, 1)] * seconds as i64;
        if self_play { total } else { total - a[(own, own)] }
    };
    let mut sorted: Vec<i64> = cases().map(payoff).collect();
    sorted.sort_unstable();
    let mut keys = Keys::default();
    for case @ (around, own, seconds) in cases() {
        let rank = 1 + sorted.partition_point(|&lower| lower < payoff(case));
        keys[around][own][seconds] = (2 * rank + own) as u8;
    }
    keys
}

/// Each cell of a strip of a row with its left and its right neighbour.
#[inline(always)]
fn three<S: Simd>(simd: S, row: &[u8], x: usize) -> [u8x32<S>; 3] {
    let strip = &row[x..x + LANES + 2];
    [
        u8x32::from_slice(simd, &strip[..LANES]),
        u8x32::from_slice(simd, &strip[1..=LANES]),
        u8x32::from_slice(simd, &strip[2..]),
    ]
}

#[cold]
fn store_start(vector: [u8; LANES], cells: &mut [u8]) {
    cells.copy_from_slice(&vector[..cells.len()]);
}

/// A band of rows is worked through in vertical strips, so that what a row gives to the next two stays in registers.
struct Band<'a> {
    shape: &'a Lattice,
    table: &'a Keys,
    /// Whether the two strategies can earn the same.
    has_ties: bool,
    /// A row has one more cell at both ends, and room for a last whole vector.
    stride: usize,
    /// These have two more rows above and below the band, and the keys have one.
    cells: &'a mut [u8],
    keys: &'a mut [u8],
}

/// `count` bytes of the `memory`, placed so that the second starts a cache line, as the first cell of a row then does.
fn aligned(memory: &mut Vec<u8>, count: usize) -> &mut [u8] {
    memory.resize(count + CACHE_LINE, 0);
    let skipped = (memory.as_ptr().addr() + 1).wrapping_neg() % CACHE_LINE;
    &mut memory[skipped..][..count]
}

impl Band<'_> {
    /// Finds the keys as if every cell had all its neighbours.
    #[inline(always)]
    fn rank<S: Simd, const DIAGONALS: bool>(&mut self, simd: S) {
        let table = &self.table[if DIAGONALS { MOST_AROUND } else { 5 }];
        let first = u8x32::block_splat(u8x16::from_slice(simd, &table[0]));
        let second = u8x32::block_splat(u8x16::from_slice(simd, &table[1]));
        for x in (0..self.shape.width).step_by(LANES) {
            let [a, b, c] = three(simd, self.cells, x);
            let mut above = if DIAGONALS { a + b + c } else { b };
            let [a, mut own, c] = three(simd, &self.cells[self.stride..], x);
            let mut level = a + own + c;
            let rows = self.cells[2 * self.stride..].chunks_exact(self.stride);
            for (row, keys) in rows.zip(self.keys.chunks_exact_mut(self.stride)) {
                let [a, b, c] = three(simd, row, x);
                let seconds = above + level + if DIAGONALS { a + b + c } else { b };
                own.simd_eq(0)
                    .select(
                        first.swizzle_dyn_within_blocks(seconds),
                        second.swizzle_dyn_within_blocks(seconds),
                    )
                    .store_slice(&mut keys[x + 1..x + 1 + LANES]);
                (above, level, own) = (if DIAGONALS { level } else { own }, a + b + c, b);
            }
        }
    }

    /// Puts right the keys at and beyond the edges, for a band that starts at the row `first`.
    fn rank_edges(&mut self, first: usize) {
        let Lattice { width, height, wraps, .. } = *self.shape;
        let span = |at: usize, length: usize| 1 + usize::from(at > 0) + usize::from(at + 1 < length);
        for (index, keys) in self.keys.chunks_exact_mut(self.stride).enumerate() {
            match (first + index).checked_sub(1).filter(|&y| y < height) {
                _ if wraps => {}
                None => keys.fill(0),
                Some(y) => {
                    let (tall, has_diagonals) = (span(y, height), self.shape.has_diagonals());
                    for x in (0..width).step_by(if tall == 3 { (width - 1).max(1) } else { 1 }) {
                        let row = |down: usize| &self.cells[(index + down) * self.stride + x..][..3];
                        let (wide, all) = (span(x, width), |down: usize| row(down).iter().sum::<u8>());
                        let (around, outer) = match has_diagonals {
                            true => (wide * tall, all(0) + all(2)),
                            false => (wide + tall - 1, row(0)[1] + row(2)[1]),
                        };
                        keys[x + 1] = self.table[around][usize::from(row(1)[1])][usize::from(all(1) + outer)];
                    }
                }
            }
            self.shape.close_ends(keys, 0);
        }
    }

    /// Writes the new strategies, and counts the second. The largest key around a cell gives a tie to the second
    /// strategy, and with its last bit flipped to the first. Where the two disagree, the cell stays as it is.
    #[inline(always)]
    fn choose<S: Simd, const DIAGONALS: bool, const TIES: bool>(&self, simd: S, next: &mut [u8]) -> u64 {
        let (width, mut count) = (self.shape.width, 0);
        // The last strip spills into the next row, so it goes first.
        for x in (0..width).step_by(LANES).rev() {
            let is_cell = u8x32::from_slice(
                simd,
                &ONES_THEN_ZEROS.as_flattened()[LANES - (width - x).min(LANES)..][..LANES],
            );
            let best = |[a, b, c]: [u8x32<S>; 3]| [a.max(b).max(c), (a ^ 1).max(b ^ 1).max(c ^ 1)];
            let (top, second) = (three(simd, self.keys, x), three(simd, &self.keys[self.stride..], x));
            let mut above = if DIAGONALS { best(top) } else { [top[1], top[1] ^ 1] };
            let (mut level, mut own) = (best(second), second[1]);
            let (mut sums, mut at) = (u8x32::splat(simd, 0), x);
            for row in self.keys[2 * self.stride..].chunks_exact(self.stride) {
                let keys = three(simd, row, x);
                let below = if DIAGONALS { best(keys) } else { [keys[1], keys[1] ^ 1] };
                let (plain, flipped) =
                    (above[0].max(level[0]).max(below[0]), above[1].max(level[1]).max(below[1]));
                let chosen = if TIES { plain & (own | !flipped) } else { plain } & is_cell;
                match next.get_mut(at..at + LANES) {
                    Some(cells) => chosen.store_slice(cells),
                    None => store_start(chosen.into(), &mut next[at..]),
                }
                (sums, at) = (sums + chosen, at + width);
                (above, level, own) = (if DIAGONALS { level } else { [own, own ^ 1] }, best(keys), keys[1]);
            }
            count += sums.as_slice().iter().map(|&sum| u64::from(sum)).sum::<u64>();
        }
        count
    }

    /// Updates the rows from `first` on, and counts the cells of the second strategy.
    #[inline(always)]
    fn update<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        cells: &[u8],
        first: usize,
        next: &mut [u8],
    ) -> u64 {
        for (offset, row) in (-2..).zip(self.cells.chunks_exact_mut(self.stride)) {
            self.shape.load_row(cells, first, offset, row, 0);
        }
        self.rank::<S, DIAGONALS>(simd);
        self.rank_edges(first);
        if self.has_ties {
            self.choose::<S, DIAGONALS, true>(simd, next)
        } else {
            self.choose::<S, DIAGONALS, false>(simd, next)
        }
    }
}

/// Writes the next generation, and gives its counts.
pub fn step(
    shape: &Lattice,
    a: &Matrix<i64>,
    self_play: bool,
    cells: &[u8],
    next: &mut [u8],
    pause: Pause,
) -> Result<Vec<u64>> {
    let (table, rows) =
        (&keys(a, self_play), (CELLS_PER_BAND / shape.width).clamp(BAND_ROWS[0], BAND_ROWS[1]));
    let ranks =
        |own: usize| table.iter().flat_map(|keys| keys[own]).fold(0u128, |set, key| set | 1 << (key / 2));
    let (has_ties, stride) = (ranks(0) & ranks(1) > 1, shape.width.next_multiple_of(LANES) + LANES);
    let update = |[for_cells, for_keys]: &mut [Vec<u8>; 2], (index, next): (usize, &mut [u8])| {
        pause(next.len())?;
        let length = next.len() / shape.width * stride;
        let (padded, keys) =
            (aligned(for_cells, length + 4 * stride), aligned(for_keys, length + 2 * stride));
        let mut band = Band { shape, table, has_ties, stride, cells: padded, keys };
        Ok(dispatch!(Level::new(), simd => match shape.has_diagonals() {
            true => band.update::<_, true>(simd, cells, index * rows, next),
            false => band.update::<_, false>(simd, cells, index * rows, next),
        }))
    };
    let bands = next.par_chunks_mut(rows * shape.width).enumerate();
    let seconds = bands.map_init(Default::default, update).sum::<Result<u64>>()?;
    Ok(vec![cells.len() as u64 - seconds, seconds])
}
