//! The chances of a deal, and of drawing a pair from the cards that are left.

use std::array::from_fn;

pub const MOST_CARDS: usize = 5;

/// The card that a player holds, and then the two that were drawn.
pub type Hand = [usize; 3];
/// How many of each card.
pub type Counts = [u32; MOST_CARDS];

/// All the cards in play, with the two that the players hold.
#[derive(Clone, Copy)]
pub struct Deck(pub Counts);

fn binomial(n: u32, k: u32) -> u32 {
    (0..k).fold(1, |product, step| product * n.saturating_sub(step) / (step + 1))
}

impl Deck {
    fn size(self) -> u32 {
        self.0.iter().sum()
    }

    /// The chance of each card of the first player with each of the second.
    pub fn deal(self) -> [[f64; MOST_CARDS]; MOST_CARDS] {
        let deals = f64::from(self.size() * (self.size() - 1));
        from_fn(|first| from_fn(|second| f64::from(self.0[first] * self.without(&[first]).0[second]) / deals))
    }

    fn without(mut self, cards: &[usize]) -> Self {
        for &card in cards {
            self.0[card] = self.0[card].saturating_sub(1);
        }
        self
    }

    /// The chance that a draw gives these cards, if those `held` cannot be drawn.
    pub fn chance(self, drawn: Counts, held: &[usize]) -> f64 {
        let left = self.without(held);
        let ways: u32 = left.0.iter().zip(drawn).map(|(&copies, count)| binomial(copies, count)).product();
        f64::from(ways) / f64::from(binomial(left.size(), drawn.iter().sum()))
    }

    /// Each draw that the holder of a card may make. If fewer than two cards are left, all are drawn, and the hand
    /// is filled up with the card that is held.
    pub fn draws(self, held: usize) -> Vec<(Hand, Counts)> {
        let count = (self.size() as usize - 2).min(2);
        let mut draws = Vec::new();
        for first in 0..MOST_CARDS {
            for second in first..MOST_CARDS {
                let (mut hand, mut drawn) = ([held; 3], [0; MOST_CARDS]);
                for (place, card) in [first, second].into_iter().take(count).enumerate() {
                    hand[1 + place] = card;
                    drawn[card] += 1;
                }
                if self.0[held] > 0 && self.chance(drawn, &[held]) > 0.0 && !draws.contains(&(hand, drawn)) {
                    draws.push((hand, drawn));
                }
            }
        }
        draws
    }
}
