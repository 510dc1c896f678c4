//! Which swept parameter goes where in the charts, and which points are drawn. A large grid is thinned, so that memory stays flat.

use crate::error::{Error, Result, shorten};
use crate::scenario::field::Field;
use crate::scenario::grid::Grid;
use crate::sorting::Sorting;

const MOST_ON_A_LINE: u64 = 2000;
const MOST_ON_A_SIDE: u64 = 256;
const MOST_ON_A_PANEL_SIDE: u64 = 100;
/// An axis with up to this many values gets a curve for each, unless the scenario says otherwise.
const FEW_VALUES: u64 = 6;
const MAX_LINES: u64 = 15;
pub const MAX_PANELS: u64 = 24;
const MOST_COLUMNS: u64 = 6;

pub const CURVES: &str = "sweep";
pub const BIFURCATION: &str = "bifurcation";
pub const HEAT_MAP: &str = "heatmap";
pub const REGIMES: &str = "regimes";
pub const OWN_CHARTS: &[&str] = &[CURVES, BIFURCATION, HEAT_MAP, REGIMES];

/// The numbers are places among the grid's axes.
#[derive(Default)]
pub struct Layout {
    /// The horizontal axis of the curves, if there are any.
    pub across: Option<usize>,
    /// The axis that has a curve for each value.
    pub lines: Option<usize>,
    /// The two sides of the maps, if there are any.
    pub map: Option<[usize; 2]>,
    /// The axes that have a panel for each combination of their values.
    pub panels: Vec<usize>,
    /// Every how many values of each axis are drawn. It is empty if nothing is.
    pub strides: Vec<u64>,
    /// What the scenario's `lines` names.
    pub stated_lines: Option<usize>,
    /// What its `panels` names, if that is a chart.
    pub chart: Option<String>,
}

impl Layout {
    pub fn read(sweep: Field, grid: &Grid) -> Result<Self> {
        let names: Vec<&str> = grid.axes.iter().map(|axis| axis.name.as_str()).collect();
        let has_no_lines = sweep.get("lines").is_some_and(|field| field.flag().is_ok_and(|flag| !flag));
        let (lines_field, panels_field) = (sweep.get("lines").filter(|_| !has_no_lines), sweep.get("panels"));
        let stated_lines = lines_field.map(|field| read_lines(field, grid, &names)).transpose()?;
        let panels = panels_field.map(Field::text).transpose()?;
        let panel_axis = names.iter().position(|&name| Some(name) == panels);
        let chart = panels.filter(|_| panel_axis.is_none());
        let mut layout = Self { stated_lines, chart: chart.map(str::to_owned), ..Self::default() };
        // A model's chart brings a horizontal axis of its own.
        layout.lines = stated_lines.filter(|_| names.len() > 1 || layout.multiples().is_none());
        layout.panels.extend(panel_axis);
        let rest: Vec<usize> =
            (0..names.len()).filter(|&axis| ![layout.lines, panel_axis].contains(&Some(axis))).collect();
        if let Some(field) = panels_field.filter(|_| panel_axis.is_some() && panel_axis == stated_lines) {
            return Err(
                field.error("one parameter cannot have both `lines` and `panels`", "remove one of the two")
            );
        }
        if let Some(field) = panels_field.or(lines_field).filter(|_| rest.is_empty()) {
            return Err(field.error(
                "no swept parameter is left for the horizontal axis",
                "sweep another one; for a chart over time, name it, as in `panels = \"frequencies\"`",
            ));
        }
        layout.share_out(rest, has_no_lines, grid);
        layout.thin(grid);
        layout.check(sweep, grid)?;
        Ok(layout)
    }

    /// The axes with the most values make the plot, and the others get panels.
    fn share_out(&mut self, mut rest: Vec<usize>, has_no_lines: bool, grid: &Grid) {
        let chart = self.chart.as_deref();
        let has_one_side =
            self.lines.is_some() || chart == Some(BIFURCATION) || chart == Some(CURVES) && rest.len() == 2;
        rest.order_by_key(|&axis| std::cmp::Reverse(grid.axes[axis].count()));
        self.panels.extend(rest.split_off(rest.len().min(if has_one_side { 1 } else { 2 })));
        self.panels.retain(|&axis| grid.axes[axis].count() > 1);
        self.panels.order();
        let [long, short] = rest[..] else {
            self.across = rest.first().copied();
            return;
        };
        self.map = Some([long.min(short), long.max(short)]);
        let most = if chart == Some(CURVES) { MAX_LINES } else { FEW_VALUES };
        if grid.axes[short].count() <= most && !has_no_lines {
            (self.across, self.lines) = (Some(long), Some(short));
        }
    }

    fn thin(&mut self, grid: &Grid) {
        let most = |axis: usize| match grid.axes.len() {
            _ if self.panels == [axis] => MAX_PANELS,
            1 => MOST_ON_A_LINE,
            _ if self.map.is_some() && !self.panels.is_empty() => MOST_ON_A_PANEL_SIDE,
            _ => MOST_ON_A_SIDE,
        };
        let panels: u64 = self.panels.iter().map(|&axis| grid.axes[axis].count()).product();
        if self.panels.len() > 1 && panels > MAX_PANELS {
            (self.across, self.lines, self.map) = (None, None, None);
        } else {
            self.strides =
                (0..grid.axes.len()).map(|axis| grid.axes[axis].count().div_ceil(most(axis))).collect();
        }
    }

