//! What `en_ewt` and its copies teach about English as people write it.

use rayon::prelude::*;
use sprig_core::text::layout::FULL_LINE;

use super::*;

/// The default, the shipped models' settings, and those at the size for `en-nano`.
const SETTINGS: [&str; 3] = ["", "language = 'en'", "language = 'en'\nweights = 13653"];

static SECTIONS: LazyLock<Option<Vec<Vec<u8>>>> = LazyLock::new(|| {
    SETTINGS.par_iter().map(|it| train_on_treebank("en_ewt/en_ewt-ud-train.conllu", it)).collect()
});

fn sections() -> impl Iterator<Item = (&'static str, &'static Vec<u8>)> {
    SETTINGS.into_iter().zip(treebanks().and_then(|_| SECTIONS.as_ref()).into_iter().flatten())
}

/// Whether a tokenizer finds just the marked sentences of a case, and its marked tokens.
fn passes(section: &[u8], case: &str) -> bool {
    let (mut text, mut start, mut tokens, mut ends) = (String::new(), 0, Vec::new(), Vec::new());
    for character in case.chars() {
        match character {
            '{' => start = text.len(),
            '}' => tokens.push(start..text.len()),
            '‖' => ends.push(text.trim_end().len()),
            '↵' => text.push('\n'),
            _ => text.push(character),
        }
    }
    ends.push(text.len());
    let sentences =
        spans(&Tokenizer::open(section).unwrap(), &text, CUT, 256, &mut Hook::default());
    let is_found = |token| sentences.iter().flatten().any(|span| span.range() == token);
    let found = sentences.iter().map(|words| words.last().unwrap().range().end);
    found.eq(ends) && tokens.into_iter().all(is_found)
}

/// The number of cases in a file, and what became of those that fail.
fn failures(section: &[u8], file: &str) -> (usize, Vec<String>) {
    let text = std::fs::read_to_string(root().join("tests/fixtures/tokenizer").join(file)).unwrap();
    let is_case =
        |line: &&str| !(line.is_empty() || line.starts_with("//") || line.starts_with("# "));
    let failed = text.lines().filter(is_case).filter(|case| !passes(section, case)).map(|case| {
        read_with(section, &case.replace(['{', '}', '‖'], "").replace('↵', "\n"), CUT, 256)
    });
    (text.lines().filter(is_case).count(), failed.collect())
}

#[test]
fn each_example_is_right() {
    for (settings, section) in sections() {
        assert_eq!(failures(section, "examples.txt"), (33, Vec::new()), "{settings}");
    }
}

#[test]
#[expect(clippy::print_stdout, reason = "the manual's figure")]
fn nine_in_ten_hard_cases_are_right() {
    for (settings, section) in sections() {
        let (cases, failed) = failures(section, "hard-cases.txt");
        println!("{} of {cases} with {settings:?}; not {failed:#?}", cases - failed.len());
        assert!(cases >= 200 && failed.len() * 10 <= cases, "{settings}");
    }
}

#[test]
fn wrapped_prose_reads_as_unwrapped() {
    let sentences = treebank::read(root().join("tests/data/sample.conllu")).unwrap();
    let prose = sentences.iter().map(Sentence::text).filter(|text| text.ends_with('.'));
    let prose = Vec::from_iter(prose).join(" ");
    for (_, section) in sections() {
        let unwrapped = read_with(section, &prose, CUT, 256);
        for width in [FULL_LINE, 60, 72, 80] {
            let (mut wrapped, mut column) = (String::new(), 0);
            for word in prose.split(' ') {
                let breaks = column + word.chars().count() > width;
                wrapped.extend((column > 0).then_some(if breaks { '\n' } else { ' ' }));
                wrapped += word;
                column = if breaks { 0 } else { column } + word.chars().count() + 1;
            }
            assert!(read_with(section, &wrapped, CUT, 256) == unwrapped, "at {width}");
        }
    }
}

#[test]
fn english_fits_its_room_and_needs_no_feature() {
    for ((settings, section), most) in sections().zip([48, 48, 16]) {
        assert!(section.len() <= most << 10 && !needs_clitics(section), "{settings}");
    }
}

#[test]
fn web_text_teaches_edited_prose() {
    let Some((_, section)) = sections().nth(1) else { return };
    for (text, expected) in [
        (
            "“Is it you?” she asked. “I didn’t know.” He left.",
            "“ Is it you ? ” she asked . / “ I did n’t know . ” / He left .",
        ),
        (
            "Gov. Inslee met Lt. Col. John F. Whitcombe on Sept. 5. The dogs’ bowls cost $1,200.50.",
            "Gov. Inslee met Lt. Col. John F. Whitcombe on Sept. 5 . / The dogs ’ bowls cost $ 1,200.50 .",
        ),
        (
            "He shrugged—what else?—and sat. (Nobody spoke.) It rained.",
            "He shrugged — what else ? — and sat . / ( Nobody spoke . ) / It rained .",
        ),
        ("turn off the lamp and don't open the door", "turn off the lamp and do n't open the door"),
    ] {
        assert_eq!(read_with(section, text, CUT, 256), expected);
    }
}
