//! Words to vectors in context.

use core::iter::zip;

use super::features::{FIRST_WORD_ROW, Features, ROOT_ROW, UNKNOWN_ROW};
use super::graph::{Context, Embedder};
use super::reader::{Reader, Vectors};
use super::{Block, LEAST_BLOCK, MAX_LAYERS};
use crate::arena::Arena;
use crate::hook::{Hook, Stage};
use crate::layers::{Arithmetic, CompactLayers, Layer, Layers};
use crate::scorer::Job;
use crate::{ModelError, ParseError};

#[derive(Clone)]
pub struct Encoder<'a> {
    pub embedder: Embedder<Vectors<'a>, Layer<'a>>,
    /// Read again for each sentence, so that a model's size in RAM does not grow with its depth.
    context: Layers<'a>,
    pub depth: usize,
}

type StoredContext<'a> = Context<Layer<'a>, Layer<'a>>;

/// The encoder's working memory.
struct Activations<'a, A: Arithmetic> {
    width: usize,
    /// The sum of the layers so far: a row for the root and for each word.
    residual: &'a mut [A::Wide],
    /// The input of the first linear layer, and then of each context layer's gates.
    inputs: &'a mut [A::Narrow],
    state: &'a mut [A::Wide],
    /// Rows for one direction's gates, or for a word's embeddings.
    block: Block<'a, A>,
}

impl<'a> Encoder<'a> {
    pub fn open(reader: &mut Reader<'a>) -> Result<Self, ModelError> {
        let depth = reader.layers.settings::<u8>()?.into();
        reader.layers.check(depth <= MAX_LAYERS, "its depth is out of range")?;
        let (embedder, context) = (Embedder::build(reader)?, reader.layers);
        for layer in 0..depth {
            Context::build(reader, embedder.input.rows, layer)?;
        }
        Ok(Self { embedder, context, depth })
    }

    pub fn width(&self) -> usize {
        self.embedder.input.rows
    }

    fn take<'w, A: Arithmetic>(
        &self,
        words: usize,
        arena: &mut Arena<'w>,
    ) -> Result<Activations<'w, A>, ParseError> {
        let (count, width, embedded) = (words + 1, self.width(), self.embedder.input.columns);
        Ok(Activations {
            width,
            residual: arena.take(count * width)?,
            inputs: arena.take(count * width.max(embedded))?,
            state: arena.take(width)?,
            block: Block::take(arena, count.max(LEAST_BLOCK), embedded.max(3 * width / 2))?,
        })
    }

    pub fn scratch_bytes<A: Arithmetic>(&self, words: usize) -> usize {
        Arena::measure(|arena| self.take::<A>(words, arena).map(drop))
    }

    /// Fills `encoded` with a row for the root and for each word, as input for `head`.
    #[inline(never)]
    pub fn encode<A: CompactLayers>(
        &self,
        math: A,
        job: &mut Job,
        head: &Layer,
        encoded: &mut [A::Narrow],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let (words, width, first) = (job.heads.len(), self.width(), &self.embedder.input);
        let mut memory = self.take::<A>(words, &mut arena)?;

        job.hook.enter(Stage::Features);
        let vector = &mut memory.block.values[..first.columns];
        for (position, input) in (0..words + 1).zip(memory.inputs.chunks_exact_mut(vector.len())) {
            job.hook.poll()?;
            self.embed(math, position.checked_sub(1).map(|word| job.forms.get(word)), vector);
            math.narrow(first, vector, input);
        }
        math.linear(memory.block.kernel, first, memory.inputs, memory.residual, job.hook)?;

        let reader = &mut Reader::new(self.context);
        for depth in 0..self.depth {
            let layer = Context::build(reader, width, depth);
            let layer = layer.map_err(|_| ParseError::InvalidModel)?;
            job.hook.enter(Stage::Norm);
            memory.convolve(math, &layer, job.hook)?;
            job.hook.enter(Stage::Gates);
            // Until the last norm, `encoded` holds the input of each layer's output.
            memory.pool(math, &layer, encoded, job.hook)?;
            memory.add_output(math, &layer, encoded, job.hook)?;
        }
        job.hook.enter(Stage::Norm);
        for (row, encoded) in
            zip(memory.residual.chunks_exact(width), encoded.chunks_exact_mut(width))
        {
            job.hook.poll()?;
            math.normalize(row, memory.state);
            math.narrow(head, memory.state, encoded);
        }
        Ok(())
    }

    /// A word's vector beside the sum of its affixes' vectors. The root has no form.
    #[inline(never)]
    fn embed<A: Arithmetic>(&self, math: A, form: Option<&str>, vector: &mut [A::Wide]) {
        bytemuck::fill_zeroes(vector);
        let Embedder { words, affixes, .. } = &self.embedder;
        let (word, sum) = vector.split_at_mut(words.embedding.columns);
        let Some(features) = form.map(Features::of) else {
            return math.embed(&words.embedding, ROOT_ROW, word);
        };
        let row = words.lexicon.find(features.word).map_or(UNKNOWN_ROW, |at| FIRST_WORD_ROW + at);
        math.embed(&words.embedding, row, word);
        for row in features.affixes.iter().filter_map(|&key| affixes.lexicon.find(key)) {
            math.embed(&affixes.embedding, row, sum);
        }
    }
}

