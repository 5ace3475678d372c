use rand::{Rng, SeedableRng};
use sprig_core::arena::Arena;
use sprig_core::decode::{Decoder, Score};
use sprig_core::format::{Encoding, Labels};
use sprig_core::hook::Hook;
use sprig_core::kernel::Kernel;
use sprig_core::layers::{Arithmetic, Fixed, Float};
use sprig_core::scorer::{Job, NO_TAG, compact};
use sprig_core::words::Forms;
use sprig_core::{Model, Token};

use super::network::{Batch, Dropout, Network, Pass};
use super::vocabulary::{Sample, Vocabulary};
use super::{Settings, section};
use crate::train::layers::{Layout, Random, dot};
use crate::train::{self, Corpus, Run};
use crate::{export, treebank};

/// The last sentence has a crossing arc.
const TREES: &str = "\
She\tPRON\t2\tnsubj\ngave\tVERB\t0\troot\nhim\tPRON\t2\tiobj\nkeys\tNOUN\t2\tobj\n.\tPUNCT\t2\tpunct\n
Go\tVERB\t0\troot\n
A\tDET\t2\tdet\nman\tNOUN\t3\tnsubj\ncame\tVERB\t0\troot\nwho\tPRON\t5\tnsubj\nsang\tVERB\t2\tacl\n";

struct Fixture {
    settings: train::Settings,
    corpus: Corpus,
    vocabulary: Vocabulary,
    network: Network,
    layout: Layout,
    samples: Vec<Sample>,
}

impl Fixture {
    fn new(sizes: &Settings, decoder: Decoder) -> Self {
        let settings = train::Settings::from_preset("compact", &[""; 0]).unwrap();
        let sentences = treebank::from_text(TREES).unwrap();
        let corpus = Corpus::new(sentences.clone(), Some(sentences), &settings).unwrap();
        let vocabulary = Vocabulary::new(&corpus.examples, &[], None, sizes);
        let outputs = [corpus.tags.len(), corpus.relations.len()];
        let (network, layout) =
            Network::new(sizes, &vocabulary, outputs, decoder, &mut Random::seed_from_u64(1));
        let samples =
            corpus.examples.iter().map(|example| vocabulary.sample(example, decoder)).collect();
        Self { settings, corpus, vocabulary, network, layout, samples }
    }

    /// The pass, its loss and its gradient. Every call drops the same words and channels.
    fn learn(&self, values: &[f32], dropout: Dropout) -> (Pass, f64, Vec<f32>) {
        let (mut pass, mut gradients) = (Pass::default(), vec![0.0; values.len()]);
        let batch = Batch { samples: &Vec::from_iter(&self.samples) };
        let loss = pass.learn(
            &self.network,
            values,
            &batch,
            dropout,
            &mut Random::seed_from_u64(2),
            &mut gradients,
        );
        (pass, loss, gradients)
    }
}

#[test]
fn every_tensors_gradient_agrees_with_finite_differences() {
    const STEP: f32 = 1e-3;
    let sizes = Settings {
        words: 8,
        word_width: 4,
        affix_width: 8,
        width: 8,
        layers: 2,
        arc_width: 12,
        label_width: 4,
        ..Settings::default()
    };
    let dropout = Dropout { channels: 0.1, words: 0.1 };
    let mut random = Random::seed_from_u64(3);
    for decoder in [Decoder::Eisner, Decoder::Spanning] {
        let fixture = Fixture::new(&sizes, decoder);
        let values = &fixture.layout.values;
        let (_, _, gradients) = fixture.learn(values, dropout);
        for (number, tensor) in fixture.layout.tensors.iter().enumerate() {
            let gradient = tensor.of(&gradients);
            let size = dot(gradient, gradient).sqrt();
            assert!(size > 1e-3, "tensor {number} has no gradient");
            // A step may cross a relu's kink, so the median of some random directions counts.
            let mut errors = [(); 7].map(|()| {
                let direction: Vec<f32> =
                    gradient.iter().map(|_| random.random_range(-1.0..1.0)).collect();
                let [above, below] = [STEP, -STEP].map(|step| {
                    let mut moved = values.clone();
                    crate::train::layers::add_scaled(tensor.of_mut(&mut moved), &direction, step);
                    fixture.learn(&moved, dropout).1
                });
                (((above - below) as f32) / (2.0 * STEP) - dot(gradient, &direction)).abs()
            });
            errors.sort_by(f32::total_cmp);
            assert!(errors[3] < 0.01 * size + 1e-3, "tensor {number}: {errors:?} against {size}");
        }
    }
}

/// The core's scores for the arcs of `forms`.
fn core_scores<A: Arithmetic>(math: A, model: &Model, forms: &[String]) -> Vec<A::Score> {
    let container = model.container();
    let labels =
        Labels::open(container.require(Labels::SECTION, Encoding::Plain).unwrap()).unwrap();
    let tokens: Vec<_> = forms.iter().map(|form| Token::new(form)).collect();
    let [mut tags, mut heads, mut relations] = [(); 3].map(|()| vec![NO_TAG; forms.len()]);
    let mut job = Job {
        forms: Forms::Tokens(&tokens),
        tags: &mut tags,
        heads: &mut heads,
        relations: &mut relations,
        rules: sprig_core::scorer::Rules { labels: &labels, constraints: &[] },
        mask: None,
        columns: sprig_core::Columns::NONE,
        entries: &mut [],
        estimate: None,
        hook: &mut Hook::default(),
    };
    let mut arcs = vec![Score::ZERO; (forms.len() + 1).pow(2)];
    let mut workspace = vec![0; model.workspace_size(forms.len())];
    let network = compact::Network::open(container, &labels).unwrap();
    network.score_arcs(math, &mut job, &mut arcs, Arena::new(&mut workspace)).unwrap();
    arcs
}

#[test]
fn the_core_scores_arcs_as_the_trainer_does() {
    let fixture = Fixture::new(&Settings::default(), Decoder::Eisner);
    let Fixture { settings, corpus, vocabulary, network, layout, samples } = &fixture;
    let expected = fixture.learn(&layout.values, Dropout::default()).0.scoring.arcs;
    let section = section::write(network, &layout.values, vocabulary, samples).unwrap();
    let float = Run::start(settings, corpus, None, false).unwrap().assemble(&[section]).unwrap();
    let float = Model::open(&float).unwrap();
    let int8 = export::quantize(&float).unwrap();

    let forms = &corpus.examples[2].forms;
    let floats = core_scores(Float(Kernel::fastest()), &float, forms);
    let integers = core_scores(Fixed(Kernel::fastest()), &Model::open(&int8).unwrap(), forms);
    for arc in (0..expected.len()).filter(|arc| arc % (forms.len() + 1) != 0) {
        assert!((floats[arc] - expected[arc]).abs() < 1e-4, "{floats:?} {expected:?}");
        assert!(
            (integers[arc] as f32 / 256.0 - expected[arc]).abs() < 0.05,
            "{integers:?} {expected:?}"
        );
    }
}
