use std::path::Path;
use std::sync::OnceLock;

use super::{Rational, RunOptions};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::output::folder::Folder;
use crate::output::on_demand::OnDemand;
use crate::output::{chart, drawing, json, page, pictures, summary};
use crate::report::chart::settled;
use crate::report::formats::ChartFormat;
use crate::report::table::Store;
use crate::report::{self, Document, Section, stored};
use crate::run::{Findings, exact_paths};
use crate::sorting::Sorting;

/// A value of a [`Report`], shaped as in its JSON.
///
/// ```
/// use egtlab::{RunOptions, Scenario, Value};
///
/// let report = Scenario::example("hawk-dove")?.run(&RunOptions::new().charts(false))?;
/// assert_eq!(report.get("analysis.ess.0.Hawk"), Some(Value::Exact("2/5".parse()?)));
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    Null,
    /// True or false.
    Bool(bool),
    /// A count, a rank or another whole number.
    Integer(i128),
    /// An exact quantity; a string in the JSON.
    Exact(Rational),
    /// An approximate quantity.
    Float(f64),
    /// A name or a sentence.
    Text(String),
    /// A list, or a vector in the order of the strategies.
    List(Vec<Value>),
    /// Keys and their values, in order.
    Table(Vec<(String, Value)>),
}

fn public(value: &report::Value) -> Value {
    use report::Value as Inner;
    match value {
        Inner::Null => Value::Null,
        Inner::Flag(flag) => Value::Bool(*flag),
        Inner::Integer(integer) => Value::Integer(*integer),
        Inner::Exact(exact) => Value::Exact(Rational(exact.clone())),
        Inner::Float(float) => Value::Float(*float),
        Inner::Text(text) | Inner::Algebra(_, text) => Value::Text(text.clone()),
        Inner::List(items) | Inner::Set(items) | Inner::Vector(_, items) => {
            Value::List(items.iter().map(public).collect())
        }
        Inner::Record(entries) => {
            Value::Table(entries.iter().map(|(key, item)| (key.to_string(), public(item))).collect())
        }
    }
}

/// The results of a run.
///
/// ```
/// let report = egtlab::Scenario::example("hawk-dove")?.run(&egtlab::RunOptions::new())?;
/// assert!(report.is_complete() && report.expectations_hold());
/// assert!(report.summary().contains("2/5 Hawk + 3/5 Dove is an ESS"));
/// assert!(report.file("frequencies.svg").is_some());
/// # Ok::<(), egtlab::Error>(())
/// ```
pub struct Report {
    document: Document,
    has_failed_expectation: bool,
    stopped: Option<Error>,
    store: Store,
    /// Whether there are pictures to draw on demand, because there was no folder to draw them into.
    draws_on_demand: bool,
    contents: OnceLock<Contents>,
}

/// The files and charts of a report. Listing them settles any charts that were deferred.
struct Contents {
    file_names: Vec<String>,
    chart_names: Vec<String>,
    on_demand: Option<OnDemand>,
    /// A copy of the document with its charts settled, if any were deferred.
    settled: Option<Document>,
}

