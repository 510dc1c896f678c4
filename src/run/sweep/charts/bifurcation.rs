//! The bifurcation diagram: the rest points against one parameter.

use super::parts::{Stretch, View, axis_of, close_panel, heights, thinned};
use crate::engines::adaptive::Class;
use crate::engines::analysis::stability::Stability;
use crate::models::common::axes::frequency_axis;
use crate::models::common::plotted::class_label;
use crate::report::chart::{Axis, Chart, Ink, Marker, Point, Stroke, Swatch};
use crate::run::sweep::layout::BIFURCATION;
use crate::run::sweep::sample::Branch;
use crate::sorting::Sorting;

/// Lines, each with its first point, the stable ones last. A rest point continues one of the sample before if they
/// have the same support and stability, and each is the nearest such to the other.
fn joined_branches<'a>(stretch: &Stretch<'a>) -> Vec<(&'a Branch, Vec<Point>)> {
    let nearest = |to: &Branch, among: &[Branch]| {
        let alike = (0..among.len()).filter(|&k| {
            (&among[k].support, &among[k].stability, &among[k].class)
                == (&to.support, &to.stability, &to.class)
        });
        alike.min_by(|&a, &b| {
            (among[a].height - to.height).abs().total_cmp(&(among[b].height - to.height).abs())
        })
    };
    let mut lines: Vec<(&Branch, Vec<Point>)> = Vec::new();
    let (mut before, mut lines_before): (&[Branch], Vec<usize>) = (&[], Vec::new());
    for (x, sample) in stretch {
        let branches = sample.map_or(&[][..], |sample| &sample.branches);
        let mut lines_here = Vec::new();
        for (k, branch) in branches.iter().enumerate() {
            let line = match nearest(branch, before) {
                Some(j) if nearest(&before[j], branches) == Some(k) => lines_before[j],
                _ => {
                    lines.push((branch, Vec::new()));
                    lines.len() - 1
                }
            };
            lines[line].1.push((*x, branch.height));
            lines_here.push(line);
        }
        (before, lines_before) = (branches, lines_here);
    }
    lines.order_by_key(|line| line.0.stability() == Some(Stability::Stable));
    lines
}

pub fn chart(title: &str, view: View, across: usize, is_simulated: bool) -> Chart {
    let (totals, swept) = (view.totals, &view.grid.axes[across]);
    let y = totals.first_strategy.as_ref().map_or(Axis::new("trait"), |name| frequency_axis(name));
    let mut chart = Chart::new(BIFURCATION, title, axis_of(swept), y);
    let parameter = &swept.name;
    chart.tell(match totals.first_strategy {
        Some(_) => format!("A bifurcation diagram: where the rest points lie for each value of {parameter}. A population moves towards a stable one and away from an unstable one."),
        None => format!("A bifurcation diagram: where the singular points lie for each value of {parameter}. The trait evolves towards a continuously stable point and stays there. It also evolves towards a branching point, but there the population can split in two. It moves away from a repellor or a Garden of Eden."),
    });
    view.tell_panels(&mut chart);
    for (first, heading) in view.layout.panel_starts(view.grid) {
        draw(&mut chart, view, &view.stretch(across, first), is_simulated);
        close_panel(&mut chart, ["", &heading]);
    }
    chart
}

fn draw(chart: &mut Chart, view: View, stretch: &Stretch, is_simulated: bool) {
    let samples = || stretch.iter().filter_map(|place| place.1);
    if samples().any(|sample| sample.expected.is_some()) {
        let is_possible = |share: &f64| (0.0..=1.0).contains(share);
        chart.line(heights(stretch, |sample| sample.expected.filter(is_possible)), Ink::Faint, Stroke::Band);
        chart.explain("expected", Swatch::Line(Stroke::Band), Ink::Faint);
        chart.tell("The wide band is what the scenario expects.");
    }
    for (branch, line) in joined_branches(stretch) {
        let (ink, stroke) = match (branch.class(), branch.stability()) {
            (Some(Class::Branching), _) => (Ink::Black, Stroke::Hollow),
            (Some(Class::GardenOfEden), _) => (Ink::Grey, Stroke::Dashed),
            (Some(Class::Undecided), _) => (Ink::Grey, Stroke::Solid),
            (_, Some(Stability::Stable)) => (Ink::Black, Stroke::Solid),
            (_, Some(Stability::Unstable)) => (Ink::Black, Stroke::Dashed),
            _ => (Ink::Grey, Stroke::Solid),
        };
        if line.len() == 1 {
            chart.markers(line, ink, Marker::Dot)
        } else {
            chart.line(line, ink, stroke)
        }
        chart.explain(
            branch.class().map_or(&*branch.stability, |class| class_label(class)),
            Swatch::Line(stroke),
            ink,
        );
    }
    if is_simulated {
        chart.markers(thinned(heights(stretch, |sample| sample.first.value)), Ink::Series(0), Marker::Ring);
        chart.explain("simulated", Swatch::Marker(Marker::Ring), Ink::Series(0));
        chart.tell("The rings show where a population ended when it was run.");
    }
    let heights = samples().flat_map(|sample| &sample.branches).map(|branch| branch.height);
    let lowest = chart.y.range.map_or_else(|| heights.fold(f64::INFINITY, f64::min), |range| range.0);
    view.mark_failures(chart, stretch, |_| lowest);
}
