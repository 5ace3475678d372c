//! The layers that networks are made of, and the two ways to compute them.
//!
//! A scorer is wired once, over [`Arithmetic`]. [`Fixed`] is the product, and `Float` is the plain
//! reference.

mod fixed;
#[cfg(feature = "float")]
mod float;
mod lanes;
mod lexicon;
mod pooling;
mod stored;
mod tables;

use bytemuck::Pod;

pub use fixed::{EMBEDDING_BITS, Fixed, GAIN_BITS, NARROW_BITS};
#[cfg(feature = "float")]
pub use float::Float;
pub use lexicon::{Key, Lexicon};
pub use pooling::Pooling;
pub use stored::{Kind, Layer, Layers};

use crate::ParseError;
use crate::decode::Score;
use crate::hook::Hook;
use crate::kernel::Room;

/// The widest row that [`Arithmetic::normalize`] takes, so that its 32-bit sum cannot overflow.
pub const MAX_NORM_WIDTH: usize = 512;

/// What the norm adds to the mean square, as a fraction of 1.
pub const NORM_EPSILON_INVERSE: u16 = 256;

/// The columns of an embedding that [`Arithmetic::gather`] reads. They share one int8 scale.
pub const GATHER_COLUMNS: usize = 64;

/// Whole layers on rows. Where slices differ in length, the shortest counts.
pub trait Arithmetic: Copy {
    /// The input of a linear layer: an i8 on that layer's scale.
    type Narrow: Pod;
    /// Every other activation: an i16 in Q8.
    type Wide: Pod + PartialOrd;
    /// What decoders add up: an i32 in Q8.
    type Score: Score;

    /// Adds a row of a [`Kind::Embedding`] or a [`Kind::NibbleEmbedding`] to `sum`.
    fn embed(self, embedding: &Layer, row: usize, sum: &mut [Self::Wide]);

    /// Sums single values of a [`Kind::Embedding`], which are numbered row after row.
    fn gather(self, embedding: &Layer, slots: impl Iterator<Item = u32>) -> Self::Score;

    /// Adds a row of a [`Kind::Table`] to `sum`.
    fn add_row(self, table: &Layer, row: usize, sum: &mut [Self::Wide]);

    /// Adds `values` to `sum`.
    fn add(self, values: &[Self::Wide], sum: &mut [Self::Wide]);

    /// Brings `values` to the input scale of a [`Kind::Linear`].
    fn narrow(self, linear: &Layer, values: &[Self::Wide], input: &mut [Self::Narrow]);

    /// Applies a [`Kind::Linear`] to each row of `input`. Rows lie [`Layer::stride`] apart.
    fn linear(
        self,
        linear: &Layer,
        input: &[Self::Narrow],
        output: &mut [Self::Wide],
        hook: &mut Hook,
    ) -> Result<(), ParseError>;

    /// As [`linear`](Self::linear), with the kernel's room from the workspace and not the stack.
    fn linear_in(
        self,
        _room: &mut Room,
        linear: &Layer,
        input: &[Self::Narrow],
        output: &mut [Self::Wide],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        self.linear(linear, input, output, hook)
    }

    fn relu(self, values: &mut [Self::Wide]);

    fn tanh(self, values: &mut [Self::Wide]);

    /// Divides a row by its root mean square.
    fn normalize(self, row: &[Self::Wide], output: &mut [Self::Wide]);

    /// Weighs three neighbouring rows, channel by channel, by the rows of a [`Kind::Gains`].
    fn convolve(self, taps: &Layer, rows: [&[Self::Wide]; 3], output: &mut [Self::Wide]);

    /// One step of gated pooling. With `gates` as `z`, `f` and `o`, each as long as `state`:
    /// `state = σ(f)·state + (1 − σ(f))·z`, and `output = state · relu(o)`.
    fn pool(self, gates: &[Self::Wide], state: &mut [Self::Wide], output: &mut [Self::Wide]);

    /// Scores one head's arcs as `weights · relu(head + dependent + distances[row])`, for each row
    /// of `dependents`. `weights` is a [`Kind::Gains`], and `distances` a [`Kind::Table`].
    fn score_arcs(
        self,
        weights: &Layer,
        head: &[Self::Wide],
        dependents: &[Self::Wide],
        distances: &Layer,
        row: impl Fn(usize) -> usize,
        scores: &mut [Self::Score],
    );

    /// Each channel's greatest value over a sentence, after the distances have entered it.
    fn max_pool(
        self,
        pooling: &Pooling<Self::Wide>,
        pooled: &mut [Self::Wide],
        hook: &mut Hook,
    ) -> Result<(), ParseError>;

    /// The same value as a score.
    fn score(value: Self::Wide) -> Self::Score;
}

/// The index of the greatest of the allowed values. Of equal ones the first wins.
pub fn best<T: PartialOrd + Copy>(values: &[T], allowed: impl Fn(usize) -> bool) -> usize {
    if let Some(&first) = values.first().filter(|_| crate::kernel::HAS_VECTORS) {
        // The greatest of all is found without a branch, and is almost always allowed.
        let top = values.iter().fold(first, |top, &value| if value > top { value } else { top });
        if let Some(index) = values.iter().position(|&value| value == top).filter(|&it| allowed(it))
        {
            return index;
        }
    }
    let mut best: Option<(usize, &T)> = None;
    for (index, value) in values.iter().enumerate() {
        if best.is_none_or(|(_, best)| value > best) && allowed(index) {
            best = Some((index, value));
        }
    }
    best.map_or(0, |(index, _)| index)
}
