//! `egtlab serve`: starts the server, and shows its address.

use super::arguments::ServeArguments;
use crate::error::Result;
use crate::live::Home;
use crate::live::server::Server;
use crate::scenario::examples;

/// Serves until the process is ended. The address is all that goes to `print`, so that a script can read it.
pub fn run(arguments: &ServeArguments, print: fn(&str) -> Result<()>) -> Result<()> {
    let home = arguments.scenario.as_ref().map(|path| match examples::name_in(path) {
        Some(name) => Home::Lesson(name.to_owned()),
        None => Home::File(path.clone()),
    });
    // A slip inside the file is for the page to show, but a file that cannot be read is refused here.
    home.as_ref().map(Home::state).transpose()?;
    let server = Server::bind(arguments.port.unwrap_or(0), home)?;
    let address = server.address();
    print(&format!("{address}\n"))?;
    let is_opened = !arguments.no_open && open::that_detached(&address).is_ok();
    let advice = if is_opened { "If no browser shows the laboratory, open" } else { "Open" };
    eprintln!("{advice} this address in a browser on this computer. Ctrl-C stops the server.");
    server.run()
}
