//! `trainer parse` on text.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use serde_json::Value;
use sprig_core::{Model, Overflow, Parser};
use sprig_trainer::models;
use sprig_trainer::treebank::{self, Sentence};

use crate::support::{Scratch, assert_valid, fails, succeeds, trainer, trainer_path};

const PLAIN: &str =
    "She gave him the keys. They didn't fit,\nso he  left.\n\nWe sat at the café.\n";

const HARD: &str = "“Don’t go,” she said\u{a0}— it’s 10\u{202f}000\u{200b} km.\u{2028}NO WAY!\tReally?\r\n\
    cafe\u{301} \u{301} 👩🏽‍🚀👨‍👩‍👧 🇨🇿 https://example.org/a?b=1&c=|\\ me@example.org\n \t\n\
    \u{0}\u{1b}[31m <b>\"red\"</b>\u{7f}\u{85}\u{1c}\u{b}\u{c} _ # 1-2 \u{feff}\n\n\u{200b}\n\n\
    Привет, 世界！これはテストです。שלום مرحبا\u{2029}\u{3000}end";

fn parsed(arguments: &[&str], input: &str) -> Vec<Sentence> {
    treebank::from_text(&succeeds(&[&["parse"], arguments].concat(), input)).unwrap()
}

fn without_spaces(text: &str) -> String {
    text.replace(|it: char| it.is_whitespace() || ('\x1c'..='\x1f').contains(&it), "")
}

/// Checks that each sentence is one tree, and that together they spell the input.
#[track_caller]
fn assert_complete(sentences: &[Sentence], input: &str) {
    assert!(sentences.iter().all(|it| it.heads().is_some() && it.root_count() == 1));
    let text: String = sentences.iter().map(Sentence::text).collect();
    assert!(without_spaces(&text) == without_spaces(input), "characters were lost or changed");
}

/// Seeded text with no blank line, in which some sentences never end.
fn endless_paragraph(words: usize) -> String {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let open = ["the", "dog", "didn't", "see", "café,", "and", "U.S", "we", "ran\n"];
    let closed = ["It rained.", "Mr. Lee left!", "He said \"no.\"", "Why?\r\n"];
    let choices = |index: usize| if index % 2000 < 700 { &open[..] } else { &closed[..] };
    let words: Vec<_> =
        (0..words).map(|index| *choices(index).choose(&mut random).unwrap()).collect();
    words.join(" ")
}

#[test]
fn text_gets_trees_with_its_paragraphs_and_spacing() {
    let sentences = parsed(&[], PLAIN);
    let comments: Vec<_> = sentences
        .iter()
        .map(|it| {
            (it.starts_paragraph(), it.comment("sent_id").unwrap(), it.comment("text").unwrap())
        })
        .collect();
    assert_eq!(
        comments,
        [
            (true, "1", "She gave him the keys."),
            (false, "2", "They didn't fit, so he left."),
            (true, "3", "We sat at the café."),
        ]
    );
    assert_eq!(sentences[0].heads().unwrap(), [2, 0, 2, 5, 2, 2]);
    let tokens: Vec<_> =
        sentences[1].tokens().map(|it| (it.form, it.words.len(), it.misc)).collect();
    assert_eq!(
        tokens[1..6],
        [
            ("didn't", 2, "_"),
            ("fit", 1, "SpaceAfter=No"),
            (",", 1, "SpacesAfter=\\n"),
            ("so", 1, "_"),
            ("he", 1, "SpacesAfter=\\s\\s"),
        ]
    );
}

#[test]
fn every_way_of_saving_a_text_gives_the_same_bytes() {
    let utf16 = format!("\u{feff}{PLAIN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 5] = [
        PLAIN.replace('\n', "\r\n").into(),
        PLAIN.replace("\n\n", " \n \t\n\n").into(),
        format!("\u{feff}\n\n{PLAIN}\n\n").into(),
        PLAIN.trim_end().into(),
        utf16,
    ];
    for input in ["text", "lines", "tokens"] {
        let clean = succeeds(&["parse", "--input", input], PLAIN);
        for bytes in &saved {
            assert_eq!(succeeds(&["parse", "--input", input], bytes.clone()), clean, "{input}");
        }
    }
}

#[test]
fn lines_and_tokens_are_taken_as_given() {
    let input = "It rained. We left.\n\nI can't ,  sorry\n";
    let counts =
        |kind| parsed(&["--input", kind], input).iter().map(Sentence::word_count).collect();
    assert_eq!((counts("lines"), counts("tokens")), (vec![6, 5], vec![4, 4]));
}

#[test]
fn hard_text_is_kept_whole_and_valid() {
    for input in ["text", "lines", "tokens"] {
        assert_complete(&parsed(&["--input", input], HARD), HARD);
        assert_valid(&succeeds(&["parse", "--input", input], HARD.replace("e\u{301}", "é")));
    }
}

#[test]
fn json_offsets_slice_the_input() {
    let text = format!("{HARD}\n\n{}", endless_paragraph(10_000));
    let characters: Vec<char> = text.chars().collect();
    let check = |item: &Value, key: &str| {
        let at = |key: &str| item[key].as_u64().unwrap() as usize;
        let by_characters: String = characters[at("char_start")..at("char_end")].iter().collect();
        assert_eq!(item[key], text[at("byte_start")..at("byte_end")]);
        assert_eq!(item[key], by_characters);
        at("byte_start")
    };
    for input in ["text", "lines", "tokens"] {
        let output = succeeds(&["parse", "--format", "json", "--input", input], &*text);
        assert!(!output.contains(['\u{1b}', '\u{85}', '\u{2028}']));
        let (mut forms, mut line, mut counted) = (String::new(), 1, 0);
        for (id, sentence) in (1..).zip(output.lines()) {
            let sentence: Value = serde_json::from_str(sentence).unwrap();
            let start = check(&sentence, "text");
            line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
            assert_eq!((&sentence["id"], &sentence["line"]), (&id.into(), &line.into()));
            for word in sentence["words"].as_array().unwrap() {
                check(word, "form");
                forms += word["form"].as_str().unwrap();
            }
        }
        assert!(forms == without_spaces(&text));
    }
}

