//! Portraits on planes: the simplex of three strategies, the square of two roles, a phase plane, and the faces of a tetrahedron.

use super::marks::{self, Projection};
use super::solve::{Portrait, Sheet};
use crate::engines::portrait::Plane;
use crate::engines::portrait::phase::Window;
use crate::game::{FieldGame, Game};
use crate::math::float::largest;
use crate::models::common::axes::{frequency_axis, triangle};
use crate::report::chart::{Axis, Chart, ColourBar, Ink, Layer, Point, Side, States, Stroke, Swatch};
use crate::report::prose;

const SPEED_BANDS: usize = 8;

/// The starts that end alike.
pub struct Region {
    pub label: String,
    pub ink: Ink,
    pub outlines: Vec<Vec<Point>>,
}

/// An empty simplex, or with two roles an empty square.
fn frame(name: &'static str, title: &str, game: &Game) -> Chart {
    let Some(roles) = game.by_outcomes() else {
        return Chart { takes_starts: true, ..triangle(name, title, game.strategies()) };
    };
    let axis = |role: usize| {
        let (axis, name) = (frequency_axis(&roles.strategies[role][0]), prose::name(&roles.roles[role]));
        let whose = if game.columns().is_some() { format!("among {name}s") } else { format!("({name})") };
        Axis { label: format!("{} {whose}", axis.label), ..axis }
    };
    let mut chart = square(name, title, [0, 1].map(axis));
    chart.tell("Each point is a state of the two populations, one in each role.");
    Chart { states: Some(States::Square), takes_starts: true, ..chart }
}

fn square(name: &'static str, title: &str, [x, y]: [Axis; 2]) -> Chart {
    let mut chart = Chart { has_equal_units: true, ..Chart::new(name, title, x, y) };
    chart.line(Plane::Square.corners().iter().cycle().take(5).copied().collect(), Ink::Black, Stroke::Thin);
    chart
}

pub fn flow(title: &str, game: &Game, portrait: &Portrait, sheet: &Sheet) -> Chart {
    let mut chart = match (game, portrait.window) {
        (Game::Field(field), Some(window)) => phase_plane(title, field, window),
        _ => frame(if sheet.plane == Plane::Square { "square" } else { "simplex" }, title, game),
    };
    draw(&mut chart, portrait, &[(sheet, &|x| sheet.plane.place(x))]);
    // The marks are spaced in a unit square, and are only then stretched to the variables' ranges.
    if let Some(Window { axes: [(_, across), (_, up)], .. }) = portrait.window {
        for layer in &mut chart.layers {
            layer.stretch((across.0, up.0), (across.1 - across.0, up.1 - up.0));
        }
        for (_, (x, y)) in chart.tracks.iter_mut().flat_map(|track| &mut track.places) {
            (*x, *y) = (across.0 + *x * (across.1 - across.0), up.0 + *y * (up.1 - up.0));
        }
        chart.has_equal_units = across.1 - across.0 == up.1 - up.0;
    }
    chart
}

fn phase_plane(title: &str, field: &FieldGame, window: Window) -> Chart {
    let (n, stocks) = (field.strategies.len(), field.stock_names());
    let axis = |(k, (low, high)): (usize, (f64, f64))| match k.checked_sub(n) {
        Some(stock) => Axis::new(prose::name(&stocks[stock])).over(low, high),
        None => frequency_axis(&field.strategies[k]),
    };
    let mut chart = square("phase_plane", title, window.axes.map(axis));
    chart.tell(
        "The phase plane. Each point is a state of the whole system, which these two numbers describe.",
    );
    chart
}

/// The four faces, unfolded into a strip.
pub fn faces(title: &str, names: &[String], portrait: &Portrait, faces: &[Sheet]) -> Chart {
    let mut chart = Chart {
        has_equal_units: true,
        is_supplement: true,
        is_strip: true,
        ..Chart::picture("faces", title)
    };
    chart.tell("The four faces of the tetrahedron, unfolded. Each triangle holds the populations that lack one strategy, and its corners are the pure populations. Stability is judged with all four strategies, so a point that attracts within its face is unstable if the fourth can invade.");
    let height = Plane::SIMPLEX.corners()[2].1;
    let corner = move |k: usize| (k as f64 / 2.0, (k % 2) as f64 * height);
    for corners in [&[0, 1, 2, 3, 4, 5][..], &[0, 4], &[1, 5]] {
        chart.line(corners.iter().copied().map(corner).collect(), Ink::Black, Stroke::Thin);
    }
    for k in 0..6 {
        chart.strategy_label(corner(k), prose::name(&names[k % 4]), [Side::Below, Side::Above][k % 2], k % 4);
    }
    let projections = [0, 1, 2, 3].map(|face| {
        move |x: &[f64]| {
            (face..face + 3)
                .fold((0.0, 0.0), |sum, k| (sum.0 + x[k % 4] * corner(k).0, sum.1 + x[k % 4] * corner(k).1))
        }
    });
    let sheets: Vec<(&Sheet, Projection)> =
        faces.iter().zip(&projections).map(|(face, place)| (face, place as Projection)).collect();
    draw(&mut chart, portrait, &sheets);
    chart
}

