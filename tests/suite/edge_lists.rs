//! Edge lists as other programs write them: each is read as the graph that was meant, or is refused.

use egtlab::{Report, Scenario, Value};

use crate::{Desk, HAWK_DOVE, text_of};

fn network(text: &str, keys: &str) -> Result<Report, egtlab::Error> {
    let table = format!("[network]\nfile = 'e.txt'\nupdate = 'imitate-best'\ngenerations = 0\n{keys}");
    Desk::with_file("e.txt", text, &format!("{HAWK_DOVE}{table}"))
}

fn moves(text: &str, keys: &str) -> String {
    let scenario = format!("[arena]\nfile = 'e.txt'\nplayer1 = []\ntarget = []\n{keys}");
    moves_of(&Desk::with_file("e.txt", text, &scenario).unwrap_or_else(|error| panic!("{text}\n{error}")))
}

/// The moves of the arena, in order of their names, as in `a>b b>c`.
pub fn moves_of(report: &Report) -> String {
    let drawing = text_of(report, "arena.dot");
    let names: Vec<&str> =
        drawing.lines().filter_map(|line| line.split_once("label=\"")?.1.split('"').next()).collect();
    let name = |vertex: &str| names[vertex.trim_start_matches('p').parse::<usize>().unwrap()];
    let edges = drawing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let mut moves: Vec<String> = edges
        .filter(|words| words.get(1) == Some(&"->"))
        .map(|words| format!("{}>{}", name(words[0]), name(words[2])))
        .collect();
    moves.sort();
    moves.join(" ")
}

#[track_caller]
fn warns(text: &str, cause: &str) {
    let report = network(text, "").unwrap_or_else(|error| panic!("{text}\n{error}"));
    assert!(
        report.warnings().iter().any(|warning| warning.contains(cause)),
        "{text}\n{:?}",
        report.warnings()
    );
}

#[test]
fn numbered_nodes_read_alike_however_they_were_saved() {
    for text in [
        "5 6\n6 7\n7 5\n5 8",
        "5,6\r\n6,7\r\n\r\n7,5\r\n5,8\r\n",
        "5\t6\n6 7\n  7   5\n5 \t8",
        "5, 6\n6, 7\n7, 5\n5, 8",
        ",5,6\n,6,7\n,7,5\n,5,8",
        "4\n5 6\n6 7 # a bridge, weak\n7 5 #old\n5 8",
        "sep=;\nFriends;\nwho;whom\n5;6\n6;7\n7;5\n5;8",
        "Who knows whom\nfirst second\n5 6\n6 7\n7 5\n5 8",
        "from,to\n5,6\n6,7\nfrom,to\n7,5\n5,8",
        "4 4\n5 6 0.5\n6 7 0.5\n7 5 1.5\n5 8 2",
        // R
        "\"\",\"V1\",\"V2\"\n\"1\",5,6\n\"2\",6,7\n\"3\",7,5\n\"4\",5,8",
        "\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 6 7\n\"5\" 7 5\n\"9\" 5 8",
        "\"\";\"from\";\"to\";\"weight\"\n\"1\";5;6;0,5\n\"2\";6;7;1\n\"3\";7;5;NA\n\"4\";5;8;2",
        "     [,1] [,2]\n[1,]    5    6\n[2,]    6    7\n[3,]    7    5\n[4,]    5    8",
        // pandas and NumPy
        ",0,1\n0,5,6\n1,6,7\n2,7,5\n3,5,8",
        "id,u,v\n0,5,6.0\n1,6,7.0\n2,7,5.0\n3,5,8.0",
        "weight,Target_ID,Source_ID\n5,6,5\n5,7,6\n6,5,7\n7,8,5",
        "5.000e+00 6.000e+00\n6.000e+00 7.000e+00\n7.000e+00 5.000e+00\n5.000e+00 8.000e+00",
        "# time source target\n1 5 6\n1 6 7\n2 7 5\n2 5 8",
        // NetworkX
        "5 6 {}\n6 7 {'weight': 2, 'note': \"it's # 1\"}\n7 5 {}\n5 8 {}",
        "5,6,{}\n6,7,{'a': 1, 'b': {}}\n7,5,{}\n5,8,{}",
        "5 6 1.0\n6 7 7.0\n7 5 6.0\n5 8 5.0",
        "5 6 20\n6 7 30\n7 5 20\n5 8 1",
        "5 6 6\n6 7 5\n7 5 7\n5 8 6",
        "a,b,weight\n5,6,7\n6,7,5\n7,5,6\n5,8,6",
        "5 6 red\n6 7 blue\n7 5 red\n5 8 red",
        "#-c\n# GMT\n5 2\n6 {}\n8 {}\n6 1\n7 {'weight': 3}\n7 1\n5 {}\n8 0",
        // SNAP, KONECT and Matrix Market
        "# Directed graph: a.txt\n# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\n5\t6\n6\t7\n7\t5\n5\t8",
        "% asym positive\n% 4 4 4\n5 6 6\t9\n6 7 7\t9\n7 5 5\t9\n5 8 8\t9",
        "%%MatrixMarket matrix coordinate real general\n%\n8 8 5\n5 6 1\n6 7 7\n7 5 .5\n5 8 1\n8 7 0.0",
        "5 6 0,5\n6 7 1,5\n7 5 0,5\n5 8 2",
        "5 -> 6\n6 -> 7\n7 -> 5\n5 -> 8",
        "6 <- 5\n7 <- 6\n5 <- 7\n8 <- 5",
    ] {
        assert_eq!(moves(text, ""), "5>6 5>8 6>7 7>5", "{text}");
    }
}

