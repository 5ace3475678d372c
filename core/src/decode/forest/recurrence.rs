//! The one statement of how items derive from smaller ones, and of the order that allows it.
//!
//! For a head `h` in the context `g`, its dependent `m`, and the sibling `s`:
//!
//! ```text
//! between (h, s, m) = ⊕ r   complete(h, s, r) ⊗ complete(h, m, r ± 1)
//! between (h, –, m) =       complete(h, m, h ± 1)
//! attached(g, h, m) = ⊕ s   attached(g, h, s) ⊗ between(h, s, m) ⊗ factor(g, h, s, m)
//! complete(g, h, e) = ⊕ m   attached(g, h, m) ⊗ complete(h, m, e)
//! ```

use super::layout::{Arc, Layout, NOTHING};
use crate::ParseError;
use crate::hook::Hook;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Between,
    Attached,
    Complete,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Every item after its parts.
    Up,
    /// The exact reverse.
    Down,
}

/// The items of one kind that reach from a head to an end. They do not depend on each other.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub kind: Kind,
    layout: &'a Layout<'a>,
    head: usize,
    end: usize,
    /// The head's arcs that reach no further than the end, from the inside out. Never empty.
    arcs: &'a [Arc],
    /// The layout's index of the last of `arcs`.
    pub arc_index: usize,
    first_context: usize,
    pub contexts: usize,
}

impl<'a> Group<'a> {
    /// The attached items of one of the layout's arcs.
    pub fn attached(layout: &'a Layout<'a>, arc_index: usize) -> Self {
        let arc = layout.arcs[arc_index];
        Self::new(Kind::Attached, layout, arc.head.into(), arc.dependent.into(), arc_index)
    }

    #[inline]
    fn new(kind: Kind, layout: &'a Layout<'a>, head: usize, end: usize, arc_index: usize) -> Self {
        let arcs = &layout.arcs[layout.side(head, end).start..=arc_index];
        let (first_context, contexts) = (layout.contexts(head).start, layout.contexts(head).len());
        Self { kind, layout, head, end, arcs, arc_index, first_context, contexts }
    }

    /// The outermost arc. Between and attached items end at its dependent.
    #[inline]
    pub fn arc(&self) -> &'a Arc {
        &self.layout.arcs[self.arc_index]
    }

    /// The choices of sibling for the outermost arc, the first of which is none.
    #[inline]
    pub fn siblings(&self) -> usize {
        if self.head == 0 { 1 } else { self.arcs.len() }
    }

    /// The arc to a sibling, unless it is none.
    #[inline]
    pub fn sibling_arc(&self, sibling: usize) -> Option<&'a Arc> {
        self.arcs.get(sibling.wrapping_sub(1))
    }

    pub fn grandparent(&self, context: usize) -> u16 {
        self.layout.grandparents[self.first_context + context]
    }

    /// Each item's number in the group, which is its sibling or its context, and its cell.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = (usize, usize)> {
        let (count, first, stride) = match self.kind {
            Kind::Between => (self.siblings(), self.arc().between(0), 1),
            Kind::Attached => (self.contexts, self.arc().attached(0), 1),
            Kind::Complete => {
                let first = self.layout.complete(self.first_context, self.end);
                (self.contexts, first, self.layout.size.words + 1)
            }
        };
        (0..count).map(move |item| (item, first + item * stride))
    }

    /// The cells that each way to derive an item joins.
    #[inline]
    pub fn derivations(&self, item: usize) -> impl Iterator<Item = [usize; 3]> + Clone {
        let splits = |inner: &Arc| usize::from(inner.dependent).abs_diff(self.end);
        let choices = match self.kind {
            Kind::Between => self.sibling_arc(item).map_or(1, splits),
            Kind::Attached => self.siblings(),
            Kind::Complete => self.arcs.len(),
        };
        (0..choices).map(move |choice| self.parts(item, choice))
    }

    /// The cells that one of the [`derivations`](Self::derivations) joins.
    #[inline(always)]
    pub fn parts(&self, item: usize, choice: usize) -> [usize; 3] {
        let outwards =
            |from: usize, steps| if self.head < self.end { from + steps } else { from - steps };
        match self.kind {
            Kind::Between => match self.sibling_arc(item) {
                Some(inner) => {
                    let split = outwards(inner.dependent.into(), choice);
                    [inner.complete(split), self.arc().complete(outwards(split, 1)), NOTHING]
                }
                None => [self.arc().complete(outwards(self.head, 1)), NOTHING, NOTHING],
            },
            Kind::Attached => [
                self.sibling_arc(choice).map_or(NOTHING, |inner| inner.attached(item)),
                self.arc().between(choice),
                self.layout.size.first_factor() + choice * self.contexts + item,
            ],
            Kind::Complete => {
                let arc = &self.arcs[choice];
                [arc.attached(item), arc.complete(self.end), NOTHING]
            }
        }
    }
}

/// Visits every group. Going up, spans come by falling start and then by rising end.
pub fn sweep<'a>(
    layout: &'a Layout<'a>,
    direction: Direction,
    hook: &mut Hook,
    mut visit: impl FnMut(&Group<'a>, &mut Hook) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    let in_turn = |count: usize| {
        (0..count).map(move |step| if direction == Direction::Up { step } else { count - 1 - step })
    };
    let words = layout.size.words;
    for after in in_turn(words + 1) {
        let start = words - after;
        for step in in_turn(2 * after) {
            let other = start + 1 + step / 2;
            let (head, end) = if step % 2 == 0 { (start, other) } else { (other, start) };
            hook.poll()?;
            let side = layout.side(head, end);
            let distance = |arc: &Arc| usize::from(arc.dependent).abs_diff(head);
            let within =
                layout.arcs[side.clone()].partition_point(|arc| distance(arc) <= other - start);
            if within == 0 || end == 0 {
                continue;
            }
            let group = Group::new(Kind::Complete, layout, head, end, side.start + within - 1);
            let kinds = [Kind::Between, Kind::Attached, Kind::Complete];
            let ends_at_dependent = usize::from(group.arc().dependent) == end;
            let kinds = if ends_at_dependent { &kinds[..] } else { &kinds[2..] };
            for kind in in_turn(kinds.len()) {
                visit(&Group { kind: kinds[kind], ..group }, hook)?;
            }
        }
    }
    Ok(())
}
