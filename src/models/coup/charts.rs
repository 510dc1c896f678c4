//! The matchups and the advice as heat maps, the honesty of claims, and the bounds as they close in.

use super::labels::card_names;
use super::present_bluff::RAREST_CLAIM_SHOWN;
use super::solve::Output;
use crate::engines::coup::advice::Advice;
use crate::engines::coup::bluff::Move;
use crate::engines::coup::hidden::{Bounds, ByCard};
use crate::engines::coup::matchups::Matchups;
use crate::engines::coup::rules::{CARDS, Card};
use crate::engines::coup::tally::Tally;
use crate::math::Real;
use crate::models::common::bars;
use crate::named::Named;
use crate::report::chart::{Axis, Chart, ColourBar, Ink, Layer, Raster, Scale, Side, Stroke, Swatch};
use crate::report::prose;

const ONE_EQUILIBRIUM: &str = "The numbers are rounded, and another equilibrium may differ.";

pub fn all(title: &str, output: &Output) -> Vec<Chart> {
    match output {
        Output::Open(solution) => vec![matchups(title, &solution.matchups)],
        Output::Bluff(solution) => {
            let mut charts = vec![bounds(title, &solution.history)];
            if solution.has_converged {
                charts.extend(solution.advice.first().map(|advice| opening(title, advice)));
                charts.extend(replies(title, &solution.advice));
                charts.extend(claims(title, &solution.tally));
            }
            charts
        }
        Output::Unsolved => Vec::new(),
    }
}

/// Fills the chart with a column for each card, and with the `rows` from the top. A cell that is not a number is blank.
fn heat_map(mut chart: Chart, rows: &[(String, ByCard)], meaning: &str, show: fn(f64) -> String) -> Chart {
    // A raster's rows run upward.
    chart.x.scale = Scale::Names(card_names().to_vec());
    chart.y.scale = Scale::Names(rows.iter().rev().map(|row| row.0.clone()).collect());
    let chances: Vec<f64> = rows.iter().rev().flat_map(|row| row.1).collect();
    chart.layers.push(Layer::Raster(Raster {
        columns: CARDS,
        cells: (0..chances.len() as u8).collect(),
        inks: chances
            .iter()
            .map(|&chance| if chance.is_nan() { Ink::White } else { Ink::Shade(chance) })
            .collect(),
        corners: [(-0.5, -0.5), (CARDS as f64 - 0.5, rows.len() as f64 - 0.5)],
        values: chances.clone(),
    }));
    for (cell, chance) in chances.into_iter().enumerate() {
        let label = if chance.is_nan() { "-".to_owned() } else { show(chance) };
        chart.label(((cell % CARDS) as f64, (cell / CARDS) as f64), label, Side::Centre);
    }
    Chart { colour_bar: Some(ColourBar::shades(Axis::new(meaning).over(0.0, 1.0))), ..chart }
}

fn matchups(title: &str, matchups: &Matchups) -> Chart {
    let mut chart = Chart::new("matchups", title, Axis::new("second player"), Axis::new("first player"));
    chart.tell("The chance that the first player wins when both play perfectly, for each pair of last cards. The numbers are rounded.");
    let row = |first: Card| {
        (
            first.name().to_owned(),
            Card::ALL.map(|second| matchups.first_wins(first, second).map_or(f64::NAN, Real::float)),
        )
    };
    heat_map(chart, &Card::ALL.map(row), "chance that the first player wins", |chance| {
        prose::significant(chance, 3)
    })
}

fn advice_map(chart: Chart, rows: &[(String, ByCard)]) -> Chart {
    let mut chart = heat_map(chart, rows, "chance of the move", |chance| format!("{chance:.2}"));
    chart.tell(ONE_EQUILIBRIUM);
    Chart { is_supplement: true, ..chart }
}

fn opening(title: &str, advice: &Advice) -> Chart {
    let mut chart = Chart::new(
        "opening",
        format!("{title}: how to open"),
        Axis::new("the first player's card"),
        Axis::new(""),
    );
    chart.tell("Find your card below, and choose your first move at random with the chances in its column.");
    let rows: Vec<_> = advice.moves.iter().map(|&(choice, chances)| (choice.name(), chances)).collect();
    advice_map(chart, &rows)
}

/// The challenges and blocks that answer each first move.
fn replies(title: &str, advice: &[Advice]) -> Option<Chart> {
    let mut chart = Chart::new(
        "replies",
        format!("{title}: how to reply"),
        Axis::new("the second player's card"),
        Axis::new(""),
    );
    chart.tell("The chance with which the second player should challenge or block each first move. In all other cases the move is allowed.");
    let mut rows = Vec::new();
    for advice in advice {
        let [Move::Act(action)] = advice.history[..] else { continue };
        for &(reply, chances) in &advice.moves {
            let name = match reply {
                Move::Challenge => format!("challenge {}", action.name()),
                Move::Block(card) if action.blockers().len() > 1 => {
                    chart.tell("A steal can be blocked as the captain or as the ambassador.");
                    format!("block as {}", card.name())
                }
                Move::Block(_) => format!("block {}", action.name()),
                _ => continue,
            };
            if advice.is_rare() {
                chart.y.label = "* answers a rare opening".to_owned();
                chart.tell("A star marks a reply to a move with which the equilibrium hardly ever opens, so it may not be the best reply.");
            }
            rows.push((name + if advice.is_rare() { "*" } else { "" }, chances));
        }
    }
    (!rows.is_empty()).then(|| advice_map(chart, &rows))
}

fn claims(title: &str, tally: &Tally) -> Option<Chart> {
    let made = || tally.claims.iter().filter(|(_, claim)| claim.in_all.made >= RAREST_CLAIM_SHOWN);
    let names: Vec<String> = made()
        .map(|(choice, claim)| format!("{} ({})", choice.name(), prose::significant(claim.in_all.made, 2)))
        .collect();
    let shares: Vec<f64> = made().map(|(_, claim)| claim.in_all.honest_share()).collect();
    (!names.is_empty()).then(|| {
        let title = format!("{title}: how often a claim is true");
        let mut chart = bars::with_labels("claims", &title, &names, &shares, "share of the claims that are true", |_| Ink::Category(3), |_| None);
        chart.y.label = "move (uses per game)".to_owned();
        chart.tell("Each of these moves claims a card. Its bar shows how often, over the whole game, the player really holds that card.");
        chart.tell(ONE_EQUILIBRIUM);
        chart
    })
}

fn bounds(title: &str, history: &[Bounds]) -> Chart {
    let mut chart = Chart::new(
        "bounds",
        title,
        Axis { scale: Scale::Log10, ..Axis::new("iterations") },
        Axis::new("chance that the first player wins"),
    );
    chart.tell("The first player's chance of winning under perfect play lies between the two lines, which close in as the solver works.");
    // The bounds before the first iteration have no place on a logarithmic axis, unless the line needs them.
    let shown = if history.len() > 2 { &history[1..] } else { history };
    let mut add_line = |name: &str, ink: Ink, height: fn(&Bounds) -> f64| {
        let point = |bounds: &Bounds| (libm::log10(bounds.iterations.max(1) as f64), height(bounds));
        chart.line(shown.iter().map(point).collect(), ink, Stroke::Solid);
        chart.explain(name, Swatch::Line(Stroke::Solid), ink);
    };
    add_line("upper bound", Ink::Series(0), |bounds| bounds.upper);
    add_line("lower bound", Ink::Series(1), |bounds| bounds.lower);
    chart
}
