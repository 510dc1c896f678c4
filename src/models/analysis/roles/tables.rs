//! The rows that the summary and the LaTeX export both show of a game of roles.

use super::letters::StableIf;
use super::solve::Roles;
use crate::engines::analysis::stability::Stability;
use crate::report::notation::Notation;
use crate::report::prose;
use crate::sorting::Sorting;

impl Roles {
    /// The corners to show. If there are more than `most`, the equilibria come first.
    pub fn shown_corners(&self, most: usize) -> Vec<usize> {
        let corners = self.corners.as_deref().unwrap_or_default();
        let mut shown: Vec<usize> = (0..corners.len()).collect();
        if corners.len() > most {
            shown.order_by_key(|&k| (corners[k].stability != Stability::Stable, !corners[k].is_nash()));
        }
        shown
    }

    /// Whose switch each gain at a corner is. A role with more than two strategies has several.
    pub fn gain_headings(&self) -> Vec<String> {
        let outcomes = &self.game.outcomes;
        let of_role = |role: usize| {
            let (name, count) = (prose::name(&self.game.roles[role]), outcomes.size(role) - 1);
            (1..=count).map(move |k| if count == 1 { name.clone() } else { format!("{name} {k}") })
        };
        outcomes.roles().flat_map(of_role).collect()
    }

    pub fn gains_in_numbers(&self, outcome: usize, notation: Notation) -> Vec<String> {
        self.corners
            .iter()
            .flat_map(|corners| &corners[outcome].gains)
            .map(|gain| notation.show(gain))
            .collect()
    }

    pub fn gains_in_letters(&self, outcome: usize) -> Option<&Vec<String>> {
        self.letters.as_ref()?.gains.as_ref()?.get(outcome)
    }

    /// `None` if the conditions are not known, and the inner `None` if the corner is never stable.
    pub fn stable_if(&self, outcome: usize) -> Option<Option<&StableIf>> {
        Some(self.letters.as_ref()?.conditions.as_ref()?[outcome].as_ref())
    }
}
