use proptest::prelude::*;

use super::*;

const FULL: &str = "\
# newdoc id = letters
# sent_id = a=1
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\tVB\tMood=Imp\t3\taux\t3:aux\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t3:advmod\t_
3\tpay\tpay\tVERB\tVB\t_\t0\troot\t0:root\t_
3.1\tpay\tpay\tVERB\tVB\t_\t_\t_\t3:conj\t_
4\t10 000\t10 000\tNUM\tCD\t_\t3\tobj\t3:obj\tSpaceAfter=No
5\t!\t!\tPUNCT\t.\t_\t3\tpunct\t3:punct\t_

1\t#\t_\tSYM\t_\t_\t_\t_\t_\t_

";

fn written(text: &str) -> String {
    from_text(text).unwrap().iter().map(|sentence| sentence.source().to_owned() + "\n").collect()
}

#[test]
fn conllu_gives_words_tokens_and_its_own_bytes() {
    let sentences = from_text(FULL).unwrap();
    let [first, second] = &sentences[..] else { panic!("{sentences:?}") };
    let forms: Vec<_> = first.words().map(|word| word.form).collect();
    assert_eq!(forms, ["Do", "n't", "pay", "10 000", "!"]);
    let tokens: Vec<_> = first.tokens().map(|token| token.words).collect();
    assert_eq!(tokens, [0..2, 2..3, 3..4, 4..5]);
    assert_eq!(first.text(), "Don't pay 10 000!");
    assert_eq!(first.comment("sent_id"), Some("a=1"));
    assert_eq!((first.heads(), second.heads()), (Some(vec![3, 3, 0, 3, 3]), None));
    assert_eq!((first.starts_paragraph(), second.starts_paragraph()), (true, false));
    assert_eq!((first.line(), second.line()), (1, 11));
    assert_eq!(written(FULL), FULL);
}

#[test]
fn files_as_people_save_them_read_as_the_clean_one() {
    for text in [
        FULL.replace('\n', "\r\n"),
        FULL.replace('\n', "\t\t\n"),
        FULL.replace("\n\n", "\n \t\n\n\n"),
        FULL.replace("\n\n", "\n\n\u{feff}"),
        format!("\u{feff}\n\n{}", FULL.trim_end()),
    ] {
        assert_eq!(written(&text), FULL, "{text:?}");
    }
}

#[test]
fn a_first_comment_may_hold_tabs() {
    for comment in ["#\tid=1", "#id\t1\t0", "#\ta\t0\troot\n#\tb"] {
        let text = format!("{comment}\n{FULL}");
        assert_eq!(written(&text), text);
    }
}

#[test]
fn spaces_around_a_column_are_no_part_of_it() {
    let [clean, padded] = [FULL, &FULL.replace('\t', " \t ")].map(|text| from_text(text).unwrap());
    assert!(clean[0].words().eq(padded[0].words()));
}

#[test]
fn malt_and_short_conll_x_are_told_by_their_columns() {
    for (text, relation) in [
        ("#\t#\t0\tROOT\n5\tCD\t0\tROOT\n", "ROOT"),
        ("#\t#\t0\n5\tCD\t0\n", "_"),
        ("1\t#\t_\t#\t#\t_\t0\tROOT\n2\t5\t_\tCD\tCD\t_\t0\tROOT\n", "ROOT"),
    ] {
        let sentence = &from_text(text).unwrap()[0];
        let words: Vec<_> =
            sentence.words().map(|word| (word.form, word.upos, word.xpos, word.relation)).collect();
        assert_eq!(words, [("#", "#", "#", relation), ("5", "CD", "CD", relation)]);
        assert_eq!(sentence.root_count(), 2);
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    for (clean, faulty, line, cause) in [
        ("3\tpay\tpay", "3 pay pay", 6, "split by spaces"),
        ("\t", " ", 3, "split by spaces"),
        ("\tMood=Imp", "", 4, "9 columns, and the lines before have 10"),
        ("Mood=Imp", "", 4, "column 6 is empty"),
        ("5\t!", "6\t!", 9, "the id is 6, where 5 is next"),
        ("5\t!", "five\t!", 9, "the id \"five\""),
        ("\n\n1", "\n1", 10, "blank line after each sentence"),
        ("1-2", "2-3", 3, "the range 2-3"),
        ("1-2", "1-9", 3, "range that ends at 9"),
        ("3.1", "2.1", 7, "the empty node 2.1"),
        ("3\tobj", "6\tobj", 8, "the head 6 is past"),
        ("3\tobj", "-1\tobj", 8, "the head \"-1\""),
        ("3\tobj", "4\tobj", 8, "cycle, 4 → 4"),
        ("0\troot", "5\troot", 6, "cycle, 3 → 5 → 3"),
        ("1\t#", "# 1\t#", 11, "no word follows"),
    ] {
        let error = format!("{:#}", from_text(&FULL.replace(clean, faulty)).unwrap_err());
        assert!(error.starts_with(&format!("text:{line}: ")) && error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_refused_or_consistent(at in 0..FULL.len(), patch in "[-0-9.#_\t\n é]{0,3}") {
        let text = format!("{}{patch}{}", &FULL[..at], &FULL[at + 1..]);
        for sentence in from_text(&text).unwrap_or_default() {
            let covered: Vec<_> = sentence.tokens().flat_map(|token| token.words).collect();
            let words: Vec<_> = sentence.words().map(|word| word.id - 1).collect();
            prop_assert_eq!(&covered, &words);
            prop_assert_eq!(words.len(), sentence.word_count());
        }
    }
}
