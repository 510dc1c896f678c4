//! Gambit's strategic-form files, in payoff form and in outcome form.

use std::ops::Range;

use super::gambit_labels::originals;
use crate::error::{Error, Result};
use crate::expr::parse_number;
use crate::game::{Game, MatrixGame, Names, TwoRoleGame};
use crate::math::{Matrix, Q, Real};
use crate::scenario::field::MAX_STRATEGIES;
use crate::scenario::source::Source;

/// A list that should have an item for each of two players is read this far, to say how many it has.
const MOST_PLAYERS_COUNTED: usize = 1000;

struct Parser<'a> {
    source: &'a Source,
    /// The token that was last looked at, and how far the text has been taken.
    seen: Range<usize>,
    at: usize,
}

impl<'a> Parser<'a> {
    /// The next token, which is empty at the end. Commas count as space.
    fn peek(&mut self) -> &'a str {
        let text = &self.source.text;
        let is_space = |c: char| c.is_whitespace() || c == ',';
        let rest = text[self.at..].trim_start_matches(is_space);
        let mut is_escaped = false;
        let length = match rest.chars().next() {
            None => return "",
            Some('{' | '}') => 1,
            Some('"') => {
                let closes = |c: char| {
                    let was_escaped = std::mem::replace(&mut is_escaped, false);
                    is_escaped = c == '\\' && !was_escaped;
                    c == '"' && !was_escaped
                };
                rest[1..].find(closes).map_or(rest.len(), |end| end + 2)
            }
            Some(_) => rest.find(|c: char| is_space(c) || "{}\"".contains(c)).unwrap_or(rest.len()),
        };
        self.seen = text.len() - rest.len()..text.len() - rest.len() + length;
        &rest[..length]
    }

    fn locate(&self, error: Error) -> Error {
        error.at(|| self.source.place(self.seen.clone()))
    }

    fn take_if(&mut self, fits: impl Fn(&str) -> bool) -> Option<&'a str> {
        let token = Some(self.peek()).filter(|token| !token.is_empty() && fits(token))?;
        self.at = self.seen.end;
        Some(token)
    }

    fn expect(&mut self, what: &str, fits: impl Fn(&str) -> bool) -> Result<&'a str> {
        self.take_if(fits).ok_or_else(|| {
            let error = match self.peek() {
                "" => {
                    Error::input(format!("the file ends where it needs {what}")).help("it may be truncated")
                }
                _ => Error::input(format!("expected {what} here"))
                    .help("save the game from Gambit in its .nfg format"),
            };
            self.locate(error)
        })
    }

    fn text(&mut self) -> Result<String> {
        let token = self.expect("a string in quotes", |token| {
            token.len() > 1 && token.starts_with('"') && token.ends_with('"')
        })?;
        let parts = token[1..token.len() - 1].split("\\\\").map(|part| part.replace("\\\"", "\""));
        Ok(parts.collect::<Vec<_>>().join("\\"))
    }

    fn number(&mut self) -> Result<Q> {
        let token = self.expect("a number", |token| !token.starts_with(['{', '}', '"']))?;
        parse_number(token).map_err(|error| self.locate(error))
    }

    fn whole_number(&mut self, most: usize, too_large: impl Fn() -> Error) -> Result<usize> {
        let number = self.number()?;
        if !number.is_int() || number.is_below_zero() {
            return Err(self.locate(Error::input("expected a whole number here")));
        }
        number
            .integer()
            .filter(|&n| n <= most as i128)
            .map(|n| n as usize)
            .ok_or_else(|| self.locate(too_large()))
    }

    /// A list in braces of at most `most` items.
    fn braced<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("`{`", |token| token == "{")?;
        let mut items = Vec::new();
        while self.take_if(|token| token == "}").is_none() {
            if items.len() == most {
                return Err(self.locate(Error::limit("the length of this list", most)));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn two<T>(&self, items: Vec<T>, what: &str) -> Result<[T; 2]> {
        items.try_into().map_err(|items: Vec<T>| {
            self.locate(
                Error::input(format!("this list has {} {what}, not 2", items.len()))
                    .help("egtlab reads games of two players only"),
            )
        })
    }

    /// A player's strategies, by name or by count. Blank and repeated names get their number.
    fn strategies(&mut self) -> Result<Names> {
        let too_many = || Error::limit("the number of strategies", MAX_STRATEGIES);
        let labels = if self.peek() == "{" {
            self.braced(MAX_STRATEGIES, Self::text)?
        } else {
            vec![String::new(); self.whole_number(MAX_STRATEGIES, too_many)?]
        };
        if labels.is_empty() {
            return Err(self.locate(Error::input("a player has no strategy")));
        }
        let mut names: Vec<String> = Vec::new();
        for (number, label) in (1..).zip(labels) {
            let mut name = if label.trim().is_empty() { format!("{number}") } else { label };
            while names.contains(&name) {
                name += &format!(" ({number})");
            }
            names.push(name);
        }
        Ok(names.into())
    }

    /// Both payoffs for each cell, with the first player's strategy varying fastest.
    fn cells(&mut self, count: usize) -> Result<Vec<[Q; 2]>> {
        if self.peek() != "{" {
            return (0..count).map(|_| Ok([self.number()?, self.number()?])).collect();
        }
        let outcomes = self.braced(usize::MAX, |parser| {
            let payoffs = parser.braced(MOST_PLAYERS_COUNTED, |parser| {
                if parser.peek().starts_with('"') {
                    parser.text().map(|_| None)
                } else {
                    parser.number().map(Some)
                }
            })?;
            parser.two(payoffs.into_iter().flatten().collect(), "payoffs")
        })?;
        let unlisted = || {
            Error::input("there is no outcome of this number")
                .help(format!("the file lists {}", outcomes.len()))
        };
        let cell =
            |number: usize| number.checked_sub(1).map_or([Q::ZERO, Q::ZERO], |index| outcomes[index].clone());
        (0..count).map(|_| self.whole_number(outcomes.len(), unlisted).map(cell)).collect()
    }
}

pub fn is_nfg(source: &Source) -> bool {
    source.name.to_lowercase().ends_with(".nfg") || source.text.trim_start().starts_with("NFG 1")
}

pub fn read(source: &Source) -> Result<Game> {
    let mut parser = Parser { source, seen: 0..0, at: 0 };
    parser.expect("`NFG`", |token| token == "NFG")?;
    parser.expect("the version 1", |token| token == "1")?;
    parser.expect("`R` or `D`", |token| token == "R" || token == "D")?;
    parser.text()?;
    let players = parser.braced(MOST_PLAYERS_COUNTED, Parser::text)?;
    parser.two(players, "players")?;
    let lists = parser.braced(MOST_PLAYERS_COUNTED, Parser::strategies)?;
    let [rows, columns] = parser.two(lists, "sets of strategies")?;
    let comment = parser.take_if(|comment| comment.starts_with('"')).unwrap_or("").trim_matches('"');
    let restored =
        |player: usize, found: Names| originals(comment, player, &found).map_or(found, Names::from);
    let (rows, columns) = (restored(0, rows), restored(1, columns));
    let cells = parser.cells(rows.len() * columns.len())?;
    if !parser.peek().is_empty() {
        return Err(parser.locate(
            Error::input(format!("the file goes on after its {} cells", cells.len()))
                .help("check the numbers of strategies"),
        ));
    }
    let [payoffs, column_payoffs] = [0, 1].map(|player| {
        Matrix::from_fn(rows.len(), columns.len(), |i, j| cells[j * rows.len() + i][player].clone())
    });
    Ok(symmetric_if_possible(TwoRoleGame { rows, columns, payoffs, column_payoffs }))
}

/// The columns are matched to the rows by name, or else by place.
fn symmetric_if_possible(game: TwoRoleGame) -> Game {
    let by_place: Vec<usize> = (0..game.rows.len()).collect();
    let by_name: Option<Vec<usize>> =
        game.rows.iter().map(|name| game.columns.iter().position(|other| other == name)).collect();
    for order in by_name.iter().chain([&by_place]).filter(|_| game.rows.len() == game.columns.len()) {
        let payoffs = game.payoffs.select(&by_place, order);
        if payoffs == game.column_payoffs.select(&by_place, order).transpose() {
            return Game::Matrix(MatrixGame { strategies: game.rows, payoffs });
        }
    }
    Game::TwoRoles(game)
}
