//! What a verb, with its particle, asks for.

use sprig_core::Word;

use crate::{child, is_among};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    On,
    Off,
    Up,
    Down,
    Open,
    Close,
    Lock,
    Unlock,
    Mute,
}

use Action::*;

const VERBS: [(&str, Action); 9] = [
    ("start activate enable", On),
    ("stop deactivate disable", Off),
    ("raise increase brighten", Up),
    ("lower decrease dim reduce", Down),
    ("open", Open),
    ("close shut", Close),
    ("lock", Lock),
    ("unlock", Unlock),
    ("mute silence", Mute),
];

/// These verbs leave the action to a particle.
const LIGHT_VERBS: &str = "turn switch put shut power";

const PARTICLES: [(&str, Action); 4] =
    [("on", On), ("off out", Off), ("up brighter louder", Up), ("down dimmer quieter", Down)];

fn find(word: Word, table: &[(&str, Action)]) -> Option<Action> {
    table.iter().find(|(words, _)| is_among(word, words)).map(|&(_, action)| action)
}

impl Action {
    pub(crate) fn of(verb: Word) -> Option<Self> {
        // The particle hangs from the verb, or is taken for a part of its object.
        let below = child(verb, "obj").or_else(|| child(verb, "obl")).into_iter();
        let candidates = verb.children().chain(below.flat_map(|object| object.children()));
        let particle =
            candidates.filter(|_| is_among(verb, LIGHT_VERBS)).find_map(Self::of_particle);
        particle.or_else(|| find(verb, &VERBS))
    }

    pub(crate) fn of_particle(word: Word) -> Option<Self> {
        find(word, &PARTICLES)
    }
}
