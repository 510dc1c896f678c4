//! What the charts show and say.

use egtlab::{Report, RunOptions, Scenario};

use crate::{HAWK_DOVE, text_of, try_run};

/// The first three colours of the palette.
const COLOURS: [&str; 3] = ["#D55E00", "#0072B2", "#009E73"];
const COORDINATION: &str =
    "game = { strategies = ['A', 'B', 'C'], payoffs = [[1, 0, 0], [0, 2, 0], [0, 0, 3]] }\n";

fn drawn(text: &str) -> Report {
    Scenario::from_toml(&format!("seed = 1\n{text}")).unwrap().run(&RunOptions::new()).unwrap()
}

fn lesson(name: &str) -> Report {
    Scenario::example(name).unwrap().run(&RunOptions::new()).unwrap()
}

fn words(report: &Report, chart: &str) -> Vec<String> {
    let svg = text_of(report, &format!("{chart}.svg"));
    let ends = svg.split("</text>").filter_map(|before| before.rsplit_once('>'));
    ends.map(|(_, text)| text.trim().to_owned()).collect()
}

#[track_caller]
fn says(report: &Report, chart: &str, phrases: &[&str]) {
    let words = words(report, chart);
    assert!(phrases.iter().all(|&phrase| words.iter().any(|text| text == phrase)), "{words:?}");
}

#[test]
fn a_portrait_tells_the_kinds_of_rest_point_apart() {
    let kinds =
        ["ESS (stable)", "stable", "saddle (unstable)", "source (unstable)", "separatrix", "speed of change"];
    says(&lesson("zeeman"), "simplex", &kinds);
    says(&lesson("tit-for-tat"), "faces", &["rest points that attract", "rest points that repel"]);
}

#[test]
fn no_orbit_has_the_colour_of_a_strategy() {
    let svg = text_of(&lesson("bourgeois"), "simplex.svg");
    let coloured = svg.lines().filter(|line| COLOURS.iter().any(|colour| line.contains(colour)));
    assert!(coloured.clone().count() > 0 && coloured.clone().all(|line| line.starts_with("<text")));
    assert!(text_of(&drawn(COORDINATION), "simplex.svg").matches("<polyline").count() > 15);
}

#[test]
fn a_regime_has_the_colour_of_its_strategy() {
    // The mix is met first, and must not take the first colour from Hawk.
    let report = drawn(&format!("{HAWK_DOVE}[sweep.grid]\nR = [1, 7]\nP = [4, 5]"));
    let svg = text_of(&report, "regimes.svg");
    let swatch_before = |label: &str| {
        let before = svg.split(&format!(">{label}<")).next().unwrap();
        before.rsplit("<polygon").next().unwrap().to_owned()
    };
    assert!(swatch_before("Hawk").contains(COLOURS[0]));
    assert!(!COLOURS.iter().any(|colour| swatch_before("Hawk + Dove").contains(colour)));
    says(&report, "heatmap", &["frequency of Hawk at the ESS"]);
}

#[test]
fn two_strategies_get_the_mean_payoff_and_a_phase_line() {
    let report = lesson("hawk-dove");
    assert_eq!(report.chart_names(), ["frequencies", "payoffs", "phase_line"]);
    says(&report, "payoffs", &["mean payoff", "all Dove: 1", "ESS: 0.6"]);
    assert!(!words(&lesson("stag-hunt"), "payoffs").iter().any(|text| text.starts_with("all ")));
}

#[test]
fn the_first_chart_stays_first_when_others_join_it() {
    assert_eq!(lesson("tit-for-tat").chart_names(), ["frequencies", "ranking", "tetrahedron", "faces"]);
}

#[test]
fn starts_get_panels_and_many_strategies_a_stack() {
    says(&lesson("bourgeois"), "frequencies", &["start 1", "start 2", "start 3"]);
    let starts: Vec<[u8; 3]> = (1..13).map(|k| [k, 5, 4]).collect();
    let report = drawn(&format!("{COORDINATION}dynamics = {{ time = 5, initial = {starts:?} }}"));
    assert!(text_of(&report, "report.html").contains("from all 12 starts"));

    let names: Vec<String> = (0..15).map(|i| format!("S{i}")).collect();
    let payoffs: Vec<Vec<u8>> = (0..15).map(|i| (0..15).map(|j| u8::from(i != j) * i).collect()).collect();
    let game = format!("game = {{ strategies = {names:?}, payoffs = {payoffs:?} }}");
    let report = drawn(&format!("{game}\nanalysis.compute = []\ndynamics.time = 3"));
    says(&report, "frequencies", &["S14", "4 others"]);
}

