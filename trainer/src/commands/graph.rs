//! Writes a table's nodes, each distinct one once, and works out what the matcher must know of them.

use std::collections::HashMap;

use sprig_commands::table::{HEADER_BYTES, first_bit, list_hash, node, pair_hash};
use sprig_commands::text::{count_characters, is_letter};

use super::encode::Bytes;

/// A set of hashes of two letters in a row, and of run-time lists.
pub type Pairs = [u128; 2];

fn insert(pairs: &mut Pairs, hash: u8) {
    pairs[usize::from(hash / 128)] |= 1 << (hash % 128);
}

/// The most that one path through a node takes of each of the matcher's stacks.
#[derive(Clone, Copy, Default)]
pub struct Path {
    pub frames: u32,
    pub choices: u32,
    pub captures: u32,
    /// The frames and choices of a number, which it gives back once it is read.
    lent: [u32; 2],
}

impl Path {
    fn with(self, other: Self, join: fn(u32, u32) -> u32) -> Self {
        Self {
            frames: join(self.frames, other.frames),
            choices: join(self.choices, other.choices),
            captures: join(self.captures, other.captures),
            lent: [0, 1].map(|stack| self.lent[stack].max(other.lent[stack])),
        }
    }

    /// With room for the longest number.
    pub fn peak(self) -> Self {
        Self { lent: [0; 2], ..self.plus(self.lent[0], self.lent[1], 0) }
    }

    pub fn or(self, other: Self) -> Self {
        self.with(other, u32::max)
    }

    fn plus(self, frames: u32, choices: u32, captures: u32) -> Self {
        self.with(Self { frames, choices, captures, lent: [0; 2] }, u32::saturating_add)
    }
}

/// A node that has been written.
#[derive(Clone, Copy, Default)]
pub struct Part {
    pub at: u32,
    /// The letters that it can start with, and whether it can match no letter.
    first: u32,
    is_optional: bool,
    /// Whether it takes one more frame when something follows it, as a sequence does.
    is_sequence: bool,
    /// What every text that it matches has.
    pub needs: Pairs,
    pub path: Path,
}

/// The numbers that a range takes, in millionths.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub from: i64,
    pub to: i64,
    pub step: i64,
    /// What a number's fraction is a multiple of.
    pub fraction: i64,
}

