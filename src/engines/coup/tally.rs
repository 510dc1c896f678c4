//! With bluffing: sums over all the lines of play that a pair of strategies leads to.

use std::array::from_fn;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::bluff::{Bluff, Move};
use super::hidden::{ByCard, Event, Hand, Solver};
use super::rules::{Action, CARDS, Card};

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
    /// For each seat, the chance of winning with each card that it is dealt; not a number for one that cannot be.
    pub card_values: [ByCard; 2],
    pub claims: IndexMap<Move, Claim>,
    /// For each hand after a draw, with its cards in order: how often in a game each card is kept from it.
    pub hands: BTreeMap<Hand, ByCard>,
}

impl Tally {
    pub fn of(game: &Bluff, solver: &Solver<Bluff>) -> Self {
        let acts = [Action::Tax, Action::Steal, Action::Assassinate].map(Move::Act);
        let blocks = [Card::Duke, Card::Captain, Card::Ambassador, Card::Contessa].map(Move::Block);
        let exchange = (game.exchanges > 0).then_some(Move::Act(Action::Exchange));
        let mut claims: IndexMap<Move, Claim> =
            acts.into_iter().chain(blocks).chain(exchange).map(|choice| (choice, Claim::default())).collect();
        let mut hands = BTreeMap::new();
        let [first, second] = solver.play(&mut |event| match event {
            Event::Move { state, choice, is_first, held } => {
                let choice = game.choices(state)[choice];
                if let Some((claim, card)) = claims.get_mut(&choice).zip(choice.claim()) {
                    let here = Frequency { made: held.iter().sum(), honest: held[card as usize] };
                    claim.in_all.add(here);
                    if is_first {
                        claim.at_the_opening.add(here);
                    }
                }
            }
            Event::Draw { hand, kept } => {
                for (card, chance) in hand.into_iter().zip(kept).filter(|&(_, chance)| chance > 0.0) {
                    hands.entry(in_order(hand)).or_insert([0.0; CARDS])[card] += chance;
                }
            }
        });
        // The second player's payoff is the loss of the first player's chance.
        Self { card_values: [first, second.map(|payoff| 1.0 + payoff)], claims, hands }
    }

    /// For each card, the share of the hands with it in which it is kept; not a number if there are none.
    pub fn kept_shares(&self) -> ByCard {
        from_fn(|card| {
            let offers = || self.hands.iter().filter(|(hand, _)| hand.contains(&card)).map(|(_, kept)| kept);
            offers().map(|kept| kept[card]).sum::<f64>() / offers().flatten().sum::<f64>()
        })
    }
}

fn in_order([a, b, c]: Hand) -> Hand {
    let (least, greatest) = (a.min(b).min(c), a.max(b).max(c));
    [least, a + b + c - least - greatest, greatest]
}
