//! Closed forms, sweeps and basins.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use egtlab::{RunOptions, Scenario, Value};

use crate::{Desk, HAWK_DOVE, holds, run, text_of, try_run};

#[test]
fn formulas_read_as_in_a_textbook() {
    let report = holds(
        r#"parameters = { b = 5, c = 2, k = "b + c" }
        game = { strategies = ["C", "D"], payoffs = [["(b - c/2)*k", "(b - c)*k"], ["b*k", 0]] }
        expect.analysis.rest_points = { contains = [{ formulas = ["1 - c/(2*b - c)", "c/(2*b - c)"] }] }"#,
    );
    assert!(report.to_json().contains(r#"["2*(b - c)/(2*b - c)","c/(2*b - c)"]"#));
}

#[test]
fn the_formulas_of_a_general_game_hold_at_other_values() {
    let game = |shift: usize, expectation: &str| {
        let value = |k: usize| if k.is_multiple_of(5) { -40 } else { ((k * k + shift) % 7) as i64 };
        let parameters: String = (0..16).map(|k| format!("p{k} = {}\n", value(k))).collect();
        let rows: Vec<Vec<String>> =
            (0..4).map(|i| (0..4).map(|j| format!("p{}", 4 * i + j)).collect()).collect();
        format!(
            "[parameters]\n{parameters}[game]\nstrategies = [\"a\", \"b\", \"c\", \"d\"]\npayoffs = {rows:?}\n{expectation}"
        )
    };
    let report = run(&game(0, ""));
    let interior = (0..15)
        .find(|k| report.get(&format!("analysis.rest_points.{k}.is_ess")) == Some(Value::Bool(true)))
        .unwrap();
    let formula = |i: usize| match report.get(&format!("analysis.rest_points.{interior}.formulas.{i}")) {
        Some(Value::Text(text)) => text,
        other => panic!("{other:?}"),
    };
    holds(&game(3, &format!("[expect]\nanalysis.ess = [{:?}]", [0, 1, 2, 3].map(formula))));
}

#[test]
fn where_there_is_no_formula_the_numbers_stand() {
    let report = run(&HAWK_DOVE.replace("\"R/2\"", "\"min(R, 3)/2\""));
    assert_eq!(report.get("analysis.rest_points.1.formulas"), Some(Value::Null));
    assert!(report.summary().contains("not a rational function") && report.summary().contains("2/5 Hawk"));
}

const GRID: &str = "[dynamics]\ntime = 9\nstarts = 5\n[sweep.grid]\nR = { from = 0, to = 3, count = 31 }\nP = [0, 1, 2]\n[expect]\nanalysis.ess = [[\"R/P\", \"1 - R/P\"]]\n";

#[test]
fn failures_and_errors_are_counted_and_named() {
    let report = run(&format!("seed = 1\n{HAWK_DOVE}{GRID}"));
    insta::assert_snapshot!(report.summary());
    let table = text_of(&report, "sweep.csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    assert_eq!(
        reader.headers().unwrap().iter().take(4).collect::<Vec<_>>(),
        ["R", "P", "status", "analysis.ess.count"]
    );
    assert_eq!(reader.records().map(Result::unwrap).count(), 93);
    assert!(text_of(&report, "sweep-analysis-ess.csv").contains("\n0.5,2.0,1,0.25,0.75\n"));
}

#[test]
fn a_fault_of_the_scenario_is_not_blamed_on_the_points() {
    let error = try_run(&format!("{HAWK_DOVE}{GRID}").replace("analysis.ess", "analysis.esss")).unwrap_err();
    assert!(error.to_string().contains("esss"));
}

#[test]
fn a_stopped_sweep_resumes_to_the_same_files_on_any_threads() {
    let desk = Desk::new();
    desk.write("m.csv", "(R-P)/2,R\n0,R/2")
        .write("s.toml", format!("parameters = {{ R = 1, P = 1 }}\ngame.file = \"m.csv\"\n{GRID}"));
    let flag = Arc::new(AtomicBool::new(false));
    let options = RunOptions::new().output(desk.path("outputs")).threads(1).cancel_on(flag.clone());
    let options = options.on_progress(move |_, done, _| flag.store(done > 40, Relaxed));
    let stopped = Scenario::from_path(desk.path("s.toml")).unwrap().run(&options).unwrap();
    let (Some(Value::Integer(seed)), Some(Value::Integer(1..=41))) =
        (stopped.get("seed"), stopped.get("sweep.done"))
    else {
        panic!()
    };

    // A kill may also cut the last line short.
    let checkpoint = desk.read("outputs/s/sweep.checkpoint");
    desk.write("outputs/s/sweep.checkpoint", checkpoint.replace("\"format\":1", "\"format\":9"));
    assert!(desk.egtlab("run s.toml --resume").err.contains("newer"));
    desk.write("outputs/s/sweep.checkpoint", &checkpoint[..checkpoint.len() - 9])
        .write("m.csv", "(R-P)/2,R\n0,R/3");
    assert!(desk.egtlab("run s.toml --resume").err.contains("changed"));
    desk.write("m.csv", "(R-P)/2,R\n0,R/2").egtlab("run s.toml --resume --threads 3");
    desk.egtlab(&format!("run s.toml --seed {seed} --out whole"));
    for file in ["sweep.csv", "sweep-dynamics-basins.csv", "report.json", "heatmap.svg"] {
        assert_eq!(desk.read(&format!("outputs/s/{file}")), desk.read(&format!("whole/s/{file}")), "{file}");
    }
    assert!(!desk.path("outputs/s/sweep.checkpoint").exists());
}

#[test]
fn basins_have_the_size_of_their_interval() {
    let report = holds(
        r#"seed = 1
        game = { strategies = ["A", "B"], payoffs = [[3, 0], [0, 1]] }
        dynamics.starts = 4000
        expect.dynamics.basins = [{ x = [1, 0], share = { near = 0.75, within = 0.025 } }, { standard_error = { near = 0.0068, within = 0.0003 } }]"#,
    );
    assert_eq!(text_of(&report, "starts.csv").lines().count(), 4001);
}

#[test]
fn every_point_has_the_same_random_graph_however_the_sweep_is_run() {
    // Under imitate-best, whether an invader fixes depends only on the graph and on where it starts.
    let scenario = |rest: &str| {
        format!(
            "seed = 3\nparameters.unused = 0\ngame = {{ strategies = ['A', 'B'], payoffs = [[1, 1], [1, 1]] }}
            [network]\ngraph = 'barabasi-albert'\nsize = 12\ndegree = 4\nupdate = 'imitate-best'
            invasion = {{ invader = 'B', resident = 'A', runs = 3000 }}\n{rest}"
        )
        .replace("[1, 1]]", "[1.1, 1.1]]")
    };
    let Some(Value::Float(alone)) = run(&scenario("")).get("network.invasion.probability") else { panic!() };
    let swept = scenario("[sweep.grid]\nunused = { from = 1, to = 8, count = 8 }");
    let table = text_of(&run(&swept), "sweep.csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let header = reader.headers().unwrap().clone();
    let column =
        |name: &str| header.iter().position(|own| own == format!("network.invasion.{name}")).unwrap();
    for row in reader.records().map(Result::unwrap) {
        let [low, chance, high] = ["interval.low", "probability", "interval.high"]
            .map(|name| row[column(name)].parse::<f64>().unwrap());
        assert!(low < chance && chance < high && (chance - alone).abs() < 0.04, "{chance} against {alone}");
    }
    let (scenario, options) = (Scenario::from_toml(&swept).unwrap(), RunOptions::new().charts(false));
    let parts = [0..3, 3..8].map(|points| scenario.run_sweep_range(points, &options).unwrap());
    assert_eq!(text_of(&scenario.merge_sweep(&parts, &options).unwrap(), "sweep.csv"), table);
}

#[test]
fn no_name_changes_what_is_plotted() {
    let plotted = |strategy: &str, parameter: &str, table: &str| {
        let report = run(&format!(
            "seed = 1\nparameters.{parameter} = 1\ngame = {{ strategies = ['A', '{strategy}'], payoffs = [[0, '{parameter}'], [1, 0]] }}
            sweep.grid.{parameter} = [1, 2]\nexpect.parameters.{parameter} = '{parameter}'\n{table}"
        ));
        report.get("sweep.plot")
    };
    for table in [
        "",
        "population = { size = 6, process = 'fermi', selection = 1, compute = [], simulation.steps = 9 }",
        "network = { lattice = [3, 3], update = 'imitate-best', generations = 1 }",
    ] {
        let usual = plotted("B", "b", table);
        assert!(matches!(usual, Some(Value::Text(_))));
        for name in ["final", "mean", "value", "ess", "probability"] {
            assert_eq!(plotted(name, name, table), usual, "{name} {table}");
        }
    }
}

#[test]
fn a_checkpoint_without_a_whole_header_starts_afresh() {
    let desk = Desk::new();
    desk.write("s.toml", format!("{HAWK_DOVE}[sweep.grid]\nR = [1, 2]"));
    std::fs::create_dir_all(desk.path("outputs/s")).unwrap();
    for start in ["", "\n", "{\"format\":1,\"finger", "\0\0\0\0"] {
        let outcome =
            desk.write("outputs/s/sweep.checkpoint", start).egtlab("run s.toml --resume --no-charts");
        assert!(outcome.code == 0 && !outcome.err.contains("anew"), "{}", outcome.err);
        assert_eq!(desk.read("outputs/s/sweep.csv").lines().count(), 3);
    }
}
