//! A network's layers, written in float.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sprig_core::format::Encoding;
use sprig_core::layers::Kind;

use super::container::pad;
use super::{LexiconBuilder, Section};

/// Collects layers, in the order in which the core's scorer reads them.
#[derive(Default)]
pub struct LayerWriter {
    bytes: Vec<u8>,
}

impl LayerWriter {
    pub fn settings(&mut self, settings: &impl Serialize) -> Result<()> {
        let data = postcard::to_stdvec(settings)?;
        self.raw(Kind::Settings, data.len(), 0, 0, &data)
    }

    pub fn lexicon(&mut self, lexicon: &LexiconBuilder) -> Result<()> {
        self.raw(Kind::Lexicon, lexicon.keys().len(), 0, lexicon.bucket_bits(), &lexicon.bytes())
    }

    /// An embedding, a table or gains, as rows of `columns` values.
    pub fn rows(&mut self, kind: Kind, values: &[f32], columns: usize) -> Result<()> {
        self.raw(kind, values.len() / columns, columns, 0, &float_bytes(values)?)
    }

    /// A linear layer, with a row of `weights` for each input, as [`crate::train::layers::Linear`] has.
    ///
    /// In int8, inputs are clipped at `±input_range`.
    pub fn linear(&mut self, weights: &[f32], bias: &[f32], input_range: f32) -> Result<()> {
        self.linear_as(Kind::Linear, weights, bias, input_range)
    }

    /// The same, of either linear kind.
    pub fn linear_as(
        &mut self,
        kind: Kind,
        weights: &[f32],
        bias: &[f32],
        input_range: f32,
    ) -> Result<()> {
        let data = float_bytes(&[weights, bias].concat())?;
        self.raw(kind, bias.len(), weights.len() / bias.len(), input_range.to_bits(), &data)
    }

    pub(super) fn raw(
        &mut self,
        kind: Kind,
        rows: usize,
        columns: usize,
        parameter: u32,
        data: &[u8],
    ) -> Result<()> {
        let columns = u16::try_from(columns).context("a layer is wider than 65,535")?;
        let field = |size: usize| u32::try_from(size).context("a layer is larger than 4 GiB");
        let header =
            [kind as u32 | u32::from(columns) << 16, field(rows)?, parameter, field(data.len())?];
        self.bytes.extend(header.map(u32::to_le_bytes).as_flattened());
        self.bytes.extend(data);
        pad(&mut self.bytes);
        Ok(())
    }

    /// The float section of this kind.
    pub fn finish(self, kind: &str) -> Section {
        Section::new(kind, Encoding::Float, self.bytes)
    }
}

fn float_bytes(values: &[f32]) -> Result<Vec<u8>> {
    ensure!(values.iter().all(|value| value.is_finite()), "the weights diverged: lower the rate");
    Ok(values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

/// The magnitude that 99.99% of these activations stay within.
pub fn activation_range(values: &[f32]) -> f32 {
    let mut magnitudes: Vec<f32> = values.iter().map(|value| value.abs()).collect();
    let Some(last) = magnitudes.len().checked_sub(1) else { return 1.0 };
    *magnitudes.select_nth_unstable_by(last - last / 10_000, f32::total_cmp).1
}
