//! Payoff matrices as people and programs save them.

use egtlab::{Error, ErrorKind, Report, Value};
use proptest::prelude::*;

use crate::Desk;

fn symmetric(contents: impl AsRef<[u8]>) -> Result<Report, Error> {
    Desk::with_file("m.csv", contents, "parameters.R = 2\ngame.file = \"m.csv\"")
}

fn zero_sum(contents: &str) -> Result<Report, Error> {
    Desk::with_file("m.csv", contents, "parameters.R = 2\ngame = { file = \"m.csv\", zero_sum = true }")
}

/// The names or payoffs under a key of `game`, with spaces between them.
fn listed(report: &Report, key: &str) -> String {
    fn flat(value: Value) -> String {
        match value {
            Value::List(items) => items.into_iter().map(flat).collect::<Vec<_>>().join(" "),
            Value::Exact(number) => number.to_string(),
            Value::Text(text) => text,
            other => panic!("{other:?}"),
        }
    }
    flat(report.get(&format!("game.{key}")).unwrap())
}

/// The summary without its line breaks.
fn told(report: &Report) -> String {
    report.summary().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn short_files_in_old_encodings_keep_their_names() {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
    for (encoding, [a, b]) in [
        (UTF_8, ["Ястреб", "é"]),
        (WINDOWS_1252, ["Coopérer", "Trahir"]),
        (WINDOWS_1252, ["Halcón", "Paloma"]),
        (WINDOWS_1252, ["Falcão", "Pomba"]),
        (WINDOWS_1252, ["Kämpfer", "Flüchter"]),
        (WINDOWS_1252, ["Høg", "Due"]),
        (WINDOWS_1250, ["Jastrząb", "Gołąb"]),
        (WINDOWS_1251, ["Камень", "Бумага"]),
        (WINDOWS_1253, ["Γεράκι", "Περιστέρι"]),
        (SHIFT_JIS, ["タカ", "ハト"]),
        (GBK, ["合作", "背叛"]),
    ] {
        let text = format!(";{a};{b}\r\n{a};-1;2\r\n{b};0;1\r\n");
        let names = symmetric(encoding.encode(&text).0).unwrap().get("game.strategies");
        assert_eq!(names, Some(Value::List([a, b].map(|name| Value::Text(name.to_owned())).to_vec())));
    }
}

#[test]
fn formats_that_are_not_text_are_named() {
    for (start, format) in [
        (&b"\x1f\x8b\x08\x00"[..], "gzip"),
        (b"PK\x03\x04", "workbook"),
        (b"\x93NUMPY\x01\x00", "NumPy"),
        (b"{\\rtf1\\ansi 1,2", "Rich Text"),
        (b"1\x00,\x002\x00", "UTF-16"),
    ] {
        let error = symmetric(start).unwrap_err().to_string();
        assert!(error.contains(format), "{error}");
    }
}

#[test]
fn a_symmetric_game_reads_the_same_in_every_layout() {
    for (text, names) in [
        ("\"\",\"V1\",\"V2\"\n\"Hawk\",-2.5,4\n\"Dove\",0,2\n", "Hawk Dove"),
        ("\"X1\" \"X2\"\n\"Hawk\" -2.5 4\n\"Dove\" 0 2\n", "Hawk Dove"),
        (",0,1\nHawk,-2.5,4\nDove,0,2\n", "Hawk Dove"),
        ("-2,5 4,0\n0 2,0\n", "S1 S2"),
        (",E\u{301}lan,b\n\u{c9}lan,-2.5,4\nb,0,2\n", "E\u{301}lan b"),
        ("Fights, in spring\n\nHawk,-2.5,4\nDove,0,2\n", "Hawk Dove"),
        ("      1    2\nHawk  -2.5  4\nDove   0.0  2\n", "Hawk Dove"),
        ("Row,Var1,Var2\nHawk,-2.5,4\nDove,0,2\n", "Hawk Dove"),
        ("     [,1] [,2]\nHawk -2.5    4\nDove  0.0    2\n", "Hawk Dove"),
        ("     Hawk Dove\n[1,] -2.5    4\n[2,]  0.0    2\n", "Hawk Dove"),
        ("     [,1] [,2]\n[1,] -2.5    4\n[2,]  0.0    2\n", "S1 S2"),
        ("Unnamed: 0,Hawk,Dove\n0,-2.5,4\n1,0,2\n", "Hawk Dove"),
        ("\"\",\"Big.hawk\",\"X2\"\n\"Big hawk\",-2.5,4\n\"2\",0,2\n", "Big hawk 2"),
        (",vs Hawk,vs Dove\nDove,0,2\nHawk,-2.5,4\n", "Hawk Dove"),
        ("| | Hawk | Dove |\n|---|---|---|\n| Hawk | -2.5 | 4 |\n| Dove | 0 | R |\n", "Hawk Dove"),
        ("Hawk -2,5 4\nDove 0 2,0\n", "Hawk Dove"),
        (", \"Hawk\", \"Dove\"\n\"Hawk\", -2.5, R * 2\n\"Dove\", 0, 4 - R\n", "Hawk Dove"),
        ("R,-2.5,4\nD,0,2\n", "R D"),
        (",NA,None\nNA,-2.5,4\nNone,0,2\n", "NA None"),
        (",10%,20%\n10%,-2.5,4\n20%,0,2\n", "10% 20%"),
        ("# one, two; \"three\n-2.5 4 # hawks, mostly\n% a, b\n0 2\n# end, at last\n", "S1 S2"),
        ("#saved today, at noon\n-2.5,4\n0,2\n", "S1 S2"),
        ("Fights, in spring\nby Ann, with Bo\n\nHawk\t-2.5\t4\nDove\t0\t2\n", "Hawk Dove"),
        ("Fights, in spring\n\n-2.5 4\n0 2\n\nSource: notes, 1982\n", "S1 S2"),
        ("Gains, 2024\n\n-2.5,4\n0,2\n", "S1 S2"),
        ("-2.5,4\r\r\n0,2\r\r\n", "S1 S2"),
        ("me,you,gain\nHawk,Hawk,-2.5\nDove,Dove,2\nHawk,Dove,4\nDove,Hawk,0\n", "Hawk Dove"),
        ("Hawk\tHawk\t-2,5\nHawk\tDove\t4\nDove\tHawk\t0\nDove\tDove\t2\n", "Hawk Dove"),
        (",Var1,Var2,value\n1,H,H,-2.5\n2,D,H,0\n3,H,D,4\n4,D,D,R\n", "H D"),
        ("i,j,a\n1,1,-2.5\n1,2,4\n2,1,0\n2,2,2\n", "1 2"),
    ] {
        let report = symmetric(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let found = [listed(&report, "strategies"), listed(&report, "payoffs")];
        assert_eq!(found, [names, "-5/2 4 0 2"], "{text}");
        assert_eq!(report.warnings(), [""; 0], "{text}");
    }
}

#[test]
fn a_game_of_two_roles_may_be_rectangular() {
    for (text, rows, columns) in [
        (",a,b,c\nx,4,0,7\ny,-1,2,8\n", "x y", "a b c"),
        ("Title\n\nwho;a;b;c\nx;4;0;7\ny;-1;R;8,0\n\nSource: notes\n", "x y", "a b c"),
        ("a b c\nx 4 0 7\ny -1 2 8\n", "x y", "a b c"),
        (",x,y,c\nx,4,0,7\ny,-1,2,8\n", "x y", "x y c"),
        (",L,M,R\nU,4,0,7\nD,-1,2,8\n", "U D", "L M R"),
        ("me,L,M,R\nU,4,0,7\nD,-1,2,8\n", "U D", "L M R"),
        ("L,M,R\n4,0,7\n-1,2,8\n", "R1 R2", "L M R"),
        ("4,0,7\n-1,2,8\n", "R1 R2", "C1 C2 C3"),
        ("x,4,0,7\ny,-1,2,8\n", "x y", "C1 C2 C3"),
        (",0,1,2\n0,4,0,7\n1,-1,2,8\n", "0 1", "0 1 2"),
        ("x,a,4\nx,b,0\nx,c,7\ny,c,8\ny,b,2\ny,a,-1\n", "x y", "a b c"),
    ] {
        let report = zero_sum(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let found = ["rows", "columns", "payoffs", "column_payoffs"].map(|key| listed(&report, key));
        assert_eq!(found, [rows, columns, "4 0 7 -1 2 8", "-4 0 -7 1 -2 -8"], "{text}");
        assert_eq!(report.get("analysis.zero_sum.value"), Some(Value::Exact("8/7".parse().unwrap())));
        assert_eq!(report.warnings(), [""; 0], "{text}");
    }
}

#[test]
fn a_second_reading_that_fits_gets_a_warning() {
    for (report, doubt) in [
        (symmetric(";a;b\na;3,1;0,0\nb;0,0;1,3\n"), "pair"),
        (symmetric("0,1\n5,6\n7,8\n"), "numbers of the columns"),
        (symmetric("name,0,1\na,5,6\nb,7,8\n"), "numbers of the columns"),
        (symmetric(",a,b\na,1,2\nb,3,4\n\nLater\n,a,b\na,5,6\nb,7,8\n"), "line 7 has numbers"),
        (zero_sum(",a,b\nx,1,2\nTotal,1,2\n"), "`Total` was read as a strategy"),
        (symmetric(",a,b,Grand Total\na,1,2,3\nb,4,0,4\nGrand Total,5,2,7\n"), "sums up"),
        (zero_sum(",a,b,Row min\nx,1,2,1\ny,4,3,3\n"), "sums up"),
        (symmetric(",a,b\na,5/5,1/4\nb,4/1,2/2\n"), "pair"),
        (symmetric(",a,b\na,2-2,0-7\nb,7-0,1-1\n"), "pair"),
        (zero_sum(",a,b\nx,2/-2,-1/1\ny,-3/3,1/-1\n"), "pair"),
        (zero_sum("0,1,2\n5,6,7\n7,8,1\n"), "may number the columns"),
        (zero_sum("id,a,b\n1,5,6\n2,7,8\n"), "may number the rows"),
        (zero_sum(",5,6\n3,1,2\n7,4,0\n"), "corner is empty"),
        (zero_sum(",a,b\nx,5,6\ny,7,8\nz,,\n"), "line 4 was skipped"),
    ] {
        let warnings = report.unwrap().warnings().concat();
        assert!(warnings.contains(doubt), "{doubt}: {warnings}");
    }
    assert_eq!(symmetric(";a;b\na;3,10;0,05\nb;0,00;1,30\n").unwrap().warnings(), [""; 0]);
}

#[test]
fn a_row_that_does_not_fit_is_refused_with_the_cause() {
    let check = |error: Error, text: &str, line: usize, cause: &str| {
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}\n{error}");
    };
    for marker in ["NA", "NaN", "nan", "#N/A", "#DIV/0!", "null", "-", "?"] {
        for text in [format!(",a,b\na,1,2\nb,{marker},1\n"), format!("\n\n{marker},1\n1,2\n")] {
            check(symmetric(&text).unwrap_err(), &text, 3, "missing value");
            check(zero_sum(&text).unwrap_err(), &text, 3, "missing value");
        }
    }
    for (text, line, cause) in [
        (",a,b\na,1,2-Jan\nb,3,4\n", 2, "date"),
        (",aa,bb\naa,4 4,1 6\nbb,6 1,2 2\n", 2, "column_payoffs"),
        (",a,b\na,4:4,1:6\nb,6:1,2:2\n", 2, "column_payoffs"),
        ("  1.0e+04 *\n\n  2.0000 0.0010\n  3.0000 1.0000\n", 1, "factor"),
        (",a,b\na,1,\nb,3,\n", 2, "cell 3 of this row is empty"),
        ("Tit for tat 1 2\nAlways D 3 4\n", 1, "name that has spaces"),
        ("V,0\nT,1\n", 1, "`V` was read as a name"),
        ("1,2\n3,-inf\n", 2, "finite"),
        (",a,b,c\nx,1,2,3\ny,4,5,6\n", 2, "zero_sum = true"),
        (",a,b\nx,1,2\ny,4,5\n", 2, "zero_sum = true"),
        ("1,2\n3,4\n5\n", 1, "3 rows"),
        (",a,b\na,\"3, 1\",\"0, 0\"\nb,\"0, 0\",\"1, 2\"\n", 2, "column_payoffs"),
        (";a;b\na;1,-1;0,0\nb;2,-2;1,-1\n", 2, "column_payoffs"),
        (",a,b\na,(3,1),(0,0)\nb,(0,0),(1,2)\n", 2, "column_payoffs"),
        ("(3,1)\t(0,0)\n(0,0)\t(1,2)\n", 1, "column_payoffs"),
        ("50%,40%\n60%,50%\n", 1, "percentage"),
        ("(V-C)/2,V\n0,V/2\n", 1, "parameter `V`"),
        ("a,a,1\na,b,2\nb,b,3\n", 3, "`b` earns against `a`"),
        ("a,a,1\na,b,2\nb,a,0\nb,b,3\na,b,4\n", 5, "on line 2"),
        ("a,a,1,1\na,b,2,0\nb,a,0,2\nb,b,3,3\n", 1, "long form"),
        ("EFG 2 R \"\" { \"1\" \"2\" }\n", 1, "extensive form"),
        ("[[1, 2],\n [3, 4]]\n", 1, "JSON"),
    ] {
        check(symmetric(text).unwrap_err(), text, line, cause);
    }
    for (text, line, cause) in [
        (",a,b\nx,1,2\ny,4\n", 3, "empty"),
        ("1,2,3\n4,5,6\n7\n", 3, "1 payoff"),
        ("7\n1,2,3\n4,5,6\n", 2, "3 payoffs"),
        (",a,b\nx,1,2\ny,one,two\n", 3, "`one`"),
        (",a,b,c\nx,1,2,\ny,4,5,\n", 1, "columns"),
        ("1,1,5\n1,2,6\n2,1,7\n2,2,8\n", 1, "long form"),
    ] {
        check(zero_sum(text).unwrap_err(), text, line, cause);
    }
}

#[test]
fn the_summary_says_what_was_read() {
    let report =
        symmetric(b"Essai\n# note\n;\xc9pervier;Colombe\n\xc9pervier;-1,5;2\nColombe;0;1\n").unwrap();
    for phrase in [
        "Read from m.csv Lines 4 to 5 were read as a symmetric game of 2 strategies, with semicolons",
        "Skipped: 1 comment, and a title or note on line 1.",
        "`-1,5` was read as -1.5",
        "windows-1252",
    ] {
        assert!(told(&report).contains(phrase), "{}", report.summary());
    }
}

#[test]
fn a_double_printed_in_full_means_its_shortest_decimal() {
    for (cell, value) in [
        (format!("{:.18e}", 0.35), "7/20"),
        (format!("{:.18E}", -1e-7), "-1/10000000"),
        (format!("{:.15e}", 0.07), "7/100"),
        (format!("{:.17}", 0.1), "1/10"),
        (format!("{:.25}", 0.3), "3/10"),
        (format!("\"{:.20}\"", 0.3).replace('.', ","), "3/10"),
        (format!("{:.18e}", 0.1 + 0.2), "7500000000000001/25000000000000000"),
        ("0.33333333333333333".into(), "33333333333333333/100000000000000000"),
        ("1152921504606846976".into(), "1152921504606846976"),
        ("0.000000000931322574615478515625".into(), "1/1073741824"),
    ] {
        assert_eq!(listed(&symmetric(format!(",a\na,{cell}")).unwrap(), "payoffs"), value, "{cell}");
    }
    assert!(told(&symmetric(format!("{:.18e}", 0.35)).unwrap()).contains("shortest decimal, such as 0.35"));
    let typed = crate::run("game = { strategies = ['a'], payoffs = [[0.10000000000000001]] }");
    assert_eq!(listed(&typed, "payoffs"), "10000000000000001/100000000000000000");
}

#[test]
fn a_bare_matrix_takes_its_letters_from_the_command_line() {
    let desk = Desk::new();
    desk.write("a.csv", ",Hawk,Dove\nHawk,(V-C)/2,V\nDove,0,V/2\n").write("b.txt", "R S\nT P\n");
    desk.write("c.tsv", "1\t2\n3\t4\n").write("d.txt", crate::HAWK_DOVE);
    for (arguments, matrix) in [
        ("a.csv --set V=2 --set C=3*V", ",Hawk,Dove\nHawk,-2,2\nDove,0,1\n"),
        ("b.txt --set R=9 --set S=0 --set T=5 --set P=1 --set R=3", ",S1,S2\nS1,3,0\nS2,5,1\n"),
        ("c.tsv", ",S1,S2\nS1,1,2\nS2,3,4\n"),
        ("d.txt", ",Hawk,Dove\nHawk,-3/2,2\nDove,0,1\n"),
    ] {
        let outcome = desk.egtlab(&format!("export {arguments} --to csv"));
        assert_eq!(outcome.out, matrix, "{}", outcome.err);
    }
    assert!(desk.egtlab("run a.csv --set V=2 --set C=5 --no-charts").out.contains("Hawk = V/C"));
    for (arguments, cause) in [
        ("a.csv --set V=2", "--set C="),
        ("b.txt", "--set R="),
        ("a.csv --set V=2 --set C=5 --set c=1", "no payoff uses the parameter `c`"),
    ] {
        let outcome = desk.egtlab(&format!("run {arguments}"));
        assert!(outcome.code == 2 && outcome.err.contains(cause), "{}", outcome.err);
    }
}

#[test]
fn too_many_strategies_are_past_the_limit_in_any_shape() {
    let row = |cells: usize| vec!["1"; cells].join(",") + "\n";
    let pairs: String = (0..2002).map(|k| format!("s{},t{},1\n", k / 2, k % 2)).collect();
    for text in [row(1001), row(5000), row(200_000), row(2).repeat(1001), row(9).repeat(2000), pairs] {
        for outcome in [symmetric(&text), zero_sum(&text)] {
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Limit);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..crate::input::seeded() })]

    #[test]
    fn any_table_is_read_or_refused_with_a_place(
        rows in prop::collection::vec(prop::collection::vec("|0|1|2|a|b|R|NA|word|5%|# x|1;5", 0..5), 0..7),
        has_two_roles: bool,
    ) {
        let text = rows.iter().map(|row| row.join(",")).collect::<Vec<_>>().join("\n");
        if let Err(error) = if has_two_roles { zero_sum(&text) } else { symmetric(&text) } {
            prop_assert!(error.line().is_some(), "{error}");
        }
    }
}

#[test]
fn the_titles_of_a_long_table_tell_who_is_paid() {
    for (titles, is_first_paid) in [
        ("resident,intruder,resident_payoff", true),
        ("mother,father,fitness", true),
        ("player,opponent,score against opponent", true),
        ("player,opponent,opponent_score", false),
        ("Player 2,Player 1,payoff 1", false),
        ("col,row,payoff", false),
        ("resident,mutant,gain", false),
    ] {
        let report = symmetric(format!("{titles}\nH,H,1\nH,D,2\nD,H,3\nD,D,4\n")).unwrap();
        assert_eq!(listed(&report, "payoffs"), if is_first_paid { "1 2 3 4" } else { "1 3 2 4" }, "{titles}");
        assert_eq!(report.warnings().is_empty(), is_first_paid, "{titles}");
    }
}
