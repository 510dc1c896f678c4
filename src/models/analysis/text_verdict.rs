//! One verdict on evolutionary stability, worked through with its payoffs.

use std::cmp::Ordering;

use crate::engines::analysis::verdict::Verdict;
use crate::game::MatrixGame;
use crate::math::rational::{dot, support, unit};
use crate::math::{Q, Real};
use crate::report::notation::Notation;
use crate::report::{Section, prose};
use crate::sorting::Sorting;

const MOST_MUTANTS: usize = 8;
/// Longer shares are left to report.json.
const MOST_SHARE_BITS: usize = 32;

/// G(x, i).
fn against_pure(game: &MatrixGame, x: &[Q], i: usize) -> Q {
    dot(x, &game.payoffs.each_row().map(|row| row[i].clone()).collect::<Vec<_>>())
}

/// The verdict's invader, or a pure strategy that makes the same point and is easier to follow.
pub fn plainest_invader(game: &MatrixGame, x: &[Q], verdict: &Verdict) -> Option<Vec<Q>> {
    let invader = verdict.invader.as_ref()?;
    let lead = if verdict.is_neutrally_stable { Ordering::Equal } else { Ordering::Greater };
    let mut tied = (0..x.len())
        .filter(|&i| !x[i].is_one() && verdict.payoffs[i] == verdict.mean_payoff)
        .take(MOST_MUTANTS);
    let pure = tied
        .find(|&i| support(invader).len() > 1 && game.payoffs[(i, i)].cmp(&against_pure(game, x, i)) == lead);
    Some(pure.map_or_else(|| invader.clone(), |i| unit(x.len(), i)))
}

/// The verdict on the resident `x`.
pub struct Working<'a> {
    pub game: &'a MatrixGame,
    pub payoffs: Notation,
    pub shares: Notation,
    pub x: &'a [Q],
    pub verdict: &'a Verdict,
}

