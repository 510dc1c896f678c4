//! What a model offers to the charts of a sweep, at one point.

use crate::engines::adaptive::Class;
use crate::engines::analysis::stability::Stability;
use crate::named::named_enum;

named_enum! {
    /// What a number is. With no `plot`, a sweep charts the first number of the earliest kind.
    #[derive(PartialOrd, Ord)]
    pub enum Kind {
        /// A frequency at the end of a trajectory.
        FinalState = "final_state",
        StationaryMean = "stationary_mean",
        /// A mean over time or over runs.
        SampledMean = "sampled_mean",
        SampledChance = "sampled_chance",
        SmallMutationLimit = "small_mutation_limit",
        ComputedChance = "computed_chance",
        CriticalRatio = "critical_ratio",
        /// The value of a zero-sum matrix game.
        MatrixValue = "matrix_value",
        /// The value of any other game, or a bound on it.
        GameValue = "game_value",
        Score = "score",
        Count = "count",
        /// A frequency in the only ESS.
        Ess = "ess",
        /// The same for a finite population.
        FiniteEss = "finite_ess",
    }
}

impl Kind {
    pub fn is_sampled(self) -> bool {
        matches!(self, Self::SampledMean | Self::SampledChance)
    }

    /// Whether it comes from the exact analysis of a game, so that a picture of all its equilibria says more.
    pub fn is_of_equilibrium(self) -> bool {
        matches!(self, Self::MatrixValue | Self::Ess)
    }
}

#[derive(Clone, Copy, Default)]
pub enum Uncertainty {
    /// The number was computed, or nothing is known of its error.
    #[default]
    None,
    StandardError(f64),
    /// A 95% confidence interval.
    Interval([f64; 2]),
}

impl Uncertainty {
    /// A mean of one value has a standard error that is not a number.
    pub fn of_mean(standard_error: f64) -> Self {
        if standard_error.is_finite() { Self::StandardError(standard_error) } else { Self::None }
    }
}

/// A number among a model's values.
pub struct Measure {
    /// Its dotted path within the model's record, such as `invasion.probability`.
    pub path: String,
    pub kind: Kind,
    /// One that is not finite is never charted.
    pub value: f64,
    pub uncertainty: Uncertainty,
    /// What it would be without selection.
    pub neutral: Option<f64>,
    /// Whether some runs were stopped before they ended, so that only its interval allows for them.
    pub is_undecided: bool,
}

impl Measure {
    pub fn new(path: impl Into<String>, kind: Kind, value: f64) -> Self {
        Self {
            path: path.into(),
            kind,
            value,
            uncertainty: Uncertainty::None,
            neutral: None,
            is_undecided: false,
        }
    }
}

/// A rest point in a bifurcation diagram.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The strategies in use. Only points with the same support are joined by a line.
    pub support: Vec<usize>,
    /// The first strategy's frequency, or the value of a trait.
    pub height: f64,
    /// `None` if it was not assessed.
    pub stability: Option<Stability>,
    /// What kind of singular point it is, for a trait.
    pub class: Option<Class>,
}

impl Branch {
    /// A state of a population.
    pub fn at(x: &[f64], stability: Option<Stability>) -> Self {
        Self {
            support: (0..x.len()).filter(|&i| x[i] != 0.0).collect(),
            height: x[0],
            stability,
            class: None,
        }
    }
}

/// What a legend calls it.
pub fn class_label(class: Class) -> &'static str {
    match class {
        Class::ContinuouslyStable => "continuously stable",
        Class::Branching => "branching point",
        Class::Repellor => "repellor",
        Class::GardenOfEden => "Garden of Eden",
        Class::Undecided => "undecided",
    }
}

#[derive(Default)]
pub struct Plotted {
    /// The candidates for the chart, and each sampled number, so that it keeps its error bars if `plot` names it.
    pub measures: Vec<Measure>,
    /// The first model that has branches gives the diagram, unless a later one replaces them.
    pub branches: Option<Vec<Branch>>,
    pub replaces_branches: bool,
    /// The strategy whose frequency is the height of the branches; `None` for a trait.
    pub first_strategy: Option<String>,
    /// The name of the point's region in a map of two parameters.
    pub regime: Option<String>,
    /// The strategy whose colour that region has.
    pub regime_strategy: Option<usize>,
    /// Whether an ESS names a strategy for each role.
    pub has_roles: bool,
    /// The key under `[expect]` whose first number is to be drawn beside the branches. A later model's is preferred.
    pub expected_state: Option<&'static str>,
}
