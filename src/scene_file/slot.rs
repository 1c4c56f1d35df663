//! The keys of objects that hold lights, clip planes, units and coordinate sets by number.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// One of `"0"`, `"1"` and so on, below `COUNT`. No other spelling is taken, so no two keys are one slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct SlotKey<const COUNT: usize>(pub usize);

impl<const COUNT: usize> TryFrom<String> for SlotKey<COUNT> {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let slot = (0..COUNT).find(|slot| slot.to_string() == key);
        slot.map(Self).ok_or_else(|| format!("unknown slot {key:?}, expected \"0\" to \"{}\"", COUNT - 1))
    }
}

impl<const COUNT: usize> JsonSchema for SlotKey<COUNT> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("SlotKey{COUNT}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": format!("^[0-{}]$", COUNT - 1)})
    }
}