impl Working<'_> {
    fn name(&self, i: usize) -> String {
        prose::name(&self.game.strategies[i])
    }

    /// How a strategy is introduced, and what it is called inside G( , ): a mix is too long, and gets a `letter`.
    fn called(&self, x: &[Q], notation: Notation, letter: &str) -> (String, String) {
        let mix = notation.mix(&self.game.strategies, x);
        if support(x).len() == 1 {
            (mix.clone(), mix)
        } else {
            let is_a_name = self.game.strategies.iter().any(|name| name == letter);
            let letter = format!("{letter}{}", if is_a_name { "\u{2032}" } else { "" });
            (format!("{letter} = {mix}"), letter)
        }
    }

    pub fn tell(&self, section: &mut Section) {
        match plainest_invader(self.game, self.x, self.verdict) {
            None => self.tell_defence(section),
            Some(y) => self.tell_invasion(section, &y),
        }
        self.tell_bishop_cannings(section);
    }

    fn tell_invasion(&self, section: &mut Section, y: &[Q]) {
        let (verdict, show) = (self.verdict, |value: &Q| self.payoffs.with_size(value));
        let ((resident, r), (mutant, m)) =
            (self.called(self.x, self.shares, "s*"), self.called(y, Notation::Fractions, "s"));
        let (earned, mean) = (dot(y, &verdict.payoffs), &verdict.mean_payoff);
        if !verdict.is_nash {
            let gap = self.payoffs.hidden_gap(&earned, mean);
            return section.text(format!(
                "{resident} is not an ESS. {mutant} invades it, because G({m}, {r}) = {} is more than G({r}, {r}) = {}{gap}.",
                show(&earned),
                show(mean)
            ));
        }
        let against = self.game.payoffs.times(y);
        let (own, residents) = (dot(y, &against), dot(self.x, &against));
        let tie = format!("G({m}, {r}) = G({r}, {r}) = {}", show(mean));
        if verdict.is_neutrally_stable {
            section.text(format!(
                "{resident} is not an ESS, but it is neutrally stable: no mutant does better, although {mutant} does as well, and can drift in."
            ));
            section
                .text(format!("  The two tie twice: {tie}, and G({m}, {m}) = G({r}, {m}) = {}.", show(&own)));
        } else {
            section.text(format!(
                "{resident} is not an ESS. {mutant} invades it, because the second condition fails."
            ));
            section.text(format!(
                "  The two tie against residents, with {tie}, but G({m}, {m}) = {} is more than G({r}, {m}) = {}{}.",
                show(&own),
                show(&residents),
                self.payoffs.hidden_gap(&own, &residents)
            ));
        }
    }

    fn tell_defence(&self, section: &mut Section) {
        let (Verdict { payoffs, mean_payoff, condition, .. }, n) = (self.verdict, self.x.len());
        let (resident, r) = self.called(self.x, self.shares, "s*");
        let mut mutants: Vec<usize> = (0..n).filter(|&i| !self.x[i].is_one()).collect();
        if mutants.is_empty() {
            return section.text(format!("{resident} is an ESS, since the game has no other strategy."));
        }
        let is_strict = *condition == Some(1);
        let which = if is_strict { "first" } else { "second" };
        section.text(format!("{resident} is an ESS, by the {which} condition."));
        self.tell_exact_shares(section);
        mutants.order_by(|&i, &j| payoffs[j].cmp(&payoffs[i]));
        let show = |value: &Q| self.payoffs.with_size(value);
        for &i in mutants.iter().take(MOST_MUTANTS) {
            let m = self.name(i);
            section.text(if payoffs[i] < *mean_payoff {
                format!(
                    "  {m} does worse: G({r}, {r}) = {} is more than G({m}, {r}) = {}{}.",
                    show(mean_payoff),
                    show(&payoffs[i]),
                    self.payoffs.hidden_gap(mean_payoff, &payoffs[i])
                )
            } else {
                let (residents, own) = (against_pure(self.game, self.x, i), &self.game.payoffs[(i, i)]);
                format!(
                    "  {m} ties at G({m}, {r}) = {}, but G({r}, {m}) = {} is more than G({m}, {m}) = {}{}.",
                    show(mean_payoff),
                    show(&residents),
                    show(own),
                    self.payoffs.hidden_gap(&residents, own)
                )
            });
        }
        if mutants.len() > MOST_MUTANTS {
            section.text("  Every other mutant fails too, whether it is pure or mixed.");
        } else if !is_strict && n > 2 {
            section.text("  Every mutant that mixes these strategies was checked too, and fails.");
        }
    }

    fn tell_exact_shares(&self, section: &mut Section) {
        let is_rounded = self.shares.mix(&self.game.strategies, self.x).contains('~');
        if is_rounded
            && !self.shares.keeps_fractions(self.x)
            && self.x.iter().all(|share| share.bits() <= MOST_SHARE_BITS)
        {
            let shares = support(self.x).into_iter().map(|i| self.x[i].to_string());
            section.text(format!("  The exact shares are {}.", prose::listed(shares, "and")));
        }
    }

    fn tell_bishop_cannings(&self, section: &mut Section) {
        let (used, verdict) = (support(self.x), self.verdict);
        if used.len() > 1 && verdict.is_ess() {
            section.text(format!(
                "  Each strategy in the mix earns G(s*, s*) = {} against it, as it must in any mixed ESS (the Bishop-Cannings theorem).",
                self.payoffs.with_size(&verdict.mean_payoff)
            ));
        } else if !verdict.bishop_cannings {
            let earned = used.iter().map(|&i| {
                format!("G({}, s*) = {}", self.name(i), self.payoffs.with_size(&verdict.payoffs[i]))
            });
            section.text(format!(
                "  In a mixed ESS, all the strategies in use earn the same (the Bishop-Cannings theorem), but here {}.",
                prose::listed(earned, "and")
            ));
        }
    }
}
