//! Arenas from files, and board games.

use crate::messages::refusals;
use crate::{Desk, holds, text_of};

const PRIORITY: &str = "[arena]\nfile = \"a.pg\"\ntarget_priority = 2";

#[test]
fn pgsolver_files_may_be_sparse_unordered_and_partly_labelled() {
    let text = "\u{feff}parity 90;\r\nstart 7;\r\n90 2 0 90 \"end; here\";\r\n7 1 1 90 ,\r\n 3; 3 1 0 7,90;";
    let report = Desk::with_file("a.pg", text, PRIORITY).unwrap();
    assert_eq!(
        text_of(&report, "positions.csv"),
        "name,owner,winner,rank,move\n\"end; here\",0,0,0,\n7,1,0,2,\n3,0,0,1,\"end; here\"\n"
    );
    assert_eq!(report.get("arena.winner"), Some(egtlab::Value::Integer(0)));
}

#[test]
fn a_file_of_many_pieces_is_read_whole_and_its_faults_are_placed() {
    let path: String = (1..60_000).map(|v| format!("{v} 1 {} {},{};\n", v % 2, v - 1, v - 1)).collect();
    let report = Desk::with_file("a.pg", format!("0 2 0 0;\n{path}"), PRIORITY).unwrap();
    assert!(
        report.get("arena.positions").is_none()
            && text_of(&report, "positions.csv").ends_with("59999,1,0,59999,\n")
    );
    assert_eq!(
        Desk::with_file("a.pg", format!("0 2 0 0;\n{path}60000 1 0 77777;"), PRIORITY).unwrap_err().line(),
        Some(60_001)
    );
}

#[test]
fn damaged_pgsolver_files_are_refused_at_their_line() {
    for (text, line, cause) in [
        ("parity 99999999999;\n0 2 0 0;", 1, "limit"),
        ("0 2 0 0;\n99999999999999999999 1 0 0;", 2, "limit"),
        ("0 2 0 0;\n1 1 0 0,", 2, "truncated"),
        ("parity 9;\n0 2 0 0;\n1 1 0 0;\n", 3, "truncated"),
        ("0 2 0 0;\n0 1 1 0;", 2, "twice"),
        ("0 2 2 0;", 1, "0 or 1"),
        ("0 2 0 0;\n1 1 0 0\n2 1 0 0;", 3, "`;`"),
    ] {
        let error = Desk::with_file("a.pg", text, PRIORITY).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}\n{error}");
    }
}

#[test]
fn edge_lists_read_alike_in_every_dress() {
    let scenario = "[arena]\nfile = \"e.csv\"\nplayer1 = [\"b\"]\ntarget = [\"c\"]";
    for text in [
        "a,b\nb,c\n",
        "Moves\nfrom;to\na;b\nb;c",
        "# made by hand\na b {}\nb c {'weight': 1, 'x': 2}\n",
        ",target,source\n0,b,a\n1,c,b\n",
    ] {
        let report = Desk::with_file("e.csv", text, scenario).unwrap();
        assert_eq!(
            text_of(&report, "positions.csv"),
            "name,owner,winner,rank,move\nb,1,0,1,\na,0,0,2,b\nc,0,0,0,\n",
            "{text}"
        );
    }
    assert!(
        Desk::with_file("e.csv", "von,nach\nb,c", scenario)
            .unwrap_err()
            .to_string()
            .contains("header = true")
    );
}

#[test]
fn scores_agree_between_the_methods() {
    for method in ["", "depth = 3"] {
        holds(&format!(
            "[board]\ngame = \"connect-four\"\npositions = [\"4455\", \"1212121\", \"44556\"]\neach_move = false\n{method}\n[expect]\nboard.results = [{{ score = 18 }}, {{ score = -18 }}, {{ score = -18 }}]"
        ));
    }
}

#[test]
fn errors() {
    insta::assert_snapshot!(refusals(
        [
            "[arena]\nplayer0 = [\"a\"]\nplayer1 = [\"a\"]\nedges = []\ntarget = []",
            "[arena]\nplayer0 = [\"a\"]\nedges = [[\"a\", \"ghost\"]]\ntarget = []",
            "[tree]\nleaves = [[1], []]",
            "[tree]\nleaves = [1]\n[dynamics]",
            "[board]\ngame = \"connect-four\"\npositions = [\"12121212\"]",
            "[board]\ngame = \"connect-four\"\npositions = [\"408\"]",
            "[board]\ngame = \"connect-four\"\nwidth = 9\nheight = 7",
            "[board]\ngame = \"nim\"\nheaps = [1]\nwidth = 2",
        ]
        .map(str::to_owned)
    ));
}

#[test]
fn an_owner_that_the_edge_list_lacks_is_warned_of() {
    let scenario = "[arena]\nfile = 'e.txt'\nplayer0 = ['strat']\ntarget = ['goal']";
    let report = crate::Desk::with_file("e.txt", "start goal\nstart sink\n", scenario).unwrap();
    assert!(report.warnings().iter().any(|warning| warning.contains("did you mean `start`?")));
}
