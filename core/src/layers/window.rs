//! The layers that only the window scorer has.

#[cfg(feature = "float")]
use super::Float;
use super::fixed::{round, saturate, times};
use super::pooling::{Channel, Pooling};
use super::{Arithmetic, Fixed, tables};
use crate::ParseError;
use crate::hook::Hook;

pub trait WindowLayers: Arithmetic {
    fn tanh(self, values: &mut [Self::Wide]);

    /// Each channel's greatest value over a sentence, after the distances have entered it.
    fn max_pool(
        self,
        pooling: &Pooling<Self::Wide>,
        pooled: &mut [Self::Wide],
        hook: &mut Hook,
    ) -> Result<(), ParseError>;
}

impl WindowLayers for Fixed {
    fn tanh(self, values: &mut [i16]) {
        for value in values {
            *value = tables::tanh(*value);
        }
    }

    fn max_pool(
        self,
        pooling: &Pooling<i16>,
        pooled: &mut [i16],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        pooling.run(self.0, pooled, hook)
    }
}

#[cfg(feature = "float")]
impl WindowLayers for Float {
    fn tanh(self, values: &mut [f32]) {
        self.0.run(
            #[inline(always)]
            || {
                for value in values {
                    *value = tanh(*value);
                }
            },
        );
    }

    fn max_pool(
        self,
        pooling: &Pooling<f32>,
        pooled: &mut [f32],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        pooling.run(self.0, pooled, hook)
    }
}

impl Channel<2> for i16 {
    const LOWEST: Self = Self::MIN;

    #[inline(always)]
    fn load(bytes: [u8; 2]) -> Self {
        Self::from_le_bytes(bytes)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    #[inline(always)]
    fn times_tanh(self, other: Self) -> Self {
        saturate(round(times(self, tables::tanh(other)), 8))
    }
}

#[cfg(feature = "float")]
impl Channel<4> for f32 {
    const LOWEST: Self = Self::MIN;

    #[inline(always)]
    fn load(bytes: [u8; 4]) -> Self {
        Self::from_le_bytes(bytes)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times_tanh(self, other: Self) -> Self {
        self * tanh(other)
    }
}

/// tanh to within 10⁻⁶, without a branch or a call, so that loops over it vectorize.
#[cfg(feature = "float")]
#[inline(always)]
fn tanh(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the mantissa's low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = x.clamp(-10.0, 10.0) * (2.0 * core::f32::consts::LOG2_E);
    let whole = power + ROUNDER;
    let rest = (power - (whole - ROUNDER)) * core::f32::consts::LN_2;
    let tail = 1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0));
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * tail)));
    1.0 - 2.0 / (1.0 + series * f32::from_bits(whole.to_bits().wrapping_add(127) << 23))
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_follows_the_library() {
        for x in (-3000..3000).map(|step| step as f32 / 100.0) {
            assert!((super::tanh(x) - libm::tanhf(x)).abs() < 1e-6, "{x}");
        }
    }
}
