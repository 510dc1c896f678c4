//! Open cards, honestly used. Without an ambassador there is no chance, and the attractor decides.
//! With one, exact bounds on the mover's chance are iterated from 0 and from 1 until they meet.

use super::rules::{Action, CARDS, Card, Coins, MOST_COINS, Table};
use crate::control::Control;
use crate::engines::graph::rules::{Outcome, Rules};
use crate::engines::graph::unfold::unfold;
use crate::error::{Error, Result};
use crate::math::rational::ratio;
use crate::math::{Q, Real};
use crate::sorting::Sorting;

const PURSES: usize = MOST_COINS as usize + 1;
const MOST_ROUNDS: usize = 1000;
const CLOSE: f64 = 1e-40;
const LONGEST_LINE: usize = 60;

/// Cards and coins, those of the player to move first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub cards: [Card; 2],
    pub coins: Coins,
}

impl Position {
    fn index(self) -> usize {
        ((self.cards[0] as usize * CARDS + self.cards[1] as usize) * PURSES + usize::from(self.coins[0]))
            * PURSES
            + usize::from(self.coins[1])
    }

    fn actions(self, table: &Table) -> impl Iterator<Item = Action> + use<> {
        table
            .actions(self.coins)
            .filter(move |action| action.claim().is_none_or(|card| card == self.cards[0]))
    }

    fn after_exchange(self, kept: Card) -> Self {
        Self { cards: [self.cards[1], kept], coins: [self.coins[1], self.coins[0]] }
    }

    /// What the other player can face after an action, by blocking it or not. Nothing, if they are out.
    fn replies(self, action: Action) -> impl Iterator<Item = (bool, Self)> {
        let choices = [false, true]
            .into_iter()
            .filter(move |blocks| !blocks || action.blockers().contains(&self.cards[1]));
        choices.filter_map(move |blocks| {
            let [own, other] = action.outcome(self.coins, blocks)?;
            Some((blocks, Self { cards: [self.cards[1], self.cards[0]], coins: [other, own] }))
        })
    }
}

/// For the attractor, a move is a reply to the last action together with the next action.
struct WithoutChance<'a>(&'a Table);

impl Rules for WithoutChance<'_> {
    type Position = (Position, Option<Action>);
    type Move = Self::Position;

    fn moves(&self, &(position, last): &Self::Position) -> Vec<Self::Move> {
        let faced: Vec<Position> =
            last.map_or(vec![position], |action| position.replies(action).map(|reply| reply.1).collect());
        faced
            .into_iter()
            .flat_map(|next| next.actions(self.0).map(move |action| (next, Some(action))))
            .collect()
    }

    fn play(&self, _: &Self::Position, choice: &Self::Move) -> Self::Position {
        *choice
    }
}

/// The mover's chance, where neither can exchange.
pub fn by_attractor(table: &Table, position: Position, control: &Control) -> Result<Q> {
    let outcome =
        unfold(&WithoutChance(table), &[(position, None)], control)?.assess(&(position, None)).outcome;
    Ok(ratio(i64::from(1 + outcome.map_or(0, Outcome::sign)), 2))
}

pub struct Solved<'a> {
    table: &'a Table,
    /// The lower and the upper bounds on the mover's chance.
    bounds: [Vec<Q>; 2],
    /// The round in which the bounds met, which tells a quick win from a slow one.
    settled: Vec<usize>,
}

/// One turn of a line of play.
pub struct Turn {
    pub position: Position,
    pub action: Action,
    pub is_blocked: bool,
    /// The mover's chance of winning, before the action.
    pub chance: Q,
    /// How an exchange may end, from the best result to the worst. It is empty for any other action.
    pub draws: Vec<Draw>,
}

/// One result of an exchange.
pub struct Draw {
    pub kept: Card,
    pub chance: Q,
    /// The mover's chance of winning after it.
    pub wins: Q,
}

impl Turn {
    /// The result of an exchange that a line of play follows.
    pub fn likeliest(&self) -> Option<&Draw> {
        self.draws.iter().rev().max_by(|a, b| a.chance.cmp(&b.chance))
    }
}

impl<'a> Solved<'a> {
    pub fn new(table: &'a Table, control: &Control) -> Result<Self> {
        let pairs = Card::ALL
            .into_iter()
            .flat_map(|a| Card::ALL.map(|b| [a, b]))
            .filter(|&[a, b]| table.deals(a, b) > 0);
        let purses = || (0..=MOST_COINS).flat_map(|own| (0..=MOST_COINS).map(move |other| [own, other]));
        let mut open: Vec<Position> =
            pairs.flat_map(|cards| purses().map(move |coins| Position { cards, coins })).collect();
        let count = CARDS * CARDS * PURSES * PURSES;
        let mut solved = Self {
            table,
            bounds: [vec![Q::ZERO; count], vec![Q::ONE; count]],
            settled: vec![usize::MAX; count],
        };
        for round in 0..MOST_ROUNDS {
            control.check()?;

            let improved: Vec<[Q; 2]> =
                open.iter().map(|&position| [0, 1].map(|side| solved.best(position, side))).collect();
            for (position, [lower, upper]) in open.iter().zip(improved) {
                solved.settled[position.index()] = if lower == upper { round } else { usize::MAX };
                (solved.bounds[0][position.index()], solved.bounds[1][position.index()]) = (lower, upper);
            }
            open.retain(|position| solved.settled[position.index()] == usize::MAX);
            if open.is_empty() || solved.leap(&open, round) {
                return Ok(solved);
            }
        }
        Err(Error::unfinished(format!(
            "the bounds on {} positions had not met after {MOST_ROUNDS} rounds",
            open.len()
        )))
    }

