use super::deck::{Deck, Hand};
use super::{HiddenGame, Next, Solver, Visit};
use crate::control::Control;
use crate::engines::coup::bluff::{Bluff, State};
use crate::engines::coup::rules::Table;

/// A state is the bets so far as bits, after a leading 1.
struct Kuhn;

impl HiddenGame for Kuhn {
    type State = u8;

    fn deck(&self) -> Deck {
        Deck([1, 1, 1, 0, 0])
    }

    fn start(&self) -> u8 {
        1
    }

    fn player(&self, state: &u8) -> usize {
        state.ilog2() as usize % 2
    }

    fn moves(&self, state: &u8) -> Vec<Next<u8>> {
        let end = |stake: f64, taken: f64| {
            Next::End(std::array::from_fn(|i| {
                std::array::from_fn(|j| taken + if i > j { stake } else { -stake })
            }))
        };
        let next = |history: u8| match history {
            0b100 => end(1.0, 0.0),
            0b111 | 0b1011 => end(2.0, 0.0),
            0b110 => end(0.0, 1.0),
            0b1010 => end(0.0, -1.0),
            _ => Next::Play(history),
        };
        vec![next(2 * state), next(2 * state + 1)]
    }

    fn fall_backs(&self, _: &u8) -> Vec<usize> {
        vec![0, 1]
    }
}

#[test]
fn kuhn_poker_has_its_published_value() {
    let mut solver = Solver::new(&Kuhn);
    solver.solve(1e-4, 1 << 30, &Control::default()).unwrap();
    assert!(
        solver
            .history
            .iter()
            .all(|bounds| bounds.lower <= -1.0 / 18.0 + 1e-12 && -1.0 / 18.0 <= bounds.upper + 1e-12)
    );
}

/// One way that the game may have gone, given all that the responder has seen.
#[derive(Clone, Copy)]
struct World {
    chance: f64,
    other_card: usize,
    /// Only to look up the other's strategy.
    other_type: usize,
}

/// A best response by plain recursion over a capped game. It draws the cards one by one, and merges no histories.
struct Plain<'a> {
    solver: &'a Solver<'a, Bluff>,
    player: usize,
}

impl Plain<'_> {
    /// The chance of each hand that a holder of `held` may have after a draw.
    fn hands(&self, held: usize, other: usize) -> Vec<(Hand, f64)> {
        let copies = self.solver.game.table.copies;
        let left =
            |card: usize| copies[card] as usize - usize::from(card == held) - usize::from(card == other);
        let deck: Vec<usize> = (0..5).flat_map(|card| vec![card; left(card)]).collect();
        let hands: Vec<Hand> = match deck[..] {
            [] => vec![[held; 3]],
            [only] => vec![[held, only, held]],
            _ => (0..deck.len())
                .flat_map(|j| (0..j).map(move |i| (i, j)))
                .map(|(i, j)| [held, deck[i], deck[j]])
                .collect(),
        };
        let share =
            |hand: Hand| hands.iter().filter(|&&same| same == hand).count() as f64 / hands.len() as f64;
        crate::sorting::distinct(hands.clone()).into_iter().map(|hand| (hand, share(hand))).collect()
    }

    fn own_draw(&self, next: &Visit<State>, card: usize, worlds: &[World]) -> f64 {
        let mut seen = std::collections::BTreeMap::<Hand, Vec<World>>::new();
        for &world in worlds {
            for (hand, chance) in self.hands(card, world.other_card) {
                seen.entry(hand).or_default().push(World { chance: world.chance * chance, ..world });
            }
        }
        seen.iter()
            .map(|(hand, worlds)| hand.iter().map(|&kept| self.value(next, kept, worlds)).fold(0.0, f64::max))
            .sum()
    }

    fn others_draw(&self, visit: &Visit<State>, card: usize, worlds: &[World]) -> Vec<World> {
        let Some(draw) = self.solver.draw_at(visit) else { return worlds.to_vec() };
        let (chances, mut after) = (self.solver.chances(visit), Vec::new());
        for world in worlds {
            for (hand, chance) in self.hands(world.other_card, card) {
                let index = draw
                    .offers
                    .iter()
                    .position(|offer| (offer.source, offer.hand) == (world.other_type, hand))
                    .unwrap();
                after.extend((0..3).map(|place| World {
                    chance: world.chance * chance * chances[place * draw.offers.len() + index],
                    other_card: hand[place],
                    other_type: draw.offers[index].results[place].0,
                }));
            }
        }
        after
    }

    /// The chance that the game comes here and the responder wins.
    fn value(&self, visit: &Visit<State>, card: usize, worlds: &[World]) -> f64 {
        let worlds: Vec<World> = worlds.iter().copied().filter(|world| world.chance > 0.0).collect();
        if worlds.is_empty() {
            return 0.0;
        }
        let (game, chances) = (self.solver.game, self.solver.chances(visit));
        let (moves, is_own) = (game.moves(&visit.state), game.player(&visit.state) == self.player);
        let values = moves.iter().enumerate().map(|(choice, next)| {
            let moved = |world: &World| World {
                chance: world.chance * chances[choice * chances.len() / moves.len() + world.other_type],
                ..*world
            };
            let worlds = match (is_own, game.is_draw(&visit.state)) {
                (true, _) => worlds.clone(),
                (false, true) => self.others_draw(visit, card, &worlds),
                (false, false) => worlds.iter().map(moved).collect(),
            };
            match next {
                Next::Play(state) => {
                    let next = self.solver.follow(visit, &chances, choice, *state);
                    if is_own && game.is_draw(&visit.state) {
                        self.own_draw(&next, card, &worlds)
                    } else {
                        self.value(&next, card, &worlds)
                    }
                }
                Next::End(payoffs) => {
                    let wins = |other: usize| {
                        if self.player == 0 { payoffs[card][other] } else { 1.0 - payoffs[other][card] }
                    };
                    worlds.iter().map(|world| world.chance * wins(world.other_card)).sum()
                }
            }
        });
        if is_own { values.fold(0.0, f64::max) } else { values.sum() }
    }
}

