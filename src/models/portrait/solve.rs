//! The rest points and the flow that a portrait shows.

use crate::control::Control;
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::search::{self, NumericalPoint};
use crate::engines::dynamics::{Curve, Rule, System};
use crate::engines::portrait::edges::Edges;
use crate::engines::portrait::line::PhaseLine;
use crate::engines::portrait::{Plane, Sketch, has_orbits, orbit};
use crate::error::Result;
use crate::game::Game;
use crate::math::float::exponentials;
use crate::math::rational::floats;
use crate::models::analysis;
use crate::models::common::Context;

/// The room between typical orbits, in sides of the plane: alone, and on a small face or beside the user's runs.
const ROOM: f64 = 0.042;
const WIDE_ROOM: f64 = 0.06;
/// More runs than this show the flow well enough without further orbits.
const MOST_RUNS_WITH_ORBITS: usize = 6;

/// The state spaces that fit on a page.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// Two strategies.
    Line,
    /// Three strategies, or two roles with two each.
    Plane(Plane),
    /// Four strategies.
    Tetrahedron,
}

impl Space {
    pub fn of(game: &Game) -> Option<Self> {
        match (game.strategies().len(), game.columns().map(|columns| columns.len())) {
            (2, None) => Some(Self::Line),
            (3, None) => Some(Self::Plane(Plane::SIMPLEX)),
            (4, None) => Some(Self::Tetrahedron),
            (2, Some(2)) => Some(Self::Plane(Plane::Square)),
            _ => None,
        }
    }
}

/// The kinds of rest point that a picture tells apart, in the order of its legend.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nature {
    Ess,
    Stable,
    Neutral,
    Saddle,
    Source,
    /// Neither a saddle nor a source to first order, or on a line, where there is no difference.
    Unstable,
    Undecided,
    Unassessed,
}

pub struct RestPoint {
    pub x: Vec<f64>,
    pub nature: Nature,
}

/// The flow on one plane.
pub struct Sheet {
    pub plane: Plane,
    pub sketch: Sketch,
    pub edges: Edges,
}

pub enum Picture {
    Line(PhaseLine),
    Plane(Sheet),
    /// Face k has the strategies k, k + 1 and k + 2, counted round. There are none if orbits leave them.
    Tetrahedron {
        faces: Vec<Sheet>,
        edges: Edges,
        orbits: Vec<Vec<Vec<f64>>>,
    },
}

pub struct Portrait {
    pub picture: Picture,
    pub rest_points: Vec<RestPoint>,
    /// The vertices of each continuum of rest points that is more than a line.
    pub areas_at_rest: Vec<Vec<Vec<f64>>>,
    /// The states of each of the user's runs.
    pub runs: Vec<Vec<Vec<f64>>>,
    pub is_discrete: bool,
}

impl Portrait {
    pub fn new(
        space: Space,
        game: &Game,
        system: &System,
        curves: &[Curve],
        context: &Context,
    ) -> Result<Self> {
        let states = |curve: &Curve| curve.points.iter().map(|(_, logs)| exponentials(logs)).collect();
        let runs: Vec<Vec<Vec<f64>>> = curves.iter().map(states).collect();
        let analysis = context.earlier::<analysis::Output>().filter(|_| game.columns().is_none());
        let ess: Vec<Vec<f64>> = analysis.iter().flat_map(|found| found.ess()).map(|x| floats(x)).collect();
        let classify = |point: NumericalPoint| RestPoint { nature: nature(&point, system, &ess), x: point.x };
        let rest_points: Vec<RestPoint> = find_rest_points(game, system, analysis, &runs, context.control)?
            .into_iter()
            .map(classify)
            .collect();
        let continua =
            analysis.filter(|_| system.rule.is_imitative()).into_iter().flat_map(analysis::Output::continua);
        let (lines_at_rest, areas_at_rest): (Vec<_>, Vec<_>) =
            continua.partition(|vertices| vertices.len() == 2);
        let artist = Artist {
            system,
            rest_points: &rest_points,
            lines_at_rest,
            runs: &runs,
            control: context.control,
        };
        let picture = match space {
            Space::Line => Picture::Line(PhaseLine::new(game, system, context.control)?),
            Space::Plane(plane) => {
                Picture::Plane(artist.sheet(plane, if runs.is_empty() { ROOM } else { WIDE_ROOM })?)
            }
            Space::Tetrahedron => artist.tetrahedron()?,
        };
        Ok(Self { picture, rest_points, areas_at_rest, runs, is_discrete: system.rule.is_discrete() })
    }
}

