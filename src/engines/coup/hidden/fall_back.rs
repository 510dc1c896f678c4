//! The fall-back: among the moves that the game offers for it, each card takes the one that does best against
//! an attacker who sees the card.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::deck::MOST_CARDS;
use super::game::{ByDeal, HiddenGame, Next};
use super::plans::{Choices, weighted};

#[derive(Clone, Copy)]
pub struct Guarantee {
    /// What each card of the defender earns at least against each of the attacker, times the deal's chance.
    pub earnings: ByDeal,
    /// Only where the defender moves.
    pub choices: Choices,
}

pub fn guarantee<G: HiddenGame>(
    game: &G,
    next: &Next<G::State>,
    defender: usize,
    known: &mut FxHashMap<G::State, Guarantee>,
) -> Guarantee {
    let mut found =
        Guarantee { earnings: [[f64::INFINITY; MOST_CARDS]; MOST_CARDS], choices: [0; MOST_CARDS] };
    let state = match next {
        Next::End(payoffs) => {
            return Guarantee { earnings: weighted(&game.deck().deal(), payoffs, defender), ..found };
        }
        Next::Play(state) => state,
    };
    if let Some(&found) = known.get(state) {
        return found;
    }
    let moves = game.moves(state);
    if game.player(state) == defender {
        let mut most = [f64::NEG_INFINITY; MOST_CARDS];
        for choice in game.fall_backs(state) {
            for (own, row) in
                guarantee(game, &moves[choice], defender, known).earnings.into_iter().enumerate()
            {
                let total: f64 = row.iter().sum();
                if total > most[own] {
                    (most[own], found.earnings[own], found.choices[own]) = (total, row, choice as u8);
                }
            }
        }
    } else {
        for next in &moves {
            let earnings = guarantee(game, next, defender, known).earnings;
            found.earnings =
                from_fn(|own| from_fn(|other| found.earnings[own][other].min(earnings[own][other])));
        }
    }
    known.insert(*state, found);
    found
}
