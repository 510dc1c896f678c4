//! The results of a game of roles in its parameters: the gains at the corners, the conditions for their stability,
//! the replicator equations, and the exact rest points.

use super::request::Request;
use crate::control::Control;
use crate::engines::analysis::formulas::rest_point;
use crate::engines::analysis::roles::corners::gains;
use crate::engines::analysis::roles::equations::{Equation, Term, advantage};
use crate::engines::analysis::roles::mixed::{against, deciding_roles};
use crate::engines::dynamics::role_search::{MixedPoint, MixedPoints};
use crate::error::{Error, Result};
use crate::game::RoleGame;
use crate::math::conditions::{Condition, Signs, Simplifier};
use crate::math::formula::Formula;
use crate::math::scalar::Scalar;
use crate::math::{Matrix, Q};
use crate::models::analysis::assumptions::Assumptions;
use crate::models::common::planner::QUICK_WORK;
use crate::scenario::parameters::Scope;
use crate::scenario::symbolic::{self, Letters, TOO_LARGE};

/// With more outcomes, the equations are too long to read, and the conditions too many.
const MOST_OUTCOMES: usize = 256;
/// The letters for the frequencies of the roles.
const LETTERS: [&str; 6] = ["x", "y", "z", "u", "v", "w"];

/// The comparisons that together make a corner stable. There are none if it always is.
#[derive(Clone)]
pub struct StableIf {
    pub all: Vec<String>,
    /// Whether no values were found that meet them, and no proof that there are none.
    pub may_be_impossible: bool,
}

/// As much as was reached.
#[derive(Default)]
pub struct InLetters {
    /// Whether some payoff depends on a parameter. If none does, there are only equations.
    pub has_parameters: bool,
    pub equations: Option<Vec<Equation>>,
    /// For each corner.
    pub gains: Option<Vec<Vec<String>>>,
    /// For each corner; the inner `None` means that it is never stable.
    pub conditions: Option<Vec<Option<StableIf>>>,
    pub assumptions: Assumptions,
    /// For each mixed rest point, a formula for each frequency.
    pub points: Vec<Option<Vec<String>>>,
    /// Why not all could be derived.
    pub note: Option<String>,
}

struct Writer<'a> {
    game: &'a RoleGame,
    payoffs: &'a Matrix<Formula>,
    scope: &'a Scope<'a>,
    control: &'a Control,
}

impl InLetters {
    /// The points of a sweep derive these only if `[expect]` names one of them.
    pub const REPORT_KEYS: &[&str] =
        &["gain_formulas", "stable_if", "equations", "formulas", "formulas_note", "assume"];

    /// `is_patient` gives it all the time that it needs.
    pub fn derive(
        game: &RoleGame,
        mixed: Option<&MixedPoints>,
        is_patient: bool,
        request: Request,
    ) -> Result<Self> {
        let (mut found, allowance) = (Self::default(), if is_patient { i64::MAX } else { QUICK_WORK });
        let work = |control: &Control| {
            let payoffs = symbolic::role_payoffs(request.root, request.inputs, game, control);
            found.has_parameters = !matches!(payoffs, Ok(None));
            let is_small = game.outcomes.count() <= MOST_OUTCOMES;
            let Some(payoffs) = payoffs?.or_else(|| is_small.then(|| game.payoffs.map(Formula::of))) else {
                return Ok(());
            };
            let writer = Writer { game, payoffs: &payoffs, scope: request.root.scope, control };
            found.equations = is_small.then(|| writer.equations()).transpose()?;
            if found.has_parameters {
                let at_corners =
                    (0..game.outcomes.count()).map(|outcome| gains(&game.outcomes, &payoffs, outcome));
                found.gains =
                    Some(at_corners.clone().map(|gains| writer.all(&gains)).collect::<Result<_>>()?);
                let points = mixed.iter().flat_map(|all| &all.points);
                found.points = points.map(|point| writer.point(point)).collect::<Result<_>>()?;
                found.assumptions =
                    Assumptions::read(&Letters::new(request.root, control), request.root, control)?;
                if is_small {
                    let mut simplifier = found.assumptions.simplifier(is_patient, request.root, control)?;
                    let conditions = at_corners.map(|gains| writer.condition(gains, &mut simplifier));
                    found.conditions = Some(conditions.collect::<Result<_>>()?);
                }
            }
            Ok(())
        };
        found.note = symbolic::attempt(allowance, request.control, work)?;
        Ok(found)
    }
}

/// Whether a sign stands between terms, outside all brackets.
fn is_sum(text: &str) -> bool {
    let mut depth = 0;
    text.chars().any(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c == ' '
    })
}

fn bracketed(text: &str) -> String {
    if is_sum(text) || text.starts_with('-') { format!("({text})") } else { text.to_owned() }
}

/// Joins terms, any of which may begin with a minus sign.
fn sum_of(terms: impl IntoIterator<Item = String>) -> String {
    let join = |sum: String, term: String| match term.strip_prefix('-') {
        Some(size) => format!("{sum} - {size}"),
        None => format!("{sum} + {term}"),
    };
    terms.into_iter().reduce(join).unwrap_or_else(|| "0".to_owned())
}

