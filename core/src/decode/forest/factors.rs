//! Lists the factors that some tree holds.

use super::Forest;
use super::bits::Bits;
use super::recurrence::Group;
use crate::decode::Factor;

/// The live factors of one arc, by sibling and then by grandparent, each with its cell.
#[derive(Clone)]
pub(super) struct ArcFactors<'a> {
    group: Group<'a>,
    live: &'a Bits<'a>,
    sibling: usize,
    context: usize,
}

impl<'a> ArcFactors<'a> {
    /// `group` holds attached items.
    pub fn new(group: Group<'a>, live: &'a Bits<'a>) -> Self {
        Self { group, live, sibling: 0, context: 0 }
    }
}

impl Iterator for ArcFactors<'_> {
    type Item = (Factor, usize);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (group, arc) = (&self.group, self.group.arc());
        while self.sibling < group.siblings() {
            if self.context == group.contexts || !self.live.contains(arc.between(self.sibling)) {
                (self.sibling, self.context) = (self.sibling + 1, 0);
                continue;
            }
            let context = self.context;
            self.context += 1;
            let [inner, between, cell] = group.parts(context, self.sibling);
            if self.live.contains_all([arc.attached(context), inner, between]) {
                let sibling = group.sibling_arc(self.sibling);
                let factor = Factor {
                    head: arc.head,
                    dependent: arc.dependent,
                    sibling: sibling.map_or(Factor::ABSENT, |inner| inner.dependent),
                    grandparent: group.grandparent(context),
                };
                return Some((factor, cell));
            }
        }
        None
    }
}

impl Forest<'_> {
    /// Exactly the factors that some tree holds, in the order of their numbers. Those of one arc
    /// are neighbours, and so are those of one arc and sibling.
    pub fn factors(&self) -> impl Iterator<Item = Factor> + Clone {
        let mut arcs = self.schedule.iter();
        let mut current: Option<ArcFactors> = None;
        core::iter::from_fn(move || {
            loop {
                if let Some((factor, _)) = current.as_mut().and_then(Iterator::next) {
                    return Some(factor);
                }
                let group = Group::attached(&self.layout, *arcs.next()? as usize);
                current = Some(ArcFactors::new(group, &self.live));
            }
        })
    }

    /// How many [`factors`](Self::factors) there are.
    pub fn factor_count(&self) -> usize {
        self.factor_count
    }
}
