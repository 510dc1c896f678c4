//! The engine of the live laboratory. The page sends it requests in JSON, through the server or a worker.

mod controls;
mod edit;
mod gallery;
mod home;
mod ranges;
#[cfg(feature = "serve")]
pub mod server;
#[cfg(test)]
mod tests;
mod view;
#[cfg(target_arch = "wasm32")]
mod worker;
mod workpiece;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use controls::Controls;
use edit::Edit;
pub use home::Home;
use ranges::Ranges;
use view::{View, Widths};
use workpiece::{Workpiece, decoded};

use crate::api::RunOptions;
use crate::error::{Error, Result, printable};
use crate::report::chart::Point;

const MOST_TABLE_BYTES: usize = 128 << 20;

/// `web/page/protocol.js` describes these and their answers for the page.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Request {
    Lessons,
    Lesson { name: String },
    Home,
    Open { name: String, bytes: String },
    Edit { text: String, edit: Option<Edit>, ranges: Ranges },
    Run { id: String, scenario: Workpiece, widths: Widths },
    Read { id: String, figure: usize, at: Point },
    Frame { id: String, player: usize, step: usize },
    Turn { id: String, position: usize },
    File { id: String, name: String },
}

#[derive(Default)]
pub struct Laboratory {
    home: Option<Home>,
    /// With the name that the page gave it, for the requests that read it, play it or fetch its files.
    last_run: Option<(String, View)>,
}

impl Laboratory {
    pub fn new(home: Option<Home>) -> Self {
        Self { home, ..Self::default() }
    }

    /// Gives `{"ok": ...}` or `{"error": ...}` on one line. The `options` have the progress and the cancelling.
    pub fn answer(&mut self, request: &[u8], options: RunOptions) -> String {
        let request = serde_json::from_slice(request).map_err(|cause| {
            Error::input(format!("the page's request cannot be read: {cause}")).help("reload the page")
        });
        let outcome = match &request {
            Ok(request) => self.serve(request, options),
            Err(error) => Err(error.clone()),
        };
        let scenario = if let Ok(Request::Run { scenario, .. }) = &request { Some(scenario) } else { None };
        outcome.unwrap_or_else(|error| json!({ "error": fault(&error, scenario) }).to_string())
    }

    fn serve(&mut self, request: &Request, mut options: RunOptions) -> Result<String> {
        match request {
            Request::Lessons => ok(gallery::topics()),
            Request::Lesson { name } => ok(Workpiece::lesson(name)?),
            Request::Home => ok(self.home.as_ref().map(Home::state).transpose()?),
            Request::Open { name, bytes } => ok(Workpiece::from_file(name, &decoded(name, bytes)?[..])?),
            Request::Edit { text, edit, ranges } => {
                let (text, notes) = match edit {
                    Some(edit) => edit::apply(text, edit)?,
                    None => (text.clone(), Vec::new()),
                };
                ok(json!({ "controls": Controls::of(&text, ranges), "text": text, "notes": notes }))
            }
            Request::Run { id, scenario, widths } => {
                self.last_run = None;
                options.memory_limit = Some(MOST_TABLE_BYTES);
                let report = scenario.scenario(self.home.as_ref().and_then(Home::folder))?.run(&options)?;
                options.control.check()?;
                let (view, shown) = View::new(report, *widths, &options.control)?;
                self.last_run = Some((id.clone(), view));
                ok(shown)
            }
            Request::Read { id, figure, at } => ok(self.run(id)?.read(*figure, *at)),
            Request::Frame { id, player, step } => ok(self.run(id)?.frame(*player, *step)?),
            Request::Turn { id, position } => ok(self.run(id)?.turn(*position)?),
            Request::File { id, name } => ok(BASE64_STANDARD.encode(self.run(id)?.file(name)?)),
        }
    }

    fn run(&self, id: &str) -> Result<&View> {
        let found = self.last_run.as_ref().filter(|run| run.0 == id).map(|run| &run.1);
        found.ok_or_else(|| {
            Error::unfinished("the engine no longer holds these results").help("run the scenario again")
        })
    }
}

fn ok(answer: impl Serialize) -> Result<String> {
    let json = serde_json::to_string(&answer).map_err(|cause| Error::output("the answer", cause))?;
    Ok(format!("{{\"ok\":{json}}}"))
}

/// An error, with its line and its control if it lies in the scenario's own text.
fn fault(error: &Error, scenario: Option<&Workpiece>) -> Value {
    let own = scenario.filter(|scenario| error.file() == Some(&printable(&scenario.source_name())));
    json!({
        "message": printable(error.message()),
        "help": error.cure().map(printable),
        "place": error.file().zip(error.line()).map(|(file, line)| format!("{file}, line {line}")),
        "line": own.and(error.line()),
        "control": own.zip(error.offset()).and_then(|(scenario, offset)| controls::at(&scenario.text, offset)),
    })
}