pub struct Graph {
    pub bytes: Vec<u8>,
    known: HashMap<Bytes, u32>,
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self { bytes: vec![0; HEADER_BYTES], known: HashMap::new() };
        // The commonest nodes get offsets of one byte.
        graph.text(b" ");
        graph.sequence(&[]);
        graph
    }

    pub fn add(&mut self, bytes: Bytes) -> u32 {
        *self.known.entry(bytes).or_insert_with_key(|bytes| {
            let at = self.bytes.len() as u32;
            self.bytes.extend(&bytes.0);
            at
        })
    }

    /// Adds items and the zero that ends them. No items are offset 0.
    pub fn add_list(&mut self, items: Bytes) -> u32 {
        if items.0.is_empty() { 0 } else { self.add(items.byte(0)) }
    }

    pub fn name(&mut self, name: &str) -> u32 {
        self.add(Bytes::default().text(name))
    }

    fn node(&mut self, kind: u8, fields: impl FnOnce(Bytes) -> Bytes, part: Part) -> Part {
        Part { at: self.add(fields(Bytes::default().byte(kind))), ..part }
    }

    pub fn text(&mut self, folded: &[u8]) -> Part {
        let letters = Vec::from_iter(folded.iter().copied().filter(|&byte| is_letter(byte)));
        let mut part = Part { is_optional: letters.is_empty(), ..Part::default() };
        part.first = letters.first().map_or(0, |&letter| first_bit(letter));
        for hash in letters.windows(2).map(|pair| pair_hash(pair[0], pair[1])) {
            insert(&mut part.needs, hash);
        }
        let weight = count_characters(folded.trim_ascii()).min(255) as u8;
        let first = letters.first().copied().unwrap_or(0);
        self.node(node::TEXT, |it| it.byte(first).byte(weight).text(folded), part)
    }

    fn group(&mut self, kind: u8, items: &[Part], part: Part) -> Part {
        self.node(kind, |it| it.indices(items.iter().map(|item| item.at)).byte(0), part)
    }

    fn all_of(items: &[Part], is_ordered: bool) -> Part {
        items.iter().fold(Part { is_optional: true, ..Part::default() }, |all, item| Part {
            at: 0,
            first: all.first | if all.is_optional || !is_ordered { item.first } else { 0 },
            is_optional: all.is_optional && item.is_optional,
            is_sequence: is_ordered,
            needs: [0, 1].map(|half| all.needs[half] | item.needs[half]),
            path: all.path.with(item.path, u32::saturating_add),
        })
    }

    pub fn sequence(&mut self, items: &[Part]) -> Part {
        if let [only] = items {
            return *only;
        }
        let all = Self::all_of(items, true);
        let followed = items.iter().rev().skip(1).filter(|item| item.is_sequence).count() as u32;
        let part = Part { path: all.path.plus(followed, 0, 0), is_sequence: true, ..all };
        self.group(node::SEQUENCE, items, part)
    }

    pub fn permutation(&mut self, items: &[Part]) -> Part {
        let (all, count) = (Self::all_of(items, false), items.len() as u32);
        self.group(node::PERMUTATION, items, Part { path: all.path.plus(count, count, 0), ..all })
    }

    pub fn alternatives(&mut self, ways: &[Part]) -> Part {
        if let [only] = ways {
            return *only;
        }
        let any =
            ways.iter().fold(Part { needs: [u128::MAX; 2], ..Part::default() }, |any, way| Part {
                at: 0,
                first: any.first | way.first,
                is_optional: any.is_optional || way.is_optional,
                is_sequence: any.is_sequence || way.is_sequence,
                needs: [0, 1].map(|half| any.needs[half] & way.needs[half]),
                path: any.path.or(way.path),
            });
        self.group(node::ALTERNATIVES, ways, Part { path: any.path.plus(0, 1, 0), ..any })
    }

    /// A rule of the language's table has no name.
    pub fn rule(&mut self, name: Option<&str>, body: Part) -> Part {
        let name = name.map_or(0, |name| self.name(name));
        let first = if body.is_optional { u32::MAX } else { body.first };
        self.node(node::RULE, |it| it.index(body.at).word(first).index(name), body)
    }

    /// A list that is given at run time may hold anything, so nothing is known of its letters.
    pub fn slot(&mut self, flags: u8, name: &str, list: &str, body: Option<Part>) -> Part {
        let mut needs = Pairs::default();
        if body.is_none() {
            insert(&mut needs, list_hash(list.as_bytes()));
        }
        let (name, list, body) = (self.name(name), self.name(list), body.unwrap_or_default());
        let path = body.path.or(Path::default().plus(1, 1, 1));
        let part = Part { first: u32::MAX, is_optional: true, needs, path, ..Part::default() };
        self.node(node::SLOT, |it| it.byte(flags).indices([name, list, body.at]), part)
    }

    pub fn value(&mut self, body: Part, [context, out, metadata]: [u32; 3]) -> Part {
        let part = Part { path: body.path.plus(1, 0, 1), ..body };
        self.node(node::VALUE, |it| it.indices([body.at, context, out, metadata]), part)
    }

    pub fn wildcard(&mut self) -> Part {
        self.node(
            node::WILDCARD,
            |it| it,
            Part { path: Path::default().plus(0, 1, 1), ..Part::default() },
        )
    }

    pub fn range(
        &mut self,
        flags: u8,
        body: Part,
        multiplier: i64,
        bounds: Option<Bounds>,
    ) -> Part {
        let flags = flags | if bounds.is_none() { node::UNBOUNDED } else { 0 };
        let numbers = bounds.into_iter().flat_map(|it| [it.from, it.to, it.step, it.fraction]);
        let mut path = body.path.plus(1, 0, 0);
        if flags & node::FILLS != 0 {
            path = Path { frames: 0, choices: 1, captures: 1, lent: [path.frames, path.choices] };
        }
        let fields = |it: Bytes| {
            numbers.fold(it.index(body.at).byte(flags).number(multiplier), Bytes::number)
        };
        self.node(node::RANGE, fields, Part { path, is_sequence: false, ..body })
    }

    pub fn addend(&mut self, millionths: i64) -> Part {
        self.node(
            node::ADD,
            |it| it.number(millionths),
            Part { is_optional: true, ..Part::default() },
        )
    }

    pub fn digits(&mut self, form: u8) -> Part {
        let first = (b'0'..=b'9').map(first_bit).sum();
        self.node(node::DIGITS, |it| it.byte(form), Part { first, ..Part::default() })
    }

    pub fn ahead(&mut self, folded: &[u8]) -> Part {
        self.node(node::AHEAD, |it| it.text(folded), Part { is_optional: true, ..Part::default() })
    }
}
