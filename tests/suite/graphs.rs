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
fn vertices_that_share_a_label_are_named_by_their_numbers_too() {
    let names = |labels: [&str; 4]| {
        let text: String =
            (0..4).map(|v| format!("{v} {} 0 {} \"{}\";\n", v / 3 * 2, v + 1 - v / 3, labels[v])).collect();
        let table = text_of(&Desk::with_file("a.pg", text, PRIORITY).unwrap(), "positions.csv");
        let column =
            |k: usize| table.lines().skip(1).map(|row| row.split(',').nth(k).unwrap()).collect::<Vec<_>>();
        assert_eq!(column(0)[1..], column(4)[..3]);
        column(0).join("|")
    };
    assert_eq!(names(["a", "b", "b", "c"]), "a|1: b|2: b|c");
    assert_eq!(names(["3", "a", "b", ""]), "0: 3|a|b|3");
    assert_eq!(names(["b", "b", "0: b", "c"]), "0: b|1: b|2: 0: b|3: c");
    assert_eq!(names(["a b", "a\tb", "\u{e9}", "e\u{301}"]), "0: a b|1: a b|2: \u{e9}|3: \u{e9}");

    let with_target = |name: &str| {
        let scenario = format!("[arena]\nfile = 'a.pg'\ntarget = ['{name}']");
        Desk::with_file("a.pg", "0 0 0 0 \"b\"; 1 0 0 0 \"b\";", &scenario)
    };
    assert!(with_target("b").unwrap_err().to_string().contains("as in \"0: b\""));
    assert_eq!(with_target("1: b").unwrap().get("arena.attractor_size"), Some(egtlab::Value::Integer(1)));
}

#[test]
fn pgsolver_labels_are_decoded_with_the_whole_file() {
    let text = b"0 2 0 0 \"d\xe9j\xe0 gagn\xe9\";\n1 1 0 0 \"d\xe9part\";";
    assert!(
        text_of(&Desk::with_file("a.pg", text, PRIORITY).unwrap(), "positions.csv")
            .contains("d\u{e9}part,0,0,1")
    );
    assert!(Desk::with_file("a.pg", "digraph { a -> b }", PRIORITY).unwrap_err().message().contains("DOT"));
}

#[test]
fn a_large_arena_stops_within_each_phase() {
    let desk = Desk::new();
    let path: String = (1..200_000).map(|v| format!("{v} 1 {} {} \"v{v}\";\n", v % 2, v - 1)).collect();
    desk.write("a.pg", format!("0 2 0 1;\n{path}")).write("s.toml", PRIORITY);
    for (task, most) in [
        ("reading the arena, in bytes", 1_000_000),
        ("comparing the labels", 100_000),
        ("sorting the edges", 100_000),
        ("attractor", 100_000),
        ("checking the turns", 100_000),
        ("writing positions.csv", 100_000),
    ] {
        let scenario = egtlab::Scenario::from_path(desk.path("s.toml")).unwrap();
        assert!(crate::populations::interrupted_in(&scenario, task) < most, "{task}");
    }
}

#[test]
fn a_score_after_a_line_is_not_played() {
    let solve = |game: &str, line: &str| {
        crate::try_run(&format!("[board]\n{game}\ndepth = 1\npositions = [{line:?}]"))
    };
    let (four, wide, noughts) =
        ("game = 'connect-four'", "game = 'connect-four'\nwidth = 10\nheight = 4", "game = 'tic-tac-toe'");
    for (game, line) in [
        (four, "4453 2"),
        (four, "4453 12"),
        (four, "4453,-2"),
        (four, "4453\t0"),
        (four, "44 11"),
        (four, "4453 1 2 3 1 2 3 1"),
        (four, "4,4,5,3 2"),
        (wide, "10 4 5, 3"),
        (noughts, "159 2"),
    ] {
        assert!(solve(game, line).unwrap_err().message().contains("may be a score"), "{line}");
    }
    let drawn = |line: &str| solve(four, line).unwrap().summary();
    for line in [" 44531 ", "4 4 5 3 1", "4, 4, 5, 3, 1", "44 53 1", "4 4, 5 3, 1"] {
        assert_eq!(drawn(line), drawn("44531"), "{line}");
    }
    assert!(solve(wide, "10 4 5 3").is_ok());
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

#[test]
fn pruning_changes_only_how_many_leaves_are_visited() {
    let solved = |pruning: bool| {
        crate::run(&format!("tree = {{ leaves = [[3, inf], [2, 9], [-inf, 'inf']], pruning = {pruning} }}"))
    };
    for (report, visited) in [(solved(true), 4), (solved(false), 6)] {
        let found = |key: &str| report.get(&format!("tree.{key}")).unwrap();
        assert_eq!(
            [found("leaves_visited"), found("attractor.size")],
            [visited, 2].map(egtlab::Value::Integer)
        );
        assert_eq!(found("attractor.agrees"), egtlab::Value::Bool(true));
        assert!(report.summary().contains("ends at the value 3."));
    }
}

#[test]
fn an_infinite_value_is_expected_stored_and_swept() {
    let text = "parameters.x = 1\ntree.leaves = [['x', -inf], ['-∞']]\n";
    for (expected, holds) in
        [("-inf", true), ("'-inf'", true), ("inf", false), ("0", false), ("{ between = [0, 1] }", false)]
    {
        let report = crate::run(&format!("{text}expect.tree.value = {expected}"));
        assert_eq!(report.expectations_hold(), holds, "{expected}");
        crate::opens_whole(&report);
    }
    assert!(!crate::run("tree.leaves = [1]\nexpect.tree.value = inf").expectations_hold());
    assert!(
        crate::run(&format!("{text}sweep.grid.x = [1, 2]\nexpect.tree.value = -inf")).expectations_hold()
    );
    // A parameter may still have the name.
    assert!(
        crate::run("parameters.inf = 7\ntree.leaves = ['inf']\nexpect.tree.value = 7").expectations_hold()
    );
}

#[test]
fn infinity_is_refused_everywhere_else() {
    for text in [
        "parameters.x = inf\ntree.leaves = [1]",
        "title = inf\ntree.leaves = [1]",
        "game = { strategies = ['A'], payoffs = [[-inf]] }",
        "tree.leaves = [nan]",
        "coup = { bluffing = true, gap = inf }",
    ] {
        assert!(crate::try_run(text).unwrap_err().message().contains("must be finite"), "{text}");
    }
}

#[test]
fn a_board_game_is_drawn_if_it_has_up_to_40_positions() {
    let charts = |keys: &str| {
        let report = egtlab::Scenario::from_toml(&format!("board = {{ {keys} }}"))
            .unwrap()
            .run(&egtlab::RunOptions::new())
            .unwrap();
        report.chart_svg("board")
    };
    let nim = charts("game = 'nim', heaps = [1, 2]").unwrap();
    assert!(
        ["1 2", "0 2", "1 1", "1 0", "0 1", "0 0"].iter().all(|heaps| nim.contains(&format!(">{heaps}<")))
    );
    assert!(
        charts("game = 'nim', heaps = [4, 7]").is_some() && charts("game = 'nim', heaps = [5, 6]").is_none()
    );
    assert!(charts("game = 'tic-tac-toe', positions = ['', '21958']").is_some());
}
