//! Muon (Jordan and others 2024): a matrix steps as far in every direction of its momentum.

use std::iter::zip;

use crate::train::layers::{Matrix, Tensor, dot, multiply};

const MOMENTUM: f32 = 0.95;
/// The odd polynomial that each round applies to the singular values, which drives them towards 1.
const POLYNOMIAL: [f32; 3] = [3.4445, -4.7750, 2.0315];
const ROUNDS: usize = 5;
/// The root mean square of a step at a rate of 1. It is about Adam's, so that both share a rate.
const STEP: f32 = 0.2;

/// Adds `scale × gradient` to `momentum`, and replaces the gradient by the step for a rate of 1.
pub fn direct(tensor: &Tensor, gradient: &mut [f32], momentum: &mut [f32], scale: f32) {
    for (gradient, momentum) in zip(&mut *gradient, momentum) {
        *momentum = MOMENTUM * *momentum + scale * *gradient;
        *gradient = scale * *gradient + MOMENTUM * *momentum;
    }
    let norm = dot(gradient, gradient).sqrt().max(1e-12);
    gradient.iter_mut().for_each(|value| *value /= norm);
    orthogonalize(gradient, tensor.columns);
    let size = STEP * (tensor.rows.max(tensor.columns) as f32).sqrt();
    gradient.iter_mut().for_each(|value| *value *= size);
}

/// Newton and Schulz's iteration, on the shorter side of a matrix whose norm is at most 1.
fn orthogonalize(values: &mut [f32], columns: usize) {
    let (rows, [linear, cubic, quintic]) = (values.len() / columns, POLYNOMIAL);
    let side = rows.min(columns);
    let (mut gram, mut factor) = (vec![0.0; side * side], vec![0.0; side * side]);
    let mut next = vec![0.0; values.len()];
    for _ in 0..ROUNDS {
        let matrix = Matrix::new(values, columns);
        match rows <= columns {
            true => multiply(&mut gram, matrix, matrix.transposed(), false),
            false => multiply(&mut gram, matrix.transposed(), matrix, false),
        }
        multiply(&mut factor, Matrix::new(&gram, side), Matrix::new(&gram, side), false);
        zip(&mut factor, &gram)
            .for_each(|(square, gram)| *square = quintic * *square + cubic * gram);
        factor.iter_mut().step_by(side + 1).for_each(|diagonal| *diagonal += linear);
        match rows <= columns {
            true => multiply(&mut next, Matrix::new(&factor, side), matrix, false),
            false => multiply(&mut next, matrix, Matrix::new(&factor, side), false),
        }
        values.copy_from_slice(&next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unequal_directions_come_out_nearly_equal() {
        // Two orthogonal rows, one 30 times as long as the other, and the same as columns.
        let wide = [0.6, 0.0, 0.6, 0.02, 0.0, -0.02];
        let tall = [0.6, 0.02, 0.0, 0.0, 0.6, -0.02];
        for (before, columns) in [(wide, 3), (tall, 2)] {
            let mut after = before;
            orthogonalize(&mut after, columns);
            for (before, after) in zip(before, after).filter(|pair| pair.0 != 0.0) {
                assert!((0.45..0.9).contains(&(after * before.signum())), "{after}");
            }
        }
    }
}
