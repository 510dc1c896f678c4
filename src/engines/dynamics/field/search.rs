//! A numerical search for the rest points of a field. It may miss some.

use std::cmp::Ordering;

use rand::RngExt;
use rand::distr::Open01;

use super::rest::Balance;
use super::system::FieldSystem;
use crate::control::Control;
use crate::engines::analysis::rest_points::subsets;
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::gains::{GAIN_ROUNDING, ROUNDING_MARGIN};
use crate::engines::dynamics::run::Dynamics;
use crate::engines::dynamics::search::{NumericalPoint, POINTS_OF_A_CONTINUUM};
use crate::engines::dynamics::spectrum::{MARGIN, Signs};
use crate::error::Result;
use crate::game::field::Domain;
use crate::math::eigen::{self, Eigenvalue};
use crate::math::float::{exponentials, largest, normalise_logs};
use crate::math::random::Seed;
use crate::sorting::Sorting;

/// With more faces, only the inside of the whole space and its corners are searched.
const MOST_FACES: usize = 600;
const STARTS: usize = 40;
/// So many more starts spread the stocks widely, since a first size may be far from the one at rest.
const WIDE_STARTS: usize = 40;
const MOST_POINTS_IN_A_FACE: usize = 24;
/// Two points are the same if nothing differs by more than this, in its unit.
const SAME_POINT: f64 = 1e-6;
/// A point this near to an edge, or this many times a stock's scale, may be what Newton's method makes of a limit.
const AT_THE_EDGE: f64 = 1e-10;
const VAST: f64 = 1e12;
/// The search follows a stock until it is this many times larger or smaller than its scale.
const OUT_OF_REACH: f64 = 1e30;
/// How far from a rest point the direction of selection is looked at. The nearest that shows one counts.
const BESIDE: [f64; 4] = [1e-6, 1e-5, 1e-4, 1e-3];
/// The starts of a stock lie within this many powers of 10 of its scale.
const DECADES: f64 = 4.0;
const WIDE_DECADES: f64 = 20.0;

pub struct FieldPoint {
    pub point: NumericalPoint,
    pub stocks: Vec<f64>,
    /// The values of all variables.
    pub variables: Vec<f64>,
    pub eigenvalues: Vec<Eigenvalue>,
}

pub struct FieldRestPoints {
    pub points: Vec<FieldPoint>,
    /// Whether every choice of strategies and of stocks at an edge was searched.
    pub has_all_faces: bool,
}

impl FieldPoint {
    /// The frequencies, and then the stocks.
    pub fn state(&self) -> Vec<f64> {
        [&self.point.x[..], &self.stocks].concat()
    }
}

/// Each face as a state with 0 for what is inside its domain, and an infinity for what is at an edge.
fn faces(system: &FieldSystem) -> (Vec<Vec<f64>>, bool) {
    let (everyone, none) = (Vec::from_iter(0..system.strategies()), f64::NEG_INFINITY);
    let places = |domain: &Domain| match domain {
        Domain::Any => vec![0.0],
        Domain::Positive => vec![0.0, none],
        Domain::Share => vec![0.0, none, -none],
    };
    let count = system
        .domains
        .iter()
        .fold(libm::exp2(everyone.len() as f64), |count, domain| count * places(domain).len() as f64);
    let has_all = count <= MOST_FACES as f64;
    let supports: Vec<Vec<usize>> = match has_all {
        true => subsets(&everyone).collect(),
        false => {
            everyone.iter().map(|&i| vec![i]).chain((everyone.len() > 1).then(|| everyone.clone())).collect()
        }
    };
    let of_support =
        |used: Vec<usize>| everyone.iter().map(|i| if used.contains(i) { 0.0 } else { none }).collect();
    let mut faces: Vec<Vec<f64>> = supports.into_iter().map(of_support).collect();
    for domain in &system.domains {
        let places = if has_all { places(domain) } else { vec![0.0] };
        faces = faces
            .iter()
            .flat_map(|face| places.iter().map(move |&place| [&face[..], &[place]].concat()))
            .collect();
    }
    (faces, has_all)
}

