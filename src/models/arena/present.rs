//! The attractor as values and as text.

use super::charts::is_drawn;
use super::input::Input;
use super::reasons::Reason;
use super::solve::{MOST_LISTED, Output};
use crate::engines::graph::attractor::Attractor;
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::models::common::{Wanted, edge_list};
use crate::report::{Section, Value, prose, record};
use crate::scenario::import::edge_list::Reading;
use crate::sorting::Sorting;

const MOST_ROWS: usize = 20;
const LONGEST_NAME: usize = 30;

pub fn values(input: &Input, output: &Output, wanted: Wanted) -> Value {
    let (arena, names, found) = (&input.graph.arena, &input.graph.names, &output.attractor);
    let mut values = record! {};
    if let Some(reading) = &input.reading
        && wanted.has("edge_list")
    {
        values.put("edge_list", edge_list::values(reading));
    }
    values.merge(record! {
        "position_count" => arena.len(),
        "move_count" => arena.moves.items.len(),
        "is_bipartite" => output.is_bipartite,
        "attractor_size" => found.size(),
        "largest_rank" => found.layers.len().checked_sub(1),
        "start" => input.start.map(|start| names.get(start).into_owned()),
        "winner" => input.start.map(|start| found.winner(start)),
    });
    if arena.len() <= MOST_LISTED && wanted.has("positions") {
        let position = |v: usize| {
            record! {
                "name" => &*names.get(v),
                "owner" => arena.owners[v],
                "winner" => found.winner(v),
                "rank" => found.rank(v),
                "move" => found.winning_move(arena, v).map(|to| names.get(to).into_owned()),
            }
        };
        values.put("positions", Value::set((0..arena.len()).map(position)));
    }
    values
}

pub fn edge_list_section(reading: &Reading) -> Section {
    let mut section = Section::new("The arena's edge list");
    edge_list::tell(&mut section, reading);
    section.text(if reading.is_undirected() {
        "The file says that its edges have no direction, so each is a move both ways."
    } else {
        "Each edge is a move from its first end to its second."
    });
    section
}

pub fn answer(input: &Input, output: &Output) -> Section {
    let (positions, found, mut answer) = (input.graph.arena.len(), &output.attractor, Section::answer());
    let others = match positions - found.size() {
        0 => String::new(),
        count => format!(" From the other {count}, player 1 can prevent that."),
    };
    answer.text(format!(
        "Player 0 can force a win from {} of the {}.{others}",
        found.size(),
        prose::count(positions, "position", "positions")
    ));
    if let Some(start) = input.start {
        let name = prose::name(&input.graph.names.get(start));
        answer.text(format!("If play starts at {name}, player {} wins.", found.winner(start)));
    }
    answer
}

pub fn section(input: &Input, output: &Output) -> Section {
    let (arena, found) = (&input.graph.arena, &output.attractor);
    let mut section = Section::new("The reachability game").illustrated_by(&["arena", "layers"]);
    let turns = if output.is_bipartite {
        "The players always alternate (the graph is bipartite)."
    } else {
        "A player can sometimes move twice in a row (the graph is not bipartite)."
    };
    section.text(format!(
        "A token moves on a graph of {} and {}, and the owner of its position chooses the next move. Player 0 wants it to reach a target, and player 1 wants to prevent that. {turns}",
        prose::count(arena.len(), "position", "positions"),
        prose::count(arena.moves.items.len(), "move", "moves")
    ));
    section.text("The attractor is the set of positions from which player 0 can force a win. A position's rank is the number of moves that this takes against the best defence, so a target has rank 0.");
    if found.size() > 0 {
        let layers = prose::joined(found.layers.iter().map(usize::to_string), ", ");
        section.text(format!("From rank 0 upward, the number of positions of each rank is {layers}."));
    }
    if arena.len() > MOST_ROWS {
        let picture = if is_drawn(input) { "" } else { " The arena is too large for a picture." };
        section
            .text(format!("The rank and the winning move of each position are in positions.csv.{picture}"));
    } else {
        list_positions(&mut section, input, found);
    }
    section
}

fn list_positions(section: &mut Section, input: &Input, found: &Attractor) {
    let arena = &input.graph.arena;
    let mut order: Vec<usize> = (0..arena.len()).collect();
    order.order_by_key(|&v| found.rank(v).unwrap_or(u32::MAX));
    let shown = input.short_names(LONGEST_NAME);
    let row = |&v: &usize| {
        let (name, dash) = (|v: usize| shown[v].clone(), || "-".to_owned());
        let rank = found.rank(v).map_or_else(dash, |rank| rank.to_string());
        vec![
            name(v),
            arena.owners[v].to_string(),
            found.winner(v).to_string(),
            rank,
            Reason::of(arena, found, v).map_or("-", Reason::phrase).to_owned(),
            found.winning_move(arena, v).map_or_else(dash, name),
        ]
    };
    section.table(
        prose::strings(["position", "owner", "winner", "rank", "why it joins", "winning move, to"]),
        order.iter().map(row),
        order.len(),
        MOST_ROWS,
    );
}

pub fn plotted(output: &Output) -> Plotted {
    let size = Measure::new("attractor_size", Kind::Count, output.attractor.size() as f64);
    Plotted { measures: vec![size], ..Plotted::default() }
}
