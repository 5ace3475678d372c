//! What learned readings need among the templates' nodes: lists, synonyms and blocks.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value as Json;
use sprig_commands::table::node;

use crate::commands::encode::{Bytes, folded};
use crate::commands::expression::{Compiler, Scope};
use crate::commands::graph::{Part, Path};
use crate::commands::rasa::Examples;

/// The types of the values that are features of every word.
const TYPED: [&str; 4] = ["number", "ordinal", "duration", "time"];

/// The `SLOT` nodes of a slot of the examples.
#[derive(Clone, Copy)]
pub struct SlotNodes {
    pub list: u32,
    /// Or 0.
    pub synonyms: u32,
    /// Whether a file defines a list with its entity's name.
    pub is_defined: bool,
}

#[derive(Default)]
pub struct Nodes {
    pub given: Vec<u32>,
    pub typed: Vec<u32>,
    pub slots: BTreeMap<String, SlotNodes>,
    /// For each intent that has examples.
    pub blocks: BTreeMap<String, u32>,
    /// What a search of any of them takes.
    pub path: Path,
}

impl Nodes {
    /// `blocks` has the intent and the fields of each template's block.
    pub fn write(
        compiler: &mut Compiler,
        examples: &Examples,
        blocks: &[(&str, [u32; 7])],
    ) -> Result<Self> {
        let mut nodes = Self::default();
        compiler.enter(Scope::default());
        for kind in TYPED {
            if let Some(body) = compiler.any_value(kind) {
                let slot = nodes.note(compiler.graph.slot(node::LOCAL, kind, kind, Some(body)));
                nodes.typed.push(slot);
            }
        }
        let mut slots = BTreeMap::<_, Vec<_>>::new();
        for (words, mention) in examples.mentions() {
            slots
                .entry((mention.slot.as_str(), mention.entity.as_str()))
                .or_default()
                .push((words, &mention.value));
        }
        for (&(name, entity), mentions) in &slots {
            let definition = compiler.global.lists.get(entity).copied();
            let body = definition.map(|list| compiler.list(entity, list)).transpose()?;
            let list = nodes.note(compiler.graph.slot(0, name, entity, body));
            let is_range = definition.is_some_and(|it| it.json().get("range").is_some());
            let values =
                Vec::from_iter(synonyms(examples, mentions).into_iter().map(|(phrase, value)| {
                    let number =
                        value.as_str().filter(|_| is_range).and_then(|it| it.parse::<f64>().ok());
                    let (said, out) = (
                        compiler.text(&phrase),
                        compiler.stored(Some(&number.map_or(value, Json::from))),
                    );
                    compiler.graph.value(said, [0, out, 0])
                }));
            let mut synonyms = 0;
            if !values.is_empty() {
                let body = compiler.graph.alternatives(&values);
                synonyms = nodes.note(compiler.graph.slot(node::LOCAL, name, entity, Some(body)));
            }
            nodes
                .slots
                .insert(name.to_owned(), SlotNodes { list, synonyms, is_defined: body.is_some() });
        }
        for list in &compiler.given_lists {
            let slot = nodes.note(compiler.graph.slot(0, list, list, None));
            nodes.given.push(slot);
        }
        for intent in BTreeSet::from_iter(examples.all.iter().map(|it| it.intent.as_str())) {
            // Examples have the fixed slots, response and metadata that all of its templates share.
            let shared = |field: usize| {
                let mut all = blocks.iter().filter(|it| it.0 == intent).map(|it| it.1[field]);
                all.next().filter(|&first| all.all(|it| it == first)).unwrap_or(0)
            };
            let fields = [0, 0, 0, shared(3), compiler.graph.name(intent), shared(5), shared(6)];
            nodes
                .blocks
                .insert(intent.to_owned(), compiler.graph.add(Bytes::default().indices(fields)));
        }
        Ok(nodes)
    }

    fn note(&mut self, slot: Part) -> u32 {
        self.path = self.path.or(slot.path.peak());
        slot.at
    }
}

/// A slot's phrases that stand for another value. As in Rasa, a `synonym` holds for every entity.
fn synonyms(examples: &Examples, mentions: &[(&str, &Option<Json>)]) -> BTreeMap<String, Json> {
    let plain = |phrase: &str| String::from_utf8_lossy(folded(phrase).trim_ascii()).into_owned();
    let shared = examples.synonyms.iter().flat_map(|(value, phrases)| {
        [value].into_iter().chain(phrases).map(|phrase| (plain(phrase), value.as_str().into()))
    });
    let own = mentions.iter().filter_map(|&(words, value)| Some((plain(words), value.clone()?)));
    shared.chain(own).filter(|it| !it.0.is_empty()).collect()
}
