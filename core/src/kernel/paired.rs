//! The product for processors without vectors, such as the Cortex-M0 and RV32.
//!
//! Two rows share each multiplication: `w × (a + 2¹⁶ b)` holds `w × a` in its low half and `w × b`
//! in its high half. Two such products still fit the halves, or eight in seven bits, and they are
//! then taken apart.

use core::iter::zip;

use super::{GROUP, Matrix, TILE, portable};

/// Makes a low half positive, so that it borrows nothing from the high one.
const OFFSET: i32 = 1 << 15;

/// An output's sums of whole words, which wrap, and of their high halves.
type Sums = [i32; 2];

pub fn multiply(matrix: &Matrix, mut input: &[[i8; GROUP]], mut output: &mut [i16]) {
    let (groups, outputs) = (matrix.groups, matrix.outputs);
    let mut next_row = || input.split_off(..groups).zip(output.split_off_mut(..outputs));
    // In seven bits, all but an odd last group are taken two at a time.
    let pairs = if matrix.has_seven_bits { groups / 2 } else { 0 };
    let offsets = ((2 * groups - 3 * pairs) as i32).wrapping_mul(OFFSET);
    while let Some((low, low_output)) = next_row() {
        // A last row without a partner stands in for it too, and that result is dropped.
        let (high, high_output) = next_row().unwrap_or((low, &mut []));
        let (mut low_output, mut high_output) = (low_output.iter_mut(), high_output.iter_mut());
        for tile in matrix.tiles() {
            let mut sums = [[0; 2]; TILE];
            let inputs = zip(low.as_chunks().0, high.as_chunks().0);
            for (weights, (low, high)) in zip(tile.weights.as_chunks().0, inputs).take(pairs) {
                add_two_blocks(weights, low, high, &mut sums);
            }
            for (weights, (low, high)) in zip(tile.weights, zip(low, high)).skip(2 * pairs) {
                add_block(weights, low, high, &mut sums);
            }
            for ((&[whole, high], &scale), output) in zip(zip(&sums, tile.scales), &mut low_output)
            {
                let low = whole.wrapping_sub(high << 16).wrapping_sub(offsets);
                *output = portable::rescale(low, scale);
                if let Some(output) = high_output.next() {
                    *output = portable::rescale(high, scale);
                }
            }
        }
    }
}

/// Out of line, it has all of the few registers to itself.
#[inline(never)]
fn add_block(
    weights: &[[i8; GROUP]; TILE],
    low: &[i8; GROUP],
    high: &[i8; GROUP],
    sums: &mut [Sums; TILE],
) {
    let pair = |index: usize| i32::from(low[index]) + (i32::from(high[index]) << 16);
    let inputs = [pair(0), pair(1), pair(2), pair(3)];
    for (weights, [whole, high]) in zip(weights, sums) {
        let product = |index: usize| i32::from(weights[index]) * inputs[index];
        let (first, second) = (product(0) + product(1) + OFFSET, product(2) + product(3) + OFFSET);
        *whole = whole.wrapping_add(first).wrapping_add(second);
        *high += (first >> 16) + (second >> 16);
    }
}

/// As [`add_block`] in seven bits, where 8 × 64 × 63 fits a half.
#[inline(never)]
fn add_two_blocks(
    weights: &[[[i8; GROUP]; TILE]; 2],
    low: &[[i8; GROUP]; 2],
    high: &[[i8; GROUP]; 2],
    sums: &mut [Sums; TILE],
) {
    let (low, high) = (low.as_flattened(), high.as_flattened());
    let pair = |index: usize| i32::from(low[index]) + (i32::from(high[index]) << 16);
    let inputs = [[pair(0), pair(1), pair(2), pair(3)], [pair(4), pair(5), pair(6), pair(7)]];
    for ((first, second), [whole, high]) in zip(zip(&weights[0], &weights[1]), sums) {
        let dot = |weights: &[i8; GROUP], inputs: &[i32; GROUP]| {
            let product = |index: usize| i32::from(weights[index]).wrapping_mul(inputs[index]);
            product(0).wrapping_add(product(1)).wrapping_add(product(2)).wrapping_add(product(3))
        };
        let sum = dot(first, &inputs[0]).wrapping_add(dot(second, &inputs[1])).wrapping_add(OFFSET);
        *whole = whole.wrapping_add(sum);
        *high += sum >> 16;
    }
}
