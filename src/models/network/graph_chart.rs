//! A picture of a small graph, with each node in the colour of its final strategy.

use super::input::Input;
use super::solve::Output;
use crate::engines::population::network::{Graph, Structure, layout};
use crate::report::chart::{Chart, Edge, Ink, Layer, Marker, Node, Outline, Point, Stroke, Swatch};
use crate::report::prose;
use crate::sorting::Sorting;

const MOST_NODES: usize = 200;
const MOST_EDGES: usize = 1000;
/// Up to this size, nodes are named and edges bend round them.
const MOST_NAMED_NODES: usize = 30;
const MOST_ROUTED_EDGES: usize = 80;

pub fn chart(title: &str, input: &Input, output: &Output) -> Option<Chart> {
    let Some(Structure::Graph(graph)) = &output.structure else { return None };
    if graph.len() > MOST_NODES || graph.count_edges() > MOST_EDGES {
        return None;
    }
    let mut chart = Chart {
        has_equal_units: true,
        is_supplement: input.compute.is_empty(),
        ..Chart::picture("graph", title)
    };
    chart.tell(if input.graphs > 1 { "The first of the networks." } else { "The network." });
    chart.tell("Each circle is an individual, and each line joins two neighbours.");
    if graph.is_directed() {
        chart.tell("A strategy passes only in the direction of an arrow.");
    }
    let cells = output.runs().and_then(|runs| runs.last_cells.as_deref());
    if let Some(cells) = cells {
        chart.tell("The colours show the strategies at the end of the first run.");
        for (i, name) in input.names.iter().enumerate().filter(|(i, _)| cells.contains(&(*i as u8))) {
            chart.explain(name, Swatch::Marker(Marker::Disc), Ink::Series(i));
        }
    }
    let (places, ink) =
        (layout::places(graph), |node: usize| cells.map(|cells| Ink::Series(cells[node].into())));
    let edges = edges(&mut chart, graph);
    if graph.len() <= MOST_NAMED_NODES && edges.len() <= MOST_ROUTED_EDGES {
        let node = |node: usize| Node {
            at: places[node],
            label: input
                .habitat
                .file()
                .map_or_else(|| node.to_string(), |file| prose::name(&file.names[node])),
            outline: Outline::Circle,
            fill: ink(node).unwrap_or(Ink::White),
            border: Ink::Black,
        };
        chart.layers.push(Layer::Diagram { nodes: (0..graph.len()).map(node).collect(), edges });
        return Some(chart);
    }
    draw_straight(&mut chart, &places, &edges);
    for (node, &place) in places.iter().enumerate() {
        chart.markers(vec![place], ink(node).unwrap_or(Ink::Black), Marker::Disc);
    }
    Some(chart)
}

fn edges(chart: &mut Chart, graph: &Graph) -> Vec<Edge> {
    let mut weights: Vec<f64> = graph.edges().map(|edge| edge.2).collect();
    weights.order_by(f64::total_cmp);
    weights.dedup();
    if weights.len() > 1 {
        chart.tell("The weights are ranked in up to three steps, and a thicker line has a greater one.");
    }
    let stroke = |weight: f64| {
        [Stroke::Thin, Stroke::Solid, Stroke::Bold]
            [3 * weights.partition_point(|&other| other < weight) / weights.len()]
    };
    let edge = |(from, to, weight)| Edge {
        from,
        to,
        ink: Ink::Grey,
        stroke: stroke(weight),
        has_head: graph.is_directed(),
        label: None,
    };
    graph.edges().map(edge).collect()
}

fn draw_straight(chart: &mut Chart, places: &[Point], edges: &[Edge]) {
    let mut heads = Vec::new();
    for edge in edges {
        let (from, to) = (places[edge.from], places[edge.to]);
        let along = (to.0 - from.0, to.1 - from.1);
        chart.line(vec![from, to], edge.ink, edge.stroke);
        heads.extend(edge.has_head.then_some(((from.0 + 0.65 * along.0, from.1 + 0.65 * along.1), along)));
    }
    chart.layers.push(Layer::Heads { heads, ink: Ink::Grey, stroke: Stroke::Thin });
}
