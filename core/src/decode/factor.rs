//! The parts of a tree that a scorer scores.

use bytemuck::{Pod, Zeroable};

/// An arc, with the neighbours that higher orders add. A tree has one factor for each word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Factor {
    pub head: u16,
    pub dependent: u16,
    /// The head's next dependent inwards from `dependent`. `ABSENT` for a first child, and at
    /// order 1.
    pub sibling: u16,
    /// The head's head. `ABSENT` under the root, and below order 3.
    pub grandparent: u16,
}

impl Factor {
    /// Stands for a node that does not exist, or that the order does not see.
    pub const ABSENT: u16 = u16::MAX;

    /// A factor of order 1.
    pub const fn arc(head: u16, dependent: u16) -> Self {
        Self { head, dependent, sibling: Self::ABSENT, grandparent: Self::ABSENT }
    }

    /// The factor that attaches `dependent`, counted from 1, in the tree `heads`.
    pub fn in_tree(heads: &[u16], dependent: u16, order: u8) -> Self {
        let head_of = |word: u16| heads.get(usize::from(word).wrapping_sub(1)).copied();
        let head = head_of(dependent).unwrap_or(0);
        let is_sibling = |word: &u16| head_of(*word) == Some(head);
        let sibling = if head < dependent {
            (head + 1..dependent).rfind(is_sibling)
        } else {
            (dependent.saturating_add(1)..head).find(is_sibling)
        };
        let sibling = sibling.unwrap_or(Self::ABSENT);
        let grandparent = head_of(head).unwrap_or(Self::ABSENT);
        Self { head, dependent, sibling, grandparent }.at_order(order)
    }

    /// The part of this factor that a model of `order` sees.
    pub const fn at_order(self, order: u8) -> Self {
        Self {
            sibling: if order >= 2 { self.sibling } else { Self::ABSENT },
            grandparent: if order >= 3 { self.grandparent } else { Self::ABSENT },
            ..self
        }
    }
}
