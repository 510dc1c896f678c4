//! The transposition table of the Connect Four solver.

use memmap2::MmapMut;

use super::connect_four::Stones;
use crate::error::{Error, Result};

/// Fewer index bits would leave more of the key than an entry can hold.
const FEWEST_INDEX_BITS: u32 = 19;
const MOST_INDEX_BITS: u32 = 24;
const KEY_SHIFT: u32 = 19;

/// Memory for a table. Lookups are scattered, so large pages make them much faster.
pub struct TableMemory(MmapMut);

impl TableMemory {
    /// Room for a search with `free` empty cells: from 8 to 256 MiB.
    pub fn new(free: u32) -> Result<Self> {
        let index_bits = (free / 2 + 4).clamp(FEWEST_INDEX_BITS, MOST_INDEX_BITS);
        let memory = MmapMut::map_anon(size_of::<[u64; 2]>() << index_bits);
        let memory =
            memory.map_err(|cause| Error::unfinished(format!("no memory for the search: {cause}")))?;
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory))
    }

    pub fn table(&mut self) -> Table<'_> {
        let pairs: &mut [[u64; 2]] = bytemuck::cast_slice_mut(&mut self.0);
        Table { shift: 64 - pairs.len().ilog2(), pairs }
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

    /// Reads from the position's entry, to start fetching it from memory.
    #[inline(always)]
    pub fn touch(&self, stones: Stones) -> u64 {
        self.pairs[self.locate(stones).0][0]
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