/// Adds the flow to a `chart` that has only its frame.
fn draw(chart: &mut Chart, portrait: &Portrait, sheets: &[(&Sheet, Projection)]) {
    let frame = std::mem::take(&mut chart.layers);
    let is_shown = |x: &[f64]| sheets.iter().any(|(sheet, _)| sheet.plane.holds(x));
    marks::explain_rest_points(chart, portrait.rest_points.iter().filter(|point| is_shown(&point.x)));
    shade_by_speed(chart, sheets);
    for &(sheet, place) in sheets {
        marks::areas_at_rest(chart, portrait, place, |x| sheet.plane.holds(x));
        orbits(chart, sheet, place);
        separatrices(chart, sheet, place);
    }
    chart.layers.extend(frame);
    for &(sheet, place) in sheets {
        marks::edges(chart, &sheet.edges, place);
        marks::runs(chart, portrait, place, |x| sheet.plane.holds(x));
    }
    for &(sheet, place) in sheets {
        marks::rest_points(
            chart,
            portrait.rest_points.iter().filter(|point| sheet.plane.holds(&point.x)),
            place,
        );
    }
}

fn projected(line: &[Point], plane: Plane, place: Projection) -> Vec<Point> {
    line.iter().map(|&point| place(&plane.state(point))).collect()
}

fn shade_by_speed(chart: &mut Chart, sheets: &[(&Sheet, Projection)]) {
    let all = sheets.iter().filter_map(|(sheet, _)| sheet.sketch.speeds.as_ref());
    let fastest = largest(all.flat_map(|(_, speeds)| speeds).copied());
    if !fastest.is_finite() {
        return;
    }
    let inks: Vec<Ink> =
        (0..SPEED_BANDS).map(|band| Ink::Pale(band as f64 / (SPEED_BANDS - 1) as f64)).collect();
    for &(sheet, place) in sheets {
        let Some((mesh, speeds)) = &sheet.sketch.speeds else { continue };
        for (band, &ink) in inks.iter().enumerate() {
            let outlines = mesh.above(speeds, fastest * band as f64 / SPEED_BANDS as f64);
            let outlines = outlines.iter().map(|outline| projected(outline, sheet.plane, place)).collect();
            chart.layers.push(Layer::Area { outlines, ink });
        }
    }
    chart.colour_bar = Some(ColourBar { axis: Axis::new("speed of change").over(0.0, fastest), inks });
    chart.tell("The darker the background, the faster the population changes.");
}

fn orbits(chart: &mut Chart, sheet: &Sheet, place: Projection) {
    for orbit in &sheet.sketch.orbits {
        marks::orbit(chart, projected(orbit, sheet.plane, place), Ink::Grey, Stroke::Thin);
        chart.tell("The grey lines are orbits: the paths that a population follows over time.");
    }
    if !sheet.sketch.arrows.is_empty() {
        let arrows = sheet.sketch.arrows.iter().map(|(x, velocity)| (place(x), place(velocity))).collect();
        chart.layers.push(Layer::Arrows { arrows, ink: Ink::Grey });
        chart.tell("The grey arrows show which way a population moves, but not how fast.");
    }
}

fn separatrices(chart: &mut Chart, sheet: &Sheet, place: Projection) {
    for line in &sheet.sketch.separatrices {
        marks::orbit(chart, projected(line, sheet.plane, place), Ink::Black, Stroke::Dashed);
        chart.explain("separatrix", Swatch::Line(Stroke::Dashed), Ink::Black);
        chart.tell("A dashed separatrix runs into a saddle, and the orbits on its two sides leave the saddle in different directions.");
    }
}

/// Fills the plane by where each start ends.
pub fn basins(title: &str, game: &Game, portrait: &Portrait, sheet: &Sheet, regions: Vec<Region>) -> Chart {
    let (mut chart, place) = (frame("basins", title, game), &|x: &[f64]| sheet.plane.place(x));
    let frame = std::mem::take(&mut chart.layers);
    if regions.iter().all(|region| region.ink == Ink::Faint) {
        chart
            .tell("No basin of attraction is drawn, because the starts did not settle at a few common ends.");
    } else {
        chart.tell("Each coloured region is a basin of attraction: all the starts that end at the state named in the legend. The borders were found numerically from a mesh of starts, so a very thin basin can be missed.");
    }
    for Region { label, ink, outlines } in regions {
        chart.layers.push(Layer::Area { outlines, ink });
        chart.explain(label, Swatch::Area, ink);
    }
    marks::explain_rest_points(&mut chart, &portrait.rest_points);
    separatrices(&mut chart, sheet, place);
    chart.layers.extend(frame);
    marks::edges(&mut chart, &sheet.edges, place);
    marks::rest_points(&mut chart, &portrait.rest_points, place);
    chart
}
