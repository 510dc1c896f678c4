//! The states that the tree touches, and what each is worth outside it.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::deck::MOST_CARDS;
use super::fall_back::{Guarantee, guarantee};
use super::game::{ByDeal, HiddenGame, Next};
use super::plans::{ALL_CARDS, Cards, Choices, Plans, plans};
use super::rows::{Row, row_of};

/// A state or an end of the game, which many nodes share.
/// Its fields keep their order, so that those which every iteration reads lie together in the cache.
#[repr(C)]
pub struct Place {
    pub player: usize,
    pub is_draw: bool,
    pub fall_back: Choices,
    /// Where each move leads; empty until the place is opened.
    pub moves: Vec<u32>,
    pub fall_back_row: Row,
    /// For each defender and each player, by columns: the worth if the defender falls back, and the other sees its card.
    pub columns: [[[Row; MOST_CARDS]; 2]; 2],
    /// For each deal: how far the two games differ here.
    pub doubt: ByDeal,
    /// Those of each player against the other's fall-back.
    pub plans: [Plans; 2],
}

pub struct Places<S> {
    pub all: Vec<Place>,
    states: Vec<Option<S>>,
    /// A state, or the bits of an end's payoffs.
    indices: FxHashMap<Result<S, [[u64; MOST_CARDS]; MOST_CARDS]>, u32>,
    guarantees: [FxHashMap<S, Guarantee>; 2],
    plans: [FxHashMap<(S, Cards), Plans>; 2],
}

impl<S> Default for Places<S> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            states: Vec::new(),
            indices: FxHashMap::default(),
            guarantees: Default::default(),
            plans: Default::default(),
        }
    }
}

impl<S: Copy + Eq + std::hash::Hash> Places<S> {
    /// With a rough allowance for the lists and the maps.
    pub fn bytes(&self) -> usize {
        let known = |player: usize| {
            self.guarantees[player].len() * 2 * size_of::<Guarantee>()
                + self.plans[player].len() * 8 * size_of::<Plans>()
        };
        self.all.len() * 2 * size_of::<Place>() + known(0) + known(1)
    }

    pub fn fall_back<G: HiddenGame<State = S>>(&self, game: &G, state: &S) -> Choices {
        let player = game.player(state);
        let afresh = || guarantee(game, &Next::Play(*state), player, &mut FxHashMap::default());
        self.guarantees[player].get(state).copied().unwrap_or_else(afresh).choices
    }

    pub fn index<G: HiddenGame<State = S>>(&mut self, game: &G, next: Next<S>) -> u32 {
        let key = match &next {
            Next::Play(state) => Ok(*state),
            Next::End(payoffs) => Err(payoffs.map(|row| row.map(f64::to_bits))),
        };
        *self.indices.entry(key).or_insert_with(|| {
            let sure =
                [0, 1].map(|defender| guarantee(game, &next, defender, &mut self.guarantees[defender]));
            let plans = [0, 1].map(|player| {
                let policy = |state: &S| self.guarantees[1 - player][state].choices;
                plans(game, &next, player, ALL_CARDS, &policy, &mut self.plans[player])
            });
            let entry = |defender: usize, player: usize, own: usize, other: usize| {
                let earnings = &sure[defender].earnings;
                if player == defender { earnings[own][other] } else { -earnings[other][own] }
            };
            let columns = from_fn(|defender| {
                from_fn(|player| {
                    from_fn(|other| row_of((0..MOST_CARDS).map(|own| entry(defender, player, own, other))))
                })
            });
            let doubt = from_fn(|first| {
                from_fn(|second| -sure[0].earnings[first][second] - sure[1].earnings[second][first])
            });
            let player = key.map_or(0, |state| game.player(&state));
            self.all.push(Place {
                player,
                is_draw: key.is_ok_and(|state| game.is_draw(&state)),
                fall_back: sure[player].choices,
                fall_back_row: row_of(sure[player].choices.map(f64::from)),
                moves: Vec::new(),
                columns,
                doubt,
                plans,
            });
            self.states.push(key.ok());
            self.all.len() as u32 - 1
        })
    }

    pub fn open<G: HiddenGame<State = S>>(&mut self, game: &G, place: usize) {
        if let Some(state) = self.states[place].filter(|_| self.all[place].moves.is_empty()) {
            self.all[place].moves =
                game.moves(&state).into_iter().map(|next| self.index(game, next)).collect();
        }
    }
}
