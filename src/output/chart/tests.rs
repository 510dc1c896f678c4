//! Whole charts, from description to file.

use resvg::usvg::roxmltree::Document;

use super::{Progress, lacks_glyphs};
use crate::error::Result;
use crate::report::chart::*;

fn png(chart: &Chart, style: &ChartStyle) -> Vec<u8> {
    let svg = super::svg(chart, style, true, &|_| Ok(())).unwrap();
    super::png(chart.name, &svg, &|_| Ok(())).unwrap()
}

fn svg(chart: &Chart, style: &ChartStyle, is_first: bool) -> Result<String> {
    super::svg(chart, style, is_first, &|_| Ok(())).map(|svg| svg.text)
}

fn animate(animation: &Animation, style: &ChartStyle) -> Result<Vec<u8>> {
    super::animate(animation, style, &|_| Ok(()))
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name("text"));
    elements.filter_map(|node| node.text().map(str::to_owned)).collect()
}

fn small() -> ChartStyle {
    ChartStyle { width: 300, height: 300, ..ChartStyle::default() }
}

fn raster(cells: Vec<u8>, corners: [Point; 2]) -> Raster {
    Raster { columns: 2, cells, inks: vec![Ink::Series(0), Ink::White], corners, values: Vec::new() }
}

#[test]
fn text_stays_text() {
    let mut chart = Chart::picture("test", "<b>Épervier</b> & \"x\"\u{1b}\n</svg>");
    chart.explain("</svg>", Swatch::Area, Ink::Black);
    let svg = svg(&chart, &ChartStyle::default(), true).unwrap();
    assert_eq!(texts(&svg), ["<b>Épervier</b> & \"x\"\u{fffd} </svg>", "</svg>"]);
    assert!(!lacks_glyphs(&chart, &small(), true) && png(&chart, &small()).starts_with(b"\x89PNG"));
}

#[test]
fn a_character_in_no_font_is_reported() {
    let (odd, plain) = (Chart::picture("test", "\u{5ffff}"), Chart::picture("test", "plain"));
    assert!(lacks_glyphs(&odd, &small(), true));
    let replacing = |a: &str, b: &str| ChartStyle { words: vec![(a.into(), b.into())], ..small() };
    assert!(lacks_glyphs(&plain, &replacing("plain", "\u{5ffff}"), true));
    assert!(!lacks_glyphs(&odd, &replacing("\u{5ffff}", "plain"), true));
}

#[test]
fn a_long_legend_counts_what_it_leaves_out() {
    let mut chart = Chart::picture("test", "");
    (0..40).for_each(|i| chart.explain(format!("s{i}"), Swatch::Area, Ink::Series(i)));
    assert_eq!(texts(&svg(&chart, &ChartStyle::default(), true).unwrap()).last().unwrap(), "and 24 more");
}

#[test]
fn the_first_cell_is_at_the_bottom_left_in_the_chosen_colour() {
    let (mut chart, cells) = (Chart::picture("test", ""), raster(vec![0, 1, 1, 1], [(0.0, 0.0), (1.0, 1.0)]));
    chart.layers.push(Layer::Raster(cells.clone()));
    let style = ChartStyle { colors: vec![[1, 2, 3]], ..small() };
    let png = resvg::tiny_skia::Pixmap::decode_png(&png(&chart, &style)).unwrap();
    assert_eq!((png.width(), png.height()), (600, 600));
    assert_eq!(
        [(290, 450), (310, 450), (290, 150)].map(|(x, y)| png.pixel(x, y).unwrap().blue()),
        [3, 255, 255]
    );

    let gif =
        animate(&Animation { name: "test", frames: vec![cells], ..Animation::default() }, &style).unwrap();
    let mut decoder = gif::DecodeOptions::new().read_info(&gif[..]).unwrap();
    let frame = decoder.read_next_frame().unwrap().unwrap();
    assert_eq!((frame.width, frame.buffer[0], frame.buffer[499 * 500]), (500, 1, 0));
    assert_eq!(frame.palette.as_ref().unwrap()[..3], [1, 2, 3]);
    assert!(animate(&Animation { name: "test", ..Animation::default() }, &style).is_err());
}

fn busy_chart() -> Chart {
    let mut chart = Chart::new("test", "Busy", Axis::new("x"), Axis::new("y"));
    let point = |k: usize| (libm::sin(k as f64), libm::cos(1.7 * k as f64));
    for line in 0..60 {
        let stroke = if line % 7 == 0 { Stroke::Dashed } else { Stroke::Thin };
        chart.line((60 * line..60 * line + 60).map(point).collect(), Ink::Series(line), stroke);
    }
    chart.markers((0..3000).map(point).collect(), Ink::Black, Marker::Dot);
    chart
}

