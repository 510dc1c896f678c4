//! Graphs and trees: routes the edges between the nodes, and labels them.

use std::collections::HashMap;
use std::f64::consts::{FRAC_PI_2, TAU};

use super::canvas::{Anchor, Canvas};
use super::geometry::{
    Rect, SLACK, bearing, distance, distance_to_segment, heading, left_of, part_way, simplify, step,
};
use super::nodes::{self, Shape};
use super::palette::{WHITE, legible};
use super::plot::Plot;
use super::{font, marks};
use crate::report::chart::{Edge, Node, Point};
use crate::sorting::Sorting;

/// The straight pieces that stand for a curve.
const PIECES: u32 = 40;
/// How many ever wider bends an edge tries on each side.
const BENDS: u32 = 12;

/// The room that the nodes need, with their loops and the edges that bend past them.
pub fn bounds(canvas: &Canvas, plot: &Plot, nodes: &[Node], edges: &[Edge]) -> Rect {
    let shapes = nodes::shapes(canvas, plot, nodes, edges);
    let reaches = shapes.iter().enumerate().filter_map(|(index, shape)| {
        let shape = shape.as_ref()?;
        let loops = edges.iter().filter(|edge| edge.from == index && edge.to == index);
        let around_loops = loops.map(|edge| {
            let ring = shape.bounds().grown(1.7 * loop_radius(canvas, shape));
            let (width, height) = Caption::of(canvas, edge, shape.radius)
                .map_or((0.0, 0.0), |caption| (caption.width, caption.height));
            Rect::around(shape.centre, ring.width() + 2.0 * width, ring.height() + 2.0 * height)
        });
        Some(around_loops.fold(shape.bounds().grown(0.3 * shape.radius), Rect::union))
    });
    reaches.fold(plot.area, Rect::union)
}

pub fn draw(canvas: &mut Canvas, plot: &Plot, nodes: &[Node], edges: &[Edge]) {
    let shapes = nodes::shapes(canvas, plot, nodes, edges);
    let mut routes = routes(canvas, plot.frame, &shapes, edges);
    routes.retain(|route| route.path.len() > 1);
    for route in routes.iter() {
        draw_edge(canvas, route);
    }
    for (node, shape) in nodes.iter().zip(&shapes) {
        if let Some(shape) = shape {
            shape.draw(canvas, node);
        }
    }
    let mut taken: Vec<Rect> = shapes.iter().flatten().map(Shape::bounds).collect();
    for route in &routes {
        draw_label(canvas, route, &routes, plot.frame, &mut taken);
    }
}

struct Route<'a> {
    edge: &'a Edge,
    /// From outline to outline.
    path: Vec<Point>,
    /// The radius of the smaller node, to which heads and labels are scaled.
    scale: f64,
}

fn routes<'a>(canvas: &Canvas, frame: Rect, shapes: &[Option<Shape>], edges: &'a [Edge]) -> Vec<Route<'a>> {
    let mut twins: HashMap<(usize, usize), Vec<usize>> = HashMap::new();
    for (index, edge) in edges.iter().enumerate() {
        twins.entry((edge.from, edge.to)).or_default().push(index);
    }
    let mut order: Vec<usize> = (0..edges.len()).collect();
    // Loops come last, to find the side that the other edges leave free.
    order.order_by_key(|&index| edges[index].from == edges[index].to);
    let mut routes: Vec<Route> = Vec::new();
    for index in order {
        let edge = &edges[index];
        let (Some(Some(from)), Some(Some(to))) = (shapes.get(edge.from), shapes.get(edge.to)) else {
            continue;
        };
        let is_end = |shape: &&Shape| shape.centre == from.centre || shape.centre == to.centre;
        let obstacles: Vec<&Shape> = shapes.iter().flatten().filter(|shape| !is_end(shape)).collect();
        let path = if edge.from == edge.to {
            let touching =
                routes.iter().filter(|route| route.edge.from == edge.from || route.edge.to == edge.from);
            let paths: Vec<&[Point]> = touching.map(|route| &route.path[..]).collect();
            self_loop(from, loop_radius(canvas, from), &obstacles, &paths)
        } else {
            let earlier = twins[&(edge.from, edge.to)].partition_point(|&twin| twin < index);
            let lane = earlier + usize::from(twins.contains_key(&(edge.to, edge.from)));
            curve(from, to, lane, &obstacles, frame)
        };
        let mut path = leave(path, from);
        path.reverse();
        path = leave(path, to);
        path.reverse();
        routes.push(Route { edge, path, scale: from.radius.min(to.radius) });
    }
    routes
}

