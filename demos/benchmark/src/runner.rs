//! Runs each cell in a new process, so that none inherits warm caches and a crash costs only one row.

use crate::cell::{Api, Cell};
use crate::row::{Report, Row};
use anyhow::{Context, Result, bail};
use std::collections::HashSet;
use std::io::{Read, Seek, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;
use tempfile::TempDir;
use wait_timeout::ChildExt;

/// Starts the line that answers the runner, since drivers may print lines of their own.
const ANSWER: &str = "answer\t";

/// Ends a process that the runner started.
pub fn answer(outcome: Result<Report>) -> ExitCode {
    let (text, status) = match outcome {
        Ok(report) => (format!("{}\t{}", report.device, report.columns), ExitCode::SUCCESS),
        Err(error) => (format!("{error:#}"), ExitCode::FAILURE),
    };
    println!("{ANSWER}{}", text.replace('\n', " "));
    status
}

pub struct Runner {
    divisor: NonZeroUsize,
    time_limit: Duration,
    references: TempDir,
}

impl Runner {
    pub fn new(divisor: NonZeroUsize, time_limit: Duration) -> Result<Self> {
        Ok(Self { divisor, time_limit, references: TempDir::new().context("no folder for the pictures")? })
    }

    /// Prints each row as it comes, and each peer's device once on standard error.
    pub fn run(&self, cells: &[Cell]) -> Result<Vec<Row>> {
        let (mut rows, mut named) = (Vec::new(), HashSet::new());
        for &cell in cells {
            let row = Row { cell, outcome: self.measure(&cell).map_err(|error| format!("{error:#}")) };
            if let Ok(report) = &row.outcome
                && cell.api != Api::Null
                && named.insert(cell.peer())
            {
                eprintln!("# {} runs on {}", cell.peer(), report.device);
            }
            writeln!(std::io::stdout(), "{row}")?;
            rows.push(row);
        }
        Ok(rows)
    }

    fn measure(&self, cell: &Cell) -> Result<Report> {
        let reference = self.references.path().join(format!("{}-{}.rgba", cell.workload.name(), cell.api));
        if cell.api != Api::Null && !reference.exists() {
            self.ask(cell, "--draw-reference", &reference).context("no reference picture")?;
        }
        self.ask(cell, "--measure-against", &reference)
    }

    fn ask(&self, cell: &Cell, task: &str, reference: &Path) -> Result<Report> {
        let (mut output, scratch) = (tempfile::tempfile()?, TempDir::new()?);
        let mut child = Command::new(std::env::current_exe()?)
            .arg(format!("^{}$", regex_lite::escape(&cell.to_string())))
            .args(["--divisor", &self.divisor.to_string(), task])
            .arg(reference)
            .env("XDG_CACHE_HOME", scratch.path())
            // Mesa complains where this is unset, though no display is used.
            .env("XDG_RUNTIME_DIR", scratch.path())
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .env("__GL_SHADER_DISK_CACHE", "0")
            .env("EGL_PLATFORM", "surfaceless")
            .stdout(output.try_clone()?)
            .spawn()?;
        let Some(status) = child.wait_timeout(self.time_limit)? else {
            child.kill()?;
            child.wait()?;
            bail!("not done after {} s", self.time_limit.as_secs());
        };
        let mut text = String::new();
        output.rewind()?;
        output.read_to_string(&mut text)?;
        text.lines().filter(|line| !line.starts_with(ANSWER)).for_each(|line| eprintln!("{line}"));
        let answer = text.lines().find_map(|line| line.strip_prefix(ANSWER)).context(status)?;
        match answer.split_once('\t') {
            Some((device, columns)) if status.success() => {
                Ok(Report { device: device.into(), columns: columns.into() })
            }
            Some(_) => bail!("{status}"),
            None => bail!("{answer}"),
        }
    }
}
