//! Input as people save it, and expectations as they write them.

use egtlab::{ErrorKind, Value};
use proptest::prelude::*;

use crate::{Desk, HAWK_DOVE, holds, run, try_run};

fn csv(contents: impl AsRef<[u8]>) -> Result<egtlab::Report, egtlab::Error> {
    Desk::with_file("m.csv", contents, "parameters.R = 2\ngame.file = \"m.csv\"")
}

#[test]
fn untidy_matrices_read_as_the_clean_one() {
    let expected = csv(",\u{c9}pervier,Dove\n\u{c9}pervier,-1500.5,2\nDove,0,1\n").unwrap().get("game");
    let utf16: Vec<u8> = "\u{feff}\t\u{c9}pervier\tDove\r\n\u{c9}pervier\t-1500,5\t2\r\nDove\t0\t1"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants: [&[u8]; 11] = [
        b"\"\",\"\xc9pervier\",\"Dove\"\n\"1\",-1500.5,2\n\"2\",0,1\n",
        b",\xc9pervier,Dove\n0,-1500.5,2\n1,0,1\n",
        b",,Opponent,\n,,\xc9pervier,Dove\nPlayer,\xc9pervier,-1500.5,2\n,Dove,0,1\n",
        &utf16,
        b"sep=;\r\n;\xc9pervier;Dove\r\n\xc9pervier;-1.500,5;2\r\nDove;0;1\r\n",
        b"Gains, 2024\n\nwho,\xc9pervier,Dove\nDove,0,1\n\xc9pervier,\"-1,500.5\",R\n,,\nSource: notes\n",
        "Title\n,,\u{c9}pervier,Dove,\n,\u{c9}pervier, \u{2212}1500.5 ,2,\n,Dove,0,1,".as_bytes(),
        b"\xc9pervier,Dove\r-3001/2,2\r0,1\r",
        b"\xc9pervier,-1.5005e3,2\nDove,0,1\n",
        b"\"\xc9pervier\" \"Dove\"\n\"\xc9pervier\"  -1500.5 2\n\"Dove\" 0 1\n",
        b";\xc9pervier;Dove\n\xc9pervier;-1\xa0500,50;2\nDove;0;1\n",
    ];
    for bytes in variants {
        let text = String::from_utf8_lossy(bytes);
        assert_eq!(
            csv(bytes).unwrap_or_else(|error| panic!("{text}\n{error}")).get("game"),
            expected,
            "{text}"
        );
    }
}

#[test]
fn numbers_can_be_names() {
    let report = csv(",0,1\n1,0,1\n0,-1.5,2\n").unwrap();
    assert!(report.to_json().contains(r#""strategies":["0","1"],"payoffs":[["-3/2","2"],["0","1"]]"#));
}

#[test]
fn doubtful_matrices_are_refused_with_the_cause() {
    for (text, line, cause) in [
        ("a\tb\n1,500\t2\n0\t1\n", 2, "ambiguous"),
        (",a,b\na,-1,5,2\nb,0,1\n", 2, "semicolons"),
        (",a,b\na,1,2\nb,,1\n", 3, "empty"),
        (",a,b\na,1,2\nc,0,1\n", 3, "same names"),
        (",a,b\na,1,2\nb,n/a,1\n", 3, "unknown"),
        (",a,b\na,(1.5),2\nb,0,1\n", 2, "negative"),
        (",a,b\na,1/2/2025,2\nb,0,1\n", 2, "date"),
        (";a;b\na;3,3;0,5\nb;5,0;1,1\n", 2, "pairs"),
        (",a,b\na,(V-C)/2,V\nb,0,V/2\n", 2, "parameter `V`"),
        (",1,2\n3,4,5\n6,7,8\n", 1, "empty"),
    ] {
        let error = csv(text).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}\n{error}");
    }
}

#[test]
fn deep_nesting_is_past_a_limit() {
    for text in
        [format!("a = {}{}", "[".repeat(9999), "]".repeat(9999)), format!("a{} = 1", ".a".repeat(9999))]
    {
        assert_eq!(try_run(&text).unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn rounding_is_reported() {
    let report = holds(&format!(
        "{}[expect]\nanalysis.ess = [[\"sqrt(2/25)\", \"1 - R/P\"]]",
        HAWK_DOVE.replace("R = 2", "R = \"sqrt(2)\"")
    ));
    assert_eq!(report.get("rounded.digits"), Some(Value::Integer(40)));
}

#[test]
fn expectations_hold_or_fail_as_documented() {
    for (expectation, is_true) in [
        ("analysis.ess = [[0.4, 0.6]]", true),
        ("analysis.ess = [[\"0.4 + 1e-30\", 0.6]]", false),
        ("analysis.ess = { near = [[0.41, 0.59]], within = 0.02 }", true),
        ("analysis.ess = []", false),
        ("dynamics.final.Hawk = 0.4000001", true),
        ("dynamics.final.Hawk = 0.40001", false),
        ("dynamics.final = [{ between = [0.3, 0.5] }, 0.6]", true),
        ("dynamics.column_final = { null = true }", true),
        ("dynamics.column_final = [1, 0]", false),
        ("dynamics.outcome = \"cycling\"", false),
        ("analysis.rest_points = { contains = [{ stability = \"unstable\" }, { x = [0, 1] }] }", true),
        ("analysis.rest_points = { contains = [{ is_ess = true }, { is_ess = true }] }", false),
    ] {
        assert_eq!(
            run(&format!("{HAWK_DOVE}[dynamics]\n[expect]\n{expectation}")).expectations_hold(),
            is_true,
            "{expectation}"
        );
    }
}

fn seeded() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases: 400, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_scenario_runs_or_is_refused_with_a_place(at in 0..200usize, cut in 0..6usize, patch in r#"[\[\]{}",.=0-9eé\n -]{0,3}"#) {
        let text = format!("{HAWK_DOVE}[dynamics]\ninitial = [0.1, 0.9]\ntime = 5\n[expect]\nanalysis.ess = [[0.4, 0.6]]\n{}", " ".repeat(30));
        if let Err(error) = try_run(&format!("{}{patch}{}", &text[..at], &text[at + cut..])) {
            prop_assert!(error.line().is_some() && !error.to_string().is_empty());
        }
    }

    #[test]
    fn any_csv_is_read_or_refused_with_a_place(text in r#"[,;\t\n"' 0-2.aé-]{0,24}"#) {
        if let Err(error) = csv(&text) {
            prop_assert!(error.line().is_some() && !error.to_string().is_empty());
        }
    }
}
