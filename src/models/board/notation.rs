//! Reads a line of moves, such as `4453`.

use crate::engines::graph::boards::Board;
use crate::error::Result;
use crate::scenario::field::Field;

/// No player has more stones on a board of 64 cells.
const HIGHEST_SCORE: i32 = 32;

/// How the moves of a game are written.
pub struct Notation {
    /// The moves are numbered from 1 to this.
    pub places: usize,
    /// The word for a place that cannot be played.
    pub blocked: &'static str,
}

impl Notation {
    /// The position that the `line` leads to.
    pub fn play_out<B: Board<Move = usize>>(&self, board: &B, line: Field) -> Result<B::Position> {
        let Self { places, blocked } = *self;
        let mut position = board.opening();
        for (number, word) in (1..).zip(self.words(line)?) {
            let illegal =
                |why: &str, help: &str| line.error(format!("move {number} is illegal: {why}"), help);
            let Some(place) = word.parse::<usize>().ok().filter(|place| (1..=places).contains(place)) else {
                return Err(illegal(
                    &format!("there is no {} `{word}`", B::MOVE),
                    &format!("count from 1 to {places}; past 9, put spaces between the moves"),
                ));
            };
            if !board.moves(&position).contains(&(place - 1)) {
                return Err(illegal(&format!("{} {place} is {blocked}", B::MOVE), "play elsewhere"));
            }
            if board.ending(&position).is_some() {
                return Err(illegal("the game is over", "remove the moves from there on"));
            }
            position = board.play(&position, &(place - 1));
        }
        Ok(position)
    }

    /// One word for each move.
    fn words(&self, line: Field) -> Result<Vec<String>> {
        let (text, has_one_digit_moves) = (line.text()?, self.places <= 9);
        if ends_in_more_than_moves(text, has_one_digit_moves) {
            let spacing = if has_one_digit_moves { "with no spaces, or " } else { "" };
            return Err(line.error(
                "the end of this line is set apart from its moves, so it may be a score and not more moves",
                format!(
                    "remove the score; if these are all moves, write them {spacing}with one space after each"
                ),
            ));
        }
        let words = text.split(is_gap).filter(|word| !word.is_empty());
        Ok(if has_one_digit_moves {
            words.flat_map(str::chars).map(String::from).collect()
        } else {
            words.map(str::to_owned).collect()
        })
    }
}

/// Whether the last word of a line is set apart from the moves before it, as a score or a result would be.
/// Moves may stand one by one, or in groups of one length, with the same gap between all of them.
fn ends_in_more_than_moves(text: &str, has_one_digit_moves: bool) -> bool {
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    let gaps: Vec<&str> =
        text.trim_matches(is_gap).split(|c| !is_gap(c)).filter(|gap| !gap.is_empty()).collect();
    let (Some((last, earlier)), Some((last_gap, other_gaps))) = (words.split_last(), gaps.split_last())
    else {
        return false;
    };
    if !other_gaps.is_empty() && !other_gaps.contains(last_gap) {
        return true;
    }
    if !has_one_digit_moves || words.iter().all(|word| word.len() == 1) {
        return false;
    }
    let length = earlier[0].len();
    let is_grouped = earlier.iter().all(|word| word.len() == length) && last.len() <= length;
    let is_in_pairs = length == 2 && earlier.len() > 1;
    !is_grouped || !is_in_pairs && last.parse::<i32>().is_ok_and(|score| score <= HIGHEST_SCORE)
}

fn is_gap(c: char) -> bool {
    c == ',' || c.is_whitespace()
}
