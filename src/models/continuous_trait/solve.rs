//! Analyses the trait, and lets a population evolve if that is asked for.

use super::input::Input;
use super::present::MOST_POINTS_SHOWN;
use crate::engines::adaptive::simulation::{Cluster, Moments, Plan, clusters, simulate};
use crate::engines::adaptive::{Derivatives, Landscape, Trait};
use crate::error::Result;
use crate::math::Matrix;
use crate::math::formula::Formula;
use crate::math::multivariate::Meter;
use crate::models::common::{Context, Partial, keeping};
use crate::scenario::symbolic::Letters;
use crate::scenario::typed::{Typed, as_written};
use crate::sorting::Sorting;

/// The cells on each side of the pairwise invasibility plot.
const PLOT_CELLS: usize = 500;
/// The work that the gradient's formula may take. One that needs more is too long to read.
const GRADIENT_WORK: i64 = 3_000_000;
/// The same for the formulas of the singular points.
const FORMULA_WORK: i64 = 10_000_000;
const SNAPSHOTS: u64 = 300;
const INDIVIDUALS_PER_SNAPSHOT: usize = 40;

pub struct Output {
    pub landscape: Landscape,
    /// For each singular point in turn. A sweep derives them only if `[expect]` names them.
    pub formulas: Option<Vec<Option<String>>>,
    /// Whether the row's mutant invades the column's residents. Only for charts.
    pub invasibility: Option<Matrix<bool>>,
    pub simulation: Option<Simulation>,
    /// Only for the text.
    pub working: Option<Working>,
}

impl Output {
    pub fn formula(&self, point: usize) -> Option<&str> {
        self.formulas.as_ref()?[point].as_deref()
    }
}

/// The model as it was typed, and the derivatives behind the verdicts.
pub struct Working {
    pub payoff: String,
    pub range: [String; 2],
    pub attracting_ends: Vec<String>,
    pub gradient: Option<String>,
    /// At each of the first singular points.
    pub derivatives: Vec<Option<Derivatives>>,
}

/// One population, after its last generation.
pub struct Simulation {
    pub plan: Plan,
    pub moments: Moments,
    pub clusters: Vec<Cluster>,
    /// The generation and the trait of some individuals on the way. Only for charts.
    pub sample: Vec<(f64, f64)>,
}

pub fn solve(input: &Input, context: &Context) -> Partial<Output> {
    let mut output = Output {
        landscape: input.model.analyse(context.control)?,
        invasibility: context.has_charts().then(|| input.model.pairwise_invasibility(PLOT_CELLS)),
        formulas: None,
        simulation: None,
        working: None,
    };
    if context.has_text() {
        output.working = Some(working(&input.model, &output.landscape, context)?);
    }
    if context.wanted.has_any_inside(&["formula"]) {
        match formulas(&input.model, &output.landscape, context) {
            Ok(formulas) => output.formulas = Some(formulas),
            Err(cause) => return keeping(output, Err(cause)),
        }
    }
    let Some(plan) = input.plan else { return Ok(output) };
    match evolve(&input.model, plan, context) {
        Ok(simulation) => output.simulation = Some(simulation),
        Err(cause) => return keeping(output, Err(cause)),
    }
    Ok(output)
}

fn formulas(model: &Trait, landscape: &Landscape, context: &Context) -> Result<Vec<Option<String>>> {
    let scope = context.root.scope;
    let found = context.control.within(FORMULA_WORK, |control| {
        let letters = Letters::new(context.root, control);
        let found = model.singular_formulas(
            landscape,
            |name| letters.named(name),
            &scope.values,
            &Meter::new(control),
        );
        let written = |formula: Option<Formula>| formula?.written(&scope.parameters.names, &scope.values);
        let texts = found.into_iter().map(written).collect();
        // Ctrl-C loses formulas too, and must not pass for their absence.
        control.check().map(|()| texts)
    })?;
    Ok(found.unwrap_or_else(|| vec![None; landscape.points.len()]))
}

fn working(model: &Trait, landscape: &Landscape, context: &Context) -> Result<Working> {
    let (table, typed) = (context.root.require("trait", "{}")?, Typed::new(context.root.scope));
    let ends = table.setting("range")?.each(Ok)?;
    let range = [0, 1].map(|k| typed.echo(ends[k].node, &model.range[k]));
    let attracting = (0..2).filter(|&k| landscape.attracting_ends.contains(&model.range[k]));
    // A formula that is cut short, by its allowance or by Ctrl-C, is merely left out.
    let gradient = context.control.within(GRADIENT_WORK, |control| Ok(model.gradient_formula(control)))?;
    Ok(Working {
        payoff: as_written(table.setting("payoff")?.node),
        attracting_ends: attracting.map(|k| range[k].clone()).collect(),
        range,
        gradient: gradient.flatten(),
        derivatives: landscape
            .points
            .iter()
            .take(MOST_POINTS_SHOWN)
            .map(|point| model.derivatives(point.value))
            .collect(),
    })
}

fn evolve(model: &Trait, plan: Plan, context: &Context) -> Result<Simulation> {
    let header = ["generation", "mean", "standard_deviation"];
    let mut table = context.store().map(|store| store.table("traits.csv", header)).transpose()?;
    let (mut sample, period) = (Vec::new(), plan.generations.div_ceil(SNAPSHOTS));
    let watch = |generation: u64, traits: &[f64]| {
        if !generation.is_multiple_of(period) && generation != plan.generations {
            return Ok(());
        }
        if context.has_charts() {
            let individuals = traits.iter().take(INDIVIDUALS_PER_SNAPSHOT);
            sample.extend(individuals.map(|&value| (generation as f64, value)));
        }
        if let Some(table) = &mut table {
            let Moments { mean, standard_deviation } = Moments::of(traits);
            table.row(|row| row.integer(generation).float(mean).float(standard_deviation))?;
        }
        Ok(())
    };
    let mut traits = simulate(model, &plan, context.seed.named("trait"), context.control, watch)?;
    if let Some(table) = table {
        table.finish()?;
    }
    traits.order_by(f64::total_cmp);
    Ok(Simulation { plan, moments: Moments::of(&traits), clusters: clusters(&traits, model.ends()), sample })
}
