//! Projective trees of order 2 (siblings) and 3 (grand-siblings), over the arcs of a mask.
//!
//! The recurrence is model 1 of Koo and Collins (2010). A *context* is what a word's factors know
//! of the tree above it: at order 3 a word has one for each surviving head, and at order 2 only
//! one. Nothing else tells the orders apart.

mod bits;
mod factors;
mod layout;
mod recurrence;
#[cfg(test)]
mod tests;

use self::bits::Bits;
use self::factors::ArcFactors;
use self::layout::{Layout, Size};
use self::recurrence::{Direction, Group, Kind, sweep};
use super::{ArcMask, Score};
use crate::ParseError;
use crate::arena::{self, Arena};
use crate::hook::Hook;

/// Every projective tree with one root that a mask allows.
///
/// Its [factors](Self::factors) are numbered from 0, and the decoders ask for their scores by
/// number. A factor that no tree holds has no number, and is never scored.
pub struct Forest<'a> {
    layout: Layout<'a>,
    /// The cells that are part of some tree.
    live: Bits<'a>,
    /// The arcs that are part of some tree, in the order of the upward sweep.
    schedule: &'a [u32],
    factor_count: usize,
}

impl<'a> Forest<'a> {
    /// The bytes for a forest and then [`best`](Self::best) or [`partition`](Self::partition).
    pub fn bytes_for_best<S: Score>(order: u8, mask: &ArcMask) -> usize {
        Self::bytes::<S>(&Size::of(order, mask), 1)
    }

    /// The bytes for a forest and then any one decoder.
    pub fn bytes_for_marginals<S: Score>(order: u8, mask: &ArcMask) -> usize {
        Self::bytes::<S>(&Size::of(order, mask), 2)
    }

    /// A bound on [`bytes_for_best`](Self::bytes_for_best) where no word has more than `heads`.
    pub fn most_bytes_for_best<S: Score>(order: u8, words: usize, heads: usize) -> usize {
        Self::bytes::<S>(&Size::largest(order, words, heads), 1)
    }

    fn bytes<S: Score>(size: &Size, charts: usize) -> usize {
        let set = Bits::bytes(size.cells());
        let forest = size.layout_bytes() + set + arena::bytes::<u32>(size.arcs);
        let way_back = set + arena::bytes::<u16>(size.attached);
        let charts = arena::bytes::<S>(size.cells()).saturating_mul(charts);
        charts.saturating_add(forest).saturating_add(way_back)
    }

    /// Finds the trees of `mask`, and fails if there is none. `order` is 2 or 3.
    pub fn new(
        order: u8,
        mask: &ArcMask,
        arena: &mut Arena<'a>,
        hook: &mut Hook,
    ) -> Result<Self, ParseError> {
        let layout = Layout::new(order, mask, arena, hook)?;
        let schedule = arena.take::<u32>(layout.size.arcs)?;
        let mut live = Bits::empty(layout.size.cells(), arena)?;
        let mut scratch = arena.scope();
        let derivable = derivable(&layout, &mut scratch, hook)?;
        if !derivable.contains(layout.goal()) {
            return Err(ParseError::NoTree);
        }

        let (mut first_scheduled, mut factor_count) = (schedule.len(), 0usize);
        live.insert(layout.goal());
        sweep(&layout, Direction::Down, hook, |group, hook| {
            let mut derivations = 0;
            for (item, cell) in group.items() {
                if live.contains(cell) {
                    hook.poll()?;
                    for parts in group.derivations(item).filter(|&all| derivable.contains_all(all))
                    {
                        parts.into_iter().for_each(|part| live.insert(part));
                        derivations += 1;
                    }
                }
            }
            if group.kind == Kind::Attached && derivations > 0 {
                first_scheduled -= 1;
                schedule[first_scheduled] = group.arc_index as u32;
                factor_count = factor_count.saturating_add(derivations);
            }
            Ok(())
        })?;
        Ok(Self { layout, live, schedule: &schedule[first_scheduled..], factor_count })
    }

    /// Writes the best tree and returns its score.
    ///
    /// `score` is asked once for each factor, in rising order, so it can work ahead in blocks.
    pub fn best<S: Score>(
        &self,
        score: impl FnMut(usize, &mut Hook) -> Result<S, ParseError>,
        mut arena: Arena,
        heads: &mut [u16],
        hook: &mut Hook,
    ) -> Result<S, ParseError> {
        let size = &self.layout.size;
        let too_long = ParseError::TooLong { words: size.words, bound: heads.len() };
        let heads = heads.get_mut(..size.words).ok_or(too_long)?;
        let chart = arena.take::<S>(size.cells())?;
        // Splits are found again on the way down, but the factors' scores are gone by then.
        let siblings = arena.take::<u16>(size.attached)?;
        let total = self.inside(chart, score, hook, |group, item, cell, chart| {
            let choice = S::argmax(terms(group, item, chart));
            if group.kind == Kind::Attached {
                siblings[cell - size.first_attached()] = choice as u16;
            }
            sum(group.parts(item, choice), chart).settle()
        })?;

        let mut chosen = Bits::empty(size.cells(), &mut arena)?;
        chosen.insert(self.layout.goal());
        sweep(&self.layout, Direction::Down, hook, |group, _| {
            if let Some((item, cell)) = group.items().find(|&(_, cell)| chosen.contains(cell)) {
                let choice = if group.kind == Kind::Attached {
                    heads[usize::from(group.arc().dependent) - 1] = group.arc().head;
                    siblings[cell - size.first_attached()].into()
                } else {
                    S::argmax(terms(group, item, chart))
                };
                group.parts(item, choice).into_iter().for_each(|part| chosen.insert(part));
            }
            Ok(())
        })?;
        Ok(total)
    }

