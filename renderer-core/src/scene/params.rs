//! How one drawing of a scene differs from another.

/// The order of a scene's draws within each bin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawOrder {
    /// As [`Pass::queue`](crate::Pass::queue) sorts them.
    #[default]
    Sorted,
    /// A node's mesh, then its children from first to last.
    Tree,
}

/// What to draw and how. Node states see these too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RenderParams {
    /// Bits for node states to read (default none). The low 16 are the program's own.
    pub flags: u32,
    /// A node that is on none of these layers is left out, with its subtree (default all).
    pub layers: u32,
    /// Sorted (default), or in tree order.
    pub order: DrawOrder,
    /// Whether meshes outside the view are left out (default true). The picture is the same either way.
    pub cull: bool,
}

impl RenderParams {
    /// A flag: only the shapes of things matter, as for a shadow map or an outline. States that add
    /// decoration or draw their subtree again should skip themselves.
    pub const SHAPES_ONLY: u32 = 1 << 16;

    /// The same with these flags added.
    pub fn with_flags(self, flags: u32) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// Whether any of these flags is set.
    pub fn has_flag(self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}

impl Default for RenderParams {
    fn default() -> Self {
        Self { flags: 0, layers: u32::MAX, order: DrawOrder::Sorted, cull: true }
    }
}
