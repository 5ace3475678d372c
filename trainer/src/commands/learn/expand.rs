//! A template's sentences, with the places of their slots.

use std::ops::Range;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use sprig_commands::Number;
use sprig_commands::table::{Table, node};

use super::meanings::Meanings;
use crate::commands::walk::{Node, read};
use crate::train::layers::Random;

/// What a slot's list holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Filling {
    Given,
    Wildcard,
    Number,
    Values,
}

pub fn filling(table: Table, slot: u32) -> Filling {
    let body = table.slot(slot).body;
    let first = match read(table, body) {
        Node::Alternatives(ways) => ways.first().copied().unwrap_or(0),
        _ => body,
    };
    match read(table, first) {
        _ if body == 0 => Filling::Given,
        Node::Wildcard => Filling::Wildcard,
        Node::Range { .. } => Filling::Number,
        _ => Filling::Values,
    }
}

pub fn intent(table: Table<'_>, template: u32) -> &str {
    table.text(table.block(table.template(template).block).intent)
}

pub struct Expansion {
    pub template: u32,
    pub text: String,
    /// Each `SLOT` node with its bytes.
    pub slots: Vec<(u32, Range<usize>)>,
}

struct Speaker<'a> {
    table: Table<'a>,
    meanings: Option<&'a Meanings>,
    random: &'a mut Random,
    said: Expansion,
    /// The nodes that may still be visited.
    fuel: usize,
}

impl Expansion {
    /// Words from `meanings` fill its wildcards and run-time lists.
    pub fn new(
        table: Table,
        template: u32,
        meanings: Option<&Meanings>,
        random: &mut Random,
    ) -> Self {
        Self { template, ..Self::of_node(table, table.template(template).root, meanings, random) }
    }

    pub fn of_node(
        table: Table,
        node: u32,
        meanings: Option<&Meanings>,
        random: &mut Random,
    ) -> Self {
        let said = Self { template: 0, text: String::new(), slots: Vec::new() };
        let mut speaker = Speaker { table, meanings, random, said, fuel: 20_000 };
        speaker.say(node, false, 1);
        speaker.said
    }
}

impl Speaker<'_> {
    fn any_words(&mut self, most: usize) {
        for index in 0..self.random.random_range(1..=most) {
            self.said.text += if index > 0 { " " } else { "" };
            self.said.text += &self.meanings.map_or("x".into(), |it| it.draw(self.random));
        }
    }

    fn say(&mut self, at: u32, is_within: bool, mut number: i64) {
        let Some(fuel) = self.fuel.checked_sub(1) else { return };
        self.fuel = fuel;
        let items = match read(self.table, at) {
            Node::Text(text) => return self.said.text += text,
            Node::Wildcard => return self.any_words(4),
            Node::Digits => return self.said.text += &number.to_string(),
            Node::Slot(slot) => {
                let start = self.said.text.len();
                match slot.body {
                    0 => self.any_words(2),
                    body => self.say(body, true, number),
                }
                if !is_within
                    && slot.flags & node::CAPTURE == 0
                    && !self.said.text[start..].trim().is_empty()
                {
                    self.said.slots.push((at, start..self.said.text.len()));
                }
                return;
            }
            Node::Rule { body, .. } | Node::Value { body, .. } => vec![body],
            Node::Range { body, bounds } => {
                if let Some([from, to, step]) = bounds {
                    let steps = self.random.random_range(0..=((to - from) / step).min(100));
                    number = (from + steps * step) / Number::SCALE;
                }
                vec![body]
            }
            Node::Sequence(items) => items,
            Node::Alternatives(ways) => match ways[..] {
                [digits, words, ..] if self.is_number(digits) => return self.number(digits, words),
                _ => Vec::from_iter(ways.choose(self.random).copied()),
            },
            Node::Permutation(mut items) => {
                items.shuffle(self.random);
                items
            }
            Node::Other => return,
        };
        items.into_iter().for_each(|item| self.say(item, is_within, number));
    }

    fn is_number(&self, at: u32) -> bool {
        let mut fields = self.table.at(at);
        fields.byte() == node::RANGE && (fields.index(), fields.byte()).1 & node::FILLS != 0
    }

    /// Number words are drawn without regard to the range, so only short ones are taken.
    fn number(&mut self, digits: u32, words: u32) {
        let start = self.said.text.len();
        for _ in 0..if self.random.random_bool(0.5) { 8 } else { 0 } {
            self.say(words, true, 1);
            if self.said.text[start..].split_whitespace().count() <= 2 {
                return;
            }
            self.said.text.truncate(start);
        }
        self.say(digits, true, 1);
    }
}
