//! Orbits that cover a plane evenly: each starts at the point farthest from all before it.

use super::orbit::{Time, follow};
use super::phase::Phase;
use super::plane::Plane;
use crate::control::Control;
use crate::error::Result;
use crate::math::point::{Point, distance, nearest_on_segment};

const MOST_ORBITS: usize = 30;
const SEED_ROWS: usize = 26;
/// Lines that run through the same cell of a grid this fine look like one line.
const CELLS: usize = 160;
/// An orbit this near to an edge is hidden by it.
const ON_AN_EDGE: f64 = 0.002;
/// An orbit that comes back this near to its start ends there, since further turns would run together.
const ONE_TURN: f64 = 0.025;
/// How far an orbit is followed each way, in sides of the plane.
const LONGEST: f64 = 5.0;

/// The lines so far, and the room that is left between them.
pub struct Spread<'a> {
    flow: &'a dyn Phase,
    plane: Plane,
    /// Each possible start, with its distance from the nearest line.
    seeds: Vec<(Point, f64)>,
    is_taken: Vec<bool>,
}

fn cell((across, up): Point) -> usize {
    let index = |coordinate: f64| ((coordinate * CELLS as f64) as usize).min(CELLS - 1);
    index(up) * CELLS + index(across)
}

impl<'a> Spread<'a> {
    pub fn new(flow: &'a dyn Phase, plane: Plane) -> Self {
        let seeds = plane.mesh(SEED_ROWS).vertices.into_iter().map(|seed| (seed, plane.depth(seed)));
        Self { flow, plane, seeds: seeds.collect(), is_taken: vec![false; CELLS * CELLS] }
    }

    /// Keeps later orbits away from a line or a point.
    pub fn avoid(&mut self, line: &[Point]) {
        let mut last = None;
        for &point in line {
            // A run that goes round and round covers no new ground after its first turn.
            let is_new = !std::mem::replace(&mut self.is_taken[cell(point)], true) || line.len() == 1;
            if is_new && last.is_none_or(|last| distance(last, point) > ONE_TURN) {
                for (seed, room) in &mut self.seeds {
                    *room = room.min(distance(*seed, point));
                }
                last = Some(point);
            }
        }
    }

    /// The orbit from `start` in one direction of time, and whether it came round to its start.
    /// If it `merges`, it ends where it meets an earlier line.
    pub fn half_orbit(&self, start: Point, time: Time, merges: bool) -> (Vec<Point>, bool) {
        let (mut line, mut travelled, mut has_come_round) = (vec![start], 0.0, false);
        let mut is_inside = self.plane.depth(start) > ON_AN_EDGE;
        let mut has_gone_away = false;
        follow(self.flow, &self.plane.state(start), time, |x| {
            let (last, point) = (line[line.len() - 1], self.plane.place(x));
            travelled += distance(last, point);
            has_gone_away |= distance(start, point) > 1.5 * ONE_TURN;
            let nearest = nearest_on_segment(start, last, point);
            has_come_round = merges
                && has_gone_away
                && distance(start, nearest) < ONE_TURN.min(distance(start, point) - f64::EPSILON);
            line.push(if has_come_round { nearest } else { point });
            let was_inside = std::mem::replace(&mut is_inside, self.plane.depth(point) > ON_AN_EDGE);
            let is_hidden = was_inside && !is_inside || merges && self.is_taken[cell(point)];
            !has_come_round && !is_hidden && travelled < LONGEST
        });
        (line, has_come_round)
    }

    /// Adds orbits until no start is left that is farther than `room` from every line.
    pub fn fill(&mut self, room: f64, control: &Control) -> Result<Vec<Vec<Point>>> {
        let mut orbits = Vec::new();
        for _ in 0..MOST_ORBITS {
            control.check()?;
            let widest = self.seeds.iter().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some(&(seed, _)) = widest.filter(|widest| widest.1 > room) else { break };
            let (future, has_come_round) = self.half_orbit(seed, Time::Forwards, true);
            let past =
                if has_come_round { Vec::new() } else { self.half_orbit(seed, Time::Backwards, true).0 };
            let orbit: Vec<Point> = past.into_iter().skip(1).rev().chain(future).collect();
            self.avoid(&orbit);
            self.avoid(&[seed]);
            if orbit.len() > 1 {
                orbits.push(orbit);
            }
        }
        Ok(orbits)
    }
}
