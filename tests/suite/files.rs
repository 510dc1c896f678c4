//! What is written, and what is never lost.

use std::sync::Arc;

use egtlab::{RunOptions, Scenario};

use crate::{Desk, HAWK_DOVE, text_of};

#[test]
fn a_rerun_removes_its_own_stale_files_and_no_others() {
    let desk = Desk::new();
    desk.write("s.toml", format!("{HAWK_DOVE}[dynamics]")).egtlab("run s.toml");
    desk.write("outputs/s/notes.png", "mine")
        .write("outputs/s/frequencies.svg", "edited")
        .write("outputs/s/payoffs.svg", "edited");
    assert_eq!(desk.write("s.toml", HAWK_DOVE).egtlab("run s.toml").code, 0);
    assert!(
        !desk.path("outputs/s/frequencies.png").exists() && !desk.path("outputs/s/frequencies.csv").exists()
    );
    let kept = ["notes.png", "frequencies.svg", "kept-1-payoffs.svg"]
        .map(|name| desk.read(&format!("outputs/s/{name}")));
    assert_eq!(kept, ["mine", "edited", "edited"]);
}

#[test]
fn failed_and_interrupted_runs_leave_earlier_results_whole() {
    let desk = Desk::new();
    desk.write("s.toml", HAWK_DOVE).egtlab("run s.toml --no-charts");
    let before = desk.read("outputs/s/report.json");
    assert_eq!(desk.egtlab("run s.toml --set R=1/0").code, 2);
    let cancelled = RunOptions::new().output(desk.path("outputs")).cancel_on(Arc::new(true.into()));
    let report = Scenario::from_path(desk.path("s.toml")).unwrap().run(&cancelled).unwrap();
    assert!(
        !report.is_complete()
            && desk.read("outputs/s/unfinished/report.json").contains("\"complete\": false")
    );
    assert_eq!(desk.read("outputs/s/report.json"), before);
    desk.egtlab("run s.toml --no-charts");
    assert!(!desk.path("outputs/s/unfinished").exists());
}

#[test]
fn bad_input_leaves_no_folder() {
    let desk = Desk::new();
    assert_eq!(desk.egtlab("run hawk-dove --set R=1/0").code, 2);
    assert!(!desk.path("outputs").exists());
}

#[test]
fn results_that_cannot_be_written_are_still_printed() {
    let outcome = Desk::new().write("taken", "").egtlab("run hawk-dove --out taken --json");
    assert_eq!(outcome.code, 3);
    assert!(outcome.out.contains(r#""ess":[["2/5","3/5"]]"#) && outcome.out.contains(r#""complete":false"#));
}

#[test]
fn names_stay_text() {
    let text = format!("title = \"<b>\"\n{HAWK_DOVE}[dynamics]")
        .replace("Hawk", "=1+1")
        .replace("Dove", "<script>\\u001b");
    let report = Scenario::from_toml(&text).unwrap().run(&RunOptions::new()).unwrap();
    assert!(text_of(&report, "frequencies.csv").starts_with("run,time,'=1+1,"));
    for page in [text_of(&report, "report.html"), text_of(&report, "frequencies.svg")] {
        assert!(
            page.contains("&lt;script&gt;")
                && !page.contains("<script")
                && !page.contains("<b>")
                && !page.contains('\u{1b}')
        );
    }
    assert!(!report.summary().contains('\u{1b}'));
}
