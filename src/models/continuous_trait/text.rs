//! What selection does to a trait, with the derivatives that show it.

use super::present::MOST_POINTS_SHOWN;
use super::solve::{Output, Simulation, Working};
use crate::engines::adaptive::simulation::Cluster;
use crate::engines::adaptive::{Class, Condition, Derivatives, Landscape, SingularPoint};
use crate::report::{Section, prose};

const MOST_IN_ANSWER: usize = 4;
const LONGEST_FORMULA: usize = 160;

pub fn sections(output: &Output) -> Vec<Section> {
    let (landscape, mut answer) = (&output.landscape, Section::answer());
    let Some(working) = &output.working else { return Vec::new() };
    tell_outcome(&mut answer, output, working);
    let mut section = Section::new("Selection on the trait").illustrated_by(&["invasibility"]);
    define(&mut section, landscape, working);
    for (k, (point, derivatives)) in landscape.points.iter().zip(&working.derivatives).enumerate() {
        tell_place(&mut section, point, short_formula(output, k));
        tell_point(&mut section, point, derivatives.as_ref());
    }
    section.more(landscape.points.len(), MOST_POINTS_SHOWN);
    if landscape.points.is_empty() && landscape.has_neutral_stretch != Some(true) {
        section.text("No singular point was found inside the range.");
    }
    add_caveats(&mut section, landscape);
    let simulation = output.simulation.as_ref().map(|simulation| {
        answer.text(format!("In one simulation, the traits end up near {}.", clusters(simulation)));
        simulation_section(simulation)
    });
    [answer, section].into_iter().chain(simulation).collect()
}

fn short_formula(output: &Output, point: usize) -> Option<&str> {
    output.formula(point).filter(|formula| formula.len() <= LONGEST_FORMULA)
}

fn has_letters(formula: &str) -> bool {
    formula.contains(char::is_alphabetic)
}

fn tell_outcome(answer: &mut Section, output: &Output, working: &Working) {
    let landscape = &output.landscape;
    if landscape.points.len() > MOST_IN_ANSWER {
        answer.text(format!(
            "Selection vanishes at {} values of the trait, {} of which it leads to from both sides. They are described below.",
            landscape.points.len(),
            landscape.points.iter().filter(|point| point.is_convergence_stable).count()
        ));
    } else {
        for (k, point) in landscape.points.iter().enumerate() {
            let formula = short_formula(output, k).filter(|formula| has_letters(formula));
            let letters =
                formula.map(|formula| format!(" In terms of the parameters, that trait is {formula}."));
            answer.text(outcome(point) + &letters.unwrap_or_default());
        }
    }
    for end in &working.attracting_ends {
        answer.text(format!("Near {end}, selection pushes the trait to that end of its range."));
    }
    if landscape.has_neutral_stretch == Some(true) {
        answer.text("Over a whole stretch of the range, selection pushes the trait neither up nor down.");
    }
    if !landscape.jumps.is_empty() || !landscape.unresolved.is_empty() || landscape.is_sampled {
        answer.text("This analysis may be incomplete, for the reasons given below.");
    }
}

fn outcome(point: &SingularPoint) -> String {
    let at = prose::decimal(point.value);
    let mutants = if point.is_global_ess == Some(true) { "no mutant" } else { "no nearby mutant" };
    match point.class() {
        Class::ContinuouslyStable => format!(
            "Selection leads the trait to {at}, and {mutants} can invade there. It is a continuously stable strategy (CSS)."
        ),
        Class::Branching => format!(
            "Selection leads the trait to {at}, but there mutants on both sides can invade, so the population can split in two. It is a branching point."
        ),
        Class::GardenOfEden => format!(
            "At {at}, {mutants} can invade, but selection does not lead there from both sides. Such a trait is called a Garden of Eden."
        ),
        Class::Repellor => format!(
            "Selection does not lead to {at} from both sides, and nearby mutants can invade there. It is a repellor."
        ),
        Class::Undecided if point.is_convergence_stable => {
            format!("Selection leads the trait to {at}. Whether mutants can invade there is undecided.")
        }
        Class::Undecided => format!(
            "Selection vanishes at {at}, but does not lead there from both sides. Whether mutants can invade there is undecided."
        ),
    }
}

fn define(section: &mut Section, landscape: &Landscape, working: &Working) {
    let [low, high] = &working.range;
    let is_short = |formula: &&String| formula.len() <= LONGEST_FORMULA;
    let equals = |formula: Option<&String>| {
        formula.filter(is_short).map(|text| format!(" = {text}")).unwrap_or_default()
    };
    section.text(format!(
        "A rare mutant with trait x, among residents with trait y, earns G(x, y){}. Traits lie between {low} and {high}.",
        equals(Some(&working.payoff))
    ));
    section.text("The selection gradient D(y) is the slope of G in x, where x = y. The trait rises while D is positive, and falls while it is negative. A trait with D = 0 is called a singular point.");
    if let Some(gradient) = working.gradient.as_ref().filter(is_short) {
        section.text(format!("  Here D(y) = {gradient}."));
    }
    if !landscape.points.is_empty() {
        section.text("Such a point is convergence stable if selection leads to it from both sides, and an evolutionarily stable strategy (ESS) if mutants cannot invade it. D' is the slope of D, and Gxx is the second derivative of G in x.");
    }
}

