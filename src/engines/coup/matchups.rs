//! With open cards: the first player's chance of winning for each deal, and what that makes each card worth.

use super::open::{Position, Solved, by_attractor};
use super::rules::{CARDS, Card, Table};
use crate::control::Control;
use crate::error::Result;
use crate::math::{Matrix, Q};

/// The first player's card is the row's. A deal that the dead cards rule out has no chance.
pub struct Matchups(Matrix<Option<Q>>);

impl Matchups {
    pub fn new(table: &Table, solved: &Solved, control: &Control) -> Result<Self> {
        let deals = Matrix::from_fn(CARDS, CARDS, |first, second| [Card::ALL[first], Card::ALL[second]]);
        let chances = deals.try_map(|&cards| {
            let position = Position { cards, coins: table.coins };
            if table.deals(cards[0], cards[1]) == 0 {
                Ok(None)
            } else if table.allows_exchange && cards.contains(&Card::Ambassador) {
                Ok(Some(solved.chance(position).clone()))
            } else {
                by_attractor(table, position, &control.quiet()).map(Some)
            }
        })?;
        Ok(Self(chances))
    }

    pub fn first_wins(&self, first: Card, second: Card) -> Option<&Q> {
        self.0[(first as usize, second as usize)].as_ref()
    }

    /// The possible deals, each with the first player's chance.
    pub fn deals(&self) -> impl Iterator<Item = ([Card; 2], &Q)> {
        let pairs = Card::ALL.into_iter().flat_map(|first| Card::ALL.map(|second| [first, second]));
        pairs.filter_map(|[first, second]| Some(([first, second], self.first_wins(first, second)?)))
    }

    /// The sum of (p(card, other) + 1 - p(other, card)) / 2 over its possible opponents, if it has any.
    pub fn score(&self, card: Card) -> Option<Q> {
        let against = |other: Card| {
            Some((self.first_wins(card, other)? + Q::ONE - self.first_wins(other, card)?) / Q::from(2))
        };
        Card::ALL.into_iter().filter_map(against).reduce(|sum, chance| sum + chance)
    }
}
