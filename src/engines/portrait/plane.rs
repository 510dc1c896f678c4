//! The state spaces of two dimensions, and where their states lie on a page.

use crate::math::contour::Mesh;
use crate::math::point::Point;
use crate::sorting::Sorting;

/// The height of an equilateral triangle with sides of 1.
const HEIGHT: f64 = 0.866_025_403_784_438_6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// The mixes of three among `count` strategies: the first at the left, the second at the right, the third on top.
    Triangle { strategies: [usize; 3], count: usize },
    /// Two roles with two strategies each, by the frequency of the first in each role.
    Square,
}

impl Plane {
    pub const SIMPLEX: Self = Self::Triangle { strategies: [0, 1, 2], count: 3 };

    /// Anticlockwise from the origin.
    pub fn corners(self) -> &'static [Point] {
        match self {
            Self::Triangle { .. } => &[(0.0, 0.0), (1.0, 0.0), (0.5, HEIGHT)],
            Self::Square => &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)],
        }
    }

    pub fn mesh(self, parts: usize) -> Mesh {
        Mesh::new(self.corners(), parts)
    }

    /// The place of a state, or of a direction.
    pub fn place(self, x: &[f64]) -> Point {
        match self {
            Self::Triangle { strategies: [_, right, top], .. } => (x[right] + x[top] / 2.0, x[top] * HEIGHT),
            Self::Square => (x[0], x[2]),
        }
    }

    pub fn state(self, (across, up): Point) -> Vec<f64> {
        let Self::Triangle { strategies, count } = self else {
            return vec![across, 1.0 - across, up, 1.0 - up];
        };
        let top = up / HEIGHT;
        let mut x = vec![0.0; count];
        for (i, share) in strategies.into_iter().zip([1.0 - across - top / 2.0, across - top / 2.0, top]) {
            x[i] = share.max(0.0);
        }
        x
    }

    /// Whether the state uses no strategy beyond this plane.
    pub fn holds(self, x: &[f64]) -> bool {
        match self {
            Self::Triangle { strategies, .. } => (0..x.len()).all(|i| x[i] == 0.0 || strategies.contains(&i)),
            Self::Square => true,
        }
    }

    /// The distance from the nearest edge, which is negative outside.
    pub fn depth(self, (across, up): Point) -> f64 {
        match self {
            Self::Triangle { .. } => {
                up.min(HEIGHT * across - up / 2.0).min(HEIGHT * (1.0 - across) - up / 2.0)
            }
            Self::Square => across.min(1.0 - across).min(up).min(1.0 - up),
        }
    }

    /// The states at the two ends of each edge.
    pub fn edges(self) -> Vec<[Vec<f64>; 2]> {
        let corners = self.corners();
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        ends.map(|(&from, &to)| [from, to].map(|corner| self.state(corner))).collect()
    }

    /// Two directions in which `x` can move without leaving the plane: players switch from the commonest
    /// strategy, the second of each pair, to the first.
    pub fn inward(self, x: &[f64]) -> [(usize, usize); 2] {
        match self {
            Self::Triangle { mut strategies, .. } => {
                strategies.order_by(|&i, &j| x[i].total_cmp(&x[j]));
                [(strategies[0], strategies[2]), (strategies[1], strategies[2])]
            }
            Self::Square => [0, 2].map(|i| if x[i] < x[i + 1] { (i, i + 1) } else { (i + 1, i) }),
        }
    }
}