/// The gentlest arc that clears the obstacles, or else the one that grazes them least. An edge in a `lane` above
/// 0 shares its nodes with another, and keeps to its own left.
fn curve(from: &Shape, to: &Shape, lane: usize, obstacles: &[&Shape], frame: Rect) -> Vec<Point> {
    let (start, end) = (from.centre, to.centre);
    let Some(direction) = heading(start, end) else { return Vec::new() };
    let (length, radius) = (distance(start, end), from.radius.min(to.radius));
    let arc = |bend: f64| -> Vec<Point> {
        let point = |t: f64| step(part_way(start, end, t), left_of(direction), 4.0 * bend * t * (1.0 - t));
        (0..=PIECES).map(|piece| point(f64::from(piece) / f64::from(PIECES))).collect()
    };
    let cost = |bend: f64| {
        let path = arc(bend);
        let reach = |shape: &Shape| bend.abs() + 2.0 * shape.radius + shape.stretch;
        let near =
            obstacles.iter().filter(|shape| distance_to_segment(shape.centre, start, end) < reach(shape));
        let depth = |shape: &&Shape| {
            path.iter().map(|&p| 0.25 * shape.radius - shape.clearance(p)).fold(0.0, f64::max)
        };
        near.map(depth).sum::<f64>()
            + radius * path.iter().filter(|&&point| !frame.contains(point)).count() as f64
    };
    let least = lane as f64 * (0.06 * length).clamp(0.45 * radius, 0.9 * radius);
    let sides: &[f64] = if lane == 0 { &[1.0, -1.0] } else { &[1.0] };
    let stride = (0.3 * radius).max(0.015 * length);
    let mut best = (least, cost(least));
    for bend in (1..=BENDS).flat_map(|k| sides.iter().map(move |side| least + side * stride * f64::from(k))) {
        if best.1 <= 0.0 {
            break;
        }
        let cost = cost(bend);
        if cost < best.1 {
            best = (bend, cost);
        }
    }
    arc(best.0)
}

fn loop_radius(canvas: &Canvas, shape: &Shape) -> f64 {
    (0.62 * shape.radius).max(6.0 * canvas.unit)
}

/// A circle that starts and ends inside `shape`, on its least crowded side.
fn self_loop(shape: &Shape, radius: f64, obstacles: &[&Shape], paths: &[&[Point]]) -> Vec<Point> {
    let corners = shape.corners();
    let circle_towards = |eighth: u32| {
        let angle = TAU * f64::from(eighth) / 8.0 - FRAC_PI_2;
        let far = step(shape.centre, bearing(angle), 2.0 * (shape.radius + shape.stretch));
        (step(crossing(shape.centre, far, &corners), bearing(angle), 0.6 * radius), angle)
    };
    let freedom = |centre: Point| {
        let from_nodes = obstacles.iter().map(|other| other.clearance(centre));
        let from_edges = paths.iter().copied().flatten().map(|&point| distance(point, centre));
        from_nodes.chain(from_edges).fold(1.7 * radius, f64::min)
    };
    // Of equally free sides, the last one wins.
    let sides = [5, 3, 7, 1, 4, 6, 2, 0].map(circle_towards);
    let (centre, angle) =
        sides.into_iter().max_by(|a, b| freedom(a.0).total_cmp(&freedom(b.0))).unwrap_or(sides[0]);
    let turn = |piece: u32| angle + TAU * (0.5 + f64::from(piece) / f64::from(PIECES));
    (0..=PIECES).map(|piece| step(centre, bearing(turn(piece)), radius)).collect()
}

fn is_inside(point: Point, corners: &[Point]) -> bool {
    let mut sides = corners.iter().zip(corners.iter().cycle().skip(1));
    sides.all(|(a, b)| (b.0 - a.0) * (point.1 - a.1) - (b.1 - a.1) * (point.0 - a.0) >= -SLACK)
}

/// Where the segment crosses the outline, by bisection.
fn crossing(mut inside: Point, mut outside: Point, corners: &[Point]) -> Point {
    for _ in 0..12 {
        let middle = part_way(inside, outside, 0.5);
        *(if is_inside(middle, corners) { &mut inside } else { &mut outside }) = middle;
    }
    outside
}

/// The rest of `path` from where it first leaves `shape`.
fn leave(mut path: Vec<Point>, shape: &Shape) -> Vec<Point> {
    let corners = Shape { radius: 1.06 * shape.radius, ..*shape }.corners();
    let Some(outside) = path.iter().position(|&point| !is_inside(point, &corners)) else { return Vec::new() };
    if let Some(inside) = outside.checked_sub(1) {
        path[inside] = crossing(path[inside], path[outside], &corners);
        path.drain(..inside);
    }
    path
}

