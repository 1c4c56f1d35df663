//! The `drawstate` command. `docs/command.md` is its manual.

mod arguments;
mod compare;
mod error;
mod info;
mod input;
mod model;
mod render;
mod scene_file;
mod sheet;
mod showcase;
mod view;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use error::{Error, Result};
use std::io::{self, Write};
use std::process::ExitCode;

const PICTURES_DIFFER: u8 = 1;
/// Also what clap exits with when the arguments are wrong.
const FAILED: u8 = 2;

fn main() -> ExitCode {
    run(Arguments::parse().command).unwrap_or_else(|error| {
        // With standard error closed too, the status is all that can be told.
        let _ = writeln!(io::stderr(), "drawstate: {error}");
        ExitCode::from(FAILED)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::View(arguments) => print(view::run(&arguments)?)?,
        Command::Render(arguments) => render::run(&arguments)?,
        Command::Compare(arguments) => {
            let comparison = compare::run(&arguments)?;
            print(comparison.to_string())?;
            if !comparison.agrees() {
                return Ok(PICTURES_DIFFER.into());
            }
        }
        Command::Info(driver) => print(info::report(driver))?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "drawstate", &mut script);
            print(script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A reader that has left, as `head` does, is no failure.
fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Print(error)),
        _ => Ok(()),
    }
}
