//! Puts the parts of the analysis together, for the report and for a sweep's charts.

use super::input::Input;
use super::output::{Fragile, Output};
use super::{
    present_closed_forms, present_field, present_group, present_symmetric, present_two_roles, roles,
    text_answer, text_ess, text_rest_points, text_two_roles,
};
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::search::NumericalPoint;
use crate::game::{Game, MatrixGame};
use crate::math::rational::support;
use crate::math::{Q, Real};
use crate::models::common::plotted::{Branch, Kind, Measure, Plotted};
use crate::models::common::roles::outcome;
use crate::models::common::{PORTRAITS, Wanted};
use crate::report::{Section, Value, prose, record};

pub const EXACT: &[&str] = &[
    "ess",
    "nash",
    "pure_states.gains",
    "dominance.rows.by",
    "dominance.columns.by",
    "rest_points.x",
    "rest_points.payoffs",
    "rest_points.mean_payoff",
    "rest_points.invader",
    "tests.x",
    "tests.payoffs",
    "tests.mean_payoff",
    "tests.invader",
    "zero_sum.maximin",
    "zero_sum.minimax",
    "zero_sum.value",
    "zero_sum.row_strategy",
    "zero_sum.column_strategy",
    "zero_sum.deviation.row_gain",
    "zero_sum.deviation.column_gain",
];

pub fn values(input: &Input, output: &Output, wanted: Wanted) -> Value {
    let mut values = match (input.game(), &output.group) {
        (Game::Matrix(game), _) => present_symmetric::values(game, input, output, wanted),
        (Game::Field(game), _) => {
            output.field.as_ref().map_or(record! {}, |found| present_field::values(game, found))
        }
        (game, Some(found)) => present_group::values(game.strategies(), found),
        _ => record! {},
    };
    if let Some(found) = &output.two_roles {
        values.merge(present_two_roles::values(found));
    }
    if let Some(plan) = &output.plan {
        values.merge(plan.values(wanted));
    }
    if let Some(found) = &output.roles {
        values.merge(roles::present::values(found, wanted));
    }
    values
}

pub fn text(input: &Input, output: &Output) -> Vec<Section> {
    let mut sections = match (input.game(), &output.group) {
        (Game::Matrix(game), _) => of_one_population(game, input, output),
        (Game::Field(game), _) => {
            present_field::sections(game, input, output.field.as_ref(), &output.framing)
        }
        (_, Some(found)) => present_group::sections(input, found, &output.framing),
        _ => Vec::new(),
    };
    if let Some(found) = &output.roles {
        let is_subject =
            matches!(input.game(), Game::Roles(_)) || input.asks_for(|part| !part.is_of_two_roles());
        sections.extend(roles::text::sections(found, &output.framing, is_subject));
    }
    if let Some(found) = &output.two_roles {
        sections.extend(text_two_roles::sections(found, input, &output.framing));
    }
    sections.extend(output.plan.as_ref().map(|plan| plan.section("analysis")));
    sections.extend(output.extras.as_ref().map(|plan| Section {
        blocks: plan.section("analysis").blocks,
        ..Section::detail("Skipped for two populations")
    }));
    sections
}

fn of_one_population(game: &MatrixGame, input: &Input, output: &Output) -> Vec<Section> {
    let framing = &output.framing;
    let portraits = framing.portraits(if output.rest_points.is_some() {
        &["payoffs", "distribution"]
    } else {
        PORTRAITS
    });
    let sections = [
        framing.leads().then(|| text_answer::section(game, input, output)),
        text_ess::section(game, input, output).map(|section| section.illustrated_by(portraits)),
        text_ess::tested(game, input, output),
        text_rest_points::section(game, input, output),
        output.closed_forms.as_ref().map(|forms| present_closed_forms::section(game, input, forms, framing)),
    ];
    sections.into_iter().flatten().collect()
}

pub fn warnings(output: &Output) -> Vec<String> {
    let warning = |result: &Fragile| {
        let what = match result {
            Fragile::Ess => "which strategies are an ESS",
            Fragile::Nash => "the Nash equilibria",
            Fragile::NotZeroSum => "that the game is not zero-sum",
        };
        format!(
            "some payoffs have 15 or more digits, and those last digits decide {what}; if they are rounding noise from floating-point arithmetic, round the payoffs or write them as fractions"
        )
    };
    output.decided_by_last_digits.iter().map(warning).collect()
}

pub fn plotted(input: &Input, output: &Output) -> Plotted {
    let names = input.game().strategies();
    let mut measures = Vec::new();
    // A symmetric game that happens to be zero-sum has a trivial value, which must not displace its ESS.
    if let [only] = output.ess() {
        measures.push(Measure::new(format!("ess.{}", names[0]), Kind::Ess, only[0].float()));
    } else if let Some(solved) = output.two_roles.as_ref().and_then(|found| found.zero_sum.as_ref()) {
        measures.push(Measure::new("zero_sum.value", Kind::MatrixValue, solved.value.float()));
    }
    let branch = |point: NumericalPoint| Branch::at(&point.x, point.stability.or(Some(Stability::Undecided)));
    Plotted {
        measures,
        branches: output.diagram_points().map(|points| points.into_iter().map(branch).collect()),
        first_strategy: Some(names[0].clone()),
        regime: regime(names, output),
        has_roles: input.game().has_roles(),
        regime_strategy: match output.ess() {
            [only] if !input.game().has_roles() => only.iter().position(Q::is_one),
            _ => None,
        },
        expected_state: Some("ess"),
        ..Plotted::default()
    }
}

/// The strategies that each ESS uses.
fn regime(names: &[String], output: &Output) -> Option<String> {
    let ess = output.ess.as_ref()?;
    let used = |x: &Vec<Q>| prose::joined(support(x).into_iter().map(|i| prose::name(&names[i])), " + ");
    let each: Vec<String> = match &output.roles {
        Some(found) => found.ess.iter().flatten().map(|&k| outcome(&found.game, k)).collect(),
        None => ess.iter().map(used).collect(),
    };
    Some(if each.is_empty() { "no ESS".to_owned() } else { prose::joined(each.into_iter().rev(), " or ") })
}
