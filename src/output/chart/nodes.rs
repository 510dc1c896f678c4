//! The nodes of a diagram, sized to the room between them.

use std::f64::consts::PI;

use super::canvas::{Anchor, Canvas, Pen};
use super::font;
use super::geometry::{Rect, bearing, distance, distance_to_segment, step};
use super::palette::{BLACK, GREY, WHITE, text_on};
use super::plot::Plot;
use crate::report::chart::{Edge, Ink, Node, Outline, Point};

// In units of the canvas.
const LARGEST_RADIUS: f64 = 22.0;
const LARGEST_BOARD_RADIUS: f64 = 36.0;
const LARGEST_HALF_WIDTH: f64 = 85.0;

/// A convex outline, pulled apart sideways by `stretch` each way to hold a long label.
#[derive(Clone, Copy)]
pub struct Shape {
    pub centre: Point,
    pub outline: Outline,
    pub radius: f64,
    pub stretch: f64,
}

impl Shape {
    /// Clockwise on the page.
    pub fn corners(&self) -> Vec<Point> {
        let (radius, stretch) = (self.radius, self.stretch);
        let base = 1.12 * radius + stretch;
        let offsets = match self.outline {
            Outline::Square | Outline::Board => {
                Rect::around((0.0, 0.0), 1.84 * radius + 2.0 * stretch, 1.84 * radius).corners()
            }
            Outline::TriangleUp => vec![(0.0, -1.15 * radius), (base, 0.8 * radius), (-base, 0.8 * radius)],
            Outline::TriangleDown => {
                vec![(0.0, 1.15 * radius), (-base, -0.8 * radius), (base, -0.8 * radius)]
            }
            Outline::Circle => {
                let arc = (-12..=12).map(|i| step((stretch, 0.0), bearing(PI * f64::from(i) / 24.0), radius));
                arc.clone().chain(arc.map(|(x, y)| (-x, -y))).collect()
            }
        };
        offsets.into_iter().map(|offset| step(self.centre, offset, 1.0)).collect()
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.centre, 2.24 * self.radius + 2.0 * self.stretch, 2.3 * self.radius)
    }

    /// Roughly how far `point` is outside; negative within.
    pub fn clearance(&self, point: Point) -> f64 {
        let [left, right] = [-1.0, 1.0].map(|side| (self.centre.0 + side * self.stretch, self.centre.1));
        let reach = if self.outline == Outline::Circle { 1.0 } else { 1.25 };
        distance_to_segment(point, left, right) - reach * self.radius
    }

    fn is_triangle(&self) -> bool {
        matches!(self.outline, Outline::TriangleUp | Outline::TriangleDown)
    }

    /// The width of the label that it holds unstretched, and the width gained for each pixel of stretch.
    fn label_room(&self) -> (f64, f64) {
        if self.is_triangle() { (1.05 * self.radius, 0.95) } else { (1.6 * self.radius, 1.85) }
    }

    fn type_size(&self, canvas: &Canvas) -> f64 {
        canvas.small_type().min(self.radius * if self.is_triangle() { 0.9 } else { 1.3 })
    }

    pub fn draw(&self, canvas: &mut Canvas, node: &Node) {
        let (corners, fill) = (self.corners(), canvas.palette.colour(node.fill));
        let emphasis = if matches!(node.border, Ink::Series(_)) { 2.6 } else { 1.5 };
        let width = (emphasis * canvas.unit).min(emphasis * self.radius / 11.0);
        canvas.polygon(&corners, fill);
        canvas.outline(&corners, Pen::solid(canvas.palette.colour(node.border), width));
        if self.outline == Outline::Board {
            return self.draw_board(canvas, &node.label);
        }
        let (size, (room, gain)) = (self.type_size(canvas), self.label_room());
        let (label, size) = font::fit(&node.label, size, 0.55 * size, room + gain * self.stretch);
        let drop = match self.outline {
            Outline::TriangleUp => 0.27 * self.radius,
            Outline::TriangleDown => -0.27 * self.radius,
            Outline::Circle | Outline::Square | Outline::Board => 0.0,
        };
        let colour = if node.border == Ink::Faint && text_on(fill) != WHITE { GREY } else { text_on(fill) };
        canvas.text(&label, (self.centre.0, self.centre.1 + drop), size, Anchor::Middle, colour);
    }

    fn draw_board(&self, canvas: &mut Canvas, label: &str) {
        let rows: Vec<&str> = label.split('/').collect();
        let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        let side = 1.56 * self.radius / columns.max(rows.len()) as f64;
        let offset = |index: usize, count: usize| side * (index as f64 + 0.5 - count as f64 / 2.0);
        for (row, marks) in rows.iter().enumerate() {
            for (column, mark) in marks.chars().enumerate() {
                let centre =
                    (self.centre.0 + offset(column, columns), self.centre.1 + offset(row, rows.len()));
                match mark {
                    ' ' => {}
                    '.' => canvas.disc(centre, 0.09 * side, GREY),
                    '#' => canvas.rectangle(Rect::around(centre, 0.8 * side, 0.8 * side), GREY),
                    _ => {
                        canvas.text(mark.encode_utf8(&mut [0; 4]), centre, 1.05 * side, Anchor::Middle, BLACK)
                    }
                }
            }
        }
    }
}

