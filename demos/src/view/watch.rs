//! Notices that a file has changed.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(200);

/// A file's time and length, unless it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// Looks at a path now and then. That also follows a file that an editor replaces, or one on a network drive.
pub struct Watch {
    pub path: PathBuf,
    pub next_look: Instant,
    reported: Stamp,
    seen: Stamp,
}

impl Watch {
    /// Make it before the file is read, so that no change slips between the two.
    pub fn new(path: PathBuf) -> Self {
        let stamp = stamp(&path);
        Self { path, next_look: Instant::now() + INTERVAL, reported: stamp, seen: stamp }
    }

    /// Whether the file has changed and then rested for one look, as one that is still being written does not.
    pub fn has_changed(&mut self, now: Instant) -> bool {
        if now < self.next_look {
            return false;
        }
        self.next_look = now + INTERVAL;
        let before = std::mem::replace(&mut self.seen, stamp(&self.path));
        before == self.seen && std::mem::replace(&mut self.reported, before) != before
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}
