//! With bluffing: what to do with each card after a history of moves.

use super::bluff::{Bluff, Move, State};
use super::hidden::{ByCard, HiddenGame, Solver, Visit};
use super::rules::Card;
use crate::math::float::largest;

/// After a history with a chance below this, the bounds say little about the advice.
const RARE_HISTORY: f64 = 0.005;
/// Two moves are equally good if they differ by less than this, relative to the value of the best.
const TIE: f64 = 1e-9;

pub struct Advice {
    pub history: Vec<Move>,
    pub player: usize,
    /// That of the history.
    pub chance: f64,
    /// The chance of each card of the other player, to someone who sees only the moves.
    pub belief: ByCard,
    /// Each move, with its chance for each card; not a number for a card that cannot be dealt.
    pub moves: Vec<(Move, ByCard)>,
    /// The cards that hardly ever play this way, and whose advice is a best reply to the other's strategy.
    pub off_path: Vec<Card>,
    /// Whether the chances are means over the cards that the player may have seen in an exchange.
    pub is_mean: bool,
}

impl Advice {
    /// `history` has the place of each move among the choices at its time. `None` if it ends the game.
    pub fn after(game: &Bluff, solver: &Solver<Bluff>, history: &[usize]) -> Option<Self> {
        let (mut visit, mut played) = (solver.opening(), Vec::new());
        for &index in history {
            played.push(game.choices(&visit.state)[index]);
            visit = solver.after(&visit, index)?;
        }
        let player = game.player(&visit.state);
        let held = solver.held(&visit, 1 - player);
        let chance: f64 = held.iter().sum();
        let off_path = off_path(game, &visit);
        let moves = advised_moves(game, solver, &visit, &off_path);
        Some(Self {
            is_mean: visit.has_drawn(player),
            history: played,
            player,
            chance,
            belief: held.map(|share| share / chance),
            moves,
            off_path,
        })
    }

    pub fn is_rare(&self) -> bool {
        self.chance < RARE_HISTORY
    }
}

/// The mover's cards that hardly ever get here, provided that some card of the other player does.
fn off_path(game: &Bluff, visit: &Visit<State>) -> Vec<Card> {
    let player = game.player(&visit.state);
    let live = || Card::ALL.into_iter().filter(|&card| game.table.copies[card as usize] > 0);
    if !live().any(|card| visit.reach_by_card(1 - player)[card as usize] >= RARE_HISTORY) {
        return Vec::new();
    }
    live().filter(|&card| visit.reach_by_card(player)[card as usize] < RARE_HISTORY).collect()
}

fn advised_moves(
    game: &Bluff,
    solver: &Solver<Bluff>,
    visit: &Visit<State>,
    off_path: &[Card],
) -> Vec<(Move, ByCard)> {
    let (choices, mut strategy) = (game.choices(&visit.state), solver.strategy(visit));
    if !off_path.is_empty() {
        let values = solver.worth_of_moves(visit);
        for &card in off_path {
            let best = best_reply(card, &choices, &values);
            for (choice, chances) in strategy.iter_mut().enumerate() {
                chances[card as usize] = f64::from(choice == best);
            }
        }
    }
    let of_live_cards = |chances: ByCard| {
        std::array::from_fn(|card| if game.table.copies[card] > 0 { chances[card] } else { f64::NAN })
    };
    choices.into_iter().zip(strategy.into_iter().map(of_live_cards)).collect()
}

/// Among equally good moves, a true claim comes first and a bluff last.
fn best_reply(card: Card, choices: &[Move], values: &[ByCard]) -> usize {
    let value = |index: usize| values[index][card as usize];
    let most = largest((0..choices.len()).map(value));
    let best = (0..choices.len()).filter(|&index| value(index) >= most - TIE * most.abs());
    best.min_by_key(|&index| choices[index].claim().map_or(1, |claim| if claim == card { 0 } else { 2 }))
        .unwrap_or(0)
}
