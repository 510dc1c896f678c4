//! Connect Four on bitboards (after Tromp): a column is `height` bits and one spare bit on top,
//! which keeps lines from running over into the next column.

use super::board::{Board, mark, spaced};
use crate::engines::graph::rules::{Assessment, Outcome, Rules};
use crate::sorting::Sorting;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stones {
    /// Those of the player to move.
    pub mine: u64,
    pub all: u64,
}

impl Stones {
    #[inline(always)]
    pub fn after(self, cell: u64) -> Self {
        Self { mine: self.mine ^ self.all, all: self.all | cell }
    }
}

#[derive(Clone)]
pub struct ConnectFour {
    pub width: u32,
    pub height: u32,
    pub(super) bottom: u64,
    pub(super) cells: u64,
    /// The shifts to the next cell across and along both diagonals.
    steps: [u32; 3],
    /// The columns and their cells, from the centre outward.
    pub(super) columns: Vec<(usize, u64)>,
}

impl ConnectFour {
    pub const STANDARD_WIDTH: u32 = 7;
    pub const STANDARD_HEIGHT: u32 = 6;

    /// `None` unless width * (height + 1) is at most 64.
    pub fn new(width: u32, height: u32) -> Option<Self> {
        if u64::from(width) * (u64::from(height) + 1) > 64 {
            return None;
        }
        let mut columns: Vec<(usize, u64)> =
            (0..width).map(|c| (c as usize, ((1 << height) - 1) << (c * (height + 1)))).collect();
        columns.order_by_key(|&(column, _)| (2 * column + 1).abs_diff(width as usize));
        let cells = columns.iter().fold(0, |all, column| all | column.1);
        // A narrow board has only upright lines, and its long shifts would overflow.
        let steps = if width < 4 { [1; 3] } else { [height + 1, height, height + 2] };
        Some(Self { width, height, bottom: cells & !(cells << 1), cells, steps, columns })
    }

    pub fn size(&self) -> u32 {
        self.width * self.height
    }

    /// The lowest free cell of each column.
    #[inline(always)]
    pub(super) fn playable(&self, all: u64) -> u64 {
        (all + self.bottom) & self.cells
    }

    /// The free cells that would complete a line of these stones.
    #[inline(always)]
    pub(super) fn threats(&self, stones: u64, all: u64) -> u64 {
        let mut found = (stones << 1) & (stones << 2) & (stones << 3);
        for step in self.steps {
            let (behind, ahead) = (stones << step, stones >> step);
            found |= behind & (stones << (2 * step)) & (ahead | stones << (3 * step));
            found |= ahead & (stones >> (2 * step)) & (behind | stones >> (3 * step));
        }
        found & (self.cells ^ all)
    }

    #[inline(always)]
    pub(super) fn has_line(&self, stones: u64) -> bool {
        let along = |step: u32| {
            let pairs = stones & (stones >> step);
            pairs & (pairs >> (2 * step))
        };
        along(1) | along(self.steps[0]) | along(self.steps[1]) | along(self.steps[2]) != 0
    }

    fn column(&self, column: usize) -> u64 {
        ((1 << self.height) - 1) << (column as u32 * (self.height + 1))
    }

    /// The score of a game that is won with its `stones`-th stone: the more, the sooner.
    pub fn score_of_win(&self, stones: u32) -> i32 {
        (self.size() + 2 - stones) as i32 / 2
    }
}

impl Rules for ConnectFour {
    type Position = Stones;
    type Move = usize;

    fn moves(&self, stones: &Stones) -> Vec<usize> {
        let playable = self.playable(stones.all);
        self.columns.iter().filter(|column| column.1 & playable != 0).map(|column| column.0).collect()
    }

    fn play(&self, stones: &Stones, column: &usize) -> Stones {
        stones.after(self.playable(stones.all) & self.column(*column))
    }

    fn ending(&self, stones: &Stones) -> Option<Outcome> {
        let has_lost = self.has_line(stones.mine ^ stones.all);
        if has_lost { Some(Outcome::Loss) } else { (stones.all == self.cells).then_some(Outcome::Draw) }
    }

    /// Threats count most, then stones near the centre.
    fn heuristic(&self, stones: &Stones) -> i32 {
        let worth = |own: u64| {
            let central = self.columns.iter().map(|&(column, cells)| {
                (own & cells).count_ones() * (column as u32).min(self.width - 1 - column as u32)
            });
            (8 * self.threats(own, stones.all).count_ones() + central.sum::<u32>()) as i32
        };
        worth(stones.mine) - worth(stones.mine ^ stones.all)
    }
}

impl Board for ConnectFour {
    const MOVE: &'static str = "column";

    fn opening(&self) -> Stones {
        Stones::default()
    }

    fn marks(&self, stones: &Stones) -> Vec<String> {
        let cell = |column: u32, row: u32| {
            let bit = 1 << (column * (self.height + 1) + row);
            mark(stones.mine & bit != 0, (stones.mine ^ stones.all) & bit != 0, stones.all.count_ones())
        };
        (0..self.height).rev().map(|row| (0..self.width).map(|column| cell(column, row)).collect()).collect()
    }

    fn cell(&self, stones: &Stones, &column: &usize) -> (usize, usize) {
        ((self.height - 1 - (stones.all & self.column(column)).count_ones()) as usize, column)
    }

    fn draw(&self, stones: &Stones) -> String {
        let rows = self.marks(stones).into_iter().map(|row| format!(" {}\n", spaced(&row)));
        rows.chain((1..=self.width).map(|column| format!("{:>2}", column % 10))).collect()
    }

    fn numbers(column: &usize) -> Vec<usize> {
        vec![column + 1]
    }

    /// Pons's score, which is customary only on the standard board.
    fn score(&self, stones: &Stones, value: Assessment) -> Option<i32> {
        if (self.width, self.height) != (Self::STANDARD_WIDTH, Self::STANDARD_HEIGHT) {
            return None;
        }
        match value.outcome? {
            Outcome::Draw => Some(0),
            outcome => Some(outcome.sign() * self.score_of_win(stones.all.count_ones() + value.plies?)),
        }
    }
}
