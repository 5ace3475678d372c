//! Chu-Liu-Edmonds: the best tree when arcs may cross, in quadratic time.
//!
//! Each node takes its best arc from outside. When those arcs close a cycle, it becomes a new node.
//! There are fewer than `2 × words` nodes, and each costs a few passes over the words.
//!
//! A node takes the root only when it has no other arc. That is the plain algorithm with an
//! infinite penalty on the root's arcs, so the tree has one of them if any tree does.

use bytemuck::{Pod, Zeroable};

use super::{ArcMask, Score, admit, prefix};
use crate::ParseError;
use crate::arena::{self, Arena};
use crate::hook::Hook;

/// A word, under its position, or a contracted cycle. Node 0 is the root.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// The row that holds the arcs into this node: that of one of its words.
    row: u16,
    /// The cycle that it is a member of, or 0.
    cycle: u16,
    /// The ends of its best arc from outside. `dependent` is 0 once a later arc displaces it.
    head: u16,
    dependent: u16,
}

struct Graph<'a, S> {
    width: usize,
    /// A row for each node, with the score of the best arc into it from each head. Once the node has
    /// chosen, that is the gain over its choice. Only the root's can be positive: under 2²⁹.
    scores: &'a mut [S],
    /// The word at which each of those arcs ends.
    dependents: &'a mut [u16],
    /// The outermost node that holds each word.
    outermost: &'a mut [u16],
    nodes: &'a mut [Node],
}

/// The bytes that [`best`] takes from its arena.
pub const fn best_bytes(words: usize) -> usize {
    arena::bytes::<u16>((words + 1) * (words + 1))
        + arena::bytes::<u16>(words + 1)
        + arena::bytes::<Node>(2 * words + 1)
}

/// [`Decoder::best`](super::Decoder::best) among all trees.
pub fn best<S: Score>(
    arcs: &mut [S],
    words: usize,
    mask: Option<&ArcMask>,
    arena: Arena,
    heads: &mut [u16],
    hook: &mut Hook,
) -> Result<S, ParseError> {
    let mut graph = Graph::new(admit(arcs, words, mask, hook)?, words, arena, hook)?;
    let heads = prefix(heads, words)?;
    let (mut node, mut last, mut rooted) = (1, words, false);
    // The gains of all choices add up to the score of the tree.
    let mut total = S::ZERO;
    while node <= last {
        hook.poll()?;
        let gain = graph.choose(node);
        let takes_root = graph.nodes[node].head == 0;
        if gain.is_forbidden() || (takes_root && rooted) {
            return Err(ParseError::NoTree);
        }
        rooted |= takes_root;
        total = total.plus_loosely(gain);
        if graph.closes_cycle(node) {
            last += 1;
            graph.contract(node, last, hook)?;
        }
        node += 1;
    }
    graph.expand(last, heads);
    Ok(total)
}

impl<'a, S: Score> Graph<'a, S> {
    fn new(
        scores: &'a mut [S],
        words: usize,
        mut arena: Arena<'a>,
        hook: &mut Hook,
    ) -> Result<Self, ParseError> {
        let width = words + 1;
        let dependents = arena.take(width * width)?;
        let outermost = arena.take(width)?;
        let nodes = arena.take(2 * words + 1)?;
        for word in 0..width {
            hook.poll()?;
            for earlier in 0..word {
                scores.swap(word * width + earlier, earlier * width + word);
            }
            dependents[word * width..][..width].fill(word as u16);
            outermost[word] = word as u16;
            nodes[word] = Node { row: word as u16, ..Node::zeroed() };
        }
        Ok(Self { width, scores, dependents, outermost, nodes })
    }

    fn row_start(&self, node: usize) -> usize {
        usize::from(self.nodes[node].row) * self.width
    }

    /// Gives a node its best arc, and returns that arc's score.
    fn choose(&mut self, node: usize) -> S {
        let start = self.row_start(node);
        let row = &mut self.scores[start..][..self.width];
        let from_word = 1 + S::argmax(row[1..].iter().copied());
        let head = if row[from_word].is_forbidden() { 0 } else { from_word };
        let chosen = row[head];
        row.iter_mut().for_each(|score| *score = score.minus(chosen));
        self.nodes[node].head = head as u16;
        self.nodes[node].dependent = self.dependents[start + head];
        chosen
    }

    /// The node from which a node's chosen arc comes.
    fn source(&self, node: usize) -> usize {
        usize::from(self.outermost[usize::from(self.nodes[node].head)])
    }

    /// Only earlier nodes have chosen, and they form no cycle, so this walk ends.
    fn closes_cycle(&self, node: usize) -> bool {
        let mut ancestor = self.source(node);
        while (1..node).contains(&ancestor) {
            ancestor = self.source(ancestor);
        }
        ancestor == node
    }

    /// Turns the cycle through `node` into the node `cycle`, which takes over its row.
    fn contract(&mut self, node: usize, cycle: usize, hook: &mut Hook) -> Result<(), ParseError> {
        let start = self.row_start(node);
        self.nodes[cycle] = Node { row: self.nodes[node].row, ..Node::zeroed() };
        self.nodes[node].cycle = cycle as u16;
        let mut member = self.source(node);
        while member != node {
            hook.poll()?;
            self.nodes[member].cycle = cycle as u16;
            for (kept, other) in (start..start + self.width).zip(self.row_start(member)..) {
                if self.scores[other] > self.scores[kept] {
                    self.scores[kept] = self.scores[other];
                    self.dependents[kept] = self.dependents[other];
                }
            }
            member = self.source(member);
        }
        for (outermost, score) in self.outermost.iter_mut().zip(&mut self.scores[start..]) {
            if self.nodes[usize::from(*outermost)].cycle != 0 {
                *outermost = cycle as u16;
                *score = S::FORBIDDEN;
            }
        }
        Ok(())
    }

    /// Undoes the contractions. An arc into a cycle displaces the choice of every node that it
    /// enters on the way to its dependent.
    fn expand(&mut self, last: usize, heads: &mut [u16]) {
        for node in (1..last + 1).rev() {
            let Node { head, dependent, .. } = self.nodes[node];
            let mut entered = usize::from(dependent);
            if entered != 0 {
                heads[entered - 1] = head;
                while entered != node {
                    self.nodes[entered].dependent = 0;
                    entered = usize::from(self.nodes[entered].cycle);
                }
            }
        }
    }
}
