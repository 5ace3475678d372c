//! What a chart computes. One recurrence gives the best tree or the sum over all trees.

use core::marker::PhantomData;

use super::Score;

/// How the parts of a tree combine, and how its alternatives do.
pub trait Semiring {
    type Value: Copy;
    /// The value of an empty span.
    const ONE: Self::Value;

    /// Joins two parts.
    fn times(first: Self::Value, second: Self::Value) -> Self::Value;

    /// Reduces the alternatives `first[i] × second[i]`.
    fn dot(first: &[Self::Value], second: &[Self::Value]) -> Self::Value;
}

/// A semiring that sums, so that a reverse sweep can hand a span's probability to its parts.
pub trait Summing: Semiring {
    const NO_MASS: Self::Value;
    const ALL_MASS: Self::Value;

    fn add_masses(first: Self::Value, second: Self::Value) -> Self::Value;

    /// `mass / total` for a span, or `None` if it has no mass to hand on.
    fn share(mass: Self::Value, total: impl FnOnce() -> Self::Value) -> Option<Self::Value>;

    /// The mass of one alternative: `share × first × second`.
    fn mass(share: Self::Value, first: Self::Value, second: Self::Value) -> Self::Value;
}

/// The loose sums of two slices, element by element.
#[inline]
pub fn sums<S: Score>(first: &[S], second: &[S]) -> impl Iterator<Item = S> + Clone {
    first.iter().zip(second).map(|(first, second)| first.plus_loosely(*second))
}

/// The score of the best tree.
pub struct Best<S>(PhantomData<S>);

impl<S: Score> Semiring for Best<S> {
    type Value = S;
    const ONE: S = S::ZERO;

    #[inline]
    fn times(first: S, second: S) -> S {
        first.plus(second)
    }

    #[inline]
    fn dot(first: &[S], second: &[S]) -> S {
        S::max_of(sums(first, second))
    }
}

/// The logarithm of the sum over all trees.
pub struct LogSum<S>(PhantomData<S>);

impl<S: Score> Semiring for LogSum<S> {
    type Value = S;
    const ONE: S = S::ZERO;

    #[inline]
    fn times(first: S, second: S) -> S {
        first.plus(second)
    }

    fn dot(first: &[S], second: &[S]) -> S {
        S::log_sum_exp(sums(first, second))
    }
}

impl<S: Score> Summing for LogSum<S> {
    const NO_MASS: S = S::ZERO;
    const ALL_MASS: S = S::CERTAIN;

    #[inline]
    fn add_masses(first: S, second: S) -> S {
        first.plus_mass(second)
    }

    #[inline]
    fn share(mass: S, total: impl FnOnce() -> S) -> Option<S> {
        (mass > S::ZERO).then(|| mass.ln_mass().minus(total()))
    }

    #[inline]
    fn mass(share: S, first: S, second: S) -> S {
        share.plus_loosely(first).plus_loosely(second).to_mass()
    }
}
