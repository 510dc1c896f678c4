//! The engine, asked as the page asks it.

use serde_json::{Value, json};

use super::{Home, Laboratory};
use crate::api::{RunOptions, Scenario};
use crate::scenario::examples;

fn reply(laboratory: &mut Laboratory, request: Value) -> Value {
    serde_json::from_str(&laboratory.answer(request.to_string().as_bytes(), RunOptions::new())).unwrap()
}

#[track_caller]
fn ask(laboratory: &mut Laboratory, request: Value) -> Value {
    let mut reply = reply(laboratory, request);
    assert!(reply["error"].is_null(), "{reply}");
    reply["ok"].take()
}

fn run_request(text: &str) -> Value {
    json!({ "kind": "run", "id": "1", "scenario": { "name": "s", "text": text }, "widths": { "shared": 500, "whole": 1000 } })
}

#[track_caller]
fn run(text: &str) -> (Laboratory, Value) {
    let mut laboratory = Laboratory::default();
    let results = ask(&mut laboratory, run_request(text));
    (laboratory, results)
}

fn fault(text: &str) -> Value {
    reply(&mut Laboratory::default(), run_request(text))["error"].take()
}

#[track_caller]
fn edit(text: &str, edit: Value) -> Value {
    ask(&mut Laboratory::default(), json!({ "kind": "edit", "text": text, "edit": edit, "ranges": {} }))
}

#[track_caller]
fn edited(text: &str, edits: impl IntoIterator<Item = Value>) -> String {
    edits.into_iter().fold(text.to_owned(), |text, one| edit(&text, one)["text"].as_str().unwrap().to_owned())
}

fn lesson(name: &str) -> &'static str {
    examples::text(name).unwrap()
}

/// What a scenario's report has at a path, with all its shares summing to 1.
#[track_caller]
fn reported(text: &str, pointer: &str) -> Value {
    let report =
        Scenario::from_toml(text).and_then(|scenario| scenario.run(&RunOptions::new().charts(false)));
    let report = report.unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(!report.warnings().concat().contains("were scaled"), "{text}");
    serde_json::from_str::<Value>(&report.to_json()).unwrap().pointer(pointer).unwrap().clone()
}

fn read(laboratory: &mut Laboratory, results: &Value, name: &str, at: [f64; 2]) -> Value {
    let figure =
        results["figures"].as_array().unwrap().iter().position(|figure| figure["name"] == name).unwrap();
    ask(laboratory, json!({ "kind": "read", "id": "1", "figure": figure, "at": at }))
}

/// The approximate value in one of a reading's rows.
fn number(rows: &Value, label: &str) -> f64 {
    let row = rows.as_array().unwrap().iter().find(|row| row[0] == label).unwrap_or_else(|| panic!("{rows}"));
    row[1].as_str().unwrap().trim_start_matches("≈ ").parse().unwrap()
}

#[test]
fn a_slider_changes_one_number_and_nothing_else() {
    for (name, text) in examples::ALL.iter() {
        let controls = edit(text, Value::Null)["controls"].take();
        for parameter in controls["parameters"].as_array().unwrap().iter().filter(|one| one["note"].is_null())
        {
            let [from, to, value] = ["/range/from", "/range/to", "/value"]
                .map(|at| parameter.pointer(at).unwrap().as_f64().unwrap());
            assert!((from..=to).contains(&value), "{name}: {parameter}");
            let [key, old] = ["name", "text"].map(|key| parameter[key].as_str().unwrap());
            let changed = edited(text, [json!({ "kind": "parameter", "name": key, "value": "0.30" })]);
            let (before, after) = text.split_once("[parameters]").unwrap();
            let expected = after.replacen(&format!("\n{key} = {old}"), &format!("\n{key} = 0.30"), 1);
            assert_eq!(changed, format!("{before}[parameters]{expected}"));
        }
    }
}