/// A shape for each node that is on the plot.
pub fn shapes(canvas: &Canvas, plot: &Plot, nodes: &[Node], edges: &[Edge]) -> Vec<Option<Shape>> {
    let places: Vec<Option<Point>> = nodes.iter().map(|node| plot.place_if_shown(node.at)).collect();
    let others = |of: Point| places.iter().flatten().copied().filter(move |&other| other != of);
    // A crowd of nodes leaves lanes for the edges that pass between them.
    let has_boards = nodes.iter().any(|node| node.outline == Outline::Board);
    let largest = if has_boards { LARGEST_BOARD_RADIUS } else { LARGEST_RADIUS }
        * canvas.unit
        * (25.0 / nodes.len() as f64).sqrt().clamp(0.75, 1.0);
    let free_radius =
        |place: Point| others(place).map(|other| 0.44 * distance(place, other)).fold(largest, f64::min);
    let mut radii: Vec<f64> = places.iter().map(|place| place.map_or(0.0, free_radius)).collect();
    // Joined nodes leave room for the edge between them.
    for edge in edges {
        if let (Some(&Some(from)), Some(&Some(to))) = (places.get(edge.from), places.get(edge.to))
            && from != to
        {
            for end in [edge.from, edge.to] {
                radii[end] = radii[end].min(0.3 * distance(from, to));
            }
        }
    }
    let shape = |(node, place): (&Node, &Option<Point>)| {
        let centre = (*place)?;
        // The nodes of a row share a size, so that a crowded row of leaves does not shrink the whole tree.
        let row = places
            .iter()
            .zip(&radii)
            .filter(|(other, _)| other.is_some_and(|p| (p.1 - centre.1).abs() < 0.5));
        let radius = row.map(|(_, &radius)| radius).fold(f64::INFINITY, f64::min).max(1.5);
        let shape = Shape { centre, outline: node.outline, radius, stretch: 0.0 };
        if has_boards {
            return Some(shape);
        }
        let beside = others(centre).filter(|other| (other.1 - centre.1).abs() < 2.4 * radius);
        let half_width = beside
            .map(|other| 0.4 * (other.0 - centre.0).abs())
            .fold(LARGEST_HALF_WIDTH * canvas.unit, f64::min);
        let (room, gain) = shape.label_room();
        let wanted = (font::width(&node.label, shape.type_size(canvas)) - room) / gain;
        Some(Shape { stretch: wanted.min(half_width - radius).max(0.0), ..shape })
    };
    nodes.iter().zip(&places).map(shape).collect()
}
