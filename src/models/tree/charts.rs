//! A picture of the tree, which shows what alpha-beta prunes.

use super::input::Input;
use super::solve::Output;
use crate::engines::graph::tree::Solved;
use crate::report::chart::{Chart, Edge, Ink, Layer, Node, Outline, Stroke, Swatch};

const MOST_LEAVES_DRAWN: usize = 64;
const IN_ATTRACTOR: Ink = Ink::Series(2);

pub fn is_drawn(root: &Solved) -> bool {
    root.leaves().0 <= MOST_LEAVES_DRAWN
}

struct Drawing<'a> {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    leaves: usize,
    output: &'a Output,
}

impl Drawing<'_> {
    /// Places a subtree, and gives the index of its root.
    fn place(&mut self, node: &Solved, depth: usize) -> usize {
        let children: Vec<usize> = node.children.iter().map(|child| self.place(child, depth + 1)).collect();
        let (x, outline, fill) = match (children.first(), children.last()) {
            (Some(&first), Some(&last)) => {
                let outline = [Outline::TriangleUp, Outline::TriangleDown][depth % 2];
                ((self.nodes[first].at.0 + self.nodes[last].at.0) / 2.0, outline, Ink::Tint(depth % 2))
            }
            _ => {
                self.leaves += 1;
                (self.leaves as f64, Outline::Square, Ink::White)
            }
        };
        let from = self.nodes.len();
        for (child, to) in node.children.iter().zip(children) {
            let (ink, stroke) = match (child.is_visited, child.value == node.value) {
                (false, _) => (Ink::Grey, Stroke::Dashed),
                (true, true) => (Ink::Black, Stroke::Bold),
                (true, false) => (Ink::Black, Stroke::Thin),
            };
            self.edges.push(Edge { from, to, ink, stroke, has_head: false, label: None });
        }
        let (fill, border) = if node.is_visited { (fill, Ink::Black) } else { (Ink::White, Ink::Faint) };
        let border = if node.rank.is_some() { IN_ATTRACTOR } else { border };
        self.nodes.push(Node {
            at: (x, -(depth as f64)),
            label: self.output.show(&node.value),
            outline,
            fill,
            border,
        });
        from
    }
}

pub fn picture(title: &str, input: &Input, output: &Output) -> Chart {
    let mut drawing = Drawing { nodes: Vec::new(), edges: Vec::new(), leaves: 0, output };
    drawing.place(&output.root, 0);
    let mut chart = Chart::picture("tree", title);
    chart.tell("The game tree, with the minimax value of each position. MAX picks the largest value below it, and MIN the smallest.");
    chart.layers.push(Layer::Diagram { nodes: drawing.nodes, edges: drawing.edges });
    chart.explain("MAX", Swatch::Node(Outline::TriangleUp), Ink::Tint(0));
    chart.explain("MIN", Swatch::Node(Outline::TriangleDown), Ink::Tint(1));
    chart.explain("best move", Swatch::Line(Stroke::Bold), Ink::Black);
    if input.has_pruning {
        chart.tell("The dashed branches are those that alpha-beta search skips, because they cannot change the result.");
        chart.explain("pruned", Swatch::Line(Stroke::Dashed), Ink::Grey);
    }
    if output.has_attractor {
        chart.tell("A thick outline marks the attractor, which holds the positions from which MAX can force play to a leaf of +∞.");
        chart.explain("in the attractor", Swatch::Border, IN_ATTRACTOR);
    }
    chart
}
