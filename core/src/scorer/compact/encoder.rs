//! Words to vectors in context.

use core::iter::zip;

use super::features::{FIRST_WORD_ROW, Features, ROOT_ROW, UNKNOWN_ROW};
use super::{LEAST_BLOCK, MAX_LAYERS, take_block};
use crate::arena::{Arena, bytes};
use crate::hook::{Hook, Stage};
use crate::kernel::{ROOM_BYTES, Room};
use crate::layers::{Arithmetic, Kind, Layer, Layers, Lexicon, MAX_NORM_WIDTH};
use crate::scorer::Job;
use crate::{ModelError, ParseError};

#[derive(Clone)]
pub struct Encoder<'a> {
    words: Lexicon<'a>,
    word_vectors: Layer<'a>,
    affixes: Lexicon<'a>,
    affix_vectors: Layer<'a>,
    input: Layer<'a>,
    /// Read again for each sentence, so that a model's size in RAM does not grow with its depth.
    context: Layers<'a>,
    context_layers: usize,
}

/// One context layer.
struct Context<'a> {
    taps: Layer<'a>,
    /// Left to right, then right to left. Each gives `z`, `f` and `o` for half of the channels.
    gates: [Layer<'a>; 2],
    output: Layer<'a>,
}

impl<'a> Context<'a> {
    fn read(layers: &mut Layers<'a>, width: usize) -> Result<Self, ModelError> {
        Ok(Self {
            taps: layers.shaped(Kind::Gains, 3, width)?,
            gates: [layers.linear(width, 3 * width / 2)?, layers.linear(width, 3 * width / 2)?],
            output: layers.linear(width, width)?,
        })
    }
}

/// The encoder's working memory.
struct Rows<'a, A: Arithmetic> {
    width: usize,
    /// The sum of the layers so far: a row for the root and for each word.
    residual: &'a mut [A::Wide],
    /// The input of a context layer's gates.
    convolved: &'a mut [A::Narrow],
    /// The input of a context layer's output.
    pooled: &'a mut [A::Narrow],
    /// Rows of [`Encoder::block_width`] values, for whatever step is running.
    block: &'a mut [A::Wide],
    block_rows: usize,
    state: &'a mut [A::Wide],
    room: &'a mut Room,
}

impl<'a> Encoder<'a> {
    pub fn open(layers: &mut Layers<'a>, context_layers: usize) -> Result<Self, ModelError> {
        let words = layers.lexicon()?;
        let word_vectors = layers.embedding()?;
        let affixes = layers.lexicon()?;
        let affix_vectors = layers.embedding()?;
        let input = layers.take(Kind::Linear)?;
        let width = input.rows;
        layers.check(
            word_vectors.rows == FIRST_WORD_ROW + words.keys()
                && affix_vectors.rows == affixes.keys()
                && input.columns == word_vectors.columns + affix_vectors.columns
                && input.columns.is_multiple_of(4)
                && input.columns <= 2 * MAX_NORM_WIDTH,
            "its embeddings do not fit",
        )?;
        layers.check(
            width.is_multiple_of(8) && width <= MAX_NORM_WIDTH && context_layers <= MAX_LAYERS,
            "its width or depth is out of range",
        )?;
        let context = *layers;
        for _ in 0..context_layers {
            Context::read(layers, width)?;
        }
        Ok(Self { words, word_vectors, affixes, affix_vectors, input, context, context_layers })
    }

    pub fn width(&self) -> usize {
        self.input.rows
    }

    /// Room for one direction's gates, or for a word's embeddings.
    fn block_width(&self) -> usize {
        (3 * self.width() / 2).max(self.input.columns)
    }

    pub fn scratch_bytes<A: Arithmetic>(&self, rows: usize) -> usize {
        bytes::<A::Wide>(rows * self.width())
            + bytes::<A::Narrow>(rows * self.width().max(self.input.columns))
            + bytes::<A::Wide>(self.width())
            + bytes::<A::Wide>(LEAST_BLOCK * self.block_width())
            + ROOM_BYTES
    }

    /// Fills `encoded` with a row for the root and for each word, as input for `reader`.
    #[inline(never)]
    pub fn encode<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        reader: &Layer,
        encoded: &mut [A::Narrow],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let (count, width) = (job.heads.len() + 1, self.width());
        let residual = arena.take(count * width)?;
        let inputs = arena.take(count * width.max(self.input.columns))?;
        let state = arena.take(width)?;
        let room = arena.take_one()?;
        let (block_rows, block) =
            take_block::<A>(&mut arena, count.max(LEAST_BLOCK), self.block_width())?;