fn find_rest_points(
    game: &Game,
    system: &System,
    analysis: Option<&analysis::Output>,
    runs: &[Vec<Vec<f64>>],
    control: &Control,
) -> Result<Vec<NumericalPoint>> {
    if system.rule.has_own_rest_points() {
        let ends = runs.iter().filter_map(|run| run.last().cloned()).collect();
        return search::under_own_rule(game, system, ends, control);
    }
    let of_the_replicator = match game.columns() {
        Some(_) => search::in_the_square(game, system, control)?,
        None => analysis.and_then(analysis::Output::numerical_points).unwrap_or_default(),
    };
    Ok(search::shared_with(system, of_the_replicator))
}

fn nature(point: &NumericalPoint, system: &System, ess: &[Vec<f64>]) -> Nature {
    match point.stability {
        Some(Stability::Stable) if matches!(system.rule, Rule::Replicator) && ess.contains(&point.x) => {
            Nature::Ess
        }
        Some(Stability::Stable) => Nature::Stable,
        Some(Stability::Neutral) => Nature::Neutral,
        Some(Stability::Unstable) => match system.eigenvalue_signs(&point.x).filter(|_| point.x.len() > 2) {
            Some(signs) if signs.negative > 0 => Nature::Saddle,
            Some(signs) if signs.undecided == 0 => Nature::Source,
            _ => Nature::Unstable,
        },
        Some(Stability::Undecided) => Nature::Undecided,
        None => Nature::Unassessed,
    }
}

struct Artist<'a> {
    system: &'a System,
    rest_points: &'a [RestPoint],
    /// The two ends of each.
    lines_at_rest: Vec<Vec<Vec<f64>>>,
    runs: &'a [Vec<Vec<f64>>],
    control: &'a Control,
}

impl Artist<'_> {
    /// The flow on the `edges` of a space, and on the lines of rest points that cross it.
    fn edges(&self, mut edges: Vec<[Vec<f64>; 2]>, holds: impl Fn(&[f64]) -> bool) -> Result<Edges> {
        if !self.system.rule.is_imitative() {
            return Ok(Edges::default());
        }
        for ends in self.lines_at_rest.iter().filter(|ends| ends.iter().all(|x| holds(x))) {
            let used = ends[0].iter().zip(&ends[1]).filter(|&(a, b)| a + b > 0.0).count();
            edges.extend((used > 2).then(|| [ends[0].clone(), ends[1].clone()]));
        }
        Edges::new(self.system, &edges, self.control)
    }

    fn sheet(&self, plane: Plane, room: f64) -> Result<Sheet> {
        let rest_points: Vec<&[f64]> =
            self.rest_points.iter().map(|point| &point.x[..]).filter(|x| plane.holds(x)).collect();
        let runs = self.runs.iter().filter(|run| run.iter().all(|x| plane.holds(x)));
        let drawn: Vec<Vec<_>> = runs.map(|run| run.iter().map(|x| plane.place(x)).collect()).collect();
        let room = if drawn.len() > MOST_RUNS_WITH_ORBITS { f64::INFINITY } else { room };
        Ok(Sheet {
            plane,
            sketch: Sketch::new(self.system, plane, &rest_points, &drawn, room, self.control)?,
            edges: self.edges(plane.edges(), |x| plane.holds(x))?,
        })
    }

    fn tetrahedron(&self) -> Result<Picture> {
        let corner = |i: usize| (0..4).map(|j| f64::from(i == j)).collect::<Vec<f64>>();
        let edges = (0..4).flat_map(|i| (i + 1..4).map(move |j| [i, j].map(corner))).collect();
        let face = |k: usize| {
            self.sheet(Plane::Triangle { strategies: [0, 1, 2].map(|i| (k + i) % 4), count: 4 }, WIDE_ROOM)
        };
        let faces = (0..4).filter(|_| self.system.rule.is_imitative()).map(face).collect::<Result<_>>()?;
        // Uneven starts, since an even one may lie on a line of symmetry, which is not typical.
        let starts =
            (0..4).map(|k| (0..4).map(|i| [0.61, 0.19, 0.12, 0.08][(i + k) % 4]).collect::<Vec<f64>>());
        let starts = starts.filter(|_| self.runs.is_empty() && has_orbits(self.system));
        let orbits = starts.map(|start| orbit::future(&self.system.flow, start)).collect();
        Ok(Picture::Tetrahedron { faces, edges: self.edges(edges, |_| true)?, orbits })
    }
}