#[test]
fn names_stay_whole_and_have_one_spelling() {
    for (text, expected) in [
        ("a,b\nb,c\n", "a>b b>c"),
        ("Moves\nfrom;to\na;b\nb;c", "a>b b>c"),
        (",target,source\n0,b,a\n1,c,b\n", "a>b b>c"),
        ("from to\n1 a b\n2 b c", "a>b b>c"),
        ("source target\na b 1\nb c 2", "a>b b>c"),
        ("who,whom,times\na,b,1\nc,d,2", "a>b c>d"),
        ("a b\t1\nb c\t2", "a>b b>c"),
        ("u v\nv w", "u>v v>w"),
        ("source,target\na,target", "a>target"),
        ("a start\nstart end\nend a", "a>start end>a start>end"),
        ("Di Fox\tEd Ash\nEd Ash\tFlo", "Di Fox>Ed Ash Ed Ash>Flo"),
        ("\"V1\" \"V2\"\n\"1\" \"Fox, D\" \"Ash, E\"\n\"2\" \"Ash, E\" \"Flo\"", "Ash, E>Flo Fox, D>Ash, E"),
        ("(0, 0) (1, 0) {}\n(1, 0) (1, 1) {}", "(0, 0)>(1, 0) (1, 0)>(1, 1)"),
        ("(0, 0),(1, 0)\n(1, 0),(1, 1)", "(0, 0)>(1, 0) (1, 0)>(1, 1)"),
        ("{a} {b}\n{b} {a}", "{a}>{b} {b}>{a}"),
        ("Zo\u{eb},b\nb,Zoe\u{308}", "Zo\u{eb}>b b>Zo\u{eb}"),
        ("from,to\n2e+05,7\n7,200000", "200000>7 7>200000"),
        ("2E4 7\n7 20000", "2E4>7 7>20000"),
        (",from,to\n1,1.1,1.10\n2,1.10,1.2", "1.10>1.2 1.1>1.10"),
        ("# tags\nfrom,to\n#x,a\na,#y\n#y,a", "#x>a #y>a a>#y"),
        ("from,to,note\na,b,\"two\nlines\"\nb,c,", "a>b b>c"),
        ("a -- b\nb -- c", "a>b b>a b>c c>b"),
        ("% sym unweighted\n1 2\n2 2", "1>2 2>1 2>2"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1", "1>2 2>1"),
        (
            "%%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2",
            "left 1>right 1 left 1>right 2",
        ),
    ] {
        assert_eq!(moves(text, ""), expected, "{text}");
    }
}

#[test]
fn where_two_readings_fit_the_key_that_is_asked_for_decides() {
    let adjacency = "layout = \"adjacency\"";
    for (text, key, expected) in [
        ("von,nach\nb,c", "header = true", "b>c"),
        ("a,b\nc,d", "header = false", "a>b c>d"),
        ("0,1\n5,6\n6,7", "header = true", "5>6 6>7"),
        ("3 3\n1 2\n2 3\n3 1", "header = true", "1>2 2>3 3>1"),
        ("start end\nstart a\na end", "header = false", "a>end start>a start>end"),
        ("a b c\nb c\nc", adjacency, "a>b a>c b>c"),
        ("a b\nb c\nc", adjacency, "a>b b>c"),
        ("0 1 2\n1 2\n2", adjacency, "0>1 0>2 1>2"),
        ("0 1 2\n1 0 2\n2 0 1", adjacency, "0>1 0>2 1>0 1>2 2>0 2>1"),
        ("a b won\nb a lost", adjacency, "a>b a>won b>a b>lost"),
        ("1 2 3\n2 1 4", adjacency, "1>2 1>3 2>1 2>4"),
        ("a,b,c\nb,c,\nc,a,", adjacency, "a>b a>c b>c c>a"),
        ("a -> b c\nb -> a", adjacency, "a>b a>c b>a"),
        ("1 2 3\n2 3 4\n3 4 1\n4 1 2", adjacency, "1>2 1>3 2>3 2>4 3>1 3>4 4>1 4>2"),
        ("\"1\" 5 6\n\"2\" 6 7\n\"3\" 7 5", "columns = [2, 3]", "5>6 6>7 7>5"),
        ("20 5 6\n20 6 7\n40 7 5", "columns = [2, 3]", "5>6 6>7 7>5"),
        ("a binds b\nb binds c", "columns = [1, 3]", "a>b b>c"),
        ("day,giver,taker\n1,a,b\n2,b,c", "columns = [\"giver\", \"taker\"]", "a>b b>c"),
        ("he,she,from,to\na,b,1990,1995\nb,c,1995,1999", "columns = [\"he\", \"she\"]", "a>b b>c"),
        ("m,f,start,end\n1,7,10,20\n1,8,30,40", "columns = [\"m\", \"f\"]", "1>7 1>8"),
        ("from,to,source,target\na,b,film,leg\nb,c,note,arm", "columns = [\"from\", \"to\"]", "a>b b>c"),
        ("year,host,guest\n1999,a,x\n1999,a,y\n2000,b,x", "columns = [\"host\", \"guest\"]", "a>x a>y b>x"),
        ("0 1 2\n0 2 2\n0 3 1\n0 4 3", "columns = [1, 2]", "0>1 0>2 0>3 0>4"),
        ("a,b,3\na,b,4\nb,c,3", "columns = [1, 2]", "a>b b>c"),
        ("from,to,n\na,b,1\na,c,0\nb,c,0", "columns = [1, 2]", "a>b a>c b>c"),
    ] {
        let error = network(text, "").err().unwrap_or_else(|| panic!("{text} was read"));
        assert!(error.to_string().contains(key), "{text}\n{error}");
        assert_eq!(moves(text, key), expected, "{text}");
    }
}

#[test]
fn what_is_not_an_edge_list_is_named() {
    for (text, cause) in [
        ("Creator \"x\"\ngraph\n[\n node [ id 1 ]\n]", "GML"),
        ("<?xml version='1.0'?>\n<graphml>", "GraphML"),
        ("<?xml version='1.0'?>\n<gexf>", "GEXF"),
        ("a -> b, 1\nb -> c, 1\nc -> d, 1", "arrow"),
        ("*Vertices 2\n*Edges\n1 2", "Pajek"),
        ("/* drawn */\nstrict graph g {\n a -- b;\n}", "DOT"),
        ("{\n \"nodes\": [], \"links\": []\n}", "JSON"),
        ("c roads\np edge 2 1\ne 1 2", "DIMACS"),
        ("dl n=2\ndata:\n1 2", "UCINET"),
        ("3 2\n2\n1 3\n2", "METIS"),
        ("# a\nb 2\nc 1\n# b\nc 3", "LGL"),
        ("1 first\n2 second\n#\n1 2", "TGF"),
        ("parity 1;\n0 1 0 1;", "PGSolver"),
        ("%%MatrixMarket matrix array real general\n1 1\n0", "dense Matrix Market"),
        ("0,1,1\n1,0,1\n1,1,0", "adjacency matrix"),
        ("0 2.5 1\n2.5 0 3\n1 3 0", "adjacency matrix"),
        (",a,b\na,0,1\nb,1,0", "adjacency matrix"),
        ("a b c\na 0 2 1\nb 2 0 0\nc 1 0 0", "adjacency matrix"),
        ("x,y,z\n0,1,0\n0,0,1\n1,0,0", "adjacency matrix"),
        ("0 1 1 0 1\n1 0 0 1 1", "adjacency matrix"),
        ("source,target\n", "no edge"),
    ] {
        let error = network(text, "").err().unwrap_or_else(|| panic!("{text} was read"));
        assert!(error.message().contains(cause), "{text}\n{error}");
    }
}

#[test]
fn a_row_that_does_not_fit_is_refused_at_its_line() {
    for (text, keys, line, cause) in [
        ("a b\nb c\nd\n", "", 3, "only one end"),
        ("a,b\n\n,c\nb,c", "", 3, "only one end"),
        ("a b\nb c\nd", "layout = 'adjacency'", 3, "isolated"),
        ("1 2\n2 3 4\n3 1\n1 4", "", 2, "more cells"),
        ("Rio Verde Lima {}", "", 1, "spaces"),
        ("Di Fox P1\nDi Fox P2\nEd Ash P2", "", 1, "spaces"),
        ("Di Fox Ed Ash\nEd Ash Flo Orr", "header = false", 1, "spaces"),
        ("from,to\na,b\nFox, D,a", "", 3, "more cells than the header"),
        ("a,b\nb,\"c\nc,a\n", "", 2, "never closed"),
        ("from,to\n1,2\n2,NA", "", 3, "missing value"),
        ("from,to\n1.23457E+11,5", "", 2, "rounded"),
        ("a b;\nb c;", "header = false", 1, "punctuation"),
        ("[1, 2]\n[2, 3]", "header = false", 2, "punctuation"),
        ("a: b, c\nb: c, a", "header = false", 2, "two names"),
        ("a -> b\nb -- c", "", 2, "arrow"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2", "", 2, "truncated"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 1\n0 2", "", 3, "outside"),
    ] {
        let error = network(text, keys).err().unwrap_or_else(|| panic!("{text} was read"));
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}\n{error}");
    }
}

