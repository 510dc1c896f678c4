//! Grows and solves the tree until the bounds meet.

use super::game::{HiddenGame, Next};
use super::places::Places;
use super::response::Response;
use super::stage::Stage;
use super::tree::{self, Tree};
use super::{growth, regret};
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
    pub(super) game: &'a G,
    pub(super) tree: Tree,
    pub(super) places: Places<G::State>,
    pub(super) opening: Stage,
    /// Rarer moves are not published. The bounds are those of what is left.
    pub(super) rarest: f64,
    /// Each pair of bounds is that of the strategies at the time; the last is that of the present ones.
    pub history: Vec<Bounds>,
}

impl<'a, G: HiddenGame> Solver<'a, G> {
    pub fn new(game: &'a G) -> Self {
        let mut places = Places::default();
        let tree = Tree::new(places.index(game, Next::Play(game.start())));
        Self { game, tree, places, opening: Stage::opening(game.deck()), rarest: 0.0, history: Vec::new() }
    }

    fn bounds(&self, iterations: u64) -> Bounds {
        let [upper, least] = [0, 1].map(|player| {
            Response { places: &self.places.all, player, rarest: self.rarest }
                .value(self.tree.root(), &self.opening)
        });
        Bounds { iterations, nodes: self.tree.nodes.len(), lower: -least + 0.0, upper: upper.max(-least) }
    }

    /// Works until the bounds are within `gap`. After an error, the last bounds still hold for the strategies.
    pub fn solve(&mut self, gap: f64, most_bytes: usize, control: &Control) -> Result<()> {
        let task = control.task("closing the gap", 1000);
        let (mut iterations, mut shown, mut stopped) = (0, 0, None);
        let (mut has_room, mut narrowest) = (true, f64::INFINITY);
        loop {
            self.rarest = tree::rarest(iterations);
            let bounds = self.bounds(iterations);
            self.history.push(bounds);
            let width = bounds.upper - bounds.lower;
            if width <= gap {
                return Ok(());
            }
            stopped.map_or(Ok(()), Err)?;
            if !has_room || iterations >= MOST_ITERATIONS {
                let limit = if !has_room {
                    format!("{} MiB", most_bytes >> 20)
                } else {
                    format!("{MOST_ITERATIONS} iterations")
                };
                return Err(Error::unfinished(format!(
                    "the gap is still {width:.2e} at the limit of {limit}"
                ))
                .help("ask for a wider `gap`, or raise `memory`"));
            }
            // A passing rise of the gap should not cut the tree back.
            narrowest = narrowest.min(width);
            has_room = growth::grow(
                self.game,
                &mut self.tree,
                &mut self.places,
                &self.opening,
                (narrowest, iterations),
                most_bytes,
            );
            for _ in 0..FIRST_ROUND + iterations / ROUND_DIVISOR {
                iterations += 1;
                regret::iterate(&mut self.tree, &self.places.all, &self.opening, iterations);
                if control.check().is_err() {
                    break;
                }
            }
            // The work grows about as the inverse of the gap.
            let done = ((1000.0 * gap / width) as u64).max(shown);
            stopped = task.advance(done - std::mem::replace(&mut shown, done)).err();
        }
    }
}