    /// Refuses what was asked for and cannot be drawn.
    fn check(&self, sweep: Field, grid: &Grid) -> Result<()> {
        if !self.is_drawn() {
            let reason =
                format!("cannot be drawn, because this grid would need more than {MAX_PANELS} panels");
            let refusal = sweep.forbid(&["plot", "lines", "panels"], &reason);
            return refusal.map_err(|error| error.help("sweep fewer parameters or values, or remove it"));
        }
        let Some(field) = sweep.get("panels") else { return Ok(()) };
        let panels = match self.multiples() {
            Some(_) => grid.points / self.stated_lines.map_or(1, |axis| grid.axes[axis].count()),
            None => self.panels.iter().map(|&axis| grid.axes[axis].count()).product(),
        };
        let chart = self.chart.as_deref().unwrap_or_default();
        if field.scope.parameters.has(chart) && !OWN_CHARTS.contains(&chart) {
            return Err(field.error(
                format!("the parameter `{}` is not swept", shorten(chart, 60)),
                "add it to [sweep.grid]",
            ));
        }
        if panels > MAX_PANELS {
            return Err(field.locate(
                Error::limit(format!("a chart of {panels} panels"), MAX_PANELS).help("use fewer values"),
            ));
        }
        let fits = match chart {
            CURVES => self.across.is_some(),
            BIFURCATION => self.has_diagram(),
            HEAT_MAP | REGIMES => self.map.is_some(),
            _ => return Ok(()),
        };
        if fits && !self.panels.is_empty() {
            return Ok(());
        }
        Err(field.error(
            format!("the chart `{chart}` cannot be drawn in panels for this grid"),
            "it needs one more swept parameter than it shows itself; otherwise remove `panels`",
        ))
    }

    pub fn is_drawn(&self) -> bool {
        !self.strides.is_empty()
    }

    /// Whether a bifurcation diagram fits.
    pub fn has_diagram(&self) -> bool {
        self.across.is_some() && self.lines.is_none()
    }

    /// The chart of a model that is drawn for each point.
    pub fn multiples(&self) -> Option<&str> {
        self.chart.as_deref().filter(|chart| !OWN_CHARTS.contains(chart))
    }

    /// The drawn point whose cell covers this one, if the point's panel is drawn.
    pub fn drawn_for(&self, grid: &Grid, point: u64) -> Option<u64> {
        let is_in_a_panel =
            |(axis, index)| !self.panels.contains(&axis) || index % self.strides[axis] == 0u64;
        let places = grid.indices(point).zip(&self.strides).zip(&grid.axes);
        (self.is_drawn() && grid.indices(point).enumerate().all(is_in_a_panel)).then(|| {
            places.fold(0, |drawn, ((index, stride), axis)| drawn * axis.count() + index - index % stride)
        })
    }

    /// The drawn points along an axis from its `first` one, each with its place on that axis.
    pub fn along(&self, grid: &Grid, axis: usize, first: u64) -> impl Iterator<Item = (u64, u64)> + use<> {
        let step = grid.step(axis);
        (0..grid.axes[axis].count())
            .step_by(self.strides[axis] as usize)
            .map(move |index| (index, first + index * step))
    }

    /// With panels for several parameters, each row has all the values of the last.
    pub fn panel_columns(grid: &Grid, axes: impl Iterator<Item = usize>) -> Option<usize> {
        let counts: Vec<u64> = axes.map(|axis| grid.axes[axis].count()).filter(|&count| count > 1).collect();
        counts.last().filter(|&&count| counts.len() > 1 && count <= MOST_COLUMNS).map(|&count| count as usize)
    }

    /// The first point of each panel, with its heading. Without panels there is one, whose heading is empty.
    pub fn panel_starts(&self, grid: &Grid) -> Vec<(u64, String)> {
        let starts = self.panels.iter().fold(vec![0], |starts, &axis| {
            starts.into_iter().flat_map(|start| self.along(grid, axis, start).map(|place| place.1)).collect()
        });
        starts
            .into_iter()
            .map(|point| (point, grid.settings(point, |axis| self.panels.contains(&axis)).join(", ")))
            .collect()
    }
}

fn read_lines(field: Field, grid: &Grid, names: &[&str]) -> Result<usize> {
    if field.flag().is_ok() {
        return Err(field.error("`sweep.lines` cannot be true", "name a swept parameter, in quotes"));
    }
    let axis = field.choice("swept parameter", names)?;
    match grid.axes[axis].count() {
        ..=MAX_LINES => Ok(axis),
        count => Err(field.locate(
            Error::limit(format!("a chart of {count} curves"), MAX_LINES)
                .help("give this parameter fewer values, or remove `lines`"),
        )),
    }
}