/// The same on every call. The first is the middle of the face, with the stocks at their start.
fn starts(system: &FieldSystem, face: &[f64]) -> Vec<Vec<f64>> {
    let (n, first, mut generator) = (system.strategies(), system.first_coordinates(), Seed(0).generator());
    let start = |attempt: usize| {
        let mut y = face.to_vec();
        for k in (0..y.len()).filter(|&k| face[k] == 0.0) {
            let (chance, spread) = (generator.sample::<f64, _>(Open01), (attempt % 3 + 1) as f64);
            let decades = if attempt < STARTS { DECADES } else { WIDE_DECADES };
            let size = |stock: usize| {
                system.scales[stock] * libm::exp10(decades * spread / 3.0 * (2.0 * chance - 1.0))
            };
            y[k] = match k.checked_sub(n).map(|stock| (stock, system.domains[stock])) {
                None if attempt == 0 => 0.0,
                Some((stock, _)) if attempt == 0 => first[stock],
                None => spread * libm::log(-libm::log(chance)),
                Some((stock, Domain::Any)) => {
                    size(stock) * if generator.random_bool(0.3) { -1.0 } else { 1.0 }
                }
                Some((stock, Domain::Positive)) => libm::log(size(stock)),
                Some((_, Domain::Share)) => Domain::Share.coordinate(chance),
            };
        }
        normalise_logs(&mut y[..n]);
        y
    };
    let is_unbounded = |(&place, &domain): (&f64, &Domain)| place == 0.0 && domain != Domain::Share;
    let count = match face.iter().filter(|&&place| place == 0.0).count() {
        ..=1 => 1,
        _ if face[n..].iter().zip(&system.domains).any(is_unbounded) => STARTS + WIDE_STARTS,
        _ => STARTS,
    };
    (0..count).map(start).collect()
}

/// With two strategies and no eigenvalue to go by, the direction of selection on each side of the `share` decides.
fn stability_on_a_line(balance: &Balance, share: f64) -> Stability {
    let is_led_away = |side: f64| {
        BESIDE.iter().find_map(|distance| {
            let beside = share + side * distance;
            let gain = balance.gains(&[libm::log(beside), libm::log1p(-beside)], 1)?[0].relative;
            (gain.abs() > ROUNDING_MARGIN * GAIN_ROUNDING).then_some(side * gain > 0.0)
        })
    };
    let sides = [-1.0, 1.0].into_iter().filter(|side| (0.0..=1.0).contains(&(share + side * BESIDE[0])));
    match sides.map(is_led_away).collect::<Vec<_>>() {
        found if found.contains(&Some(true)) => Stability::Unstable,
        found if found.contains(&None) => Stability::Undecided,
        _ => Stability::Stable,
    }
}

fn describe(balance: &Balance, y: &[f64], is_isolated: Option<bool>) -> FieldPoint {
    let (system, n) = (balance.system, balance.system.strategies());
    let blocks = balance.blocks(y);
    let mut eigenvalues: Vec<Eigenvalue> =
        blocks.iter().flatten().flat_map(|block| block.eigenvalues(0.0)).collect();
    let error = MARGIN * MARGIN.sqrt() * largest(eigenvalues.iter().map(|z| z.re.abs().max(z.im.abs())));
    for z in eigenvalues.iter_mut().filter(|z| z.re.abs() < error && z.im != 0.0) {
        z.re = 0.0;
    }
    eigen::sort(&mut eigenvalues);
    let stability = Some(blocks.map_or(Stability::Undecided, |blocks| Signs::of(&blocks).stability()));
    let is_on_a_line = y.len() == 2 && n == 2 && is_isolated.is_none();
    let stability = stability.map(|found| match found {
        Stability::Undecided if is_on_a_line => stability_on_a_line(balance, libm::exp(y[0])),
        _ => found,
    });
    FieldPoint {
        point: NumericalPoint { x: exponentials(&y[..n]), stability, is_isolated },
        stocks: system.inputs(&[], &y[n..]).collect(),
        variables: system.variables(0.0, &y[..n], &y[n..], &[]),
        eigenvalues,
    }
}

