//! The list of what is measured. A cell is one variant of one peer on one workload.

use crate::scene::{TEXTURES, Workload};
use std::fmt;

/// What lies under a peer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    Vulkan,
    Gl,
    /// No driver, and so no picture.
    Null,
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Vulkan => "vulkan",
            Self::Gl => "gl",
            Self::Null => "null",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Library {
    ByHand,
    Wgpu,
    Bgfx,
    Osg,
    Drawstate,
}

/// Words joined by `+`, such as `indirect+anytex`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant(pub &'static str);

impl Variant {
    pub fn has(self, word: &str) -> bool {
        self.0.split('+').any(|own| own == word)
    }

    /// Whether the benchmark's own code merges objects into instanced draws.
    pub fn is_batched(self) -> bool {
        self.has("instanced") || self.has("indirect")
    }

    /// How many textures the shader can pick from.
    pub fn textures_per_binding(self) -> usize {
        if self.has("anytex") { TEXTURES } else { 1 }
    }

    /// Whether it draws wrongly on purpose, to prove that the picture check notices.
    pub fn is_control(self) -> bool {
        self.has("wrong-order")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub workload: Workload,
    pub library: Library,
    pub api: Api,
    pub variant: Variant,
}

impl Cell {
    pub fn peer(&self) -> String {
        match (self.library, self.api) {
            (Library::ByHand, api) => api.to_string(),
            (Library::Wgpu, api) => format!("wgpu-{api}"),
            (Library::Bgfx, api) => format!("bgfx-{api}"),
            (Library::Osg, Api::Gl) => "osg".into(),
            (Library::Osg, api) => format!("osg-{api}"),
            (Library::Drawstate, api) => format!("drawstate-{api}"),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.workload.name(), self.peer(), self.variant.0)
    }
}

/// Every cell, in the order in which they run.
pub fn all() -> impl Iterator<Item = Cell> {
    use Library::*;
    Workload::ALL.into_iter().flat_map(|workload| {
        [Api::Vulkan, Api::Gl, Api::Null].into_iter().flat_map(move |api| {
            [ByHand, Wgpu, Bgfx, Osg, Drawstate].into_iter().flat_map(move |library| {
                let cell = move |words| Cell { workload, library, api, variant: Variant(words) };
                variants(workload, library, api).split_whitespace().map(cell)
            })
        })
    })
}

/// Which variant is fastest depends on the device, so each one that can win is listed.
fn variants(workload: Workload, library: Library, api: Api) -> &'static str {
    use {Api::*, Library::*, Workload::*};
    match (workload, library, api) {
        (FirstUse, _, Null) | (_, Osg, Vulkan) => "",

        (Crowd, ByHand, Vulkan) => "draws instanced instanced+cached instanced+bar instanced+cached+staged",
        (Mixed, ByHand, Vulkan) => {
            "draws instanced instanced+bar instanced+cached+staged indirect indirect+bar
             indirect+anytex indirect+anytex+bar indirect+anytex+cached+staged"
        }
        (Churn, ByHand, Vulkan) => {
            "draws draws+baked draws+eds3 instanced+eds3+bar instanced+anytex+bar instanced+anytex+baked+bar
             instanced+anytex+eds3+bar instanced+anytex+eds3+cached+staged"
        }
        (FirstUse, ByHand, Vulkan) => "draws draws+baked draws+eds3",
        (Crowd, ByHand, Gl) => "draws instanced instanced+mapped",
        (Mixed, ByHand, Gl) => {
            "draws instanced instanced+mapped indirect indirect+mapped indirect+anytex indirect+anytex+mapped"
        }
        (Churn, ByHand, Gl) => "draws draws+wrong-order instanced instanced+anytex instanced+anytex+mapped",
        (Crowd | Mixed | Churn, ByHand, Null) => "instanced instanced+anytex",

        (Crowd, Wgpu, _) | (Mixed | Churn, Wgpu, Null) => "draws offsets instanced",
        (Mixed, Wgpu, _) => "draws offsets instanced indirect indirect+anytex",
        (Churn, Wgpu, _) => "draws offsets instanced+anytex",
        (Crowd | Mixed, Bgfx, _) => "draws instanced",
        (Churn, Bgfx, _) | (FirstUse, ByHand | Wgpu | Bgfx, _) => "draws",

        (Crowd | Mixed | Churn | FirstUse, Osg, _) | (CrowdMoving | MixedMoving | Still, Osg, Null) => {
            "shader shader+vao fixed"
        }
        // No target needs these; they show that the graph which is timed with no driver draws rightly.
        (CrowdMoving | MixedMoving | Still, Osg, Gl) => "shader",

        (Crowd | Mixed, Drawstate, _) => "pass queue",
        (Churn | FirstUse, Drawstate, _) | (CrowdTenfold | ChurnTenfold, Drawstate, Null) => "pass",
        (CrowdMoving | MixedMoving | Still, Drawstate, _) => "scene",
        (MixedTenfold, Drawstate, Null) => "queue",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn no_two_cells_share_a_name() {
        let names: HashSet<_> = super::all().map(|cell| cell.to_string()).collect();
        assert_eq!(names.len(), super::all().count());
    }
}
