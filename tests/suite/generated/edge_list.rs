//! Edge lists and adjacency lists.

use proptest::collection::btree_set;
use proptest::prelude::*;
use proptest::sample::select;

use super::damage::damage;
use crate::edge_lists::moves_of;
use crate::input::seeded;
use crate::{Desk, assert_located};

const SCENARIO: &str = "[arena]\nfile = 'e.txt'\nplayer1 = []\ntarget = []\n";
const NODES: usize = 6;
const NUMBERS: [&str; NODES] = ["1", "2", "3", "4", "17", "250"];
const WORDS: [&str; NODES] = ["ann", "bob", "Zo\u{eb}", "n_4", "O'Hara", "x-1"];
const PHRASES: [&str; NODES] = ["Ann Lee", "Lee, Bob", "a;b", "c", "New York", "d|e"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Bare,
    Header,
    /// With weights, and the ends in the opposite order.
    Weighted,
    /// With pandas' column of row numbers.
    RowNumbers,
    Arrows,
    NetworkX,
    Adjacency,
    Konect,
    MatrixMarket,
}

#[derive(Clone, Debug)]
struct File {
    edges: Vec<[&'static str; 2]>,
    form: Form,
    delimiter: &'static str,
    is_quoted: bool,
    has_remarks: bool,
    line_end: &'static str,
}

prop_compose! {
    fn files()(
        edges in btree_set((0..NODES, 0..NODES), 1..12).prop_map(Vec::from_iter).prop_shuffle(),
        names in select(&[NUMBERS, WORDS, PHRASES][..]),
        form in select(&[
            Form::Bare, Form::Header, Form::Weighted, Form::RowNumbers, Form::Arrows, Form::NetworkX,
            Form::Adjacency, Form::Konect, Form::MatrixMarket,
        ][..]),
        delimiter in select(&[",", ";", "\t", " ", "|"][..]),
        is_quoted: bool,
        has_remarks: bool,
        line_end in select(&["\n", "\r\n"][..]),
    ) -> File {
        let (names, delimiter, is_quoted) = match form {
            Form::Konect | Form::MatrixMarket => (NUMBERS, " ", false),
            Form::Arrows | Form::NetworkX => (if names == PHRASES { WORDS } else { names }, " ", false),
            Form::RowNumbers if delimiter == " " => (names, ",", is_quoted || names == PHRASES),
            _ => (names, delimiter, is_quoted || names == PHRASES),
        };
        let edges = edges.into_iter().map(|(from, to)| [names[from], names[to]]).collect();
        File { edges, form, delimiter, is_quoted, has_remarks, line_end }
    }
}

impl File {
    fn top(&self) -> Vec<String> {
        let count = self.edges.len();
        match self.form {
            Form::Header => vec![self.row(&["source", "target"])],
            Form::Weighted => vec![self.row(&["To", "From", "Weight"])],
            Form::RowNumbers => vec![self.row(&["", "source", "target"])],
            Form::Konect => vec!["% asym positive".into(), format!("% {count} 250 250")],
            Form::MatrixMarket => {
                vec!["%%MatrixMarket matrix coordinate real general".into(), format!("250 250 {count}")]
            }
            Form::Bare | Form::Arrows | Form::NetworkX | Form::Adjacency => Vec::new(),
        }
    }

    fn row(&self, cells: &[&str]) -> String {
        let quote = if self.is_quoted { "\"" } else { "" };
        cells.iter().map(|cell| format!("{quote}{cell}{quote}")).collect::<Vec<_>>().join(self.delimiter)
    }

    /// The row of the `k`th edge. In an adjacency list, a node's first edge brings all its others with it.
    fn edge_row(&self, k: usize) -> Option<String> {
        let ([from, to], weight) = (self.edges[k], format!("{k}.25"));
        Some(match self.form {
            Form::Bare | Form::Header => self.row(&[from, to]),
            Form::Weighted => self.row(&[to, from, &weight]),
            Form::RowNumbers => self.row(&[&k.to_string(), from, to]),
            Form::Arrows => self.row(&[from, "->", to]),
            Form::NetworkX => self.row(&[from, to, &format!("{{'weight': {weight}}}")]),
            Form::Konect | Form::MatrixMarket => self.row(&[from, to, &weight]),
            Form::Adjacency if self.edges[..k].iter().any(|edge| edge[0] == from) => return None,
            Form::Adjacency => {
                let neighbours = self.edges.iter().filter(|edge| edge[0] == from).map(|edge| edge[1]);
                self.row(&[from].into_iter().chain(neighbours).collect::<Vec<_>>())
            }
        })
    }

    fn text(&self) -> String {
        let mut lines = self.top();
        for k in 0..self.edges.len() {
            lines.extend(self.edge_row(k));
            if self.has_remarks && k % 4 == 0 {
                lines.extend(["".into(), "# checked twice, by hand".into()]);
            }
        }
        lines.join(self.line_end)
    }

    /// The keys that this form needs, where the file may not show how it is to be read.
    fn keys(&self) -> &'static str {
        match self.form {
            Form::Bare => "header = false",
            Form::Adjacency => "header = false\nlayout = 'adjacency'",
            _ => "",
        }
    }

    fn moves(&self) -> String {
        let mut moves: Vec<String> = self.edges.iter().map(|edge| edge.join(">")).collect();
        moves.sort();
        moves.join(" ")
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn a_graph_reads_back(file in files()) {
        let (text, scenario) = (file.text(), format!("{SCENARIO}{}", file.keys()));
        let report = Desk::with_file("e.txt", &text, &scenario).unwrap_or_else(|error| panic!("{text}\n{error}"));
        prop_assert_eq!(moves_of(&report), file.moves(), "{}", text);
    }

    #[test]
    fn a_bare_list_reads_back_or_the_error_asks_about_its_header(
        file in files().prop_map(|file| File { form: Form::Bare, ..file }),
    ) {
        let text = file.text();
        match Desk::with_file("e.txt", &text, SCENARIO) {
            Ok(report) => prop_assert_eq!(moves_of(&report), file.moves(), "{}", text),
            Err(error) => {
                assert_located(&error, &[("e.txt", text.as_bytes())]);
                prop_assert!(error.to_string().contains("`header = false`"), "{text}\n{error}");
            }
        }
    }

    #[test]
    fn a_damaged_graph_is_read_or_refused(file in files(), damage in damage()) {
        let scenario = format!("{SCENARIO}{}", file.keys());
        damage.assert_read_or_refused("e.txt", &file.text(), &scenario, "arena.positions.0");
    }
}
