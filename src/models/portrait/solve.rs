//! The rest points and the flow that a portrait shows.

use std::sync::Arc;

use super::scene::{Scene, Space};
use crate::control::Control;
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::search::NumericalPoint;
use crate::engines::dynamics::{Curve, Engine, Rule};
use crate::engines::portrait::edges::Edges;
use crate::engines::portrait::line::{PayoffCurves, PhaseLine};
use crate::engines::portrait::phase::{Phase, Window};
use crate::engines::portrait::{Plane, Sketch, orbit};
use crate::error::Result;
use crate::game::{Game, Outcomes};
use crate::math::rational::floats;
use crate::models::analysis;
use crate::models::common::Context;

/// The room between typical orbits, in sides of the plane: alone, and on a small face or beside the user's runs.
const ROOM: f64 = 0.042;
const WIDE_ROOM: f64 = 0.06;
/// More runs than this show the flow well enough without further orbits.
const MOST_RUNS_WITH_ORBITS: usize = 6;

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
    Cube {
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
    /// The times of those states.
    pub times: Vec<Vec<f64>>,
    /// If a field's variables are among the axes.
    pub window: Option<Window>,
    /// Whether the place in the picture decides where a state moves.
    pub has_flow: bool,
    pub is_discrete: bool,
}

/// A portrait, or what it will be computed from when its charts are asked for.
pub enum Prepared {
    Done(Box<Portrait>),
    Deferred(Arc<Draft>),
}

impl Prepared {
    /// `None` if the game's states do not fit on a page, or if there is nothing to show.
    /// With `may_wait`, a portrait that is sure to be quick is left for later, since nobody may look at it.
    pub fn new(
        game: &Arc<Game>,
        engine: &Engine,
        curves: &[Curve],
        may_wait: bool,
        context: &Context,
    ) -> Result<Option<Self>> {
        let Some(space) = Space::of(game) else { return Ok(None) };
        let analysis = context.earlier::<analysis::Output>().filter(|_| game.columns().is_none());
        let imitated = analysis.filter(|_| engine.dynamics().rule().is_imitative());
        let draft = Draft {
            game: game.clone(),
            engine: engine.clone(),
            space,
            scene: Scene::new(game, engine, curves, analysis, context.control)?,
            ess: analysis.iter().flat_map(|found| found.ess()).map(|x| floats(x)).collect(),
            continua: imitated.into_iter().flat_map(analysis::Output::continua).collect(),
            times: curves.iter().map(|curve| curve.points.iter().map(|point| point.0).collect()).collect(),
        };
        Ok(match may_wait && !matches!(**game, Game::Group(_) | Game::Field(_)) {
            true => Some(Self::Deferred(Arc::new(draft))),
            false => draft.portrait(context.control)?.map(|portrait| Self::Done(Box::new(portrait))),
        })
    }

    pub fn done(&self) -> Option<&Portrait> {
        if let Self::Done(portrait) = self { Some(portrait) } else { None }
    }
}

/// All that a portrait needs from a run.
pub struct Draft {
    pub game: Arc<Game>,
    engine: Engine,
    space: Space,
    scene: Scene,
    ess: Vec<Vec<f64>>,
    /// The vertices of each continuum of rest points.
    continua: Vec<Vec<Vec<f64>>>,
    times: Vec<Vec<f64>>,
}

impl Draft {
    /// `None` if there is nothing to show.
    pub fn portrait(&self, control: &Control) -> Result<Option<Portrait>> {
        let Self { game, engine, space, scene, ess, continua, times } = self;
        let (flow, runs) = (scene.flow(engine), scene.runs.clone());
        let (flow, rule) = (flow.as_deref(), engine.dynamics().rule());
        if flow.is_none() && runs.is_empty() {
            return Ok(None);
        }
        let classify = |point: &NumericalPoint| {
            Some(RestPoint { nature: nature(point, flow?, ess), x: point.x.clone() })
        };
        let rest_points: Vec<RestPoint> = scene.rest_points.iter().filter_map(classify).collect();
        let (lines_at_rest, areas_at_rest) =
            continua.iter().cloned().partition(|vertices| vertices.len() == 2);
        let artist = Artist { flow, rest_points: &rest_points, lines_at_rest, runs: &runs, control };
        let picture = match (*space, flow) {
            (Space::Line, None) => return Ok(None),
            (Space::Line, Some(flow)) => {
                let curves = match engine {
                    Engine::Table(_) => PayoffCurves::new(game),
                    Engine::Field(system) => PayoffCurves::Field(system.clone()),
                };
                Picture::Line(PhaseLine::new(curves, flow, control)?)
            }
            (Space::Plane(plane), _) => {
                Picture::Plane(artist.sheet(plane, if runs.is_empty() { ROOM } else { WIDE_ROOM })?)
            }
            (Space::Tetrahedron, _) => artist.tetrahedron()?,
            (Space::Cube, _) => artist.cube()?,
        };
        let (has_flow, is_discrete) = (flow.is_some(), rule.is_discrete());
        let (times, window) = (times.clone(), scene.window);
        Ok(Some(Portrait { picture, rest_points, areas_at_rest, runs, times, window, has_flow, is_discrete }))
    }
}

