//! Every table beside every other either has its results, or is refused by name.

use egtlab::{RunOptions, Scenario};

use crate::try_run;

const TABLES: [(&str, &str); 15] = [
    ("game", r#"{ strategies = ["C", "D"], payoffs = [[3, 0], [5, 1]] }"#),
    ("game", r#"{ rows = ["C", "D"], columns = ["L"], payoffs = [[1], [2]], zero_sum = true }"#),
    (
        "game",
        r#"{ roles = { A = ["C", "D"], B = ["L"], Z = ["U"] }, outcomes = { C.L.U = [1, 1, 0], D.L.U = [2, 0, 0] } }"#,
    ),
    ("field", r#"{ strategies = ["C", "D"], payoffs = ["1 - C", "C"] }"#),
    ("group", r#"{ size = 3, strategies = ["C", "D"], payoffs = ["C", "2*C"] }"#),
    ("repeated", r#"{ strategies = ["TFT", "ALLD"] }"#),
    ("analysis", "{}"),
    ("dynamics", "{ time = 1, starts = 3 }"),
    ("population", r#"{ size = 5, process = "moran", selection = 0.1, simulation = { steps = 9 } }"#),
    ("network", r#"{ lattice = [3, 3], update = "imitate-best" }"#),
    ("trait", r#"{ payoff = "-x^2", range = [-1, 1] }"#),
    ("arena", r#"{ player0 = ["a"], edges = [], target = ["a"] }"#),
    ("tree", "{ leaves = [1, 2] }"),
    ("board", r#"{ game = "nim", heaps = [2] }"#),
    ("coup", "{ bluffing = true, exchange = true, turns = 2, gap = 0.1 }"),
];

#[test]
fn no_table_is_ignored() {
    let mut worked = 0;
    for (k, first) in TABLES.iter().enumerate() {
        for second in TABLES[k + 1..].iter().filter(|second| second.0 != first.0) {
            let pair = format!("{} = {}\n{} = {}\n", first.0, first.1, second.0, second.1);
            let with_game = (k > 4).then(|| format!("game = {}\n{pair}", TABLES[0].1));
            for text in with_game.into_iter().chain([pair]) {
                match Scenario::from_toml(&text).and_then(|scenario| scenario.run(&RunOptions::new())) {
                    Ok(report) => {
                        assert!(
                            [first.0, second.0].iter().all(|table| report
                                .get(&table.replace("group", "game.size").replace("field", "game"))
                                .is_some()),
                            "{text}"
                        );
                        let charts = report.chart_names();
                        let is_repeated = |k: usize| charts[..k].contains(&charts[k]);
                        assert!(!(0..charts.len()).any(is_repeated), "{text}{charts:?}");
                        let swept =
                            try_run(&format!("parameters.p = 1\nsweep.grid.p = [1, 2]\n{text}")).unwrap();
                        assert!(swept.is_complete(), "{text}");
                        worked += 1;
                    }
                    Err(error) => assert!(
                        error.message().contains(first.0) || error.message().contains(second.0),
                        "{text}{error}"
                    ),
                }
            }
        }
    }
    assert!(worked > 70, "{worked}");
}