#[test]
fn both_bounds_are_best_responses_to_the_published_strategies() {
    let cases = [
        ([2, 3, 1, 3, 0], [2, 1], 5, 0, 0.02),
        ([3; 5], [2, 2], 3, 1, 0.002),
        ([1, 1, 1, 0, 3], [1, 2], 5, 2, 0.002),
        ([2, 0, 0, 1, 2], [0, 0], 6, 3, 0.002),
        ([1, 0, 0, 1, 1], [3, 3], 4, 2, 0.002),
        ([1, 0, 0, 0, 1], [3, 3], 4, 1, 0.002),
    ];
    for (copies, coins, turns, exchanges, gap) in cases {
        let game =
            Bluff { table: Table { copies, coins, allows_exchange: true }, turns: Some(turns), exchanges };
        let mut solver = Solver::new(&game);
        solver.solve(gap, 1 << 30, &Control::default()).unwrap();
        assert_eq!(solver.opening.bytes() > 0, exchanges > 0, "{copies:?}");
        let wins = |player: usize| -> f64 {
            let dealt = |card: usize| {
                [0, 1, 2, 3, 4].map(|other| World {
                    chance: game.deck().deal()[card][other],
                    other_card: other,
                    other_type: other,
                })
            };
            (0..5)
                .map(|card| Plain { solver: &solver, player }.value(&solver.opening(), card, &dealt(card)))
                .sum()
        };
        let bounds = solver.history.last().unwrap();
        assert!(
            (wins(0) - bounds.upper).abs() < 1e-12 && (1.0 - wins(1) - bounds.lower).abs() < 1e-12,
            "{copies:?}"
        );
    }
}

#[test]
fn after_any_draws_the_chances_of_all_types_add_up_to_the_deal() {
    let deck = Deck([3, 1, 2, 0, 3]);
    let opening = super::stage::Stage::opening(deck);
    for order in [&[0, 1, 0][..], &[1, 1, 0]] {
        let (mut stage, mut reach) = (&opening, [vec![1.0; 5], vec![1.0; 5]]);
        for &player in order {
            let draw = stage.draw(player);
            // Keeping one of the three at random leaves the two cards as random as they were dealt.
            reach[player] = draw.onward(player, &reach[player], &vec![1.0 / 3.0; 3 * draw.offers.len()]);
            stage = &draw.next;
            let views = stage.views(0, &reach[1]);
            for other in 0..5 {
                let found = stage.types[0].totals(|index| reach[0][index] * views[index][other]);
                assert!((0..5).all(|card| deck.deal()[card][other] * (found[card] - 1.0).abs() < 1e-12));
            }
        }
    }
}
