//! A window model with random weights, scored one factor at a time as the paper's equations read.

use rand::Rng;
use rand_pcg::Pcg32;
use sprig_core::format::labels::Names;
use sprig_core::format::{Encoding, Labels, TOKENIZER_SECTION, TagColumn};
use sprig_core::layers::Kind;
use sprig_core::scorer::window::features::{self, CONVOLUTION_DISTANCES, WINDOW_DISTANCES, row};
use sprig_core::scorer::window::{Combiner, Ensemble, Factor, ORDER_SECTIONS, SECTION, Shape};
use sprig_trainer::export::{Identity, LayerWriter, LexiconBuilder, Section, assemble};

pub const FORMS: [&str; 5] = ["the", "The", "cat", "sat", "12"];
pub const TAGS: [&str; 3] = ["D", "N", "V"];
/// Only the first may stand under the root.
pub const RELATIONS: [&str; 4] = ["r", "a", "b", "c"];

/// A form, and an index into `TAGS` that may lie past its end.
pub type Tagged = (&'static str, usize);

type Rows = Vec<Vec<f32>>;

fn rows(count: usize, width: usize, bound: f32, random: &mut Pcg32) -> Rows {
    (0..count).map(|_| (0..width).map(|_| random.random_range(-bound..bound)).collect()).collect()
}

fn sum(mut left: Vec<f32>, right: impl AsRef<[f32]>) -> Vec<f32> {
    left.iter_mut().zip(right.as_ref()).for_each(|(left, right)| *left += right);
    left
}

/// A row of weights for each input, and the biases.
struct Linear(Rows, Vec<f32>);

impl Linear {
    fn new(inputs: usize, outputs: usize, random: &mut Pcg32) -> Self {
        let mut weights = rows(inputs + 1, outputs, 2.0 / (inputs as f32).sqrt(), random);
        let biases = weights.pop().unwrap();
        Self(weights, biases)
    }

    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let scaled =
            |(row, input): (&Vec<f32>, f32)| row.iter().map(|w| w * input).collect::<Vec<_>>();
        self.0.iter().zip(input.iter().copied()).map(scaled).fold(self.1.clone(), sum)
    }

    fn write(&self, writer: &mut LayerWriter) {
        writer.linear(&self.0.concat(), &self.1, 1.0).unwrap();
    }
}

struct Network {
    shape: Shape,
    lexicon: LexiconBuilder,
    words: Rows,
    tags: Rows,
    projections: Vec<Linear>,
    distances: Vec<Rows>,
    filters: Option<Linear>,
    filter_distances: Vec<Rows>,
    second: Linear,
    output: Linear,
    combiner: Linear,
}

impl Network {
    fn new(shape: Shape, random: &mut Pcg32) -> Self {
        let (width, second, labels) =
            (shape.embedding.into(), shape.second_hidden.into(), shape.labels.into());
        let (local, pooled) = (shape.window_width(), shape.pooled_width());
        let inputs = |window: u8| 2 * usize::from(window) * width;
        let nodes = |width: usize| 0..if width > 0 { shape.nodes() } else { 0 };
        Self {
            shape,
            lexicon: LexiconBuilder::new(FORMS.map(features::word_key)),
            words: rows(row::SPECIAL + FORMS.len(), width, 1.0, random),
            tags: rows(row::SPECIAL + TAGS.len(), width, 1.0, random),
            projections: nodes(local)
                .map(|_| Linear::new(inputs(shape.window), local, random))
                .collect(),
            distances: nodes(local)
                .skip(1)
                .map(|_| rows(WINDOW_DISTANCES, local, 0.5, random))
                .collect(),
            filters: (pooled > 0)
                .then(|| Linear::new(inputs(shape.convolution_window), pooled, random)),
            filter_distances: nodes(pooled)
                .map(|_| rows(CONVOLUTION_DISTANCES, pooled, 0.7, random))
                .collect(),
            second: Linear::new(local + pooled, second, random),
            output: Linear::new(second, labels, random),
            combiner: Linear::new(local + pooled + second, labels, random),
        }
    }

    fn section(&self) -> Section {
        let writer = &mut LayerWriter::default();
        let write = |writer: &mut LayerWriter, kind, rows: &Rows| {
            writer.rows(kind, &rows.concat(), rows[0].len()).unwrap();
        };
        writer.settings(&self.shape).unwrap();
        writer.lexicon(&self.lexicon).unwrap();
        write(writer, Kind::Embedding, &self.words);
        write(writer, Kind::Embedding, &self.tags);
        self.projections.iter().for_each(|linear| linear.write(writer));
        self.distances.iter().for_each(|table| write(writer, Kind::Table, table));
        self.filters.iter().for_each(|linear| linear.write(writer));
        self.filter_distances.iter().for_each(|table| write(writer, Kind::Table, table));
        self.second.write(writer);
        self.output.write(writer);
        std::mem::take(writer).finish(ORDER_SECTIONS[usize::from(self.shape.order) - 1])
    }

