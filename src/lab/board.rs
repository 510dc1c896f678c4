//! `[board]`: solves each position, and shows the board with the worth of its moves.

use rayon::prelude::*;

use super::bench::Bench;
use crate::error::Result;
use crate::graph::boards::{Board, ConnectFour, FourSolver};
use crate::graph::minimax::Minimax;
use crate::graph::rules::{Analysis, Assessment, Outcome, Rules, choices};
use crate::graph::unfold::unfold;
use crate::report::{Block, Section, Value, prose, record};
use crate::scenario::board::{BoardGame, BoardRequest, Setup};

/// Up to this many positions, each is drawn and its moves are valued by default.
const MOST_DRAWN: usize = 3;
const MOST_TOLD: usize = 40;
/// The work that valuing the moves of one position may take by default: a few seconds.
const QUICK_WORK: i64 = 300_000_000;

/// The analyses, as far as the work got.
type Analyses<M> = Vec<Result<Analysis<M>>>;

pub fn run(bench: &mut Bench, request: &BoardRequest, out: &mut Value) -> Result<()> {
    let method = if request.by_attractor { "attractor" } else { "minimax" };
    out.merge(record! { "game" => request.name, "method" => method, "depth" => request.depth });
    match &request.game {
        BoardGame::TicTacToe(setup) => unscored(bench, request, setup, out),
        BoardGame::Nim(setup) => unscored(bench, request, setup, out),
        BoardGame::Chomp(setup) => unscored(bench, request, setup, out),
        BoardGame::ConnectFour(setup) => connect_four(bench, request, setup, out),
    }
}

fn allowance(request: &BoardRequest, positions: usize) -> i64 {
    match request.each_move {
        Some(true) => i64::MAX,
        None if positions <= MOST_DRAWN => QUICK_WORK,
        _ => 0,
    }
}

fn analyse<B: Board>(
    bench: &Bench,
    request: &BoardRequest,
    setup: &Setup<B>,
) -> Result<(Analyses<B::Move>, Option<usize>)> {
    let positions: Vec<B::Position> = setup.positions.iter().map(|(_, position)| position.clone()).collect();
    if request.by_attractor {
        let unfolded = unfold(&setup.board, &positions, bench.control)?;
        return Ok((
            positions.iter().map(|position| Ok(unfolded.analyse(position))).collect(),
            Some(unfolded.positions.len()),
        ));
    }
    let allowance = allowance(request, positions.len());
    let search = |position| {
        bench.control.check().and_then(|()| {
            Minimax::new(&setup.board, request.depth).analyse(position, allowance, bench.control)
        })
    };
    Ok((positions.iter().map(search).collect(), None))
}

fn unscored<B: Board>(
    bench: &mut Bench,
    request: &BoardRequest,
    setup: &Setup<B>,
    out: &mut Value,
) -> Result<()> {
    let (analyses, count) = analyse(bench, request, setup)?;
    report(bench, request, setup, analyses, count, |_, _| None, out)
}

fn connect_four(
    bench: &mut Bench,
    request: &BoardRequest,
    setup: &Setup<ConnectFour>,
    out: &mut Value,
) -> Result<()> {
    let (game, control) = (&setup.board, bench.control);
    let played = |stones: &<ConnectFour as Rules>::Position| stones.all.count_ones();
    let task = control.task("Connect Four positions", 0);
    let (analyses, count) = if request.by_attractor || request.depth.is_some() {
        let (mut analyses, count) = analyse(bench, request, setup)?;
        // A win within the horizon is a short one, so its exact length is quickly found.
        for (analysis, (_, stones)) in analyses.iter_mut().zip(&setup.positions) {
            if let Ok(Analysis {
                value: value @ Assessment { outcome: Some(Outcome::Win | Outcome::Loss), plies: None, .. },
                ..
            }) = analysis
            {
                *value = FourSolver::new(game, 0)?.analyse(*stones, 0, control, &task)?.value;
            }
        }
        (analyses, count)
    } else {
        let allowance = allowance(request, setup.positions.len());
        // A table of its own makes each position's work the same on any number of threads.
        let solve = |stones| {
            FourSolver::new(game, game.size() - played(stones))?.analyse(*stones, allowance, control, &task)
        };
        (
            setup
                .positions
                .par_iter()
                .with_max_len(1)
                .map(|(_, stones)| control.check().and_then(|()| solve(stones)))
                .collect(),
            None,
        )
    };
    let score = |stones: &_, value: &Assessment| match value
        .outcome
        .filter(|_| (game.width, game.height) == (7, 6))?
    {
        Outcome::Draw => Some(0),
        outcome => Some((outcome as i32 - 1) * game.score_of_win(played(stones) + value.plies?)),
    };
    report(bench, request, setup, analyses, count, score, out)
}