#[test]
fn a_picture_painted_in_slices_is_the_whole_picture() {
    use resvg::{tiny_skia, usvg};
    assert!(super::svg(&busy_chart(), &small(), true, &|_| Ok(())).unwrap().slices().len() > 3);
    let svg = svg(&busy_chart(), &small(), true).unwrap();
    let tree = usvg::Tree::from_str(&svg, &super::typesetter::options_for("")).unwrap();
    let mut whole = tiny_skia::Pixmap::new(600, 600).unwrap();
    resvg::render(&tree, tiny_skia::Transform::from_scale(2.0, 2.0), &mut whole.as_mut());
    assert!(tiny_skia::Pixmap::decode_png(&png(&busy_chart(), &small())).unwrap() == whole);
}

#[test]
fn drawing_stops_when_it_is_told_to() {
    use crate::error::{Error, ErrorKind};
    let svg = super::svg(&busy_chart(), &small(), true, &|_| Ok(())).unwrap();
    let stop_at = |moment: f64, draw: &dyn Fn(Progress) -> Option<Error>| {
        let progress =
            |share| if share < moment { Ok(()) } else { Err(Error::new(ErrorKind::Cancelled, "stop")) };
        assert_eq!(draw(&progress).map(|error| error.kind()), Some(ErrorKind::Cancelled));
    };
    stop_at(0.5, &|progress| super::svg(&busy_chart(), &small(), true, progress).err());
    for moment in [0.5, 1.0] {
        stop_at(moment, &|progress| super::png("test", &svg, progress).err());
    }
}

fn every_layer(a: f64, b: f64) -> Vec<Layer> {
    let (points, ink, label) = (vec![(a, b), (b, a), (a, a)], Ink::Shade(a), String::from("label"));
    let node = |&at| Node { at, label: label.clone(), outline: Outline::TriangleUp, fill: ink, border: ink };
    let edge =
        |to| Edge { from: 0, to, ink, stroke: Stroke::Bold, has_head: true, label: Some(label.clone()) };
    vec![
        Layer::Diagram { nodes: points.iter().map(node).collect(), edges: (0..4).map(edge).collect() },
        Layer::Line { points: Vec::new(), ink, stroke: Stroke::Thin },
        Layer::Line { points: points.clone(), ink, stroke: Stroke::Dashed },
        Layer::Markers { points: points.clone(), ink, marker: Marker::Dot },
        Layer::Arrows { arrows: vec![((a, b), (b, a))], ink },
        Layer::ErrorBars { bars: vec![[(a, b), (a, a)], [(b, b); 2]], ink },
        Layer::Heads { heads: vec![((a, b), (b, a))], ink, stroke: Stroke::Thin },
        Layer::Area { outlines: vec![points.clone(), Vec::new()], ink: Ink::Pale(a) },
        Layer::Raster(raster(vec![0, 1, 9], [(a, a), (b, b)])),
        Layer::Label { at: (a, b), text: label.clone(), side: Side::Left, ink: Ink::Black },
        Layer::Level { y: a, label: label.clone(), ink },
        Layer::Moment { x: b, label },
    ]
}

#[test]
fn degenerate_data_give_a_valid_chart() {
    let values =
        [0.0, 1.0, 1.0 + 1e-11, -4000.0, 5e-324, 1e-300, 1e300, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
    let scales = [Scale::Linear, Scale::Log10, Scale::Names(Vec::new())];
    for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
        for variant in 0..12 {
            let axis = Axis {
                label: "axis".into(),
                range: (variant % 2 == 0).then_some((a, b)),
                scale: scales[variant % 3].clone(),
            };
            let mut chart = Chart::new("test", "", axis.clone(), axis.clone());
            (chart.has_axes, chart.has_equal_units) = (variant < 6, variant % 4 == 0);
            (chart.layers, chart.colour_bar) = (every_layer(a, b), Some(ColourBar::shades(axis)));
            if variant == 5 {
                chart.close_panel("first");
                chart.close_panel("empty");
            }
            let labels = texts(&svg(&chart, &small(), true).unwrap());
            assert!(
                !labels.iter().any(|label| label.contains("NaN") || label.contains("inf")),
                "{a} {b}: {labels:?}"
            );
        }
    }
}
