//! The core's window scorer on random weights: against the paper's equations and every tree.

mod presets;
mod reference;

use std::collections::HashMap;
use std::num::NonZeroU16;
use std::ops::ControlFlow;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use sprig_core::arena::Arena;
use sprig_core::decode::ArcMask;
use sprig_core::format::container::checksum;
use sprig_core::kernel::Kernel;
use sprig_core::scorer::window::{Combiner, Convolution, Ensemble, Factor, Pruning, Shape};
use sprig_core::{Model, ParseError, Parser, Tag, Token};
use sprig_trainer::export::quantize;

use self::reference::{FORMS, RELATIONS, Reference, TAGS, Tagged};
use crate::listing;

/// No width is a whole number of tiles, groups or lanes.
const SHAPE: Shape = Shape {
    order: 1,
    window: 5,
    embedding: 3,
    first_hidden: 18,
    second_hidden: 16,
    convolution: Convolution::ConcatenateAdd,
    convolution_window: 3,
    filters: 35,
    labels: RELATIONS.len() as u16,
};
const UNPRUNED: Pruning = Pruning { margin: u16::MAX, cap: None };
const CAPPED: Pruning = Pruning { margin: 512, cap: NonZeroU16::new(3) };

fn ensemble(order: u8, combiner: Combiner, pruning: Pruning) -> Ensemble {
    Ensemble { order, combiner, pruning, spanning: false }
}

/// Each order, combiner, convolution and decoder, with and without labels and pruning.
fn variants(random: &mut Pcg32) -> Vec<Reference> {
    use Convolution::*;
    let mut variants = Vec::new();
    for convolution in [None, ReplaceAdd, ReplaceMultiply, ConcatenateAdd, ConcatenateMultiply] {
        variants.push((ensemble(1, Combiner::None, UNPRUNED), Shape { convolution, ..SHAPE }));
        variants.push((
            ensemble(3, Combiner::Adding, CAPPED),
            Shape { convolution, filters: 7, ..SHAPE },
        ));
    }
    for combiner in [Combiner::None, Combiner::Adding, Combiner::Perceptron] {
        for (order, pruning) in [(2, UNPRUNED), (2, CAPPED), (3, UNPRUNED), (3, CAPPED)] {
            variants.push((ensemble(order, combiner, pruning), SHAPE));
        }
    }
    variants.push((Ensemble { spanning: true, ..ensemble(1, Combiner::None, UNPRUNED) }, SHAPE));
    for order in [1, 2] {
        variants
            .push((ensemble(order, Combiner::Perceptron, UNPRUNED), Shape { labels: 1, ..SHAPE }));
    }
    variants.into_iter().map(|(ensemble, shape)| Reference::new(ensemble, shape, random)).collect()
}

fn sentence(words: usize, random: &mut Pcg32) -> Vec<Tagged> {
    let forms = [&FORMS[..], &["unseen", "3.5"]].concat();
    (0..words)
        .map(|_| (*forms.choose(random).unwrap(), random.random_range(0..=TAGS.len())))
        .collect()
}

fn tokens(model: &Model, sentence: &[Tagged]) -> Vec<Token<'static>> {
    let tag =
        |index: usize| TAGS.get(index).and_then(|name| model.tag(name)).unwrap_or(Tag::UNKNOWN);
    sentence.iter().map(|&(form, index)| Token::new(form).with_tag(tag(index))).collect()
}

/// The heads and relations, from the smallest workspace, which starts full of junk.
fn parse(model: &Model, sentence: &[Tagged]) -> Result<(Vec<u16>, Vec<usize>), ParseError> {
    let mut workspace = vec![0xff; 1 + model.workspace_size(sentence.len())];
    let mut parser = Parser::new(model, &mut workspace[1..], sentence.len())?;
    let tokens = tokens(model, sentence);
    let tree = parser.parse_tokens(&tokens)?;
    Ok(tree
        .words()
        .map(|word| {
            (word.head_id() as u16, model.relations().position(|it| it == word.relation()).unwrap())
        })
        .unzip())
}

fn int8(reference: &Reference) -> Vec<u8> {
    quantize(&Model::open(&reference.file()).unwrap()).unwrap()
}

/// The trees that the model's decoder chooses among.
fn candidates(model: &Model, ensemble: Ensemble, sentence: &[Tagged]) -> Vec<Vec<u16>> {
    let words = sentence.len();
    let (mut bits, mut workspace) = (vec![0; 64], vec![0; model.pruning_workspace_size(words)]);
    let mut mask = ArcMask::all(words, &mut Arena::new(&mut bits)).unwrap();
    let tokens = tokens(model, sentence);
    model.surviving_arcs(&tokens, ensemble.pruning, &mut mask, &mut workspace).unwrap();
    let mut trees = listing::trees(words);
    trees.retain(|heads| ensemble.spanning || listing::is_projective(heads));
    trees.retain(|heads| heads.iter().zip(1..).all(|(&head, word)| mask.allows(head.into(), word)));
    trees
}

