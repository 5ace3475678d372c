//! Each label's score for a sequence of factors.
//!
//! Every network reads ahead in the sequence and scores a whole block at once. Neighbours that a
//! lower order cannot tell apart share one of its rows.

use core::iter::{Peekable, zip};

use super::encoding::Encoding;
use super::{BLOCK, Shape};
use crate::ParseError;
use crate::arena::{Arena, bytes};
use crate::decode::{Factor, Score};
use crate::hook::Hook;
use crate::kernel::GROUP;
use crate::layers::{Arithmetic, Layer};

/// One network's part in a score.
#[derive(Clone, Copy)]
pub struct Member<'a, A: Arithmetic> {
    pub encoding: &'a Encoding<'a, A>,
    /// Reads both hidden layers, in place of the network's own output layer.
    pub combiner: Option<&'a Layer<'a>>,
}

/// A member's scored block, and its place in the sequence.
struct Queue<'a, A: Arithmetic, I: Iterator> {
    member: Member<'a, A>,
    ahead: Peekable<I>,
    scores: &'a mut [A::Wide],
    /// How many more factors each row of `scores` serves.
    uses: &'a mut [u32],
    row: usize,
}

/// The cells of [`Buffers`] that the widest member needs.
#[derive(Default)]
struct Widths {
    first: usize,
    second: usize,
    labels: usize,
    members: usize,
}

impl Widths {
    fn of<'a>(shapes: impl Iterator<Item = &'a Shape>) -> Self {
        shapes.fold(Self::default(), |widths, shape| Self {
            first: widths.first.max(shape.first_width().next_multiple_of(GROUP)),
            second: widths.second.max(usize::from(shape.second_hidden).next_multiple_of(GROUP)),
            labels: shape.labels.into(),
            members: widths.members + 1,
        })
    }
}

/// Working memory, which the members share.
struct Buffers<'a, A: Arithmetic> {
    /// One row. The others hold a block.
    first: &'a mut [A::Wide],
    second_input: &'a mut [A::Narrow],
    second: &'a mut [A::Wide],
    output_input: &'a mut [A::Narrow],
}

/// The summed scores of some members, factor after factor.
pub struct LabelScores<'a, A: Arithmetic, I: Iterator> {
    math: A,
    queues: heapless::Vec<Queue<'a, A, I>, 3>,
    buffers: Buffers<'a, A>,
    totals: &'a mut [A::Score],
}

/// The bytes that [`LabelScores::new`] takes for members of these shapes.
pub fn scratch_bytes<'a, A: Arithmetic>(shapes: impl Iterator<Item = &'a Shape>) -> usize {
    let Widths { first, second, labels, members } = Widths::of(shapes);
    members * (bytes::<A::Wide>(BLOCK * labels) + bytes::<u32>(BLOCK))
        + bytes::<A::Wide>(first)
        + bytes::<A::Narrow>(BLOCK * first)
        + bytes::<A::Wide>(BLOCK * second)
        + bytes::<A::Narrow>(BLOCK * (first + second))
        + bytes::<A::Score>(labels)
}

impl<'a, A: Arithmetic, I: Iterator<Item = Factor> + Clone> LabelScores<'a, A, I> {
    /// There are at most three `members`, and they have the same labels.
    pub fn new(
        math: A,
        members: &[Member<'a, A>],
        factors: I,
        arena: &mut Arena<'a>,
    ) -> Result<Self, ParseError> {
        let mut queues = heapless::Vec::new();
        for &member in members {
            let scores = arena.take(BLOCK * member.encoding.network.output.rows)?;
            let (ahead, uses) = (factors.clone().peekable(), arena.take(BLOCK)?);
            let queue = Queue { member, ahead, scores, uses, row: BLOCK };
            queues.push(queue).map_err(|_| ParseError::InvalidModel)?;
        }
        let Widths { first, second, labels, .. } =
            Widths::of(members.iter().map(|member| &member.encoding.network.shape));
        let buffers = Buffers {
            first: arena.take(first)?,
            second_input: arena.take(BLOCK * first)?,
            second: arena.take(BLOCK * second)?,
            output_input: arena.take(BLOCK * (first + second))?,
        };
        Ok(Self { math, queues, buffers, totals: arena.take(labels)? })
    }

    /// The scores of the next factor, which the sequence must have.
    pub fn next(&mut self, hook: &mut Hook) -> Result<&[A::Score], ParseError> {
        self.totals.fill(A::Score::ZERO);
        for queue in &mut self.queues {
            if queue.row == BLOCK {
                queue.refill(self.math, &mut self.buffers, hook)?;
            }
            let scores = &queue.scores[queue.row * self.totals.len()..];
            for (total, &score) in zip(&mut *self.totals, scores) {
                *total = total.plus_loosely(A::score(score));
            }
            queue.uses[queue.row] = queue.uses[queue.row].saturating_sub(1);
            queue.row += usize::from(queue.uses[queue.row] == 0);
        }
        Ok(self.totals)
    }
}

impl<A: Arithmetic, I: Iterator<Item = Factor>> Queue<'_, A, I> {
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

impl<A: Arithmetic> Member<'_, A> {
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
        math.linear(second, &buffers.second_input[..rows * second.stride()], hidden, hook)?;
        hook.poll()?;
        math.tanh(hidden);
        let input = &mut buffers.output_input[..rows * output.stride()];
        for (hidden, input) in zip(hidden.chunks(second.rows), input.chunks_mut(output.stride())) {
            math.narrow(output, hidden, &mut input[output.columns - second.rows..]);
        }
        math.linear(output, input, &mut scores[..rows * output.rows], hook)
    }
}
