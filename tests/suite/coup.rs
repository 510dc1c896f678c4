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
        "bluffing = true\nexchange = true",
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
