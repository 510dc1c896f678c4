//! What the players may know after some draws. A player's type is the card that is held, with all that was seen.
//!
//! The chance of two types is that of dealing their present cards, times a likelihood for each of them: the chance
//! of the cards that it has put back, given the other's past, which is what the other held at those times.
//! So the types are seldom paired one by one. They are summed over groups with one card and one past.

use std::ops::Range;
use std::sync::OnceLock;

use super::deck::{Counts, Deck, Hand, MOST_CARDS};
use super::game::ByCard;
use super::rows::{LANES, Row, row_of, rows_for};
use crate::sorting::distinct;

/// A draw gives a type at most this many successors: 15 pairs, and 3 cards to keep.
const MOST_SUCCESSORS: usize = 45;

#[derive(Clone)]
pub struct Group {
    pub card: usize,
    pub past: usize,
    pub types: Range<usize>,
}

/// The types of one player.
#[derive(Clone, Default)]
pub struct Types {
    pub cards: Vec<u8>,
    pub groups: Vec<Group>,
    pub past_count: usize,
    /// For each type, and each past of the other.
    likelihoods: Vec<Vec<f64>>,
    /// The same for each row of pasts, and each type.
    pub likelihood_rows: Vec<Vec<Row>>,
    /// The same for each past, and each type, with a row of zeros at the end.
    pub likelihood_columns: Vec<Vec<f32>>,
    /// The chance of what a type has put back, if nothing is known of the other's cards.
    pub priors: Vec<f64>,
}

/// The time between two draws.
pub struct Stage {
    deck: Deck,
    pub is_opening: bool,
    pub types: [Types; 2],
    /// That of each player, once it is needed.
    draws: [OnceLock<Box<Draw>>; 2],
}

/// A type that has drawn, and must choose a card.
pub struct Offer {
    pub source: usize,
    pub hand: Hand,
    /// For each card of the hand: the type that keeps it, and a factor for the reach. The likelihood is that of
    /// the cards put back, not of those drawn, and the factor makes up the difference.
    pub results: [(usize, f64); 3],
}

pub struct Draw {
    pub offers: Vec<Offer>,
    pub next: Stage,
}

/// A type after a draw, in the order that keeps its group together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Successor {
    card: usize,
    past: usize,
    source: usize,
    put_back: Counts,
}

impl Types {
    pub fn len(&self) -> usize {
        self.cards.len()
    }

    fn push(&mut self, card: usize, past: usize, prior: f64, likelihoods: Vec<f64>) {
        let index = self.len();
        match self.groups.last_mut().filter(|group| (group.card, group.past) == (card, past)) {
            Some(group) => group.types.end += 1,
            None => self.groups.push(Group { card, past, types: index..index + 1 }),
        }
        self.likelihood_rows.resize(rows_for(likelihoods.len()), Vec::new());
        for (rows, part) in self.likelihood_rows.iter_mut().zip(likelihoods.chunks(LANES)) {
            rows.push(row_of(part.iter().copied()));
        }
        self.likelihood_columns.resize(likelihoods.len(), vec![0.0; LANES]);
        for (column, &likelihood) in self.likelihood_columns.iter_mut().zip(&likelihoods) {
            column.insert(index, likelihood as f32);
        }
        self.cards.push(card as u8);
        self.priors.push(prior);
        self.likelihoods.push(likelihoods);
    }

    /// The sums over the types that hold each card.
    pub fn totals(&self, value: impl Fn(usize) -> f64) -> ByCard {
        let mut totals = [0.0; MOST_CARDS];
        for group in &self.groups {
            totals[group.card] += group.types.clone().map(&value).sum::<f64>();
        }
        totals
    }
}

impl Stage {
    /// Each type is a card.
    pub fn opening(deck: Deck) -> Self {
        let mut types = Types { past_count: 1, ..Types::default() };
        for card in 0..MOST_CARDS {
            types.push(card, 0, 1.0, vec![1.0]);
        }
        Self { deck, is_opening: true, types: [types.clone(), types], draws: Default::default() }
    }

    /// The reach of each of a player's cards, to someone who has seen no draw.
    #[inline]
    pub fn by_card(&self, player: usize, reach: &[f64]) -> ByCard {
        let types = &self.types[player];
        match reach.try_into() {
            Ok(reach) if self.is_opening => reach,
            _ => types.totals(|index| reach[index] * types.priors[index]),
        }
    }

    /// At most how many types the player has after a draw.
    pub fn most_types_after_draw(&self, player: usize) -> usize {
        self.types[player].len().saturating_mul(MOST_SUCCESSORS)
    }

