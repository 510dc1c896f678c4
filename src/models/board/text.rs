//! Solved positions as boards, with the values of their moves.

use indexmap::IndexMap;

use super::input::{BoardGame, GameName, Input, Setup};
use super::solve::{FEW_POSITIONS, Move, Output, Solution, Valuation};
use crate::engines::graph::boards::{Board, Explored};
use crate::engines::graph::rules::{Assessment, Outcome, choices};
use crate::report::{Block, Section, prose};

const MOST_ROWS: usize = 40;

fn rules(game: GameName) -> &'static str {
    match game {
        GameName::TicTacToe => "Two players mark cells in turn, and the first with three in a line wins.",
        GameName::Nim => {
            "Two players take turns to remove any number of objects from one heap, and whoever takes the last object wins."
        }
        GameName::Chomp => {
            "Two players take turns to eat a square, with all squares below it and to its right. Whoever is left with the poisoned square P loses."
        }
        GameName::ConnectFour => {
            "Two players drop stones into the columns in turn, and the first with four in a line wins."
        }
    }
}

/// One or more moves, as what a player does.
pub fn moves_text(game: GameName, moves: &[Move]) -> String {
    let numbers = |moves: &[Move]| prose::listed(moves.iter().map(|choice| choice[0].to_string()), "or");
    let each = |one: fn(&Move) -> String| prose::listed(moves.iter().map(one), "or");
    match game {
        GameName::TicTacToe => format!("mark cell {}", numbers(moves)),
        GameName::ConnectFour => format!("play column {}", numbers(moves)),
        GameName::Nim => format!("take {}", each(|choice| format!("{} from heap {}", choice[1], choice[0]))),
        GameName::Chomp => {
            format!("eat the square at {}", each(|choice| format!("row {} column {}", choice[0], choice[1])))
        }
    }
}

/// The same, short enough for a table under the board's own heading for a move.
fn moves_cell(moves: &[Move]) -> String {
    let one = |choice: &Move| match choice[..] {
        [first, second] => format!("({first}, {second})"),
        _ => choice.iter().map(usize::to_string).collect(),
    };
    prose::joined(moves.iter().map(one), " ")
}

/// What happens to the player who is to move.
fn fate(value: &Valuation) -> String {
    let Assessment { outcome, heuristic, plies } = value.assessment;
    let length =
        plies.map_or(String::new(), |plies| format!(" after {}", prose::count(plies, "move", "moves")));
    let score = value.score.map_or(String::new(), |score| format!(" (score {score})"));
    match (outcome, heuristic) {
        (Some(Outcome::Win), _) => format!("wins{length}{score}"),
        (Some(Outcome::Loss), _) => format!("loses{length}{score}"),
        (Some(Outcome::Draw), _) => format!("draws{length}{score}"),
        (None, Some(guess)) => format!("not proved (estimate {guess:+})"),
        (None, None) => "not proved".to_owned(),
    }
}

fn verdict(game: GameName, solution: &Solution) -> String {
    let (outcome, moves) = (solution.value.assessment.outcome, &solution.best_moves);
    let result = match outcome {
        Some(_) => format!("the player to move {}", fate(&solution.value)),
        None => format!("the result is {}", fate(&solution.value)),
    };
    match outcome {
        _ if moves.is_empty() => format!("{result}."),
        Some(Outcome::Win) => format!("{result}. The way to win is to {}.", moves_text(game, moves)),
        Some(Outcome::Draw) => {
            format!("{result}. The way to hold the draw is to {}.", moves_text(game, moves))
        }
        Some(Outcome::Loss) => format!("{result}. No move avoids the loss."),
        None => format!("{result}. It looks best to {}.", moves_text(game, moves)),
    }
}

pub fn sections(input: &Input, output: &Output) -> Vec<Section> {
    let Some(solutions) = &output.solutions else { return Vec::new() };
    let mut section = Section::new("The game, and its positions");
    section.text(rules(input.name));
    explain(&mut section, input, output, solutions);
    match &input.game {
        game if game.lines().len() > FEW_POSITIONS => list_positions(&mut section, game.lines(), solutions),
        BoardGame::TicTacToe(setup) => draw_positions(&mut section, input.name, setup, solutions),
        BoardGame::Nim(setup) => draw_positions(&mut section, input.name, setup, solutions),
        BoardGame::Chomp(setup) => draw_positions(&mut section, input.name, setup, solutions),
        BoardGame::ConnectFour(setup) => draw_positions(&mut section, input.name, setup, solutions),
    }
    let graph =
        output.drawn.as_ref().map(|(index, game)| graph_section(place(input.game.lines(), *index), &**game));
    [answer(input, solutions), section].into_iter().chain(graph).collect()
}

