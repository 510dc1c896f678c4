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

#[test]
fn decimal_commas_among_the_values_of_a_sweep_get_a_warning() {
    for (values, is_doubtful) in
        [("[1,5, 2,5]", true), ("[1, 1,5, 2]", true), ("[1,2,3]", false), ("[1, 2]", false)]
    {
        let report = crate::run(&format!("{HAWK_DOVE}[sweep.grid]\nR = {values}"));
        assert_eq!(report.warnings().concat().contains("decimal"), is_doubtful, "{values}");
    }
}

#[test]
fn many_scaled_starts_share_one_warning() {
    let report = crate::run(&format!("{HAWK_DOVE}[dynamics]\ntime = 1\ninitial = [[1, 2], [3, 4], [5, 6]]"));
    assert!(
        matches!(report.warnings(), [warning] if warning.contains("several lists")),
        "{:?}",
        report.warnings()
    );
}

#[test]
fn slips_get_their_own_cure() {
    const MATRIX: &str = r#"[["(R-P)/2", "R"], [0, "R/2"]]"#;
    let mut wrong = String::new();
    for (from, to, cure) in [
        ("R = 2", "R = 2,5", "decimal"),
        ("R = 2", "R = \"2,5\"", "decimal"),
        ("R = 2", "R = 20,000", "thousands"),
        (MATRIX, "((1,2),(3,4))", "square brackets"),
        (MATRIX, "\n[[1, 2],\n[3, 4]]", "same line"),
        ("R/2", "if(R > 1 and P > 1, 1, 0)", "(a > 1)*(b > 2)"),
        ("[game]", "[sweep.grid]\nR = { from = 1, to = 2, step = 0.5 }\n[game]", "count = 11"),
        (MATRIX, "[[-1,5, 2], [0, 1]]", "decimal"),
        (MATRIX, "[[1, 2], [0,05, 1]]", "decimal"),
        (MATRIX, "[[-1,5; 2], [0; 1]]", "decimal"),
        ("[game]", "[dynamics]\ninitial = [0,1, 0,9]\n[game]", "decimal"),
        ("[game]", "[dynamics]\ntime = 1,5\n[game]", "decimal"),
        (MATRIX, "[[(3,3), (0,5)], [(5,0), (1,1)]]", "column_payoffs"),
        (MATRIX, "[\n  [(3, 3), (0, 5)],\n  [(5, 0), (1, 1)],\n]", "column_payoffs"),
        (MATRIX, "[[[3, 3], [0, 5]], [[5, 0], [1, 1]]]", "column_payoffs"),
        (MATRIX, r#"[["3,3", "0,5"], ["5,0", "1,1"]]"#, "column_payoffs"),
        (MATRIX, r#"[["(R, R)", "(0, P)"], ["(P, 0)", "(1, 1)"]]"#, "column_payoffs"),
        (MATRIX, "[[3,3, 0,5], [5,0, 1,1]]", "column_payoffs"),
        ("[parameters]\n", "", "[parameters]"),
        ("[parameters]\nR = 2\nP = 5", "cost = \"1/3\"", "[parameters]"),
        ("[game]", "[game]\nV = 2", "[parameters]"),
        ("[game]\n", "", "[game]"),
        ("[parameters]\nR = 2\nP = 5\n\n[game]", "", "[game]"),
        ("P = 5", "P = 5\nkind = \"logit\"", "[dynamics]"),
        ("[game]", "[game]\ninitial = [1, 0]", "[dynamics]"),
        ("[game]", "game", "square brackets"),
        ("[game]", "game:", "square brackets"),
        ("[game]", "[game", "square brackets"),
        ("\"Hawk\", ", "\"Hawk\" ", "comma between"),
        ("\"R\"], ", "\"R\"]\n", "comma between"),
        (MATRIX, "[[-1 2], [0 1]]", "comma between"),
        (MATRIX, "[[1.5 -2], [0, 1]]", "comma between"),
        ("[0, ", "[0 ", "comma between"),
        (MATRIX, "[1, 2], [3, 4]", "more pair of brackets"),
        ("\"Dove\"]", "\"Dove\"", "closing `]`"),
        ("\"R/2\"]]", "\"R/2\"]", "`]`"),
        ("\"Dove\"", "\"Dove", "quote is missing"),
        ("[\"Hawk\", \"Dove\"]", "(\"Hawk\", \"Dove\")", "square brackets"),
        ("[\"Hawk\", \"Dove\"]", "c(\"Hawk\", \"Dove\")", "square brackets"),
        ("[\"Hawk\", \"Dove\"]", "\"Hawk\", \"Dove\"", "square brackets"),
        ("\"Dove\"", "Dove", "\"Dove\""),
        ("\"(R-P)/2\"", "(R-P)/2", "as in \"(R-P)/2\""),
        ("R = 2", "R = 1/3", "as in \"1/3\""),
        ("R = 2", "R = .5", "0.5"),
        ("R = 2", "R = 5%", "percentage"),
        ("R = 2", "R = \u{2212}2", "hyphen"),
        ("R = 2", "R: 2", "with `=`"),
        ("R = 2", "R <- 2", "with `=`"),
        ("R = 2", "R = 2 // the prize", "`#`"),
        ("[game]", "[charts]\nlog_y = True\n[game]", "small letters"),
        ("R/2", "R\u{b2}", "\"R^2\""),
        ("R/2", "(R-P)\u{b3}/2", "\"(R-P)^3/2\""),
        ("R/2", "10\u{207b}\u{b3}", "\"10^-3\""),
        ("\"R/2\"", "R\u{b2}", "\"R^2\""),
        ("R/2", "R**2", "`^`"),
        ("R/2", "RP", "R*P"),
        ("R/2", "e^R", "exp("),
        ("R/2", "log(R)", "ln(x)"),
        ("R/2", "\u{221a}R", "sqrt("),
        ("R/2", "\u{bd}*R", "1/2"),
        ("R/2", "[R-P]/2", "round"),
        ("R/2", "(R/2", "close every"),
        ("R = 2", "R = 2\nco\u{fb}t = 1", "\"co\u{fb}t\" = "),
        ("R = 2", "R = 2\n\u{3b1} = 1", "\"\u{3b1}\" = "),
        ("R = 2", "R = 2\nfight cost = 1", "one word"),
    ] {
        assert!(HAWK_DOVE.contains(from), "{from}");
        let error = try_run(&HAWK_DOVE.replace(from, to)).unwrap_err().to_string();
        if !error.split_once("help: ").is_some_and(|(_, help)| help.contains(cure)) {
            wrong += &format!("{cure} is not in the help of:\n{error}\n\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
