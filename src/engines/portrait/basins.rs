//! Basins of attraction as regions of a plane, from the ends of starts on a mesh.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::plane::Plane;
use crate::control::Control;
use crate::engines::dynamics::basins::Basins;
use crate::engines::dynamics::{Dynamics, Schedule, final_states};
use crate::error::Result;
use crate::math::point::{Point, part_way};

const MOST_ROWS: usize = 48;
const LEAST_ROWS: usize = 6;
/// Each halves the doubt about where a border crosses an edge of the mesh.
const BISECTIONS: usize = 4;
/// Starts keep this far inside, since on an edge of the plane the absent strategy stays absent.
const INSET: f64 = 1e-4;
const BATCH: usize = 128;

/// The outlines of each of the `shown` basins of the `tally`.
pub fn regions(
    dynamics: &dyn Dynamics,
    has_quick_runs: bool,
    schedule: &Schedule,
    plane: Plane,
    tally: &Basins,
    shown: &[usize],
    control: &Control,
) -> Result<Vec<Vec<Vec<Point>>>> {
    // Where starts are slow, the picture takes about as many of them as the user did.
    let is_quick = has_quick_runs && tally.unsettled == 0;
    let rows =
        if is_quick { MOST_ROWS } else { ((2 * tally.starts).isqrt() as usize).clamp(LEAST_ROWS, MOST_ROWS) };
    let (mesh, task, quiet) = (plane.mesh(rows), control.task("borders of the basins", 0), control.quiet());
    let basins_of_batch = |places: &[Point]| {
        let logs = |&place: &Point| {
            plane.state(part_way(place, (0.5, 0.4), INSET)).into_iter().map(libm::log).collect()
        };
        let ends = final_states(dynamics, &places.iter().map(logs).collect::<Vec<_>>(), schedule, &quiet);
        task.advance(places.len() as u64)?;
        // The user did not ask for these starts, so one that fails only leaves a gap in the picture.
        let basin = |k: usize| tally.basin_of(&ends.as_ref().ok()?[k]).filter(|basin| shown.contains(basin));
        Ok((0..places.len()).map(basin).collect())
    };
    let batch = if dynamics.can_fail() { 1 } else { BATCH };
    let basins_at = |places: &[Point]| -> Result<Vec<Option<usize>>> {
        Ok(places.par_chunks(batch).map(basins_of_batch).collect::<Result<Vec<Vec<_>>>>()?.concat())
    };
    let basins = basins_at(&mesh.vertices)?;
    let borders = mesh.edges().into_iter().filter(|&(a, b)| basins[a] != basins[b]);
    let mut crossings: BTreeMap<(usize, usize), f64> = borders.map(|edge| (edge, 0.5)).collect();
    let mut step = 0.25;
    for _ in 0..BISECTIONS {
        let place =
            |(&(a, b), &share): (&(usize, usize), &f64)| part_way(mesh.vertices[a], mesh.vertices[b], share);
        let found = basins_at(&crossings.iter().map(place).collect::<Vec<_>>())?;
        for ((edge, share), basin) in crossings.iter_mut().zip(found) {
            *share += if basin == basins[edge.0] { step } else { -step };
        }
        step /= 2.0;
    }
    let crossing = |inner: usize, outer: usize| {
        if inner < outer { crossings[&(inner, outer)] } else { 1.0 - crossings[&(outer, inner)] }
    };
    Ok(shown.iter().map(|&basin| mesh.outlines(|vertex| basins[vertex] == Some(basin), crossing)).collect())
}