fn draw_edge(canvas: &mut Canvas, route: &Route) {
    let (mut path, mut pen) = (route.path.clone(), marks::pen(canvas, route.edge.ink, route.edge.stroke));
    let fineness = (route.scale / (16.0 * canvas.unit)).clamp(0.55, 1.0);
    pen.width *= 0.85 * fineness;
    let (tip, head) = (path[path.len() - 1], 7.5 * canvas.unit * fineness + 2.0 * pen.width);
    let neck = path.iter().rposition(|&point| distance(point, tip) >= 0.75 * head).unwrap_or(0);
    if let Some(direction) = heading(path[neck], tip).filter(|_| route.edge.has_head) {
        path.truncate(neck + 1);
        path.push(step(tip, direction, -0.7 * head));
        marks::arrowhead(canvas, tip, direction, head, pen.colour);
    }
    canvas.line(&simplify(&path), pen);
}

/// The label of an edge, measured.
struct Caption {
    text: String,
    size: f64,
    width: f64,
    height: f64,
}

impl Caption {
    fn of(canvas: &Canvas, edge: &Edge, scale: f64) -> Option<Self> {
        let size = (0.8 * scale).clamp(0.6 * canvas.small_type(), 0.87 * canvas.small_type());
        let text = font::cut(edge.label.as_deref().filter(|label| !label.is_empty())?, size, 10.0 * size);
        Some(Self { width: font::width(&text, size) + 0.3 * size, height: 1.1 * size, text, size })
    }
}

/// Puts the label on its edge, as near the middle as the boxes `taken` and the other routes allow.
fn draw_label(canvas: &mut Canvas, route: &Route, routes: &[Route], frame: Rect, taken: &mut Vec<Rect>) {
    let Some(Caption { text, size, width, height }) = Caption::of(canvas, route.edge, route.scale) else {
        return;
    };
    let along = |share: f64| route.path[(share * (route.path.len() - 1) as f64).round() as usize];
    let boxes = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8].map(|share| {
        // A label would hide a loop, so it stands outside.
        let is_loop = route.edge.from == route.edge.to;
        let (x, y) = along(if is_loop { 0.5 } else { share });
        let outward = heading(part_way(along(0.0), along(1.0), 0.5), (x, y)).filter(|_| is_loop);
        let (right, down) = outward.unwrap_or_default();
        Rect::around((x + right * (width + 0.3 * size) / 2.0, y + down * 0.7 * height), width, height)
            .moved_into(frame)
    });
    let collisions = |rect: &Rect| {
        let is_crossing =
            |other: &&Route| other.path.iter().any(|&point| rect.grown(0.2 * size).contains(point));
        (
            taken.iter().filter(|other| other.overlaps(*rect)).count(),
            routes.iter().filter(is_crossing).take(4).count(),
        )
    };
    let rect = boxes.into_iter().min_by_key(collisions).unwrap_or(boxes[0]);
    canvas.rectangle(rect, WHITE);
    canvas.text(&text, rect.centre(), size, Anchor::Middle, legible(canvas.palette.colour(route.edge.ink)));
    taken.push(rect);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::chart::{ChartStyle, Ink, Outline, Stroke};

    #[test]
    fn edges_stop_at_outlines_and_avoid_nodes_and_each_other() {
        let canvas = Canvas::new(&ChartStyle::default());
        let circle = |x| Shape { centre: (x, 200.0), outline: Outline::Circle, radius: 20.0, stretch: 0.0 };
        let shapes = [100.0, 300.0, 500.0].map(|x| Some(circle(x)));
        let edge = |(from, to)| Edge {
            from,
            to,
            ink: Ink::Black,
            stroke: Stroke::Solid,
            has_head: true,
            label: None,
        };
        let edges = [(0, 2), (0, 1), (1, 0), (2, 2)].map(edge);
        let routes = routes(&canvas, canvas.page, &shapes, &edges);
        for route in &routes {
            assert!(
                route.path.iter().all(|&point| shapes.iter().flatten().all(|s| s.clearance(point) > 0.0))
            );
            assert!(shapes[route.edge.from].unwrap().clearance(route.path[0]) < 2.0);
            assert!(shapes[route.edge.to].unwrap().clearance(*route.path.last().unwrap()) < 2.0);
        }
        let middle = |route: &Route| route.path[route.path.len() / 2];
        assert!(distance(middle(&routes[1]), middle(&routes[2])) > 15.0);
    }
}
