//! The chart `sweep`: results against one parameter, with a curve for each value of another.

use super::parts::{MOST_MARKERS, Stretch, View, axis_of, close_panel, heights, thinned};
use crate::report::chart::{Axis, Chart, Ink, Layer, Marker, Point, Stroke, Swatch};
use crate::report::prose;
use crate::run::sweep::labels::{Quantity, shared_label};
use crate::run::sweep::layout::CURVES;
use crate::sorting::Sorting;

/// A value of the parameter that has `lines`, or else the whole of a panel.
struct Curve<'a> {
    stretch: Stretch<'a>,
    /// The label and the colour of that value.
    key: Option<(String, Ink)>,
}

pub fn chart(title: &str, view: View, across: usize) -> Chart {
    let (all, parameter) = (&view.totals.quantities, &view.grid.axes[across]);
    let has_results = all.iter().any(|quantity| !quantity.is_reference);
    let (references, results): (Vec<&Quantity>, Vec<_>) =
        all.iter().partition(|quantity| has_results && quantity.is_reference);
    let label = match &results[..] {
        // The user's own name for it stands in the legend.
        [only] if !references.is_empty() && view.layout.lines.is_none() => only.standard_label.clone(),
        [only] => view.label(only).to_owned(),
        several => shared_label(several).unwrap_or_else(|| "value".to_owned()),
    };
    let mut chart = Chart::new(CURVES, title, axis_of(parameter), Axis::new(label));
    let words = prose::listed(results.iter().map(|quantity| quantity.phrase.clone()), "and");
    let curves = if results.len() > 1 || view.layout.lines.is_some() { "curves show" } else { "curve shows" };
    chart.tell(format!("The {curves} {words}, for each value of {} in the sweep.", parameter.name));
    if let Some(lines) = view.layout.lines {
        chart.tell(format!("Each colour is for one value of {}.", view.grid.axes[lines].name));
    }
    view.tell_panels(&mut chart);
    // Colours can tell either the values of a parameter or the results apart, so with both, each result has a panel.
    let groups: Vec<&[&Quantity]> =
        results.chunks(if view.layout.lines.is_some() { 1 } else { results.len() }).collect();
    for group in &groups {
        for (first, heading) in view.layout.panel_starts(view.grid) {
            let curves = curves_from(view, across, first);
            for (index, reference) in references.iter().enumerate() {
                draw_reference(&mut chart, view, &curves, reference, index);
            }
            for (index, quantity) in group.iter().enumerate() {
                for Curve { stretch, key } in &curves {
                    let ink = key.as_ref().map_or_else(|| ink_of(view, group, index), |key| key.1);
                    let own_label = (all.len() > 1).then(|| view.label(quantity));
                    if let Some(label) = key.as_ref().map(|key| &*key.0).or(own_label) {
                        chart.explain(label, Swatch::Line(Stroke::Solid), ink);
                    }
                    draw(&mut chart, view, stretch, quantity, ink);
                }
            }
            close_panel(&mut chart, [if groups.len() > 1 { view.label(group[0]) } else { "" }, &heading]);
        }
    }
    // The curves come first in the legend, and then what is drawn with them.
    chart.legend.order_by_key(|entry| entry.swatch != Swatch::Line(Stroke::Solid));
    chart
}

