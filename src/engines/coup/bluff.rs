//! Hidden cards, where anyone may claim any, and whoever loses a challenge loses the game.

use super::hidden::{Deck, HiddenGame, Next, best_response_to};
use super::rules::{Action, Card, Coins, Table};
use crate::named::Named;

/// A chance below this is what rounding leaves of 1 - 1.
const ROUNDING: f64 = 1e-14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Act(Action),
    /// Lets an action pass, or accepts a block.
    Allow,
    Challenge,
    Block(Card),
    /// Draws, and keeps a card. The other player does not see which.
    Keep,
}

impl Move {
    pub fn name(self) -> String {
        match self {
            Self::Act(action) => action.name().to_owned(),
            Self::Allow => "allow".to_owned(),
            Self::Challenge => "challenge".to_owned(),
            Self::Keep => "keep".to_owned(),
            Self::Block(card) => format!("block-{}", card.name()),
        }
    }

    pub fn claim(self) -> Option<Card> {
        match self {
            Self::Act(action) => action.claim(),
            Self::Block(card) => Some(card),
            Self::Allow | Self::Challenge | Self::Keep => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// Whose turn it is.
    actor: usize,
    coins: Coins,
    action: Option<Action>,
    block: Option<Card>,
    /// Whether an exchange has just been allowed.
    is_draw: bool,
    turns_left: Option<u32>,
    /// Those of the first player, and of the second.
    exchanges_left: [u8; 2],
}

pub struct Bluff {
    pub table: Table,
    /// The cap on the turns of both players together; at least 1.
    pub turns: Option<u32>,
    /// The most that each player may make.
    pub exchanges: u8,
}

fn end(first_wins: impl Fn([usize; 2]) -> f64) -> Next<State> {
    Next::End(std::array::from_fn(|first| std::array::from_fn(|second| first_wins([first, second]))))
}

impl Bluff {
    pub fn choices(&self, state: &State) -> Vec<Move> {
        match (state.action, state.block) {
            _ if state.is_draw => vec![Move::Keep],
            (None, _) => {
                let is_open =
                    |action: &Action| *action != Action::Exchange || state.exchanges_left[state.actor] > 0;
                self.table.actions(state.coins).filter(is_open).map(Move::Act).collect()
            }
            (Some(action), None) => {
                let blocks = action.blockers().iter().copied().map(Move::Block);
                std::iter::once(Move::Allow)
                    .chain(action.claim().map(|_| Move::Challenge))
                    .chain(blocks)
                    .collect()
            }
            (Some(_), Some(_)) => vec![Move::Allow, Move::Challenge],
        }
    }

    fn finish(state: &State, action: Action) -> Next<State> {
        match (action.outcome(state.coins, state.block.is_some()), state.turns_left.map(|left| left - 1)) {
            (None, _) => end(|_| f64::from(state.actor == 0)),
            (_, Some(0)) => end(|_| 0.5),
            (Some([own, other]), turns_left) => Next::Play(State {
                actor: 1 - state.actor,
                coins: [other, own],
                action: None,
                block: None,
                is_draw: false,
                turns_left,
                exchanges_left: state.exchanges_left,
            }),
        }
    }

    fn after(&self, state: &State, choice: Move) -> Next<State> {
        let action = state.action.unwrap_or(Action::Income);
        match choice {
            Move::Act(action) if action.claim().is_none() && action.blockers().is_empty() => {
                Self::finish(state, action)
            }
            Move::Act(action) => Next::Play(State { action: Some(action), ..*state }),
            Move::Block(card) => Next::Play(State { block: Some(card), ..*state }),
            // In the last turn, the cards no longer matter.
            Move::Allow if action == Action::Exchange && state.turns_left != Some(1) => {
                let mut next = State { is_draw: true, ..*state };
                next.exchanges_left[state.actor] -= 1;
                Next::Play(next)
            }
            Move::Allow | Move::Keep => Self::finish(state, action),
            Move::Challenge => {
                let (claimant, claim) = (1 - self.player(state), state.block.or(action.claim()));
                end(|cards| f64::from((claim == Some(Card::ALL[cards[claimant]])) == (claimant == 0)))
            }
        }
    }

    /// The first of the `wishes` that is open.
    fn first_of(&self, state: &State, wishes: &[Move]) -> usize {
        let choices = self.choices(state);
        wishes.iter().find_map(|wish| choices.iter().position(|choice| choice == wish)).unwrap_or(0)
    }

    /// What "coup at 7, else tax; block all; never challenge" wins in each seat against its best response.
    /// It is only computed without exchanges, since a response outside the tree cannot draw.
    pub fn always_tax(&self) -> Option<[f64; 2]> {
        if self.exchanges > 0 {
            return None;
        }
        let blocks = [Card::Duke, Card::Captain, Card::Contessa].map(Move::Block);
        let wishes =
            [&[Move::Act(Action::Coup), Move::Act(Action::Tax)][..], &blocks, &[Move::Allow]].concat();
        let policy = |state: &State| self.first_of(state, &wishes);
        let chances = [best_response_to(self, 1, policy), 1.0 - best_response_to(self, 0, policy)];
        Some(chances.map(|chance| if chance < ROUNDING { 0.0 } else { chance }))
    }
}

impl HiddenGame for Bluff {
    type State = State;

    fn deck(&self) -> Deck {
        Deck(self.table.copies)
    }

    fn start(&self) -> State {
        State {
            actor: 0,
            coins: self.table.coins,
            action: None,
            block: None,
            is_draw: false,
            turns_left: self.turns,
            exchanges_left: [self.exchanges; 2],
        }
    }

    fn player(&self, state: &State) -> usize {
        state.actor ^ usize::from(state.action.is_some() && state.block.is_none() && !state.is_draw)
    }

    fn moves(&self, state: &State) -> Vec<Next<State>> {
        self.choices(state).into_iter().map(|choice| self.after(state, choice)).collect()
    }

    /// Coup if possible. Otherwise gain coins on every turn: accept no block, and no steal that delays a coup.
    /// Make no exchange, and allow none.
    fn fall_backs(&self, state: &State) -> Vec<usize> {
        let choices = self.choices(state);
        let can_coup = choices.contains(&Move::Act(Action::Coup));
        let advances = |choice: Move| match choice {
            Move::Act(action) => action == Action::Coup || !can_coup && action != Action::Exchange,
            Move::Allow if state.action == Some(Action::Exchange) => false,
            Move::Allow => {
                state.block.is_none() && (state.action != Some(Action::Steal) || state.coins[1] >= 9)
            }
            Move::Challenge | Move::Block(_) | Move::Keep => true,
        };
        (0..choices.len()).filter(|&index| advances(choices[index])).collect()
    }

    fn is_draw(&self, state: &State) -> bool {
        state.is_draw
    }
}
