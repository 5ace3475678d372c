//! Tests of the core's tokenizer, with models trained here on a few sentences.

mod english;
mod languages;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rand::Rng;
use rand::seq::IndexedRandom;
use sprig_core::ParseError;
use sprig_core::hook::Hook;
use sprig_core::text::{Mode, Overflow, Span, Tokenizer, class, folded, is_settled, token_range};

use super::*;
use crate::treebank;

/// `|` parts tokens with no space between them, `+` the words of a token, and `=` a token from
/// words that it does not spell out. `~` is a space in a form.
const SENTENCES: &str = r#"She gave him the keys|.
I do+n't know|, and he does+n't care|.
We ca+n't stay|, so they wo+n't wait|!
It is+n't Ann+'s car|.
Mr. Lee read the dog+'s name|.
The cat+'s bowl is in Tom+'s room|.
"|Is it late|?|" she asked|.
"|Come in|,|" he said|.
You can+not pay 3.50 for a well|-|known book|.
They went zum=zu+dem station (|twice|)|.
Did 10~000 people see Dr. Park|?
He left at 7:30|, and we slept|."#;

fn treebank(sentences: &str) -> Vec<Sentence> {
    let mut text = String::new();
    for sentence in sentences.lines() {
        let mut id = 1;
        for token in sentence.split(' ').flat_map(|chunk| chunk.split_inclusive('|')) {
            let misc = if token.ends_with('|') { "SpaceAfter=No" } else { "_" };
            let token = token.trim_end_matches('|').replace('~', " ");
            let (form, words) = token.split_once('=').unwrap_or((&token, &token));
            let words: Vec<_> = words.split('+').collect();
            if words.len() > 1 {
                let (last, form) = (id + words.len() - 1, form.replace('+', ""));
                text += &format!("{id}-{last}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n");
            }
            for word in &words {
                let misc = if words.len() > 1 { "_" } else { misc };
                text += &format!("{id}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n");
                id += 1;
            }
        }
        text += "\n";
    }
    treebank::from_text(&text).unwrap()
}

fn train_on(sentences: &str, settings: &Settings) -> Vec<u8> {
    train(&treebank(&format!("{sentences}\n").repeat(30)), settings, 1, &()).unwrap()
}

static SECTION: LazyLock<Vec<u8>> = LazyLock::new(|| {
    train_on(SENTENCES, &Settings { language: "en".to_owned(), ..Settings::default() })
});