#[test]
fn batches_and_threads_give_the_trees_of_one_call_to_the_core() {
    let text = endless_paragraph(20_000);
    assert!(text.len() > 128 << 10);
    let bytes = models::load("en").unwrap();
    let model = Model::open(bytes.bytes()).unwrap();
    let mut workspace = vec![0; model.workspace_size(256)];
    let mut parser = Parser::new(&model, &mut workspace, 256).unwrap();
    parser.set_overflow(Overflow::Cut);
    let (mut trees, mut expected) = (parser.parse_text(text.trim_end()), Vec::new());
    while let Some(tree) = trees.next_tree() {
        expected.push(tree.unwrap().words().map(|word| word.head_id()).collect::<Vec<_>>());
    }

    let output = succeeds(&["parse", "--threads", "1"], &*text);
    let sentences = treebank::from_text(&output).unwrap();
    assert!(sentences.iter().map(|sentence| sentence.heads().unwrap()).eq(expected));
    assert_eq!(sentences.iter().filter(|sentence| sentence.starts_paragraph()).count(), 1);
    let scratch = Scratch::new();
    assert!(succeeds(&["parse", "--threads", "5", &scratch.file("text", text)], "") == output);
}

#[test]
fn extremes_give_trees() {
    let numbers: String = (0..1000).map(|number| format!("{number} ")).collect();
    let address = format!("https://example.org/{}", "!?*)".repeat(3250));
    for text in
        ["", " \n\n", &"the dog and ".repeat(1667), &numbers, &"a".repeat(300_000), &address]
    {
        let sentences = parsed(&[], text);
        assert_complete(&sentences, text);
        assert!(sentences.iter().all(|sentence| sentence.word_count() <= 256));
    }
}

#[test]
fn a_given_sentence_past_the_limit_is_joined_from_pieces() {
    for (words, warns) in [(1024, false), (1025, true)] {
        let line: Vec<_> = ["we", "saw", "dogs", ","].into_iter().cycle().take(words).collect();
        let outcome = trainer(&["parse", "--input", "lines"]).write_stdin(line.join(" ")).unwrap();
        let (output, warning) = (str::from_utf8(&outcome.stdout).unwrap(), outcome.stderr);
        let sentences = treebank::from_text(output).unwrap();
        assert_eq!(sentences.iter().map(Sentence::word_count).collect::<Vec<_>>(), [words]);
        assert_complete(&sentences, &line.concat());
        assert_valid(output);
        assert_eq!(String::from_utf8(warning).unwrap().contains("limit of 1024"), warns);
    }
}

#[test]
fn a_sentence_past_the_bound_is_reported_and_the_run_goes_on() {
    for input in ["text", "lines"] {
        let outcome = trainer(&["parse", "--max-words", "4", "--input", input])
            .write_stdin("It rained.\nShe gave him the keys.\nWe left.\n")
            .assert()
            .failure();
        let [output, error] = [&outcome.get_output().stdout, &outcome.get_output().stderr]
            .map(|bytes| str::from_utf8(bytes).unwrap());
        assert!(error.contains("input:2: the sentence has 6 words, and the bound is 4"), "{error}");
        let sentences = treebank::from_text(output).unwrap();
        assert!(sentences.iter().map(|it| it.comment("sent_id").unwrap()).eq(["1", "3"]));
    }
}

#[test]
fn several_files_make_one_valid_treebank() {
    let scratch = Scratch::new();
    let files = [scratch.file("one.txt", PLAIN), scratch.file("and two.txt", PLAIN)];
    let output = succeeds(&["parse", &files[0], &files[1]], "");
    assert_eq!(output.matches("# newdoc id = ").count(), 2);
    assert!(output.contains("# sent_id = 6\n"));
    assert_valid(&output);
}

#[test]
fn bad_input_is_refused_with_the_place_and_the_cause() {
    let cases: [(&[&str], &[u8], &str); 5] = [
        (&[], b"Fine.\n\ncaf\xe9\n", "standard input:3: the bytes here are not valid UTF-8"),
        (&["absent.txt"], b"", "cannot read absent.txt"),
        (&["--max-words", "2000"], b"", "2000 is not in 1..=1024"),
        (&["--keep"], b"Text.", "--keep needs a treebank"),
        (&["--input", "conllu"], b"1 a _ _ _ _ 0 root _ _\n", "input:1: the columns of"),
    ];
    for (arguments, input, expected) in cases {
        let error = fails(&[&["parse"], arguments].concat(), input);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn each_line_is_answered_at_once_and_a_closed_pipe_ends_the_run_quietly() {
    let mut command = Command::new(trainer_path());
    command.args(["parse", "--input", "lines", "--format", "json", "--threads", "3"]);
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for line in ["It rained.", "We left."] {
        write!(input, "{line}\r\n\r\n").unwrap();
        assert!(answers.next().unwrap().unwrap().contains(line));
    }
    drop(answers);
    while writeln!(input, "Nobody reads this.").is_ok() {}
    let outcome = child.wait_with_output().unwrap();
    assert!(outcome.status.success() && outcome.stderr.is_empty(), "{outcome:?}");
}
