//! The results of one run as the page shows them, and what it may then ask about them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::api::Report;
use crate::control::Control;
use crate::error::{Error, Result, printable};
use crate::output::chart::Screen;
use crate::output::page::parts::{self, Parts};
use crate::report::chart::{Animation, Chart, ChartStyle, Clock, Layer, Point, Scale};
use crate::report::formats::ChartFormat;
use crate::report::play::Turns;
use crate::report::{self, Document, prose};
use crate::sorting::Sorting;

/// In pixels. A wider chart would not fit on a laptop's screen together with the answer.
const NARROWEST: f64 = 300.0;
const WIDEST: f64 = 820.0;
const TALLEST: f64 = 480.0;
/// Panels, or nodes of a diagram.
const MOST_IN_SHARED_ROW: usize = 4;
/// In characters. A longer name on an upright axis would be cut short.
const LONGEST_IN_SHARED_ROW: usize = 16;

/// In pixels, the room for a chart that shares its row, and for one that has the row to itself.
#[derive(Clone, Copy, Deserialize)]
pub struct Widths {
    shared: f64,
    whole: f64,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// Whether it is the run's first chart, to which the axis settings of `[charts]` apply.
    is_first: bool,
    is_wide: bool,
}

pub struct View {
    report: Report,
    screens: Vec<Screen>,
    players: Vec<Player>,
    /// The figure that has steps, with its place. Its player comes after the others.
    stepped: Option<(usize, Vec<Chart>, Place)>,
    turns: Option<Turns>,
    widths: Widths,
}

/// A run that can be stepped through.
struct Player {
    clock: Clock,
    /// What its time is called.
    unit: String,
    times: Vec<f64>,
}

#[derive(Serialize)]
pub struct Shown {
    title: String,
    html: Parts,
    figures: Vec<Figure>,
    players: Vec<Value>,
    /// The first turn, if there is a game to play.
    game: Option<report::Value>,
    files: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Figure {
    name: &'static str,
    svg: String,
    alt: String,
    /// In HTML.
    caption: String,
    is_wide: bool,
    takes_starts: bool,
}

impl View {
    pub fn new(report: Report, widths: Widths, control: &Control) -> Result<(Self, Shown)> {
        let document = report.document();
        // The moving picture comes first, beside the curve of the same run.
        let stills: Vec<Chart> = document.animations.iter().map(|animation| still(animation, 0)).collect();
        let own = document.charts.iter().enumerate().map(|(index, chart)| (chart, index == 0));
        let mut charts: Vec<(&Chart, bool)> = stills.iter().map(|still| (still, false)).chain(own).collect();
        // A picture of the states is where a reader clicks, so it comes before the curves over time.
        charts[stills.len()..].order_by_key(|(chart, _)| !chart.takes_starts || chart.is_supplement);
        let is_alone = charts.len() == 1;
        let place =
            |chart: &Chart, is_first: bool| Place { is_first, is_wide: is_alone || needs_a_row(chart) };
        let draw = |&(chart, is_first): &(&Chart, bool)| {
            let place @ Place { is_wide, .. } = place(chart, is_first);
            let (screen, svg) = widths.draw(document, chart, place, control)?;
            let (alt, caption) =
                (printable(&parts::describe(chart)), parts::caption(document, &chart.caption));
            Ok((
                screen,
                Figure { name: chart.name, svg, alt, caption, is_wide, takes_starts: chart.takes_starts },
            ))
        };
        let (screens, figures): (Vec<Screen>, Vec<Figure>) =
            charts.iter().map(draw).collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let players = players(document, &screens);
        let stepped = charts.iter().enumerate().find(|(_, (chart, _))| chart.steps.len() > 1);
        let stepped =
            stepped.map(|(figure, &(chart, is_first))| (figure, chart.steps.clone(), place(chart, is_first)));
        let turns = document.game.as_ref().map_or(Ok(None), |game| game.0(control))?;
        let entry =
            |run: &str, steps: usize, is_read: bool| json!({ "run": run, "steps": steps, "isRead": is_read });
        let shown = Shown {
            title: printable(&document.title),
            html: Parts::of(document, report.stopped_by()),
            figures,
            players: players
                .iter()
                .map(|player| entry(player.clock.run, player.times.len(), false))
                .chain(stepped.as_ref().map(|(_, steps, _)| entry("the solution", steps.len(), true)))
                .collect(),
            game: turns.as_ref().and_then(|turns| turns(0)),
            files: file_names(&report),
        };
        Ok((Self { report, screens, players, stepped, turns, widths }, shown))
    }

    /// `at` is in shares of the figure's width and height, from its top left.
    pub fn read(&self, figure: usize, at: Point) -> Option<Value> {
        let screen = self.screens.get(figure)?;
        let reading = screen.read(at)?;
        let start = reading.readout.state.filter(|_| screen.chart.takes_starts);
        Some(json!({ "rows": reading.readout.rows, "overlay": reading.overlay, "start": start }))
    }

