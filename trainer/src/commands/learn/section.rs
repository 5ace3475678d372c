//! Writes the learned models in int8, as `sprig_commands::learned` reads them.

use std::collections::BTreeMap;
use std::f32::consts::LOG2_E;

use sprig_commands::learned::features::GROUPS;
use sprig_commands::learned::{DENSE_BITS, Header, INTENT_BITS, SLOT_BITS, place_of};

use super::classifier::{Calibration, Classifier};
use super::corpus::Corpus;
use super::meanings::Vocabulary;
use super::schema::Schema;
use super::settings::Settings;
use super::sparse::Row;
use super::tagger::Tagger;
use crate::commands::encode::Bytes;

const ROWS_A_BUCKET: usize = 8;
/// A weight that is worth less than this is left out even where there is room.
const NEGLIGIBLE: f32 = 0.03;
/// What a weight is worth: its size, times this power of its feature's count.
const COUNT_POWER: f32 = 0.5;
/// An intent's features are each a part of a sum, and count for less than a slot's.
const INTENT_WORTH: f32 = 0.6;

/// What has been learned. Without it, a section has only the schema.
pub struct Models<'a> {
    pub corpus: &'a Corpus,
    pub vocabulary: &'a Vocabulary,
    pub classifier: Classifier,
    pub calibration: Calibration,
    /// For each intent.
    pub taggers: Vec<Tagger>,
    pub orders: &'a [bool],
}

/// A feature's key, and for each column its weight and what that is worth.
type Weights = (u32, Vec<(u16, i8, f32)>);

/// The whole number that the largest of some weights is 127 of, once they are times `unit`.
fn scale(weights: impl IntoIterator<Item = f32>, unit: f32) -> u32 {
    (weights.into_iter().fold(0.0, |most: f32, it| most.max(it.abs())) * unit / 127.0)
        .ceil()
        .max(1.0) as u32
}

/// The scale, and the weights on it.
fn quantize(weights: &[f32], unit: f32) -> (u32, Vec<u8>) {
    let scale = scale(weights.iter().copied(), unit);
    (scale, weights.iter().map(|it| (it * unit / scale as f32).round() as i8 as u8).collect())
}

fn quantize_rows<'a>(
    rows: impl Iterator<Item = &'a Row> + Clone,
    unit: f32,
    worth: f32,
    all: &mut Vec<Weights>,
) -> u32 {
    let scale = scale(rows.clone().flat_map(|row| &row.weights).map(|it| it.1), unit);
    all.extend(rows.map(|row| {
        let worth = worth * (row.count as f32).powf(COUNT_POWER);
        let weights = row.weights.iter().map(|&(column, it)| {
            (column, (it * unit / scale as f32).round() as i8, it.abs() * worth)
        });
        (row.key, weights.filter(|it| it.1 != 0).collect())
    }));
    scale
}

struct Writer {
    bytes: Vec<u8>,
}

impl Writer {
    fn add(&mut self, bytes: &[u8]) -> u32 {
        self.bytes.extend(bytes);
        (self.bytes.len() - bytes.len()) as u32
    }

    fn add_words(&mut self, words: impl IntoIterator<Item = u32>) -> u32 {
        self.add(&words.into_iter().fold(Bytes::default(), Bytes::word).0)
    }

    fn set(&mut self, field: Header, offset: usize, value: u32) {
        self.bytes[4 * (field as usize + offset)..][..4].copy_from_slice(&value.to_le_bytes());
    }

    /// Of two keys with one place, the first is found.
    fn add_map(&mut self, field: Header, rows: &[(u32, Vec<u8>)]) {
        let count = rows.len() / ROWS_A_BUCKET + 1;
        let mut buckets = vec![Bytes::default(); count];
        for (key, row) in rows {
            let (bucket, fingerprint) = place_of(*key, count as u32);
            let (bucket, [low, high]) = (&mut buckets[bucket as usize], fingerprint.to_le_bytes());
            *bucket = std::mem::take(bucket).byte(low).byte(high).text(row);
        }
        let mut end = (self.bytes.len() + 4 * (count + 2)) as u32;
        let mut starts = vec![count as u32, end];
        starts.extend(buckets.iter().map(|bucket| {
            end += bucket.0.len() as u32;
            end
        }));
        let map = self.add_words(starts);
        self.set(field, 0, map);
        buckets.iter().for_each(|bucket| self.bytes.extend(&bucket.0));
    }
}

