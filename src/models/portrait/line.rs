//! The charts of two strategies: their payoffs, and the phase line.

use super::marks;
use super::solve::{Nature, Portrait, RestPoint};
use crate::engines::portrait::line::{PhaseLine, mean_payoff};
use crate::game::Game;
use crate::math::{Q, Real};
use crate::models::common::axes::{frequency_axis, short_number};
use crate::report::chart::{Axis, Chart, Ink, Layer, States, Stroke, Swatch};
use crate::report::prose;
use crate::sorting::Sorting;

/// One mean payoff is higher than another if it leads by this much, relative to the range of the mean payoff.
const CLEAR_LEAD: f64 = 1e-6;
/// One in this many payoffs at each end may be cut off, if they make the range this many times as wide.
const OUTLYING: usize = 12;
const FLATTENING: f64 = 8.0;

/// The main chart comes first.
pub fn charts(title: &str, game: &Game, portrait: &Portrait, line: &PhaseLine) -> Vec<Chart> {
    let payoffs = payoffs(title, game, portrait, line);
    let phase_line = |name| phase_line(name, title, &game.strategies()[0], portrait, line);
    match game {
        Game::Group(_) => vec![phase_line("gradient"), Chart { is_supplement: true, ..payoffs }],
        _ => vec![payoffs, Chart { is_supplement: true, ..phase_line("phase_line") }],
    }
}

fn over_frequency(name: &'static str, title: &str, strategy: &str, quantity: &str) -> Chart {
    let chart = Chart::new(name, title, frequency_axis(strategy), Axis::new(quantity));
    Chart { states: Some(States::Line), takes_starts: true, ..chart }
}

fn phase_line(
    name: &'static str,
    title: &str,
    strategy: &str,
    portrait: &Portrait,
    line: &PhaseLine,
) -> Chart {
    let change = if portrait.is_discrete { "change in one generation" } else { "rate of change" };
    let mut chart = over_frequency(name, title, strategy, change);
    let strategy = prose::name(strategy);
    chart.needs_linear_y = true;
    chart.tell(format!(
        "The phase line. The curve shows how fast the frequency of {strategy} changes in each population: it rises where the curve is above zero, and falls where it is below, as the arrows show."
    ));
    chart.line(line.changes.clone(), Ink::Series(0), Stroke::Solid);
    chart.line(vec![(0.0, 0.0), (1.0, 0.0)], Ink::Black, Stroke::Thin);
    let heads = line.arrows().map(|(share, sense)| ((share, 0.0), (sense, 0.0))).collect();
    chart.layers.push(Layer::Heads { heads, ink: Ink::Black, stroke: Stroke::Solid });
    marks::rest_points(&mut chart, &portrait.rest_points, &|x| (x[0], 0.0));
    marks::tracks(&mut chart, portrait, &|x| (x[0], 0.0), |_| true);
    marks::explain_rest_points(&mut chart, &portrait.rest_points);
    chart
}

fn payoffs(title: &str, game: &Game, portrait: &Portrait, line: &PhaseLine) -> Chart {
    let names = game.strategies();
    let mut chart = over_frequency("payoffs", title, &names[0], "payoff");
    chart.needs_linear_y = !line.payoffs.iter().flat_map(|point| point.1).all(|payoff| payoff > 0.0);
    chart.tell(format!(
        "What each strategy earns, as the frequency of {} varies. The thin curve is the mean payoff of the whole population.",
        prose::name(&names[0])
    ));
    for i in 0..2 {
        chart.line(
            line.payoffs.iter().map(|(share, both)| (*share, both[i])).collect(),
            Ink::Series(i),
            Stroke::Solid,
        );
        chart.explain(&names[i], Swatch::Line(Stroke::Solid), Ink::Series(i));
    }
    let means: Vec<_> = line.payoffs.iter().map(|&(share, both)| (share, mean_payoff(share, both))).collect();
    chart.line(means.clone(), Ink::Black, Stroke::Thin);
    chart.explain("mean payoff", Swatch::Line(Stroke::Thin), Ink::Black);
    if matches!(game, Game::Field(_)) {
        chart.y.range = range_without_poles(line);
    }
    if let Some(crossing) = crossing(game) {
        let shown = prose::exact(&crossing);
        chart.tell(format!("Both earn the same at the frequency q\u{2091} = {shown}."));
        chart.layers.push(Layer::Moment { x: crossing.float(), label: format!("q\u{2091} = {shown}") });
    }
    marks::rest_points(&mut chart, &portrait.rest_points, &|x| (x[0], line.curves.mean_at(x[0])));
    marks::explain_rest_points(&mut chart, &portrait.rest_points);
    let range = means.iter().map(|point| (point.1 - means[0].1).abs()).fold(0.0, f64::max);
    compare_with_the_pure(&mut chart, names, portrait, line, CLEAR_LEAD * range);
    chart
}

/// The range of most of the payoffs, if a few are so far outside it that they would flatten the rest.
fn range_without_poles(line: &PhaseLine) -> Option<(f64, f64)> {
    let mut all: Vec<f64> =
        line.payoffs.iter().flat_map(|point| point.1).filter(|payoff| payoff.is_finite()).collect();
    all.order_by(f64::total_cmp);
    let (least, most, left_out) = (*all.first()?, *all.last()?, all.len() / OUTLYING);
    let (low, high) = (all[left_out], all[all.len() - 1 - left_out]);
    let margin = (high - low) / 4.0;
    (margin > 0.0 && most - least > FLATTENING * (high - low))
        .then(|| (least.max(low - margin), most.min(high + margin)))
}

/// Where the two straight lines of a matrix game cross, if they do so inside.
fn crossing(game: &Game) -> Option<Q> {
    let Game::Matrix(game) = game else { return None };
    let a = &game.payoffs;
    let (gain, loss) = (&a[(0, 1)] - &a[(1, 1)], &a[(1, 0)] - &a[(0, 0)]);
    (&gain * &loss).is_above_zero().then(|| &gain / (&gain + loss))
}

/// Points out a pure population that would do better than the only stable state.
fn compare_with_the_pure(
    chart: &mut Chart,
    names: &[String],
    portrait: &Portrait,
    line: &PhaseLine,
    margin: f64,
) {
    let mut stable = portrait.rest_points.iter().filter(|point| point.nature <= Nature::Stable);
    let (Some(only), None) = (stable.next(), stable.next()) else { return };
    let (at_rest, pure) =
        (line.curves.mean_at(only.x[0]), [1.0, 0.0].map(|share| line.curves.mean_at(share)));
    let best = usize::from(pure[1] > pure[0]);
    let is_invaded = |point: &RestPoint| point.x[best] == 1.0 && point.nature == Nature::Unstable;
    if pure[best] > at_rest + margin && portrait.rest_points.iter().any(is_invaded) {
        let (name, state) =
            (prose::name(&names[best]), if only.nature == Nature::Ess { "ESS" } else { "stable state" });
        chart.tell(format!(
            "A population of {name} alone would earn more on average than one at the {state}, but it is not stable: selection does not maximise the mean payoff."
        ));
        for (y, whose) in [(pure[best], format!("all {name}")), (at_rest, state.to_owned())] {
            let label = format!("{whose}: {}", short_number(y));
            chart.layers.insert(0, Layer::Level { y, label, ink: Ink::Grey });
        }
    }
}
