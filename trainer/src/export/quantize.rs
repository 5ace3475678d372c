//! Float layers to int8, one at a time and whatever the scorer.
//!
//! Each scale is rounded to its stored form first, and the weights are rounded against that, so a
//! coarse scale adds no error of its own.

use anyhow::{Result, bail};
use sprig_core::Model;
use sprig_core::format::Encoding;
use sprig_core::kernel::{GROUP, MULTIPLIER_BITS, TILE};
use sprig_core::layers::{EMBEDDING_BITS, GAIN_BITS, Kind, Layer, Layers, NARROW_BITS};

use super::{LayerWriter, assemble, disassemble};

/// 1 in Q8, the scale of every 16-bit activation.
pub(super) const ONE: f32 = 256.0;

/// The int8 model file for a float model.
pub fn quantize(model: &Model) -> Result<Vec<u8>> {
    quantize_with(model, None)
}

/// As [`quantize`], with a compact model's embeddings stored as another kind than it asks for.
pub fn quantize_with(model: &Model, embeddings: Option<Kind>) -> Result<Vec<u8>> {
    let (identity, mut sections) = disassemble(model);
    for section in &mut sections {
        if section.encoding == Encoding::Float as u8 {
            let mut layers = Layers::new("network", Encoding::Float, &section.bytes);
            let mut writer = LayerWriter::default();
            while !layers.is_empty() {
                let mut layer = layers.any()?;
                if matches!(layer.kind, Kind::Embedding | Kind::NibbleEmbedding) {
                    layer.kind = embeddings.unwrap_or(layer.kind);
                }
                let (parameter, data) = quantize_layer(&layer)?;
                writer.raw(layer.kind, layer.rows, layer.columns, parameter, &data)?;
            }
            section.bytes = writer.finish(&section.kind).bytes;
            section.encoding = Encoding::Int8 as u8;
        }
    }
    assemble(&identity, &sections)
}

/// A layer's parameter and data in int8.
fn quantize_layer(layer: &Layer) -> Result<(u32, Vec<u8>)> {
    let values = super::values(layer, Encoding::Float);
    let sixteen_bits = |one: f32| {
        let stored = values.iter().flat_map(|value| ((value * one).round() as i16).to_le_bytes());
        (0, stored.collect())
    };
    Ok(match layer.kind {
        Kind::Settings | Kind::Lexicon => (layer.parameter, layer.data.to_vec()),
        _ if values.iter().any(|value| !value.is_finite()) => {
            bail!("the model has weights that are not numbers: train it again")
        }
        Kind::Table => sixteen_bits(ONE),
        Kind::Gains => sixteen_bits(power(GAIN_BITS)),
        Kind::Embedding => embedding(&values, layer.columns),
        Kind::NibbleEmbedding => nibble_embedding(&values, layer.columns),
        Kind::Linear | Kind::SevenBitLinear => {
            linear(&values, layer.rows, f32::from_bits(layer.parameter), layer.kind.limit() as f32)
        }
    })
}

pub(super) fn power(bits: u32) -> f32 {
    (1 << bits) as f32
}

fn largest<'a>(values: impl IntoIterator<Item = &'a f32>) -> f32 {
    values.into_iter().fold(0.0, |largest, value| value.abs().max(largest))
}

fn byte(value: f32, step: f32, limit: f32) -> u8 {
    (value / step).round().clamp(-limit, limit) as i8 as u8
}

/// The step of an embedding's row whose scale is 1.
pub(super) fn embedding_unit(parameter: u32) -> f32 {
    parameter as f32 / (ONE * power(EMBEDDING_BITS))
}

/// The least parameter with which the greatest scale lets `steps` steps reach every value.
fn embedding_parameter(values: &[f32], steps: f32) -> u32 {
    let most = 65535.0 * 127.0 / steps;
    (largest(values) / (steps * 255.0 * embedding_unit(1))).ceil().clamp(1.0, most) as u32
}

/// The rows, and then each row's scale.
fn embedding(values: &[f32], columns: usize) -> (u32, Vec<u8>) {
    let parameter = embedding_parameter(values, 127.0);
    let unit = embedding_unit(parameter);
    let (mut data, mut scales) = (Vec::new(), Vec::new());
    for row in values.chunks(columns) {
        let scale = (largest(row) / (127.0 * unit)).ceil().clamp(1.0, 255.0);
        data.extend(row.iter().map(|&value| byte(value, scale * unit, 127.0)));
        scales.push(scale as u8);
    }
    data.extend(scales);
    (parameter, data)
}

/// With so few steps it pays to clip a row's largest values, so each row's scale is searched for.
fn nibble_embedding(values: &[f32], columns: usize) -> (u32, Vec<u8>) {
    let parameter = embedding_parameter(values, 7.0);
    let unit = embedding_unit(parameter);
    let (mut data, mut scales) = (Vec::new(), Vec::new());
    for row in values.chunks(columns) {
        let steps = |value: f32, scale: u8| {
            (value / (f32::from(scale) * unit)).round_ties_even().clamp(-8.0, 7.0)
        };
        let error = |scale: u8| -> f32 {
            row.iter()
                .map(|&value| (value - steps(value, scale) * f32::from(scale) * unit).powi(2))
                .sum()
        };
        let unclipped = ((largest(row) / (7.0 * unit)).ceil() as u8).max(1);
        let errors = (unclipped.div_ceil(2)..=unclipped).map(|scale| (error(scale), scale));
        let scale = errors
            .min_by(|left, right| left.0.total_cmp(&right.0))
            .map_or(unclipped, |best| best.1);
        let nibble = |value| steps(value, scale) as i8 as u8 & 15;
        let (low, high) = row.split_at(columns / 2);
        data.extend(low.iter().zip(high).map(|(&low, &high)| nibble(low) | nibble(high) << 4));
        scales.push(scale);
    }
    data.extend(scales);
    (parameter, data)
}

/// The step between a linear layer's weights where the multiplier is 1.
pub(super) fn weight_unit(narrowing: u16) -> f32 {
    let input_step = power(NARROW_BITS) / (ONE * f32::from(narrowing));
    1.0 / (input_step * ONE * power(MULTIPLIER_BITS))
}

/// The tiled weights, and then each output's multiplier and bias.
fn linear(values: &[f32], outputs: usize, input_range: f32, limit: f32) -> (u32, Vec<u8>) {
    let (weights, biases) = values.split_at(values.len() - outputs);
    let narrowing = ((limit * power(NARROW_BITS) / (ONE * input_range)) as u16).max(1);
    let unit = weight_unit(narrowing);

    let (tiles, groups) = (outputs.div_ceil(TILE), (weights.len() / outputs).div_ceil(GROUP));
    let mut tiled = vec![[[0; GROUP]; TILE]; tiles * groups];
    let mut scales = vec![[[0; 2]; 2]; tiles * TILE];
    for (output, bias) in biases.iter().enumerate() {
        let row = weights.iter().skip(output).step_by(outputs);
        let multiplier = ((largest(row.clone()) / (limit * unit)).ceil() as i16).max(1);
        for (input, &weight) in row.enumerate() {
            tiled[output / TILE * groups + input / GROUP][output % TILE][input % GROUP] =
                byte(weight, f32::from(multiplier) * unit, limit);
        }
        // Kernels round down, which half a step in the bias makes up for.
        scales[output] = [multiplier, (bias * ONE + 0.5).round() as i16].map(i16::to_le_bytes);
    }
    let parts = [tiled.as_flattened().as_flattened(), scales.as_flattened().as_flattened()];
    (narrowing.into(), parts.concat())
}
