//! Coup, as scenarios.

use egtlab::{RunOptions, Scenario, Value};

use crate::messages::refusals;
use crate::run;

#[test]
fn a_gap_beyond_the_memory_ends_with_the_bounds_so_far() {
    let report = run("coup = { bluffing = true, gap = 1e-5, memory = 1 }");
    assert!(report.stopped_by().unwrap().message().contains("limit of 1 MiB"));
    assert!(matches!(
        (report.get("coup.lower"), report.get("coup.upper")),
        (Some(Value::Float(0.0..0.584)), Some(Value::Float(0.584..1.0)))
    ));
}

#[test]
fn the_threads_change_no_bound() {
    let scenario = Scenario::from_toml("coup = { bluffing = true, gap = 0.03 }").unwrap();
    let found =
        |threads| scenario.run(&RunOptions::new().charts(false).threads(threads)).unwrap().get("coup");
    assert_eq!(found(1), found(3));
}

#[test]
fn with_every_duke_dead_no_tax_is_true() {
    let report =
        run("coup = { bluffing = true, turns = 3, gap = 1e-3, dead = [\"duke\", \"duke\", \"duke\"] }");
    assert_eq!(report.get("coup.card_values.first.duke"), Some(Value::Null));
    assert!(matches!(report.get("coup.claims.0.per_game"), Some(Value::Float(..0.01))));
}

#[test]
fn errors() {
    let tables = [
        "bluffing = true\nexchanges = 2",
        "exchanges = 2",
        "bluffing = true\nexchange = true\nhistories = [[\"exchange\", \"allow\", \"income\", \"exchange\"]]",
        "dead = [\"duke\", \"duke\", \"duke\", \"duke\"]",
        "gap = 0.1",
        "bluffing = true\nhistories = [[\"steal\"]]",
        "bluffing = true\nhistories = [[\"tax\", \"challenge\"]]",
    ];
    insta::assert_snapshot!(refusals(tables.map(|table| format!("[coup]\n{table}"))));
}

#[test]
fn a_card_that_strayed_from_the_equilibrium_is_told_its_best_reply() {
    let report = crate::run(
        "[coup]\nbluffing = true\nhistories = [['tax', 'allow', 'steal'], ['tax', 'allow', 'steal', 'block-captain']]",
    );
    let Some(egtlab::Value::List(advice)) = report.get("coup.advice") else { panic!("no advice") };
    let at =
        |back: usize, key: &str| report.get(&format!("coup.advice.{}.{key}", advice.len() - back)).unwrap();
    assert!(matches!(at(1, "moves.challenge.duke"), egtlab::Value::Float(chance) if chance > 0.9));
    assert_eq!(at(2, "moves.block-captain.captain"), egtlab::Value::Float(1.0));
}

fn number(report: &egtlab::Report, key: &str) -> f64 {
    let Some(Value::Float(number)) = report.get(&format!("coup.{key}")) else { panic!("no {key}") };
    number
}

/// The values are those of a sequence-form linear programme over the whole game.
#[test]
fn the_bounds_with_an_exchange_enclose_the_value() {
    for (turns, coins, value) in [(2, 3, 0.545_398_35), (3, 0, 0.504_586_26), (3, 2, 0.526_472_63)] {
        let report = run(&format!(
            "coup = {{ bluffing = true, exchange = true, turns = {turns}, coins = [{coins}, {coins}], gap = 1e-4 }}"
        ));
        let (lower, upper) = (number(&report, "lower"), number(&report, "upper"));
        assert!(lower <= value + 1e-8 && value - 1e-8 <= upper && upper - lower <= 1e-4, "{lower} {upper}");
    }
}

#[test]
fn a_limit_of_no_exchanges_is_the_game_without_them() {
    let [without, none] = ["", ", exchange = true, exchanges = 0"]
        .map(|keys| run(&format!("coup = {{ bluffing = true, gap = 0.1{keys} }}")));
    for key in ["coup.lower", "coup.upper", "coup.advice", "coup.claims", "coup.always_tax"] {
        assert_eq!(without.get(key), none.get(key), "{key}");
    }
}

/// Programs may rely on these figures, and on this memory being enough to reach them.
#[test]
fn a_game_without_exchanges_keeps_its_bounds() {
    let report = run("coup = { bluffing = true, gap = 0.03, memory = 18 }");
    assert!(report.is_complete());
    assert_eq!(
        (number(&report, "lower"), number(&report, "upper")),
        (0.575_000_181_392_688, 0.602_036_341_483_530_8)
    );
}

#[test]
fn many_exchanges_in_little_memory_end_with_the_bounds_so_far() {
    let report = run("coup = { bluffing = true, exchange = true, exchanges = 100, gap = 1e-6, memory = 30 }");
    assert!(report.stopped_by().unwrap().message().contains("limit of 30 MiB"));
    assert!(0.0 < number(&report, "lower") && number(&report, "upper") < 1.0);
    assert!(report.summary().contains("at most 100 exchanges"));
}

#[test]
fn the_favourites_loss_in_a_line_of_best_play_is_explained() {
    let words = |text: &str| run(text).summary().split_whitespace().collect::<Vec<_>>().join(" ");
    let unlucky = words("coup.matchup = ['ambassador', 'assassin']");
    assert!(
        unlucky.contains("which happens with chance 11/26. Here it does not")
            && unlucky.contains("without making a mistake")
    );
    assert!(!words("coup.matchup = ['duke', 'assassin']").contains("mistake"));
}
