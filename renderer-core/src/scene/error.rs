//! What a scene refuses.

use super::{NodeId, StateId};

/// Why a scene was not changed or drawn as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum SceneError {
    #[error("{0} has been removed, or belongs to another scene")]
    StaleNode(NodeId),
    #[error("this state has been removed from {}", .0.node())]
    StaleState(StateId),
    #[error("this state of {} is not a {asked}", state.node())]
    StateType { state: StateId, asked: &'static str },
    #[error("{node} cannot go below {parent}, as it would be its own ancestor")]
    Cycle { node: NodeId, parent: NodeId },
    #[error("{node} is not a child of {parent}")]
    NotAChild { node: NodeId, parent: NodeId },
    #[error("{node} is a child of {parent} already")]
    AlreadyAChild { node: NodeId, parent: NodeId },
    #[error("the root cannot be removed")]
    Root,
    #[error("more than {0} node states draw their subtrees inside one another")]
    NestedTooDeep(usize),
}