    fn window(&self, sentence: &[Tagged], node: usize, window: u8) -> Vec<f32> {
        let known = |index: Option<usize>| index.map_or(row::UNKNOWN, |index| row::SPECIAL + index);
        let word = |at: usize| known(self.lexicon.find(features::word_key(sentence[at].0)));
        let tag = |at: usize| known(Some(sentence[at].1).filter(|&tag| tag < TAGS.len()));
        let (window, words) = (usize::from(window), sentence.len());
        let slot = |slot| {
            let word = &self.words[features::slot_row(node, slot, window, words, word)];
            word.iter().chain(&self.tags[features::slot_row(node, slot, window, words, tag)])
        };
        (0..window).flat_map(slot).copied().collect()
    }

    fn scores(&self, sentence: &[Tagged], factor: Factor, combines: bool) -> Vec<f32> {
        let (shape, words) = (self.shape, sentence.len());
        let nodes = features::nodes(factor, words);
        let mut first = vec![0.0; shape.window_width()];
        for (linear, node) in self.projections.iter().zip(nodes) {
            first = sum(first, linear.apply(&self.window(sentence, node, shape.window)));
        }
        for (table, row) in self.distances.iter().zip(features::window_distances(nodes, words)) {
            first = sum(first, &table[row]);
        }
        let mut pooled = vec![f32::MIN; shape.pooled_width()];
        for (filters, centre) in self.filters.iter().flat_map(|f| (1..=words).map(move |c| (f, c)))
        {
            let lexical = filters.apply(&self.window(sentence, centre, shape.convolution_window));
            let distance = (self.filter_distances.iter().zip(nodes))
                .map(|(table, node)| &table[features::convolution_distance(centre, node, words)])
                .fold(vec![0.0; pooled.len()], sum);
            for ((pooled, lexical), distance) in pooled.iter_mut().zip(lexical).zip(distance) {
                let multiplies = shape.convolution.multiplies();
                *pooled = pooled.max(if multiplies {
                    lexical * distance.tanh()
                } else {
                    lexical + distance
                });
            }
        }
        let first: Vec<f32> = first.into_iter().chain(pooled).map(f32::tanh).collect();
        let second: Vec<f32> = self.second.apply(&first).into_iter().map(f32::tanh).collect();
        if combines {
            self.combiner.apply(&[first, second].concat())
        } else {
            self.output.apply(&second)
        }
    }
}

pub struct Reference {
    pub ensemble: Ensemble,
    networks: Vec<Network>,
}

impl Reference {
    /// Every order has `shape`, but for a slightly different second layer.
    pub fn new(ensemble: Ensemble, shape: Shape, random: &mut Pcg32) -> Self {
        let orders =
            (1..=ensemble.order).filter(|&order| order == 1 || ensemble.scores_with(order));
        let shape =
            |order| Shape { order, second_hidden: shape.second_hidden + u16::from(order), ..shape };
        Self {
            ensemble,
            networks: orders.map(|order| Network::new(shape(order), random)).collect(),
        }
    }

    fn combines(&self) -> bool {
        self.ensemble.order > 1 && self.ensemble.combiner == Combiner::Perceptron
    }

    /// A factor's best relation, and its score.
    pub fn score(&self, sentence: &[Tagged], factor: Factor) -> (usize, f32) {
        let members =
            self.networks.iter().filter(|network| self.ensemble.scores_with(network.shape.order));
        let scores = members.map(|network| network.scores(sentence, factor, self.combines()));
        let scores = scores.reduce(sum).unwrap();
        if factor.head == 0 || scores.len() == 1 {
            return (usize::from(factor.head > 0), scores[0]);
        }
        scores.into_iter().enumerate().skip(1).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    }

    /// The float model file.
    pub fn file(&self) -> Vec<u8> {
        let mut writer = LayerWriter::default();
        writer.settings(&self.ensemble).unwrap();
        if self.combines() {
            self.networks.iter().for_each(|network| network.combiner.write(&mut writer));
        }
        let mut sections = vec![labels_section(), tokenizer_section(), writer.finish(SECTION)];
        sections.extend(self.networks.iter().map(Network::section));
        assemble(&Identity::default(), &sections).unwrap()
    }
}

fn labels_section() -> Section {
    let labels = Labels {
        column: TagColumn::Upos,
        tags: Names { ends: &[1, 0, 2, 0, 3, 0], text: &TAGS.concat() },
        relations: Names { ends: &[1, 0, 2, 0, 3, 0, 4, 0], text: &RELATIONS.concat() },
        uses: &[Labels::UNDER_ROOT, Labels::UNDER_WORD, Labels::UNDER_WORD, Labels::UNDER_WORD],
    };
    Section::new(Labels::SECTION, Encoding::Plain, postcard::to_stdvec(&labels).unwrap())
}

/// A tokenizer with no rule and one block of zero weights.
fn tokenizer_section() -> Section {
    use sprig_core::text::section::{BLOCK, Header, OLDEST_VERSION};
    let mut bytes = vec![0; size_of::<Header>() + BLOCK];
    (bytes[0], bytes[std::mem::offset_of!(Header, blocks)]) = (OLDEST_VERSION, 1);
    Section::new(TOKENIZER_SECTION, Encoding::Plain, bytes)
}
