//! The page, and the formats of the charts' files.

use egtlab::{Report, RunOptions, Scenario};

use crate::{Desk, HAWK_DOVE, text_of};

/// Its charts are small, to be quick.
fn with_formats(formats: &str) -> String {
    format!("seed = 1\n{HAWK_DOVE}[charts]\nwidth = 400\nheight = 300\nformats = {formats}")
}

fn run(text: &str) -> Report {
    Scenario::from_toml(text).unwrap().run(&RunOptions::new()).unwrap()
}

#[test]
fn any_choice_of_formats_gives_its_files_and_replaces_the_others() {
    let desk = Desk::new();
    for (formats, extensions, shown) in [
        ("['png', 'pdf', 'svg', 'png']", &["pdf", "png", "svg"][..], "png"),
        ("['pdf']", &["pdf"], "pdf"),
        ("['svg']", &["svg"], "svg"),
    ] {
        let printed = desk.write("s.toml", with_formats(formats)).egtlab("run s.toml").out;
        let kept = Scenario::from_path(desk.path("s.toml")).unwrap().run(&RunOptions::new()).unwrap();
        let (stored, main) = (Report::open(desk.path("outputs/s")).unwrap(), kept.chart_names()[0]);
        assert!(printed.contains(&format!("{main}.{shown} ")), "{printed}");
        let found = kept.file_names().iter().filter_map(|name| name.strip_prefix(main)?.strip_prefix('.'));
        assert_eq!(found.collect::<Vec<_>>(), extensions);
        assert_eq!(stored.file_names(), kept.file_names());
        assert!(kept.file_names().iter().all(|name| kept.file(name) == stored.file(name)));
        assert_eq!(stored.chart_names().len(), kept.chart_names().len());
        assert!(
            kept.chart_svg(main).unwrap().starts_with("<svg")
                && stored.chart_svg(main) == kept.chart_svg(main)
        );
        assert!(text_of(&kept, "report.html").contains("Figure 1."));
    }
    let charts = || Report::open(desk.path("outputs/s")).unwrap().chart_names().len();
    let before = charts();
    desk.write("outputs/s/report.pdf", "printed").write("outputs/s/photo.png", "mine");
    assert_eq!(charts(), before);
}

#[test]
fn a_pdf_is_one_page_of_the_charts_size_with_its_font() {
    let report = run(&with_formats("['pdf']"));
    let pdf = report.file(&format!("{}.pdf", report.chart_names()[0])).unwrap();
    let text = String::from_utf8_lossy(&pdf).replace(" [", "[");
    assert!(text.starts_with("%PDF-") && pdf.len() < 100_000);
    for part in ["/MediaBox[0 0 400 300]", "/Count 1", "/FontFile2", "+DejaVuSans", "/ToUnicode"] {
        assert!(text.contains(part), "{part}");
    }
}

#[test]
fn a_pdf_takes_cells_and_letters_that_no_font_has() {
    let lattice = r#"
        seed = 1
        game = { strategies = ["C", "\U0005FFFF"], payoffs = [[1, 0], [1.5, 0]] }
        network = { lattice = [8, 8], update = "imitate-best", generations = 2 }
    "#;
    assert!(!run(&format!("{lattice}charts.formats = ['svg']")).warnings().concat().contains("no font"));
    let report = run(&format!("{lattice}charts.formats = ['pdf']"));
    assert!(report.warnings().concat().contains("the PDF lacks them; the page keeps them"));
    let pdfs = report.chart_names().into_iter().map(|name| report.file(&format!("{name}.pdf")).unwrap());
    let text = String::from_utf8_lossy(&pdfs.collect::<Vec<_>>().concat()).into_owned();
    assert!(text.contains("/Width 1000") && !text.contains("/Interpolate true"));
}

#[test]
fn a_bad_list_of_formats_is_told_its_cure() {
    for (formats, cure) in [("[]", "--no-charts"), ("['eps']", "pdf"), ("'pdf'", "[brackets]")] {
        let outcome = Scenario::from_toml(&with_formats(formats)).and_then(|s| s.run(&RunOptions::new()));
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cure), "{message}");
    }
}

#[test]
fn the_page_ends_with_what_repeats_the_run() {
    let (desk, long) = (Desk::new(), "A long lesson. ".repeat(20));
    desk.write("my game.toml", format!("description = '''{long}'''\n# </pre><script>\n{HAWK_DOVE}"));
    let mut scenario = Scenario::from_path(desk.path("my game.toml")).unwrap();
    scenario.set_parameter("R", "2*P/7").unwrap();
    scenario.set_seed(42);
    let page = text_of(&scenario.run(&RunOptions::new()).unwrap(), "report.html").replace("&quot;", "\"");
    assert!(page.contains(r#">egtlab run "my game.toml" --set "R=2*P/7" --seed 42<"#), "{page}");
    assert!(page.contains(HAWK_DOVE.trim()) && page.matches(long.trim()).count() == 1);
    assert!(!page.contains("<script") && !page.contains(desk.path("").to_str().unwrap()));
}

#[test]
fn a_bare_game_is_shown_itself_and_a_huge_scenario_in_part() {
    let desk = Desk::new();
    desk.write("g.csv", ",A,B\nA,x,74.6\nB,1,0\n").egtlab("run g.csv --set x=-1 --seed 3");
    let page = desk.read("outputs/g/report.html");
    assert!(page.contains(">egtlab run g.csv --set x=-1 --seed 3<") && page.contains("A,x,74.6\nB,1,0<"));
    let page = text_of(&run(&format!("{HAWK_DOVE}# {}", "é".repeat(500_000))), "report.html");
    assert!(page.contains("only its start is shown") && page.len() < 200_000);
}