    /// What to show at one step of a run: for each figure, marks to lay over it or a picture to replace it.
    pub fn frame(&self, player: usize, step: usize) -> Result<Value> {
        if let Some((figure, steps, place)) = self.stepped.as_ref().filter(|_| player == self.players.len())
            && let Some(chart) = steps.get(step)
        {
            let (_, svg) = self.widths.draw(self.report.document(), chart, *place, &Control::default())?;
            let (time, rows) = (format!("{}.", chart.title), [[printable(&chart.caption), String::new()]]);
            return Ok(json!({ "time": time, "rows": rows, "figures": [{ "figure": figure, "svg": svg }] }));
        }
        let found = self.players.get(player).and_then(|player| Some((player, *player.times.get(step)?)));
        let (Player { clock, unit, .. }, time) =
            found.ok_or_else(|| Error::input("the run has no such step"))?;
        let document = self.report.document();
        let (mut figures, mut rows) = (Vec::new(), Vec::new());
        for (index, screen) in self.screens.iter().enumerate() {
            if let Some(animation) =
                document.animations.get(index).filter(|found| found.clock == Some(*clock))
            {
                let (_, svg) = self.widths.draw(
                    document,
                    &still(animation, step),
                    Place::default(),
                    &Control::default(),
                )?;
                figures.push(json!({ "figure": index, "svg": svg }));
            } else if let Some(reading) = screen.moment(*clock, time) {
                figures.push(json!({ "figure": index, "overlay": reading.overlay }));
                // Panels show different starts or strategies, which one line of values cannot tell apart.
                if rows.is_empty() && screen.chart.panels.is_empty() {
                    rows.extend(reading.readout.rows.into_iter().skip(1));
                }
            }
        }
        let time = if clock.is_discrete { time.to_string() } else { prose::significant(time, 3) };
        Ok(json!({ "time": format!("{unit} {time}"), "rows": rows, "figures": figures }))
    }

    pub fn turn(&self, position: usize) -> Result<report::Value> {
        self.turns
            .as_ref()
            .and_then(|turns| turns(position))
            .ok_or_else(|| Error::input("the game has no such position"))
    }

    pub fn file(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = match ChartFormat::split(name) {
            Some((chart, ChartFormat::Svg)) => self.report.chart_svg(chart).map(String::into_bytes),
            _ => self.report.file(name),
        };
        bytes.ok_or_else(|| Error::unknown("file", name, file_names(&self.report)))
    }
}

/// Those of the report that this build can make, and the SVG of every chart.
fn file_names(report: &Report) -> Vec<String> {
    let is_built = |name: &&String| ChartFormat::split(name).is_none_or(|(_, format)| format.is_built());
    let mut names: Vec<String> = report.file_names().iter().filter(is_built).cloned().collect();
    names.extend(report.chart_names().into_iter().map(|chart| ChartFormat::Svg.file_name(chart)));
    names.order();
    names.dedup();
    names
}

fn players(document: &Document, screens: &[Screen]) -> Vec<Player> {
    let mut players: Vec<Player> = Vec::new();
    for screen in screens {
        let Some(clock) =
            screen.chart.clock.filter(|clock| players.iter().all(|known| known.clock != *clock))
        else {
            continue;
        };
        let animation = document.animations.iter().find(|animation| animation.clock == Some(clock));
        let times = animation.map_or_else(|| screen.times(), |animation| animation.times.clone());
        players.push(Player { clock, unit: screen.chart.x.label.clone(), times });
    }
    players.retain(|player| player.times.len() > 1);
    players
}

/// One frame of an animation, as a chart.
fn still(animation: &Animation, step: usize) -> Chart {
    Chart {
        caption: animation.caption.clone(),
        has_equal_units: true,
        layers: animation.frames.get(step).cloned().map(Layer::Raster).into_iter().collect(),
        legend: animation.legend.clone(),
        ..Chart::picture("animation", format!("generation {}", animation.times.get(step).unwrap_or(&0.0)))
    }
}

/// Whether the chart is a row of pictures, or has too much in it for half of the page.
fn needs_a_row(chart: &Chart) -> bool {
    let is_large_diagram =
        |layer: &Layer| matches!(layer, Layer::Diagram { nodes, .. } if nodes.len() > MOST_IN_SHARED_ROW);
    let is_long = |name: &String| name.chars().count() > LONGEST_IN_SHARED_ROW;
    matches!(&chart.y.scale, Scale::Names(names) if names.iter().any(is_long))
        || chart.panels.len() > MOST_IN_SHARED_ROW
        || chart.is_strip
        || chart.all_layers().any(is_large_diagram)
}

impl Widths {
    /// Draws at the size of the room on the screen, so that the type stays readable.
    fn draw(
        self,
        document: &Document,
        chart: &Chart,
        place: Place,
        control: &Control,
    ) -> Result<(Screen, String)> {
        let shared = self.shared.clamp(NARROWEST, WIDEST);
        let width = if place.is_wide { self.whole.clamp(NARROWEST, WIDEST) } else { shared };
        let height = match chart.is_strip {
            true => 0.5 * width,
            false => (0.88 * width).clamp(1.1 * NARROWEST, TALLEST),
        };
        let font_size = Some((shared / 32.0).clamp(11.0, 18.0));
        let style =
            ChartStyle { width: width as u32, height: height as u32, font_size, ..document.style.clone() };
        // The page has the scenario's title already.
        let title = chart
            .title
            .strip_prefix(&document.title)
            .filter(|rest| rest.is_empty() || rest.starts_with([':', ' ']));
        let title = title.map_or(&*chart.title, |rest| rest.trim_start_matches([':', ' '])).to_owned();
        Screen::draw(&Chart { title, ..chart.clone() }, style, place.is_first, &|_| control.check())
    }
}
