//! The workloads by name, with their sizes.

/// How many states `first-use` meets for the first time, one in each frame.
pub const NEW_STATES: usize = 200;
/// How many objects each frame of `first-use` draws.
pub const FIRST_USE_OBJECTS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    Crowd,
    Mixed,
    Churn,
    FirstUse,
    CrowdMoving,
    MixedMoving,
    Still,
    CrowdTenfold,
    MixedTenfold,
    ChurnTenfold,
}

/// Which states, materials and meshes the objects have.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Crowd,
    Mixed,
    Churn,
    FirstUse,
}

impl Workload {
    pub const ALL: [Self; 10] = [
        Self::Crowd,
        Self::Mixed,
        Self::Churn,
        Self::FirstUse,
        Self::CrowdMoving,
        Self::MixedMoving,
        Self::Still,
        Self::CrowdTenfold,
        Self::MixedTenfold,
        Self::ChurnTenfold,
    ];

    pub fn name(self) -> &'static str {
        self.definition().0
    }

    pub(super) fn content(self) -> Content {
        self.definition().1
    }

    pub(super) fn objects(self) -> usize {
        self.definition().2
    }

    fn definition(self) -> (&'static str, Content, usize) {
        match self {
            Self::Crowd => ("crowd", Content::Crowd, 100_000),
            Self::Mixed => ("mixed", Content::Mixed, 50_000),
            Self::Churn => ("churn", Content::Churn, 20_000),
            Self::FirstUse => ("first-use", Content::FirstUse, FIRST_USE_OBJECTS * (1 + NEW_STATES)),
            Self::CrowdMoving => ("crowd-moving", Content::Crowd, Self::Crowd.objects()),
            Self::MixedMoving => ("mixed-moving", Content::Mixed, Self::Mixed.objects()),
            Self::Still => ("still", Content::Mixed, 1_000_000),
            Self::CrowdTenfold => ("crowd-x10", Content::Crowd, 10 * Self::Crowd.objects()),
            Self::MixedTenfold => ("mixed-x10", Content::Mixed, 10 * Self::Mixed.objects()),
            Self::ChurnTenfold => ("churn-x10", Content::Churn, 10 * Self::Churn.objects()),
        }
    }
}
