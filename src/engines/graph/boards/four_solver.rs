//! Exact Connect Four scores by null-window alpha-beta, with no opening book.
//!
//! It never tries a move that loses at once, orders the rest by the threats that they make
//! (after Pons), looks up all children before searching one, and bounds a position by the reply
//! "always play on top" where that is possible (Allis's claimeven, 1988).

use fearless_simd::{Level, Simd, dispatch};

use super::connect_four::{ConnectFour, Stones};
use super::four_table::{Table, TableMemory};
use crate::control::{Control, Task};
use crate::engines::graph::rules::{Analysis, Assessment, Outcome, Rules, choices};
use crate::error::{Error, Result};

const NODES_BETWEEN_CHECKS: u64 = 1 << 16;
const NODE_COST: usize = 15;

pub struct FourSolver<'a> {
    game: &'a ConnectFour,
    memory: TableMemory,
    /// The cells with an odd number of cells above them.
    lower_of_pairs: u64,
}

struct Search<'a> {
    game: ConnectFour,
    table: Table<'a>,
    lower_of_pairs: u64,
    control: &'a Control,
    task: &'a Task<'a>,
    nodes: u64,
    failure: Option<Error>,
}

impl Search<'_> {
    /// A score of at least `goal` if the position has one, and else an upper bound below it. The
    /// mover cannot win at once, `free` cells are left, and `danger` has the opponent's threats.
    fn reach<S: Simd>(&mut self, simd: S, stones: Stones, danger: u64, free: i32, goal: i32) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || self.node(simd, stones, danger, free, goal),
        )
    }

    #[inline(always)]
    fn node<S: Simd>(&mut self, simd: S, stones: Stones, danger: u64, free: i32, goal: i32) -> i32 {
        let (game, table) = (&self.game, &self.table);
        let playable = game.playable(stones.all);
        let forced = playable & danger;
        let safe = if forced == 0 { playable } else { forced } & !(danger >> 1);
        if safe == 0 || forced & forced.wrapping_sub(1) != 0 {
            return -(free / 2);
        }
        if free <= 2 {
            return 0;
        }
        let (mut lower, mut upper) = (-((free - 2) / 2), (free - 1) / 2);
        if lower >= goal {
            return lower;
        }
        let pairs = self.lower_of_pairs;
        if goal >= 0 && playable & !pairs == 0 && !game.has_line(stones.mine | pairs & !stones.all) {
            upper = -i32::from(game.has_line(game.cells & !(stones.mine | pairs & !stones.all)));
        }
        if upper < goal {
            return upper;
        }
        if safe & (safe - 1) == 0 {
            let threats = game.threats(stones.mine | safe, stones.all | safe);
            return -self.reach(simd, stones.after(safe), threats, free - 1, 1 - goal);
        }
        for &(_, column) in &game.columns {
            table.prefetch(simd.level(), stones.after(safe & column));
        }
        let known = table.bounds(stones);
        (lower, upper) = (lower.max(known.0), upper.min(known.1));
        if lower >= goal || upper < goal {
            return if lower >= goal { lower } else { upper };
        }

        // Each move is a sort key, whose low bits name its cell.
        let mut moves = [0u16; 32];
        let (mut count, mut proven, mut refuted) = (0, -64, -64);
        let (own, favourable) =
            (game.threats(stones.mine, stones.all), if free % 2 == 0 { pairs } else { !pairs });
        for (place, &(_, column)) in game.columns.iter().enumerate() {
            let cell = safe & column;
            if cell != 0 {
                let threats = game.threats(stones.mine | cell, stones.all | cell);
                let merit = 4 + 2 * threats.count_ones() + (threats & favourable).count_ones()
                    - 4 * u32::from(own & cell << 1 != 0);
                moves[count & 31] =
                    (merit.min(31) << 11 | (31 - place as u32) << 6 | cell.trailing_zeros()) as u16;
                let (at_least, at_most) = table.bounds(stones.after(cell));
                let is_refuted = -at_least < goal;
                proven = proven.max(-at_most);
                refuted = if is_refuted { refuted.max(-at_least) } else { refuted };
                count += usize::from(!is_refuted);
            }
        }
        if proven >= goal {
            return proven;
        }
        let began = self.nodes;
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) {
            self.check();
        }
        let mut best = refuted;
        while count > 0 && best < goal {
            let top = (0..count).max_by_key(|&k| moves[k & 31]).unwrap_or(0) & 31;
            let cell = 1 << (moves[top] & 63);
            count -= 1;
            moves[top] = moves[count & 31];
            let threats = self.game.threats(stones.mine | cell, stones.all | cell);
            best = best.max(-self.reach(simd, stones.after(cell), threats, free - 1, 1 - goal));
            if self.failure.is_some() {
                return 0;
            }
        }
        self.table.store(
            stones,
            if best >= goal { (best, upper) } else { (lower, best) },
            self.nodes - began,
        );
        best
    }

    #[cold]
    fn check(&mut self) {
        let spent = self.control.spend(NODES_BETWEEN_CHECKS as usize * NODE_COST);
        self.failure = spent.and_then(|()| self.task.advance(NODES_BETWEEN_CHECKS)).err();
    }

    /// As [`Self::reach`], for any position.
    fn probe(&mut self, stones: Stones, goal: i32) -> Result<i32> {
        let (game, played) = (&self.game, stones.all.count_ones());
        match game.ending(&stones) {
            Some(Outcome::Loss) => return Ok(-game.score_of_win(played)),
            Some(_) => return Ok(0),
            None if game.threats(stones.mine, stones.all) & game.playable(stones.all) != 0 => {
                return Ok(game.score_of_win(played + 1));
            }
            None => {}
        }
        let (danger, free) =
            (game.threats(stones.mine ^ stones.all, stones.all), (game.size() - played) as i32);
        let score = dispatch!(Level::new(), simd => self.reach(simd, stones, danger, free, goal));
        self.failure.take().map_or(Ok(score), Err)
    }

    /// First asks whether the game ends soon, which is quickly settled, and then works outward from a draw.
    fn score(&mut self, stones: Stones) -> Result<i32> {
        let reach = (self.game.size() - stones.all.count_ones()) as i32 / 2 + 1;
        let (mut low, mut high) = (-reach, reach);
        while low < high {
            let is_wide = low < 0 && high > 0 && high - low > reach;
            let goal = if !is_wide {
                1
            } else if high >= -low {
                high / 2 + 1
            } else {
                low / 2
            }
            .clamp(low + 1, high);
            match self.probe(stones, goal)? {
                score if score >= goal => low = score,
                score => high = score,
            }
        }
        Ok(low)
    }

    fn assess(&mut self, stones: Stones) -> Result<(i32, Assessment)> {
        let (score, played) = (self.score(stones)?, stones.all.count_ones());
        let outcome = Outcome::of_score(score);
        let mut plies = (0..=self.game.size() - played).filter(|plies| (plies % 2 == 1) == (score > 0));
        Ok((
            score,
            Assessment::proved(
                outcome,
                plies.find(|plies| self.game.score_of_win(played + plies) == score.abs()),
            ),
        ))
    }
}