fn curves_from(view: View<'_>, across: usize, first: u64) -> Vec<Curve<'_>> {
    let Some(lines) = view.layout.lines else {
        return vec![Curve { stretch: view.stretch(across, first), key: None }];
    };
    let (axis, starts) = (&view.grid.axes[lines], view.layout.along(view.grid, lines, first));
    let curve = |(index, start): (u64, u64)| {
        let ink = Ink::Curve { index: index as usize, count: axis.count() as usize };
        Curve { stretch: view.stretch(across, start), key: Some((axis.setting(index), ink)) }
    };
    starts.map(curve).collect()
}

/// Results that are each about another strategy have the colours of those.
fn ink_of(view: View, group: &[&Quantity], index: usize) -> Ink {
    let is_distinct =
        |k: usize| group[k].place.is_some() && group[..k].iter().all(|other| other.place != group[k].place);
    match (group[index], group.len()) {
        (&Quantity { place: Some(place), .. }, count) if (0..count).all(is_distinct) => Ink::Series(place),
        (only, 1) if only.strategy.is_some() && only.strategy == view.totals.first_strategy => Ink::Series(0),
        (_, 1) => Ink::Black,
        (_, count) => Ink::Curve { index, count },
    }
}

/// A line in the ink of each curve, or a single one in the `shared` ink if all are alike.
fn draw_once_if_alike(chart: &mut Chart, lines: Vec<(Vec<Point>, Option<Ink>)>, shared: Ink, stroke: Stroke) {
    let is_alike =
        |line: &[Point]| line.iter().zip(&lines[0].0).all(|(a, b)| a == b || a.1.is_nan() && b.1.is_nan());
    let is_shared = lines.iter().all(|line| is_alike(&line.0));
    for (line, ink) in lines.iter().take(if is_shared { 1 } else { lines.len() }) {
        chart.line(line.clone(), ink.filter(|_| !is_shared).unwrap_or(shared), stroke);
    }
}

fn draw_reference(chart: &mut Chart, view: View, curves: &[Curve], reference: &Quantity, index: usize) {
    let ink = [Ink::Grey, Ink::Black].get(index).copied().unwrap_or(Ink::Category(index));
    let line = |curve: &Curve| {
        (
            heights(&curve.stretch, |sample| sample.reading(reference.plot).value),
            curve.key.as_ref().map(|key| key.1),
        )
    };
    // Where the colours stand for a parameter, only the stroke can tell the references apart.
    let stroke = if curves.len() > 1 {
        [Stroke::Dashed, Stroke::Thin, Stroke::Hollow][index % 3]
    } else {
        Stroke::Dashed
    };
    draw_once_if_alike(chart, curves.iter().map(line).collect(), ink, stroke);
    chart.explain(view.label(reference), Swatch::Line(stroke), ink);
    chart.tell(format!("For comparison, the chart also shows {}.", reference.phrase));
}

fn draw(chart: &mut Chart, view: View, stretch: &Stretch, quantity: &Quantity, ink: Ink) {
    let is_alone = view.layout.lines.is_none() && view.totals.quantities.len() == 1;
    let readings =
        || stretch.iter().filter_map(|(x, sample)| Some((*x, sample.as_ref()?.reading(quantity.plot))));
    if readings().any(|(_, reading)| reading.neutral.is_some()) {
        chart.line(
            heights(stretch, |sample| sample.reading(quantity.plot).neutral),
            Ink::Faint,
            Stroke::Dashed,
        );
        chart.explain("without selection", Swatch::Line(Stroke::Dashed), Ink::Faint);
        chart.tell(match quantity.is_formula {
            true => "The faint dashed line is the value that it would have without selection.",
            false => "Above the faint dashed line, the invader does better than it would by chance alone.",
        });
    }
    let mut bars = Vec::new();
    for (x, reading) in thinned(readings().collect()) {
        let by_error = reading.value.zip(reading.standard_error).filter(|(_, error)| *error > 0.0);
        let (ends, meaning) = match (reading.interval, by_error) {
            (Some(interval), _) => (interval, "95% confidence interval"),
            (_, Some((value, error))) => {
                ([value - 2.0 * error, value + 2.0 * error], "\u{b1} 2 standard errors")
            }
            _ => continue,
        };
        bars.push(ends.map(|end| (x, end)));
        chart.explain(meaning, Swatch::ErrorBar, Ink::Grey);
    }
    let has_bars = !bars.is_empty();
    if view.grid.repeats > 1 {
        chart.tell(format!("Each value is the mean of {} repeats.", view.grid.repeats));
    }
    if has_bars {
        chart.layers.push(Layer::ErrorBars { bars, ink: if is_alone { Ink::Grey } else { ink } });
        chart.tell("The values were sampled, and the upright bars show how uncertain they are.");
    } else if view.grid.repeats == 1
        && readings().any(|(_, reading)| reading.is_sampled && reading.standard_error.is_none())
    {
        chart.tell(
            "Where sampled values have no bars, `repeats` under [sweep] would show how uncertain they are.",
        );
    }
    let points = heights(stretch, |sample| sample.reading(quantity.plot).value);
    let lowest = points.iter().map(|point| point.1).fold(f64::INFINITY, f64::min);
    chart.line(points.clone(), ink, Stroke::Solid);
    if points.len() <= MOST_MARKERS / if view.layout.panels.is_empty() { 1 } else { 4 } {
        // A disc would hide a short error bar, or another curve.
        let has_room = is_alone && !has_bars && view.layout.panels.is_empty();
        chart.markers(points, ink, if has_room { Marker::Disc } else { Marker::Bead });
    }
    view.mark_failures(chart, stretch, |sample| {
        sample.reading(quantity.plot).value.filter(|_| !is_alone).unwrap_or(lowest)
    });
}
