//! Gambit's strategic-form files, in payoff form and in outcome form.

use std::ops::Range;

use super::gambit_labels::originals;
use crate::error::{Error, Result};
use crate::expr::parse_number;
use crate::game::{Game, MatrixGame, Names, Outcomes, RoleGame, TwoRoleGame};
use crate::math::{Matrix, Q, Real};
use crate::scenario::field::MAX_STRATEGIES;
use crate::scenario::role_limits::check_size;
use crate::scenario::source::Source;

/// A list that should have an item for each player is read this far, to say how many it has.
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

    fn one_each<T>(&self, items: Vec<T>, players: usize, what: &str) -> Result<Vec<T>> {
        if items.len() == players {
            return Ok(items);
        }
        let error = Error::input(format!("this list has {} {what}, not {players}", items.len()));
        Err(self.locate(error.help("give one for each player")))
    }

    /// A player's strategies, by name or by count.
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
        Ok(distinct(labels))
    }

    /// The payoffs of all `players` for each cell, with the first player's strategy varying fastest.
    fn cells(&mut self, count: usize, players: usize) -> Result<Matrix<Q>> {
        if self.peek() != "{" {
            let payoffs = (0..count * players).map(|_| self.number()).collect::<Result<_>>()?;
            return Ok(Matrix::new(count, players, payoffs));
        }
        let outcomes = self.braced(usize::MAX, |parser| {
            let payoffs = parser.braced(MOST_PLAYERS_COUNTED, |parser| {
                if parser.peek().starts_with('"') {
                    parser.text().map(|_| None)
                } else {
                    parser.number().map(Some)
                }
            })?;
            parser.one_each(payoffs.into_iter().flatten().collect(), players, "payoffs")
        })?;
        let unlisted = || {
            Error::input("there is no outcome of this number")
                .help(format!("the file lists {}", outcomes.len()))
        };
        let numbers =
            (0..count).map(|_| self.whole_number(outcomes.len(), unlisted)).collect::<Result<Vec<_>>>()?;
        Ok(Matrix::from_fn(count, players, |cell, player| {
            numbers[cell].checked_sub(1).map_or(Q::ZERO, |index| outcomes[index][player].clone())
        }))
    }
}

/// Blank and repeated names get their number.
fn distinct(labels: Vec<String>) -> Names {
    let mut names: Vec<String> = Vec::new();
    for (number, label) in (1..).zip(labels) {
        let mut name = if label.trim().is_empty() { format!("{number}") } else { label };
        while names.contains(&name) {
            name += &format!(" ({number})");
        }
        names.push(name);
    }
    names.into()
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
    if players.len() < 2 {
        let error = Error::input(format!("this list has {} players, not 2 or more", players.len()));
        return Err(parser.locate(error.help("egtlab reads games of at least two players")));
    }
    let lists = parser.braced(MOST_PLAYERS_COUNTED, Parser::strategies)?;
    let lists = parser.one_each(lists, players.len(), "sets of strategies")?;
    if players.len() > 2 {
        check_size(lists.iter().map(|names| names.len())).map_err(|error| parser.locate(error))?;
    }
    let comment = parser.take_if(|comment| comment.starts_with('"')).unwrap_or("").trim_matches('"');
    let restored =
        |(place, found): (usize, Names)| originals(comment, place, &found).map_or(found, Names::from);
    let strategies: Vec<Names> = lists.into_iter().enumerate().map(restored).collect();
    let outcomes = Outcomes::new(strategies.iter().map(|names| names.len()));
    let cells = parser.cells(outcomes.count(), players.len())?;
    if !parser.peek().is_empty() {
        return Err(parser.locate(
            Error::input(format!("the file goes on after its {} cells", cells.rows()))
                .help("check the numbers of strategies"),
        ));
    }
    let payoffs = Matrix::from_fn(cells.rows(), players.len(), |outcome, player| {
        cells[(outcomes.first_role_fastest(outcome), player)].clone()
    });
    let game = RoleGame::new(restored((players.len(), distinct(players))), strategies, payoffs);
    Ok(game.as_two_roles().map_or(Game::Roles(game), symmetric_if_possible))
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
    Game::TwoRoles(game.into())
}
