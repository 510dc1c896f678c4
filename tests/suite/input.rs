//! Input as people save it, and expectations as they write them.

use egtlab::{ErrorKind, Value};
use proptest::prelude::*;

use crate::{Desk, HAWK_DOVE, assert_located, holds, run, try_run};

const WITH_CSV: &str = "parameters.R = 2\ngame.file = \"m.csv\"";

fn csv(contents: impl AsRef<[u8]>) -> Result<egtlab::Report, egtlab::Error> {
    Desk::with_file("m.csv", contents, WITH_CSV)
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
        (",a,b\na,1,2\nb,n/a,1\n", 3, "missing"),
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
fn a_huge_scenario_is_refused_at_its_first_fault() {
    let repeated = |count: usize, item: fn(usize) -> String| (0..count).map(item).collect::<String>();
    let (ones, padding) = ("1,".repeat(1001), format!("# {}\n", "-".repeat(1 << 20)));
    for (text, cause) in [
        (format!("[game]\npayoffs = [[{ones}"), "`game.payoffs` is past the limit"),
        (format!("game = {{ rows = ['a'], 'payoffs' = [{}", "[1],\n".repeat(1001)), "`game.payoffs` is past"),
        (format!("dynamics.initial = [{}", "[1, 2],".repeat(1001)), "`dynamics.initial` is past the limit"),
        (format!("[parameters]\n{}", repeated(10_001, |k| format!("p{k} = 1\n"))), "number of parameters"),
        (format!("[game.mixed]\n{}", repeated(1001, |k| format!("m{k} = [1]\n"))), "number of strategies"),
        ("[[repeated.strategies]]\nname = 'a'\n".repeat(1001), "number of strategies"),
        (format!("tree.leaves = {}", "[".repeat(81)), "nesting"),
        (format!("analysis.test = [[{ones}"), "`analysis.test` is past the limit"),
        ("1 ".repeat(500), "not valid TOML"),
        ("[tree]\nleafs = [".to_owned(), "did you mean `leaves`"),
    ] {
        // The parser would stumble over the end, had it been reached.
        let error = try_run(&format!("{padding}{text}\n] = =")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_large_scenario_within_the_limits_is_read() {
    let names: Vec<String> = (0..1000).map(|k| format!("s{k}")).collect();
    let text = format!(
        "# {}\ngame = {{ rows = ['a'], columns = {names:?}, payoffs = [[{}]], zero_sum = true }}\n\
         analysis.compute = []\n[tree]\nleaves = [{}2.5]\n[expect]\ntree = {{ value = 2.5 }}",
        "-".repeat(1 << 20),
        "1.5,".repeat(1000),
        "1,".repeat(5000)
    );
    holds(&text);
}

#[test]
fn an_accent_is_the_same_in_one_character_or_two() {
    for (defined, used) in [("co\u{fb}t", "cou\u{302}t"), ("cou\u{302}t", "co\u{fb}t")] {
        let game =
            HAWK_DOVE.replace("P = 5", &format!("\"{defined}\" = 5")).replace("-P", &format!("-{used}"));
        holds(&format!("{game}[expect]\nanalysis.ess = [[0.4, 0.6]]"));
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

pub fn seeded() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases: 400, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_scenario_runs_or_is_refused_with_a_place(at in 0..200usize, cut in 0..6usize, patch in r#"[\[\]{}",.=0-9eé\n -]{0,3}"#) {
        let text = format!("{HAWK_DOVE}[dynamics]\ninitial = [0.1, 0.9]\ntime = 5\n[expect]\nanalysis.ess = [[0.4, 0.6]]\n{}", " ".repeat(30));
        let damaged = format!("{}{patch}{}", &text[..at], &text[at + cut..]);
        match try_run(&damaged) {
            Ok(report) => prop_assert!(report.is_complete() && report.get("game.payoffs").is_some()),
            Err(error) => assert_located(&error, &[("scenario", damaged.as_bytes())]),
        }
    }

    #[test]
    fn any_csv_is_read_or_refused_with_a_place(text in r#"[,;\t\n"' 0-2.aé-]{0,24}"#) {
        match csv(&text) {
            Ok(report) => prop_assert!(report.is_complete() && report.get("game.payoffs.0.0").is_some()),
            Err(error) => assert_located(&error, &[("m.csv", text.as_bytes()), ("s.toml", WITH_CSV.as_bytes())]),
        }
    }
}