impl Writer<'_> {
    fn one(&self, formula: &Formula) -> Result<String> {
        // A formula is also lost when the work is stopped, which is then the cause to report.
        self.control.spend(0)?;
        formula
            .written(&self.scope.parameters.names, &self.scope.values)
            .ok_or_else(|| Error::input(TOO_LARGE))
    }

    fn all(&self, formulas: &[Formula]) -> Result<Vec<String>> {
        formulas.iter().map(|formula| self.one(formula)).collect()
    }

    /// A letter for each strategy: x, y and z for the roles, with a number if a role needs several.
    fn letters(&self) -> Vec<String> {
        let (outcomes, parameters) = (&self.game.outcomes, self.scope.parameters);
        let letter = |strategy: usize| {
            let (role, choice) = outcomes.owner(strategy);
            let number = if outcomes.size(role) > 2 { (choice + 1).to_string() } else { String::new() };
            let mut letter = match LETTERS.get(role).filter(|_| outcomes.roles().len() <= LETTERS.len()) {
                Some(letter) => format!("{letter}{number}"),
                None => format!("x{}_{number}", role + 1).trim_end_matches('_').to_owned(),
            };
            while parameters.has(&letter) {
                letter += "_f";
            }
            letter
        };
        (0..outcomes.strategies()).map(letter).collect()
    }

    fn term(&self, Term { coefficient, strategies }: &Term<Formula>, letters: &[String]) -> Result<String> {
        let frequencies = strategies.iter().map(|&i| &*letters[i]).collect::<Vec<_>>().join("*");
        let (own, negated) = (self.one(coefficient)?, self.one(&Formula::zero().minus(coefficient))?);
        let (sign, size) =
            if own.starts_with('-') && !negated.starts_with('-') { ("-", &negated) } else { ("", &own) };
        Ok(match &**size {
            _ if strategies.is_empty() => own.clone(),
            "1" => format!("{sign}{frequencies}"),
            _ if size.contains('/') => format!("{sign}({size})*{frequencies}"),
            _ => format!("{sign}{}*{frequencies}", bracketed(size)),
        })
    }

    /// With D_i the advantage of i over its role's last strategy, x_i' = x_i ((1 - x_i) D_i - the sum of the other x_j D_j).
    fn equations(&self) -> Result<Vec<Equation>> {
        let (outcomes, letters, mut equations) = (&self.game.outcomes, self.letters(), Vec::new());
        for block in &outcomes.populations {
            let free = block.start..block.end - 1;
            let written = |i: usize| {
                let terms = advantage(outcomes, self.payoffs, i);
                let terms: Vec<String> =
                    terms.iter().map(|term| self.term(term, &letters)).collect::<Result<_>>()?;
                Ok((!terms.is_empty()).then(|| bracketed(&sum_of(terms))))
            };
            let advantages: Vec<Option<String>> = free.clone().map(written).collect::<Result<_>>()?;
            for i in free.clone() {
                let (letter, advantage) =
                    (letters[i].clone(), |j: usize| advantages[j - block.start].as_ref());
                let own = advantage(i).map(|lead| format!("(1 - {letter})*{lead}"));
                let others = free
                    .clone()
                    .filter(|&j| j != i)
                    .filter_map(|j| Some(format!("-{}*{}", letters[j], advantage(j)?)));
                let growth = sum_of(own.into_iter().chain(others));
                let rate = if growth == "0" { growth } else { format!("{letter}*{}", bracketed(&growth)) };
                equations.push(Equation { strategy: i, letter, rate });
            }
        }
        Ok(equations)
    }

    /// `None` if the corner with these gains is never stable.
    fn condition(&self, gains: Vec<Formula>, simplifier: &mut Simplifier) -> Result<Option<StableIf>> {
        let losses: Vec<Condition> =
            gains.into_iter().map(|gain| Condition::new(gain, Signs::NEGATIVE)).collect();
        Ok(simplifier.all_of(&losses)?.map(|found| StableIf {
            all: found.written(&self.scope.parameters.names, &self.scope.values),
            may_be_impossible: !found.is_proved_possible,
        }))
    }

    /// `None` unless the point is exact, is alone on its face, and has a general formula.
    fn point(&self, found: &MixedPoint) -> Result<Option<Vec<String>>> {
        let Some(x) = found.exact.as_ref().filter(|_| found.point.is_isolated.is_none()) else {
            return Ok(None);
        };
        let (outcomes, [first, second]) = (&self.game.outcomes, deciding_roles(&found.face));
        let mut formulas: Vec<Formula> = x.iter().map(Formula::of).collect();
        for [role, other] in [[first, second], [second, first]] {
            let a = against(outcomes, self.payoffs, &found.face, [role, other]);
            let mix = rest_point(&a, &Vec::from_iter(0..a.rows()), self.control)?;
            for (choice, share) in found.face[other].iter().zip(mix) {
                formulas[outcomes.populations[other].start + choice] = share;
            }
        }
        let gives = |(formula, share): (&Formula, &Q)| formula.at(&self.scope.values).as_ref() == Some(share);
        formulas.iter().zip(x).all(gives).then(|| self.all(&formulas)).transpose()
    }
}
