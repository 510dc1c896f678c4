use std::path::Path;
use std::time::Duration;

use super::{Report, RunOptions, origin, tables};
use crate::error::{Error, ErrorKind, Result, shorten};
use crate::game::{Game, RoleGame, TwoRoleGame};
use crate::output::{export, folder::Folder};
use crate::report::{Section, table::Store};
use crate::run::{self, Findings, Settings, Template};
use crate::scenario::examples;
use crate::scenario::game::Definition;
use crate::scenario::source::{Inputs, MAX_TEXT_BYTES, Source};
use crate::stopwatch::Stopwatch;

/// Work that took longer than this is written out even if it ends on bad input.
const WORTH_KEEPING: Duration = Duration::from_secs(5);

/// A file format for [`Scenario::export`].
///
/// ```
/// let text = egtlab::Scenario::example("hawk-dove")?.export(egtlab::ExportFormat::Csv)?;
/// assert_eq!(text, ",Hawk,Dove\nHawk,-3/2,2\nDove,0,1\n");
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// Gambit's strategic form.
    Nfg,
    /// A matrix with names, for a symmetric game.
    Csv,
    /// LaTeX tables of the payoffs and the equilibria. Comments at the top say what a large game leaves out.
    Latex,
}

/// A game, and what to do with it.
///
/// ```
/// let mut scenario = egtlab::Scenario::from_toml(r#"
///     parameters = { R = 2, P = 5 }
///     [game]
///     strategies = ["Hawk", "Dove"]
///     payoffs = [["(R-P)/2", "R"], [0, "R/2"]]
/// "#)?;
/// scenario.set_parameter("R", "1/2")?;
/// let report = scenario.run(&egtlab::RunOptions::new().charts(false))?;
/// assert!(report.to_json().contains(r#""ess":[["1/10","9/10"]]"#));
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone)]
pub struct Scenario {
    pub(crate) template: Template,
}

impl Scenario {
    /// Reads a scenario from its text. The files that it names are relative to the working folder.
    pub fn from_toml(text: &str) -> Result<Self> {
        let source = Source::read("scenario".to_owned(), text.as_bytes(), MAX_TEXT_BYTES)?;
        Ok(Self { template: Template::new("scenario", &source, Inputs::default())? })
    }

