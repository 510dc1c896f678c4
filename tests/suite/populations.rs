//! Finite populations, as scenarios.

use egtlab::{RunOptions, Scenario};

use crate::messages::refusals;
use crate::{Desk, HAWK_DOVE, holds};

#[test]
fn two_deep_wells_are_weighed_rightly() {
    // The value is the product formula of a birth-death chain.
    holds(
        r#"game = { strategies = ["A", "B"], payoffs = [[3, 0], [1, 2.05]] }
        population = { size = 100, process = "fermi", selection = 1, mutation = 0.001 }
        expect.population.stationary_mean.A = 0.0362346"#,
    );
}

#[test]
fn no_sample_depends_on_the_threads() {
    let text = format!(
        r#"seed = 5
        population = {{ size = 30, process = "fermi", selection = 0.1, mutation = 0.01, simulation = {{ runs = 9 }}, invasion = {{ invader = "Hawk", resident = "Dove" }} }}
        network = {{ lattice = [300, 300], update = "imitate-best", generations = 3 }}
        {HAWK_DOVE}"#
    );
    let json = |threads| {
        Scenario::from_toml(&text)
            .unwrap()
            .run(&RunOptions::new().charts(false).threads(threads))
            .unwrap()
            .to_json()
    };
    assert_eq!(json(1), json(3));
}

#[test]
fn an_edge_list_may_list_both_directions_but_not_isolate_a_node() {
    let scenario = format!("{HAWK_DOVE}[network]\nfile = \"e.txt\"\nupdate = \"imitate-best\"");
    let report = Desk::with_file("e.txt", "id_a,id_b\n1,2\n2,1\n2,3\n", &scenario).unwrap();
    assert!(report.to_json().contains(r#""size":3,"edges":2"#));
    for text in ["a b\nb c\nd\n", "a b\nb c\nd d\n"] {
        let error = Desk::with_file("e.txt", text, &scenario).unwrap_err();
        assert!(error.line() == Some(3) && error.message().contains("isolated"), "{error}");
    }
}

#[test]
fn a_triangle_reads_as_one_however_it_was_saved() {
    let scenario = format!("{HAWK_DOVE}[network]\nfile = \"e.txt\"\nupdate = \"imitate-best\"");
    for text in [
        "(0, 0) (1, 0) {}\n(1, 0) (1, 1) {}\n(1, 1) (0, 0) {}",
        "source,target\n0,1.0\n1,2.0\n2,0.0",
        "from to\n1 a b\n2 b c\n3 c a",
        ",u,v\n0,5,6\n1,6,7\n2,7,5",
        "0 1\n1 2 # a bridge, weak\n2 0",
    ] {
        let report =
            Desk::with_file("e.txt", text, &scenario).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert!(report.to_json().contains(r#""size":3,"edges":3"#), "{text}");
    }
    for (text, cause) in [("0,1,1\n1,0,1\n1,1,0", "matrix"), ("New York Boston {}", "spaces")] {
        assert!(Desk::with_file("e.txt", text, &scenario).unwrap_err().message().contains(cause));
    }
}

#[test]
fn an_invader_without_fitness_lasts_until_it_is_replaced() {
    holds(
        r#"game = { strategies = ["A", "B"], payoffs = [[3, 0], [5, 1]] }
        population = { size = 5, process = "moran", selection = 1 }
        expect.population.fixation = { contains = [{ invader = "A", probability = 0, mean_absorption_time = 5 }] }"#,
    );
}

#[test]
fn errors() {
    let tables = [
        "[population]\nsize = 1\nprocess = \"moran\"\nselection = 0.1",
        "[population]\nsize = 10\nprocess = \"moran\"\nselection = 1",
        "[population]\nsize = 10\nselection = 1",
        "[population]\nsize = 9000\nprocess = \"wright-fisher\"\nselection = 0\nmutation = 0.1\ncompute = [\"stationary_mean\"]",
        "[population]\nsize = 10\nprocess = \"fermi\"\nselection = 1\nsimulation.initial_counts = [4, 5]",
        "[network]\ngraph = \"random-regular\"\nsize = 9\ndegree = 3\nupdate = \"fermi\"\nselection = 1",
        "[network]\nlattice = [9, 9]\nupdate = \"death-birth\"\nselection = 0.1",
        "[network]\nlattice = [9, 9]\nsize = 81\nupdate = \"imitate-best\"",
    ];
    insta::assert_snapshot!(refusals(tables.map(|table| format!("{HAWK_DOVE}{table}"))));
}

#[test]
fn nothing_fixes_on_a_graph_in_parts() {
    let network = "[network]\nfile = 'e.txt'\nupdate = 'fermi'\nselection = 0\ninvasion = { invader = 'Hawk', resident = 'Dove', runs = 20, max_steps = 999 }";
    let report =
        crate::Desk::with_file("e.txt", "0 1\n2 3\n", &format!("{}{network}", crate::HAWK_DOVE)).unwrap();
    assert!(report.summary().contains("The computed chance is 0.") && !report.summary().contains("1/4"));
    assert_eq!(report.warnings().len(), 1);
}

#[test]
fn runs_that_never_leave_their_start_are_warned_of() {
    let population = "[population]\nsize = 20\nprocess = 'fermi'\nselection = 1\nmutation = 1e-9\nsimulation = { initial_counts = [20, 0], steps = 1000 }";
    let report = crate::run(&format!("seed = 1\n{}{population}", crate::HAWK_DOVE));
    assert!(report.warnings()[0].contains("too short to forget their start"));
    assert_eq!(report.get("population.simulation.mean.Hawk"), Some(egtlab::Value::Float(1.0)));
}
