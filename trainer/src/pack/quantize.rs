//! Float layers to int8, one at a time and whatever the scorer.
//!
//! Each scale is rounded to its stored form first, and the weights are rounded against that, so a
//! coarse scale adds no error of its own.

use anyhow::{Result, bail};
use sprig_core::Model;
use sprig_core::kernel::{GROUP, MULTIPLIER_BITS, TILE};
use sprig_core::layers::{EMBEDDING_BITS, GAIN_BITS, Kind, Layer, Layers, NARROW_BITS};
use sprig_core::model::Encoding;

use super::{LayerWriter, assemble, disassemble};

/// 1 in Q8, the scale of every 16-bit activation.
const ONE: f32 = 256.0;

/// The int8 model file for a float model.
pub fn quantize(model: &Model) -> Result<Vec<u8>> {
    let (identity, mut sections) = disassemble(model);
    for section in &mut sections {
        if section.required && section.encoding == Encoding::Float as u8 {
            let mut layers = Layers::new("network", Encoding::Float, &section.bytes);
            let mut writer = LayerWriter::default();
            while !layers.is_empty() {
                let layer = layers.any()?;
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
    let values: Vec<f32> =
        layer.data.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect();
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
        Kind::Linear => linear(&values, layer.rows, f32::from_bits(layer.parameter)),
    })
}

fn power(bits: u32) -> f32 {
    (1 << bits) as f32
}

fn largest<'a>(values: impl IntoIterator<Item = &'a f32>) -> f32 {
    values.into_iter().fold(0.0, |largest, value| value.abs().max(largest))
}

fn byte(value: f32, step: f32) -> u8 {
    (value / step).round().clamp(-127.0, 127.0) as i8 as u8
}

/// The rows, and then each row's step as a multiple of the layer's unit.
fn embedding(values: &[f32], columns: usize) -> (u32, Vec<u8>) {
    let least_unit = 1.0 / (ONE * power(EMBEDDING_BITS));
    let parameter = (largest(values) / (127.0 * 255.0 * least_unit)).ceil().clamp(1.0, 65535.0);
    let unit = parameter * least_unit;
    let (mut data, mut scales) = (Vec::new(), Vec::new());
    for row in values.chunks(columns) {
        let scale = (largest(row) / (127.0 * unit)).ceil().clamp(1.0, 255.0);
        data.extend(row.iter().map(|&value| byte(value, scale * unit)));
        scales.push(scale as u8);
    }
    data.extend(scales);
    (parameter as u32, data)
}

/// The tiled weights, and then each output's multiplier and bias.
fn linear(values: &[f32], outputs: usize, input_range: f32) -> (u32, Vec<u8>) {
    let (weights, biases) = values.split_at(values.len() - outputs);
    let narrowing = ((127.0 * power(NARROW_BITS) / (ONE * input_range)) as u16).max(1);
    let input_step = power(NARROW_BITS) / (ONE * f32::from(narrowing));
    // The step between weights when the multiplier is 1.
    let unit = 1.0 / (input_step * ONE * power(MULTIPLIER_BITS));

    let (tiles, groups) = (outputs.div_ceil(TILE), (weights.len() / outputs).div_ceil(GROUP));
    let mut tiled = vec![[[0; GROUP]; TILE]; tiles * groups];
    let mut scales = vec![[[0; 2]; 2]; tiles * TILE];
    for (output, bias) in biases.iter().enumerate() {
        let row = weights.iter().skip(output).step_by(outputs);
        let multiplier = ((largest(row.clone()) / (127.0 * unit)).ceil() as i16).max(1);
        for (input, &weight) in row.enumerate() {
            tiled[output / TILE * groups + input / GROUP][output % TILE][input % GROUP] =
                byte(weight, f32::from(multiplier) * unit);
        }
        // Kernels round down, which half a step in the bias makes up for.
        scales[output] = [multiplier, (bias * ONE + 0.5).round() as i16].map(i16::to_le_bytes);
    }
    let parts = [tiled.as_flattened().as_flattened(), scales.as_flattened().as_flattened()];
    (narrowing.into(), parts.concat())
}