/// The section with as many weights as fit in `room`. It is larger if even none do.
pub fn write(
    schema: &Schema,
    settings: &Settings,
    models: Option<&Models>,
    room: usize,
) -> Vec<u8> {
    let mut out = Writer { bytes: vec![0; 4 * (Header::GroupScales as usize + GROUPS)] };
    let mut weights = Vec::new();
    for (field, nodes) in
        [(Header::GivenSlots, &schema.nodes.given), (Header::TypedSlots, &schema.nodes.typed)]
    {
        let at = out.add(&Bytes::default().indices(nodes.iter().copied()).byte(0).0);
        out.set(field, 0, at);
    }
    let biases = models.map(|models| write_classifier(&mut out, models, &mut weights));
    let mut records = Vec::new();
    for (index, (kind, class)) in schema.classes.iter().enumerate() {
        let forms =
            class.forms.iter().fold(Bytes::default(), |it, form| it.index(form.0).word(form.1));
        let bias = biases.as_ref().map_or(0, |it| it[index]);
        records.extend([
            kind.intent as u32,
            bias,
            class.barred,
            out.add(&forms.byte(0).0),
            class.free,
        ]);
    }
    records.extend([0, biases.and_then(|mut it| it.pop()).unwrap_or(0), 0, 0, 0]);
    let classes = out.add_words(std::mem::take(&mut records));
    for (index, intent) in schema.intents.iter().enumerate() {
        let slots = out.add_words(
            intent.slots.iter().flat_map(|it| [it.nodes[0], it.nodes[1], it.is_open.into()]),
        );
        let [act, ask] = settings.thresholds(intent.name);
        let (is_order, matrices) = (models.is_some_and(|it| it.orders[index]), out.add(&[]));
        records.extend([is_order.into(), act, ask, intent.slots.len() as u32, slots, matrices]);
        let (untrained, unit) = (Tagger::default(), (1 << SLOT_BITS) as f32);
        let tagger = models.map_or(&untrained, |it| &it.taggers[index]);
        records.push(quantize_rows(tagger.sparse.rows.iter(), unit, 1.0, &mut weights));
        for (matrix, unit) in
            [(&tagger.transitions, unit), (&tagger.dense, unit * (1 << DENSE_BITS) as f32)]
        {
            let (scale, bytes) = quantize(matrix, unit);
            out.add(&bytes);
            records.push(scale);
        }
    }
    let intents = out.add_words(records);
    let most_slots = schema.intents.iter().map(|it| it.slots.len()).max().unwrap_or(0);
    out.set(Header::ClassCount, 0, schema.classes.len() as u32);
    out.set(Header::Classes, 0, classes);
    out.set(Header::Intents, 0, intents);
    out.set(Header::MostSlots, 0, most_slots as u32);
    out.add_map(Header::Meanings, models.map_or(&[], |it| &it.vocabulary.rows));

    let mut fixed = BTreeMap::<u32, Bytes>::new();
    if let Some(Models { corpus, .. }) = models {
        fixed.extend(corpus.seen.iter().map(|&key| (key, Bytes::default())));
        for &(phrase, name) in corpus.values.keys() {
            let row = fixed.entry(phrase).or_default();
            *row = std::mem::take(row).index(name).byte(1);
        }
    }
    let fixed = Vec::from_iter(fixed.into_iter().map(|(key, row)| (key, row.0)));
    let rows = prune(fixed, &weights, room.saturating_sub(out.bytes.len()));
    out.add_map(Header::Weights, &rows);
    out.bytes
}

/// Gives each class's bias.
fn write_classifier(out: &mut Writer, models: &Models, weights: &mut Vec<Weights>) -> Vec<u32> {
    let Models { classifier, calibration, vocabulary, .. } = models;
    let nat = LOG2_E * (1 << INTENT_BITS) as f32;
    let unit = nat * calibration.factor;
    for group in 0..GROUPS {
        let rows = classifier.sparse.rows.iter().zip(&classifier.groups);
        let rows = rows.filter(|it| usize::from(*it.1) == group).map(|it| it.0);
        out.set(Header::GroupScales, group, quantize_rows(rows, unit, INTENT_WORTH, weights));
    }
    // The interpreter's meaning of a sentence is in 256ths of the vocabulary's unit.
    let (scale, bytes) =
        quantize(&classifier.dense, unit * vocabulary.unit / 256.0 * (1 << DENSE_BITS) as f32);
    let projection = out.add(if vocabulary.widths[0] > 0 { &bytes } else { &[] });
    out.set(Header::Projection, 0, projection);
    out.set(Header::ProjectionScale, 0, scale);
    out.set(Header::IntentDimensions, 0, vocabulary.widths[0] as u32);
    out.set(Header::SlotDimensions, 0, vocabulary.widths[1] as u32);
    let mut biases = Vec::from_iter(classifier.biases.iter().map(|bias| bias * unit));
    biases.last_mut().into_iter().for_each(|bias| *bias += calibration.elsewhere * nat);
    biases.into_iter().map(|bias| bias as i32 as u32).collect()
}

/// The fixed rows, and the weights that are worth most, in a map of up to `room` bytes.
fn prune(mut rows: Vec<(u32, Vec<u8>)>, weights: &[Weights], room: usize) -> Vec<(u32, Vec<u8>)> {
    let size = |least: f32| {
        let entry =
            |it: &(u16, i8, f32)| if it.2 < least { 0 } else { 2 + usize::from(it.0 >= 128) };
        let lengths =
            weights.iter().map(|row| row.1.iter().map(entry).sum::<usize>()).filter(|&it| it > 0);
        let lengths = lengths.chain(rows.iter().map(|row| row.1.len()));
        let (count, bytes) =
            lengths.fold((0, 0), |sum, it| (sum.0 + 1, sum.1 + it + 3 + usize::from(it >= 128)));
        bytes + 4 * (count / ROWS_A_BUCKET + 3)
    };
    let (mut low, mut high) = (NEGLIGIBLE, 1e6f32);
    if size(low) <= room {
        high = low;
    }
    while high / low > 1.002 {
        let middle = (low * high).sqrt();
        *(if size(middle) <= room { &mut high } else { &mut low }) = middle;
    }
    rows.extend(weights.iter().filter_map(|(key, row)| {
        let kept = row.iter().filter(|it| it.2 >= high);
        let bytes =
            kept.fold(Bytes::default(), |bytes, it| bytes.index(it.0.into()).byte(it.1 as u8));
        (!bytes.0.is_empty()).then_some((*key, bytes.0))
    }));
    rows
}
