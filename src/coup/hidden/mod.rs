//! Zero-sum games in which each player is dealt a secret type and all moves are public. Nothing here
//! knows of Coup.
//!
//! Only a part of the public tree is solved, twice. In each of the two games one player defends: outside
//! the tree it follows a fall-back, which the other exploits to the full. Discounted CFR+ (Brown and
//! Sandholm 2019) finds each defender's strategy, exact best responses in the whole game turn those
//! into bounds, and the tree grows where play leaves it.

mod growth;
mod leaves;
mod regret;
mod response;
mod tree;

use std::hash::Hash;

use leaves::Leaves;
pub use leaves::best_response_to;
use tree::{Child, Node};

use crate::control::Control;
use crate::error::{Error, Result};

pub const MOST_TYPES: usize = 5;
const MOST_ITERATIONS: u64 = 2_000_000;

/// A number for each type.
pub type ByType = [f64; MOST_TYPES];
/// A number for each type of the first player, and of the second.
pub type ByDeal = [ByType; MOST_TYPES];

pub enum Next<S> {
    Play(S),
    /// The first player's payoffs.
    End(ByDeal),
}

pub trait HiddenGame: Sync {
    type State: Copy + Eq + Hash + Send + Sync;

    /// The chance of each deal.
    fn deal(&self) -> ByDeal;
    fn start(&self) -> Self::State;
    fn player(&self, state: &Self::State) -> usize;
    /// Where each move leads.
    fn moves(&self, state: &Self::State) -> Vec<Next<Self::State>>;
    /// A move for any type, such that the game soon ends whatever the other player does.
    fn fall_back(&self, state: &Self::State) -> usize;
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub iterations: u64,
    pub nodes: usize,
    pub lower: f64,
    pub upper: f64,
}

pub struct Solver<'a, G: HiddenGame> {
    game: &'a G,
    root: Node,
    leaves: Leaves<G::State>,
    /// Each pair of bounds is that of the strategies at the time; the last is that of the present ones.
    pub history: Vec<Bounds>,
}

/// A place in the public tree, and the chance that each type of each player moves so as to get there.
pub struct Visit<'a, S> {
    pub state: S,
    pub reach: [ByType; 2],
    /// `None` outside the tree, where the fall-back is played.
    node: Option<&'a Node>,
}

impl<'a, G: HiddenGame> Solver<'a, G> {
    pub fn new(game: &'a G) -> Self {
        let mut leaves = Leaves::default();
        Self { game, root: leaves.node(game, &game.start()), leaves, history: Vec::new() }
    }

    /// Works until the bounds are within `gap`. After an error, the last bounds still hold for the strategies.
    pub fn solve(&mut self, gap: f64, most_bytes: usize, control: &Control) -> Result<()> {
        let task = control.task("closing the gap", 1000);
        let (mut iterations, mut shown, mut stopped) = (0, 0, None);
        loop {
            let [upper, least] = [0, 1].map(|player| response::value(&self.root, &self.leaves.all, player));
            let (lower, upper) = (-least + 0.0, upper.max(-least));
            self.history.push(Bounds { iterations, nodes: self.root.nodes, lower, upper });
            if upper - lower <= gap {
                return Ok(());
            }
            stopped.map_or(Ok(()), Err)?;
            if self.root.bytes() + self.leaves.bytes() > most_bytes || iterations >= MOST_ITERATIONS {
                let limit = if iterations >= MOST_ITERATIONS {
                    format!("{MOST_ITERATIONS} iterations")
                } else {
                    format!("{} MiB", most_bytes >> 20)
                };
                return Err(Error::unfinished(format!(
                    "the gap is still {:.2e} at the limit of {limit}",
                    upper - lower
                ))
                .help("ask for a wider `gap`, or raise `memory`"));
            }
            growth::grow(self.game, &mut self.root, &mut self.leaves, upper - lower);
            for _ in 0..10 + iterations / 100 {
                iterations += 1;
                regret::iterate(&mut self.root, &self.leaves, iterations);
                if control.check().is_err() {
                    break;
                }
            }
            // The work grows about as the inverse of the gap.
            let done = ((1000.0 * gap / (upper - lower)) as u64).max(shown);
            stopped = task.advance(done - std::mem::replace(&mut shown, done)).err();
        }
    }

    pub fn opening(&self) -> Visit<'_, G::State> {
        Visit { state: self.game.start(), reach: [[1.0; MOST_TYPES]; 2], node: Some(&self.root) }
    }

    /// For each move, the chance that each type of the mover makes it.
    pub fn strategy(&self, visit: &Visit<G::State>) -> Vec<ByType> {
        match visit.node {
            Some(node) => node.average(node.player)[..node.edges.len()].to_vec(),
            None => (0..self.game.moves(&visit.state).len())
                .map(|k| [f64::from(k == self.game.fall_back(&visit.state)); MOST_TYPES])
                .collect(),
        }
    }

    /// For each move: the chances of getting past it, and the visit or the payoffs that follow.
    pub fn moves<'s>(&'s self, visit: &Visit<'s, G::State>) -> Vec<([ByType; 2], Next<Visit<'s, G::State>>)> {
        let mover = self.game.player(&visit.state);
        let follow = |(index, (next, chances)): (usize, (Next<G::State>, ByType))| {
            let mut reach = visit.reach;
            reach[mover].iter_mut().zip(chances).for_each(|(reach, chance)| *reach *= chance);
            let node = visit.node.and_then(|node| {
                if let Child::Node(child) = &node.edges[index].child { Some(&**child) } else { None }
            });
            (
                reach,
                match next {
                    Next::Play(state) => Next::Play(Visit { state, reach, node }),
                    Next::End(payoffs) => Next::End(payoffs),
                },
            )
        };
        self.game.moves(&visit.state).into_iter().zip(self.strategy(visit)).enumerate().map(follow).collect()
    }
}

/// The chance of each deal together with a history.
pub fn joint(deal: &ByDeal, reach: &[ByType; 2]) -> ByDeal {
    std::array::from_fn(|i| std::array::from_fn(|j| deal[i][j] * reach[0][i] * reach[1][j]))
}

/// The sums for each type of one player.
pub fn margin(chances: &ByDeal, player: usize) -> ByType {
    std::array::from_fn(|own| {
        (0..MOST_TYPES).map(|other| if player == 0 { chances[own][other] } else { chances[other][own] }).sum()
    })
}
