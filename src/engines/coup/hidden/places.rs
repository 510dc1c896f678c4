//! The states that the tree touches, and what each is worth outside it.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::fall_back::{Guarantee, guarantee};
use super::game::{ByDeal, HiddenGame, MOST_TYPES, Next};
use super::plans::{ALL_TYPES, Choices, Plans, Types, plans};
use super::tree::{MOST_MOVES, Packed};

/// A state or an end of the game, which many nodes share.
pub struct Place {
    pub player: usize,
    pub fall_back: Choices,
    /// Where each move leads; empty until the place is opened.
    pub moves: Vec<u32>,
    /// For each defender and each player, by columns: the worth if the defender falls back, and the other sees its type.
    pub columns: [[[Packed; MOST_TYPES]; 2]; 2],
    /// For each deal: how far the two games differ here.
    pub doubt: ByDeal,
    /// Those of each player against the other's fall-back.
    pub plans: [Plans; 2],
}

pub struct Places<S> {
    pub all: Vec<Place>,
    states: Vec<Option<S>>,
    /// A state, or the bits of an end's payoffs.
    indices: FxHashMap<Result<S, [[u64; MOST_TYPES]; MOST_TYPES]>, u32>,
    guarantees: [FxHashMap<S, Guarantee>; 2],
    plans: [FxHashMap<(S, Types), Plans>; 2],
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
        self.all.len() * 3 * size_of::<Place>() + known(0) + known(1)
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
                plans(game, &next, player, ALL_TYPES, &policy, &mut self.plans[player])
            });
            let entry = |defender: usize, player: usize, own: usize, other: usize| {
                let earnings = &sure[defender].earnings;
                (if player == defender { earnings[own][other] } else { -earnings[other][own] }) as f32
            };
            let columns = from_fn(|defender| {
                from_fn(|player| from_fn(|other| from_fn(|own| entry(defender, player, own, other))))
            });
            let doubt = from_fn(|first| {
                from_fn(|second| -sure[0].earnings[first][second] - sure[1].earnings[second][first])
            });
            let player = key.map_or(0, |state| game.player(&state));
            self.all.push(Place {
                player,
                fall_back: sure[player].choices,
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
            let moves = game.moves(&state).into_iter().take(MOST_MOVES);
            self.all[place].moves = moves.map(|next| self.index(game, next)).collect();
        }
    }
}