fn move_value<B: Board>(choice: &B::Move) -> Value {
    match B::numbers(choice)[..] {
        [number] => number.into(),
        ref numbers => Value::list(numbers.iter().copied()),
    }
}

fn move_text<B: Board>(choice: &B::Move) -> String {
    B::numbers(choice).iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}

fn worth_text(value: &Assessment, score: Option<i32>) -> String {
    let length =
        value.plies.map_or(String::new(), |plies| format!(" after {}", prose::count(plies, "move", "moves")));
    match (value.outcome, value.heuristic) {
        (Some(outcome), _) => format!(
            "{}{length}{}",
            outcome.name(),
            score.map_or(String::new(), |score| format!(" (score {score})"))
        ),
        (None, Some(guess)) => format!("not proved (heuristic {guess:+})"),
        (None, None) => "not proved".to_owned(),
    }
}

fn report<B: Board>(
    bench: &mut Bench,
    request: &BoardRequest,
    setup: &Setup<B>,
    analyses: Analyses<B::Move>,
    count: Option<usize>,
    score: impl Fn(&B::Position, &Assessment) -> Option<i32>,
    out: &mut Value,
) -> Result<()> {
    let failure = analyses.iter().find_map(|analysis| analysis.as_ref().err().cloned());
    let mut analyses: Vec<Analysis<B::Move>> = analyses.into_iter().map_while(Result::ok).collect();
    for analysis in &mut analyses {
        analysis.best_moves.sort_by_key(B::numbers);
        analysis.moves.sort_by_key(|(choice, _)| B::numbers(choice));
    }
    let worth = |position: &B::Position, value: &Assessment| {
        record! { "outcome" => value.outcome.map(Outcome::name), "score" => score(position, value), "plies" => value.plies, "heuristic" => value.heuristic }
    };
    let results = setup.positions.iter().zip(&analyses).map(|((moves, position), analysis)| {
        let mut result = record! { "position" => moves };
        result.merge(worth(position, &analysis.value));
        result.put("best_moves", Value::set(analysis.best_moves.iter().map(move_value::<B>)));
        let valued = analysis.moves.iter().map(|(choice, value)| {
            let mut entry = record! { "move" => move_value::<B>(choice) };
            entry.merge(worth(position, value));
            entry
        });
        result.put("moves", Value::set(valued));
        result
    });
    out.merge(record! { "position_count" => count, "results" => Value::list(results) });
    let how = match (count, request.depth) {
        (Some(count), _) => format!("by the attractor on its {count} positions"),
        (_, Some(depth)) => format!("by minimax to depth {depth}"),
        _ => "by minimax".to_owned(),
    };
    bench.tell(&format!("Board: {}, {how}", request.name), |section| tell(section, setup, &analyses, &score));
    failure.map_or(Ok(()), Err)
}

fn tell<B: Board>(
    section: &mut Section,
    setup: &Setup<B>,
    analyses: &[Analysis<B::Move>],
    score: impl Fn(&B::Position, &Assessment) -> Option<i32>,
) {
    let solved = || setup.positions.iter().zip(analyses);
    let best =
        |analysis: &Analysis<B::Move>| prose::joined(analysis.best_moves.iter().map(move_text::<B>), " or ");
    if setup.positions.len() > MOST_DRAWN {
        let rows = solved().map(|((moves, position), found)| {
            vec![moves.clone(), worth_text(&found.value, score(position, &found.value)), best(found)]
        });
        return section.table(
            prose::strings(["position", "for the player to move", "best"]),
            rows,
            analyses.len(),
            MOST_TOLD,
        );
    }
    for ((_, position), analysis) in solved() {
        section.blocks.push(Block::Drawing(setup.board.draw(position)));
        let advice = if analysis.best_moves.is_empty() {
            String::new()
        } else {
            format!(" Best ({}): {}.", B::MOVE, best(analysis))
        };
        section.text(format!(
            "For the player to move: {}.{advice}",
            worth_text(&analysis.value, score(position, &analysis.value))
        ));
        // Moves of equal worth share a row.
        let mut groups = indexmap::IndexMap::<String, Vec<String>>::new();
        for (choice, value) in &analysis.moves {
            groups.entry(worth_text(value, score(position, value))).or_default().push(move_text::<B>(choice));
        }
        if !groups.is_empty() {
            let rows = groups
                .iter()
                .map(|(worth, moves)| vec![prose::joined(moves.iter().cloned(), " "), worth.clone()]);
            section.table(prose::strings([B::MOVE, "value"]), rows, groups.len(), MOST_TOLD);
        }
        if analysis.moves.len() < choices(&setup.board, position).map_or(0, |moves| moves.len()) {
            section.text("Not every move was valued; `each_move = true` waits for all of them.");
        }
    }
}