impl<'a> FourSolver<'a> {
    /// A solver for positions with at most `free` empty cells.
    pub fn new(game: &'a ConnectFour, free: u32) -> Result<Self> {
        let rows = (0..game.height).filter(|row| (game.height - row).is_multiple_of(2));
        Ok(Self {
            game,
            memory: TableMemory::new(free)?,
            lower_of_pairs: rows.fold(0, |cells, row| cells | game.bottom << row),
        })
    }

    fn search<'s>(&'s mut self, control: &'s Control, task: &'s Task) -> Search<'s> {
        Search {
            game: self.game.clone(),
            table: self.memory.table(),
            lower_of_pairs: self.lower_of_pairs,
            control,
            task,
            nodes: 0,
            failure: None,
        }
    }

    /// Solves the position, and then each move for as long as `allowance` lasts.
    pub fn analyse(
        &mut self,
        stones: Stones,
        allowance: i64,
        control: &Control,
        task: &Task,
    ) -> Result<Analysis<usize>> {
        let game = self.game;
        let mut search = self.search(control, task);
        let (score, value) = search.assess(stones)?;
        let columns = choices(game, &stones).unwrap_or_default();
        let mut best = None;
        for (index, column) in columns.iter().enumerate() {
            if index + 1 == columns.len() || search.probe(game.play(&stones, column), 1 - score)? <= -score {
                best = Some(*column);
                break;
            }
        }
        let mut moves: Vec<(usize, Assessment)> = Vec::new();
        if allowance > 0 {
            moves.extend(best.map(|column| (column, value)));
            control.within(allowance, |control| {
                columns.iter().filter(|&&column| Some(column) != best).try_for_each(|column| {
                    let (_, reply) = self.search(control, task).assess(game.play(&stones, column))?;
                    moves.push((*column, reply.one_move_earlier()));
                    Ok(())
                })
            })?;
        }
        Ok(Analysis::new(value, best, moves))
    }
}