// Each step is kept out of line, so that their stack frames do not add up.
impl<A: CompactLayers> Activations<'_, A> {
    /// Normalizes each row and weighs it with its neighbours. Beyond the ends lie zeros.
    #[inline(never)]
    fn convolve(
        &mut self,
        math: A,
        layer: &StoredContext,
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let (mut before, rest) = self.block.values.split_at_mut(self.width);
        let (mut here, rest) = rest.split_at_mut(self.width);
        let mut after = &mut rest[..self.width];
        let mut coming = self.residual.chunks_exact(self.width);
        let mut advance = |output: &mut [A::Wide]| match coming.next() {
            Some(row) => math.normalize(row, output),
            None => bytemuck::fill_zeroes(output),
        };
        bytemuck::fill_zeroes(before);
        advance(here);
        for convolved in self.inputs[..self.residual.len()].chunks_exact_mut(self.width) {
            hook.poll()?;
            advance(after);
            math.convolve(&layer.taps, [before, here, after], self.state);
            math.narrow(&layer.gates[0], self.state, convolved);
            (before, here, after) = (here, after, before);
        }
        Ok(())
    }

    /// Runs the gates a block and a direction at a time, each into its half of the channels.
    #[inline(never)]
    fn pool(
        &mut self,
        math: A,
        layer: &StoredContext,
        pooled: &mut [A::Narrow],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let (width, half) = (self.width, self.width / 2);
        let count = self.residual.len() / width;
        let (state, output) = self.state.split_at_mut(half);
        for (direction, gates) in layer.gates.iter().enumerate() {
            // The `step`th of `steps` in this direction.
            let order = |step, steps: usize| if direction == 0 { step } else { steps - 1 - step };
            bytemuck::fill_zeroes(state);
            let blocks = count.div_ceil(self.block.rows);
            for first in (0..blocks).map(|step| order(step, blocks) * self.block.rows) {
                let rows = self.block.rows.min(count - first);
                let block = &mut self.block.values[..rows * gates.rows];
                math.linear(self.block.kernel, gates, &self.inputs[first * width..], block, hook)?;
                for row in (0..rows).map(|step| order(step, rows)) {
                    hook.poll()?;
                    math.pool(&block[row * gates.rows..], state, output);
                    let pooled = &mut pooled[(first + row) * width + direction * half..];
                    math.narrow(&layer.output, output, pooled);
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn add_output(
        &mut self,
        math: A,
        layer: &StoredContext,
        pooled: &[A::Narrow],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let step = self.block.rows * self.width;
        for (pooled, residual) in zip(pooled.chunks(step), self.residual.chunks_mut(step)) {
            math.linear(self.block.kernel, &layer.output, pooled, self.block.values, hook)?;
            math.add(self.block.values, residual);
        }
        Ok(())
    }
}