#[test]
fn every_variant_finds_the_best_tree_under_the_papers_equations() {
    let random = &mut Pcg32::seed_from_u64(1);
    for reference in variants(random) {
        let (file, ensemble) = (reference.file(), reference.ensemble);
        let model = Model::open(&file).unwrap();
        for words in [1, 2, 3, 4, 5, 5, 6] {
            let (sentence, mut known) = (sentence(words, random), HashMap::new());
            let mut label = |heads: &[u16]| -> (Vec<usize>, f32) {
                let factors =
                    (1..=words as u16).map(|word| Factor::in_tree(heads, word, ensemble.order));
                let scored = factors
                    .map(|f| *known.entry(f).or_insert_with(|| reference.score(&sentence, f)));
                let (relations, scores): (_, Vec<f32>) = scored.unzip();
                (relations, scores.into_iter().sum())
            };
            let trees = candidates(&model, ensemble, &sentence);
            let best = trees.iter().map(|heads| label(heads).1).fold(f32::MIN, f32::max);
            let (heads, relations) = parse(&model, &sentence).unwrap();
            assert!(trees.contains(&heads), "{ensemble:?} {heads:?}");
            assert!((label(&heads).1 - best).abs() < 1e-3, "{ensemble:?} {heads:?}");
            assert_eq!(relations, label(&heads).0, "{ensemble:?}");
        }
    }
}

#[test]
fn a_long_sentence_gets_the_equations_labels_in_the_stated_workspace() {
    let random = &mut Pcg32::seed_from_u64(2);
    let reference = Reference::new(ensemble(3, Combiner::Perceptron, CAPPED), SHAPE, random);
    let sentence = sentence(90, random);
    let (heads, relations) = parse(&Model::open(&reference.file()).unwrap(), &sentence).unwrap();
    assert!(listing::is_tree(&heads) && listing::is_projective(&heads));
    let expected =
        (1..=90).map(|word| reference.score(&sentence, Factor::in_tree(&heads, word, 3)).0);
    assert_eq!(relations, expected.collect::<Vec<_>>());
}

#[test]
fn every_kernel_gives_the_same_trees() {
    let random = &mut Pcg32::seed_from_u64(3);
    for file in variants(random).iter().map(int8) {
        let (model, sentence) = (Model::open(&file).unwrap(), sentence(12, random));
        let with = |kernel| parse(&model.clone().with_kernel(kernel), &sentence).unwrap();
        assert!(Kernel::available().all(|kernel| with(kernel) == with(Kernel::PORTABLE)));
    }
}

#[test]
fn an_uncapped_chart_that_outgrows_its_room_is_an_error() {
    let random = &mut Pcg32::seed_from_u64(4);
    let file = int8(&Reference::new(ensemble(3, Combiner::Adding, UNPRUNED), SHAPE, random));
    let model = Model::open(&file).unwrap();
    assert!(model.workspace_size(256) < 40 << 20 && model.workspace_size(1024) < 160 << 20);
    let result = parse(&model, &sentence(170, random));
    assert!(
        matches!(result, Err(ParseError::WorkspaceTooSmall { needed, found }) if needed > found)
    );
}

#[test]
fn the_hook_can_cancel_at_any_poll() {
    let random = &mut Pcg32::seed_from_u64(5);
    let file = int8(&Reference::new(ensemble(3, Combiner::Adding, CAPPED), SHAPE, random));
    let model = Model::open(&file).unwrap();
    let tokens = tokens(&model, &sentence(4, random));
    let mut workspace = vec![0; model.workspace_size(4)];
    for allowed in 0.. {
        let mut polls = 0;
        let mut hook = || {
            polls += 1;
            if polls > allowed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut parser = Parser::new(&model, &mut workspace, 4).unwrap();
        parser.set_hook(&mut hook);
        let result = parser.parse_tokens(&tokens).map(|_| ());
        if polls <= allowed {
            return assert!(result.is_ok() && polls > 100);
        }
        assert_eq!((result, polls), (Err(ParseError::Cancelled), allowed + 1));
    }
}

#[test]
fn damage_behind_a_right_checksum_never_panics() {
    let random = &mut Pcg32::seed_from_u64(6);
    let shape =
        Shape { window: 1, embedding: 1, first_hidden: 2, second_hidden: 1, filters: 1, ..SHAPE };
    let reference = Reference::new(ensemble(3, Combiner::Perceptron, CAPPED), shape, random);
    let (mut refused, mut parsed) = (0, 0);
    for file in [reference.file(), int8(&reference)] {
        let end = file.len() - 4;
        for (place, byte) in (0..end).flat_map(|place| [0, 2, 0x7f, 0xff].map(|byte| (place, byte)))
        {
            let mut file = file.clone();
            file[place] = byte;
            let sum = checksum(&file[..end]);
            file[end..].copy_from_slice(&sum.to_le_bytes());
            let Ok(model) = Model::open(&file) else {
                refused += 1;
                continue;
            };
            if let Ok((heads, _)) = parse(&model, &sentence(3, random)) {
                assert!(listing::is_tree(&heads), "byte {place}");
                parsed += 1;
            }
        }
    }
    assert!(refused > 1000 && parsed > 1000, "{refused} refused, {parsed} parsed");
}
