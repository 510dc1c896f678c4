//! What a sweep can draw: logarithmic axes, repeats, formulas, curves and panels.

use std::collections::BTreeMap;

use egtlab::{Report, RunOptions, Scenario, Value};

use crate::{Desk, HAWK_DOVE, assert_located, holds, run, text_of, try_run};

const INVASION: &str = "[population]\nsize = 10\nprocess = 'fermi'\nselection = 0.1\ninvasion = { invader = 'Hawk', resident = 'Dove', runs = 200 }\n";

fn scenario(rest: &str) -> String {
    format!("seed = 1\n{}{rest}", HAWK_DOVE.replace("P = 5", "P = 5\nN = 10"))
}

fn drawn(rest: &str) -> Report {
    Scenario::from_toml(&scenario(rest))
        .unwrap()
        .run(&RunOptions::new())
        .unwrap_or_else(|error| panic!("{error}"))
}

fn column(report: &Report, name: &str) -> Vec<String> {
    let table = text_of(report, "sweep.csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let place =
        reader.headers().unwrap().iter().position(|own| own == name).unwrap_or_else(|| panic!("{table}"));
    reader.records().map(|row| row.unwrap()[place].to_owned()).collect()
}

fn numbers(report: &Report, name: &str) -> Vec<f64> {
    column(report, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

/// One column of one of a chart's tables.
fn marks(report: &Report, chart: &str, kind: &str, name: &str) -> Vec<Value> {
    let entry = |table: Value, key: &str| match table {
        Value::Table(entries) => {
            BTreeMap::from_iter(entries).remove(key).unwrap_or_else(|| panic!("no {key}"))
        }
        _ => panic!(),
    };
    let Value::List(cells) = entry(entry(report.chart_data(chart).unwrap(), kind), name) else { panic!() };
    cells
}

fn floats(cells: Vec<Value>) -> Vec<f64> {
    cells.into_iter().map(|cell| if let Value::Float(number) = cell { number } else { f64::NAN }).collect()
}

/// The different texts, in order.
fn texts(cells: Vec<Value>) -> Vec<String> {
    let all = cells.into_iter().map(|cell| if let Value::Text(text) = cell { text } else { panic!() });
    all.fold(Vec::new(), |seen, text| if seen.contains(&text) { seen } else { [seen, vec![text]].concat() })
}

#[test]
fn a_logarithmic_axis_is_exact_where_it_can_be() {
    let report = holds(&scenario(
        "[sweep.grid]\nP = { from = 81, to = 16, count = 5, scale = 'log' }\n[expect]\nanalysis.ess = [['R/P', '1 - R/P']]",
    ));
    assert_eq!(numbers(&report, "P"), [81.0, 54.0, 36.0, 24.0, 16.0]);
    assert_eq!(report.get("sweep.axes.0.rounding"), Some(Value::Null));

    let report = run(&scenario("[sweep.grid]\nP = { from = 1, to = 100, count = 5, scale = 'log' }"));
    assert_eq!(column(&report, "P"), ["1.0", "3.16227766016838", "10.0", "31.6227766016838", "100.0"]);
    assert!(report.summary().contains("15 significant digits") && report.warnings().is_empty());
}

#[test]
fn a_logarithmic_axis_has_whole_numbers_only_where_they_are_needed() {
    let axis = "[sweep.grid]\nN = { from = 2, to = 8, count = 9, scale = 'log' }";
    for table in [
        "[population]\nsize = 'N'\nprocess = 'fermi'\nselection = 1",
        "[dynamics]\nkind = 'discrete'\nbaseline = 9\ntime = 'N'",
    ] {
        let report = run(&scenario(&format!("{table}\n{axis}")));
        assert_eq!(numbers(&report, "N"), [2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        assert_eq!(report.get("sweep.axes.0.rounding"), Some(Value::Text("whole".into())));
    }
    assert_eq!(numbers(&run(&scenario(&format!("[dynamics]\ntime = 'N'\n{axis}"))), "N").len(), 9);
}

#[test]
fn repeats_give_a_mean_and_students_interval() {
    let report = drawn(&format!("{INVASION}[sweep]\nrepeats = 3\ngrid.R = [1, 2]"));
    assert_eq!(column(&report, "repeat"), ["1", "2", "3", "1", "2", "3"]);
    assert_eq!(
        ["points", "done"].map(|key| report.get(&format!("sweep.{key}"))),
        [2, 2].map(|n| Some(Value::Integer(n)))
    );
    let chances = numbers(&report, "population.invasion.probability");
    let (means, tops) = (
        floats(marks(&report, "sweep", "markers", "y")),
        floats(marks(&report, "sweep", "error_bars", "y_end")),
    );
    let highs = numbers(&report, "population.invasion.interval.high");
    for (point, repeats) in chances.chunks(3).enumerate() {
        let mean = repeats.iter().sum::<f64>() / 3.0;
        let error = (repeats.iter().map(|chance| (chance - mean).powi(2)).sum::<f64>() / 6.0).sqrt();
        assert!(error > 0.0 && (means[point] - mean).abs() < 1e-12);
        let top = (mean + 4.303 * error).min(highs[3 * point..][..3].iter().copied().fold(0.0, f64::max));
        assert!((tops[point] - top).abs() < 0.01 * error);
    }
}

#[test]
fn repeats_keep_the_doubt_that_their_spread_cannot_show() {
    let sweep = "[sweep]\nrepeats = 3\ngrid.R = [8]";
    let unfinished =
        drawn(&format!("{}{sweep}", INVASION.replace("runs = 200", "runs = 200, max_steps = 10")));
    let top = floats(marks(&unfinished, "sweep", "error_bars", "y_end"))[0];
    assert!(top > 0.334 && !unfinished.summary().contains("opposes"), "{top}");
    let hopeless = drawn(&format!("{}{}", INVASION.replace("0.1", "9"), sweep.replace('8', "-9")));
    assert!(floats(marks(&hopeless, "sweep", "error_bars", "y_end"))[0] > 0.01);
}

#[test]
fn a_doubtful_plot_says_so() {
    let game = "seed = 1\nparameters.b = 1\ngame = { strategies = ['A', 'B'], payoffs = [['b', 0], [0, 1]] }\nsweep.grid.b = [-1, 1]\n";
    assert!(run(&format!("{game}sweep.plot = 'analysis.ess.1.A'")).warnings()[0].contains("length changes"));
    let basins = run(&format!("{game}dynamics.starts = 9\nsweep.plot = 'dynamics.basins.1.share'"));
    assert!(basins.summary().contains("random runs"));
}

#[test]
fn the_answer_says_where_a_curve_is_above_its_reference() {
    let summary = run(&scenario(
        "[sweep]\nplot = ['analysis.ess.1.Hawk', 0.25]\ngrid.P = { from = 4, to = 12, count = 9 }",
    ))
    .summary();
    assert!(summary.contains("higher than `0.25`") && summary.contains("  4 to 7\n"), "{summary}");
}

#[test]
fn each_repeat_has_a_random_graph_of_its_own() {
    let report = run(&scenario(
        "[network]\ngraph = 'barabasi-albert'\nsize = 20\ndegree = 4\nupdate = 'death-birth'\ncompute = ['critical_ratio']\npayoff = 'mean'\n[sweep]\nrepeats = 2\ngrid.R = [1, 2]",
    ));
    let ratios = column(&report, "network.critical_ratio");
    assert!(ratios[0] != ratios[1] && ratios[..2] == ratios[2..], "{ratios:?}");
}

#[test]
fn a_formula_is_exact_and_gets_a_column() {
    let report = drawn(
        "[sweep]\nplot = ['P * analysis.ess.1.Hawk', 'analysis.ess.count', 'R/(P - 7)']\ngrid.P = [3, 7, 49]",
    );
    assert_eq!(column(&report, "plot.P * analysis.ess.1.Hawk"), ["2.0"; 3]);
    assert_eq!(column(&report, "plot.R/(P - 7)")[..2], ["-0.5", ""]);
    assert_eq!(
        texts(marks(&report, "sweep", "lines", "series")),
        ["R/(P - 7)", "P × frequency of Hawk at the ESS", "number of ESSs"]
    );
}

#[test]
fn a_formula_carries_the_interval_of_its_one_sampled_result() {
    let report = drawn(&format!(
        "{INVASION}[sweep]\nplot = '1 - N * population.invasion.probability'\ngrid.R = [1, 2]"
    ));
    let lows = floats(marks(&report, "sweep", "error_bars", "y"));
    for (low, high) in lows.iter().zip(numbers(&report, "population.invasion.interval.high")) {
        assert!((low - (1.0 - 10.0 * high)).abs() < 1e-12);
    }
}

#[test]
fn any_result_can_be_plotted_whatever_its_name() {
    let game = "parameters.b = 1\ngame = { strategies = ['a-b', 'St. Paul'], payoffs = [[0, 'b'], [1, 0]] }
        population = { size = 2, process = 'fermi', selection = 0 }\nsweep.grid.b = [1, 3]\n";
    for (plot, last) in [
        ("analysis.ess.1.a-b", 0.75),
        ("analysis.ess.1.St. Paul", 0.25),
        ("4 * analysis.ess.1.'a-b'", 3.0),
        ("analysis.ess.1.'St. Paul'", 0.25),
        ("population.fixation.St. Paul.a-b.probability", 0.5),
        ("game.payoffs.a-b.St. Paul", 3.0),
        ("analysis.rest_points.1.is_ess", 0.0),
    ] {
        let report =
            Scenario::from_toml(&format!("{game}sweep.plot = {plot:?}")).unwrap().run(&RunOptions::new());
        let report = report.unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(floats(marks(&report, "sweep", "lines", "y"))[1], last, "{plot}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_its_place() {
    let many = "{ from = 1, to = 2, count = 30 }";
    for (keys, words) in [
        ("plot = 'analysis.ess.1.Hwak'", "did you mean `Hawk`"),
        ("plot = 'P * analysis.ess.1.Hwak'", "did you mean `Hawk`"),
        ("plot = 'if(P > 0, 1, analysis.esss.count)'", "did you mean `ess`"),
        ("plot = 'analysis.ess.1.Hawk * Q'", "parameter `Q`"),
        ("plot = 'analysis.ess.1.Hawk - Q'", "parameter `Q`"),
        ("grid.plot = 'R'", "below that header"),
        ("plot = 'dynamics.final.Hawk'", "`dynamics`"),
        ("plot = 'Hawk'", "with its table"),
        ("plot = 'analysis.ess.1'", "`analysis.ess.1.Hawk`"),
        ("plot = 'analysis.ess'", "by its place"),
        ("plot = ['R', 'analysis.rest_points.1.stability']", "not a number"),
        ("plot = '2 * (P'", "`)`"),
        ("plot = []", "empty"),
        ("lines = 'Q'", "swept parameter"),
        ("lines = 'P'", "horizontal axis"),
        ("panels = 'R'", "not swept"),
        ("panels = 'heatmap'", "one more swept parameter"),
        ("panels = 'payofs'", "did you mean `payoffs`"),
        ("panels = 'P'\nlines = 'P'", "both"),
        ("repeats = 0", "at least 1"),
        ("repeats = 'P'", "itself swept"),
        ("grid.R = { from = 0, to = 1, count = 3, scale = 'log' }", "positive"),
        ("grid.R = { from = 1, to = 2, count = 1e6, scale = 'log' }", "limit"),
        (&format!("lines = 'R'\ngrid.R = {many}"), "30 curves"),
        (&format!("panels = 'R'\ngrid.R = {many}"), "30 panels"),
        (&format!("panels = 'payoffs'\ngrid.R = {many}"), "60 panels"),
    ] {
        let text = scenario(&format!("[sweep]\n{keys}\ngrid.P = [3, 4]"));
        let error = Scenario::from_toml(&text).and_then(|read| read.run(&RunOptions::new())).expect_err(keys);
        assert!(error.to_string().contains(words), "{error}");
        assert_located(&error, &[("scenario", text.as_bytes())]);
    }
}

#[test]
fn a_result_that_few_points_have_is_not_refused() {
    let game = "parameters.b = 1\ngame = { strategies = ['A', 'B'], payoffs = [['b', 0], [0, 1]] }\nsweep.plot = 'analysis.ess.2.A'\n";
    let some = run(&format!("{game}sweep.grid.b = [-2, -1, 1]"));
    assert!(some.warnings().is_empty() && some.summary().contains("At 2 points"));
    assert!(
        run(&format!("{game}sweep.grid.b = [-2, -1]")).warnings()[0].contains("has no value at any point")
    );
}

#[test]
fn few_values_get_curves_and_keep_their_maps() {
    let grid = "[sweep.grid]\nP = { from = 4, to = 8, count = 9 }\nR = [1, 2]";
    assert_eq!(drawn(grid).chart_names(), ["sweep", "regimes", "heatmap"]);
    assert!(drawn(&format!("[charts]\ny_label = 'R'\n{grid}")).warnings()[0].contains("`lines = false`"));
    assert_eq!(drawn(&format!("[sweep]\nlines = false\n{grid}")).chart_names(), ["regimes", "heatmap"]);
    let report = drawn(&format!("[sweep]\nlines = 'R'\n{grid}"));
    assert_eq!(report.chart_names(), ["sweep"]);
    assert_eq!(texts(marks(&report, "sweep", "lines", "series")), ["R = 1", "R = 2"]);
    let [x, y] = ["x", "y"].map(|name| floats(marks(&report, "sweep", "lines", name)));
    assert!((0..18).all(|k| y[k] == (1 + k / 9) as f64 / x[k]));
}

#[test]
fn a_third_parameter_gets_panels() {
    let report = drawn(
        "[sweep]\nplot = '100*N + 10*R + P'\n[sweep.grid]\nR = { from = 1, to = 7, count = 7 }\nN = [1, 2]\nP = { from = 1, to = 8, count = 8 }",
    );
    assert_eq!(texts(marks(&report, "heatmap", "grids", "panel")), ["N = 1", "N = 2"]);
    let Value::List(second) = marks(&report, "heatmap", "grids", "value").remove(1) else { panic!() };
    assert_eq!(floats(second)[..9], [211.0, 221.0, 231.0, 241.0, 251.0, 261.0, 271.0, 212.0, 222.0]);
    let report = drawn("[sweep]\npanels = 'bifurcation'\n[sweep.grid]\nR = [1, 2, 3]\nP = [2, 4]");
    assert_eq!(texts(marks(&report, "bifurcation", "lines", "panel")), ["P = 2", "P = 4"]);
}

#[test]
fn a_grid_of_too_many_panels_has_no_chart_and_takes_no_plot() {
    let grid = "[parameters]\na = 1\nb = 1\nc = 1\nd = 1\n[tree]\nleaves = [1, 'a']\n[sweep]\n".to_owned()
        + &["a", "b", "c", "d"].map(|name| format!("grid.{name} = [1, 2, 3, 4, 5]\n")).concat();
    assert!(run(&grid).summary().contains("has no chart"));
    assert!(try_run(&(grid + "plot = 'tree.value'")).unwrap_err().to_string().contains("24 panels"));
}

#[test]
fn every_chart_of_a_model_can_be_drawn_for_each_point() {
    for tables in [
        "[dynamics]\ntime = 5\ninitial = [[0.1, 0.9], [0.9, 0.1]]",
        "[game.mixed]\nHalf = [0.5, 0.5]\n[dynamics]\nstarts = 20",
        "[population]\nsize = 8\nprocess = 'fermi'\nselection = 1\nmutation = 0.1\nsimulation.steps = 50",
        "[network]\nlattice = [6, 6]\nupdate = 'imitate-best'\ngenerations = 3",
    ] {
        for name in drawn(tables).chart_names() {
            let report = drawn(&format!("{tables}\n[sweep]\npanels = '{name}'\ngrid.P = [3, 9]"));
            let svg = report.chart_svg(name).unwrap();
            assert!(
                report.chart_names()[0] == name && svg.contains("P = 3") && svg.contains("P = 9"),
                "{name}"
            );
        }
    }
}

#[test]
fn charts_over_time_can_be_laid_over_each_other() {
    let report = drawn("[dynamics]\ntime = 4\n[sweep]\npanels = 'frequencies'\nlines = 'P'\ngrid.P = [3, 9]");
    assert_eq!(texts(marks(&report, "frequencies", "lines", "series")), ["P = 3", "P = 9"]);
    assert_eq!(texts(marks(&report, "frequencies", "axes", "label")), ["time", "frequency of Hawk"]);
    let last = floats(marks(&report, "frequencies", "lines", "y")).pop().unwrap();
    assert!((last - numbers(&report, "dynamics.final.Hawk")[1]).abs() < 1e-12);
    let three = drawn(
        "[game.mixed]\nHalf = [0.5, 0.5]\n[dynamics]\ntime = 4\n[sweep]\npanels = 'frequencies'\nlines = 'P'\ngrid.P = [3, 9]",
    );
    assert_eq!(texts(marks(&three, "frequencies", "lines", "panel")), ["Hawk", "Dove", "Half"]);
}

#[test]
fn collected_ranges_share_the_checkpoint_of_a_run() {
    let (desk, text) =
        (Desk::new(), scenario(&format!("{INVASION}[sweep]\nrepeats = 2\ngrid.R = [1, 2, 3, 4]")));
    let unseeded = Scenario::from_toml(&text.replace("seed = 1", "")).unwrap();
    let options = RunOptions::new().output(desk.path("out")).resume(true);
    let mut collector = unseeded.collect_sweep(&options).unwrap();
    let worker = Scenario::unpack(&collector.scenario().pack().unwrap()).unwrap();
    let part = |points| worker.run_sweep_range(points, &RunOptions::new()).unwrap();
    for points in [1..3, 5..7, 0..1] {
        collector.add(&part(points)).unwrap();
    }
    for doubled in [2..4, 6..8] {
        assert!(collector.add(&part(doubled)).unwrap_err().to_string().contains("doubled"));
    }
    collector.abandon();
    let collector = unseeded.collect_sweep(&options).unwrap();
    assert_eq!(collector.missing(), 3..8);
    collector.abandon();
    let (resumed, whole) = (unseeded.run(&options).unwrap(), worker.run(&RunOptions::new()).unwrap());
    for file in ["sweep.csv", "sweep.svg", "report.json"] {
        assert_eq!(text_of(&resumed, file), text_of(&whole, file), "{file}");
    }
}

#[test]
fn a_point_that_is_given_up_is_an_error_and_the_rest_stand() {
    let (read, options) =
        (Scenario::from_toml(&scenario("[sweep.grid]\nR = [1, 2]")).unwrap(), RunOptions::new());
    let mut collector = read.collect_sweep(&options).unwrap();
    collector.give_up(0, "it died").unwrap();
    let report = collector.finish(&options).unwrap();
    assert_eq!([column(&report, "status"), column(&report, "reason")], [["error", "ok"], ["it died", ""]]);
    assert!(!report.is_complete() && report.warnings().is_empty());
}

#[test]
fn a_groups_payoffs_can_be_listed() {
    let group =
        |payoffs: &str| format!("[group]\nsize = 3\nstrategies = ['A', 'B', 'C']\npayoffs = {payoffs}");
    let written = run(&group("['A + 5*B', 'A*A - C', 2]"));
    let listed = run(&group("[[[1, 6, 11], [2, 7], [3]], [[-2, -1, 0], [0, 1], [4]], 2]"));
    assert_eq!(listed.get("analysis"), written.get("analysis"));
    let error = try_run(&group("[[[1, 6, 11], [2, 7, 0], [3]], 0, 0]")).unwrap_err();
    assert!(error.to_string().contains("who play `B`, from 0 to 1"), "{error}");
}

#[test]
fn rounded_weights_draw_no_warning() {
    let report = run(&scenario(
        "[dynamics]\ninitial = [0.3333333333333333, 0.6666666666666666]\nkind = 'replicator-mutator'
baseline = 9
        mutation = [[0.9, 0.10000000000000003], [0, 1]]\n[sweep.grid]\nR = [0.1,1,2]",
    ));
    assert!(report.warnings().is_empty(), "{:?}", report.warnings());
    assert!(run(&scenario("[dynamics]\ninitial = [0.33, 0.66]")).warnings()[0].contains("scaled"));
}

#[test]
fn a_stored_report_knows_its_vectors_by_name() {
    let (desk, report) = (Desk::new(), run(HAWK_DOVE));
    let opened = Report::open(desk.write("r.json", report.to_json()).path("r.json")).unwrap();
    assert_eq!(opened.get("game.payoffs.Hawk.Dove"), Some(Value::Exact("2".parse().unwrap())));
    assert_eq!(opened.get("analysis.ess.0.Dove"), Some(Value::Exact("3/5".parse().unwrap())));
}
