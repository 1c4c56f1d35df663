//! Times drawstate beside its peers. README.md has the workloads, the variants and the method.

mod cell;
mod measure;
mod peers;
mod picture;
mod row;
mod runner;
mod scene;
mod targets;

use anyhow::Result;
use clap::Parser;
use regex_lite::Regex;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Times drawstate beside hand-written Vulkan and OpenGL, wgpu, bgfx and OpenSceneGraph.
///
/// Prints a row for each cell, then the speed targets. Exits with 1 if a picture is wrong or a cell of
/// drawstate's own fails, and with 2 on an error. A missed target does not change the exit status.
#[derive(Parser)]
struct Arguments {
    /// Runs the cells whose "WORKLOAD PEER VARIANT" matches this regular expression.
    #[arg(default_value = ".")]
    pattern: Regex,
    /// Draws this many times fewer objects, for a quick check.
    #[arg(long, default_value = "1")]
    divisor: NonZeroUsize,
    /// Gives up on a cell after this many seconds.
    #[arg(long, default_value_t = 600)]
    cell_seconds: u64,
    /// Names the matching cells and runs none.
    #[arg(long)]
    list: bool,
    /// Measures the one matching cell, against the reference picture in this file.
    #[arg(long, hide = true)]
    measure_against: Option<PathBuf>,
    /// Draws the reference picture for the one matching cell into this file.
    #[arg(long, hide = true)]
    draw_reference: Option<PathBuf>,
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let cells: Vec<_> = cell::all().filter(|cell| arguments.pattern.is_match(&cell.to_string())).collect();
    anyhow::ensure!(!cells.is_empty(), "no cell matches `{}`; --list names them all", arguments.pattern);
    let scene = || scene::Scene::new(cells[0].workload, arguments.divisor);
    if arguments.list {
        cells.iter().for_each(|cell| println!("{cell}"));
    } else if let Some(reference) = &arguments.measure_against {
        return Ok(runner::answer(measure::measure(&cells[0], &scene(), reference)));
    } else if let Some(reference) = &arguments.draw_reference {
        return Ok(runner::answer(measure::draw_reference(cells[0].api, scene(), reference)));
    } else {
        let runner = runner::Runner::new(arguments.divisor, Duration::from_secs(arguments.cell_seconds))?;
        let rows = runner.run(&cells)?;
        print!("{}", targets::table(&rows));
        if rows.iter().any(row::Row::is_fault) {
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
