//! Snapshots of what people read.

use egtlab::{RunOptions, Scenario};

use crate::{HAWK_DOVE, try_run};

#[test]
fn summaries() {
    for name in ["hawk-dove", "bourgeois-invades", "hawk-dove-mixed", "rps-zero-sum"] {
        let report = Scenario::example(name).unwrap().run(&RunOptions::new().charts(false)).unwrap();
        insta::assert_snapshot!(name, report.summary());
    }
}

pub fn refusals(scenarios: impl IntoIterator<Item = String>) -> String {
    let refusal = |text: String| match try_run(&text) {
        Ok(_) => panic!("accepted: {text}"),
        Err(error) => {
            assert!(error.line().is_some(), "no place: {error}");
            format!("{error}\n\n")
        }
    };
    scenarios.into_iter().map(refusal).collect()
}

#[test]
fn errors() {
    let additions = [
        "[dynamics]\nintial = [1, 0]",
        "[dynamics]\ninitial = [1, 0, 0]",
        "[dynamics]\ninitial = [-1, 2]",
        "[dynamics]\nkind = \"discreet\"",
        "[dynamics]\nbaseline = 1",
        "[dynamics]\nsamples = 1e13",
        "[dynamics]\nkind = \"discrete\"\ninitial = [0.9, 0.1]",
        "[dynamics]\ntime = 5\n[[dynamics.introduce]]\ntime = 9\nstrategy = \"Hawk\"\nshare = 0.1",
        "[dynamics]\nseed = 1",
        "[charts]\ncolors = [\"rouge\"]",
        "[expect]\nanalysis.esss = []",
        "[expect]\ndynamics.final = [1, 0]",
        "time = 3",
    ];
    let changes = [
        ("R = 2", "R = \"P/2\"\nQ = \"Q\""),
        ("R = 2", "R = 2,5"),
        ("R = 2", "R = nan"),
        ("\"R/2\"", "\"R/(P - 5)\""),
        ("\"R/2\"", "\"2R\""),
        ("\"R/2\"", "\"if(1, 1, V)\""),
        (", \"R/2\"", ""),
        ("\"Dove\"", "\"Hawk\""),
        ("\"Dove\"", "\u{201c}Dove\u{201d}"),
        ("[parameters]", "format = 2\n[future]"),
    ];
    let added = additions.iter().map(|text| format!("{HAWK_DOVE}{text}"));
    insta::assert_snapshot!(refusals(
        added.chain(changes.iter().map(|(from, to)| HAWK_DOVE.replace(from, to)))
    ));
}
