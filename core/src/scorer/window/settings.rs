//! What a window model's file says about its networks and how they combine.

use serde::{Deserialize, Serialize};

use crate::decode::Pruning;

/// The sizes of one order's network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// 1 scores arcs, 2 adds the sibling, and 3 the grandparent.
    pub order: u8,
    /// The words around each node, itself included. Odd.
    pub window: u8,
    /// The width of a word's or a tag's vector.
    pub embedding: u16,
    /// The width of the window's part of the first hidden layer.
    pub first_hidden: u16,
    pub second_hidden: u16,
    pub convolution: Convolution,
    /// The words that a filter sees. Odd.
    pub convolution_window: u8,
    pub filters: u16,
    /// The scores for each factor: one for each relation, or 1 in a model without labels.
    pub labels: u16,
}

impl Shape {
    /// The nodes of a factor: head, dependent, sibling, grandparent, as far as the order goes.
    pub const fn nodes(&self) -> usize {
        self.order as usize + 1
    }

    /// The windows' share of the first hidden layer: none if the convolution replaces them.
    pub const fn window_width(&self) -> usize {
        if self.convolution.replaces() { 0 } else { self.first_hidden as usize }
    }

    /// The convolution's share of the first hidden layer, which follows the windows'.
    pub const fn pooled_width(&self) -> usize {
        if matches!(self.convolution, Convolution::None) { 0 } else { self.filters as usize }
    }

    /// The whole first hidden layer.
    pub const fn first_width(&self) -> usize {
        self.window_width() + self.pooled_width()
    }
}

/// Whether the pooled vector replaces or joins the windows' layer, and how distances enter it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convolution {
    None,
    ReplaceAdd,
    #[serde(rename = "replace-mul")]
    ReplaceMultiply,
    ConcatenateAdd,
    #[serde(rename = "concatenate-mul")]
    ConcatenateMultiply,
}

impl Convolution {
    pub const fn replaces(self) -> bool {
        matches!(self, Self::ReplaceAdd | Self::ReplaceMultiply)
    }

    pub const fn multiplies(self) -> bool {
        matches!(self, Self::ReplaceMultiply | Self::ConcatenateMultiply)
    }
}

/// How the orders' scores make a factor's score, label by label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Combiner {
    /// The highest order alone.
    None,
    /// The sum of every order's output layer.
    Adding,
    /// The sum of one learned layer for each order, over both of its hidden layers.
    Perceptron,
}

/// How a model's networks parse together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ensemble {
    /// The highest order, which picks the decoder.
    pub order: u8,
    /// Has no effect at order 1.
    pub combiner: Combiner,
    /// Has no effect at order 1.
    pub pruning: Pruning,
    /// Chu-Liu-Edmonds in place of Eisner. Order 1 only.
    pub spanning: bool,
}

impl Ensemble {
    /// Whether the network of this order adds to a factor's score.
    pub const fn scores_with(&self, order: u8) -> bool {
        order == self.order || (order < self.order && !matches!(self.combiner, Combiner::None))
    }
}
