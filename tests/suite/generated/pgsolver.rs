//! PGSolver's syntax.

use egtlab::Report;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::damage::damage;
use crate::edge_lists::moves_of;
use crate::input::seeded;
use crate::{Desk, run};

const SCENARIO: &str = "[arena]\nfile = 'a.pg'\ntarget_priority = 2";
const LABELS: [&str; 7] = ["goal", "a; b", "x,y", "parity", "d\u{e9}part", "# 1", "4 0 1"];

#[derive(Clone, Debug)]
struct Vertex {
    id: usize,
    priority: u8,
    owner: u8,
    /// Places in the list of vertices.
    successors: Vec<usize>,
    label: Option<&'static str>,
}

#[derive(Clone, Debug)]
struct Arena {
    vertices: Vec<Vertex>,
    start: Option<usize>,
}

#[derive(Clone, Debug)]
struct Style {
    byte_order_mark: &'static str,
    /// What the header, if there is one, adds to the highest id: some programs give the count there.
    header_excess: Option<usize>,
    space: &'static str,
    comma: &'static str,
    end: &'static str,
}

fn arenas() -> impl Strategy<Value = Arena> {
    (1..=LABELS.len()).prop_flat_map(|count| {
        let places: Vec<usize> = (0..count).collect();
        let sparse = subsequence((0..120).collect::<Vec<_>>(), count).prop_shuffle();
        let ids = prop_oneof![Just(places.clone()), Just(places.clone()).prop_shuffle(), sparse];
        let vertex = (0..4u8, 0..2u8, subsequence(places, 0..=count.min(3)).prop_shuffle(), any::<bool>());
        (ids, vec(vertex, count), prop::option::of(0..count)).prop_map(|(ids, vertices, start)| {
            let vertex = |(k, (priority, owner, successors, is_labelled))| {
                let label = if is_labelled { Some(LABELS[k]) } else { None };
                Vertex { id: ids[k], priority, owner, successors, label }
            };
            Arena { vertices: vertices.into_iter().enumerate().map(vertex).collect(), start }
        })
    })
}

prop_compose! {
    fn styles()(
        byte_order_mark in select(&["", "", "\u{feff}"][..]),
        header_excess in prop::option::of(0..2usize),
        space in select(&[" ", "\t", "  ", "\n"][..]),
        comma in select(&[",", ", ", " ,\n "][..]),
        end in select(&[";\n", ";\r\n", " ;\n\n", ";", "; "][..]),
    ) -> Style {
        Style { byte_order_mark, header_excess, space, comma, end }
    }
}

impl Vertex {
    fn name(&self) -> String {
        self.label.map_or(self.id.to_string(), str::to_owned)
    }
}

impl Arena {
    fn to_pgsolver(&self, style: &Style) -> String {
        let id = |&place: &usize| self.vertices[place].id.to_string();
        let highest = self.vertices.iter().map(|vertex| vertex.id).max().unwrap();
        let mut statements = Vec::new();
        if let Some(excess) = style.header_excess {
            statements.push(vec!["parity".into(), (highest + excess).to_string()]);
        }
        if let Some(start) = &self.start {
            statements.push(vec!["start".into(), id(start)]);
        }
        for vertex in &self.vertices {
            let mut words =
                vec![vertex.id.to_string(), vertex.priority.to_string(), vertex.owner.to_string()];
            words.push(vertex.successors.iter().map(id).collect::<Vec<_>>().join(style.comma));
            words.extend(vertex.label.map(|label| format!("\"{label}\"")));
            statements.push(words);
        }
        let text: String = statements.iter().map(|words| words.join(style.space) + style.end).collect();
        format!("{}{text}", style.byte_order_mark)
    }

    fn to_toml(&self) -> String {
        let names = |is_chosen: fn(&Vertex) -> bool| -> Vec<String> {
            self.vertices.iter().filter(|vertex| is_chosen(vertex)).map(Vertex::name).collect()
        };
        let mut edges = Vec::new();
        for vertex in &self.vertices {
            edges.extend(vertex.successors.iter().map(|&to| [vertex.name(), self.vertices[to].name()]));
        }
        format!(
            "[arena]\nplayer0 = {:?}\nplayer1 = {:?}\ntarget = {:?}\nedges = {edges:?}\n{}",
            names(|vertex| vertex.owner == 0),
            names(|vertex| vertex.owner == 1),
            names(|vertex| vertex.priority == 2),
            self.start.map_or(String::new(), |start| format!("start = {:?}", self.vertices[start].name()))
        )
    }
}

/// What a report says about the arena, whatever the order of its positions.
fn facts(report: &Report) -> Vec<String> {
    let Some(egtlab::Value::Integer(count)) = report.get("arena.position_count") else { panic!("no arena") };
    let position = |k| {
        ["name", "owner", "winner", "rank"]
            .map(|key| report.get(&format!("arena.positions.{k}.{key}")).unwrap())
    };
    let mut facts: Vec<String> = (0..count).map(|k| format!("{:?}", position(k))).collect();
    facts.sort();
    facts.extend([moves_of(report), format!("{:?}", report.get("arena.start").unwrap())]);
    facts
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_arena_reads_back(arena in arenas(), style in styles()) {
        let text = arena.to_pgsolver(&style);
        let report = Desk::with_file("a.pg", &text, SCENARIO).unwrap_or_else(|error| panic!("{text}\n{error}"));
        prop_assert_eq!(facts(&report), facts(&run(&arena.to_toml())), "{}", text);
    }

    #[test]
    fn a_damaged_arena_is_read_or_refused(arena in arenas(), style in styles(), damage in damage()) {
        damage.assert_read_or_refused("a.pg", &arena.to_pgsolver(&style), SCENARIO, "arena.positions.0");
    }
}