    /// The logarithm of the sum, over all trees, of the exponential of their score.
    pub fn partition<S: Score>(
        &self,
        score: impl FnMut(usize) -> S,
        mut arena: Arena,
        hook: &mut Hook,
    ) -> Result<S, ParseError> {
        self.sum_inside(arena.take(self.layout.size.cells())?, score, hook)
    }

    /// Hands `marginal` each factor's number and probability, as a [mass](Score), and returns the
    /// [`partition`](Self::partition). `score` is asked twice for each factor.
    pub fn marginals<S: Score>(
        &self,
        mut score: impl FnMut(usize) -> S,
        mut marginal: impl FnMut(usize, S),
        mut arena: Arena,
        hook: &mut Hook,
    ) -> Result<S, ParseError> {
        let chart = arena.take::<S>(self.layout.size.cells())?;
        let masses = arena.take::<S>(self.layout.size.cells())?;
        let partition = self.sum_inside(chart, &mut score, hook)?;
        masses.fill(S::ZERO);
        masses[self.layout.goal()] = S::ZERO.to_mass();

        let mut first = self.factor_count;
        sweep(&self.layout, Direction::Down, hook, |group, hook| {
            let factors = self.factors_of(group);
            first -= factors.clone().count();
            for (index, cell) in (first..).zip(factors.clone()) {
                (chart[cell], masses[cell]) = (score(index).bounded(), S::ZERO);
            }
            // Each item shares its mass among its derivations, in proportion to their weight.
            for (item, cell) in group.items() {
                if !(self.live.contains(cell) && masses[cell] > S::ZERO) {
                    continue;
                }
                hook.poll()?;
                let scale = masses[cell].ln_mass().minus(chart[cell]);
                for parts in group.derivations(item) {
                    let weight = sum(parts, chart);
                    if !weight.is_forbidden() {
                        let share = weight.plus_loosely(scale).to_mass();
                        parts
                            .into_iter()
                            .for_each(|part| masses[part] = masses[part].plus_mass(share));
                    }
                }
            }
            (first..).zip(factors).for_each(|(index, cell)| marginal(index, masses[cell]));
            Ok(())
        })?;
        Ok(partition)
    }

    fn sum_inside<S: Score>(
        &self,
        chart: &mut [S],
        mut score: impl FnMut(usize) -> S,
        hook: &mut Hook,
    ) -> Result<S, ParseError> {
        self.inside(
            chart,
            |index, _| Ok(score(index)),
            hook,
            |group, item, _, chart| {
                S::log_sum_exp(terms(group, item, chart).filter(|term| !term.is_forbidden()))
            },
        )
    }

    /// Fills the chart with what `reduce` makes of each live item, and returns the goal's score.
    fn inside<S: Score>(
        &self,
        chart: &mut [S],
        mut score: impl FnMut(usize, &mut Hook) -> Result<S, ParseError>,
        hook: &mut Hook,
        mut reduce: impl FnMut(&Group, usize, usize, &[S]) -> S,
    ) -> Result<S, ParseError> {
        chart.fill(S::FORBIDDEN);
        self.layout.bare_words().for_each(|cell| chart[cell] = S::ZERO);
        let mut index = 0;
        sweep(&self.layout, Direction::Up, hook, |group, hook| {
            // The cell of a dead factor keeps an old score, but a part beside it is forbidden.
            for cell in self.factors_of(group) {
                chart[cell] = score(index, hook)?.bounded();
                index += 1;
            }
            for (item, cell) in group.items().filter(|&(_, cell)| self.live.contains(cell)) {
                hook.poll()?;
                chart[cell] = reduce(group, item, cell, chart);
            }
            Ok(())
        })?;
        let total = chart[self.layout.goal()];
        if total.is_forbidden() { Err(ParseError::NoTree) } else { Ok(total) }
    }

    /// The cells of the live factors that a group's derivations read.
    fn factors_of<'b>(
        &'b self,
        group: &Group<'b>,
    ) -> impl Iterator<Item = usize> + Clone + use<'b> {
        let mut factors =
            (group.kind == Kind::Attached).then(|| ArcFactors::new(*group, &self.live));
        core::iter::from_fn(move || Some(factors.as_mut()?.next()?.1))
    }
}

/// The cells that can be built from surviving arcs, whether or not a tree needs them.
fn derivable<'a>(
    layout: &Layout,
    arena: &mut Arena<'a>,
    hook: &mut Hook,
) -> Result<Bits<'a>, ParseError> {
    let mut derivable = Bits::empty(layout.size.cells(), arena)?;
    let factors = layout.size.first_factor()..layout.size.cells();
    layout.bare_words().chain(factors).for_each(|cell| derivable.insert(cell));
    sweep(layout, Direction::Up, hook, |group, hook| {
        for (item, cell) in group.items() {
            hook.poll()?;
            if group.derivations(item).any(|parts| derivable.contains_all(parts)) {
                derivable.insert(cell);
            }
        }
        Ok(())
    })?;
    Ok(derivable)
}

/// The loose score of each derivation of an item.
#[inline]
fn terms<S: Score>(group: &Group, item: usize, chart: &[S]) -> impl Iterator<Item = S> + Clone {
    group.derivations(item).map(|parts| sum(parts, chart))
}

#[inline]
fn sum<S: Score>([first, second, third]: [usize; 3], chart: &[S]) -> S {
    chart[first].plus_loosely(chart[second]).plus_loosely(chart[third])
}
