//! The product in plain Rust, which defines the result.

use super::{GROUP, MULTIPLIER_BITS, Matrix};

pub fn multiply(matrix: &Matrix, input: &[[i8; GROUP]], output: &mut [i16]) {
    let rows = input.chunks_exact(matrix.groups).zip(output.chunks_exact_mut(matrix.outputs));
    for (input, output) in rows {
        for tile in matrix.tiles() {
            let outputs = output.iter_mut().skip(tile.first).zip(tile.scales);
            for (lane, (output, scale)) in outputs.enumerate() {
                let mut sum = 0;
                for (weights, input) in tile.weights.iter().zip(input) {
                    for (&weight, &input) in weights[lane].iter().zip(input) {
                        sum += i32::from(weight) * i32::from(input);
                    }
                }
                *output = rescale(sum, *scale);
            }
        }
    }
}

/// Brings a sum to Q8. The product wraps only for results 16 times beyond the i16 range.
#[inline(always)]
pub fn rescale(sum: i32, scale: [u8; 4]) -> i16 {
    let multiplier = i32::from(i16::from_le_bytes([scale[0], scale[1]]));
    let bias = i32::from(i16::from_le_bytes([scale[2], scale[3]]));
    ((sum.wrapping_mul(multiplier) >> MULTIPLIER_BITS) + bias).clamp(-32768, 32767) as i16
}
