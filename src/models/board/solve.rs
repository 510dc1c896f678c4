//! Solves each position, and gives the results in a form that all the games share.

use super::input::{BoardGame, Input, Method, Setup};
use crate::control::Control;
use crate::engines::graph::boards::{Board, Explored, Search, Solvable};
use crate::engines::graph::rules::{Analysis, Assessment};
use crate::error::Result;
use crate::models::common::{Context, Partial, keeping};
use crate::sorting::Sorting;

/// Up to this many positions, each is drawn and its moves are valued by default.
pub const FEW_POSITIONS: usize = 3;
/// A game with up to this many positions and moves is drawn as a graph.
const MOST_DRAWN: usize = 40;
const MOST_MOVES_DRAWN: usize = 250;
/// The work that valuing the moves of one position may take by default: a few seconds.
const QUICK_WORK: i64 = 300_000_000;

/// The one or two numbers that name a move.
pub type Move = Vec<usize>;

#[derive(Default)]
pub struct Output {
    /// The size of the graph that the attractor solved.
    pub position_count: Option<usize>,
    /// The positions before the first that was not solved; `None` if the work that they share was stopped.
    pub solutions: Option<Vec<Solution>>,
    /// The first of a few positions whose whole game is small enough to draw: its index, and that game.
    pub drawn: Option<(usize, Box<dyn Explored>)>,
}

pub struct Solution {
    pub value: Valuation,
    pub best_moves: Vec<Move>,
    /// Those that were valued one by one.
    pub moves: Vec<(Move, Valuation)>,
}

pub struct Valuation {
    pub assessment: Assessment,
    pub score: Option<i32>,
}

pub fn solve(input: &Input, context: &Context) -> Partial<Output> {
    let (mut output, control) = (Output::default(), context.control);
    let work = match &input.game {
        BoardGame::TicTacToe(setup) => fill(&mut output, input, setup, control),
        BoardGame::Nim(setup) => fill(&mut output, input, setup, control),
        BoardGame::Chomp(setup) => fill(&mut output, input, setup, control),
        BoardGame::ConnectFour(setup) => fill(&mut output, input, setup, control),
    };
    if work.is_ok() && context.has_text() {
        output.drawn = small_game(&input.game, control);
    }
    keeping(output, work)
}

fn small_game(game: &BoardGame, control: &Control) -> Option<(usize, Box<dyn Explored>)> {
    let count = Some(game.lines().len()).filter(|&count| count <= FEW_POSITIONS)?;
    (0..count).find_map(|index| {
        let explored = game.explore(index, MOST_DRAWN, control).ok()??;
        (1..=MOST_MOVES_DRAWN).contains(&explored.move_count()).then_some((index, explored))
    })
}

fn search(input: &Input, positions: usize) -> Search {
    let allowance = match input.each_move {
        Some(true) => i64::MAX,
        None if positions <= FEW_POSITIONS => QUICK_WORK,
        _ => 0,
    };
    match input.method {
        Method::Attractor => Search::Attractor,
        Method::Minimax => Search::Minimax { depth: input.depth, allowance },
    }
}

fn fill<B: Board + Solvable>(
    output: &mut Output,
    input: &Input,
    setup: &Setup<B>,
    control: &Control,
) -> Result<()> {
    let Setup { board, positions, .. } = setup;
    let found = board.analyse_all(positions, search(input, positions.len()), control)?;
    output.position_count = found.position_count;
    let solutions = output.solutions.insert(Vec::new());
    for (position, analysis) in positions.iter().zip(found.analyses) {
        solutions.push(solution(board, position, &analysis?));
    }
    Ok(())
}

fn solution<B: Board>(board: &B, position: &B::Position, analysis: &Analysis<B::Move>) -> Solution {
    let valuation =
        |assessment: Assessment| Valuation { assessment, score: board.score(position, assessment) };
    let mut best_moves: Vec<Move> = analysis.best_moves.iter().map(B::numbers).collect();
    let mut moves: Vec<(Move, Valuation)> =
        analysis.moves.iter().map(|(choice, value)| (B::numbers(choice), valuation(*value))).collect();
    best_moves.order();
    moves.order_by(|a, b| a.0.cmp(&b.0));
    Solution { value: valuation(analysis.value), best_moves, moves }
}
