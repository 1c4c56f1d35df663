//! The tab-separated line that each cell ends in.

use crate::cell::{Cell, Library};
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
    /// A figure, unless the cell failed or drew a wrong picture.
    pub fn figure(&self, name: &str) -> Option<f64> {
        let columns = &self.outcome.as_ref().ok()?.columns;
        if columns.ends_with(MISMATCH) || self.cell.variant.is_control() {
            return None;
        }
        columns.split('\t').find_map(|column| column.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }

    /// Whether something is wrong here, beyond a peer that this machine cannot run.
    pub fn is_fault(&self) -> bool {
        match &self.outcome {
            Ok(report) => report.columns.ends_with(MISMATCH) != self.cell.variant.is_control(),
            Err(_) => self.cell.library == Library::Drawstate,
        }
    }

    pub fn ran_in_software(&self) -> bool {
        let is_software =
            |device: &str| ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|name| device.contains(name));
        self.outcome.as_ref().is_ok_and(|report| is_software(&report.device))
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