fn tell_place(section: &mut Section, point: &SingularPoint, formula: Option<&str>) {
    let at = prose::decimal(point.value);
    let more = match formula {
        Some(formula) if has_letters(formula) => format!(
            " Solving D = 0 gives y = {formula}, which is a singular point whenever it lies inside the range. Its kind may change with the parameters."
        ),
        Some(formula) if formula != at => format!(" Solving D = 0 gives exactly {formula}."),
        _ => String::new(),
    };
    section.text(format!("There is a singular point at y = {at}.{more}"));
}

fn tell_point(section: &mut Section, point: &SingularPoint, derivatives: Option<&Derivatives>) {
    // A derivative is cited only if its sign bears out the verdict, which rests on more than one float.
    let cited = |name: &str, part: fn(&Derivatives) -> f64, is_negative: bool| {
        let value = derivatives.map(part).filter(|&value| value != 0.0 && (value < 0.0) == is_negative)?;
        Some(format!(
            "{name} = {} is {}",
            prose::significant(value, 4),
            if is_negative { "negative" } else { "positive" }
        ))
    };
    section.text(
        match (point.is_convergence_stable, cited("D'", |at| at.gradient_slope, point.is_convergence_stable))
        {
            (true, Some(fact)) => format!("  {fact}, so the point is convergence stable."),
            (true, None) => {
                "  D is positive below it and negative above it, so the point is convergence stable."
                    .to_owned()
            }
            (false, Some(fact)) => format!("  {fact}, so selection leads away from the point."),
            (false, None) => "  On at least one side, selection leads away from it.".to_owned(),
        },
    );
    let because = |fact: Option<String>, otherwise: &str| fact.unwrap_or_else(|| otherwise.to_owned());
    let flat = "Gxx = 0, and every mutant ties with the residents";
    let cross = "The mixed derivative Gxy";
    section.text(match (point.is_ess, point.condition) {
        (None, _) => "  The second derivatives do not decide whether it is an ESS.".to_owned(),
        (_, Some(Condition::First)) => format!(
            "  {}, so nearby mutants earn less than the residents. It is an ESS by the first condition, G(x, y) < G(y, y).",
            because(cited("Gxx", |at| at.curvature, true), "G has a peak there")
        ),
        (_, Some(Condition::Second)) => format!(
            "  {flat}. {}, so a mutant does worse against its own kind than a resident does. It is an ESS by the second condition, G(x, x) < G(y, x).",
            because(cited(cross, |at| at.cross, true), "The mixed derivative Gxy is negative")
        ),
        _ => match cited("Gxx", |at| at.curvature, false) {
            Some(fact) => format!("  {fact}, so nearby mutants earn more than the residents. It is not an ESS."),
            None => match cited(cross, |at| at.cross, false).filter(|_| derivatives.is_some_and(|at| at.curvature == 0.0)) {
                Some(fact) => format!("  Gxx = 0, so nearby mutants tie with the residents. {fact}, so they do better against their own kind. It is not an ESS."),
                None => "  Nearby mutants invade it, so it is not an ESS.".to_owned(),
            },
        },
    });
    if point.condition.is_some() {
        section.text(match point.is_global_ess {
            Some(true) => "  It resists every trait in the range, not only those nearby.",
            Some(false) => "  That holds only locally: some distant mutant does at least as well.",
            None => "  Rounding hides whether a distant mutant could invade.",
        });
    }
}

fn add_caveats(section: &mut Section, landscape: &Landscape) {
    if landscape.has_neutral_stretch == Some(true) {
        section.text(
            "The selection gradient is zero over a stretch of the range, so every trait there is singular.",
        );
    }
    if !landscape.jumps.is_empty() {
        section.text(format!(
            "The payoff jumps at {}. A jump can stop a population, or be an ESS, whatever the gradient says. The chart and [trait.simulation] show what happens there.",
            prose::listed(landscape.jumps.iter().map(|&at| prose::decimal(at)), "and")
        ));
    }
    if !landscape.unresolved.is_empty() {
        let stretch =
            |[from, to]: &[f64; 2]| format!("from {} to {}", prose::decimal(*from), prose::decimal(*to));
        section.text(format!(
            "The direction of selection is undecided {}, where the gradient is too small to tell from zero.",
            prose::listed(landscape.unresolved.iter().map(stretch), "and")
        ));
    }
    if !landscape.is_exact {
        section.text("This payoff cannot be analysed exactly, so it was analysed numerically, with bounds on the rounding. A difference within those bounds counts as a tie.");
    }
    if landscape.is_sampled {
        section.text("Part of the range could only be sampled, so singular points that lie very close together may be missed.");
    }
}

fn clusters(simulation: &Simulation) -> String {
    let place = |cluster: &Cluster| match simulation.clusters.len() {
        1 => prose::significant(cluster.mean, 3),
        _ => format!(
            "{} ({} of the population)",
            prose::significant(cluster.mean, 3),
            prose::percent(cluster.share)
        ),
    };
    prose::listed(simulation.clusters.iter().map(place), "and")
}

fn simulation_section(simulation: &Simulation) -> Section {
    let (mut section, plan) =
        (Section::new("One simulated population").illustrated_by(&["evolution"]), &simulation.plan);
    section.text(format!(
        "All {} individuals start with the trait {}. An offspring mutates with chance {}, by a step of about {}.",
        plan.size,
        prose::decimal(plan.initial),
        prose::decimal(plan.mutation),
        prose::decimal(plan.step)
    ));
    section.text(format!(
        "After {}, the traits are near {}. Another seed gives another run.",
        prose::count(plan.generations, "generation", "generations"),
        clusters(simulation)
    ));
    section
}
