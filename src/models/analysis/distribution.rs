//! The ESS of a game whose strategies are numbers, as a distribution over those numbers.

use crate::error::Result;
use crate::math::rational::floats;
use crate::math::{Q, Real};
use crate::models::common::ChartSetup;
use crate::report::chart::{Axis, Chart, Ink, Marker, Stroke, Swatch};
use crate::scenario::field::Field;
use crate::scenario::game::valued::Valued;
use crate::sorting::Sorting;

const MOST_PANELS: usize = 9;
/// Half the width of a bar, relative to the distance between the closest values.
const HALF: f64 = 0.4;

pub struct Distribution {
    values: Vec<f64>,
    /// The frequencies under `[expect]`, if it states one ESS in full.
    expected: Option<Vec<f64>>,
}

impl Distribution {
    /// `None` unless each strategy of the scenario `root` has a value.
    pub fn new(root: Field) -> Result<Option<Self>> {
        let has_values = |table: &Field| {
            table.get("values").is_some() && table.get("mixed").or(root.get("repeated")).is_none()
        };
        let Some(table) = root.get("game").filter(has_values) else { return Ok(None) };
        let values = floats(&Valued::read(table)?.values);
        let expected = expected_ess(root).filter(|expected| expected.len() == values.len());
        Ok(Some(Self { values, expected }))
    }

    pub fn chart(&self, ess: &[Vec<Q>], setup: &ChartSetup) -> Option<Chart> {
        let mut sorted = self.values.clone();
        sorted.order_by(f64::total_cmp);
        let closest = sorted.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min);
        let half = HALF * closest.filter(|gap| gap.is_normal() && !ess.is_empty())?;
        let chart = Chart::new(
            "distribution",
            setup.well_mixed_title,
            Axis::new("value"),
            Axis::new("frequency at the ESS"),
        );
        let mut chart = Chart { is_supplement: true, needs_linear_y: true, ..chart };
        chart.tell("Each bar is the share of the population that plays that value at the ESS.");
        for (number, x) in (1..).zip(ess).take(MOST_PANELS) {
            for (&value, share) in self.values.iter().zip(x) {
                let (left, right, height) = (value - half, value + half, share.float());
                chart
                    .area(vec![(left, 0.0), (left, height), (right, height), (right, 0.0)], Ink::Category(0));
            }
            chart.line(
                vec![(sorted[0] - half, 0.0), (sorted[sorted.len() - 1] + half, 0.0)],
                Ink::Black,
                Stroke::Thin,
            );
            if let (Some(expected), [_]) = (&self.expected, ess) {
                chart.markers(
                    self.values.iter().copied().zip(expected.iter().copied()).collect(),
                    Ink::Black,
                    Marker::Disc,
                );
                chart.explain("ESS", Swatch::Area, Ink::Category(0));
                chart.explain("expected", Swatch::Marker(Marker::Disc), Ink::Black);
                chart.tell("The dots are the frequencies that the scenario expects.");
            }
            if ess.len() > 1 {
                chart.close_panel(format!("ESS {number} of {}", ess.len()));
            }
        }
        Some(chart)
    }
}

fn expected_ess(root: Field) -> Option<Vec<f64>> {
    fn unwrapped(field: Field) -> Field {
        field.get("near").unwrap_or(field)
    }
    let only = unwrapped(unwrapped(root.get("expect")?.get("analysis")?.get("ess")?).list().ok()?.next()?);
    only.each(|share| unwrapped(share).number()).ok().map(|shares| floats(&shares))
}
