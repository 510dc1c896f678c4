//! With bluffing: sums over all the lines of play that a pair of strategies leads to.

use std::array::from_fn;

use indexmap::IndexMap;

use super::bluff::{Bluff, Move};
use super::hidden::{ByDeal, ByType, HiddenGame, Next, Solver, joint, margin};
use super::rules::{Action, Card};

/// Lines of play with a chance below this are left out.
const RAREST_LINE: f64 = 1e-12;

/// The expected number of times in a game that a claim is made, and that it is made with the card in hand.
#[derive(Clone, Copy, Default)]
pub struct Frequency {
    pub made: f64,
    pub honest: f64,
}

impl Frequency {
    /// Not a number if the claim is never made.
    pub fn honest_share(self) -> f64 {
        self.honest / self.made
    }

    fn add(&mut self, other: Self) {
        self.made += other.made;
        self.honest += other.honest;
    }
}

#[derive(Default)]
pub struct Claim {
    pub at_the_opening: Frequency,
    pub in_all: Frequency,
}

pub struct Tally {
    /// For each seat, the chance of winning with each card; not a number for a card that cannot be dealt.
    pub card_values: [ByType; 2],
    pub claims: IndexMap<Move, Claim>,
}

impl Tally {
    pub fn of(game: &Bluff, solver: &Solver<Bluff>) -> Self {
        let acts = [Action::Tax, Action::Steal, Action::Assassinate].map(Move::Act);
        let blocks = [Card::Duke, Card::Captain, Card::Ambassador, Card::Contessa].map(Move::Block);
        let mut claims: IndexMap<Move, Claim> =
            acts.into_iter().chain(blocks).map(|choice| (choice, Claim::default())).collect();
        let (deal, mut first_wins) = (game.deal(), ByDeal::default());
        let mut pending = vec![(solver.opening(), true)];
        while let Some((visit, is_opening)) = pending.pop() {
            for (choice, (reach, next)) in game.choices(&visit.state).into_iter().zip(solver.moves(&visit)) {
                let chances = joint(&deal, &reach);
                let held = margin(&chances, game.player(&visit.state));
                let total: f64 = held.iter().sum();
                if let Some((claim, card)) = claims.get_mut(&choice).zip(choice.claim()) {
                    let here = Frequency { made: total, honest: held[card as usize] };
                    claim.in_all.add(here);
                    if is_opening {
                        claim.at_the_opening.add(here);
                    }
                }
                match next {
                    Next::Play(next) if total > RAREST_LINE => pending.push((next, false)),
                    Next::Play(_) => {}
                    Next::End(payoffs) => {
                        first_wins =
                            from_fn(|i| from_fn(|j| first_wins[i][j] + chances[i][j] * payoffs[i][j]));
                    }
                }
            }
        }
        Self { card_values: card_values(&first_wins, &deal), claims }
    }
}

/// P(win | card), from the chance that each deal is dealt and then won by the first player.
fn card_values(first_wins: &ByDeal, deal: &ByDeal) -> [ByType; 2] {
    [0, 1].map(|seat| {
        let (wins, dealt) = (margin(first_wins, seat), margin(deal, seat));
        from_fn(|card| if seat == 0 { wins[card] / dealt[card] } else { 1.0 - wins[card] / dealt[card] })
    })
}