#[test]
fn mistakes_in_the_keys_are_named() {
    for (keys, cause) in [
        ("columns = ['giver', 'takr']", "did you mean `taker`?"),
        ("columns = [0, 1]", "at least 1"),
        ("columns = [1, 3]", "no column 3"),
        ("columns = ['giver', 1]", "same column"),
        ("columns = [1]", "needs 2"),
        ("columns = [1, 2]\nlayout = 'adjacency'", "has no part"),
    ] {
        let error = network("giver,taker\n1,2\n2,3", keys).unwrap_err();
        assert!(error.to_string().contains(cause), "{keys}\n{error}");
    }
}

#[test]
fn nothing_is_dropped_without_a_word() {
    warns("from,to,weight\na,b,2", "column `weight`");
    warns("a b {'weight': 2}", "attributes");
    warns("a b\nb a\nb c", "1 of the 2 are listed one way only");
    warns("a -> b\nb -> c", "direction");
    warns("from,to\na,b\n#c,a", "line 3");
    warns("from,to\na,Flat # 4", "line 2");
    warns("#c,a\na,b", "line 1");
    warns("from,to\na,#b\n#b,c", "was read as an edge");
    warns("Al,Bo\nBO,Al", "`Bo` on line 1 and `BO` on line 2");
    warns("Di Fox,b\nb,Di\u{a0}Fox", "look alike");
    warns("7,8\n8,007", "look alike");
    warns(
        &((0..12).map(|v| format!("{v},{}\n", v + 1)).collect::<String>() + "Total,12"),
        "`Total` on line 13",
    );
    warns("a b\nb NA", "missing value");
    warns("# Nodes: 3 Edges: 3\n1 2\n2 3", "truncated");
    warns("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1", "only 2");
    warns("a b\nb c\nd d", "left out: `d`");
    assert_eq!(network("a b\nb a\nb c\nc b", "").unwrap().warnings(), [""; 0]);
}

