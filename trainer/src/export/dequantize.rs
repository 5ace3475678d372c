//! A stored layer's values in float, whichever way it is stored.

use sprig_core::format::Encoding;
use sprig_core::kernel::{GROUP, TILE};
use sprig_core::layers::{GAIN_BITS, Kind, Layer};

use super::quantize::{ONE, embedding_unit, power, weight_unit};

/// The values in the order in which [`super::LayerWriter`] takes them: rows one after another, or a
/// linear layer's weights and then its biases.
pub fn values(layer: &Layer, encoding: Encoding) -> Vec<f32> {
    let sixteen_bits = |one: f32| {
        let (values, _) = layer.data.as_chunks();
        values.iter().map(|&value| f32::from(i16::from_le_bytes(value)) / one).collect()
    };
    match layer.kind {
        Kind::Settings | Kind::Lexicon => Vec::new(),
        _ if encoding == Encoding::Float => {
            layer.data.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()
        }
        Kind::Table => sixteen_bits(ONE),
        Kind::Gains => sixteen_bits(power(GAIN_BITS)),
        Kind::Embedding | Kind::NibbleEmbedding => embedding(layer),
        Kind::Linear | Kind::SevenBitLinear => linear(layer),
    }
}

fn embedding(layer: &Layer) -> Vec<f32> {
    let (rows, scales) = layer.data.split_at(layer.data.len() - layer.rows);
    let mut values = Vec::new();
    for (row, &scale) in rows.chunks(rows.len() / layer.rows).zip(scales) {
        let step = f32::from(scale) * embedding_unit(layer.parameter);
        let value = |byte: i8| f32::from(byte) * step;
        if layer.kind == Kind::NibbleEmbedding {
            values.extend(row.iter().map(|&pair| value((pair << 4) as i8 >> 4)));
            values.extend(row.iter().map(|&pair| value(pair as i8 >> 4)));
        } else {
            values.extend(row.iter().map(|&byte| value(byte as i8)));
        }
    }
    values
}

fn linear(layer: &Layer) -> Vec<f32> {
    let (outputs, groups) = (layer.rows, layer.columns.div_ceil(GROUP));
    let (blocks, _) = layer.data.as_chunks::<GROUP>();
    let (tiled, scales) = blocks.split_at(outputs.next_multiple_of(TILE) * groups);
    let field = |output: usize, at: usize| {
        f32::from(i16::from_le_bytes([scales[output][at], scales[output][at + 1]]))
    };
    let unit = weight_unit(layer.parameter as u16);
    let weights = (0..layer.columns * outputs).map(|index| {
        let (input, output) = (index / outputs, index % outputs);
        let group = tiled[(output / TILE * groups + input / GROUP) * TILE + output % TILE];
        f32::from(group[input % GROUP] as i8) * field(output, 0) * unit
    });
    weights.chain((0..outputs).map(|output| (field(output, 2) - 0.5) / ONE)).collect()
}
