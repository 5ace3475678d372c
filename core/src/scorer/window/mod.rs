//! The window scorer of Zhang, Zhao and Qin (2016): one network for each order, and a combiner.
//!
//! # An order's section
//!
//! The sections [`ORDER_SECTIONS`] each stand alone, so that a higher order can reuse a lower one.
//! A model has order 1, which prunes, and every order that [`Ensemble::scores_with`].
//! A linear layer is written as outputs × inputs, and has a bias.
//!
//! | layer | kind | shape |
//! |---|---|---|
//! | [`Shape`] | settings | |
//! | words | lexicon | [`word_key`](features::word_key) to an entry, counted from 0 |
//! | word vectors | embedding | ([`SPECIAL`](features::row::SPECIAL) + entries) × `embedding` |
//! | tag vectors | embedding | (`SPECIAL` + tags) × `embedding` |
//! | *unless the convolution replaces the windows:* | | |
//! | each node's projection | linear | `first_hidden` × (2 · `window` · `embedding`) |
//! | each distance's projection | table | 22 rows of `first_hidden` |
//! | *with a convolution:* | | |
//! | filters | linear | `filters` × (2 · `convolution_window` · `embedding`) |
//! | each node's distance projection | table | 30 rows of `filters` |
//! | *always:* | | |
//! | second layer | linear | `second_hidden` × [`first_width`](Shape::first_width) |
//! | output layer | linear | `labels` × `second_hidden` |
//!
//! Nodes come in the order of [`features::nodes`], and distances in that of
//! [`features::window_distances`]. A window's input is word, tag, word, tag… from left to right.
//! Distance vectors are stored already projected, with any bias added to one node's rows.
//!
//! ```text
//! local  = Σ projection[node](window of node) + Σ distance table[row]
//! v_l[c] = filters(window of c)                          for c in 1..=words
//! v_d[c] = Σ table[node][convolution_distance(c, node)]
//! pooled = max over c of (v_l[c] + v_d[c]) or of (v_l[c] · tanh(v_d[c]))
//! h1     = tanh([local, pooled])
//! h2     = tanh(second(h1))
//! scores = output(h2)
//! ```
//!
//! A layer that reads `h1` or `h2` has the input range 1. One that reads a window has the range
//! of the vectors.
//!
//! # The scorer's section
//!
//! [`SECTION`] holds the [`Ensemble`] as settings. With [`Combiner::Perceptron`] above order 1, one
//! linear layer follows for each order from 1 up: `labels` × (`first_width` + `second_hidden`),
//! over `[h1, h2]`, with that order's output layer folded in. Scale these together so that their
//! scores lie well inside ±128, where 16-bit scores end.
//!
//! Output `i` scores relation `i`. A model without labels has one output, and gives each word the
//! first relation that may stand under its head.

mod encoding;
pub mod features;
mod network;
mod parse;
mod probe;
mod scores;
mod settings;
mod stages;

pub use network::MAX_WIDTH;
pub use parse::Networks;
pub use settings::{Combiner, Convolution, Ensemble, Shape};

pub use crate::decode::{Factor, Pruning};

/// The section that makes a model a window model.
pub const SECTION: &str = super::sections::WINDOW[0];
/// The networks' sections, from order 1 up.
pub const ORDER_SECTIONS: &[&str] = super::sections::WINDOW.split_at(1).1;

/// The factors, or the windows, that go through a layer together.
const BLOCK: usize = 16;
