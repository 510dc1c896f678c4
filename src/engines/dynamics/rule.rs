//! The rules by which a population changes.

use crate::math::{Matrix, Q};
use crate::named::named_enum;

#[derive(Clone, Debug)]
pub enum Rule {
    Replicator,
    Discrete {
        baseline: Q,
    },
    /// `mutation[j, i]` is the chance that an offspring of j is an i.
    Mutator {
        baseline: Q,
        mutation: Matrix<Q>,
    },
    Logit {
        temperature: Q,
    },
    Smith,
    Bnn,
    BestResponse,
}

named_enum! {
    pub enum RuleKind {
        Replicator = "replicator",
        Discrete = "discrete",
        Mutator = "replicator-mutator",
        Logit = "logit",
        Smith = "smith",
        Bnn = "bnn",
        BestResponse = "best-response",
    }
}

impl Rule {
    pub fn kind(&self) -> RuleKind {
        match self {
            Self::Replicator => RuleKind::Replicator,
            Self::Discrete { .. } => RuleKind::Discrete,
            Self::Mutator { .. } => RuleKind::Mutator,
            Self::Logit { .. } => RuleKind::Logit,
            Self::Smith => RuleKind::Smith,
            Self::Bnn => RuleKind::Bnn,
            Self::BestResponse => RuleKind::BestResponse,
        }
    }

    pub fn is_discrete(&self) -> bool {
        self.kind() == RuleKind::Discrete
    }

    pub fn baseline(&self) -> Option<&Q> {
        match self {
            Self::Discrete { baseline } | Self::Mutator { baseline, .. } => Some(baseline),
            _ => None,
        }
    }

    /// Whether doubling all payoffs doubles the speed of change.
    pub fn is_paced_by_payoffs(&self) -> bool {
        matches!(self, Self::Replicator | Self::Mutator { .. } | Self::Smith | Self::Bnn)
    }

    /// Whether its rest points lie apart from those of the replicator equation.
    pub fn has_own_rest_points(&self) -> bool {
        matches!(self, Self::Logit { .. } | Self::Mutator { .. })
    }

    /// Whether its rates are smooth at a rest point, so that eigenvalues can tell its stability.
    pub fn has_eigenvalues(&self) -> bool {
        matches!(self, Self::Replicator | Self::Logit { .. } | Self::Mutator { .. })
    }

    /// Whether strategies only spread from those who play them, so that the absent stay absent.
    pub fn is_imitative(&self) -> bool {
        matches!(self, Self::Replicator | Self::Discrete { .. })
    }
}
