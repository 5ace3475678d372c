use super::*;
use crate::treebank;

/// Sentences split by `|`, of items split by spaces: `form/tag/head/relation`, or `1-2=form`.
fn sentences(short: &str) -> Vec<Sentence> {
    let mut text = String::new();
    for sentence in short.split('|') {
        let mut ids = 1..;
        for item in sentence.split_whitespace() {
            text += &match (item.split_once('='), &item.split('/').collect::<Vec<_>>()[..]) {
                (Some((range, form)), _) => format!("{range}\t{form}{}\n", "\t_".repeat(8)),
                (_, [form, tag, head, relation]) => {
                    let id = ids.next().unwrap();
                    format!("{id}\t{form}\t_\t_\t{tag}\t_\t{head}\t{relation}\t_\t_\n")
                }
                _ => panic!("{item}"),
            };
        }
        text.push('\n');
    }
    treebank::from_text(&text).unwrap()
}

fn report(gold: &str, system: &str) -> Report {
    score(&sentences(gold), &sentences(system), &PUNCTUATION).unwrap()
}

fn overlap(correct: usize, gold: usize, system: usize) -> Overlap {
    Overlap { correct, gold, system }
}

fn share(correct: usize, total: usize) -> Share {
    Share { correct, total }
}

#[test]
fn differing_tokens_and_sentences_are_aligned() {
    let report = report(
        "1-2=Don't Do/V/3/aux n't/R/3/advmod:neg go/V/0/root | e-mail/V/0/root me/P/1/obj",
        "Do/V/3/dep n't/X/3/advmod go/V/0/root e-/X/5/dep mail/V/3/conj me/P/5/obj",
    );
    assert_eq!(report.tokens, overlap(2, 4, 6));
    assert_eq!(report.sentences, overlap(0, 2, 1));
    assert_eq!(report.words, overlap(4, 5, 6));
    assert_eq!(report.xpos, overlap(3, 5, 6));
    assert_eq!((report.uas, report.las), (overlap(3, 5, 6), overlap(2, 5, 6)));
    assert_eq!(report.las.f1().to_string(), "36.36");
}

#[test]
fn punctuation_lengths_and_crossing_arcs_are_counted_apart() {
    let report = report(
        "a/N/3/x b/N/4/x c/N/4/x d/V/0/root | e/V/0/root ,/,/1/p f/N/1/x | g/N/0/x h/N/0/x i/N/_/_",
        "a/N/3/x b/N/3/x c/N/4/y d/V/0/root | e/V/0/root ,/N/3/p f/N/1/x | g/N/0/x h/N/1/x i/N/1/x",
    );
    assert_eq!(report.uas, overlap(6, 9, 9));
    assert_eq!(report.with_punctuation.complete_match, share(0, 3));
    let Attachment { uas, las, complete_match } = report.without_punctuation;
    assert_eq!((uas, las, complete_match), (share(6, 8), share(5, 8), share(1, 3)));
    let lengths: Vec<_> = report.by_length[..3].iter().map(|bin| bin.arcs).collect();
    assert_eq!(lengths, [overlap(3, 4, 3), overlap(1, 1, 3), overlap(2, 3, 2)]);
    assert_eq!((report.crossing.recall, report.crossing.precision), (share(1, 1), share(0, 0)));
    assert_eq!(report.crossing.sentences_with.uas, share(3, 4));
    assert_eq!((report.several_roots, report.unknown_heads), (1, 1));
}

#[test]
fn different_texts_are_refused_with_the_place() {
    let gold = sentences("a/N/0/root | čb/N/0/root");
    let error = |system| score(&gold, &sentences(system), &[]).unwrap_err().to_string();
    assert!(error("a/N/0/root ćb/N/1/x").contains(r#"has "čb" in the sentence at line 3"#));
    assert!(error("a/N/0/root").contains("the system's has ended"));
}

#[test]
fn a_name_stays_text_in_the_plot() {
    let report = report("a/N/2/x b/V/0/root", "a/N/2/x b/V/0/root");
    let svg = plot_lengths(&[("<b>&\u{1b}", &report)]).unwrap();
    assert!(svg.contains("&lt;b&gt;&amp;\u{fffd}"), "{svg}");
}