        job.hook.enter(Stage::Features);
        let vector = &mut block[..self.input.columns];
        for (position, input) in (0..count).zip(inputs.chunks_exact_mut(vector.len())) {
            job.hook.poll()?;
            self.embed(math, position.checked_sub(1).map(|word| job.forms.get(word)), vector);
            math.narrow(&self.input, vector, input);
        }
        math.linear_in(room, &self.input, inputs, residual, job.hook)?;

        let convolved = &mut inputs[..count * width];
        let mut rows =
            Rows { width, residual, convolved, pooled: encoded, block, block_rows, state, room };
        let mut layers = self.context;
        for _ in 0..self.context_layers {
            let layer = Context::read(&mut layers, width).map_err(|_| ParseError::InvalidModel)?;
            job.hook.enter(Stage::Norm);
            rows.convolve(math, &layer, job.hook)?;
            job.hook.enter(Stage::Gates);
            rows.pool(math, &layer, job.hook)?;
            rows.add_output(math, &layer, job.hook)?;
        }
        job.hook.enter(Stage::Norm);
        for (row, encoded) in zip(residual.chunks_exact(width), encoded.chunks_exact_mut(width)) {
            job.hook.poll()?;
            math.normalize(row, state);
            math.narrow(reader, state, encoded);
        }
        Ok(())
    }

    /// A word's vector beside the sum of its affixes' vectors. The root has no form.
    #[inline(never)]
    fn embed<A: Arithmetic>(&self, math: A, form: Option<&str>, vector: &mut [A::Wide]) {
        bytemuck::fill_zeroes(vector);
        let (word, affixes) = vector.split_at_mut(self.word_vectors.columns);
        let Some(features) = form.map(Features::of) else {
            return math.embed(&self.word_vectors, ROOT_ROW, word);
        };
        let row = self.words.find(features.word).map_or(UNKNOWN_ROW, |at| FIRST_WORD_ROW + at);
        math.embed(&self.word_vectors, row, word);
        for row in features.affixes.iter().filter_map(|&key| self.affixes.find(key)) {
            math.embed(&self.affix_vectors, row, affixes);
        }
    }
}

impl<A: Arithmetic> Rows<'_, A> {
    /// Normalizes each row and weighs it with its neighbours. Beyond the ends lie zeros.
    fn convolve(&mut self, math: A, layer: &Context, hook: &mut Hook) -> Result<(), ParseError> {
        let (mut before, rest) = self.block.split_at_mut(self.width);
        let (mut here, rest) = rest.split_at_mut(self.width);
        let mut after = &mut rest[..self.width];
        let mut coming = self.residual.chunks_exact(self.width);
        let mut advance = |output: &mut [A::Wide]| match coming.next() {
            Some(row) => math.normalize(row, output),
            None => bytemuck::fill_zeroes(output),
        };
        bytemuck::fill_zeroes(before);
        advance(here);
        for convolved in self.convolved.chunks_exact_mut(self.width) {
            hook.poll()?;
            advance(after);
            math.convolve(&layer.taps, [before, here, after], self.state);
            math.narrow(&layer.gates[0], self.state, convolved);
            (before, here, after) = (here, after, before);
        }
        Ok(())
    }

    /// Runs the gates a block and a direction at a time, each into its half of the channels.
    fn pool(&mut self, math: A, layer: &Context, hook: &mut Hook) -> Result<(), ParseError> {
        let (width, half) = (self.width, self.width / 2);
        let count = self.residual.len() / width;
        let (state, shown) = self.state.split_at_mut(half);
        for (direction, gates) in layer.gates.iter().enumerate() {
            // The `step`th of `steps` in this direction.
            let order = |step, steps: usize| if direction == 0 { step } else { steps - 1 - step };
            bytemuck::fill_zeroes(state);
            let blocks = count.div_ceil(self.block_rows);
            for first in (0..blocks).map(|step| order(step, blocks) * self.block_rows) {
                let rows = self.block_rows.min(count - first);
                let block = &mut self.block[..rows * gates.rows];
                math.linear_in(self.room, gates, &self.convolved[first * width..], block, hook)?;
                for row in (0..rows).map(|step| order(step, rows)) {
                    hook.poll()?;
                    math.pool(&block[row * gates.rows..], state, shown);
                    let pooled = &mut self.pooled[(first + row) * width + direction * half..];
                    math.narrow(&layer.output, shown, pooled);
                }
            }
        }
        Ok(())
    }

    fn add_output(&mut self, math: A, layer: &Context, hook: &mut Hook) -> Result<(), ParseError> {
        let step = self.block_rows * self.width;
        for (pooled, residual) in zip(self.pooled.chunks(step), self.residual.chunks_mut(step)) {
            math.linear_in(self.room, &layer.output, pooled, self.block, hook)?;
            math.add(self.block, residual);
        }
        Ok(())
    }
}
