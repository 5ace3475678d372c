//! McDonald's first-order features, hashed to slots of a weight table. The trainer shares these.
//!
//! A word is seen in a few `View`s, each hashed once. A feature pairs a view of the head with one
//! of the dependent, so it costs one multiplication.

use crate::layers::Key;
use crate::text::{Class, class, folded, lower};

/// The letters of a prefix.
const PREFIX_LETTERS: usize = 5;
/// The folded characters that are read of a word.
const MAX_LETTERS: usize = 64;

/// What a feature can see of a word.
#[derive(Clone, Copy)]
enum View {
    Nothing,
    /// In lower case, with every digit as 0.
    Form,
    Prefix,
    Tag,
    FormAndTag,
    PrefixAndTag,
    TagAndPrevious,
    TagAndNext,
    /// The last two letters, which often mark case. Only relations use it.
    EndingAndTag,
}

use View::*;

/// The views of the head and of the dependent that score an arc, beside the tags between them.
#[rustfmt::skip]
const ARC_TEMPLATES: [(View, View); 31] = [
    (FormAndTag, Nothing), (Form, Nothing), (Tag, Nothing),
    (Nothing, FormAndTag), (Nothing, Form), (Nothing, Tag),
    (FormAndTag, FormAndTag), (Tag, FormAndTag), (Form, FormAndTag),
    (FormAndTag, Tag), (FormAndTag, Form), (Form, Form), (Tag, Tag),

    (PrefixAndTag, Nothing), (Prefix, Nothing), (Nothing, PrefixAndTag), (Nothing, Prefix),
    (PrefixAndTag, PrefixAndTag), (Tag, PrefixAndTag), (Prefix, PrefixAndTag),
    (PrefixAndTag, Tag), (PrefixAndTag, Prefix), (Prefix, Prefix),

    (TagAndNext, TagAndPrevious), (TagAndPrevious, TagAndPrevious),
    (TagAndNext, TagAndNext), (TagAndPrevious, TagAndNext),
    (TagAndPrevious, Tag), (TagAndNext, Tag), (Tag, TagAndPrevious), (Tag, TagAndNext),
];

/// The views of the head and of the dependent that choose a relation, beside the tree around them.
#[rustfmt::skip]
const RELATION_TEMPLATES: [(View, View); 18] = [
    (Nothing, Tag), (Nothing, Form), (Nothing, PrefixAndTag), (Nothing, EndingAndTag),
    (Nothing, TagAndPrevious), (Nothing, TagAndNext), (Tag, Nothing), (Form, Nothing),
    (Tag, Tag), (Tag, FormAndTag), (FormAndTag, Tag), (PrefixAndTag, Tag), (Form, Form),
    (Tag, EndingAndTag), (EndingAndTag, Tag), (EndingAndTag, EndingAndTag),
    (Tag, TagAndPrevious), (TagAndPrevious, Tag),
];

/// The root or a word: a hash for each `View`.
pub type Node = [u32; EndingAndTag as usize + 1];

/// The features of one relation. A word with very many relatives loses the rightmost.
pub type RelationSlots = heapless::Vec<u32, 56>;

/// Describes position `node`. `form` is ignored for the root, and `tags` are those of the words.
pub fn describe(node: usize, form: &str, tags: &[u16]) -> Node {
    const ROOT: u32 = 1 << 16;
    const OUTSIDE: u32 = ROOT + 1;
    let tag_at = |node: usize| match node.checked_sub(1) {
        None => ROOT,
        Some(index) => tags.get(index).map_or(OUTSIDE, |&tag| tag.into()),
    };
    let (mut whole, mut prefix, mut ending) = (Key::new(0), Key::new(0), [0; 2]);
    let letters = folded(if node == 0 { "" } else { form }).take(MAX_LETTERS);
    for (index, letter) in letters.enumerate() {
        let letter = u32::from(if class(letter) == Class::Digit { '0' } else { lower(letter) });
        whole = whole.with(letter);
        ending = [ending[1], letter];
        if index < PREFIX_LETTERS {
            prefix = whole;
        }
    }
    let (whole, prefix, tag) = (whole.finish(), prefix.finish(), tag_at(node));
    let mut views = Node::default();
    let mut set = |view: View, first: u32, second: u32| {
        views[view as usize] = Key::new(view as u32).with(first).with(second).finish();
    };
    set(Nothing, 0, 0);
    set(Form, whole, 0);
    set(Prefix, prefix, 0);
    set(Tag, tag, 0);
    set(FormAndTag, whole, tag);
    set(PrefixAndTag, prefix, tag);
    set(TagAndPrevious, tag, node.checked_sub(1).map_or(OUTSIDE, tag_at));
    set(TagAndNext, tag, tag_at(node + 1));
    set(EndingAndTag, Key::new(ending[0]).with(ending[1]).finish(), tag);
    views
}

