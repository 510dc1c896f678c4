use super::advice::Advice;
use super::bluff::{Bluff, Move};
use super::hidden::Solver;
use super::matchups::Matchups;
use super::open::{Position, Solved, by_attractor};
use super::rules::{Action, Card, Table};
use super::tally::Tally;
use crate::control::Control;
use crate::math::Q;

const FULL: Table = Table { copies: [3; 5], coins: [0, 0], allows_exchange: false };

#[test]
fn value_iteration_and_the_attractor_agree_without_an_ambassador() {
    let (table, control) = (Table { allows_exchange: true, ..FULL }, Control::default());
    let solved = Solved::new(&table, &control).unwrap();
    for cards in Card::ALL[..4].iter().flat_map(|&a| Card::ALL[..4].iter().map(move |&b| [a, b])) {
        for coins in [[0, 0], [1, 2], [2, 5], [6, 3], [0, 9]] {
            let position = Position { cards, coins };
            assert_eq!(*solved.chance(position), by_attractor(&table, position, &control).unwrap());
            let line = solved.line(position);
            assert!(line.len() < 40 && solved.chance(position).is_one() == (line.len() % 2 == 1));
        }
    }
}

#[test]
fn an_exact_value_is_found_whatever_is_dead() {
    // All 1,024 decks would slow the tests, so by default they are sampled.
    let step = if std::env::var_os("EGTLAB_ALL_DECKS").is_some() { 1 } else { 41 };
    for deck in (0..1024u32).step_by(step) {
        let table = Table {
            copies: [0, 2, 4, 6, 8].map(|shift| 3 - (deck >> shift & 3)),
            allows_exchange: true,
            ..FULL
        };
        assert!(Solved::new(&table, &Control::default()).is_ok(), "{table:?}");
    }
}

#[test]
fn always_taxing_is_far_from_dominant() {
    let [first, second] = Bluff { table: FULL, turns: None, exchanges: 0 }.always_tax().unwrap();
    assert!((first - 6.0 / 35.0).abs() < 1e-12 && second == 0.0);
}

#[test]
fn the_scores_share_out_one_win_for_each_pair_of_live_cards() {
    let (table, control) = (Table { copies: [3, 1, 0, 2, 0], ..FULL }, Control::default());
    let matchups = Matchups::new(&table, &Solved::new(&table, &control).unwrap(), &control).unwrap();
    // The one captain cannot meet another.
    assert_eq!(matchups.deals().count(), 8);
    assert!(matchups.score(Card::Assassin).is_none());
    let total = Card::ALL.into_iter().filter_map(|card| matchups.score(card)).fold(Q::ZERO, |a, b| a + b);
    assert_eq!(total, Q::from(4));
}

#[test]
fn the_tally_agrees_with_the_bounds_and_with_the_opening_advice() {
    let game =
        Bluff { table: Table { coins: [2, 1], allows_exchange: true, ..FULL }, turns: Some(4), exchanges: 1 };
    let mut solver = Solver::new(&game);
    solver.solve(0.01, 1 << 30, &Control::default()).unwrap();
    let (tally, bounds) = (Tally::of(&game, &solver), solver.history.last().unwrap());
    let [first, second] = tally.card_values.map(|values| values.iter().sum::<f64>() / 5.0);
    assert!(bounds.lower - 1e-9 <= first && first <= bounds.upper + 1e-9);
    assert!((first + second - 1.0).abs() < 1e-9);
    let opening = Advice::after(&game, &solver, &[]).unwrap();
    let claimed = |(choice, chances): &(Move, [f64; 5])| {
        Some((tally.claims.get(choice)?, chances.iter().sum::<f64>() / 5.0))
    };
    let claims: Vec<_> = opening.moves.iter().filter_map(claimed).collect();
    assert_eq!(claims.len(), 3);
    let draws: f64 = tally.hands.values().flatten().sum();
    assert!(draws > 0.0 && draws <= tally.claims[&Move::Act(Action::Exchange)].in_all.made);
    assert!(claims.iter().all(|(claim, chance)| (claim.at_the_opening.made - chance).abs() < 1e-9));
}
