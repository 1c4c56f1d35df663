//! The state that reaches a node.

use drawstate::glam::DMat4;
use serde_json::Value;
use std::collections::BTreeMap;

const UNIT_KEYS: [&str; 9] =
    ["texture", "sampler", "env", "texcoords", "gen_s", "gen_t", "gen_r", "gen_q", "matrix"];

#[derive(Clone)]
struct Attribute<'a> {
    value: &'a Value,
    /// At the node that set it.
    modelview: DMat4,
    overrides: bool,
}

/// Attributes by their path, such as `fog` or `units/2/env`.
#[derive(Clone, Default)]
pub struct Inherited<'a>(BTreeMap<String, Attribute<'a>>);

impl<'a> Inherited<'a> {
    pub fn with(&self, state: &'a Value, modelview: DMat4) -> Self {
        let mut inherited = self.clone();
        let (overrides, protected) = (state["override"] == true, state["protect"] == true);
        for (key, value) in state.as_object().into_iter().flatten() {
            for (path, value) in attributes(key.clone(), value) {
                if protected || !self.0.get(&path).is_some_and(|attribute| attribute.overrides) {
                    inherited.0.insert(path, Attribute { value, modelview, overrides });
                }
            }
        }
        inherited
    }

    /// Null for an attribute at its default.
    pub fn get(&self, path: &str) -> &'a Value {
        self.0.get(path).map_or(&Value::Null, |attribute| attribute.value)
    }

    pub fn given(&self, path: &str) -> Option<&'a Value> {
        Some(self.get(path)).filter(|value| !value.is_null())
    }

    /// As `given`, and loads the modelview matrix under which OpenGL must be told of it.
    pub fn placed(&self, path: &str) -> Option<&'a Value> {
        self.given(path).inspect(|_| super::fields::load_matrix("modelview", self.0[path].modelview))
    }
}

/// The attributes in a group, or the one that is no group.
fn attributes(path: String, value: &Value) -> Vec<(String, &Value)> {
    let keys: Vec<String> = match path.split('/').collect::<Vec<_>>()[..] {
        ["lights" | "clip_planes" | "units"] => (0..8).map(|slot| slot.to_string()).collect(),
        ["units", _] => UNIT_KEYS.map(String::from).into(),
        _ => return vec![(path, value)],
    };
    let member =
        |key: &String| Some((format!("{path}/{key}"), if value.is_null() { value } else { value.get(key)? }));
    keys.iter().filter_map(member).flat_map(|(path, value)| attributes(path, value)).collect()
}
