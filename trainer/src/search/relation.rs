//! The operators between two words, and the words that each one leads to.

use crate::{Node, Tree};

/// Where the second word stands, seen from the first.
#[derive(Clone, Copy, Debug)]
pub struct Relation {
    pub kin: Kin,
    pub side: Side,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kin {
    Anyone,
    Head,
    Child,
    HeadOrChild,
    Sibling,
    /// The fewest and the most arcs between the two.
    Ancestor(usize, usize),
    Descendant(usize, usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Side {
    Either,
    Same,
    Next,
    Previous,
    Right,
    Left,
}

/// Each operator stands before those that it starts with. `.*`, `;`, `;*`, `>+`, `>-`, `<+` and
/// `<-` are spaCy's.
pub const OPERATORS: [(&str, Kin, Side); 25] = [
    (">++", Kin::Child, Side::Right),
    (">--", Kin::Child, Side::Left),
    (">+", Kin::Child, Side::Next),
    (">-", Kin::Child, Side::Previous),
    (">>", Kin::Descendant(1, usize::MAX), Side::Either),
    (">", Kin::Child, Side::Either),
    ("<++", Kin::Head, Side::Right),
    ("<--", Kin::Head, Side::Left),
    ("<+", Kin::Head, Side::Next),
    ("<-", Kin::Head, Side::Previous),
    ("<<", Kin::Ancestor(1, usize::MAX), Side::Either),
    ("<>", Kin::HeadOrChild, Side::Either),
    ("<", Kin::Head, Side::Either),
    ("$++", Kin::Sibling, Side::Right),
    ("$--", Kin::Sibling, Side::Left),
    ("$+", Kin::Sibling, Side::Next),
    ("$-", Kin::Sibling, Side::Previous),
    ("..", Kin::Anyone, Side::Right),
    (".*", Kin::Anyone, Side::Right),
    (".", Kin::Anyone, Side::Next),
    ("--", Kin::Anyone, Side::Left),
    ("-", Kin::Anyone, Side::Previous),
    (";*", Kin::Anyone, Side::Left),
    (";", Kin::Anyone, Side::Previous),
    ("==", Kin::Anyone, Side::Same),
];

/// A tree's words, with each one's children together.
pub struct Family<'a> {
    tree: &'a Tree,
    by_head: Vec<Node<'a>>,
}

impl<'a> Family<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut by_head = Vec::from_iter(tree.words());
        by_head.sort_by_key(|word| word.head_id());
        Self { tree, by_head }
    }

    fn children(&self, word: Node) -> impl Iterator<Item = Node<'a>> {
        let id = Some(word.id());
        let first = self.by_head.partition_point(|it| it.head_id() < id);
        self.by_head[first..].iter().copied().take_while(move |it| it.head_id() == id)
    }

    /// Each word that `word` has the relation to, with the word whose arc carries the label. In a
    /// chain, that is the arc that touches the second word. It adds its work to `steps`.
    pub fn related(
        &self,
        word: Node<'a>,
        Relation { kin, side }: Relation,
        steps: &mut usize,
    ) -> Vec<(Node<'a>, Node<'a>)> {
        let (id, count) = (word.id(), self.by_head.len());
        let ids = match side {
            Side::Either => 1..=count,
            Side::Same => id..=id,
            Side::Next => id + 1..=id + 1,
            Side::Previous => id - 1..=id - 1,
            Side::Right => id + 1..=count,
            Side::Left => 1..=id - 1,
        };
        let mut found = Vec::new();
        let mut add = |other: Node<'a>, labelled, is_far_enough: bool| {
            *steps += 1;
            if is_far_enough && ids.contains(&other.id()) {
                found.push((other, labelled));
            }
        };
        if matches!(kin, Kin::Head | Kin::HeadOrChild) {
            word.head().into_iter().for_each(|head| add(head, word, true));
        }
        match kin {
            Kin::Head => {}
            Kin::Anyone => {
                ids.clone().filter_map(|id| self.tree.word(id)).for_each(|it| add(it, it, true))
            }
            Kin::Child | Kin::HeadOrChild => self.children(word).for_each(|it| add(it, it, true)),
            Kin::Sibling => {
                let siblings = word.head().into_iter().flat_map(|head| self.children(head));
                siblings.for_each(|it| add(it, it, true))
            }
            Kin::Ancestor(least, most) => {
                let mut below = word;
                for (arcs, above) in (1..=most).zip(word.ancestors()) {
                    add(above, std::mem::replace(&mut below, above), arcs >= least);
                }
            }
            Kin::Descendant(least, most) => {
                let mut open = vec![(word, 1)];
                while let Some((above, arcs)) = open.pop() {
                    for child in self.children(above) {
                        add(child, child, arcs >= least);
                        open.extend((arcs < most.min(count)).then_some((child, arcs + 1)));
                    }
                }
            }
        }
        found
    }
}
