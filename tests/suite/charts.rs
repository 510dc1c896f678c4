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

#[test]
fn a_crowd_of_starts_is_sampled_for_the_charts_which_say_so() {
    let starts: Vec<String> = (1..=250).map(|k| format!("[{k}, 100, 100]")).collect();
    let scenario = format!(
        r#"title = "Crowd"
        game = {{ strategies = ["R", "P", "S"], payoffs = [[0, -1, 2], [2, 0, -1], [-1, 2, 0]] }}
        dynamics = {{ initial = [{}], time = 2, samples = 2 }}"#,
        starts.join(", ")
    );
    let report = Scenario::from_toml(&scenario).unwrap().run(&RunOptions::new()).unwrap();
    for chart in ["frequencies.svg", "simplex.svg"] {
        assert!(text_of(&report, chart).contains("Crowd (84 of 250 starts)"), "{chart}");
    }
    assert!(text_of(&report, "report.html").contains("one in every 3 starts"));
    assert_eq!(text_of(&report, "frequencies.csv").lines().count(), 1 + 2 * 250);
}
