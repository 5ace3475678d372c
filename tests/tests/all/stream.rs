//! Running text that comes a buffer at a time.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sprig_core::{Model, Overflow, Parser, Sentences};

use crate::support::sample_text;

/// Adds each sentence's words or its error, and gives the bytes that were read.
fn drain(mut sentences: Sentences, offset: usize, found: &mut Vec<String>) -> usize {
    while let Some(outcome) = sentences.next_tree() {
        let start = |tree: &sprig_core::Tree| offset + tree.word(1).unwrap().span().start;
        found.push(format!("{:?}", outcome.map(|tree| (start(&tree), tree))));
    }
    sentences.position()
}

#[test]
fn windows_of_any_size_give_the_sentences_of_the_whole_text() {
    let hard =
        "See https://example.org/a?b=c.d, or don't.\n\nMr. Brown paid $3.50…\r\n東京 is far 🙂 ";
    let (sample, endless) = (sample_text(), "and so on, and on ".repeat(20));
    let text =
        format!("{hard}{} {endless}{hard}{endless}", &sample[..sample.floor_char_boundary(2500)]);
    let model = Model::open(sprig_models::EN_NANO).unwrap();
    let (mut workspace, mut random) =
        (vec![0; model.workspace_size(40)], Pcg64Mcg::seed_from_u64(1));
    for overflow in [Overflow::Refuse, Overflow::Cut] {
        for (bound, longest_arrival) in [(3, 9), (12, 2), (12, 300), (40, 50)] {
            let mut parser = Parser::new(&model, &mut workspace, bound).unwrap();
            parser.set_overflow(overflow);
            let (mut whole, mut streamed) = (Vec::new(), Vec::new());
            drain(parser.parse_text(&text), 0, &mut whole);

            let (mut start, mut end, mut most_held) = (0, 0, 0);
            while end < text.len() {
                end = text.ceil_char_boundary(end + random.random_range(1..=longest_arrival));
                start += drain(parser.parse_window(&text[start..end]), start, &mut streamed);
                most_held = most_held.max(end - start);
            }
            drain(parser.parse_text(&text[start..]), start, &mut streamed);
            assert_eq!(streamed, whole, "{overflow:?} at {bound}");
            // With cutting, a small buffer is enough whatever the length of a sentence.
            assert!(overflow == Overflow::Refuse || most_held < 150 + 10 * bound, "{most_held}");
        }
    }
}

#[test]
fn white_space_that_comes_alone_still_tells_where_lines_start() {
    let model = Model::open(sprig_models::PT).unwrap();
    let mut workspace = vec![0; model.workspace_size(40)];
    let mut parser = Parser::new(&model, &mut workspace, 40).unwrap();
    for indent in ["", "  ", "\n  ", " \r\n\n\t"] {
        let text = format!("{indent}ligue a luz\n  feche a porta\n\n  1. Abra\n  2. Saia  ");
        let (mut whole, mut streamed, mut start) = (Vec::new(), Vec::new(), 0);
        drain(parser.parse_text(&text), 0, &mut whole);
        for end in 1..=text.len() {
            start += drain(parser.parse_window(&text[start..end]), start, &mut streamed);
        }
        drain(parser.parse_text(&text[start..]), start, &mut streamed);
        assert_eq!(streamed, whole, "{indent:?}");
    }
}
