//! `requires_context` and `excludes_context`.

use crate::table::{Block, Condition, MAX_REQUIRED_KEYS, Table};
use crate::{Scene, Value};

/// Marks an entry as a place in the scene. Any other is a node of the table.
pub const IN_SCENE: u32 = 1 << 31;

/// A key's value in the context of a list's entry, or with none in the scene's own.
pub fn context_of<'a>(
    table: Table<'a>,
    scene: &'a dyn Scene,
    entry: Option<u32>,
    key: &str,
) -> Option<Value<'a>> {
    match entry {
        Some(node) if node < IN_SCENE => table.at(table.list_value(node).context).find(key),
        _ => scene.context(entry.map(|place| place - IN_SCENE), key),
    }
}

/// The required keys that an entry's context supplies, unless it breaks a condition.
///
/// Every context along a match is checked alone, so the match needs only that each key was seen.
pub fn supplied(table: Table, scene: &dyn Scene, block: &Block, entry: Option<u32>) -> Option<u16> {
    let meets = |condition: Condition| {
        let found = context_of(table, scene, entry, condition.key)?;
        Some(condition.values == 0 || table.at(condition.values).values().any(|it| it == found))
    };
    let mut keys = 0;
    for (index, condition) in table.conditions(block.required).take(MAX_REQUIRED_KEYS).enumerate() {
        match meets(condition) {
            Some(true) => keys |= 1 << index,
            Some(false) => return None,
            None => {}
        }
    }
    table.conditions(block.excluded).all(|it| meets(it) != Some(true)).then_some(keys)
}
