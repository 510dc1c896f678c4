//! The outline of a region that is known at the vertices of a mesh, by marching triangles.

use std::collections::{BTreeMap, BTreeSet};

use super::point::{Point, part_way};

pub struct Mesh {
    pub vertices: Vec<Point>,
    /// All run anticlockwise, and so does the border.
    triangles: Vec<[usize; 3]>,
    border: Vec<usize>,
}

impl Mesh {
    /// A triangle or a parallelogram, given by its `corners` anticlockwise, with each side cut into `parts`.
    pub fn new(corners: &[Point], parts: usize) -> Self {
        let (is_triangle, origin, right, up) =
            (corners.len() == 3, corners[0], corners[1], corners[corners.len() - 1]);
        let last_in = |row: usize| if is_triangle { parts - row } else { parts };
        let (mut vertices, mut firsts) = (Vec::new(), Vec::new());
        for row in 0..=parts {
            firsts.push(vertices.len());
            let start = part_way(origin, up, row as f64 / parts as f64);
            let end = (start.0 + right.0 - origin.0, start.1 + right.1 - origin.1);
            vertices
                .extend((0..=last_in(row)).map(|column| part_way(start, end, column as f64 / parts as f64)));
        }
        let at = |row: usize, column: usize| firsts[row] + column;
        let mut triangles = Vec::new();
        for (row, column) in (0..parts).flat_map(|row| (0..last_in(row)).map(move |column| (row, column))) {
            triangles.push([at(row, column), at(row, column + 1), at(row + 1, column)]);
            if column < last_in(row + 1) {
                triangles.push([at(row, column + 1), at(row + 1, column + 1), at(row + 1, column)]);
            }
        }
        let border = (0..parts)
            .map(|column| at(0, column))
            .chain((0..parts).map(|row| at(row, last_in(row))))
            .chain((1..=last_in(parts)).rev().map(|column| at(parts, column)))
            .chain((1..=parts).rev().map(|row| at(row, 0)))
            .collect();
        Self { vertices, triangles, border }
    }

    /// Each pair of neighbours once, the lower number first.
    pub fn edges(&self) -> BTreeSet<(usize, usize)> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        sides.map(|(a, b)| (a.min(b), a.max(b))).collect()
    }

    /// The closed outlines of the vertices that are inside. `crossing(inner, outer)` says how far from
    /// `inner` towards its neighbour the region ends, from 0 to 1.
    pub fn outlines(
        &self,
        is_inside: impl Fn(usize) -> bool,
        crossing: impl Fn(usize, usize) -> f64,
    ) -> Vec<Vec<Point>> {
        // An outline runs through pairs (inner, outer), and along the border through pairs (inner, inner).
        let mut next = BTreeMap::new();
        let inside: Vec<bool> = (0..self.vertices.len()).map(is_inside).collect();
        let is_inside = |vertex: usize| inside[vertex];
        for &[a, b, c] in
            self.triangles.iter().filter(|&&[a, b, c]| inside[a] != inside[b] || inside[a] != inside[c])
        {
            let sides = [(a, b), (b, c), (c, a)];
            let leaving = sides.into_iter().find(|&(from, to)| is_inside(from) && !is_inside(to));
            let entering = sides.into_iter().find(|&(from, to)| !is_inside(from) && is_inside(to));
            if let (Some(leaving), Some((outer, inner))) = (leaving, entering) {
                next.insert(leaving, (inner, outer));
            }
        }
        for (&from, &to) in self.border.iter().zip(self.border.iter().cycle().skip(1)) {
            match (is_inside(from), is_inside(to)) {
                (true, true) => next.insert((from, from), (to, to)),
                (true, false) => next.insert((from, from), (from, to)),
                (false, true) => next.insert((to, from), (to, to)),
                (false, false) => None,
            };
        }
        let place = |(inner, outer): (usize, usize)| {
            let share = if inner == outer { 0.0 } else { crossing(inner, outer) };
            part_way(self.vertices[inner], self.vertices[outer], share)
        };
        let mut outlines = Vec::new();
        while let Some((first, mut pair)) = next.pop_first() {
            let mut outline = vec![place(first)];
            while let Some(following) = next.remove(&pair) {
                outline.push(place(std::mem::replace(&mut pair, following)));
            }
            outlines.push(outline);
        }
        outlines
    }

    /// The outlines of where the `values` at the vertices, interpolated linearly, reach `level`.
    pub fn above(&self, values: &[f64], level: f64) -> Vec<Vec<Point>> {
        self.outlines(
            |vertex| values[vertex] >= level,
            |inner, outer| (values[inner] - level) / (values[inner] - values[outer]),
        )
    }
}

/// The area within the outlines, of which a hole runs clockwise.
#[cfg(test)]
pub fn area(outlines: &[Vec<Point>]) -> f64 {
    let sides = outlines.iter().flat_map(|outline| outline.iter().zip(outline.iter().cycle().skip(1)));
    sides.map(|(a, b)| (a.0 * b.1 - a.1 * b.0) / 2.0).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::point::distance;

    fn above(corners: &[Point], level: f64, value: fn(Point) -> f64) -> Vec<Vec<Point>> {
        let mesh = Mesh::new(corners, 40);
        mesh.above(&mesh.vertices.iter().copied().map(value).collect::<Vec<_>>(), level)
    }

    #[test]
    fn a_straight_cut_of_a_triangle_is_exact() {
        let corner = above(&[(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)], 0.31, |(x, _)| x);
        assert_eq!(corner.len(), 1);
        assert!((area(&corner) - 0.69 * 0.69 / 2.0).abs() < 1e-12);
    }

    #[test]
    fn a_square_can_have_a_round_hole() {
        let square = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
        let outlines = above(&square, 0.3, |point| distance(point, (0.5, 0.5)));
        assert_eq!(outlines.len(), 2);
        assert!((area(&outlines) - (1.0 - std::f64::consts::PI * 0.09)).abs() < 1e-3);
    }
}
