//! The `egtlab` command.

fn main() -> std::process::ExitCode {
    egtlab::run_command_line(std::env::args_os()).into()
}
