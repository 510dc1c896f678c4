//! Pictures of the state space: payoffs along the line of two strategies, and the flow on the simplex of three.

use super::analysis::Known;
use super::basins::Cloud;
use super::bench::Bench;
use super::dynamics::Finished;
use super::series::Path;
use super::timeline;
use crate::analysis::stability::Stability;
use crate::dynamics::{Model, Rule, Schedule};
use crate::error::Result;
use crate::game::{Game, MatrixGame};
use crate::math::float::exponentials;
use crate::math::rational::floats;
use crate::math::{Q, Real};
use crate::report::chart::{Axis, Chart, Ink, Layer, Marker, Point, Side, Stroke, Swatch};
use crate::report::prose;

const ARROW_ROWS: usize = 16;

pub struct Runs<'a> {
    pub paths: &'a [Path],
    pub finished: &'a [Finished],
    pub schedule: &'a Schedule,
}

/// A rest point of the dynamic that is drawn; its stability, if that was assessed.
pub struct Mark {
    pub x: Vec<f64>,
    pub stability: Option<Stability>,
}

pub fn mark(chart: &mut Chart, at: Point, stability: Option<Stability>) {
    let marker = match stability {
        Some(Stability::Stable) => Marker::Disc,
        Some(Stability::Unstable) => Marker::Ring,
        Some(Stability::Neutral) => Marker::Target,
        Some(Stability::Undecided) | None => Marker::Diamond,
    };
    chart.markers(vec![at], Ink::Black, marker);
    chart.explain(stability.map_or("rest point", Stability::name), Swatch::Marker(marker), Ink::Black);
}

pub fn draw(
    bench: &mut Bench,
    game: &Game,
    model: &Model,
    known: &Known,
    runs: Option<&Runs>,
    cloud: Option<&Cloud>,
) -> Result<()> {
    if !bench.with_charts {
        return Ok(());
    }
    if let Some(runs) = runs {
        bench.draw(|document| timeline::chart(document, game, model, known, runs));
    }
    if let (Game::Matrix(game), None) = (game, runs)
        && bench.document.style.log_y
        && !(game.strategies.len() == 2 && game.payoffs.entries().iter().all(Q::is_above_zero))
    {
        bench.document.style.log_y = false;
        bench.warn("`log_y` was not applied: the first chart has no positive values to show so; add [dynamics] for frequencies");
    }
    let is_assessed = matches!(model.rule, Rule::Replicator);
    let exact = known.rest_points.iter().filter(|_| model.rule.is_imitative());
    let marks: Vec<Mark> = exact
        .map(|found| Mark {
            x: floats(&found.point.x),
            stability: is_assessed.then_some(found.linearisation.stability),
        })
        .collect();
    match (game, game.strategies().len()) {
        (Game::Matrix(game), 2) => bench.draw(|document| payoff_lines(&document.title, game, &marks)),
        (Game::Matrix(_) | Game::Group(_), 3) => {
            bench.draw(|document| simplex(&document.title, game, model, known, &marks, runs))
        }
        _ => {}
    }
    if let (Some(cloud), 3, None) = (cloud, game.strategies().len(), game.columns()) {
        bench.draw(|document| {
            with_basins(triangle("basins", &document.title, game.strategies()), cloud, &marks, in_triangle)
        });
    }
    Ok(())
}

/// Colours each random start by where it ends.
fn with_basins(mut chart: Chart, cloud: &Cloud, marks: &[Mark], project: fn(&[f64]) -> Point) -> Chart {
    for basin in (0..cloud.labels.len()).map(Some).chain([None]) {
        let points: Vec<Point> =
            cloud.starts.iter().filter(|start| start.1 == basin).map(|start| project(&start.0)).collect();
        let (label, ink) =
            basin.map_or(("elsewhere", Ink::Grey), |index| (&cloud.labels[index], Ink::Series(index)));
        if !points.is_empty() {
            chart.markers(points, ink, Marker::Dot);
            chart.explain(label, Swatch::Area, ink);
        }
    }
    marks.iter().for_each(|found| mark(&mut chart, project(&found.x), found.stability));
    chart
}

