//! What the rest of the scenario means for the text of the analysis: what leads, and how numbers look.

use super::input::{Input, Part};
use crate::engines::dynamics::RuleKind;
use crate::models::common::Context;
use crate::models::game::{self, MixedType};
use crate::report::Section;
use crate::report::notation::Notation;
use crate::scenario::field::Field;
use crate::scenario::typed::Typed;

/// What a scenario is about.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Subject {
    /// Infinite and well mixed, as the analysis assumes.
    #[default]
    OnePopulation,
    /// A symmetric game that `[dynamics]` plays between two populations.
    TwoPopulations,
    FinitePopulation,
}

#[derive(Default)]
pub struct Framing {
    pub subject: Subject,
    pub payoffs: Notation,
    /// That of the strategies in `test`.
    pub tested: Notation,
    pub mixed: Vec<MixedType>,
    /// Whether `[dynamics]` has another rule than the replicator equation. The portraits then belong with it.
    pub has_other_rule: bool,
}

impl Framing {
    pub fn new(input: &Input, context: &Context) -> Self {
        let (root, written) = (context.root, context.earlier::<game::Output>().and_then(Option::as_ref));
        let setting = |table: &str, key: &str| root.get(table).and_then(|table| table.get(key));
        let rule = setting("dynamics", "kind").map(Field::variant::<RuleKind>).and_then(Result::ok);
        Self {
            subject: match setting("dynamics", "column_initial") {
                _ if input.is_comparison => Subject::FinitePopulation,
                Some(_) => Subject::TwoPopulations,
                None => Subject::OnePopulation,
            },
            payoffs: written.map(|written| written.notation).unwrap_or_default(),
            tested: Typed::new(root.scope).notation_of(setting("analysis", "test")),
            mixed: written.map(|written| written.mixed.clone()).unwrap_or_default(),
            has_other_rule: rule.is_some_and(|rule| rule != RuleKind::Replicator),
        }
    }

    pub fn leads(&self) -> bool {
        self.subject == Subject::OnePopulation
    }

    /// The title of a result about one infinite population, which says so where the scenario is about another.
    pub fn title(&self, title: &str) -> String {
        match self.subject {
            Subject::OnePopulation => title.to_owned(),
            Subject::TwoPopulations => format!("{title} in a single population"),
            Subject::FinitePopulation => format!("{title} in an infinite, well-mixed population"),
        }
    }

    /// A section for such a result.
    pub fn section(&self, title: &str, input: &Input, part: Part) -> Section {
        let title = self.title(title);
        if self.leads() || input.asks_for(|asked| asked == part) {
            Section::new(title)
        } else {
            Section::detail(title)
        }
    }

    pub fn portraits(&self, names: &'static [&'static str]) -> &'static [&'static str] {
        if self.has_other_rule { &[] } else { names }
    }
}
