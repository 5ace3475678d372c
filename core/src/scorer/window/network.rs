//! One order's layers, checked against its shape.

use super::features::{CONVOLUTION_DISTANCES, WINDOW_DISTANCES, row};
use super::{Convolution, Shape};
use crate::ModelError;
use crate::format::Labels;
use crate::layers::{Kind, Layer, Layers, Lexicon};

/// The widest vector or layer. It keeps workspace sizes within 32 bits.
pub const MAX_WIDTH: usize = 2048;

/// A network whose layers fit each other.
pub struct Network<'a> {
    pub shape: Shape,
    pub lexicon: Lexicon<'a>,
    pub word_vectors: Layer<'a>,
    pub tag_vectors: Layer<'a>,
    /// One for each node. None if the convolution replaces the windows.
    pub projections: heapless::Vec<Layer<'a>, 4>,
    pub window_distances: heapless::Vec<Layer<'a>, 3>,
    pub filters: Option<Layer<'a>>,
    /// One for each node, if there are filters.
    pub filter_distances: heapless::Vec<Layer<'a>, 4>,
    pub second: Layer<'a>,
    pub output: Layer<'a>,
}

impl<'a> Network<'a> {
    /// Reads the section of `order`.
    pub fn read(mut layers: Layers<'a>, order: u8, names: &Labels) -> Result<Self, ModelError> {
        let layers = &mut layers;
        let shape: Shape = layers.settings()?;
        layers.check(shape.order == order, "it holds another order")?;
        let labels = usize::from(shape.labels);
        layers.check(labels == 1 || labels == names.relations.count(), "its labels do not fit")?;
        let (embedding, second_width) = (shape.embedding.into(), shape.second_hidden.into());
        let widths = [embedding, shape.first_width(), second_width];
        let in_range = widths.iter().all(|width| (1..=MAX_WIDTH).contains(width));
        layers.check(in_range, "a width is out of range")?;

        let lexicon = layers.lexicon()?;
        let word_vectors =
            layers.shaped(Kind::Embedding, row::SPECIAL + lexicon.keys(), embedding)?;
        let tag_vectors =
            layers.shaped(Kind::Embedding, row::SPECIAL + names.tags.count(), embedding)?;
        let over_window = |layers: &mut Layers<'a>, window: u8, outputs| {
            layers.check(window % 2 == 1, "a window is even")?;
            layers.linear(2 * usize::from(window) * embedding, outputs)
        };

        let (nodes, width) = (shape.nodes(), shape.window_width());
        let windows = if shape.convolution.replaces() { 0 } else { nodes };
        let projections = repeat(windows, || over_window(layers, shape.window, width))?;
        let window_distances = repeat(windows.saturating_sub(1), || {
            layers.shaped(Kind::Table, WINDOW_DISTANCES, width)
        })?;

        let (convolves, width) = (shape.convolution != Convolution::None, shape.pooled_width());
        let filters =
            convolves.then(|| over_window(layers, shape.convolution_window, width)).transpose()?;
        let filter_distances = repeat(if convolves { nodes } else { 0 }, || {
            layers.shaped(Kind::Table, CONVOLUTION_DISTANCES, width)
        })?;

        let second = layers.linear(shape.first_width(), second_width)?;
        let output = layers.linear(second_width, labels)?;
        layers.check(layers.is_empty(), "it has layers to spare")?;
        Ok(Self {
            shape,
            lexicon,
            word_vectors,
            tag_vectors,
            projections,
            window_distances,
            filters,
            filter_distances,
            second,
            output,
        })
    }
}

fn repeat<'a, const MOST: usize>(
    count: usize,
    mut next: impl FnMut() -> Result<Layer<'a>, ModelError>,
) -> Result<heapless::Vec<Layer<'a>, MOST>, ModelError> {
    (0..count.min(MOST)).map(|_| next()).collect()
}