impl Report {
    /// Opens a stored report: the folder of a run with its files, or a JSON file alone.
    ///
    /// It has every value, but its charts come in alphabetical order and have no [data](Self::chart_data),
    /// and its summary is only a heading, since the text is in `report.html`.
    ///
    /// ```
    /// # let out = tempfile::tempdir().unwrap();
    /// # let out = out.path();
    /// use egtlab::{Report, RunOptions, Scenario, Value};
    ///
    /// Scenario::example("hawk-dove")?.run(&RunOptions::new().output(out))?;
    /// let report = Report::open(out.join("hawk-dove"))?;
    /// assert_eq!(report.get("analysis.ess.0.Hawk"), Some(Value::Exact("2/5".parse()?)));
    /// # Ok::<(), egtlab::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, store) = match path.is_dir() {
            true => (path.join("report.json"), Store::Folder(path.to_owned())),
            false => (path.to_owned(), Store::in_memory()),
        };
        let what = format!("the report `{}`", file.display());
        let read = |metadata: std::fs::Metadata| match metadata.is_file() {
            true => std::fs::read(&file),
            false => Err(std::io::Error::other("it is not a plain file")),
        };
        let bytes = std::fs::metadata(&file).and_then(read).map_err(|cause| {
            Error::input(format!("cannot read {what}: {cause}"))
                .help("name the folder of a run, or its report.json")
        })?;
        let mut file_names = store.names();
        file_names.retain(|name| !name.starts_with('.') && path.join(name).is_file());
        Ok(Self::from_stored(stored::parse_report(&bytes, &what, &exact_paths())?, store, file_names))
    }

    fn from_stored(data: report::Value, store: Store, file_names: Vec<String>) -> Self {
        let text = |key: &str| data.get(key)?.text().map(str::to_owned);
        let warnings = data.get("warnings").and_then(report::Value::items).unwrap_or_default();
        let failures = data.get("expect").and_then(|expect| expect.get("failures")?.items());
        let failed_points = data.get("sweep").and_then(|sweep| sweep.get("failed")?.float());
        let mut section = Section::new("");
        section.text("A stored report. Its summary is in report.html, if that was written.");
        Self {
            has_failed_expectation: failures.is_some_and(|failures| !failures.is_empty())
                || failed_points.is_some_and(|count| count > 0.0),
            stopped: text("stopped").map(Error::unfinished),
            contents: Contents {
                chart_names: pictures::charts_among(&file_names, &store),
                file_names,
                on_demand: None,
                settled: None,
            }
            .into(),
            document: Document {
                title: text("title").unwrap_or_default(),
                description: text("description"),
                warnings: warnings.iter().filter_map(report::Value::text).map(str::to_owned).collect(),
                sections: vec![section],
                data,
                ..Document::default()
            },
            store,
            draws_on_demand: false,
        }
    }

    /// Writes the files of a run, and moves them into the `folder` if there is one.
    pub(super) fn finish(
        findings: Findings,
        store: Store,
        folder: Option<Folder>,
        options: &RunOptions,
    ) -> Self {
        let Findings { mut document, has_failed_expectation, stopped, is_cut_short } = findings;
        report::labels::add(&mut document.data);
        let contents = OnceLock::new();
        let mut report =
            Self { document, has_failed_expectation, stopped, store, draws_on_demand: false, contents };
        let written = report.write(options).and_then(|lacks_charts| {
            if let Some(mut folder) = folder {
                // Its own files are listed before they join any others in the folder.
                report.contents();
                let path = folder.publish(is_cut_short || lacks_charts, &mut report.document.warnings)?;
                report.store = Store::Folder(path);
            }
            Ok(())
        });
        if let Err(error) = written {
            (report.stopped, report.store, report.contents) =
                (Some(error), Store::in_memory(), OnceLock::new());
            report.record_status();
        }
        report
    }

    /// Gives whether Ctrl-C left some charts undrawn.
    fn write(&mut self, options: &RunOptions) -> Result<bool> {
        let mut lacks_charts = false;
        if !options.skips_charts {
            self.draws_on_demand = self.store.folder().is_none();
            let may_wait = self.draws_on_demand && !pictures::warnings_need_all_charts(&self.document.style);
            if !(may_wait && self.document.has_deferred_charts()) {
                self.document.charts = settled(std::mem::take(&mut self.document.charts));
            }
            self.document.warnings.extend(pictures::warnings(&self.document));
            if !self.draws_on_demand {
                lacks_charts = self.draw_into_folder(&options.control)?;
            }
        }
        self.record_status();
        json::write_report(&self.document.data, &self.store)?;
        Ok(lacks_charts)
    }

    fn contents(&self) -> &Contents {
        self.contents.get_or_init(|| {
            let settled = self.document.has_deferred_charts().then(|| {
                let copy = self.document.clone();
                Document { charts: settled(copy.charts), ..copy }
            });
            let (document, mut file_names) = (settled.as_ref().unwrap_or(&self.document), self.store.names());
            if self.draws_on_demand {
                file_names.extend(pictures::file_names(document));
                file_names.order();
            }
            Contents {
                file_names,
                chart_names: document.charts.iter().map(|chart| chart.name.to_owned()).collect(),
                on_demand: self.draws_on_demand.then(|| OnDemand::new(document)),
                settled,
            }
        })
    }

    /// Gives whether Ctrl-C left some charts undrawn.
    fn draw_into_folder(&mut self, control: &Control) -> Result<bool> {
        let drawn = drawing::write_pictures(&mut self.document, &self.store, control)?;
        let lacks_charts = !drawn.undrawn.is_empty();
        if lacks_charts {
            let message =
                format!("the run was interrupted before it had drawn `{}`", drawn.undrawn.join("`, `"));
            match self.stopped {
                Some(_) => self.document.warnings.push(message),
                None => self.stopped = Some(Error::new(ErrorKind::Cancelled, message)),
            }
        }
        drawn.write_page(&self.document, self.stopped.as_ref(), &self.store)?;
        Ok(lacks_charts)
    }

    fn record_status(&mut self) {
        let Document { data, warnings, .. } = &mut self.document;
        data.replace("complete", self.stopped.is_none());
        data.replace("stopped", self.stopped.as_ref().map(Error::brief));
        data.replace("warnings", report::Value::list(warnings.iter()));
    }

    /// The value at a dotted path of keys, strategy names and list positions from 0. The empty path gives the whole.
    pub fn get(&self, path: &str) -> Option<Value> {
        let mut steps = path.split('.').filter(|step| !step.is_empty());
        let found = steps.try_fold(&self.document.data, |value, step| {
            value.get(step).or_else(|| value.items()?.get(step.parse::<usize>().ok()?))
        });
        found.map(public)
    }

    /// The keys at its top level, in order.
    pub fn keys(&self) -> Vec<&str> {
        self.document.data.keys()
    }

    /// The report as JSON on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.document.data).unwrap_or_default()
    }

    /// The report as text for people; its wording may change between releases.
    pub fn summary(&self) -> String {
        summary::render(&self.document, true)
    }

    /// The summary without its details, which it names.
    #[cfg(feature = "cli")]
    pub(crate) fn brief_summary(&self) -> String {
        summary::render(&self.document, false)
    }

    /// With its charts settled.
    pub(crate) fn document(&self) -> &Document {
        self.contents().settled.as_ref().unwrap_or(&self.document)
    }

    /// Whether all the work and the writing was finished.
    pub fn is_complete(&self) -> bool {
        self.stopped.is_none()
    }

    /// Why the report is not complete, if it is not.
    pub fn stopped_by(&self) -> Option<&Error> {
        self.stopped.as_ref()
    }

    /// Whether no expectation was found false.
    pub fn expectations_hold(&self) -> bool {
        !self.has_failed_expectation
    }

    /// What the reader should know before trusting the results.
    pub fn warnings(&self) -> &[String] {
        &self.document.warnings
    }

    /// The folder that the files were written to, if they were.
    pub fn folder(&self) -> Option<&Path> {
        self.store.folder()
    }

    /// The names of the tables, charts and other files, whether written or kept in memory.
    pub fn file_names(&self) -> &[String] {
        &self.contents().file_names
    }

    /// The contents of one of [`Self::file_names`]. A written file is read as it is now.
    /// Without a folder, a picture or the page is drawn when it is first asked for.
    pub fn file(&self, name: &str) -> Option<Vec<u8>> {
        let is_listed = || self.file_names().iter().any(|known| known == name);
        if self.folder().is_some() && !is_listed() {
            return None;
        }
        self.store.read(name).or_else(|| {
            let pictures = self.contents().on_demand.as_ref().filter(|_| is_listed())?;
            pictures.file(name, self.document(), self.stopped.as_ref()).map(<[u8]>::to_vec)
        })
    }

    /// The names of the charts, the main one first. Each has a file in each of `[charts] formats`:
    /// by default an `.svg` file, and with the `png` feature a `.png` file.
    pub fn chart_names(&self) -> Vec<&str> {
        self.contents().chart_names.iter().map(String::as_str).collect()
    }

    /// One of [`Self::chart_names`] as SVG, for showing it, also if `[charts] formats` asks for no such file.
    pub fn chart_svg(&self, name: &str) -> Option<String> {
        self.contents().chart_names.iter().find(|known| *known == name)?;
        let file = ChartFormat::Svg.file_name(name);
        let bytes = self.file(&file).or_else(|| match &self.contents().on_demand {
            Some(pictures) => pictures.file(&file, self.document(), None).map(<[u8]>::to_vec),
            None => page::svg_in(&String::from_utf8_lossy(&self.file(pictures::PAGE)?), name),
        });
        String::from_utf8(bytes?).ok()
    }

    /// What one of [`Self::chart_names`] draws, for drawing it anew: a table for each kind of mark, such as
    /// `lines` or `markers`, with a list for each of its columns. A stored report has none.
    ///
    /// In the table `grids`, a row is a whole picture of cells, and its entries are lists. `x` and `y` are the
    /// middles of its columns and rows. `cells` goes row by row, and has each cell's place in `series` and `colour`.
    /// `value` has the number behind each cell, or is empty.
    ///
    /// ```
    /// use egtlab::{RunOptions, Scenario, Value};
    ///
    /// let report = Scenario::example("hawk-dove")?.run(&RunOptions::new())?;
    /// let Some(Value::Table(tables)) = report.chart_data("frequencies") else { panic!() };
    /// assert!(tables.iter().any(|(kind, _)| kind == "lines"));
    /// # Ok::<(), egtlab::Error>(())
    /// ```
    pub fn chart_data(&self, name: &str) -> Option<Value> {
        let chart = self.document().charts.iter().find(|chart| chart.name == name)?;
        Some(public(&chart::data(chart, &self.document.style)))
    }
}

