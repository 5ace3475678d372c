//! Reads a table's templates back: as text, as sample sentences, and as the slots that they fill.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg32;
use sprig_commands::learned::{Class, Learned};
use sprig_commands::table::{SlotNode, Table, node};
use sprig_commands::{Number, Value};

/// The nodes that one walk visits, and its depth. Only a damaged table has a cycle.
const FUEL: usize = 20_000;
const MAX_DEPTH: usize = 256;

pub enum Node<'a> {
    Text(&'a str),
    Sequence(Vec<u32>),
    Alternatives(Vec<u32>),
    Permutation(Vec<u32>),
    Rule {
        name: &'a str,
        body: u32,
    },
    Slot(SlotNode),
    Value {
        body: u32,
        out: Option<Value<'a>>,
    },
    Wildcard,
    /// Its bounds are `from`, `to` and `step`.
    Range {
        body: u32,
        bounds: Option<[i64; 3]>,
    },
    Digits,
    Other,
}

pub fn read(table: Table<'_>, at: u32) -> Node<'_> {
    let mut fields = table.at(at);
    match fields.byte() {
        node::TEXT => {
            fields.at += 2;
            Node::Text(fields.text())
        }
        node::SEQUENCE => Node::Sequence(fields.offsets().collect()),
        node::ALTERNATIVES => Node::Alternatives(fields.offsets().collect()),
        node::PERMUTATION => Node::Permutation(fields.offsets().collect()),
        node::RULE => {
            let (body, _) = (fields.index(), fields.word());
            Node::Rule { name: table.text(fields.index()), body }
        }
        node::SLOT => Node::Slot(table.slot(at)),
        node::VALUE => {
            let value = table.list_value(at);
            Node::Value { body: value.body, out: table.at(value.out).value() }
        }
        node::WILDCARD => Node::Wildcard,
        node::RANGE => {
            let (body, flags, _) = (fields.index(), fields.byte(), fields.number());
            Node::Range {
                body,
                bounds: (flags & node::UNBOUNDED == 0)
                    .then(|| std::array::from_fn(|_| fields.number())),
            }
        }
        node::DIGITS => Node::Digits,
        _ => Node::Other,
    }
}

pub struct Walk<'a> {
    table: Table<'a>,
    fuel: usize,
    text: String,
}

/// What stands for a wildcard's words in a sample. A run-time list's name stands for its entry.
pub const ANY_WORDS: &str = "xyzzy";

impl<'a> Walk<'a> {
    fn over(table: Table<'a>, template: u32, walk: impl FnOnce(&mut Self, u32)) -> String {
        let mut this = Self { table, fuel: FUEL, text: String::new() };
        walk(&mut this, table.template(template).root);
        Vec::from_iter(this.text.split_whitespace()).join(" ")
    }

    fn visit(&mut self, at: u32, depth: usize) -> Node<'a> {
        self.fuel = self.fuel.saturating_sub(1);
        if self.fuel == 0 || depth > MAX_DEPTH { Node::Other } else { read(self.table, at) }
    }

    /// A template in hassil's syntax, in lower case.
    pub fn spell(table: Table<'a>, template: u32) -> String {
        Self::over(table, template, |walk, root| walk.write(root, 0))
    }

    fn write(&mut self, at: u32, depth: usize) {
        let (opener, items, separator, closer) = match self.visit(at, depth) {
            Node::Text(text) => return self.text += text,
            Node::Rule { name, .. } => return self.text += &format!("<{name}>"),
            Node::Slot(slot) => {
                return self.text += &match [slot.list, slot.name].map(|it| self.table.text(it)) {
                    [list, name] if list == name => format!("{{{list}}}"),
                    [list, name] => format!("{{{list}:{name}}}"),
                };
            }
            Node::Sequence(items) => ("", items, "", ""),
            Node::Permutation(items) => ("(", items, ";", ")"),
            Node::Alternatives(mut ways) => {
                let is_empty = |way: &mut u32| matches!(read(self.table, *way), Node::Sequence(it) if it.is_empty());
                match ways.pop_if(is_empty) {
                    Some(_) => ("[", ways, "|", "]"),
                    None => ("(", ways, "|", ")"),
                }
            }
            _ => return,
        };
        self.text += opener;
        for (index, item) in items.into_iter().enumerate() {
            self.text += if index > 0 { separator } else { "" };
            self.write(item, depth + 1);
        }
        self.text += closer;
    }

    /// A sentence that the template matches, but for the context that it needs.
    pub fn sample(table: Table<'a>, template: u32, random: &mut Pcg32) -> String {
        Self::over(table, template, |walk, root| walk.say(root, 0, 1, random))
    }

    fn say(&mut self, at: u32, depth: usize, mut number: i64, random: &mut Pcg32) {
        let items = match self.visit(at, depth) {
            Node::Text(text) => return self.text += text,
            Node::Wildcard => return self.text += ANY_WORDS,
            Node::Digits => return self.text += &number.to_string(),
            Node::Slot(slot) if slot.body == 0 => {
                return self.text += &stand_in(self.table.text(slot.list));
            }
            Node::Slot(SlotNode { body, .. })
            | Node::Rule { body, .. }
            | Node::Value { body, .. } => vec![body],
            Node::Range { body, bounds } => {
                number = bounds.map_or(number, |[from, ..]| from / Number::SCALE);
                vec![body]
            }
            Node::Sequence(items) => items,
            // A range's first way is its digits, which are sure to be within it.
            Node::Alternatives(ways) => match ways.first().map(|&way| (way, read(self.table, way)))
            {
                Some((digits, Node::Range { .. })) => vec![digits],
                _ => Vec::from_iter(ways.choose(random).copied()),
            },
            Node::Permutation(mut items) => {
                items.shuffle(random);
                items
            }
            Node::Other => return,
        };
        items.into_iter().for_each(|item| self.say(item, depth + 1, number, random));
    }
}

