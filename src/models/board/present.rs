//! Solved positions as values, and as boards with the values of their moves.

use indexmap::IndexMap;

use super::input::{BoardGame, Input, Setup};
use super::solve::{FEW_POSITIONS, Move, Output, Solution, Valuation};
use crate::engines::graph::boards::Board;
use crate::engines::graph::rules::{Assessment, Outcome, choices};
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::named::Named;
use crate::report::{Block, Section, Value, prose, record};

const MOST_ROWS: usize = 40;

pub fn values(input: &Input, output: &Output) -> Value {
    let mut values =
        record! { "game" => input.name.name(), "method" => input.method.name(), "depth" => input.depth };
    if let Some(solutions) = &output.solutions {
        let results =
            input.game.lines().iter().zip(solutions).map(|(line, found)| solution_values(line, found));
        values
            .merge(record! { "position_count" => output.position_count, "results" => Value::list(results) });
    }
    values
}

fn solution_values(line: &str, solution: &Solution) -> Value {
    let valued = solution.moves.iter().map(|(choice, value)| {
        let mut entry = record! { "move" => move_value(choice) };
        entry.merge(valuation_values(value));
        entry
    });
    let mut values = record! { "position" => line };
    values.merge(valuation_values(&solution.value));
    values.put("best_moves", Value::set(solution.best_moves.iter().map(move_value)));
    values.put("moves", Value::set(valued));
    values
}

fn valuation_values(value: &Valuation) -> Value {
    record! {
        "outcome" => value.assessment.outcome.map(Outcome::name),
        "score" => value.score,
        "plies" => value.assessment.plies,
        "heuristic" => value.assessment.heuristic,
    }
}

fn move_value(choice: &Move) -> Value {
    match choice[..] {
        [number] => number.into(),
        _ => Value::list(choice.iter().copied()),
    }
}

fn move_text(choice: &Move) -> String {
    choice.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}

fn best_moves_text(solution: &Solution) -> String {
    prose::joined(solution.best_moves.iter().map(move_text), " or ")
}

fn valuation_text(value: &Valuation) -> String {
    let Assessment { outcome, heuristic, plies } = value.assessment;
    let length =
        plies.map_or(String::new(), |plies| format!(" after {}", prose::count(plies, "move", "moves")));
    let score = value.score.map_or(String::new(), |score| format!(" (score {score})"));
    match (outcome, heuristic) {
        (Some(outcome), _) => format!("{}{length}{score}", outcome.name()),
        (None, Some(guess)) => format!("not proved (heuristic {guess:+})"),
        (None, None) => "not proved".to_owned(),
    }
}

pub fn text(input: &Input, output: &Output) -> Section {
    let how = match (output.position_count, input.depth) {
        (Some(count), _) => format!("by the attractor on its {count} positions"),
        (_, Some(depth)) => format!("by minimax to depth {depth}"),
        _ => "by minimax".to_owned(),
    };
    let mut section = Section::new(format!("Board: {}, {how}", input.name.name()));
    let Some(solutions) = &output.solutions else { return section };
    match &input.game {
        game if game.lines().len() > FEW_POSITIONS => list_positions(&mut section, game.lines(), solutions),
        BoardGame::TicTacToe(setup) => draw_positions(&mut section, setup, solutions),
        BoardGame::Nim(setup) => draw_positions(&mut section, setup, solutions),
        BoardGame::Chomp(setup) => draw_positions(&mut section, setup, solutions),
        BoardGame::ConnectFour(setup) => draw_positions(&mut section, setup, solutions),
    }
    section
}

fn list_positions(section: &mut Section, lines: &[String], solutions: &[Solution]) {
    let header = prose::strings(["position", "for the player to move", "best"]);
    let rows = lines.iter().zip(solutions).map(|(line, solution)| {
        vec![line.clone(), valuation_text(&solution.value), best_moves_text(solution)]
    });
    section.table(header, rows, solutions.len(), MOST_ROWS);
}

fn draw_positions<B: Board>(section: &mut Section, setup: &Setup<B>, solutions: &[Solution]) {
    for (position, solution) in setup.positions.iter().zip(solutions) {
        section.blocks.push(Block::Drawing(setup.board.draw(position)));
        let advice = if solution.best_moves.is_empty() {
            String::new()
        } else {
            format!(" Best ({}): {}.", B::MOVE, best_moves_text(solution))
        };
        section.text(format!("For the player to move: {}.{advice}", valuation_text(&solution.value)));
        if !solution.moves.is_empty() {
            list_moves(section, B::MOVE, &solution.moves);
        }
        if solution.moves.len() < choices(&setup.board, position).map_or(0, |moves| moves.len()) {
            section.text("Not every move was valued; `each_move = true` waits for all of them.");
        }
    }
}

/// Moves of equal value share a row.
fn list_moves(section: &mut Section, heading: &'static str, moves: &[(Move, Valuation)]) {
    let mut groups = IndexMap::<String, Vec<String>>::new();
    for (choice, value) in moves {
        groups.entry(valuation_text(value)).or_default().push(move_text(choice));
    }
    let rows =
        groups.iter().map(|(value, moves)| vec![prose::joined(moves.iter().cloned(), " "), value.clone()]);
    section.table(prose::strings([heading, "value"]), rows, groups.len(), MOST_ROWS);
}

pub fn plotted(output: &Output) -> Plotted {
    let count = output.position_count.map(|count| Measure::new("position_count", Kind::Count, count as f64));
    Plotted { measures: Vec::from_iter(count), ..Plotted::default() }
}
