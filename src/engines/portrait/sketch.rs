//! The flow inside a plane: its speed, the separatrices of its saddles, and typical orbits.

use super::orbit::Time;
use super::phase::Phase;
use super::plane::Plane;
use super::spread::Spread;
use crate::control::Control;
use crate::error::Result;
use crate::math::contour::Mesh;
use crate::math::point::{Point, distance};

const SPEED_ROWS: usize = 48;
const ARROW_ROWS: usize = 16;
/// A speed above this, relative to the largest payoff, is not rounding.
const SURELY_MOVING: f64 = 1e-12;
/// The change of a frequency over which the Jacobian is estimated.
const DIFFERENCE: f64 = 1e-7;
/// The lesser eigenvalue of a saddle is at least this, relative to the greater. A smaller one may be zero.
const LEAST_EIGENVALUE: f64 = 1e-4;
/// How far from its saddle a separatrix is picked up.
const OFFSET: f64 = 1e-4;
/// A direction that leads inward by less than this, relative to its length, runs along an edge.
const LEAST_SLOPE: f64 = 1e-3;

/// A state, and a direction in which it changes.
pub type Arrow = (Vec<f64>, Vec<f64>);

#[derive(Default)]
pub struct Sketch {
    /// The speed at each vertex of a mesh, in sides of the plane per unit of the user's time.
    pub speeds: Option<(Mesh, Vec<f64>)>,
    /// The orbits that end in a saddle. Like the others, they run forwards in time.
    pub separatrices: Vec<Vec<Point>>,
    pub orbits: Vec<Vec<Point>>,
    /// In place of all the above, where [`Phase::has_orbits`] is false.
    pub arrows: Vec<Arrow>,
}

impl Sketch {
    /// The orbits keep about `room` away from each other, from the `rest_points` and from the lines already `drawn`.
    pub fn new(
        flow: &dyn Phase,
        plane: Plane,
        rest_points: &[&[f64]],
        drawn: &[Vec<Point>],
        room: f64,
        control: &Control,
    ) -> Result<Self> {
        if !flow.has_orbits() {
            return Ok(Self { arrows: arrows(flow, plane, control)?, ..Self::default() });
        }
        let mut sketch = Self { speeds: speeds(flow, plane, control)?, ..Self::default() };
        let mut spread = Spread::new(flow, plane);
        for &x in rest_points {
            for (start, time) in manifolds(flow, plane, x) {
                let (mut line, _) = spread.half_orbit(start, time, false);
                spread.avoid(&line);
                match time {
                    Time::Forwards => sketch.orbits.push(line),
                    Time::Backwards => {
                        line.reverse();
                        sketch.separatrices.push(line);
                    }
                }
            }
            spread.avoid(&[plane.place(x)]);
        }
        for line in drawn {
            spread.avoid(line);
        }
        sketch.orbits.extend(spread.fill(room, control)?);
        Ok(sketch)
    }
}

/// The state at a place with its velocity, unless it is at rest.
fn motion(flow: &dyn Phase, plane: Plane, place: Point) -> Option<Arrow> {
    let x = plane.state(place);
    let velocity = flow.velocity(&x);
    let speed: f64 = velocity.iter().map(|rate| rate.abs()).sum();
    (speed > SURELY_MOVING || speed > 0.0 && !flow.rests_at(&x)).then_some((x, velocity))
}

fn arrows(flow: &dyn Phase, plane: Plane, control: &Control) -> Result<Vec<Arrow>> {
    let mut places = plane.mesh(ARROW_ROWS).vertices;
    places.retain(|&place| plane.depth(place) > 0.5 / ARROW_ROWS as f64);
    let (task, mut found) = (control.task("arrows of the flow", places.len() as u64), Vec::new());
    for place in places {
        task.advance(1)?;
        found.extend(motion(flow, plane, place));
    }
    Ok(found)
}

/// `None` if nothing moves, or if the speeds are beyond the range of floats.
fn speeds(flow: &dyn Phase, plane: Plane, control: &Control) -> Result<Option<(Mesh, Vec<f64>)>> {
    let Some(time_scale) = flow.time_scale() else { return Ok(None) };
    let mesh = plane.mesh(SPEED_ROWS);
    let speed = |&place: &Point| {
        let velocity = motion(flow, plane, place).map_or((0.0, 0.0), |arrow| plane.place(&arrow.1));
        control.check().map(|()| distance((0.0, 0.0), velocity) * time_scale)
    };
    let speeds = mesh.vertices.iter().map(speed).collect::<Result<Vec<f64>>>()?;
    Ok(speeds.iter().any(|&speed| speed > 0.0).then_some((mesh, speeds)))
}

/// If `x` is a saddle within the plane, a point on each branch of its stable and unstable manifolds that runs
/// inside, with the direction of time that leads away from `x`.
fn manifolds(flow: &dyn Phase, plane: Plane, x: &[f64]) -> Vec<(Point, Time)> {
    let (switches, at_rest) = (plane.inward(x), flow.velocity(x));
    let moved = |amounts: [f64; 2]| {
        let mut y = x.to_vec();
        for ((to, from), amount) in switches.into_iter().zip(amounts) {
            y[to] += amount;
            y[from] -= amount;
        }
        y
    };
    // The Jacobian is [[a, b], [c, d]], in the frequencies that are switched to.
    let [[a, c], [b, d]] = [[DIFFERENCE, 0.0], [0.0, DIFFERENCE]].map(|amounts| {
        let velocity = flow.velocity(&moved(amounts));
        switches.map(|(i, _)| (velocity[i] - at_rest[i]) / DIFFERENCE)
    });
    let root = ((a - d) * (a - d) / 4.0 + b * c).sqrt();
    let (growth, decay) = (a.midpoint(d) + root, a.midpoint(d) - root);
    let is_saddle = growth.min(-decay) > LEAST_EIGENVALUE * growth.max(-decay).max(LEAST_EIGENVALUE);
    let mut starts = Vec::new();
    for (eigenvalue, time) in
        [(growth, Time::Forwards), (decay, Time::Backwards)].into_iter().filter(|_| is_saddle)
    {
        let size = |[u, v]: [f64; 2]| distance((0.0, 0.0), (u, v));
        let candidates = [[b, eigenvalue - a], [eigenvalue - d, c]];
        let vector = candidates[usize::from(size(candidates[1]) > size(candidates[0]))];
        for offset in [OFFSET, -OFFSET] {
            let start = plane.place(&moved(vector.map(|entry| offset * entry / size(vector))));
            if plane.depth(start) > LEAST_SLOPE * OFFSET {
                starts.push((start, time));
            }
        }
    }
    starts
}
