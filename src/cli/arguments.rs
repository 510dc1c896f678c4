use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

const EXIT_CODES: &str = "Exit codes: 0 done; 1 an expectation fails; 2 bad usage or input; 3 not finished.";

/// A laboratory for evolutionary game theory. Try: egtlab run hawk-dove
#[derive(Parser)]
#[command(name = "egtlab", bin_name = "egtlab", version, after_help = EXIT_CODES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Do all that a scenario says, print a summary, and write the report and charts
    #[command(after_help = EXIT_CODES)]
    Run(RunArguments),
    /// Open the live laboratory in a browser: sliders, a grid of payoffs, and charts that follow them
    #[cfg(feature = "serve")]
    Serve(ServeArguments),
    /// Print a scenario's final game for another program
    Export {
        /// A .toml scenario, a matrix (.csv, .tsv, .txt), a .nfg file, or the name of a built-in example
        scenario: PathBuf,
        /// The format to print
        #[arg(long, value_name = "FORMAT")]
        to: Format,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// List the built-in examples, or write one out to edit
    New {
        /// The example to write to EXAMPLE.toml
        example: Option<String>,
    },
    /// Print a JSON Schema of scenarios, with which editors complete their keys
    Schema,
    /// Print a script that completes egtlab's commands in a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// Gambit's strategic form
    Nfg,
    /// A matrix with names
    Csv,
    /// Tables of the payoffs and the equilibria, to paste into a document
    Latex,
}

#[derive(Args)]
pub struct Overrides {
    /// Set a parameter, or a letter in a bare matrix, to a number or an expression
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
}

#[derive(Args)]
pub struct RunArguments {
    /// .toml scenarios, matrices (.csv, .tsv, .txt), .nfg files, or names of built-in examples
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    /// Write each scenario's files to a folder of its name under this one
    #[arg(long, value_name = "DIR", default_value = "outputs")]
    pub out: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Override the scenario's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Use this many threads, not one for each core; no result depends on it
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Print the report as a line of JSON, and no summary
    #[arg(long)]
    pub json: bool,
    /// Print the whole summary, with the sections that are otherwise only named
    #[arg(long)]
    pub details: bool,
    /// Leave out the charts and the page
    #[arg(long)]
    pub no_charts: bool,
    /// Go on with a sweep that was stopped
    #[arg(long)]
    pub resume: bool,
}

#[cfg(feature = "serve")]
#[derive(Args)]
pub struct ServeArguments {
    /// A scenario or a matrix, whose file the page follows, or the name of a built-in example
    pub scenario: Option<PathBuf>,
    /// Listen on this port of 127.0.0.1, and not on any free one
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    pub no_open: bool,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in R=3")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}
