//! A number for each strategy or outcome, as horizontal bars.

use super::axes::short_number;
use crate::report::chart::{Axis, Chart, Ink, Layer, Scale, Side, Stroke, Swatch};
use crate::report::prose;
use crate::sorting::Sorting;

const MOST_BARS: usize = 20;
/// Half the thickness of a bar, in the distance from one to the next.
const HALF: f64 = 0.34;
/// Beyond the longest bar, as a share of the axis.
const ROOM_FOR_NUMBERS: f64 = 0.15;

/// The `values` are for the `names` in turn. The largest comes on top.
pub fn chart(
    name: &'static str,
    title: &str,
    names: &[String],
    values: &[f64],
    label: &str,
    ink: fn(usize) -> Ink,
) -> Chart {
    let labels: Vec<String> = names.iter().map(|name| prose::name(name)).collect();
    with_labels(name, title, &labels, values, label, ink, |_| None)
}

/// The same for `names` that are ready to show, with an error bar on each value that has an `interval`.
pub fn with_labels(
    name: &'static str,
    title: &str,
    names: &[String],
    values: &[f64],
    label: &str,
    ink: impl Fn(usize) -> Ink,
    interval: impl Fn(usize) -> Option<[f64; 2]>,
) -> Chart {
    let reach = |i: usize| interval(i).unwrap_or([values[i]; 2]);
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.order_by(|&i, &j| values[j].total_cmp(&values[i]));
    order.truncate(MOST_BARS);
    order.reverse();
    let scale = Scale::Names(order.iter().map(|&i| names[i].clone()).collect());
    let mut chart = Chart::new(name, title, Axis::new(label), Axis { scale, ..Axis::new("") });
    chart.is_supplement = true;
    for (place, &i) in order.iter().enumerate() {
        let (low, high) = (place as f64 - HALF, place as f64 + HALF);
        chart.area(vec![(0.0, low), (values[i], low), (values[i], high), (0.0, high)], ink(i));
        let middle = place as f64;
        if let Some(ends) = interval(i) {
            chart
                .layers
                .push(Layer::ErrorBars { bars: vec![ends.map(|end| (end, middle))], ink: Ink::Black });
            chart.explain("95% confidence interval", Swatch::ErrorBar, Ink::Black);
        }
        let (end, side) =
            if values[i] < 0.0 { (reach(i)[0], Side::Left) } else { (reach(i)[1], Side::Right) };
        chart.label((end, middle), short_number(values[i]), side);
    }
    let (least, greatest) =
        order.iter().fold((0.0, 0.0), |ends, &i| (reach(i)[0].min(ends.0), reach(i)[1].max(ends.1)));
    let pad = |end: f64| if end == 0.0 { 0.0 } else { ROOM_FOR_NUMBERS * (greatest - least) };
    chart.x.range = Some((least - pad(least), greatest + pad(greatest)));
    chart.line(vec![(0.0, -0.5), (0.0, order.len() as f64 - 0.5)], Ink::Black, Stroke::Thin);
    if order.len() < names.len() {
        chart.y.label = format!("the top {MOST_BARS} of {}", names.len());
    }
    chart
}
