//! The head that chooses a word's bundle, as it is trained.
//!
//! Most bundles are rare, and their *attributes*, such as `Case=Gen`, are not. So each bundle's
//! weights are its own plus those of its attributes. The model stores only the sum.

use std::collections::BTreeMap;
use std::iter::zip;

use anyhow::Result;
use sprig_core::Column;
use sprig_core::format::Encoding;
use sprig_core::scorer::compact::columns::Values;

use super::network::LabelHead;
use crate::export::Section;
use crate::train::corpus::Bundles;
use crate::train::layers::{Layout, Linear};

pub struct Morphology<'a> {
    pub bundles: &'a Bundles,
    pub head: LabelHead,
    /// What its loss counts for, beside the others.
    pub weight: f32,
    /// An output for each attribute.
    shared: Linear,
    /// Each bundle beside each of its attributes.
    attributes: Vec<[usize; 2]>,
}

impl<'a> Morphology<'a> {
    pub fn new(bundles: &'a Bundles, head: LabelHead, weight: f32, layout: &mut Layout) -> Self {
        let (mut numbers, mut attributes) = (BTreeMap::new(), Vec::new());
        for (index, bundle) in bundles.all.iter().enumerate() {
            for (column, value) in &bundle.values {
                for attribute in value.split('|') {
                    let next = numbers.len();
                    attributes.push([index, *numbers.entry((column, attribute)).or_insert(next)]);
                }
            }
        }
        let shared = Linear::new(layout, head.output.inputs(), numbers.len(), |_| 0.0);
        Self { bundles, head, weight, shared, attributes }
    }

    /// The output layer with the attributes added in, and the values that it lies in.
    pub fn fold(&self, values: &[f32]) -> (Linear, Vec<f32>) {
        let (own, mut layout) = (self.head.output, Layout::default());
        let folded = Linear::new(&mut layout, own.inputs(), own.outputs(), |_| 0.0);
        for (sum, (own, shared)) in zip(folded.rows(), zip(own.rows(), self.shared.rows())) {
            let (sum, shared) = (&mut layout.values[sum], &values[shared]);
            sum.copy_from_slice(&values[own]);
            self.attributes.iter().for_each(|&[bundle, it]| sum[bundle] += shared[it]);
        }
        (folded, layout.values)
    }

    /// Hands the gradients of the `folded` layer to its two terms.
    pub fn unfold(&self, folded: &Linear, d_folded: &[f32], gradients: &mut [f32]) {
        let rows = zip(self.head.output.rows(), self.shared.rows());
        for (d_sum, (own, shared)) in zip(folded.rows(), rows) {
            let d_sum = &d_folded[d_sum];
            zip(&mut gradients[own], d_sum).for_each(|(gradient, d_sum)| *gradient += d_sum);
            let shared = &mut gradients[shared];
            self.attributes.iter().for_each(|&[bundle, it]| shared[it] += d_sum[bundle]);
        }
    }

    /// The settings of its section: where the bundles of each of so many tags end.
    pub fn ends(&self, tags: usize) -> Vec<u8> {
        let end = |tag| self.bundles.of_tag(tag as u16).end as u16;
        (0..tags).map(end).flat_map(u16::to_le_bytes).collect()
    }

    /// The section that names each bundle's value in a column.
    pub fn section(&self, column: Column) -> Result<Section> {
        let (mut places, mut text, mut starts) = (Vec::new(), String::new(), BTreeMap::new());
        for value in self.bundles.all.iter().map(|bundle| bundle.value(column).unwrap_or("_")) {
            let start = *starts.entry(value).or_insert_with(|| {
                text.push_str(value);
                text.len() - value.len()
            });
            for offset in [start, start + value.len()] {
                places.extend(u32::try_from(offset)?.to_le_bytes());
            }
        }
        let bytes = postcard::to_stdvec(&Values { places: &places, text: &text })?;
        Ok(Section::new(column.feature(), Encoding::Plain, bytes).optional())
    }
}
