//! The command line, one file a command.

use std::process::ExitCode;

use clap::Parser;

/// Sprig: a dependency parser for microcontrollers and desktops
#[derive(Parser)]
#[command(name = "trainer", version)]
enum Command {}

/// Runs the command in the program's arguments.
pub fn main() -> ExitCode {
    let outcome: anyhow::Result<()> = Command::try_parse().map(|_| ()).map_err(Into::into);
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