#[test]
fn a_slider_has_the_stated_range_or_whole_steps_where_they_are_needed() {
    let text = "[parameters]\nN = 20 # the size\nM = 'N*2'\nw = 1\nb = 2\nk = 3\n\
                [sliders]\nb = { from = 1, to = '5/2' }\n[population]\nsize = 'M'\nselection = 'w'\n[sweep.grid]\nk = [1]";
    let found = edit(text, Value::Null)["controls"]["parameters"].take();
    assert_eq!((&found[0]["about"], &found[0]["range"]["step"]), (&json!("the size"), &json!(1.0)));
    assert_eq!((&found[1]["range"], &found[1]["note"]), (&Value::Null, &json!("This formula gives 40.")));
    assert_eq!(found[2]["range"]["step"], 0.1);
    assert_eq!(found[3]["range"], json!({ "from": 1.0, "to": 2.5, "step": 0.01 }));
    assert_eq!(found[4]["range"], Value::Null);
    for (range, complaint) in [
        ("Q = { from = 0, to = 1 }", "unknown parameter `Q`"),
        ("R = { from = 1, to = 1 }", "no room"),
        ("R = { from = 0, to = 1, step = 2 }", "longer than the slider"),
        ("R = { to = 1 }", "needs `from`"),
    ] {
        let found = fault(&format!("{}[sliders]\n{range}", lesson("hawk-dove")));
        assert!(found["message"].as_str().unwrap().contains(complaint), "{found}");
    }
}

#[test]
fn bourgeois_can_be_added_in_the_grid_and_removed_again() {
    let cell = |row, column, value| json!({ "kind": "cell", "matrix": "payoffs", "row": row, "column": column, "value": value });
    let added = edit(lesson("hawk-dove"), json!({ "kind": "add", "side": "strategies" }));
    assert!(added["notes"].to_string().contains("now comments"));
    let text = edited(
        added["text"].as_str().unwrap(),
        [
            json!({ "kind": "rename", "side": "strategies", "index": 2, "name": "Bourgeois" }),
            cell(0, 2, "3*R/4 - P/4"),
            cell(1, 2, "R/4"),
            cell(2, 0, "(R-P)/4"),
            cell(2, 1, "3*R/4"),
            cell(2, 2, "R/2"),
            json!({ "kind": "start", "shares": [[30, 45, 25]] }),
        ],
    );
    assert_eq!(reported(&text, "/game"), reported(lesson("bourgeois"), "/game"));
    assert!(text.contains(
        "payoffs = [ # what the row earns against the column\n  [\"(R-P)/2\", \"R\", \"3*R/4 - P/4\"],\n"
    ));
    assert!(
        text.contains("initial = [[0.1, 0.9, 0], [0.3, 0.45, 0.25]]\n")
            && text.contains("\n# [expect]\n# analysis.ess")
    );
    let back = edited(&text, [json!({ "kind": "remove", "side": "strategies", "index": 2 })]);
    assert!(back.contains("initial = [[0.1, 0.9], [0.4, 0.6]]\n"), "{back}");
    assert_eq!(reported(&back, "/game"), reported(lesson("hawk-dove"), "/game"));
}

#[test]
fn every_lesson_with_a_grid_still_binds_after_a_strategy_is_added_and_removed() {
    let mut count = 0;
    for (name, text) in examples::ALL.iter() {
        let grid = edit(text, Value::Null)["controls"]["grid"].take();
        let sides: &[&str] = if grid["columns"].is_null() { &["strategies"] } else { &["rows", "columns"] };
        for side in sides.iter().filter(|_| grid["isResizable"] == true) {
            let index = grid[if *side == "columns" { side } else { "rows" }].as_array().unwrap().len();
            let game = |text: &str| {
                let exported =
                    Scenario::from_toml(text).and_then(|scenario| scenario.export(crate::ExportFormat::Nfg));
                exported.unwrap_or_else(|error| panic!("{name}: {error}"))
            };
            let larger = edited(text, [json!({ "kind": "add", "side": side })]);
            assert!(game(&larger).contains("\"New\""), "{name}");
            assert_eq!(
                game(&edited(&larger, [json!({ "kind": "remove", "side": side, "index": index })])),
                game(text)
            );
            count += 1;
        }
    }
    assert!(count > 30);
}