fn nature(point: &NumericalPoint, flow: &dyn Phase, ess: &[Vec<f64>]) -> Nature {
    match point.stability {
        Some(Stability::Stable) if matches!(flow.rule(), Rule::Replicator) && ess.contains(&point.x) => {
            Nature::Ess
        }
        Some(Stability::Stable) => Nature::Stable,
        Some(Stability::Neutral) => Nature::Neutral,
        Some(Stability::Unstable) => match flow.eigenvalue_signs(&point.x).filter(|_| point.x.len() > 2) {
            Some(signs) if signs.negative > 0 => Nature::Saddle,
            Some(signs) if signs.undecided == 0 => Nature::Source,
            _ => Nature::Unstable,
        },
        Some(Stability::Undecided) => Nature::Undecided,
        None => Nature::Unassessed,
    }
}

struct Artist<'a> {
    flow: Option<&'a dyn Phase>,
    rest_points: &'a [RestPoint],
    /// The two ends of each.
    lines_at_rest: Vec<Vec<Vec<f64>>>,
    runs: &'a [Vec<Vec<f64>>],
    control: &'a Control,
}

impl Artist<'_> {
    /// The flow on the `edges` of a space, and on the lines of rest points that cross it.
    fn edges(&self, mut edges: Vec<[Vec<f64>; 2]>, holds: impl Fn(&[f64]) -> bool) -> Result<Edges> {
        let Some(flow) = self.flow.filter(|flow| flow.keeps_to_edges()) else { return Ok(Edges::default()) };
        for ends in self.lines_at_rest.iter().filter(|ends| ends.iter().all(|x| holds(x))) {
            let used = ends[0].iter().zip(&ends[1]).filter(|&(a, b)| a + b > 0.0).count();
            edges.extend((used > 2).then(|| [ends[0].clone(), ends[1].clone()]));
        }
        Edges::new(flow, &edges, self.control)
    }

    fn sheet(&self, plane: Plane, room: f64) -> Result<Sheet> {
        let rest_points: Vec<&[f64]> =
            self.rest_points.iter().map(|point| &point.x[..]).filter(|x| plane.holds(x)).collect();
        let runs = self.runs.iter().filter(|run| run.iter().all(|x| plane.holds(x)));
        let drawn: Vec<Vec<_>> = runs.map(|run| run.iter().map(|x| plane.place(x)).collect()).collect();
        let room = if drawn.len() > MOST_RUNS_WITH_ORBITS { f64::INFINITY } else { room };
        let sketch = |flow| Sketch::new(flow, plane, &rest_points, &drawn, room, self.control);
        Ok(Sheet {
            plane,
            sketch: self.flow.map(sketch).transpose()?.unwrap_or_default(),
            edges: self.edges(plane.edges(), |x| plane.holds(x))?,
        })
    }

    fn tetrahedron(&self) -> Result<Picture> {
        let corner = |i: usize| (0..4).map(|j| f64::from(i == j)).collect::<Vec<f64>>();
        let edges = (0..4).flat_map(|i| (i + 1..4).map(move |j| [i, j].map(corner))).collect();
        let face = |k: usize| {
            self.sheet(Plane::Triangle { strategies: [0, 1, 2].map(|i| (k + i) % 4), count: 4 }, WIDE_ROOM)
        };
        let faces = (0..4)
            .filter(|_| self.flow.is_some_and(Phase::keeps_to_edges))
            .map(face)
            .collect::<Result<_>>()?;
        // Uneven starts, since an even one may lie on a line of symmetry, which is not typical.
        let starts =
            (0..4).map(|k| (0..4).map(|i| [0.61, 0.19, 0.12, 0.08][(i + k) % 4]).collect::<Vec<f64>>());
        Ok(Picture::Tetrahedron {
            faces,
            edges: self.edges(edges, |_| true)?,
            orbits: self.sample_orbits(starts),
        })
    }

    fn cube(&self) -> Result<Picture> {
        let outcomes = Outcomes::new([2; 3]);
        let edges = outcomes.edges().map(|ends| ends.map(|end| floats(&outcomes.state(end))));
        let starts = [[0.2, 0.3, 0.25], [0.8, 0.65, 0.3], [0.3, 0.75, 0.8], [0.7, 0.2, 0.7]];
        let starts = starts.into_iter().map(|shares| shares.into_iter().flat_map(|x| [x, 1.0 - x]).collect());
        Ok(Picture::Cube {
            edges: self.edges(edges.collect(), |_| true)?,
            orbits: self.sample_orbits(starts),
        })
    }

    /// None if the user has runs, which show the flow well enough.
    fn sample_orbits(&self, starts: impl Iterator<Item = Vec<f64>>) -> Vec<Vec<Vec<f64>>> {
        let flow = self.flow.filter(|flow| self.runs.is_empty() && flow.has_orbits());
        starts.filter_map(|start| Some(orbit::future(flow?, start))).collect()
    }
}
