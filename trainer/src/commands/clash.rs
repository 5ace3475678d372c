//! Finds templates that lose their own sentences to another that means something else.

use std::collections::BTreeSet;

use anyhow::Result;
use rand_pcg::Pcg32;
use sprig_commands::table::{Table, flag};
use sprig_commands::{Entry, Interpreter, List, Lists, Value};

use super::compile::Compiled;
use super::walk::{Walk, stand_in};
use crate::observer::{Observer, Progress};

/// The sentences that are drawn in all. Each template gets its share, within these limits.
const SAMPLES: usize = 4096;
const SAMPLES_EACH: (usize, usize) = (1, 128);
const MAX_WORDS: usize = 64;

pub fn find(compiled: &Compiled, observer: &dyn Observer) -> Result<Vec<String>> {
    // The flags are the first bytes. Only the templates' own matches count here.
    let mut section = compiled.section.clone();
    section[0] = section[0] & !(flag::PARSER as u8) | flag::TEMPLATES_ONLY as u8;
    let table: Table = sprig_commands::Grammar::table_in(Some(&section))?;
    let mut workspace = vec![0; Interpreter::workspace_size_of_parts(table, None, MAX_WORDS)];
    let mut interpreter = Interpreter::of_parts(table, None, &mut workspace, MAX_WORDS)?;
    let (count, mut random) = (compiled.places.len(), Pcg32::new(1, 1));
    let names = Vec::from_iter(compiled.given_lists.iter().map(|list| (list, stand_in(list))));
    let (mut warnings, mut warned) = (Vec::new(), BTreeSet::new());
    let place = |index| &compiled.places[usize::from(table.template(index).order)];
    let mut indices = Vec::from_iter(0..count as u32);
    indices.sort_by_key(|&index| table.template(index).order);
    let progress = Progress::new(observer, "clashes", Some(count as u64));
    for index in indices.into_iter().take(SAMPLES) {
        progress.inc(1)?;
        let block = table.block(table.template(index).block);
        let context = Vec::from_iter(table.conditions(block.required).map(|condition| {
            (condition.key, table.at(condition.values).value().unwrap_or(Value::Text("any")))
        }));
        let entries = Vec::from_iter(names.iter().map(|(_, phrase)| [Entry::new(phrase)]));
        let lists = Vec::from_iter(
            names.iter().zip(&entries).map(|(it, entries)| List::new(it.0, entries)),
        );
        let scene = Lists::new(&lists).with_context(&context);
        let draws = (SAMPLES / count).clamp(SAMPLES_EACH.0, SAMPLES_EACH.1);
        for sample in
            BTreeSet::from_iter((0..draws).map(|_| Walk::sample(table, index, &mut random)))
        {
            let outcome = interpreter.understand(&sample, &scene);
            if outcome.reason() == sprig_commands::Reason::TooHard {
                let place = place(index);
                warnings.push(format!("{place}: a sentence of this template takes more steps than the limit, so the search for clashes ends here"));
                return Ok(warnings);
            }
            let Some(winner) = outcome.commands().next() else { continue };
            let Some(rival) = winner.template() else { continue };
            let other = table.block(table.template(rival).block);
            let contradicts = |(name, value)| winner.slot(name).is_some_and(|it| it != value);
            let differs = other.intent != block.intent
                || other.slots != block.slots && table.at(block.slots).pairs().any(contradicts);
            let pair = (index.min(rival), index.max(rival));
            if differs && warned.insert(pair) {
                let [own, rival] = [index, rival].map(place);
                let [intent, taker] =
                    [block.intent, other.intent].map(|it| crate::files::printable(table.text(it)));
                warnings.push(format!("{own}: this template of {intent} clashes with {taker}'s at {rival}, which takes {sample:?}"));
            }
        }
    }
    Ok(warnings)
}