const TOLD: &str = "# a survey\nFriends\n\nid,to,from\n1,b,a\n2,a,b\n3,c,b\n4,b,c\n5,d,d\n";

#[test]
fn the_summary_and_the_report_say_what_was_read() {
    let report = network(TOLD, "").unwrap();
    let json = r#""edge_list":{"file":"e.txt","layout":"edges","columns":[3,2],"column_names":["from","to"],"nodes":4,"edges":5,"skipped_lines":{"header":1,"title":1,"counts":0,"comment":1,"blank":1,"zero":0},"repeats":2,"loops":1},"size":3,"edges":2"#;
    assert!(report.to_json().contains(json), "{}", report.to_json());
    let summary = report.summary().split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "Read 4 nodes and 5 edges",
        "columns 3 (`from`) and 2 (`to`)",
        "1 comment line",
        "has 3 nodes and 2 edges",
    ] {
        assert!(summary.contains(part), "{summary}");
    }
    let swept = network(TOLD, "[sweep.grid]\nR = [1, 2]").unwrap();
    assert_eq!(swept.get("sweep.edge_lists.network"), report.get("network.edge_list"));
    assert!(swept.summary().contains("Read 4 nodes"));
}

#[test]
fn the_two_sides_of_a_two_mode_file_are_different_nodes() {
    let report = network("% bip unweighted\n1 1\n1 2\n2 2", "").unwrap();
    assert!(report.to_json().contains(r#""size":4,"edges":3"#) && report.summary().contains("two-mode"));
}

/// Whatever is in a file, reading it ends in a graph or in an error that blames the input.
#[test]
fn no_text_makes_the_reader_panic() {
    let pieces = [
        "a",
        "b",
        "0",
        "1",
        "2",
        "3",
        "0.5",
        "\u{e9}",
        "from",
        "to",
        "NA",
        " ",
        " ",
        " ",
        ",",
        ",",
        "\t",
        ";",
        "\n",
        "\n",
        "\n",
        "\n",
        "\"",
        "#",
        "%",
        "{}",
        "(",
        ")",
        "->",
        "% bip\n",
        "%%MatrixMarket\n",
    ];
    let (mut state, mut read) = (1u64, 0);
    let mut draw = |count: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % count
    };
    for round in 0..2000 {
        let text: String = (0..3 + draw(25)).map(|_| pieces[draw(pieces.len())]).collect();
        let keys =
            ["", "header = true", "header = false", "layout = 'adjacency'", "columns = [3, 1]"][round % 5];
        match network(&text, &format!("{keys}\n[analysis]\ncompute = []")) {
            Ok(_) => read += 1,
            Err(error) => assert_eq!(error.kind(), egtlab::ErrorKind::Input, "{text:?}"),
        }
    }
    assert!(read > 50, "{read}");
}

#[test]
fn one_file_may_be_read_in_two_ways() {
    let keys =
        "columns = [1, 2]\n[arena]\nfile = 'e.txt'\ncolumns = [2, 3]\nplayer1 = []\ntarget = ['Zoe\u{308}']";
    let report = network("a,b,Zo\u{eb}\nc,b,Zo\u{eb}", keys).unwrap();
    assert_eq!(
        [report.get("network.size"), report.get("arena.attractor_size")],
        [3, 2].map(|n| Some(Value::Integer(n)))
    );
}

#[test]
fn reading_a_long_list_can_be_interrupted() {
    let desk = Desk::new();
    let text: String = (0..100_000).map(|v| format!("{v} {}\n", v + 1)).collect();
    desk.write("e.txt", &text)
        .write("s.toml", format!("{HAWK_DOVE}[network]\nfile = 'e.txt'\nupdate = 'imitate-best'"));
    let scenario = Scenario::from_path(desk.path("s.toml")).unwrap();
    assert!(crate::populations::interrupted_in(&scenario, "reading the edge list") < text.len() as u64 / 2);
}
