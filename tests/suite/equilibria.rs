//! Two-role games and Gambit's files.

use crate::{Desk, HAWK_DOVE, holds, run};

const SEGMENT: &str = r#"[game]
rows = ["a \"b\" \\", "c"]
columns = ["x", "y", "z"]
payoffs = [[-3, 3, "1/3"], [-3, 5, 0]]
column_payoffs = [[2, 7, 0], [4, 2, 0]]
"#;

#[test]
fn games_travel_to_gambit_and_back() {
    for text in [SEGMENT, HAWK_DOVE] {
        let exported = egtlab::Scenario::from_toml(text).unwrap().export(egtlab::ExportFormat::Nfg).unwrap();
        let back = Desk::with_file("g.nfg", exported, "game.file = \"g.nfg\"").unwrap();
        assert_eq!(
            (back.get("game"), back.get("analysis.ess")),
            (run(text).get("game"), run(text).get("analysis.ess"))
        );
    }
}

#[test]
fn any_names_become_labels_that_gambit_accepts_and_come_back() {
    let text = r#"title = 'Épreuve \'
        [game]
        rows = [" é ", "e", "a  b", 'c\d', 'c\\"', "Ястреб", "\u200b"]
        columns = ["x\ty; z"]
        payoffs = [[1], [2], [3], [4], [5], [6], [7]]
        zero_sum = true"#;
    let exported = egtlab::Scenario::from_toml(text).unwrap().export(egtlab::ExportFormat::Nfg).unwrap();
    let labels = r#"{ "e (1)" "e" "a b" "c\d" "c//\"" "Iastreb" "(7)" }"#;
    assert!(
        exported.is_ascii() && exported.contains(labels) && exported.contains("\"Epreuve /\""),
        "{exported}"
    );
    let back = |file: &str| Desk::with_file("g.nfg", file, "game.file = \"g.nfg\"").unwrap();
    assert_eq!(back(&exported).get("game"), run(text).get("game"));
    assert!(back(&exported.replace("Iastreb", "Renamed")).summary().contains("Renamed"));
}

#[test]
fn the_outcome_form_may_leave_cells_and_names_blank() {
    let text = "NFG 1 R \"\" { \"1\" \"2\" } { { \"\" \"\" } { \"a\" \"a\" } } \"note\" { { \"win\" 1.5, -1/2 } } 1 0 0 1";
    let report = Desk::with_file("g.nfg", text, "game.file = \"g.nfg\"").unwrap();
    assert!(
        report
            .to_json()
            .contains(r#""rows":["1","2"],"columns":["a","a (2)"],"payoffs":[["3/2","0"],["0","3/2"]]"#)
    );
}

#[test]
fn damaged_gambit_files_are_refused_with_the_cause() {
    for (rest, cause) in [
        ("\"c\" } { 1 1 1 } 1 2", "truncated"),
        ("} { 2 2 } 1 2 3", "truncated"),
        ("} { 1 1 } 1 2 3", "goes on"),
        ("} { 99999999999 1 } 1 2", "limit"),
        ("} { 1 1 } { { \"\" 1 2 } } 2", "no outcome"),
        ("} { 1 1 } 1/0 2", "zero"),
    ] {
        let error =
            Desk::with_file("g.nfg", format!("NFG 1 R \"\"\n{{ \"a\" \"b\" {rest}"), "game.file = \"g.nfg\"")
                .unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_continuum_is_shown_as_a_set() {
    insta::assert_snapshot!(
        holds(&format!("{SEGMENT}[expect]\nanalysis.nash = [{{ component = 1 }}, {{ component = 1 }}]"))
            .summary()
    );
}

#[test]
fn a_large_game_names_what_it_skips() {
    let payoffs: Vec<Vec<usize>> =
        (0..40).map(|i| (0..40).map(|j| (i * i * 7 + j * j * j * 3 + i * j) % 101).collect()).collect();
    let names: Vec<String> = (0..40).map(|i| format!("s{i}")).collect();
    let report = holds(&format!(
        "[game]\nstrategies = {names:?}\npayoffs = {payoffs:?}\n[expect]\nanalysis.skipped = [\"rest_points\", \"nash\", \"dominance\"]"
    ));
    assert!(report.get("analysis.ess").is_some() && report.summary().contains("compute = ["));
}
