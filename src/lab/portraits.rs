//! Pictures of the state space: the line of two strategies, the simplex of three, and the square of two roles.

use super::basins::Cloud;
use super::bench::Bench;
use super::known::{Known, Mark};
use super::marks;
use super::runs::Runs;
use super::timeline;
use crate::analysis::stability::Stability;
use crate::dynamics::Model;
use crate::error::Result;
use crate::game::{Game, MatrixGame, TwoRoleGame};
use crate::math::float::{evenly, exponentials};
use crate::math::rational::floats;
use crate::math::{Q, Real};
use crate::report::chart::{Axis, Chart, Ink, Layer, Marker, Point, Side, Stroke, Swatch};
use crate::report::prose;

const ARROW_ROWS: usize = 16;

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
        && bench.document.charts.is_empty()
        && !(game.strategies.len() == 2 && game.payoffs.entries().iter().all(Q::is_above_zero))
    {
        bench.document.style.log_y = false;
        bench.warn("`log_y` was not applied: the first chart has no positive values to show so; add [dynamics] for frequencies");
    }
    let shape = (game.strategies().len(), game.columns().map(|columns| columns.len()));
    if !matches!(shape, (2 | 3, None) | (2, Some(2))) {
        return Ok(());
    }
    let ends = runs.iter().flat_map(|runs| runs.finished).map(|run| exponentials(&run.end.logs)).collect();
    let marks = marks::of_portrait(game, model, known, ends, bench.control)?;
    if let Some(section) = bench.document.sections.last_mut().filter(|_| model.rule.has_own_rest_points()) {
        section.text("The rest points in the chart were searched for numerically, so some may be missing.");
    }
    bench.draw(|document| match (game, shape.0) {
        (Game::TwoRoles(game), _) => {
            square(unit_square("square", &document.title, game), model, &marks, runs)
        }
        (Game::Matrix(game), 2) => payoff_lines(&document.title, game, &marks),
        (_, 2) => gradient(&document.title, game, model, &marks),
        _ => simplex(&document.title, game, model, known, &marks, runs),
    });
    match (cloud, game, shape.0) {
        (Some(cloud), Game::TwoRoles(game), _) => bench.draw(|document| {
            with_basins(unit_square("basins", &document.title, game), cloud, &marks, in_square)
        }),
        (Some(cloud), _, 3) => bench.draw(|document| {
            with_basins(triangle("basins", &document.title, game.strategies()), cloud, &marks, in_triangle)
        }),
        _ => {}
    }
    Ok(())
}

pub fn frequency_axis(name: &str) -> Axis {
    Axis::new(format!("frequency of {}", prose::name(name))).over(0.0, 1.0)
}

fn gradient(title: &str, game: &Game, model: &Model, marks: &[Mark]) -> Chart {
    let mut chart =
        Chart::new("gradient", title, frequency_axis(&game.strategies()[0]), Axis::new("selection gradient"));
    chart.line(vec![(0.0, 0.0), (1.0, 0.0)], Ink::Grey, Stroke::Thin);
    let speed = |q: f64| (q, model.flow.velocity(&[q, 1.0 - q])[0] * model.pace);
    chart.line(evenly(0.0, 1.0, 801).map(speed).collect(), Ink::Series(0), Stroke::Solid);
    marks.iter().for_each(|found| mark(&mut chart, (found.x[0], 0.0), found.stability));
    chart
}

/// A state, or a direction, of two populations of two strategies.
fn in_square(x: &[f64]) -> Point {
    (x[0], x[2])
}

fn unit_square(name: &'static str, title: &str, game: &TwoRoleGame) -> Chart {
    let axis = |role: &str, name: &str| Axis {
        label: format!("{role}: {}", frequency_axis(name).label),
        ..frequency_axis(name)
    };
    Chart {
        has_equal_units: true,
        ..Chart::new(name, title, axis("rows", &game.rows[0]), axis("columns", &game.columns[0]))
    }
}

/// Adds the direction of the flow at each of the `states` where it moves.
fn flow_arrows(
    chart: &mut Chart,
    model: &Model,
    states: impl Iterator<Item = Vec<f64>>,
    project: fn(&[f64]) -> Point,
) {
    let arrows = states.map(|x| (project(&x), project(&model.flow.velocity(&x))));
    chart.layers.push(Layer::Arrows {
        arrows: arrows.filter(|(_, (dx, dy))| dx.abs() + dy.abs() > 1e-14).collect(),
        ink: Ink::Grey,
    });
}

fn square(mut chart: Chart, model: &Model, marks: &[Mark], runs: Option<&Runs>) -> Chart {
    let shares = || (0..ARROW_ROWS).map(|k| (k as f64 + 0.5) / ARROW_ROWS as f64);
    flow_arrows(
        &mut chart,
        model,
        shares().flat_map(|p| shares().map(move |q| vec![p, 1.0 - p, q, 1.0 - q])),
        in_square,
    );
    trajectories(&mut chart, runs, in_square);
    marks.iter().for_each(|found| mark(&mut chart, in_square(&found.x), found.stability));
    chart
}

/// Colours each random start by where it ends.
fn with_basins(mut chart: Chart, cloud: &Cloud, marks: &[Mark], project: fn(&[f64]) -> Point) -> Chart {
    for basin in (0..cloud.labels.len()).map(Some).chain([None]) {
        let points: Vec<Point> =
            cloud.starts.iter().filter(|start| start.1 == basin).map(|start| project(&start.0)).collect();
        let (label, ink) = basin.map_or(("unsettled or elsewhere", Ink::Grey), |index| {
            (&cloud.labels[index], Ink::Series(index))
        });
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

    let mut chart = Chart::new("payoffs", title, frequency_axis(&names[0]), Axis::new("payoff"));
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
    flow_arrows(&mut chart, model, states.map(Vec::from), in_triangle);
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