#[inline(always)]
fn pair(head: u32, dependent: u32) -> u32 {
    head.rotate_left(13) ^ dependent
}

/// 0 or 8 for the direction, and 1 to 7 for the distance: exact to 5, then to 10, then beyond.
#[inline(always)]
fn direction_and_distance(head: usize, dependent: usize) -> (u32, u32) {
    let distance = match head.abs_diff(dependent) {
        exact @ 0..=5 => exact as u32,
        6..=10 => 6,
        _ => 7,
    };
    (if head < dependent { 0 } else { 8 }, distance)
}

/// A table of `2^bits` weights.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    shift: u32,
}

impl Table {
    /// The sizes that a table may have.
    pub const BITS: core::ops::RangeInclusive<u8> = 6..=26;

    pub fn new(bits: u8) -> Option<Self> {
        Self::BITS.contains(&bits).then(|| Self { shift: 32 - u32::from(bits) })
    }

    pub fn slots(self) -> usize {
        1 << (32 - self.shift)
    }

    #[inline(always)]
    fn slot(self, hash: u32) -> u32 {
        hash.wrapping_mul(0x9e37_79b1) >> self.shift
    }

    /// The slots of an arc's features. Each comes twice: with the direction, and with the distance
    /// too. A feature's sixteen variants lie together, so that both are in one line of a cache.
    #[inline(always)]
    pub fn arc_slots<'a>(self, nodes: &'a [Node], arc: Arc<'a>) -> impl Iterator<Item = u32> + 'a {
        let (head, dependent) = (&nodes[arc.head], &nodes[arc.dependent]);
        let (direction, distance) = direction_and_distance(arc.head, arc.dependent);
        let pairs = ARC_TEMPLATES.map(|(of_head, of_dependent)| {
            pair(head[of_head as usize], dependent[of_dependent as usize])
        });
        let tags = pair(head[Tag as usize], dependent[Tag as usize]).rotate_left(7);
        let between = arc.between.iter().map(move |tag| tags ^ tag);
        pairs.into_iter().chain(between).flat_map(move |hash| {
            let slot = self.slot(hash) ^ direction;
            [slot, slot ^ distance]
        })
    }

    /// The slots of the features that choose the relation of `dependent`, for relation 0.
    pub fn relation_slots(self, nodes: &[Node], heads: &[u16], dependent: usize) -> RelationSlots {
        let head_of = |word: usize| usize::from(heads[word - 1]);
        let head = head_of(dependent);
        let (direction, distance) = direction_and_distance(head, dependent);
        let view = |node: usize, view: View| nodes[node][view as usize];
        let tags = pair(view(head, Tag), view(dependent, Tag));

        let mut slots = RelationSlots::new();
        let mut push = |family: u32, first: u32, second: u32| {
            let key = Key::new(family | direction).with(first).with(second);
            slots.push(self.slot(key.finish())).ok();
        };
        for (of_head, of_dependent) in RELATION_TEMPLATES {
            push(0, view(head, of_head), view(dependent, of_dependent));
        }
        push(1, tags, distance);
        push(1, tags, view(if head == 0 { 0 } else { head_of(head) }, Tag));
        for other in 1..heads.len() + 1 {
            let side = u32::from(other < dependent);
            if head_of(other) == dependent {
                push(2 + side, tags, view(other, Tag));
                push(2 + side, view(dependent, Tag), view(other, Form));
            } else if head_of(other) == head && other != dependent {
                push(4 + side + 16 * u32::from(other < head), tags, view(other, Tag));
            }
        }
        slots
    }

