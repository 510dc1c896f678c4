//! `[board]`: a built-in board game, its positions and the method.

use super::field::Field;
use super::schema::{Key, NAMES, NUMBERS, Shape, key};
use crate::error::{Error, Result};
use crate::graph::boards::{Board, Chomp, ConnectFour, Nim, TicTacToe};
use crate::graph::minimax::MAX_DEPTH;
use crate::graph::rules::Rules;

pub const KEYS: &[Key] = &[
    key("game", Shape::Choice(&["tic-tac-toe", "nim", "chomp", "connect-four"]), "which game"),
    key("method", Shape::Choice(&["minimax", "attractor"]), "minimax by default"),
    key("depth", Shape::Number, "limits minimax, which then uses a heuristic"),
    key("heaps", NUMBERS, "the heaps of Nim"),
    key("width", Shape::Number, "of Chomp or Connect Four"),
    key("height", Shape::Number, "of Chomp or Connect Four"),
    key("positions", NAMES, "the moves that lead to each position, as in [\"4453\"]; the opening by default"),
    key("each_move", Shape::Flag, "whether minimax values every move; by default, as far as that is quick"),
];

/// A game, and the positions to solve, each with the moves that lead to it.
pub struct Setup<B: Rules> {
    pub board: B,
    pub positions: Vec<(String, B::Position)>,
}

pub enum BoardGame {
    TicTacToe(Setup<TicTacToe>),
    Nim(Setup<Nim>),
    Chomp(Setup<Chomp>),
    ConnectFour(Setup<ConnectFour>),
}

pub struct BoardRequest<'a> {
    pub name: &'a str,
    pub game: BoardGame,
    pub by_attractor: bool,
    pub depth: Option<u32>,
    pub each_move: Option<bool>,
}

pub fn read(table: Field<'_>) -> Result<BoardRequest<'_>> {
    let name = table.require("game", "\"tic-tac-toe\"")?.text()?;
    let unused = |keys: &[&str]| table.forbid(keys, &format!("has no part in {name}"));
    let game = match name {
        "nim" => {
            unused(&["width", "height", "positions"])?;
            let list = table.require("heaps", "[3, 4, 5]")?;
            let heaps = list.each(|heap| Ok(heap.size(0..=Nim::MAX_HEAP)? as u16))?;
            if heaps.len() > Nim::MAX_HEAPS {
                return Err(list.locate(Error::limit("the number of heaps", Nim::MAX_HEAPS)));
            }
            BoardGame::Nim(at_opening(Nim { heaps }))
        }
        "chomp" => {
            unused(&["heaps", "positions"])?;
            let side = |key: &str| table.require(key, "4")?.size(1..=Chomp::MAX_SIDE);
            BoardGame::Chomp(at_opening(Chomp { width: side("width")? as u8, height: side("height")? }))
        }
        "connect-four" => {
            unused(&["heaps"])?;
            let side = |key: &str, usual: u32| {
                Ok::<_, Error>(
                    table.optional(key, |side| side.size(1..=63))?.map_or(usual, |side| side as u32),
                )
            };
            let (width, height) = (side("width", 7)?, side("height", 6)?);
            let board = ConnectFour::new(width, height).ok_or_else(|| {
                table.locate(
                    Error::limit(format!("a board of {width} by {height}"), "64 bits")
                        .help("width * (height + 1) must be at most 64"),
                )
            })?;
            BoardGame::ConnectFour(played(board, width as usize, "full", table)?)
        }
        _ => {
            unused(&["heaps", "width", "height"])?;
            BoardGame::TicTacToe(played(TicTacToe, 9, "taken", table)?)
        }
    };
    let by_attractor = table.optional("method", Field::text)? == Some("attractor");
    if by_attractor {
        table.forbid(&["depth", "each_move"], "is for minimax; the attractor solves every position")?;
    }
    let depth = table.optional("depth", |depth| Ok(depth.count(0..=MAX_DEPTH.into())? as u32))?;
    Ok(BoardRequest { name, game, by_attractor, depth, each_move: table.optional("each_move", Field::flag)? })
}

fn at_opening<B: Board>(board: B) -> Setup<B> {
    Setup { positions: vec![(String::new(), board.opening())], board }
}

/// Plays out each string of moves, which are numbered from 1 to `places`.
fn played<B: Board<Move = usize>>(board: B, places: usize, blocked: &str, table: Field) -> Result<Setup<B>> {
    let Some(list) = table.get("positions") else { return Ok(at_opening(board)) };
    let play_out = |field: Field| {
        let text = field.text()?;
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        let moves: Vec<String> = if places > 9 {
            words.map(str::to_owned).collect()
        } else {
            words.flat_map(str::chars).map(String::from).collect()
        };
        let mut position = board.opening();
        for (index, word) in moves.iter().enumerate() {
            let illegal =
                |why: String, help: &str| field.error(format!("move {} is illegal: {why}", index + 1), help);
            let place =
                word.parse::<usize>().ok().filter(|place| (1..=places).contains(place)).ok_or_else(|| {
                    illegal(
                        format!("there is no {} `{word}`", B::MOVE),
                        &format!("count from 1 to {places}; past 9, put spaces between the moves"),
                    )
                })?;
            if !board.moves(&position).contains(&(place - 1)) {
                return Err(illegal(format!("{} {place} is {blocked}", B::MOVE), "play elsewhere"));
            }
            if board.ending(&position).is_some() {
                return Err(illegal("the game is over".to_owned(), "remove the moves from there on"));
            }
            position = board.play(&position, &(place - 1));
        }
        Ok((text.to_owned(), position))
    };
    Ok(Setup { positions: list.each(play_out)?, board })
}
