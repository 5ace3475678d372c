//! Each label's score for a sequence of factors.
//!
//! Every network reads ahead in the sequence and scores a whole block at once. Neighbours that a
//! lower order cannot tell apart share one of its rows.

use core::iter::{Peekable, zip};

use super::encoding::Encoding;
use super::{BLOCK, Shape};
use crate::ParseError;
use crate::arena::Arena;
use crate::decode::{Factor, Score};
use crate::hook::Hook;
use crate::kernel::{self, GROUP};
use crate::layers::{Layer, WindowLayers};

/// One network's part in a score.
#[derive(Clone, Copy)]
pub struct Member<'a, A: WindowLayers> {
    pub encoding: &'a Encoding<'a, A>,
    /// Reads both hidden layers, in place of the network's own output layer.
    pub combiner: Option<&'a Layer<'a>>,
}

/// A member's scored block, and its place in the sequence.
struct Queue<'a, A: WindowLayers, I: Iterator> {
    member: Member<'a, A>,
    ahead: Peekable<I>,
    scores: &'a mut [A::Wide],
    /// How many more factors each row of `scores` serves.
    uses: &'a mut [u32],
    row: usize,
}

/// Working memory, which the members share.
struct Buffers<'a, A: WindowLayers> {
    /// One row. The others hold a block.
    first: &'a mut [A::Wide],
    second_input: &'a mut [A::Narrow],
    second: &'a mut [A::Wide],
    output_input: &'a mut [A::Narrow],
    totals: &'a mut [A::Score],
}

impl<'a, A: WindowLayers> Buffers<'a, A> {
    /// Takes what the widest of the `shapes` needs.
    fn take<'s>(
        shapes: impl Iterator<Item = &'s Shape>,
        arena: &mut Arena<'a>,
    ) -> Result<Self, ParseError> {
        let (mut first, mut second, mut labels) = (0, 0, 0);
        for shape in shapes {
            first = shape.first_width().next_multiple_of(GROUP).max(first);
            second = usize::from(shape.second_hidden).next_multiple_of(GROUP).max(second);
            labels = shape.labels.into();
        }
        Ok(Self {
            first: arena.take(first)?,
            second_input: arena.take(BLOCK * first)?,
            second: arena.take(BLOCK * second)?,
            output_input: arena.take(BLOCK * (first + second))?,
            totals: arena.take(labels)?,
        })
    }
}

/// The `scores` and the `uses` of a [`Queue`].
fn take_queue<'a, A: WindowLayers>(
    shape: &Shape,
    arena: &mut Arena<'a>,
) -> Result<(&'a mut [A::Wide], &'a mut [u32]), ParseError> {
    Ok((arena.take(BLOCK * usize::from(shape.labels))?, arena.take(BLOCK)?))
}

/// The summed scores of some members, factor after factor.
pub struct LabelScores<'a, A: WindowLayers, I: Iterator> {
    math: A,
    queues: heapless::Vec<Queue<'a, A, I>, 3>,
    buffers: Buffers<'a, A>,
}

/// The bytes that [`LabelScores::new`] takes for members of these shapes.
pub fn scratch_bytes<'a, A: WindowLayers>(
    shapes: impl Iterator<Item = &'a Shape> + Clone,
) -> usize {
    Arena::measure(|arena| {
        shapes.clone().try_for_each(|shape| take_queue::<A>(shape, arena).map(drop))?;
        Buffers::<A>::take(shapes, arena).map(drop)
    })
}

impl<'a, A: WindowLayers, I: Iterator<Item = Factor> + Clone> LabelScores<'a, A, I> {
    /// There are at most three `members`, and they have the same labels.
    pub fn new(
        math: A,
        members: &[Member<'a, A>],
        factors: I,
        arena: &mut Arena<'a>,
    ) -> Result<Self, ParseError> {
        let mut queues = heapless::Vec::new();
        for &member in members {
            let (scores, uses) = take_queue::<A>(&member.encoding.network.shape, arena)?;
            let queue =
                Queue { member, ahead: factors.clone().peekable(), scores, uses, row: BLOCK };
            queues.push(queue).map_err(|_| ParseError::InvalidModel)?;
        }
        let shapes = members.iter().map(|member| &member.encoding.network.shape);
        Ok(Self { math, queues, buffers: Buffers::take(shapes, arena)? })
    }

    /// The scores of the next factor, which the sequence must have.
    pub fn next(&mut self, hook: &mut Hook) -> Result<&[A::Score], ParseError> {
        self.buffers.totals.fill(A::Score::ZERO);
        for queue in &mut self.queues {
            if queue.row == BLOCK {
                queue.refill(self.math, &mut self.buffers, hook)?;
            }
            let scores = &queue.scores[queue.row * self.buffers.totals.len()..];
            for (total, &score) in zip(&mut *self.buffers.totals, scores) {
                *total = total.plus_loosely(A::score(score));
            }
            queue.uses[queue.row] = queue.uses[queue.row].saturating_sub(1);
            queue.row += usize::from(queue.uses[queue.row] == 0);
        }
        Ok(self.buffers.totals)
    }
}

impl<A: WindowLayers, I: Iterator<Item = Factor>> Queue<'_, A, I> {
    fn refill(
        &mut self,
        math: A,
        buffers: &mut Buffers<A>,
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let order = self.member.encoding.network.shape.order;
        let mut count = 0;
        while count < BLOCK
            && let Some(part) = self.ahead.next().map(|factor| factor.at_order(order))
        {
            self.uses[count] = 1;
            while self.ahead.next_if(|factor| factor.at_order(order) == part).is_some() {
                hook.poll()?;
                self.uses[count] += 1;
            }
            self.member.first_layer(math, part, count, buffers, hook)?;
            count += 1;
        }
        self.row = 0;
        self.member.upper_layers(math, count, buffers, self.scores, hook)
    }
}

impl<A: WindowLayers> Member<'_, A> {
    /// Puts a factor's first hidden layer into a row of the layers that read it.
    fn first_layer(
        &self,
        math: A,
        factor: Factor,
        row: usize,
        buffers: &mut Buffers<A>,
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        hook.poll()?;
        let second = &self.encoding.network.second;
        let hidden = &mut buffers.first[..second.columns];
        self.encoding.first_layer(math, factor, hidden, hook)?;
        math.narrow(second, hidden, &mut buffers.second_input[row * second.stride()..]);
        if let Some(combiner) = self.combiner {
            math.narrow(combiner, hidden, &mut buffers.output_input[row * combiner.stride()..]);
        }
        Ok(())
    }

    /// Takes `rows` first hidden layers to their scores.
    fn upper_layers(
        &self,
        math: A,
        rows: usize,
        buffers: &mut Buffers<A>,
        scores: &mut [A::Wide],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let network = self.encoding.network;
        let (second, output) = (&network.second, self.combiner.unwrap_or(&network.output));
        let hidden = &mut buffers.second[..rows * second.rows];
        math.linear(
            &mut kernel::scratch(),
            second,
            &buffers.second_input[..rows * second.stride()],
            hidden,
            hook,
        )?;
        hook.poll()?;
        math.tanh(hidden);
        let input = &mut buffers.output_input[..rows * output.stride()];
        for (hidden, input) in zip(hidden.chunks(second.rows), input.chunks_mut(output.stride())) {
            math.narrow(output, hidden, &mut input[output.columns - second.rows..]);
        }
        math.linear(&mut kernel::scratch(), output, input, &mut scores[..rows * output.rows], hook)
    }
}
