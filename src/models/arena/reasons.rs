//! Why each position joins the attractor.

use crate::engines::graph::arena::Arena;
use crate::engines::graph::attractor::Attractor;
use crate::report::prose;

#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Target,
    SomeMove,
    AllMoves,
    NoMove,
}

impl Reason {
    /// `None` outside the attractor.
    pub fn of(arena: &Arena, found: &Attractor, position: usize) -> Option<Self> {
        Some(match found.rank(position)? {
            0 => Self::Target,
            _ if arena.owners[position] == 0 => Self::SomeMove,
            _ if arena.moves.of(position).is_empty() => Self::NoMove,
            _ => Self::AllMoves,
        })
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Target => "it is a target",
            Self::SomeMove => "some move leads in",
            Self::AllMoves => "all moves lead in",
            Self::NoMove => "player 1 cannot move",
        }
    }

    /// For the heading of a small panel.
    pub fn word(self) -> &'static str {
        match self {
            Self::Target => "target",
            Self::SomeMove => "some move",
            Self::AllMoves => "all moves",
            Self::NoMove => "no move",
        }
    }
}

/// The `names` of the positions in a layer, for each reason that any of them has.
pub fn joiners(arena: &Arena, found: &Attractor, names: &[String], layer: u32) -> Vec<(Reason, Vec<String>)> {
    let with = |reason: Reason| {
        let joins = |&v: &usize| found.rank(v) == Some(layer) && Reason::of(arena, found, v) == Some(reason);
        let names: Vec<String> = (0..arena.len()).filter(joins).map(|v| names[v].clone()).collect();
        (!names.is_empty()).then_some((reason, names))
    };
    if found.layers.get(layer as usize) == Some(&0) {
        return vec![(Reason::Target, vec!["no position".to_owned()])];
    }
    [Reason::Target, Reason::SomeMove, Reason::AllMoves, Reason::NoMove]
        .into_iter()
        .filter_map(with)
        .collect()
}

pub fn sentences(arena: &Arena, found: &Attractor, names: &[String], layer: u32) -> String {
    let sentence = |(reason, names): (Reason, Vec<String>)| {
        let names = prose::listed(names, "and");
        match reason {
            Reason::Target => format!("The attractor starts with the target: {names}."),
            Reason::SomeMove => format!("At {names}, player 0 has a move that leads in."),
            Reason::AllMoves => format!("At {names}, all of player 1's moves lead in."),
            Reason::NoMove => format!("At {names}, player 1 cannot move, and so loses."),
        }
    };
    prose::joined(joiners(arena, found, names, layer).into_iter().map(sentence), " ")
}