    /// Reads a `.toml` scenario, or a bare game: a matrix in a `.csv`, `.tsv` or `.txt` file, or a `.nfg` file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { template: Template::from_path(path.as_ref())? })
    }

    /// A built-in example, such as `hawk-dove`.
    pub fn example(name: &str) -> Result<Self> {
        let source = Source::new(format!("{name}.toml"), examples::text(name)?);
        Ok(Self { template: Template::new(name, &source, Inputs::default())? })
    }

    /// What the command line does with its argument: the file if there is one, else the built-in example.
    pub fn open(path_or_name: impl AsRef<Path>) -> Result<Self> {
        let path = path_or_name.as_ref();
        match examples::name_in(path) {
            Some(name) => {
                Self::example(name).map_err(|error| error.also("there is no file of that name either"))
            }
            None => Self::from_path(path),
        }
    }

    /// The names of the built-in examples.
    pub fn example_names() -> impl Iterator<Item = &'static str> {
        examples::ALL.iter().map(|example| example.0)
    }

    /// The name of its output folder: the stem of its file.
    pub fn name(&self) -> &str {
        &self.template.stem
    }

    /// Redefines one of the `[parameters]` by a number or an expression, or defines a letter of a bare matrix.
    pub fn set_parameter(&mut self, name: &str, value: &str) -> Result<()> {
        self.template.set(name, value)
    }

    /// Gives the contents of a file that the scenario names, so that it is not looked for on the disk.
    ///
    /// ```
    /// let mut scenario = egtlab::Scenario::from_toml("game.file = 'game.csv'")?;
    /// scenario.add_file("game.csv", ",A,B\nA,0,3\nB,1,2\n");
    /// assert!(scenario.export(egtlab::ExportFormat::Csv)?.ends_with("B,1,2\n"));
    /// # Ok::<(), egtlab::Error>(())
    /// ```
    pub fn add_file(&mut self, name: &str, contents: impl Into<Vec<u8>>) {
        self.template.inputs = self.template.inputs.with_file(name, contents.into()).into();
    }

    /// Overrides the scenario's seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.template.seed = Some(seed);
    }

    /// Does all that the scenario says. Bad input is an error; work that is cut short still gives a report.
    pub fn run(&self, options: &RunOptions) -> Result<Report> {
        self.report(options, |settings| run::run(&self.template, settings))
    }

    /// Prepares the output, does the work, and writes its files.
    pub(super) fn report(
        &self,
        options: &RunOptions,
        work: impl FnOnce(&Settings) -> Result<Findings> + Send,
    ) -> Result<Report> {
        self.report_keeping(WORTH_KEEPING, options, work)
    }

    fn report_keeping(
        &self,
        worth_keeping: Duration,
        options: &RunOptions,
        work: impl FnOnce(&Settings) -> Result<Findings> + Send,
    ) -> Result<Report> {
        options.on_threads(|| {
            let opened = options.output.as_ref().map(|out| Folder::open(out.join(self.name()))).transpose();
            let (folder, unwritable) =
                opened.map_or_else(|error| (None, Some(error)), |folder| (folder, None));
            let store = match &folder {
                Some(folder) => Store::Folder(folder.staging()),
                None => options.memory_limit.map_or_else(Store::in_memory, Store::in_memory_up_to),
            };
            let is_sweep = self.template.root.get("sweep").is_some();
            let path = folder.as_ref().map(|folder| folder.path.clone());
            let settings = Settings {
                control: &options.control,
                store: &store,
                with_charts: !options.skips_charts,
                folder: path.as_deref(),
                resumes: options.resumes,
            };
            // Other work is still worth printing; a sweep's results are its files.
            unwritable.clone().filter(|_| is_sweep).map_or(Ok(()), Err)?;
            let began = Stopwatch::start();
            let mut findings = work(&settings)?;
            findings.document.origin = settings.with_charts.then(|| origin::of(&self.template));
            if let Some(fault) = findings.stopped.clone().filter(|error| !is_sweep && error.is_bad_input()) {
                let kept = folder
                    .filter(|_| began.elapsed() >= worth_keeping)
                    .map(|folder| Report::finish(findings, store, Some(folder), options));
                return Err(match kept.as_ref().and_then(Report::folder) {
                    Some(path) => fault.also(&format!("the results so far are in `{}`", path.display())),
                    None => fault,
                });
            }
            findings.document.sections.splice(0..0, self.what_was_read(options));
            findings.document.put_in_reading_order();
            findings.document.warnings.extend(self.template.doubts());
            findings.stopped = unwritable.or(findings.stopped);
            let is_whole_sweep = is_sweep && !findings.is_cut_short;
            let report = Report::finish(findings, store, folder, options);
            // If Ctrl-C stopped the charts, the checkpoint lets --resume draw them without the work.
            let is_interrupted =
                report.stopped_by().is_some_and(|error| error.kind() == ErrorKind::Cancelled);
            if let Some(folder) = report.folder().filter(|_| is_whole_sweep && !is_interrupted) {
                run::sweep::discard(folder);
            }
            Ok(report)
        })
    }

    /// A section of the summary for each file that took some judgement to read.
    fn what_was_read(&self, options: &RunOptions) -> Vec<Section> {
        let section = |(name, sentences): (String, Vec<String>)| {
            let mut section = Section::new(format!("Read from {}", shorten(&name, 60)));
            section.text(sentences.join(" "));
            section
        };
        self.template.accounts(&options.control).into_iter().map(section).collect()
    }

    /// The final game, with its mixed and repeated-play strategies, as the text of a file.
    pub fn export(&self, format: ExportFormat) -> Result<String> {
        let scope = self.template.parameters.scope(&[])?;
        run::check_tables(self.template.field(&scope))?;
        let checked = self.template.bind(&scope)?;
        let has_table =
            |definition: &Definition| !matches!(*definition.game, Game::Group(_) | Game::Field(_));
        let Some(definition) = checked.definition.filter(has_table) else {
            return Err(Error::input("this scenario has no [game] to export"));
        };
        let title = self.template.text("title").unwrap_or(self.name());
        let as_nfg = |game: &TwoRoleGame| {
            export::nfg(
                title,
                &RoleGame { roles: ["Row", "Column"].map(String::from).into(), ..game.by_outcomes() },
            )
        };
        match (&*definition.game, format) {
            (_, ExportFormat::Latex) => tables::latex(&self.template, &scope, &definition, &checked.warnings),
            (Game::Matrix(game), ExportFormat::Csv) => Ok(export::csv(&game.strategies, &game.payoffs)),
            (Game::Matrix(game), _) => Ok(as_nfg(&game.in_two_roles())),
            (Game::TwoRoles(game), ExportFormat::Nfg) => Ok(as_nfg(game)),
            (Game::Roles(game), ExportFormat::Nfg) => Ok(export::nfg(title, game)),
            _ => Err(Error::input("only a symmetric game can be exported as CSV, and this one has roles")
                .help("use --to nfg")),
        }
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scenario").field("name", &self.name()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_work_outlives_a_slip_in_an_expectation() {
        let text = "game = { strategies = ['A', 'B'], payoffs = [[0, 1], [1, 0]] }\nexpect.analysis.esss = 1";
        let (scenario, out) = (Scenario::from_toml(text).unwrap(), tempfile::tempdir().unwrap());
        let (options, folder) = (RunOptions::new().output(out.path()), out.path().join("scenario"));
        let fault = |worth_keeping| {
            let work = |settings: &Settings| run::run(&scenario.template, settings);
            scenario.report_keeping(worth_keeping, &options, work).unwrap_err().to_string()
        };
        assert!(!fault(Duration::MAX).contains("so far") && !folder.exists());
        assert!(fault(Duration::ZERO).contains("the results so far are in"));
        let kept = Report::open(folder).unwrap();
        assert!(!kept.is_complete() && kept.to_json().contains(r#""ess":[["1/2","1/2"]]"#));
    }
}
