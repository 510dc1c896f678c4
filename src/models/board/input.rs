//! `[board]`: a built-in board game, its positions and the method.

use super::notation::Notation;
use crate::control::Control;
use crate::engines::graph::boards::{Board, Chomp, ConnectFour, Explored, Nim, TicTacToe, explore};
use crate::engines::graph::minimax::MAX_DEPTH;
use crate::engines::graph::rules::Rules;
use crate::error::{Error, Result};
use crate::named::{Named, named_enum};
use crate::scenario::field::Field;
use crate::scenario::schema::{COUNTS, Key, Literal, NAMES, Shape, key};

named_enum! {
    pub enum GameName {
        TicTacToe = "tic-tac-toe",
        Nim = "nim",
        Chomp = "chomp",
        ConnectFour = "connect-four",
    }
}

impl GameName {
    fn unused_keys(self) -> &'static [&'static str] {
        match self {
            Self::TicTacToe => &["heaps", "width", "height"],
            Self::Nim => &["width", "height", "positions"],
            Self::Chomp => &["heaps", "positions"],
            Self::ConnectFour => &["heaps"],
        }
    }
}

named_enum! {
    pub enum Method {
        Minimax = "minimax",
        Attractor = "attractor",
    }
}

pub const KEYS: &[Key] = &[
    key("game", Shape::Choice(GameName::NAMES), "which game"),
    key("method", Shape::Choice(Method::NAMES), "how the game is solved").or(Literal::Word("minimax")),
    key("depth", Shape::Count, "limits minimax, which then uses a heuristic"),
    key("heaps", COUNTS, "the heaps of Nim"),
    key("width", Shape::Count, "of Chomp, or of Connect Four if it is not the standard board"),
    key("height", Shape::Count, "of Chomp, or of Connect Four if it is not the standard board"),
    key("positions", NAMES, "the moves that lead to each position, as in [\"4453\"]; the opening by default")
        .with_long_lists(),
    key("each_move", Shape::Flag, "whether minimax values every move; by default, as far as that is quick"),
];

/// A game, and the positions to solve.
#[derive(Clone)]
pub struct Setup<B: Rules> {
    pub board: B,
    /// The moves that lead to each position, as they were written.
    pub lines: Vec<String>,
    pub positions: Vec<B::Position>,
}

#[derive(Clone)]
pub enum BoardGame {
    TicTacToe(Setup<TicTacToe>),
    Nim(Setup<Nim>),
    Chomp(Setup<Chomp>),
    ConnectFour(Setup<ConnectFour>),
}

impl BoardGame {
    pub fn lines(&self) -> &[String] {
        match self {
            Self::TicTacToe(setup) => &setup.lines,
            Self::Nim(setup) => &setup.lines,
            Self::Chomp(setup) => &setup.lines,
            Self::ConnectFour(setup) => &setup.lines,
        }
    }

    /// All that can follow the position at `index`, unless that is more than `most` positions.
    pub fn explore(&self, index: usize, most: usize, control: &Control) -> Result<Option<Box<dyn Explored>>> {
        match self {
            Self::TicTacToe(setup) => explore(&setup.board, &setup.positions[index], most, control),
            Self::Nim(setup) => explore(&setup.board, &setup.positions[index], most, control),
            Self::Chomp(setup) => explore(&setup.board, &setup.positions[index], most, control),
            Self::ConnectFour(setup) => explore(&setup.board, &setup.positions[index], most, control),
        }
    }
}

pub struct Input {
    pub name: GameName,
    pub game: BoardGame,
    pub method: Method,
    pub depth: Option<u32>,
    pub each_move: Option<bool>,
}

pub fn read(table: Field) -> Result<Input> {
    let name: GameName = table.require("game", "\"tic-tac-toe\"")?.variant()?;
    table.forbid(name.unused_keys(), &format!("has no part in {}", name.name()))?;
    let game = match name {
        GameName::TicTacToe => {
            BoardGame::TicTacToe(after_lines(TicTacToe, &Notation { places: 9, blocked: "taken" }, table)?)
        }
        GameName::Nim => BoardGame::Nim(nim(table)?),
        GameName::Chomp => BoardGame::Chomp(chomp(table)?),
        GameName::ConnectFour => BoardGame::ConnectFour(connect_four(table)?),
    };
    let method = table.setting("method")?.variant()?;
    if method == Method::Attractor {
        table.forbid(&["depth", "each_move"], "is for minimax; the attractor solves every position")?;
    }
    let depth = table.optional("depth", |depth| Ok(depth.count(0..=MAX_DEPTH.into())? as u32))?;
    Ok(Input { name, game, method, depth, each_move: table.optional("each_move", Field::flag)? })
}

fn nim(table: Field) -> Result<Setup<Nim>> {
    let list = table.require("heaps", "[3, 4, 5]")?;
    let heaps = list.each(|heap| Ok(heap.size(0..=Nim::MAX_HEAP)? as u16))?;
    if heaps.len() > Nim::MAX_HEAPS {
        return Err(list.locate(Error::limit("the number of heaps", Nim::MAX_HEAPS)));
    }
    Ok(at_opening(Nim { heaps }))
}

fn chomp(table: Field) -> Result<Setup<Chomp>> {
    let side = |key: &str| table.require(key, "4")?.size(1..=Chomp::MAX_SIDE);
    Ok(at_opening(Chomp { width: side("width")? as u8, height: side("height")? }))
}

fn connect_four(table: Field) -> Result<Setup<ConnectFour>> {
    let side = |key: &str| table.optional(key, |side| Ok(side.size(1..=63)? as u32));
    let width = side("width")?.unwrap_or(ConnectFour::STANDARD_WIDTH);
    let height = side("height")?.unwrap_or(ConnectFour::STANDARD_HEIGHT);
    let board = ConnectFour::new(width, height).ok_or_else(|| {
        table.locate(
            Error::limit(format!("a board of {width} by {height}"), "64 bits")
                .help("width * (height + 1) must be at most 64"),
        )
    })?;
    after_lines(board, &Notation { places: width as usize, blocked: "full" }, table)
}

fn at_opening<B: Board>(board: B) -> Setup<B> {
    Setup { lines: vec![String::new()], positions: vec![board.opening()], board }
}

fn after_lines<B: Board<Move = usize>>(board: B, notation: &Notation, table: Field) -> Result<Setup<B>> {
    let Some(list) = table.get("positions") else { return Ok(at_opening(board)) };
    let played = list.each(|line| Ok((line.text()?.to_owned(), notation.play_out(&board, line)?)))?;
    let (lines, positions) = played.into_iter().unzip();
    Ok(Setup { board, lines, positions })
}
