//! Counts of what a frame did.

/// What one frame was asked to do, and what reached the driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draws that the program made.
    pub objects: u64,
    /// Draws that reached the driver; a multi-draw counts once.
    pub draw_calls: u64,
    /// Raster fields, pipelines and bindings that were sent.
    pub state_changes: u64,
    /// Those that a draw call needed and the driver already had.
    pub state_changes_skipped: u64,
    /// Shaders that had to be made.
    pub shaders_made: u64,
    /// Those of them that came from the cache on disk, and were not compiled.
    pub shaders_loaded: u64,
    /// Pipelines that had to be made.
    pub pipelines_made: u64,
}