    /// At most what a draw of the player takes, with the stage that it leads to.
    fn bytes_of_draw(&self, player: usize) -> usize {
        let per_type =
            2 * size_of::<Successor>() + size_of::<Offer>() + 16 * self.types[1 - player].groups.len();
        self.most_types_after_draw(player).saturating_mul(per_type)
    }

    /// The same, or nothing if it has been made before.
    pub fn bytes_of_new_draw(&self, player: usize) -> usize {
        if self.draws[player].get().is_some() { 0 } else { self.bytes_of_draw(player) }
    }

    /// Those of all the draws that follow.
    pub fn bytes(&self) -> usize {
        (0..2)
            .filter_map(|player| Some(self.bytes_of_draw(player) + self.draws[player].get()?.next.bytes()))
            .sum()
    }

    pub fn draw(&self, player: usize) -> &Draw {
        self.draws[player].get_or_init(|| Box::new(self.new_draw(player)))
    }

    fn new_draw(&self, player: usize) -> Draw {
        let (own, other) = (&self.types[player], &self.types[1 - player]);
        let (mut offers, mut successors) = (Vec::new(), Vec::new());
        for group in &own.groups {
            let draws = self.deck.draws(group.card);
            for source in group.types.clone() {
                for &(hand, mut seen) in &draws {
                    seen[group.card] += 1;
                    successors.extend(hand.map(|card| {
                        let mut put_back = seen;
                        put_back[card] -= 1;
                        // Nothing has yet depended on which of the three cards was held first.
                        let source = if self.is_opening { 0 } else { source };
                        Successor { card, past: group.past, source, put_back }
                    }));
                    let results = hand.map(|card| (0, f64::from(seen[group.card]) / f64::from(seen[card])));
                    offers.push(Offer { source, hand, results });
                }
            }
        }
        let sorted = distinct(successors.iter().copied());
        for (result, successor) in offers.iter_mut().flat_map(|offer| &mut offer.results).zip(&successors) {
            result.0 = sorted.partition_point(|earlier| earlier < successor);
        }
        // The other's present card joins its past, so each of its groups is now a past.
        let mut types = [other.clone(), other.clone()];
        types[1 - player].past_count = other.groups.len();
        for (past, group) in types[1 - player].groups.iter_mut().enumerate() {
            group.past = past;
        }
        types[player] = Types { past_count: own.past_count, ..Types::default() };
        for Successor { card, past, source, put_back } in sorted {
            let given: ByCard = std::array::from_fn(|held| {
                let is_possible = self.deck.0[held] > u32::from(held == card);
                if is_possible { self.deck.chance(put_back, &[card, held]) } else { 0.0 }
            });
            let likelihood = |group: &Group| own.likelihoods[source][group.past] * given[group.card];
            let prior = own.priors[source] * self.deck.chance(put_back, &[card]);
            types[player].push(card, past, prior, other.groups.iter().map(likelihood).collect());
        }
        Draw { offers, next: Self { deck: self.deck, is_opening: false, types, draws: Default::default() } }
    }

    /// For each type of the player: the other's `reach` with each card, in the light of what the type has seen.
    pub fn views(&self, player: usize, reach: &[f64]) -> Vec<ByCard> {
        if self.is_opening {
            return vec![self.by_card(1 - player, reach); MOST_CARDS];
        }
        let (own, other) = (&self.types[player], &self.types[1 - player]);
        let (mut views, mut sums) = (vec![[0.0; MOST_CARDS]; own.len()], vec![0.0; own.past_count]);
        for theirs in &other.groups {
            sums.fill(0.0);
            for index in theirs.types.clone().filter(|&index| reach[index] != 0.0) {
                for (sum, likelihood) in sums.iter_mut().zip(&other.likelihoods[index]) {
                    *sum += reach[index] * likelihood;
                }
            }
            for group in own.groups.iter().filter(|group| sums[group.past] != 0.0) {
                for index in group.types.clone() {
                    views[index][theirs.card] += own.likelihoods[index][theirs.past] * sums[group.past];
                }
            }
        }
        views
    }
}

impl Draw {
    /// The reach of the new types. `chances` has those of all offers for each place in the hand.
    pub fn onward(&self, player: usize, reach: &[f64], chances: &[f64]) -> Vec<f64> {
        let mut onward = vec![0.0; self.next.types[player].len()];
        for (index, offer) in self.offers.iter().enumerate() {
            for (place, (result, factor)) in offer.results.into_iter().enumerate() {
                onward[result] += reach[offer.source] * chances[place * self.offers.len() + index] * factor;
            }
        }
        onward
    }
}