impl std::fmt::Debug for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Report")
            .field("title", &self.document.title)
            .field("files", &self.file_names())
            .finish_non_exhaustive()
    }
}

#[cfg(all(test, feature = "png"))]
mod tests {
    use crate::{RunOptions, Scenario};

    /// It has charts and an animation, and both of the warnings about pictures.
    const LATTICE: &str = r#"
        seed = 1
        game = { strategies = ["C", "\U0005FFFF"], payoffs = [[1, 0], [1.5, 0]] }
        network = { lattice = [8, 8], update = "imitate-best", generations = 4 }
        charts = { width = 300, height = 300, words = { unsaid = "said" } }
    "#;

    #[test]
    fn nothing_is_drawn_until_it_is_asked_for() {
        let report = Scenario::from_toml(LATTICE).unwrap().run(&RunOptions::new()).unwrap();
        let counts = || report.contents().on_demand.as_ref().unwrap().counts();
        let counts_after = |name: &str| report.file(name).map(|_| counts()).unwrap();
        let charts = report.chart_names();
        let warnings = report.warnings().join("\n");
        assert!(warnings.contains("`unsaid`") && warnings.contains("no font"), "{warnings}");
        assert_eq!(counts_after("report.json"), [0, 0, 0, 0]);
        assert_eq!(counts_after(&format!("{}.svg", charts[0])), [1, 0, 0, 0]);
        assert_eq!(counts_after(&format!("{}.png", charts[1])), [2, 1, 0, 0]);
        assert_eq!(counts_after("report.html"), [charts.len(), 1, 1, 1]);
    }

