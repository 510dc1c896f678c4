//! Snapshots of what people see.

use egtlab::{RunOptions, Scenario};

use crate::text_of;

fn svg(chart: &str, scenario: &str) -> String {
    let report = Scenario::from_toml(scenario).unwrap().run(&RunOptions::new()).unwrap();
    text_of(&report, &format!("{chart}.svg"))
}

#[test]
fn a_time_series() {
    let scenario = r#"
        seed = 1
        title = "Hawk-dove"
        game = { strategies = ["Hawk", "Dove"], payoffs = [[-1.5, 2], [0, 1]] }
        dynamics = { initial = [0.1, 0.9], time = 8, samples = 9 }"#;
    insta::assert_snapshot!(svg("frequencies", scenario));
}

#[test]
fn a_simplex() {
    let scenario = r#"
        seed = 1
        title = "Rock-paper-scissors"
        game = { strategies = ["R", "P", "S"], payoffs = [[0, -1, 2], [2, 0, -1], [-1, 2, 0]] }
        dynamics = { initial = [0.6, 0.3, 0.1], time = 4, samples = 9 }"#;
    insta::assert_snapshot!(svg("simplex", scenario));
}

#[test]
fn a_sweep() {
    let scenario = r#"
        seed = 1
        title = "The prize"
        parameters.R = 2
        game = { strategies = ["Hawk", "Dove"], payoffs = [["(R - 5)/2", "R"], [0, "R/2"]] }
        sweep.grid.R = [1, 3, 4, 6, 7]"#;
    insta::assert_snapshot!(svg("bifurcation", scenario));
}

#[test]
fn an_arena() {
    let scenario = r#"
        seed = 1
        title = "An arena"
        [arena]
        player0 = ["a", "goal"]
        player1 = ["b", "c"]
        edges = [["a", "b"], ["a", "c"], ["b", "goal"], ["c", "c"]]
        target = ["goal"]"#;
    insta::assert_snapshot!(svg("arena", scenario));
}

#[test]
fn a_tree() {
    let scenario = r#"
        seed = 1
        title = "A tree"
        tree.leaves = [[3, 5], [2, 9]]"#;
    insta::assert_snapshot!(svg("tree", scenario));
}