    /// Where both players may exchange again and again, the bounds close in without meeting. Once they are
    /// very near, the simplest fractions between them are tried, and kept if they solve the equations exactly.
    fn leap(&mut self, open: &[Position], round: usize) -> bool {
        let ends = |position: &Position| self.bounds.each_ref().map(|side| side[position.index()].clone());
        if open.iter().map(ends).any(|[lower, upper]| (upper - lower).float() > CLOSE) {
            return false;
        }
        let mut trial = Self { bounds: self.bounds.clone(), settled: self.settled.clone(), ..*self };
        for position in open {
            let ([lower, upper], index) = (ends(position), position.index());
            // One of the bounds may be the value itself.
            let margin = &upper - &lower;
            let simplest = Q::simplest_in(lower - &margin, upper + margin);
            (trial.bounds[0][index], trial.bounds[1][index], trial.settled[index]) =
                (simplest.clone(), simplest, round);
        }
        let is_solution = open.iter().all(|&position| trial.best(position, 0) == *trial.chance(position));
        if is_solution {
            *self = trial;
        }
        is_solution
    }

    fn best(&self, position: Position, side: usize) -> Q {
        position
            .actions(self.table)
            .map(|action| self.worth(position, action, side))
            .max()
            .unwrap_or_default()
    }

    pub fn chance(&self, position: Position) -> &Q {
        &self.bounds[0][position.index()]
    }

    /// For each card: the chance that an exchange ends with it, and the position that the other then faces.
    fn exchanges(&self, position: Position, side: usize) -> Vec<(Q, Position)> {
        let facing = |card: Card| position.after_exchange(card);
        let in_deck = |card: Card| {
            self.table.copies[card as usize]
                - position.cards.iter().filter(|&&live| live == card).count() as u32
        };
        let mut ranked: Vec<Card> =
            Card::ALL.into_iter().filter(|&card| card == position.cards[0] || in_deck(card) > 0).collect();
        ranked
            .order_by_key(|&card| (&self.bounds[1 - side][facing(card).index()], card != position.cards[0]));
        let deck: u32 = Card::ALL.map(in_deck).iter().sum();
        // The chance that both cards drawn come from among `worse` of the deck.
        let both_among = |worse: u32| {
            if deck <= 2 {
                Q::from(u8::from(worse == deck))
            } else {
                ratio(i64::from(worse) * (i64::from(worse) - 1), u64::from(deck * (deck - 1)))
            }
        };
        let (mut worse, mut outcomes) = (deck, Vec::new());
        for card in ranked {
            let reached = both_among(worse);
            if card == position.cards[0] {
                outcomes.push((reached, facing(card)));
                break;
            }
            worse -= in_deck(card);
            outcomes.push((reached - both_among(worse), facing(card)));
        }
        outcomes
    }

    /// A bound on the mover's chance after an action: the lower if `side` is 0.
    fn worth(&self, position: Position, action: Action, side: usize) -> Q {
        let others = &self.bounds[1 - side];
        Q::ONE
            - match action {
                Action::Exchange => self
                    .exchanges(position, side)
                    .iter()
                    .fold(Q::ZERO, |sum, (chance, next)| sum + chance * &others[next.index()]),
                _ => position
                    .replies(action)
                    .map(|(_, next)| &others[next.index()])
                    .max()
                    .cloned()
                    .unwrap_or_default(),
            }
    }

    /// Best play, in which whoever is ahead hurries and the other delays. An exchange takes its likeliest result.
    pub fn line(&self, start: Position) -> Vec<Turn> {
        let turn = |position: Position, action: Action| {
            let mut turn = Turn {
                position,
                action,
                is_blocked: false,
                chance: self.chance(position).clone(),
                draws: Vec::new(),
            };
            if action == Action::Exchange {
                let draw = |(chance, next): (Q, Position)| Draw {
                    kept: next.cards[1],
                    chance,
                    wins: Q::ONE - self.chance(next),
                };
                turn.draws.extend(self.exchanges(position, 0).into_iter().map(draw));
                let next = turn.likeliest().map(|draw| position.after_exchange(draw.kept));
                return (turn, next);
            }
            let reply =
                position.replies(action).max_by_key(|&(_, next)| (self.chance(next), self.haste(next)));
            turn.is_blocked = reply.is_some_and(|reply| reply.0);
            (turn, reply.map(|reply| reply.1))
        };
        let best = |position: Position| {
            let merit = |(turn, next): &(Turn, Option<Position>)| {
                (self.worth(position, turn.action, 0), next.map_or(i64::MAX, |next| -self.haste(next)))
            };
            position.actions(self.table).map(|action| turn(position, action)).max_by_key(merit)
        };
        std::iter::successors(best(start), |(_, next)| best((*next)?))
            .take(LONGEST_LINE)
            .map(|(turn, _)| turn)
            .collect()
    }

    /// How well the mover likes the time that is left: a short one if ahead, a long one if behind.
    fn haste(&self, position: Position) -> i64 {
        self.settled[position.index()] as i64 * if *self.chance(position) > ratio(1, 2) { -1 } else { 1 }
    }
}