/// The folder in `SPRIG_TREEBANKS`. Without it, says so past the harness, which hides what a
/// passing test prints.
fn treebanks() -> Option<PathBuf> {
    let folder = std::env::var_os("SPRIG_TREEBANKS").map(|folder| root().join(folder));
    if folder.is_none() {
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let note = format!("skipped in {test}: SPRIG_TREEBANKS is not set\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    folder
}

fn train_on_treebank(file: &str, settings: &str) -> Option<Vec<u8>> {
    let sentences = treebank::read(treebanks()?.join(file)).unwrap();
    Some(train(&sentences, &toml::from_str(settings).unwrap(), 1, &()).unwrap())
}

fn needs_clitics(section: &[u8]) -> bool {
    Tokenizer::open(section).unwrap().needs_clitics()
}

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

const CUT: Mode = Mode { one_sentence: false, overflow: Overflow::Cut };

fn spans(
    tokenizer: &Tokenizer,
    text: &str,
    mode: Mode,
    bound: usize,
    hook: &mut Hook,
) -> Vec<Vec<Span>> {
    let (mut position, mut room) = (0, vec![Span::default(); bound]);
    std::iter::from_fn(|| {
        let words = tokenizer.next_sentence(text, &mut position, mode, &mut room, hook).unwrap();
        (words > 0).then(|| room[..words].to_vec())
    })
    .collect()
}

/// Words with spaces between them, and sentences with slashes.
fn read_with(section: &[u8], text: &str, mode: Mode, bound: usize) -> String {
    let tokenizer = Tokenizer::open(section).unwrap();
    let sentences = spans(&tokenizer, text, mode, bound, &mut Hook::default());
    let forms = |words: &Vec<Span>| {
        words.iter().map(|span| tokenizer.form(text, span)).collect::<Vec<_>>().join(" ")
    };
    sentences.iter().map(forms).collect::<Vec<_>>().join(" / ")
}

fn read(text: &str) -> String {
    read_with(&SECTION, text, CUT, 256)
}

/// Random text from pieces that stress the rules.
fn hard_text(random: &mut impl Rng) -> String {
    const PIECES: &str = "She|the|keys|DON'T|Ann’s|zum|n't|Mr|3|50|.|.|,|?|\"|“|'|(|)|-|—|…| | | | | \
        |\n|\r\n|\n\n|\t|\u{a0}|\u{2028}|\u{2029}|\u{85}|\x1c|\0|\x1b|\u{200b}|\u{200d}|\u{ad}|\u{feff}|\
        é|\u{301}|ﬁ|한|中|ก|Ж|👍|🏽|🇨|\u{fe0f}|http://|www.|a@b|/|@|_|\
        thư viện|câu lạc|וה|בבית|deu-lhe|-lhe|nos|\n1. |\n2) |\n- |• |.txt";
    let pieces: Vec<_> = PIECES.split('|').collect();
    (0..random.random_range(0..80)).map(|_| *pieces.choose(random).unwrap()).collect()
}

/// One section of each sort.
fn tokenizers() -> [Tokenizer<'static>; 3] {
    [&SECTION, &languages::SPACED, &languages::CLITICS].map(|it| Tokenizer::open(it).unwrap())
}

/// The tokens are in order, hold every character but white space, and of that only inner spaces.
fn assert_covers(tokenizer: &Tokenizer, text: &str, sentences: &[Vec<Span>]) {
    let is_space = |character| class(character) == Class::Space;
    let is_form = |form: &str| form.split(' ').all(|it| !it.is_empty() && !it.contains(is_space));
    let mut end = 0;
    for words in sentences {
        for (index, span) in words.iter().enumerate() {
            let form = tokenizer.form(text, span);
            assert!(is_form(form), "{form:?} in {text:?}");
            let token = token_range(words, index).unwrap();
            assert!(token.start <= span.range().start && span.range().end <= token.end);
            if span.multiword().is_none_or(|(index, _)| index == 0) {
                assert!(text[end..token.start].chars().all(is_space), "{text:?}");
                end = token.end;
                assert!(is_form(&text[token]), "{text:?}");
            }
        }
    }
    assert!(text[end..].chars().all(is_space), "{text:?}");
}

#[test]
fn learns_tokens_and_sentences() {
    assert_eq!(
        read("Mr. Lee gave him 3.50. \"Is it late?\" she asked. We slept (twice)."),
        "Mr. Lee gave him 3.50 . / \" Is it late ? \" she asked . / We slept ( twice ) ."
    );
    assert_eq!(read("We read Prof. Park's book."), "We read Prof. Park 's book .");
}

#[test]
fn splits_multiword_tokens() {
    for (text, expected) in [
        ("Zorblax's", "Zorblax 's"),
        ("shouldn’t", "should n’t"),
        ("CANNOT", "CAN NOT"),
        ("can\u{ad}not", "can\u{ad} not"),
        ("zum", "zu dem"),
        ("Zum", "Zu dem"),
        ("n't", "n't"),
    ] {
        assert_eq!(read(text), expected);
    }
}

#[test]
fn addresses_emoji_and_invisible_characters_stay_whole() {
    for (text, expected) in [
        ("see https://a.org/b_(c)?d=1.", "see https://a.org/b_(c)?d=1 ."),
        ("(www.a.org/é/), a.b+c@d.co.uk,", "( www.a.org/é/ ) , a.b+c@d.co.uk ,"),
        ("so👍🏽👨‍👩‍👧🇨🇿🇩🇪❤️", "so 👍🏽 👨‍👩‍👧 🇨🇿 🇩🇪 ❤️"),
        ("\u{feff}the ke\u{200b}ys\x07 \0 abcЖж", "\u{feff}the ke\u{200b}ys\x07 \0 abcЖж"),
    ] {
        assert_eq!(read(text), expected);
    }
}

#[test]
fn only_a_blank_line_must_end_a_sentence() {
    for gap in ["\n\n", "\r\n\r\n", "\r\r", " \n \t\n ", "\u{2029}"] {
        let text = format!("{gap}the{gap}keys{gap}");
        assert_eq!(read(&text), "the / keys");
        assert_eq!(read_with(&SECTION, &text, Mode { one_sentence: true, ..CUT }, 9), "the keys");
    }
    for gap in ["\n", "\r\n", "\u{2028}", "\t", "\u{a0}  "] {
        let text = format!("Tom and Ann said that she gave him the name and the{gap}keys");
        assert_eq!(read(&text), text.replace(gap, " "));
    }
    assert_eq!(read(""), "");
    assert_eq!(read(" \n\n "), "");
}

#[test]
fn a_long_sentence_is_refused_and_passed() {
    let tokenizer = Tokenizer::open(&SECTION).unwrap();
    let (text, mut position) = ("I don't know the name. We slept.", 0);
    let mut next = || {
        let room = &mut [Span::default(); 4];
        tokenizer.next_sentence(text, &mut position, Mode::default(), room, &mut Hook::default())
    };
    assert_eq!(
        [next(), next(), next()],
        [Err(ParseError::TooLong { words: 7, bound: 4 }), Ok(3), Ok(0)]
    );
}

#[test]
fn a_long_sentence_is_cut_after_a_clause() {
    assert_eq!(
        read_with(&SECTION, "we gave him keys, and he read the name", CUT, 8),
        "we gave him keys , / and he read the name"
    );
    assert_eq!(read_with(&SECTION, "we don't", CUT, 2), "we / do n't");
    assert_eq!(read_with(&SECTION, "we don't", CUT, 1), "we / don't");
}

#[test]
fn nothing_is_lost_at_any_bound() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for tokenizer in tokenizers().repeat(2000) {
        let text = hard_text(&mut random);
        let mode = Mode { one_sentence: random.random(), ..CUT };
        let sentences =
            spans(&tokenizer, &text, mode, random.random_range(1..40), &mut Hook::default());
        assert_covers(&tokenizer, &text, &sentences);
    }
}

#[test]
fn typography_does_not_change_the_words() {
    let mut random = Pcg64Mcg::seed_from_u64(2);
    let variants = [
        ("\"", "“"),
        ("\"", "”"),
        ("'", "’"),
        ("n't", "n’t"),
        ("'s", "’s"),
        ("é", "e\u{301}"),
        ("É", "E\u{301}"),
        ("が", "か\u{3099}"),
        ("한", "\u{1112}\u{1161}\u{11ab}"),
        ("...", "…"),
        ("--", "—"),
        (" the ", "\tthe\u{2003}"),
        (" He ", "\u{a0}He  "),
        ("Mr", "Mr"),
        (".", "."),
        (",", ","),
        ("do", "do"),
        ("3", "3"),
        (" ", " "),
    ];
    for _ in 0..2000 {
        let (plain, fancy): (String, String) =
            (0..20).map(|_| *variants.choose(&mut random).unwrap()).unzip();
        assert!(folded(&read(&plain)).eq(folded(&read(&fancy))), "{plain:?} and {fancy:?}");
    }
}

#[test]
fn a_settled_sentence_is_that_of_the_whole_text() {
    let mut random = Pcg64Mcg::seed_from_u64(3);
    let first = |tokenizer: Tokenizer, text: &str| {
        let (mut position, mut room) = (0, [Span::default(); 32]);
        let hook = &mut Hook::default();
        let words = tokenizer.next_sentence(text, &mut position, Mode::default(), &mut room, hook);
        (position, words, room)
    };
    let mut settled = 0;
    for tokenizer in tokenizers().repeat(2000) {
        let text = hard_text(&mut random) + &hard_text(&mut random);
        let window = &text[..text.floor_char_boundary(random.random_range(0..=text.len()))];
        let found = first(tokenizer, window);
        if is_settled(&window[found.0..]) {
            assert_eq!(found, first(tokenizer, &text), "{text:?}");
            settled += 1;
        }
    }
    assert!(settled > 300);
}

#[test]
fn extremes_take_linear_work() {
    // The hook is polled once for each bounded step of work.
    let steps = |tokenizer: Tokenizer, text: &str| {
        let mut steps = 0;
        let mut count = || {
            steps += 1;
            ControlFlow::Continue(())
        };
        let sentences = spans(&tokenizer, text, CUT, 64, &mut Hook::new(&mut count));
        assert_covers(&tokenizer, text, &sentences);
        steps
    };
    for (start, unit) in [
        ("", "word "),
        ("", "12 "),
        ("", "a"),
        ("", "é"),
        ("", "a."),
        ("", "a, b "),
        ("", "www."),
        ("", "中"),
        ("", "\u{200b}"),
        ("", "\n"),
        ("", "a\n"),
        ("", "1. "),
        ("", "thư viện "),
        ("", "וה"),
        ("don't", "\u{ad}"),
        ("http://a.org/", "!)*?"),
    ] {
        for tokenizer in tokenizers() {
            let text = |count| start.to_owned() + &unit.repeat(count);
            let [short, long] = [3000, 30_000].map(|count| steps(tokenizer, &text(count)));
            assert!((short * 8..=short * 11).contains(&long), "{unit:?}: {short} and {long} steps");
        }
    }
}

#[test]
fn a_cancelled_sentence_can_be_read_again() {
    let (tokenizer, mut position) = (Tokenizer::open(&SECTION).unwrap(), 0);
    let room = &mut [Span::default(); 8];
    let mut next =
        |hook: &mut Hook| tokenizer.next_sentence("We slept.", &mut position, CUT, room, hook);
    assert_eq!(next(&mut Hook::new(&mut || ControlFlow::Break(()))), Err(ParseError::Cancelled));
    assert_eq!(next(&mut Hook::default()), Ok(3));
}

#[test]
fn a_damaged_section_is_refused_or_safe() {
    for clitics in [Some(false), Some(true)] {
        damage(train_on(SENTENCES, &Settings { weights: BLOCK, clitics, ..Settings::default() }));
    }
}

fn damage(section: Vec<u8>) {
    assert!((0..section.len()).all(|length| Tokenizer::open(&section[..length]).is_err()));
    let (mut random, mut opened) = (Pcg64Mcg::seed_from_u64(4), 0);
    for _ in 0..5000 {
        let mut damaged = section.clone();
        for _ in 0..3 {
            // The rules and strings at the end have the most structure.
            let from = if random.random() { 0 } else { section.len() - 64 };
            let largest = if random.random() { 4 } else { u8::MAX };
            damaged[random.random_range(from..section.len())] = random.random_range(0..=largest);
        }
        if let Ok(tokenizer) = Tokenizer::open(&damaged) {
            let text = hard_text(&mut random) + " zum cannot don't é's";
            assert_covers(
                &tokenizer,
                &text,
                &spans(&tokenizer, &text, CUT, 9, &mut Hook::default()),
            );
            opened += 1;
        }
    }
    assert!(opened > 500);
}

#[test]
fn learns_words_of_an_unspaced_script() {
    let section =
        train_on("我们|喜欢|图书馆|。|\n他|去|学校|。|\n学生|喜欢|他|。|", &Settings::default());
    assert_eq!(
        read_with(&section, "学生去图书馆。我们喜欢学校。", CUT, 9),
        "学生 去 图书馆 。 / 我们 喜欢 学校 。"
    );
}

#[test]
fn a_treebank_without_spacing_still_teaches_punctuation() {
    let sentences = "Mr. Lee said , \" We do n't know . \"\nThey paid $ 3.50 ( twice ) .";
    let section = train_on(sentences, &Settings::default());
    assert_eq!(
        read_with(&section, "They paid $3.50 (twice). Mr. Lee said, \"We don't know.\"", CUT, 20),
        "They paid $ 3.50 ( twice ) . / Mr. Lee said , \" We do n't know . \""
    );
}

#[test]
fn any_treebank_trains() {
    let mut random = Pcg64Mcg::seed_from_u64(5);
    let tokens = [
        "a", "The", "said", "U.S.", ".", ".", "!|", "\"|", ",", "1", "a~b", "É+é", "中|", "x=y+z",
        "a-b=a+b",
    ];
    for _ in 0..100 {
        let mut sentence = || {
            let length = random.random_range(1..8);
            Vec::from_iter((0..length).map(|_| *tokens.choose(&mut random).unwrap())).join(" ")
        };
        let sentences = treebank(&[(); 20].map(|()| sentence()).join("\n"));
        let settings = Settings { clitics: Some(random.random()), ..Settings::default() };
        let section = train(&sentences, &settings, 1, &()).unwrap();
        let (tokenizer, text) = (Tokenizer::open(&section).unwrap(), hard_text(&mut random));
        assert_covers(&tokenizer, &text, &spans(&tokenizer, &text, CUT, 9, &mut Hook::default()));
    }
}

#[test]
fn training_depends_only_on_its_seed() {
    let section = |seed| train(&treebank(SENTENCES), &Settings::default(), seed, &()).unwrap();
    assert_eq!(section(1), section(1));
    assert_ne!(section(1), section(2));
}

#[test]
fn bad_settings_are_named() {
    for (settings, name) in [
        ("weights = 9", "tokenizer.weights"),
        ("epochs = 0", "tokenizer.epochs"),
        ("copies = 99", "tokenizer.copies"),
        ("language = 'xx'", "tokenizer.language"),
        ("lexicon.anywhere = ['et al.']", "tokenizer.lexicon"),
    ] {
        let error = toml::from_str::<Settings>(settings).unwrap().check().unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}
