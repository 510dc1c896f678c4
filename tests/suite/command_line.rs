//! Commands, flags and exit codes.

use crate::{Desk, HAWK_DOVE};

#[test]
fn a_built_in_example_runs_in_an_empty_folder() {
    let desk = Desk::new();
    let outcome = desk.egtlab("run hawk-dove --set R=3");
    assert_eq!((outcome.code, outcome.err.as_str()), (0, ""));
    assert!(outcome.out.contains("3/5 Hawk + 2/5 Dove is an ESS") && outcome.out.contains("frequencies.png"));
    assert!(desk.read("outputs/hawk-dove/frequencies.csv").starts_with("run,time,Hawk,Dove\n1,0.0,0.1"));
    assert_eq!(desk.read("outputs/hawk-dove/frequencies.csv").lines().count(), 502);
}

#[test]
fn several_scenarios_give_a_line_each_and_the_highest_code() {
    let desk = Desk::new();
    desk.write("false.toml", format!("{HAWK_DOVE}[expect]\nanalysis.ess = []")).write("bad.toml", "[gaem]");
    let outcome = desk.egtlab("run false.toml chicken --json --no-charts");
    assert_eq!((outcome.code, outcome.out.lines().count()), (1, 2));
    assert_eq!(desk.egtlab("run bad.toml false.toml --no-charts").code, 2);
    desk.write("chicken.csv", "1");
    assert!(desk.egtlab("run chicken chicken.csv").err.contains("same name"));
}

#[test]
fn bad_usage_is_exit_2() {
    for arguments in [
        "run",
        "run hawk-dove --set Q=1",
        "run hawk-dove --set R",
        "run hawk-dove --threads 0",
        "run hawkdove",
        "new x",
    ] {
        assert_eq!(Desk::new().egtlab(arguments).code, 2, "{arguments}");
    }
}

#[test]
fn new_lists_and_writes_but_never_overwrites() {
    let desk = Desk::new();
    assert!(desk.egtlab("new").out.contains("stag-hunt"));
    assert_eq!(desk.egtlab("new stag-hunt").code, 0);
    assert_eq!(desk.egtlab("run stag-hunt.toml --no-charts").code, 0);
    desk.write("stag-hunt.toml", "mine");
    assert_eq!((desk.egtlab("new stag-hunt").code, desk.read("stag-hunt.toml").as_str()), (2, "mine"));
}

#[test]
fn an_exported_matrix_reads_back() {
    let desk = Desk::new();
    desk.write("a.toml", HAWK_DOVE.replace("Hawk", "=Hawk, \\\"bold\\\""))
        .write("b.csv", desk.egtlab("export a.toml --to csv").out);
    let game = |file: &str| {
        desk.egtlab(&format!("run {file} --json --no-charts"))
            .out
            .split("\"game\":")
            .nth(1)
            .unwrap()
            .split("\"analysis\"")
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(game("a.toml"), game("b.csv"));
}