    #[test]
    fn a_portrait_waits_until_the_charts_are_asked_for() {
        let (scenario, out) = (Scenario::example("bourgeois").unwrap(), tempfile::tempdir().unwrap());
        let kept = scenario.run(&RunOptions::new()).unwrap();
        assert!(kept.file("frequencies.csv").is_some() && kept.contents.get().is_none());
        assert!(kept.document.charts.iter().any(|chart| chart.deferred.is_some()));
        let written = scenario.run(&RunOptions::new().output(out.path())).unwrap();
        assert_eq!(kept.chart_names(), written.chart_names());
        assert!(kept.file("simplex.svg") == Some(written.file("simplex.svg").unwrap()));
    }

    #[test]
    fn files_drawn_on_demand_equal_those_in_a_folder() {
        let (scenario, out) = (Scenario::from_toml(LATTICE).unwrap(), tempfile::tempdir().unwrap());
        let kept = scenario.run(&RunOptions::new()).unwrap();
        let written = scenario.run(&RunOptions::new().output(out.path())).unwrap();
        assert_eq!((kept.file_names(), kept.chart_names()), (written.file_names(), written.chart_names()));
        for name in written.file_names() {
            assert!(kept.file(name) == Some(written.file(name).unwrap()), "{name}");
        }
    }
}
