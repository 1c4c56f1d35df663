//! The tab-separated line that each cell ends in.

use crate::cell::Cell;
use std::fmt;

pub const OK: &str = "ok";
pub const MISMATCH: &str = "MISMATCH";
pub const NO_PICTURE: &str = "no picture";

/// What a process that measured a cell tells the runner.
pub struct Report {
    pub device: String,
    /// Figures as `name=value`, and then a verdict on the picture, with tabs between them.
    pub columns: String,
}

pub struct Row {
    pub cell: Cell,
    /// The report, or why there is none.
    pub outcome: Result<Report, String>,
}

impl Row {
    /// Whether something is wrong here, beyond a peer that this machine cannot run.
    pub fn is_fault(&self) -> bool {
        match &self.outcome {
            Ok(report) => report.columns.ends_with(MISMATCH) != self.cell.variant.is_control(),
            Err(_) => false,
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\t{}\t{}\t", self.cell.workload.name(), self.cell.peer(), self.cell.variant.0)?;
        match &self.outcome {
            Ok(report) => f.write_str(&report.columns),
            Err(reason) => write!(f, "FAILED ({reason})"),
        }
    }
}
