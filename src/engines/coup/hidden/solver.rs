//! Grows and solves the two trees until the bounds meet, and gives the strategies found.

use super::game::{ByType, HiddenGame, MOST_TYPES, Next};
use super::places::Places;
use super::tree::{self, Branch, Node};
use super::{growth, plans, regret, response};
use crate::control::Control;
use crate::error::{Error, Result};

const MOST_ITERATIONS: u64 = 2_000_000;
/// The iterations between two growths: this many, and a part of those so far.
const FIRST_ROUND: u64 = 10;
const ROUND_DIVISOR: u64 = 100;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub iterations: u64,
    pub nodes: usize,
    pub lower: f64,
    pub upper: f64,
}

pub struct Solver<'a, G: HiddenGame> {
    game: &'a G,
    /// For each defender: the root, and then its descendants. Both have the same shape.
    trees: [Vec<Node>; 2],
    places: Places<G::State>,
    /// Rarer moves are not published. The bounds are those of what is left.
    rarest: f64,
    /// Each pair of bounds is that of the strategies at the time; the last is that of the present ones.
    pub history: Vec<Bounds>,
}

/// A place in the public tree, and the chance that each type of each player moves so as to get there.
pub struct Visit<'a, S> {
    pub state: S,
    pub reach: [ByType; 2],
    /// `None` outside the tree, where the fall-back is played.
    branches: Option<[Branch<'a>; 2]>,
}

/// The chances of getting past a move, and the visit or the payoffs that follow.
pub type Step<'a, S> = ([ByType; 2], Next<Visit<'a, S>>);

impl<'a, G: HiddenGame> Solver<'a, G> {
    pub fn new(game: &'a G) -> Self {
        let mut places = Places::default();
        let root = Node::new(places.index(game, Next::Play(game.start())));
        Self { game, trees: [vec![root], vec![root]], places, rarest: 0.0, history: Vec::new() }
    }

    /// Works until the bounds are within `gap`. After an error, the last bounds still hold for the strategies.
    pub fn solve(&mut self, gap: f64, most_bytes: usize, control: &Control) -> Result<()> {
        let task = control.task("closing the gap", 1000);
        let (mut iterations, mut shown, mut stopped) = (0, 0, None);
        loop {
            self.rarest = tree::rarest(iterations);
            let [upper, least] = [0, 1].map(|player| {
                response::value(Branch::root(&self.trees[1 - player]), &self.places.all, player, self.rarest)
            });
            let (lower, upper) = (-least + 0.0, upper.max(-least));
            self.history.push(Bounds { iterations, nodes: self.trees[0].len(), lower, upper });
            if upper - lower <= gap {
                return Ok(());
            }
            stopped.map_or(Ok(()), Err)?;
            // Growing copies both trees, so there must be room for four.
            let room = most_bytes.saturating_sub(self.places.bytes()) / (4 * size_of::<Node>());
            if self.trees[0].len() + tree::MOST_MOVES > room || iterations >= MOST_ITERATIONS {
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
            // A passing rise of the gap should not cut the tree back.
            let narrowest =
                self.history.iter().map(|bounds| bounds.upper - bounds.lower).fold(f64::INFINITY, f64::min);
            self.trees = growth::grown(self.game, &self.trees, &mut self.places, narrowest, iterations, room);
            for _ in 0..FIRST_ROUND + iterations / ROUND_DIVISOR {
                iterations += 1;
                regret::iterate(&mut self.trees, &self.places.all, iterations);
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
        Visit {
            state: self.game.start(),
            reach: [[1.0; MOST_TYPES]; 2],
            branches: Some(self.trees.each_ref().map(|tree| Branch::root(tree))),
        }
    }

    /// For each move, the chance that each type of the mover makes it.
    pub fn strategy(&self, visit: &Visit<G::State>) -> Vec<ByType> {
        let fall_back = self.places.fall_back(self.game, &visit.state);
        let outside = Branch { node: &Node::default(), below: &[] };
        let chances = visit
            .branches
            .map_or(outside, |branches| branches[self.game.player(&visit.state)])
            .published(&fall_back, self.rarest);
        chances.into_iter().take(self.game.moves(&visit.state).len()).collect()
    }

    /// What each move is worth at best to each type of the mover against the other's strategy, times the chance of meeting it.
    pub fn worth_of_moves(&self, visit: &Visit<G::State>) -> Vec<ByType> {
        let mover = self.game.player(&visit.state);
        let reach = &visit.reach[1 - mover];
        let branch =
            visit.branches.map(|branches| branches[1 - mover]).filter(|branch| branch.node.children > 0);
        let mut outside = Places::default();
        let worth = |(choice, next): (usize, Next<G::State>)| match branch {
            Some(branch) => {
                response::values(branch.after(choice), &self.places.all, mover, self.rarest, reach)
            }
            None => {
                let place = outside.index(self.game, next) as usize;
                outside.all[place].plans[mover].each_ref().map(|plans| plans::best_worth(plans, reach))
            }
        };
        self.game.moves(&visit.state).into_iter().enumerate().map(worth).collect()
    }

    /// Where each move leads.
    pub fn moves<'s>(&'s self, visit: &Visit<'s, G::State>) -> Vec<Step<'s, G::State>> {
        let mover = self.game.player(&visit.state);
        let follow = |(index, (next, chances)): (usize, (Next<G::State>, ByType))| {
            let mut reach = visit.reach;
            for (reach, chance) in reach[mover].iter_mut().zip(chances) {
                *reach *= chance;
            }
            let branches = visit
                .branches
                .filter(|branches| branches[0].node.children > 0)
                .map(|branches| branches.map(|branch| branch.after(index)));
            (
                reach,
                match next {
                    Next::Play(state) => Next::Play(Visit { state, reach, branches }),
                    Next::End(payoffs) => Next::End(payoffs),
                },
            )
        };
        self.game.moves(&visit.state).into_iter().zip(self.strategy(visit)).enumerate().map(follow).collect()
    }
}
