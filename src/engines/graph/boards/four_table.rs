//! The transposition table of the Connect Four solver.

use fearless_simd::Level;

use super::connect_four::Stones;
use crate::engines::graph::pages::Pages;
use crate::error::Result;

/// Fewer index bits would leave more of the key than an entry can hold.
const FEWEST_INDEX_BITS: u32 = 19;
const MOST_INDEX_BITS: u32 = 24;
const KEY_SHIFT: u32 = 19;

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch(sse2: Sse2, pair: &[u64; 2]) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(pair.as_ptr().cast());
    }
);

pub struct TableMemory(Pages<[u64; 2]>);

impl TableMemory {
    /// Room for a search with `free` empty cells: from 8 to 256 MiB.
    pub fn new(free: u32) -> Result<Self> {
        let index_bits = (free / 2 + 4).clamp(FEWEST_INDEX_BITS, MOST_INDEX_BITS);
        Pages::zeroed(1 << index_bits).map(Self)
    }

    pub fn table(&mut self) -> Table<'_> {
        Table { shift: 64 - self.0.len().ilog2(), pairs: &mut self.0 }
    }
}

/// Pairs of entries: the first keeps the costlier search, the second the latest. An entry is the rest
/// of a one-to-one hash of the position, 5 bits of cost and two 7-bit bounds, so it is never mistaken.
pub struct Table<'a> {
    pairs: &'a mut [[u64; 2]],
    shift: u32,
}

impl Table<'_> {
    #[inline(always)]
    fn locate(&self, stones: Stones) -> (usize, u64) {
        let hash = (stones.mine + stones.all).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((hash >> self.shift) as usize, hash << KEY_SHIFT)
    }

    /// Starts fetching the position's entry from memory. Where there is no instruction for that, a read does it.
    #[inline(always)]
    pub fn prefetch(&self, level: Level, stones: Stones) {
        let pair = &self.pairs[self.locate(stones).0];
        #[cfg(target_arch = "x86_64")]
        if let Some(sse2) = level.as_sse2() {
            return prefetch(sse2, pair);
        }
        std::hint::black_box((level, pair[0]));
    }

    #[inline(always)]
    pub fn bounds(&self, stones: Stones) -> (i32, i32) {
        let (index, key) = self.locate(stones);
        let matching = |entry: u64| if (entry ^ key) >> KEY_SHIFT == 0 { entry } else { 0 };
        let entry = matching(self.pairs[index][0]) | matching(self.pairs[index][1]);
        ((entry & 127) as i32 - 64, 64 - (entry >> 7 & 127) as i32)
    }

    #[inline(always)]
    pub fn store(&mut self, stones: Stones, (lower, upper): (i32, i32), nodes: u64) {
        let (index, key) = self.locate(stones);
        let cost = u64::from((nodes | 1).ilog2().min(31));
        let entry = key | cost << 14 | ((64 - upper) as u64) << 7 | (lower + 64) as u64;
        let [kept, latest] = self.pairs[index];
        self.pairs[index] = match (kept ^ key) >> KEY_SHIFT {
            0 => [entry, latest],
            _ if cost >= kept >> 14 & 31 => [entry, kept],
            _ => [kept, entry],
        };
    }
}
