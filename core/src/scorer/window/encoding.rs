//! What a network computes once for a sentence, and the first hidden layer that it adds up to.

use core::iter::zip;

use super::features::{self, DUMMIES, row};
use super::network::Network;
use super::{BLOCK, Shape};
use crate::ParseError;
use crate::arena::Arena;
use crate::decode::Factor;
use crate::hook::Hook;
use crate::kernel::{self, GROUP};
use crate::layers::{Layer, Pooling, WindowLayers};
use crate::scorer::Job;

type Kept<'a, Wide> = ([&'a mut [Wide]; 2], &'a mut [u8]);

/// A sentence as one network sees it.
pub struct Encoding<'a, A: WindowLayers> {
    pub network: &'a Network<'a>,
    pub words: usize,
    /// Each node's projection of the window around each position and dummy.
    projected: &'a [A::Wide],
    /// The filters' response around each word.
    filtered: &'a [A::Wide],
    /// The distance row for each offset from `1 - words` to `words`, and then
    /// the absent node's for each word. Any node's rows for all the centres are a slice of this.
    distance_rows: &'a [u8],
}

impl<'a, A: WindowLayers> Encoding<'a, A> {
    /// What an encoding keeps: `projected`, `filtered` and `distance_rows`.
    fn take(
        shape: &Shape,
        words: usize,
        arena: &mut Arena<'a>,
    ) -> Result<Kept<'a, A::Wide>, ParseError> {
        let projected = arena.take(shape.nodes() * (words + 1 + DUMMIES) * shape.window_width())?;
        Ok(([projected, arena.take(words * shape.pooled_width())?], arena.take(3 * words)?))
    }

    /// The bytes that an encoding keeps.
    pub fn bytes(shape: &Shape, words: usize) -> usize {
        Arena::measure(|arena| Encoding::<A>::take(shape, words, arena).map(drop))
    }

    /// The further bytes that [`new`](Self::new) needs while it runs.
    pub fn scratch_bytes(shape: &Shape, words: usize) -> usize {
        Arena::measure(|arena| take_windows::<A>(shape, words, arena).map(drop))
    }

    pub fn new(
        math: A,
        network: &'a Network<'a>,
        job: &mut Job,
        arena: &mut Arena<'a>,
    ) -> Result<Self, ParseError> {
        let (shape, words) = (&network.shape, job.heads.len());
        let per_node = (words + 1 + DUMMIES) * shape.window_width();
        let ([projected, filtered], distance_rows) = Self::take(shape, words, arena)?;
        for (index, row) in distance_rows.iter_mut().enumerate() {
            let node = if index < 2 * words { words } else { words + 1 };
            *row = features::convolution_distance(index + 1, node, words) as u8;
        }

        let (vectors, input) = take_windows::<A>(shape, words, &mut arena.scope())?;
        embed(math, network, job, vectors)?;
        let mut windows =
            Windows { math, words, pair: 2 * usize::from(shape.embedding), vectors, input };
        for (linear, output) in zip(&network.projections, projected.chunks_mut(per_node.max(1))) {
            windows.project(linear, 0, output, job.hook)?;
        }
        if let Some(filters) = &network.filters {
            windows.project(filters, 1, filtered, job.hook)?;
        }
        Ok(Self { network, words, projected, filtered, distance_rows })
    }

    /// Writes a factor's first hidden layer.
    pub fn first_layer(
        &self,
        math: A,
        factor: Factor,
        hidden: &mut [A::Wide],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let (network, words) = (self.network, self.words);
        let (shape, nodes) = (&network.shape, features::nodes(factor, words));
        let (local, pooled) = hidden.split_at_mut(shape.window_width());

        bytemuck::fill_zeroes(local);
        for (index, node) in nodes[..shape.nodes()].iter().enumerate() {
            let row = index * (words + 1 + DUMMIES) + node;
            math.add(&self.projected[row * local.len()..], local);
        }
        for (table, row) in zip(&network.window_distances, features::window_distances(nodes, words))
        {
            math.add_row(table, row, local);
        }

        let first_row = |node| words.checked_sub(node).unwrap_or(2 * words);
        let pooling = Pooling {
            filtered: self.filtered,
            tables: &network.filter_distances,
            rows: nodes.map(|node| &self.distance_rows[first_row(node)..][..words]),
            multiplies: shape.convolution.multiplies(),
        };
        math.max_pool(&pooling, pooled, hook)?;
        math.tanh(hidden);
        Ok(())
    }
}

/// The place for each row's vectors, and for a block of the widest window that the network reads.
#[allow(clippy::type_complexity, reason = "it is a pair")]
fn take_windows<'a, A: WindowLayers>(
    shape: &Shape,
    words: usize,
    arena: &mut Arena<'a>,
) -> Result<(&'a mut [A::Wide], &'a mut [A::Narrow]), ParseError> {
    let local = if shape.window_width() > 0 { shape.window } else { 0 };
    let filtered = if shape.pooled_width() > 0 { shape.convolution_window } else { 0 };
    let pair = 2 * usize::from(shape.embedding);
    let inputs = (pair * usize::from(local.max(filtered))).next_multiple_of(GROUP);
    Ok((arena.take((row::SPECIAL + words) * pair)?, arena.take(BLOCK * inputs)?))
}

/// The word vector beside the tag vector, for each special row and then for each word.
fn embed<A: WindowLayers>(
    math: A,
    network: &Network,
    job: &mut Job,
    vectors: &mut [A::Wide],
) -> Result<(), ParseError> {
    let width = network.word_vectors.columns;
    bytemuck::fill_zeroes(vectors);
    for (index, pair) in vectors.chunks_exact_mut(2 * width).enumerate() {
        job.hook.poll()?;
        let rows = index.checked_sub(row::SPECIAL).map_or([index; 2], |word| {
            let entry = network.lexicon.find(features::word_key(job.forms.get(word)));
            let tag =
                Some(job.tags[word].into()).filter(|&tag| tag < job.rules.labels.tags.count());
            [entry, tag].map(|known| known.map_or(row::UNKNOWN, |known| row::SPECIAL + known))
        });
        let (word, tag) = pair.split_at_mut(width);
        math.embed(&network.word_vectors, rows[0], word);
        math.embed(&network.tag_vectors, rows[1], tag);
    }
    Ok(())
}

/// Applies linear layers to windows of a sentence's vectors.
struct Windows<'a, A: WindowLayers> {
    math: A,
    words: usize,
    /// The width of a word's and a tag's vector together.
    pair: usize,
    vectors: &'a [A::Wide],
    input: &'a mut [A::Narrow],
}

impl<A: WindowLayers> Windows<'_, A> {
    /// Fills `output` with a row for each node from `first` on.
    fn project(
        &mut self,
        linear: &Layer,
        first: usize,
        output: &mut [A::Wide],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let window = linear.columns / self.pair;
        for (first, output) in zip((first..).step_by(BLOCK), output.chunks_mut(BLOCK * linear.rows))
        {
            let input = &mut self.input[..output.len() / linear.rows * linear.stride()];
            for (node, input) in zip(first.., input.chunks_exact_mut(linear.stride())) {
                hook.poll()?;
                for (slot, input) in input.chunks_exact_mut(self.pair).take(window).enumerate() {
                    let row = features::slot_row(node, slot, window, self.words, |word| {
                        row::SPECIAL + word
                    });
                    self.math.narrow(linear, &self.vectors[row * self.pair..], input);
                }
            }
            self.math.linear(&mut kernel::scratch(), linear, input, output, hook)?;
        }
        Ok(())
    }
}