fn payoff_lines(title: &str, game: &MatrixGame, marks: &[Mark]) -> Chart {
    let (names, a) = (&game.strategies, &game.payoffs);
    let across = Axis::new(format!("frequency of {}", prose::name(&names[0]))).over(0.0, 1.0);
    let mut chart = Chart::new("payoffs", title, across, Axis::new("payoff"));
    let payoff = |i: usize, q: f64| a[(i, 0)].float() * q + a[(i, 1)].float() * (1.0 - q);
    for i in 0..2 {
        chart.line(vec![(0.0, payoff(i, 0.0)), (1.0, payoff(i, 1.0))], Ink::Series(i), Stroke::Solid);
        chart.explain(&names[i], Swatch::Line(Stroke::Solid), Ink::Series(i));
    }
    let (gain, loss) = (&a[(0, 1)] - &a[(1, 1)], &a[(1, 0)] - &a[(0, 0)]);
    if (&gain * &loss).is_above_zero() {
        let crossing: Q = &gain / (&gain + loss);
        chart.layers.push(Layer::Moment {
            x: crossing.float(),
            label: format!("q\u{2091} = {}", prose::exact(&crossing)),
        });
    }
    for Mark { x, stability } in marks {
        mark(&mut chart, (x[0], x[0] * payoff(0, x[0]) + x[1] * payoff(1, x[0])), *stability);
    }
    chart
}

/// A state, or a direction, of three strategies in the plane: the first at the left, the third on top.
pub fn in_triangle(x: &[f64]) -> Point {
    (x[1] + x[2] / 2.0, x[2] * 0.75f64.sqrt())
}

pub fn triangle(name: &'static str, title: &str, names: &[String]) -> Chart {
    let mut chart = Chart { has_equal_units: true, ..Chart::picture(name, title) };
    let corners =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].map(|x| in_triangle(&x));
    chart.line(corners.to_vec(), Ink::Black, Stroke::Thin);
    for ((corner, name), side) in corners.into_iter().zip(names).zip([Side::Below, Side::Below, Side::Above])
    {
        chart.label(corner, prose::name(name), side);
    }
    chart
}

/// Draws each run from a cross at its start.
pub fn trajectories(chart: &mut Chart, runs: Option<&Runs>, project: impl Fn(&[f64]) -> Point) {
    for (index, path) in runs.iter().flat_map(|runs| runs.paths).enumerate() {
        let points: Vec<Point> = path.points.iter().map(|(_, logs)| project(&exponentials(logs))).collect();
        let start = points[..1].to_vec();
        chart.line(points, Ink::Series(index), Stroke::Solid);
        chart.markers(start, Ink::Series(index), Marker::Cross);
        chart.explain("start", Swatch::Marker(Marker::Cross), Ink::Black);
    }
}

fn simplex(
    title: &str,
    game: &Game,
    model: &Model,
    known: &Known,
    marks: &[Mark],
    runs: Option<&Runs>,
) -> Chart {
    let mut chart = triangle("simplex", title, game.strategies());
    let grid = (0..ARROW_ROWS).flat_map(|i| (0..ARROW_ROWS - i).map(move |j| [i, j, ARROW_ROWS - 1 - i - j]));
    let states = grid.map(|counts| counts.map(|count| (count as f64 + 0.5) / (ARROW_ROWS as f64 + 0.5)));
    let arrows = states.map(|x| (in_triangle(&x), in_triangle(&model.flow.velocity(&x))));
    let arrows = arrows.filter(|(_, (dx, dy))| dx.abs() + dy.abs() > 1e-14).collect();
    chart.layers.push(Layer::Arrows { arrows, ink: Ink::Grey });
    for vertices in known.continua.iter().filter(|_| model.rule.is_imitative()) {
        let corners = vertices
            .iter()
            .chain(&vertices[..1])
            .map(|&k| in_triangle(&floats(&known.rest_points[k].point.x)));
        chart.line(corners.collect(), Ink::Black, Stroke::Bold);
        chart.explain("rest points", Swatch::Line(Stroke::Bold), Ink::Black);
    }
    trajectories(&mut chart, runs, in_triangle);
    marks.iter().for_each(|found| mark(&mut chart, in_triangle(&found.x), found.stability));
    chart
}