fn graph_section(place: String, game: &dyn Explored) -> Section {
    let values = game.values();
    let count = |outcome: Outcome| values.iter().filter(|value| value.outcome == Some(outcome)).count();
    let mut section = Section::new("The game as a graph").illustrated_by(&["board"]);
    section.text(format!(
        "{place}, all that can still happen is a graph of {} positions and {}, which is called the arena. A position is won for the player to move if some move leads to a position that is lost, and it is lost if all moves lead to positions that are won. Of these positions, the player to move wins {}, draws {} and loses {}.",
        values.len(),
        prose::count(game.move_count(), "move", "moves"),
        count(Outcome::Win),
        count(Outcome::Draw),
        count(Outcome::Loss)
    ));
    section
}

fn place(lines: &[String], index: usize) -> String {
    match lines.len() {
        _ if lines[index].trim().is_empty() => "At the start".to_owned(),
        1 => "In the given position".to_owned(),
        _ => format!("In position {}", index + 1),
    }
}

fn answer(input: &Input, solutions: &[Solution]) -> Section {
    let (mut answer, lines) = (Section::answer(), input.game.lines());
    if lines.len() <= FEW_POSITIONS {
        for (index, solution) in solutions.iter().enumerate() {
            answer.text(format!(
                "{}, with best play on both sides, {}",
                place(lines, index),
                verdict(input.name, solution)
            ));
        }
        return answer;
    }
    let count = |outcome| solutions.iter().filter(|found| found.value.assessment.outcome == outcome).count();
    let open = match count(None) + lines.len() - solutions.len() {
        0 => String::new(),
        open => format!(" Nothing was proved for the other {open}."),
    };
    answer.text(format!(
        "With best play on both sides, the player to move wins in {} of the {} positions, draws in {} and loses in {}.{open}",
        count(Some(Outcome::Win)),
        lines.len(),
        count(Some(Outcome::Draw)),
        count(Some(Outcome::Loss))
    ));
    answer
}

/// The method, and the terms that the results use.
fn explain(section: &mut Section, input: &Input, output: &Output, solutions: &[Solution]) {
    let minimax =
        "Minimax looks ahead, assuming that each player always makes the move that is best for them";
    let mut text = match (output.position_count, input.depth) {
        (Some(count), _) => format!(
            "All {count} positions were solved backwards from the end of the game (the attractor method)."
        ),
        (_, Some(depth)) => {
            format!("{minimax}. Here it stops after {}.", prose::count(depth, "move", "moves"))
        }
        _ => format!("{minimax}."),
    };
    let any = |has: fn(&Valuation) -> bool| {
        solutions.iter().any(|found| has(&found.value) || found.moves.iter().any(|valued| has(&valued.1)))
    };
    if any(|value| value.assessment.plies.is_some()) {
        text += " A count of moves includes those of both players.";
    }
    if any(|value| value.score.is_some()) {
        text += " A score is positive for a win and negative for a loss, and further from 0 the sooner the game ends.";
    }
    if any(|value| value.assessment.outcome.is_none() && value.assessment.heuristic.is_some()) {
        text += " An estimate is a rule of thumb, and is higher if the position looks better for the player to move.";
    }
    section.text(text);
}

fn list_positions(section: &mut Section, lines: &[String], solutions: &[Solution]) {
    let header = prose::strings(["moves so far", "the player to move", "best moves"]);
    let rows = lines
        .iter()
        .zip(solutions)
        .map(|(line, solution)| vec![line.clone(), fate(&solution.value), moves_cell(&solution.best_moves)]);
    section.table(header, rows, solutions.len(), MOST_ROWS);
}

fn draw_positions<B: Board>(section: &mut Section, game: GameName, setup: &Setup<B>, solutions: &[Solution]) {
    for (index, (position, solution)) in setup.positions.iter().zip(solutions).enumerate() {
        section.text(format!("{}, {}", place(&setup.lines, index), verdict(game, solution)));
        section.blocks.push(Block::Drawing(setup.board.draw(position)));
        if !solution.moves.is_empty() {
            list_moves(section, B::MOVE, &solution.moves);
        }
        if solution.moves.len() < choices(&setup.board, position).map_or(0, |moves| moves.len()) {
            section.text("Not every move was solved. To wait for all of them, write `each_move = true`.");
        }
    }
}

/// Moves of equal value share a row.
fn list_moves(section: &mut Section, heading: &'static str, moves: &[(Move, Valuation)]) {
    let mut groups = IndexMap::<String, Vec<Move>>::new();
    for (choice, value) in moves {
        groups.entry(fate(value)).or_default().push(choice.clone());
    }
    let rows = groups.iter().map(|(fate, moves)| vec![moves_cell(moves), fate.clone()]);
    section.table(
        vec![format!("move ({heading})"), "the player who makes it".to_owned()],
        rows,
        groups.len(),
        MOST_ROWS,
    );
}
