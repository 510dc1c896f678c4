//! Applies the user's `[charts]` choices to what a chart says, and makes all its text printable.

use super::logarithmic;
use crate::error::printable;
use crate::report::chart::{Axis, Chart, ChartStyle, ColourBar, Frame, Layer, Scale, States};

pub fn apply(chart: &Chart, style: &ChartStyle, is_first: bool) -> Chart {
    let mut chart = chart.clone();
    for text in texts(&mut chart) {
        *text = printable(&replace_words(text, &style.words));
    }
    if is_first {
        let frames = chart.panels.iter_mut().filter_map(|panel| panel.frame.as_mut());
        for (x, y) in frames.map(|frame| (&mut frame.x, &mut frame.y)).chain([(&mut chart.x, &mut chart.y)]) {
            for (axis, label) in [(x, &style.x_label), (y, &style.y_label)] {
                if let Some(label) = label {
                    axis.label = printable(label);
                }
            }
        }
        logarithmic::apply(&mut chart, style);
    }
    chart
}

/// All that the restyled chart says, before the layout shortens any of it.
#[cfg(any(feature = "png", feature = "pdf"))]
pub fn wording(chart: &Chart, style: &ChartStyle, is_first: bool) -> String {
    texts(&mut apply(chart, style, is_first)).into_iter().map(|text| text.as_str()).collect()
}

/// The phrases of `words` that none of the charts says.
pub fn idle_words<'a>(charts: &[Chart], style: &'a ChartStyle) -> Vec<&'a str> {
    let mut idle: Vec<&str> = style.words.iter().map(|(phrase, _)| phrase.as_str()).collect();
    for chart in charts {
        if !idle.is_empty() {
            let mut chart = chart.clone();
            let texts = texts(&mut chart);
            idle.retain(|phrase| {
                !texts.iter().any(|text| text.char_indices().any(|(at, _)| is_at(phrase, text, at)))
            });
        }
    }
    idle
}

fn is_at(phrase: &str, text: &str, at: usize) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_boundary = |at: usize| !(text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word));
    !phrase.is_empty() && text[at..].starts_with(phrase) && is_boundary(at) && is_boundary(at + phrase.len())
}

fn axis_texts<'a>(x: &'a mut Axis, y: &'a mut Axis, bar: &'a mut Option<ColourBar>) -> Vec<&'a mut String> {
    let mut texts = Vec::new();
    for axis in [x, y].into_iter().chain(bar.as_mut().map(|bar| &mut bar.axis)) {
        texts.push(&mut axis.label);
        if let Scale::Names(names) = &mut axis.scale {
            texts.extend(names);
        }
    }
    texts
}

fn texts(chart: &mut Chart) -> Vec<&mut String> {
    let mut texts = vec![&mut chart.title];
    texts.extend(axis_texts(&mut chart.x, &mut chart.y, &mut chart.colour_bar));
    texts.extend(chart.legend.iter_mut().map(|entry| &mut entry.label));
    if let Some(States::Triangle(names)) = &mut chart.states {
        texts.extend(names);
    }
    let mut layers: Vec<&mut Layer> = chart.layers.iter_mut().collect();
    for panel in &mut chart.panels {
        texts.push(&mut panel.heading);
        layers.extend(&mut panel.layers);
        if let Some(Frame { x, y, colour_bar }) = &mut panel.frame {
            texts.extend(axis_texts(x, y, colour_bar));
        }
    }
    for layer in layers {
        match layer {
            Layer::Label { text, .. } => texts.push(text),
            Layer::Level { label, .. } | Layer::Moment { label, .. } => texts.push(label),
            Layer::Diagram { nodes, edges } => {
                texts.extend(nodes.iter_mut().map(|node| &mut node.label));
                texts.extend(edges.iter_mut().filter_map(|edge| edge.label.as_mut()));
            }
            Layer::Line { .. }
            | Layer::Markers { .. }
            | Layer::ErrorBars { .. }
            | Layer::Arrows { .. }
            | Layer::Heads { .. }
            | Layer::Area { .. }
            | Layer::Raster(_) => {}
        }
    }
    texts
}

/// One pass, so that a replacement is never replaced in its turn.
fn replace_words(text: &str, words: &[(String, String)]) -> String {
    let (mut replaced, mut at) = (String::new(), 0);
    while let Some(next) = text[at..].chars().next() {
        match words
            .iter()
            .filter(|(phrase, _)| is_at(phrase, text, at))
            .max_by_key(|(phrase, _)| phrase.len())
        {
            Some((phrase, replacement)) => {
                replaced += replacement;
                at += phrase.len();
            }
            None => {
                replaced.push(next);
                at += next.len_utf8();
            }
        }
    }
    replaced
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::chart::{Ink, Stroke};

    #[test]
    fn whole_words_are_replaced_once_and_longest_first() {
        let pairs = [("Hawk", "Dove"), ("Dove", "Hawk"), ("Hawk share", "Falken"), ("caf", "x"), ("", "x")];
        let words = pairs.map(|(phrase, replacement)| (phrase.to_owned(), replacement.to_owned()));
        assert_eq!(
            replace_words("Hawk, Dove, Hawks, café (Hawk share)", &words),
            "Dove, Hawk, Hawks, café (Falken)"
        );
    }

    #[test]
    fn words_that_no_chart_says_are_found() {
        let words = ["Hawk", "Haw", "time", "Time"].map(|phrase| (phrase.to_owned(), String::new())).to_vec();
        let chart = Chart::new("test", "Hawk-dove", Axis::new("time"), Axis::new("x"));
        assert_eq!(idle_words(&[chart], &ChartStyle { words, ..ChartStyle::default() }), ["Haw", "Time"]);
    }

    #[test]
    fn only_the_first_chart_turns_logarithmic() {
        let mut chart = Chart::new("test", "", Axis::new("t"), Axis::new("x").over(0.0, 1.0));
        chart.line(vec![(0.0, 1.0), (1.0, 0.001), (2.0, 0.0)], Ink::Black, Stroke::Solid);
        let style = ChartStyle { log_y: true, y_label: Some("share".into()), ..ChartStyle::default() };
        let (first, later) = (apply(&chart, &style, true).y, apply(&chart, &style, false).y);
        assert_eq!((first.scale, first.range, &*first.label), (Scale::Log10, Some((-3.0, 0.0)), "share"));
        assert_eq!((later.scale, later.range, &*later.label), (Scale::Linear, Some((0.0, 1.0)), "x"));
    }
}
