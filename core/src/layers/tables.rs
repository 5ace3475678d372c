//! σ and tanh in fixed point, from one table that the compiler computes.

/// The fraction bits of [`sigmoid`].
pub const SIGMOID_BITS: u32 = 14;

/// σ from −8 to 8, in steps of 1/64.
static SIGMOID: [u16; 1024] = {
    const EXP_OF_MINUS_STEP: f64 = 0.984_496_437_005_408_5;
    let mut table = [0; 1024];
    let mut exp = 2_980.957_987_041_728_3;
    let mut index = 0;
    while index < table.len() {
        table[index] = ((1 << SIGMOID_BITS) as f64 / (1.0 + exp) + 0.5) as u16;
        exp *= EXP_OF_MINUS_STEP;
        index += 1;
    }
    table
};

/// σ of a Q8 value.
#[inline(always)]
pub fn sigmoid(x: i32) -> i32 {
    i32::from(SIGMOID[(((x + 2) >> 2).clamp(-512, 511) + 512) as usize])
}

/// tanh of a Q8 value, in Q8.
#[inline(always)]
pub fn tanh(x: i16) -> i16 {
    (((sigmoid(2 * i32::from(x)) + 16) >> (SIGMOID_BITS - 9)) - 256) as i16
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_follows_the_functions_over_the_whole_range() {
        for x in i16::MIN..=i16::MAX {
            let real = f64::from(x) / 256.0;
            let sigmoid = f64::from(super::sigmoid(x.into())) / 16384.0;
            assert!((sigmoid - 1.0 / (1.0 + (-real).exp())).abs() < 0.0021, "{x}");
            assert!((f64::from(super::tanh(x)) / 256.0 - real.tanh()).abs() < 0.006, "{x}");
        }
    }
}