#[test]
fn a_start_that_only_the_picture_needs_cannot_fail_the_run() {
    // The fitness of A is negative only very near to the corner of B.
    let game =
        "game = { strategies = ['A', 'B', 'C'], payoffs = [[200, -1, 200], [1, 200, 1], [1, 1, 400]] }";
    let report = drawn(&format!(
        "{game}\ndynamics = {{ kind = 'discrete', baseline = 0, initial = [1, 0, 0], time = 1, starts = 5 }}"
    ));
    assert!(report.is_complete() && report.chart_names().contains(&"basins"));
}

#[test]
fn a_well_mixed_picture_does_not_take_a_title_about_graphs() {
    let network = "[network]\nlattice = [4, 4]\nupdate = 'imitate-best'\ngenerations = 2";
    let report = drawn(&format!("title = 'On a grid'\n{HAWK_DOVE}{network}"));
    says(&report, "network", &["On a grid"]);
    assert!(words(&report, "payoffs")[0].contains("well-mixed"));
}

#[test]
fn a_limit_that_is_out_of_reach_shows_no_shares_of_time() {
    let of_size = |size: u32| {
        let population = format!("[population]\nsize = {size}\nprocess = 'fermi'\nselection = 1");
        words(&drawn(&format!("{HAWK_DOVE}{population}")), "invasions").join("\n")
    };
    assert!(of_size(10).contains('%'));
    assert!(!of_size(1000).contains('%') && of_size(1000).contains("A limit that would take"));
}

#[test]
fn log_x_applies_or_says_why_not() {
    let with_log_x = |tables: &str| drawn(&format!("{HAWK_DOVE}{tables}\n[charts]\nlog_x = true"));
    let report = with_log_x("[dynamics]\ninitial = [0.1, 0.9]\ntime = 1000");
    says(&report, "frequencies", &["10⁰", "10³"]);
    assert_eq!(report.warnings(), [""; 0]);
    let report = with_log_x("[sweep.grid]\nR = [0, 0.01, 1, 100]");
    says(&report, "bifurcation", &["10⁻²", "10²"]);
    assert!(report.warnings()[0].contains("leaves out the values that are 0"));
    let map =
        with_log_x("[sweep.grid]\nR = { from = 1, to = 2, count = 7 }\nP = { from = 3, to = 4, count = 7 }");
    assert!(map.warnings()[0].contains("`log_x` was not applied"));
}

#[test]
fn the_font_size_is_that_of_the_tick_labels() {
    let svg = text_of(&drawn(&format!("{HAWK_DOVE}[charts]\nfont_size = 22")), "payoffs.svg");
    let tick = svg.lines().find(|line| line.ends_with(">0.4</text>")).unwrap();
    // The drawing's units are tenths of a point.
    assert!(tick.contains("font-size=\"220"), "{tick}");
    let error = try_run(&format!("{HAWK_DOVE}[charts]\nfont_size = 60")).unwrap_err().to_string();
    assert!(error.contains("40 at most"), "{error}");
}

#[test]
fn the_mix_is_unstable_between_two_populations() {
    let dynamics =
        "[dynamics]\ninitial = [0.6, 0.4]\ncolumn_initial = [0.4, 0.6]\n[sweep.grid]\nR = [1, 2, 3]";
    let report = drawn(&format!("{HAWK_DOVE}{dynamics}"));
    says(&report, "bifurcation", &["frequency of Hawk (row)"]);
    let svg = text_of(&report, "bifurcation.svg");
    let is_sloping = |line: &str| {
        let points = line
            .split("points=\"")
            .nth(1)
            .unwrap()
            .split([' ', '"'])
            .filter_map(|point| point.split_once(','));
        let (across, up): (Vec<_>, Vec<_>) = points.unzip();
        across[0] != across[1] && up[0] != up[1]
    };
    let solid: Vec<&str> =
        svg.lines().filter(|line| line.contains("stroke=\"#1A1A1A\" stroke-width=\"23\"")).collect();
    assert!(solid.len() > 1 && !solid.into_iter().any(is_sloping));
}

#[test]
fn a_sweep_of_a_trait_shows_where_it_starts_to_branch() {
    let scenario = "parameters.a = 0\ntrait = { payoff = 'a*x^2 + x*(1 - 3*y)', range = [0, 1] }";
    let report = drawn(&format!("{scenario}\nsweep.grid.a = [-1, -0.5, 0.2, 0.5]"));
    says(&report, "bifurcation", &["continuously stable", "branching point"]);
}