    /// The slot of a feature for a relation. A feature's weights lie side by side.
    #[inline(always)]
    pub fn with_relation(self, slot: u32, relation: usize) -> u32 {
        slot.wrapping_add(relation as u32) & (u32::MAX >> self.shift)
    }
}

/// An arc, and the distinct tags of the words that it passes over.
#[derive(Clone, Copy)]
pub struct Arc<'a> {
    pub head: usize,
    pub dependent: usize,
    between: &'a [u32],
}

impl<'a> Arc<'a> {
    /// `between` has room for a value for each word.
    pub fn new(nodes: &[Node], head: usize, dependent: usize, between: &'a mut [u32]) -> Self {
        let passed = &nodes[head.min(dependent) + 1..head.max(dependent)];
        let count = passed.iter().fold(0, |count, node| insert_tag(between, count, node));
        Self { head, dependent, between: &between[..count] }
    }

    /// Visits every arc. Walking away from each head keeps the tags between as a running set.
    #[inline(always)]
    pub fn try_for_each<E>(
        nodes: &[Node],
        between: &mut [u32],
        mut visit: impl FnMut(Arc) -> Result<(), E>,
    ) -> Result<(), E> {
        for head in 0..nodes.len() {
            for step in [-1, 1] {
                let (mut dependent, mut count) = (head.wrapping_add_signed(step), 0);
                while (1..nodes.len()).contains(&dependent) {
                    visit(Arc { head, dependent, between: &between[..count] })?;
                    count = insert_tag(between, count, &nodes[dependent]);
                    dependent = dependent.wrapping_add_signed(step);
                }
            }
        }
        Ok(())
    }
}

/// Adds a word's tag to the set `tags[..count]`, and returns the set's size.
#[inline(always)]
fn insert_tag(tags: &mut [u32], count: usize, node: &Node) -> usize {
    tags[count] = node[Tag as usize];
    count + usize::from(!tags[..count].contains(&tags[count]))
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn nodes(forms: &str, tags: &[u16]) -> Vec<Node> {
        let forms = [""].into_iter().chain(forms.split(' '));
        forms.enumerate().map(|(node, form)| describe(node, form, tags)).collect()
    }

    fn sorted_slots(nodes: &[Node], arc: Arc) -> Vec<u32> {
        let mut slots: Vec<u32> = Table::new(26).unwrap().arc_slots(nodes, arc).collect();
        slots.sort_unstable();
        slots
    }

    fn slots(nodes: &[Node], head: usize, dependent: usize) -> Vec<u32> {
        sorted_slots(nodes, Arc::new(nodes, head, dependent, &mut [0; 8]))
    }

    fn shared(first: &[u32], second: &[u32]) -> usize {
        first.iter().filter(|slot| second.contains(slot)).count()
    }

    #[test]
    fn the_running_set_gives_each_arc_its_own_features() {
        let nodes = nodes("a b c d e f", &[1, 2, 1, 1, 3, 2]);
        let mut arcs = 0;
        let visited = Arc::try_for_each(&nodes, &mut [0; 6], |arc| {
            arcs += 1;
            let agree = sorted_slots(&nodes, arc) == slots(&nodes, arc.head, arc.dependent);
            agree.then_some(()).ok_or((arc.head, arc.dependent))
        });
        assert_eq!((visited, arcs), (Ok(()), 36));
    }

    #[test]
    fn features_are_distinct_and_a_tag_between_counts_once() {
        let nodes = nodes("a a a a a", &[1, 1, 2, 1, 1]);
        let mut rightward = slots(&nodes, 1, 5);
        rightward.dedup();
        assert_eq!(rightward.len(), 2 * (ARC_TEMPLATES.len() + 2));
        assert_eq!(shared(&rightward, &slots(&nodes, 5, 1)), 0);
    }

    #[test]
    fn words_with_one_prefix_share_all_but_their_forms() {
        let [nation, capital, national, native] = ["nation", "Nation", "national", "native"]
            .map(|form| slots(&nodes(&std::format!("see {form}"), &[0, 1]), 1, 2));
        assert_eq!(nation, capital);
        assert_eq!(shared(&nation, &national), 2 * (31 - 7));
        assert_eq!(shared(&nation, &native), 2 * (31 - 14));
    }
}
