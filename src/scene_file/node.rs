//! The tree of a scene file.

use super::error::{At, Problem, Result};
use super::{MAX_DEPTH, SceneFile, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A transform and a state that apply to a mesh and to further nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    /// From its coordinates to its parent's, column by column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<[f64; 16]>,
    /// What it changes of the state that it inherits.
    #[serde(skip_serializing_if = "State::is_empty")]
    pub state: State,
    /// The name of the mesh that it draws.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<String>,
    /// The nodes below it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Node>,
}

impl Node {
    /// A node that draws the mesh of this name with a state.
    pub fn drawing(mesh: impl Into<String>, state: impl Into<State>) -> Self {
        Self { mesh: Some(mesh.into()), state: state.into(), ..Self::default() }
    }

    /// Visits it and all below it in tree order, each with the count of nodes above it, without recursion.
    pub(super) fn walk(&self, mut visit: impl FnMut(&Self, usize) -> Result<()>) -> Result<()> {
        visit(self, 0)?;
        // Each open node, with how many of its children have been entered.
        let mut open = vec![(self, 0)];
        while let Some((parent, entered)) = open.pop() {
            let Some(node) = parent.children.get(entered) else { continue };
            open.push((parent, entered + 1));
            if let failure @ Err(_) = visit(node, open.len()) {
                let upwards = open.iter().rev();
                return upwards
                    .fold(failure, |failure, (_, entered)| failure.at_index(entered - 1).at("children"));
            }
            open.push((node, 0));
        }
        Ok(())
    }

    pub(super) fn validate(&self, scene: &SceneFile) -> Result<()> {
        self.walk(|node, ancestors| {
            if ancestors >= MAX_DEPTH {
                return Err(Problem::TooDeep.into());
            }
            if let Some(name) = node.mesh.as_ref().filter(|name| !scene.meshes.contains_key(*name)) {
                return Err(Problem::UnknownName { what: "mesh", name: name.clone() }).at("mesh");
            }
            node.state.validate(scene).at("state")
        })
    }
}
