//! Plane geometry: rectangles, clipping, and the thinning of dense lines.

use crate::math::point::{Point, nearest_on_segment};
pub use crate::math::point::{distance, part_way};

/// Added to a length in points, or to a count of labels, so that rounding does not decide whether something fits.
pub const SLACK: f64 = 1e-6;
/// How far a thinned line may stray from the true one.
const TOLERANCE: f64 = 0.1;
/// Thinning is quadratic at worst, so it works on stretches of this many points.
const STRETCH: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            right: x + width / 2.0,
            bottom: y + height / 2.0,
        }
    }

    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub fn corners(self) -> Vec<Point> {
        vec![
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]
    }

    pub fn grown(self, by: f64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    /// The same centre, with no side shorter than `side`.
    pub fn at_least(self, side: f64) -> Self {
        Self::around(self.centre(), self.width().max(side), self.height().max(side))
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    pub fn contains(self, (x, y): Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    /// Its nearest point to the given one.
    pub fn nearest(self, (x, y): Point) -> Point {
        (x.max(self.left).min(self.right), y.max(self.top).min(self.bottom))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// Moved as little as it takes to lie within `room`.
    pub fn moved_into(self, room: Self) -> Self {
        let right = (room.left - self.left).max(0.0) - (self.right - room.right).max(0.0);
        let down = (room.top - self.top).max(0.0) - (self.bottom - room.bottom).max(0.0);
        Self::around(step(self.centre(), (right, down), 1.0), self.width(), self.height())
    }

    /// How far a point is inside each of the four sides.
    fn depths(self, (x, y): Point) -> [f64; 4] {
        [x - self.left, self.right - x, y - self.top, self.bottom - y]
    }
}

pub fn is_finite(point: Point) -> bool {
    point.0.is_finite() && point.1.is_finite()
}

pub fn step(from: Point, direction: Point, length: f64) -> Point {
    (from.0 + direction.0 * length, from.1 + direction.1 * length)
}

/// The vector of length 1 from `a` towards `b`, if they differ.
pub fn heading(a: Point, b: Point) -> Option<Point> {
    let length = libm::hypot(b.0 - a.0, b.1 - a.1);
    Some(((b.0 - a.0) / length, (b.1 - a.1) / length)).filter(|&unit| is_finite(unit))
}

pub fn left_of(direction: Point) -> Point {
    (direction.1, -direction.0)
}

pub fn bearing(angle: f64) -> Point {
    (libm::cos(angle), libm::sin(angle))
}

pub fn distance_to_segment(point: Point, a: Point, b: Point) -> f64 {
    distance(point, nearest_on_segment(point, a, b))
}

/// The unbroken pieces of a line that lie within `window`.
pub fn clip_line(points: &[Point], window: Rect) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    for run in points.split(|&point| !is_finite(point)) {
        let mut is_joined = run.first().is_some_and(|&first| window.contains(first));
        if is_joined {
            pieces.push(vec![run[0]]);
        }
        for pair in run.windows(2) {
            if let Some((start, end)) = clip_segment(pair[0], pair[1], window) {
                match pieces.last_mut() {
                    Some(piece) if is_joined => piece.push(end),
                    _ => pieces.push(vec![start, end]),
                }
            }
            is_joined = window.contains(pair[1]);
        }
    }
    pieces
}

/// The method of Liang and Barsky.
fn clip_segment(a: Point, b: Point, window: Rect) -> Option<(Point, Point)> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (from, to) in window.depths(a).into_iter().zip(window.depths(b)) {
        match (from < 0.0, to < 0.0) {
            (true, true) => return None,
            (true, false) => enters = enters.max(from / (from - to)),
            (false, true) => leaves = leaves.min(from / (from - to)),
            (false, false) => {}
        }
    }
    (enters <= leaves).then(|| (part_way(a, b, enters), part_way(a, b, leaves)))
}

/// Drops the points that make no visible difference. Each of two passes spends half the tolerance.
pub fn simplify(points: &[Point]) -> Vec<Point> {
    let points = column_extremes(points);
    let mut kept: Vec<Point> = points.first().copied().into_iter().collect();
    for start in (0..points.len().saturating_sub(1)).step_by(STRETCH) {
        keep_bends(&points[start..points.len().min(start + STRETCH + 1)], &mut kept);
    }
    kept
}

/// Of the points in one hair-thin column, only the ends, the top and the bottom show.
fn column_extremes(points: &[Point]) -> Vec<Point> {
    let column = |point: &Point| (point.0 * 2.0 / TOLERANCE) as i64;
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| column(a) == column(b)) {
        let by_height = |&i: &usize, &j: &usize| run[i].1.total_cmp(&run[j].1);
        let top = (0..run.len()).min_by(by_height).unwrap_or(0);
        let bottom = (0..run.len()).max_by(by_height).unwrap_or(0);
        kept.extend([0, top.min(bottom), top.max(bottom), run.len() - 1].map(|i| run[i]));
    }
    kept.dedup();
    kept
}

/// The method of Douglas and Peucker; the first point is kept already.
fn keep_bends(points: &[Point], kept: &mut Vec<Point>) {
    let (first, last) = (points[0], points[points.len() - 1]);
    let strays = (1..points.len() - 1).map(|i| (i, distance_to_segment(points[i], first, last)));
    match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((farthest, stray)) if stray > TOLERANCE / 2.0 => {
            keep_bends(&points[..=farthest], kept);
            keep_bends(&points[farthest..], kept);
        }
        _ => kept.push(last),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Rect = Rect { left: 0.0, top: 0.0, right: 8.0, bottom: 8.0 };

    #[test]
    fn a_line_breaks_where_it_leaves_the_window_or_is_not_finite() {
        let line = [(0.0, 4.0), (2.0, 12.0), (4.0, 4.0), (f64::NAN, 1.0), (6.0, 6.0)];
        let pieces = [vec![(0.0, 4.0), (1.0, 8.0)], vec![(3.0, 8.0), (4.0, 4.0)], vec![(6.0, 6.0)]];
        assert_eq!(clip_line(&line, WINDOW), pieces);
        assert!(clip_line(&[(-4.0, 1.0), (1.0, -4.0)], WINDOW).is_empty());
    }

    #[test]
    fn a_thinned_line_is_short_and_stays_close() {
        let wave = |i| (f64::from(i) / 25.0, 100.0 * libm::sin(f64::from(i) / 2000.0));
        let dense: Vec<Point> = (0..20_000).map(wave).collect();
        let thin = simplify(&dense);
        assert!(thin.len() < 250, "{}", thin.len());
        let is_near = |point| thin.windows(2).any(|s| distance_to_segment(point, s[0], s[1]) <= TOLERANCE);
        assert!(dense.into_iter().all(is_near));
    }
}
