//! Element-wise steps, written so that the compiler vectorizes them.

/// Runs `work` with the processor's widest vectors.
///
/// Only inlined code gains, so mark the closure, and what it calls, `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// `sum += factor × values`
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], values: &[f32], factor: f32) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

/// Applies `function` to each value, 16 at a time, which suits rows of a few vectors.
#[inline(always)]
pub fn in_lanes(values: &mut [f32], function: impl Fn(f32) -> f32) {
    let (chunks, rest) = values.as_chunks_mut::<16>();
    for chunk in chunks {
        let mut lanes = *chunk;
        for lane in &mut lanes {
            *lane = function(*lane);
        }
        // This keeps the compiler from vectorizing across the chunks instead.
        *std::hint::black_box(chunk) = lanes;
    }
    rest.iter_mut().for_each(|value| *value = function(*value));
}

/// The dot product, summed in lanes because the compiler may not reorder a float sum.
#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let (left_chunks, left_rest) = left.as_chunks::<16>();
    let (right_chunks, right_rest) = right.as_chunks::<16>();
    let mut lanes = [0.0; 16];
    for (left, right) in left_chunks.iter().zip(right_chunks) {
        for lane in 0..16 {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    let rest: f32 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
    let halves: [f32; 8] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    let quarters: [f32; 4] = std::array::from_fn(|lane| halves[lane] + halves[lane + 4]);
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]) + rest
}

/// `e^x` without a library call. The argument is clamped to ±60, so no result is subnormal.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the mantissa's low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = x.clamp(-60.0, 60.0) * std::f32::consts::LOG2_E;
    let shifted = power + ROUNDER;
    let r = (power - (shifted - ROUNDER)) * std::f32::consts::LN_2;
    let tail = 1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * tail)));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_and_tanh_follow_the_standard_library() {
        for x in (-5000..5000).map(|step| step as f32 / 100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
            assert!((super::tanh(x) - x.tanh()).abs() < 1e-6, "{x}");
        }
    }
}