/// The one entry of a run-time list, in a sample.
pub fn stand_in(list: &str) -> String {
    list.chars()
        .filter(|it| it.is_alphanumeric())
        .take(40)
        .flat_map(char::to_uppercase)
        .collect::<String>()
        + "1"
}

/// What a slot can hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Type<'a> {
    /// One of these texts.
    Choice(BTreeSet<&'a str>),
    Text,
    Number,
    Bool,
    /// Values of several types.
    Any,
}

impl<'a> Type<'a> {
    fn of(value: Value<'a>) -> Self {
        match value {
            Value::Text(text) => Self::Choice([text].into()),
            Value::Number(_) => Self::Number,
            Value::Bool(_) => Self::Bool,
            _ => Self::Any,
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Choice(these), Self::Choice(those)) => Self::Choice(&these | &those),
            (Self::Choice(_) | Self::Text, Self::Choice(_) | Self::Text) => Self::Text,
            (this, other) if this == other => this,
            _ => Self::Any,
        }
    }
}

/// Each slot's type, and whether every match fills it.
pub type Slots<'a> = BTreeMap<&'a str, (Type<'a>, bool)>;

fn join<'a>(mut these: Slots<'a>, those: Slots<'a>, are_alternatives: bool) -> Slots<'a> {
    if are_alternatives {
        these.iter_mut().for_each(|(name, slot)| slot.1 &= those.contains_key(name));
    }
    for (name, (kind, is_sure)) in those {
        let joined = match these.remove(name) {
            Some((own, was_sure)) if are_alternatives => (own.or(kind), was_sure && is_sure),
            Some((own, was_sure)) => (own.or(kind), was_sure || is_sure),
            None => (kind, is_sure && !are_alternatives),
        };
        these.insert(name, joined);
    }
    these
}

/// The slots of each intent.
pub fn intents(table: Table<'_>) -> BTreeMap<&str, Slots<'_>> {
    let (mut intents, mut known) = (BTreeMap::<&str, Slots>::new(), HashMap::new());
    let templates = (0..table.templates().len() as u32).map(|index| table.template(index));
    let mut forms =
        Vec::from_iter(templates.map(|it| (it.block, slots(table, it.root, 0, &mut known))));
    forms
        .extend(Learned::of(table).into_iter().flat_map(|it| learned_forms(table, it, &mut known)));
    for (block, mut all) in forms {
        let block = table.block(block);
        let fixed = table.at(block.slots).pairs().map(|(name, value)| (name, Type::of(value)));
        let copied = table.conditions(block.required).filter(|it| it.slot != 0).map(|it| {
            let kind = table.at(it.values).values().map(Type::of).reduce(Type::or);
            (table.text(it.slot), kind.unwrap_or(Type::Text))
        });
        for (name, kind) in fixed.chain(copied) {
            all = join(all, [(name, (kind, true))].into(), false);
        }
        let name = table.text(block.intent);
        let all = match intents.remove(name) {
            Some(earlier) => join(earlier, all, true),
            None => all,
        };
        intents.insert(name, all);
    }
    intents
}

/// The blocks of the examples, each with the slots that a learned reading may fill.
fn learned_forms<'a>(
    table: Table<'a>,
    learned: Learned,
    known: &mut HashMap<u32, Slots<'a>>,
) -> Vec<(u32, Slots<'a>)> {
    let form = |class: Class| {
        let (intent, mut all) = (learned.intent(class.intent), Slots::new());
        let nodes = (0..intent.slot_count).flat_map(|index| learned.slot(&intent, index).nodes);
        for node in nodes {
            all = join(all, slots(table, node, 0, known), true);
        }
        (class.free, all)
    };
    learned.classes().filter(|class| class.free != 0).map(form).collect()
}

fn slots<'a>(
    table: Table<'a>,
    at: u32,
    depth: usize,
    known: &mut HashMap<u32, Slots<'a>>,
) -> Slots<'a> {
    if let Some(slots) = known.get(&at).cloned().or((depth > MAX_DEPTH).then(Slots::new)) {
        return slots;
    }
    let mut of = |items: &[u32], are_alternatives| {
        let each = items.iter().map(|&item| slots(table, item, depth + 1, known));
        each.reduce(|these, those| join(these, those, are_alternatives)).unwrap_or_default()
    };
    let found = match read(table, at) {
        Node::Sequence(items) | Node::Permutation(items) => of(&items, false),
        Node::Alternatives(ways) => of(&ways, true),
        Node::Rule { body, .. } | Node::Value { body, .. } => of(&[body], false),
        Node::Slot(slot) => {
            let ways = match read(table, slot.body) {
                Node::Alternatives(ways) => ways,
                _ => vec![slot.body],
            };
            let kinds = ways.into_iter().map(|way| match read(table, way) {
                Node::Value { out: Some(out), .. } => Type::of(out),
                Node::Range { .. } => Type::Number,
                _ => Type::Text,
            });
            let own = (table.text(slot.name), (kinds.reduce(Type::or).unwrap_or(Type::Text), true));
            join(
                of(&[slot.body], false),
                Slots::from_iter((slot.flags & node::CAPTURE == 0).then_some(own)),
                false,
            )
        }
        _ => Slots::new(),
    };
    known.insert(at, found.clone());
    found
}