/// The distinct rest points that are reached from the `starts`.
fn reached(balance: &Balance, starts: Vec<Vec<f64>>, control: &Control) -> Result<Vec<Vec<f64>>> {
    let (system, n) = (balance.system, balance.system.strategies());
    let inputs = |y: &[f64]| system.inputs(&y[..n], &y[n..]).collect::<Vec<f64>>();
    let scale = |k: usize| k.checked_sub(n).map_or(1.0, |stock| system.scales[stock]);
    let is_within = |y: &[f64], [least, most]: [f64; 2]| {
        inputs(y).into_iter().enumerate().all(|(k, value)| {
            let may_be_rare = y[k].is_infinite() || k < n && system.rule.has_own_rest_points();
            let least = if k >= n && system.domains[k - n] == Domain::Positive { least } else { AT_THE_EDGE };
            value.abs() < most * scale(k) && (may_be_rare || balance.edge(y, k, least).is_none())
        })
    };
    let cost = 20 * (system.game.program.registers() + 100) * (n + system.domains.len() + 2);
    let mut found: Vec<Vec<f64>> = Vec::new();
    for start in starts {
        let goes_on =
            |y: &[f64]| control.spend(cost).is_ok() && is_within(y, [1.0 / OUT_OF_REACH, OUT_OF_REACH]);
        let point = balance.newton(start, |_| true, goes_on).map(|(y, _)| y);
        control.spend(0)?;
        let is_real = |y: &Vec<f64>| is_within(y, [AT_THE_EDGE, VAST]) || !balance.is_degenerate(y);
        let Some(mut y) = point.filter(is_real) else { continue };
        let mut units = balance.units(&y);
        for k in n..y.len() {
            match system.domains[k - n] {
                Domain::Any if y[k].abs() < units[k] / VAST => y[k] = 0.0,
                Domain::Positive => units[k] = libm::exp(y[k]),
                _ => {}
            }
        }
        let is_same = |known: &Vec<f64>| {
            inputs(known)
                .iter()
                .zip(inputs(&y))
                .zip(&units)
                .all(|((a, b), unit)| (a - b).abs() <= SAME_POINT * unit)
        };
        if !found.iter().any(is_same) {
            found.push(y);
        }
        if found.len() == MOST_POINTS_IN_A_FACE {
            break;
        }
    }
    Ok(found)
}

/// Those of the replicator equation, or those of a rule that has its own. The payoffs must not depend on the time.
pub fn rest_points(system: &FieldSystem, control: &Control) -> Result<FieldRestPoints> {
    let (balance, n) = (Balance { system, clock: 0.0, has_ramps: false }, system.strategies());
    let (mut faces, has_all_faces) = faces(system);
    if system.rule.has_own_rest_points() {
        faces.retain(|face| face[..n].iter().all(|log| log.is_finite()));
    }
    let (task, mut points) = (control.task("rest points", faces.len() as u64), Vec::new());
    for face in &faces {
        let found = reached(&balance, starts(system, face), control)?;
        let (mut degenerate, regular): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|y| balance.is_degenerate(y));
        let is_continuum = degenerate.len() >= POINTS_OF_A_CONTINUUM;
        degenerate.truncate(if is_continuum { 1 } else { usize::MAX });
        points.extend(degenerate.iter().map(|y| describe(&balance, y, is_continuum.then_some(false))));
        points.extend(regular.iter().map(|y| describe(&balance, y, None)));
        task.advance(1)?;
    }
    points.order_by(|a, b| a.state().partial_cmp(&b.state()).unwrap_or(Ordering::Equal));
    Ok(FieldRestPoints { points, has_all_faces })
}