#[test]
fn whatever_lists_the_strategies_follows_a_change() {
    let text = "game = { strategies = ['A', 'B', 'C'], payoffs = [[1, 2, 3], [4, 5, 6], [7, 8, 9]], mixed.M = [0.5, '1/4', 0.25] }\n\
                analysis.test = [[1, 0, 0, 0]]\ncharts.colors = ['red', 'blue']\n\
                [dynamics]\ninitial = [0.1, 0.2, 0.3, 0.4]\nintroduce = [{ time = 1, strategy = 'B', share = 0.1 }]\ntime = 2";
    let side = "strategies";
    let changed = edited(
        text,
        [
            json!({ "kind": "remove", "side": side, "index": 0 }),
            json!({ "kind": "rename", "side": side, "index": 0, "name": "\"Z\"" }),
            json!({ "kind": "add", "side": side }),
        ],
    );
    assert_eq!(reported(&changed, "/game/strategies"), json!(["\"Z\"", "C", "New", "M"]));
    for part in
        ["[[5, 6, 0], [8, 9, 0], [0, 0, 0]]", "[0.5, 0.5, 0]", "['blue']", r#"["2/9", "1/3", 0, "4/9"]"#]
    {
        assert!(changed.contains(part), "{changed}");
    }
    let twice = json!({ "kind": "edit", "text": text, "ranges": {}, "edit": { "kind": "rename", "side": side, "index": 0, "name": " B" } });
    assert_eq!(reply(&mut Laboratory::default(), twice)["error"]["message"], "another strategy is named `B`");
}

#[test]
fn a_start_joins_those_that_are_listed() {
    let start = || json!({ "kind": "start", "shares": [[20, 80], [100, 0]] });
    let game =
        "game = { rows = ['U', 'D'], columns = ['L', 'R'], payoffs = [[1, 0], [0, 2]], zero_sum = true }\n";
    let lone = edited(game, [start()]);
    assert!(lone.ends_with("[dynamics]\ninitial = [[0.2, 0.8]]\ncolumn_initial = [[1, 0]]\n"), "{lone}");
    let third = edited(&format!("{game}dynamics.initial = [[1, 0], [0, 1]] # two"), [start()]);
    assert!(
        third.contains("[0, 1], [0.2, 0.8]] # two")
            && third.contains("[[\"1/2\", \"1/2\"], [\"1/2\", \"1/2\"], [1, 0]]"),
        "{third}"
    );
    assert_eq!(reported(&third, "/dynamics/runs").as_array().unwrap().len(), 3);
    assert_eq!(
        reported(&edited(&third, [json!({ "kind": "keep_first_start" })]), "/dynamics/runs")
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert!(edited(lesson("battle-of-the-sexes"), [start()]).contains("[0.2, 0.8, 1, 0]]"));
}

#[test]
fn an_error_names_its_line_and_its_control() {
    let text = lesson("hawk-dove").replace("[0, \"R/2\"]", "[0, \"R/\"]");
    let found = fault(&text);
    assert_eq!(text.lines().nth(found["line"].as_u64().unwrap() as usize - 1), Some("  [0, \"R/\"],"));
    assert_eq!(found["control"], "payoffs.1.1");
    assert_eq!(edit(&text, Value::Null)["controls"]["grid"]["matrices"][0]["cells"][1][1], "R/");
    assert_eq!(fault(&lesson("hawk-dove").replace("P = 5", "P = 'Q'"))["control"], "parameters.P");
    assert_eq!(edit("[game", Value::Null)["controls"], Value::Null);
}

#[test]
fn the_pointer_reads_what_the_model_says() {
    let (mut laboratory, results) = run(lesson("hawk-dove"));
    let reading = read(&mut laboratory, &results, "payoffs", [0.4, 0.4]);
    let hawks = number(&reading["rows"], "frequency of Hawk");
    assert!((number(&reading["rows"], "Hawk") - (2.0 - 3.5 * hawks)).abs() < 0.006);
    assert!((number(&reading["rows"], "Dove") - (1.0 - hawks)).abs() < 0.001);
    assert_eq!(reading["start"][0][0], (100.0 * hawks).round() as u64);
    let late = read(&mut laboratory, &results, "frequencies", [0.6, 0.4]);
    assert_eq!((number(&late["rows"], "Hawk"), &late["start"]), (0.4, &Value::Null));
    assert_eq!(read(&mut laboratory, &results, "payoffs", [0.0, 1.0]), Value::Null);

    let grid = "[sweep]\ngrid = { R = { from = 1, to = 3, count = 3 }, P = { from = 4, to = 8, count = 5 } }\n[expect]";
    let (mut laboratory, results) = run(&lesson("hawk-dove").replace("[expect]", grid));
    let rows = read(&mut laboratory, &results, "heatmap", [0.45, 0.3])["rows"].take();
    let share = number(&rows, rows[2][0].as_str().unwrap());
    assert!((share - number(&rows, "R") / number(&rows, "P")).abs() < 0.003, "{rows}");
}

#[test]
fn a_clicked_start_is_drawn_where_it_was_clicked() {
    for (name, chart) in [("rps-good", "simplex"), ("chicken-two-queues", "square")] {
        let (mut laboratory, results) = run(lesson(name));
        let reading = read(&mut laboratory, &results, chart, [0.42, 0.45]);
        let bead = reading["overlay"].as_str().unwrap().lines().nth(1).unwrap().to_owned();
        let text = edited(lesson(name), [json!({ "kind": "start", "shares": reading["start"] })]);
        let frame = ask(&mut run(&text).0, json!({ "kind": "frame", "id": "1", "player": 0, "step": 0 }));
        assert!(frame["figures"][0]["overlay"].as_str().unwrap().contains(&bead), "{name}: {bead} {frame}");
    }
}

#[test]
fn a_run_and_a_lattice_can_be_stepped_through() {
    let frame = |laboratory: &mut Laboratory, step: u64| {
        reply(laboratory, json!({ "kind": "frame", "id": "1", "player": 0, "step": step }))
    };
    let (mut laboratory, results) = run(&lesson("hawk-dove").replace("time = 40", "time = 2"));
    assert_eq!(results["players"], json!([{ "run": "the dynamics", "steps": 201, "isRead": false }]));
    let halfway = frame(&mut laboratory, 100)["ok"].take();
    let expected = reported(&lesson("hawk-dove").replace("time = 40", "time = 1"), "/dynamics/final/0")
        .as_f64()
        .unwrap();
    assert!(
        halfway["time"] == "time 1" && (number(&halfway["rows"], "Hawk") - expected).abs() < 0.001,
        "{halfway}"
    );
    assert!(frame(&mut laboratory, 201)["error"].is_object());

    let game = "game = { strategies = ['C', 'D'], payoffs = [[1, 0], [1.9, 0]] }";
    let (mut laboratory, results) =
        run(&format!("{game}\nnetwork = {{ lattice = [9, 9], update = 'imitate-best', generations = 3 }}"));
    assert_eq!(results["players"][0]["steps"], 4);
    let [first, second] = [0, 1].map(|step| frame(&mut laboratory, step)["ok"].take());
    assert_eq!(
        (&first["figures"][0]["svg"], &second["time"]),
        (&results["figures"][0]["svg"], &json!("generation 1"))
    );
    assert_ne!(first["figures"][0]["svg"], second["figures"][0]["svg"]);
}

#[test]
fn a_download_is_the_file_of_the_command_line() {
    let (mut laboratory, results) = run(lesson("hawk-dove"));
    let mut scenario = Scenario::example("hawk-dove").unwrap();
    scenario.set_seed(1);
    let report = scenario.run(&RunOptions::new()).unwrap();
    assert_eq!(results["files"], json!(report.file_names()));
    for name in ["report.json", "frequencies.csv", "payoffs.svg"] {
        let base64 = ask(&mut laboratory, json!({ "kind": "file", "id": "1", "name": name }));
        assert_eq!(super::decoded(name, base64.as_str().unwrap()).ok(), report.file(name), "{name}");
    }
    assert!(
        reply(&mut laboratory, json!({ "kind": "file", "id": "2", "name": "report.json" }))["error"]
            .is_object()
    );
}

#[test]
fn no_file_outside_the_folder_is_read() {
    let desk = tempfile::tempdir().unwrap();
    let (folder, outside) = (desk.path().join("inside"), desk.path().join("m.csv"));
    std::fs::create_dir_all(folder.join("data")).unwrap();
    for path in [&outside, &folder.join("data/m.csv")] {
        std::fs::write(path, "1,2\n3,4\n").unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.join("link.csv")).unwrap();
    let mut laboratory = Laboratory::new(Some(Home::File(folder.join("s.toml"))));
    let request = |name: &str| run_request(&format!("game.file = '{name}'"));
    assert!(reply(&mut laboratory, request("./data/m.csv"))["ok"].is_object());
    for name in ["../m.csv", "data/../../m.csv", "link.csv", outside.to_str().unwrap()] {
        assert!(
            reply(&mut laboratory, request(name))["error"].to_string().contains("reads no other folder"),
            "{name}"
        );
    }
    assert!(
        reply(&mut Laboratory::default(), request("Cargo.toml"))["error"]
            .to_string()
            .contains("drop it on the page")
    );
}

const GAME: &str = "game = { strategies = ['A', 'B'], payoffs = [[0, 3], [1, 2]] }\n";

#[test]
fn a_click_keeps_the_even_start_that_was_left_unsaid() {
    let text =
        edited(&format!("{GAME}dynamics.time = 5"), [json!({ "kind": "start", "shares": [[20, 80]] })]);
    assert!(text.contains(r#"initial = [["1/2", "1/2"], [0.2, 0.8]]"#), "{text}");
}

#[test]
fn a_reference_stays_with_its_strategy_through_any_renaming() {
    let rename = |side, index, name| json!({ "kind": "rename", "side": side, "index": index, "name": name });
    let lattice = format!("{GAME}network.centre = 'B'\nexpect.network.mean.'Mr. A' = 1");
    let swapped = edited(
        &lattice,
        [rename("strategies", 1, "X"), rename("strategies", 0, "Mr. A"), rename("strategies", 0, "B")],
    );
    assert!(swapped.contains("centre = \"X\"") && swapped.contains("# expect."), "{swapped}");

    let roles = "game = { rows = ['U', 'D'], columns = ['L', 'R'], payoffs = [[1, 0], [0, 2]], zero_sum = true }\n\
                 [dynamics]\ntime = 2\n[[dynamics.introduce]]\ntime = 1\nstrategy = 'L'\nshare = 0.5\n";
    let mut text = roles.to_owned();
    for change in [
        rename("rows", 0, "L"),
        rename("rows", 0, "Up"),
        rename("rows", 0, "L"),
        rename("columns", 0, "Left"),
    ] {
        text = edited(&text, [change]);
        assert_eq!(reported(&text, "/dynamics/column_final"), reported(roles, "/dynamics/column_final"));
    }

    let repeated = format!("{GAME}repeated.cooperate = 'A'\ndynamics.introduce = [{{ strategy = 'A' }}]");
    let moved = edited(&repeated, [rename("strategies", 0, "C")]);
    assert!(moved.contains("cooperate = \"C\"") && moved.contains("strategy = 'A'"), "{moved}");
}

#[test]
fn removing_a_strategy_invents_no_mixed_type_and_keeps_the_size() {
    let text = "game = { strategies = ['A', 'B', 'C'], payoffs = [[1, 2, 3], [4, 5, 6], [7, 8, 9]], mixed.M = [0, 0, 1] }\n\
                dynamics.initial = [0, 0, 1, 0]\npopulation.simulation.initial_counts = [2, 3, 5, 0]";
    let removed = edit(text, json!({ "kind": "remove", "side": "strategies", "index": 2 }));
    for part in ["mixed.M = [0, 0]", r#"initial = ["1/3", "1/3", "1/3"]"#, r#"["2 + 5", 3, 0]"#] {
        assert!(removed["text"].as_str().unwrap().contains(part), "{removed}");
    }
    assert!(removed["notes"].to_string().contains("now an even mix"));
}

#[test]
fn logarithmic_axes_bars_and_sampled_points_are_read_as_data() {
    let (mut laboratory, results) = run(&format!("{GAME}charts.log_x = true"));
    let rows = read(&mut laboratory, &results, "payoffs", [0.7, 0.4])["rows"].take();
    let share = number(&rows, "frequency of A");
    assert!(share > 0.1 && (number(&rows, "A") - (3.0 - 3.0 * share)).abs() < 0.02, "{rows}");

    let (mut laboratory, results) = run(lesson("war-of-attrition"));
    let [high, low] =
        [0.2, 0.7].map(|down| read(&mut laboratory, &results, "distribution", [0.3, down])["rows"].take());
    let ess = reported(lesson("war-of-attrition"), "/analysis/ess/0");
    let shares = ess
        .as_array()
        .unwrap()
        .iter()
        .map(|share| share.as_str().unwrap().parse::<crate::Rational>().unwrap().to_f64());
    let read_share = number(&high, "frequency at the ESS");
    assert!(
        high == low && shares.into_iter().any(|share| (share / read_share - 1.0).abs() < 0.005),
        "{high}"
    );

    let population = "population = { size = 10, process = 'fermi', selection = 'w', invasion = { invader = 'A', resident = 'B', runs = 50 } }";
    let (mut laboratory, results) =
        run(&format!("parameters.w = 1\n{GAME}{population}\nsweep.grid.w = [1, 2, 3]"));
    let rows = read(&mut laboratory, &results, "sweep", [0.6, 0.4])["rows"].take();
    assert!(number(&rows, "w") == 2.0 && rows.as_array().unwrap().len() == 3, "{rows}");
}

#[test]
fn stacked_frequencies_sum_to_one_at_an_introduction() {
    let text = "game = { values = [1, 2, 3, 4, 5, 6, 7, 8], payoff = '-x*(x == y)', strategies = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H'] }\n\
                dynamics = { time = 10, introduce = [{ time = 5, strategy = 'H', share = 0.5 }] }";
    let rows =
        ask(&mut run(text).0, json!({ "kind": "frame", "id": "1", "player": 0, "step": 100 }))["rows"].take();
    let total: f64 = "ABCDEFGH".chars().map(|name| number(&rows, &name.to_string())).sum();
    assert!((total - 1.0).abs() < 0.005 && number(&rows, "H") > 0.5, "{rows}");
}

#[test]
fn the_attractor_is_stepped_through_layer_by_layer() {
    let (mut laboratory, results) = run(lesson("attractor"));
    assert_eq!(results["players"], json!([{ "run": "the solution", "steps": 6, "isRead": true }]));
    let frame = ask(&mut laboratory, json!({ "kind": "frame", "id": "1", "player": 0, "step": 3 }));
    assert_eq!(frame["rows"][0][0], "At c and f, all of player 1's moves lead in.");
    assert!(frame["figures"][0]["svg"].as_str().unwrap().contains("Layer 3"));
    assert!(
        reply(&mut laboratory, json!({ "kind": "frame", "id": "1", "player": 0, "step": 6 }))["error"]
            .is_object()
    );
}

#[test]
fn best_play_ends_each_small_game_as_its_first_turn_foretells() {
    let games = [
        ("game = 'nim', heaps = [3, 4, 5]", "win"),
        ("game = 'chomp', width = 3, height = 2", "win"),
        ("game = 'tic-tac-toe', positions = ['529']", "loss"),
        ("game = 'connect-four', width = 4, height = 2", "draw"),
    ];
    for (keys, outcome) in games {
        let (mut laboratory, results) = run(&format!("board = {{ {keys} }}"));
        let (mut turn, mut plies) = (results["game"].clone(), 0);
        while let Some(next) = turn["best"]["next"].as_u64() {
            let place = |key: &str| turn["best"][key].as_u64().unwrap() as usize;
            let mark =
                |turn: &Value| turn["rows"][place("row")].as_str().unwrap().chars().nth(place("column"));
            let after = ask(&mut laboratory, json!({ "kind": "turn", "id": "1", "position": next }));
            assert_ne!(mark(&turn), mark(&after), "{keys}");
            (turn, plies) = (after, plies + 1);
        }
        let foretold = json!({ "outcome": outcome, "plies": (outcome != "draw").then_some(plies) });
        assert_eq!(results["game"]["value"], foretold, "{keys}");
        assert!(
            reply(&mut laboratory, json!({ "kind": "turn", "id": "1", "position": 99_999 }))["error"]
                .is_object()
        );
    }
    for keys in [
        "game = 'nim', heaps = [0]",
        "game = 'nim', heaps = [99]",
        "game = 'connect-four', depth = 1",
        "game = 'tic-tac-toe', positions = []",
    ] {
        assert!(run(&format!("board = {{ {keys} }}")).1["game"].is_null(), "{keys}");
    }
}
