//! Points in the plane.

pub type Point = (f64, f64);

pub fn part_way(from: Point, to: Point, share: f64) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

pub fn distance(from: Point, to: Point) -> f64 {
    let (across, up) = (to.0 - from.0, to.1 - from.1);
    (across * across + up * up).sqrt()
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
pub fn nearest_on_segment(point: Point, a: Point, b: Point) -> Point {
    let (across, up) = (b.0 - a.0, b.1 - a.1);
    let share = ((point.0 - a.0) * across + (point.1 - a.1) * up) / (across * across + up * up);
    if share > 0.0 { part_way(a, b, share.min(1.0)) } else { a }
}
