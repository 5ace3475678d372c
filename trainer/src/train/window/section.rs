//! The scorer's sections of a model file, in the layout of [`sprig_core::scorer::window`].

use anyhow::Result;
use rand::SeedableRng;
use sprig_core::format::Encoding;
use sprig_core::layers::{Kind, Layers, Lexicon};
use sprig_core::scorer::window::{Ensemble, ORDER_SECTIONS, SECTION, Shape};

use super::network::Network;
use crate::export::{LayerWriter, LexiconBuilder, Section};
use crate::train::layers::{Linear, Random, Tensor, add_scaled};

/// The largest stored value of the word table and of the tag table. The two enter one layer, so
/// they need one scale in int8, and on the way there they are rounded to 1/256.
const VECTOR_RANGE: f32 = 8.0;

/// The scorer's own section. `combiner` has the perceptron's weights and bias for each order.
pub fn ensemble(ensemble: &Ensemble, combiner: &[(Vec<f32>, Vec<f32>)]) -> Result<Section> {
    let mut writer = LayerWriter::default();
    writer.settings(ensemble)?;
    combiner.iter().try_for_each(|(weights, bias)| writer.linear(weights, bias, 1.0))?;
    Ok(writer.finish(SECTION))
}

pub fn write(network: &Network, lexicon: &LexiconBuilder) -> Result<Section> {
    let (shape, values) = (&network.shape, &network.values);
    let mut writer = LayerWriter::default();
    writer.settings(shape)?;
    writer.lexicon(lexicon)?;
    let gain = |table: Tensor| {
        VECTOR_RANGE / table.of(values).iter().fold(1e-3, |most: f32, value| most.max(value.abs()))
    };
    let gains = [network.words, network.tags].map(gain);
    for (table, gain) in [network.words, network.tags].into_iter().zip(gains) {
        let scaled: Vec<f32> = table.of(values).iter().map(|value| value * gain).collect();
        writer.rows(Kind::Embedding, &scaled, table.columns)?;
    }
    // Some columns of a layer over windows, which undo the gains.
    let over_windows = |weights: Tensor, first: usize, count: usize| -> Vec<f32> {
        let rows = weights.of(values).chunks_exact(weights.columns).enumerate();
        rows.flat_map(|(input, row)| {
            let gain = gains[input / network.words.columns % 2];
            row[first..][..count].iter().map(move |weight| weight / gain)
        })
        .collect()
    };
    if let Some(local) = &network.local {
        let width = shape.window_width();
        for node in 0..shape.nodes() {
            let weights = over_windows(local.projections, node * width, width);
            writer.linear(&weights, &vec![0.0; width], VECTOR_RANGE)?;
        }
        for table in &local.distances.tables {
            writer.rows(Kind::Table, table.of(values), width)?;
        }
    }
    if let Some(filters) = &network.convolution {
        let (Linear { weights, bias }, width) = (filters.lexical, shape.pooled_width());
        writer.linear(&over_windows(weights, 0, width), bias.of(values), VECTOR_RANGE)?;
        for table in &filters.distances.tables {
            writer.rows(Kind::Table, table.of(values), width)?;
        }
    }
    for layer in [network.second, network.output] {
        writer.linear(layer.weights.of(values), layer.bias.of(values), 1.0)?;
    }
    Ok(writer.finish(ORDER_SECTIONS[usize::from(shape.order) - 1]))
}

/// Reads a float section that the core has accepted. The network can score, but not learn: the
/// file holds its distance tables, and not what they were made from.
pub fn read(section: &Section) -> Result<(Network, Lexicon<'_>)> {
    let mut layers = Layers::new("window", Encoding::Float, &section.bytes);
    let shape: Shape = layers.settings()?;
    let lexicon = layers.lexicon()?;
    let mut tables = layers;
    let (words, tags) = (tables.take(Kind::Embedding)?.rows, tables.take(Kind::Embedding)?.rows);
    let mut network = Network::new(shape, words, tags, &mut Random::seed_from_u64(0));
    let values = &mut network.values;
    let mut next = |kind: Kind, rows: usize, columns: usize| -> Result<Vec<f32>> {
        let (floats, _) = layers.shaped(kind, rows, columns)?.data.as_chunks();
        Ok(floats.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
    };
    for table in [network.words, network.tags] {
        table.of_mut(values).copy_from_slice(&next(Kind::Embedding, table.rows, table.columns)?);
    }
    if let Some(local) = &network.local {
        let (width, inputs) = (shape.window_width(), local.projections.rows);
        let mut bias = vec![0.0; width];
        for node in 0..shape.nodes() {
            let stored = next(Kind::Linear, width, inputs)?;
            for (input, row) in stored.chunks_exact(width).take(inputs).enumerate() {
                local.projections.row_mut(values, input)[node * width..][..width]
                    .copy_from_slice(row);
            }
            add_scaled(&mut bias, &stored[inputs * width..], 1.0);
        }
        for table in &local.distances.tables {
            table.of_mut(values).copy_from_slice(&next(Kind::Table, table.rows, width)?);
        }
        for row in local.distances.tables[0].of_mut(values).chunks_exact_mut(width) {
            add_scaled(row, &bias, 1.0);
        }
    }
    let mut linears = Vec::new();
    if let Some(filters) = &network.convolution {
        let lexical = filters.lexical;
        linears.push((lexical, next(Kind::Linear, lexical.outputs(), lexical.inputs())?));
        for table in &filters.distances.tables {
            table.of_mut(values).copy_from_slice(&next(Kind::Table, table.rows, table.columns)?);
        }
    }
    for layer in [network.second, network.output] {
        linears.push((layer, next(Kind::Linear, layer.outputs(), layer.inputs())?));
    }
    for (layer, stored) in linears {
        let (weights, bias) = stored.split_at(stored.len() - layer.outputs());
        layer.weights.of_mut(values).copy_from_slice(weights);
        layer.bias.of_mut(values).copy_from_slice(bias);
    }
    Ok((network, lexicon))
}
