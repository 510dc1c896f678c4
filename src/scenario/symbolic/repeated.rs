//! The payoffs of repeated play as formulas, and the values of the parameters that they cover.

use super::letters::{Letters, TOO_LARGE};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::game::repeated::{Chain, Horizon, Outcomes, Player, Repeated, State, joint_states, mean_payoffs};
use crate::math::formula::Formula;
use crate::math::rational::ratio;
use crate::math::scalar::Scalar;
use crate::math::{Matrix, Q, Real};
use crate::scenario::field::Field;
use crate::scenario::game::repeated::{RepeatedPlay, read_rules};
use crate::sorting::Sorting;

/// The most rounds that are played one by one with letters among the chances.
const MOST_ROUNDS: u64 = 10_000;
/// With more chances than this in letters, each must lie strictly between 0 and 1.
const MOST_CHANCES_TO_TRY: usize = 6;
/// The rough cost of one joint state, when a chain is built.
const WORK_PER_STATE: usize = 2000;

pub struct Played {
    pub means: Matrix<Formula>,
    /// The number of rounds if that has letters, and else 1.
    pub length: Formula,
    /// What must be positive for the means to hold.
    pub positive: Vec<Formula>,
}

pub fn play(
    table: Field,
    numbers: &RepeatedPlay,
    stage: &Matrix<Formula>,
    letters: &Letters,
    control: &Control,
) -> Result<Played> {
    let formula = |field: Field| letters.of(field.node);
    let (_, rules) = read_rules(table, stage, numbers.cooperative_move, &formula, formula)?;
    let length = table
        .optional("rounds", |rounds| letters.of(rounds.node))?
        .filter(|length| length.as_constant().is_none());
    let mut positive = Vec::new();
    if table.get("cooperate").is_none() {
        // The payoffs then decide which move is the cooperative one.
        positive.push(rules.stage[0].minus(&rules.stage[3]));
    }
    if matches!(rules.horizon, Horizon::Forever) {
        positive.extend(against_jumps(&rules, &table.scope.values, control)?);
    }
    let (players, pairs) = (rules.players(), rules.pairs());
    let task = control.task("formulas for matches", pairs.len() as u64);
    let (mut earned, mut least_rounds) = (Vec::new(), 1);
    for (i, j) in pairs {
        task.advance(0)?;
        let chain = Chain::new(&players[i], &players[j]);
        control.spend(chain.states() * WORK_PER_STATE)?;
        let outcomes = match &length {
            None => outcomes(chain, &rules.horizon, &numbers.rules.horizon, control)?,
            Some(length) => {
                // A chain that ever stops changing does so within as many rounds as it has states.
                let (opening, true) = chain.opening(chain.states() as u64 + 1, control)? else {
                    return Err(Error::input(
                        "the chances of the moves keep changing during a match, so its payoffs are not a ratio of polynomials in `rounds`",
                    ));
                };
                least_rounds = least_rounds.max(opening.len() - 1);
                Chain::prolonged(&opening, length)
            }
        };
        earned.push(mean_payoffs(&rules.stage, &outcomes));
        task.advance(1)?;
    }
    if let Some(length) = length.as_ref().filter(|_| least_rounds > 1) {
        positive.push(length.minus(&Formula::of(&(least_rounds - 1).into())));
    }
    Ok(Played { means: rules.table(&earned), length: length.unwrap_or_else(Formula::one), positive })
}

fn outcomes(
    chain: Chain<Formula>,
    horizon: &Horizon<Formula>,
    present: &Horizon<Q>,
    control: &Control,
) -> Result<Outcomes<Formula>> {
    let is_fixed = !matches!(horizon, Horizon::Continuation(chance) if chance.as_constant().is_none());
    if is_fixed && let Some(numbers) = chain.converted(Formula::as_constant) {
        let outcomes = numbers.exact_outcomes(present, control)?.ok_or_else(|| Error::input(TOO_LARGE))?;
        let total = Q::sum(&outcomes);
        return Ok(outcomes.map(|count| Formula::of(&(count / &total))));
    }
    match horizon {
        Horizon::Continuation(chance) => chain.discounted(chance, Chain::eliminate, control),
        Horizon::Forever => chain.long_run(Chain::eliminate, control),
        &Horizon::Rounds(rounds) => match chain.opening(rounds.min(MOST_ROUNDS), control)? {
            (_, false) if rounds > MOST_ROUNDS => Err(Error::input(TOO_LARGE)),
            (opening, _) => Ok(Chain::prolonged(&opening, &Formula::of(&rounds.into()))),
        },
    }
}

/// Long-run payoffs can jump where a chance reaches 0 or 1, because play may then be trapped in more
/// closed classes. Gives few margins, each a chance or 1 less it, that rule this out if they are positive.
fn against_jumps(rules: &Repeated<Formula>, values: &[Q], control: &Control) -> Result<Vec<Formula>> {
    let mut chances: Vec<&Formula> = Vec::new();
    for chance in rules.strategies.iter().flatten().map(|state| &state.cooperates).chain([&rules.noise]) {
        control.spend(chances.len())?;
        if chance.as_constant().is_none() && !chances.iter().any(|known| known.is_same_as(chance)) {
            chances.push(chance);
        }
    }
    let margins: Vec<Formula> =
        chances.iter().flat_map(|&chance| [chance.clone(), Formula::one().minus(chance)]).collect();
    if chances.is_empty() || chances.len() > MOST_CHANCES_TO_TRY {
        return Ok(margins);
    }
    // A set of margins is a set of bits. The players are given chances at which just those are zero.
    let players = |zeros: usize| {
        let value = |chance: &Formula| match chances.iter().position(|known| known.is_same_as(chance)) {
            Some(k) => ratio([1, 0, 2, 1][zeros >> (2 * k) & 3], 2),
            None => chance.as_constant().unwrap_or_default(),
        };
        let state = |state: &State<Formula>| State { cooperates: value(&state.cooperates), next: state.next };
        let player = |automaton: &Vec<State<Formula>>| {
            Player::new(&automaton.iter().map(state).collect(), &value(&rules.noise))
        };
        rules.strategies.iter().map(player).collect::<Vec<_>>()
    };
    let (inside, pairs) = (players(0), rules.pairs());
    let states: Vec<_> = pairs.iter().map(|&(i, j)| joint_states(&inside[i], &inside[j])).collect();
    let count_classes = |zeros: usize| {
        let (players, mut count) = (players(zeros), 0);
        for (&(i, j), states) in pairs.iter().zip(&states) {
            control.spend(states.len() * WORK_PER_STATE)?;
            count += Chain::on(states, &players[i], &players[j]).closed_classes().len();
        }
        Ok::<_, Error>(count)
    };
    let (usual, mut jumps) = (count_classes(0)?, Vec::new());
    for zeros in (1..1 << margins.len()).filter(|zeros| (0..chances.len()).all(|k| zeros >> (2 * k) & 3 != 3))
    {
        if count_classes(zeros)? > usual {
            jumps.push(zeros);
        }
    }
    // Margins that are zero at present are dropped first, so that the formulas cover these values if they can.
    let mut order: Vec<usize> = (0..margins.len()).collect();
    order.order_by_key(|&k| margins[k].at(values).is_some_and(|value| value.is_above_zero()));
    let mut kept = (1usize << margins.len()) - 1;
    for k in order {
        if jumps.iter().all(|zeros| zeros & kept & !(1 << k) != 0) {
            kept &= !(1 << k);
        }
    }
    Ok(margins
        .into_iter()
        .enumerate()
        .filter(|(k, _)| kept >> k & 1 == 1)
        .map(|(_, margin)| margin)
        .collect())
}
