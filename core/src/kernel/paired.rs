//! The product for processors without vectors, such as the Cortex-M0 and RV32.
//!
//! Two rows share each multiplication: `w × (a + 2¹⁶ b)` holds `w × a` in its low half and `w × b`
//! in its high half. Two such products still fit the halves, which are then taken apart.

use core::iter::zip;

use super::{GROUP, Matrix, TILE, portable};

/// Makes a low half positive, so that it borrows nothing from the high one.
const OFFSET: i32 = 1 << 15;

/// An output's sums of whole words, which wrap, and of their high halves.
type Sums = [i32; 2];

pub fn multiply(matrix: &Matrix, mut input: &[[i8; GROUP]], mut output: &mut [i16]) {
    let (groups, outputs) = (matrix.groups, matrix.outputs);
    let mut next_row = || input.split_off(..groups).zip(output.split_off_mut(..outputs));
    let offsets = (2 * groups as i32).wrapping_mul(OFFSET);
    while let Some((low, low_output)) = next_row() {
        // A last row without a partner stands in for it too, and that result is dropped.
        let (high, high_output) = next_row().unwrap_or((low, &mut []));
        let (mut low_output, mut high_output) = (low_output.iter_mut(), high_output.iter_mut());
        for tile in matrix.tiles() {
            let mut sums = [[0; 2]; TILE];
            for (weights, (low, high)) in zip(tile.weights, zip(low, high)) {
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
