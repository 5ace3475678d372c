//! JSON Lines, and the threaded parser as a library.

use std::num::NonZeroUsize;

use serde_json::Value;
use sprig_core::Model;
use sprig_trainer::CorpusParser;

use crate::support::{assert_valid, fails, sample_text, succeeds, trainer};

const JSON: [&str; 3] = ["parse", "--input=jsonl", "--format=json"];
const CORPUS: &str = r#"{"id": "a b", "n": 12345678901234567890123, "text": " Zo\u00eb left.\r\n\r\nShe's  home 🙂.", "tags": [1.50, {"x": null}]}
{"text": ""}
{"text": "Birds sing."}
"#;

#[test]
fn a_record_comes_back_whole_with_offsets_into_its_text() {
    let output = succeeds(&JSON, CORPUS);
    let mut counts = Vec::new();
    for (record, line) in CORPUS.lines().zip(output.lines()) {
        assert!(line.starts_with(record.strip_suffix('}').unwrap()), "{line}");
        let document: Value = serde_json::from_str(line).unwrap();
        let (text, sentences) =
            (document["text"].as_str().unwrap(), document["sentences"].as_array().unwrap());
        for word in sentences.iter().flat_map(|sentence| sentence["words"].as_array().unwrap()) {
            let at = |key: &str| word[key].as_u64().unwrap() as usize;
            assert_eq!(word["form"], text[at("byte_start")..at("byte_end")]);
            let characters = text.chars().take(at("char_end")).skip(at("char_start"));
            assert_eq!(word["form"], String::from_iter(characters));
        }
        counts.push(sentences.len());
    }
    assert_eq!(counts, [2, 0, 1]);

    // So the parts of a corpus can be parsed apart.
    assert_eq!(String::from_iter(CORPUS.lines().map(|line| succeeds(&JSON, line))), output);
    let resaved = format!("\u{feff}{}", CORPUS.replace("}\n", "} \r\n\r\n\u{feff}"));
    assert_eq!(succeeds(&JSON, resaved), output);
    let renamed =
        succeeds(&[&JSON[..], &["--text-field=body"]].concat(), r#"{"text":1,"body":"Go."}"#);
    assert!(
        renamed.starts_with(r#"{"text":1,"body":"Go.","sentences":[{"text":"Go.""#),
        "{renamed}"
    );
}

#[test]
fn conllu_carries_the_other_fields_as_comments() {
    let output = succeeds(&["parse", "--input=jsonl"], CORPUS);
    assert_valid(&output);
    let start = "# newdoc id = a_b\n# meta::id = \"a b\"\n# meta::n = 12345678901234567890123\n";
    assert!(
        output.starts_with(start) && output.contains("# newdoc id = 3\n# newpar\n"),
        "{output}"
    );
}

#[test]
fn a_bad_record_stops_the_run_or_is_named_and_counted() {
    let good = b"{\"text\": \"Go.\"}\n";
    let cases: [(&[u8], &str); 8] = [
        (b"{\"text\": \"cut", "one JSON object a line"),
        (b"[{\"text\": \"a\"}]", "one JSON object a line"),
        (&vec![b'['; 17 << 20], "past the limit of 16 MiB"),
        (b"{\"body\": \"a\"}", "no field \"text\""),
        (b"{\"text\": null}", "holds no text"),
        (b"{\"text\": \"\\ud83d\"}", "half of a character"),
        (b"{\"text\": \"caf\xe9\"}", "save the file as UTF-8"),
        (b"{\"text\": \"a\", \"sentences\": 1}", "rename it"),
    ];
    for (bad, cause) in cases {
        let corpus = [good, bad, b"\n", good].concat();
        let message = fails(&JSON, corpus.clone());
        assert!(message.contains("input:2: ") && message.contains(cause), "{message}");
        let outcome = trainer(&JSON).arg("--skip-bad").write_stdin(corpus).unwrap();
        let message = String::from_utf8(outcome.stderr).unwrap();
        assert!(
            message.contains("input:2: skipped") && message.ends_with("skipped: 1\n"),
            "{message}"
        );
        assert_eq!(outcome.stdout, succeeds(&JSON, good.repeat(2)).as_bytes());
    }
    assert!(fails(&["parse", "--skip-bad"], "").contains("add --input jsonl"));
}

#[test]
fn the_library_gives_the_commands_trees_on_any_number_of_threads() {
    let texts = [sample_text(), String::new(), "One.\n\nTwo words.".into()];
    let texts = Vec::from_iter(texts.iter().cycle().take(12));
    let input = Vec::from_iter(texts.iter().map(|text| text.as_str())).join("\n\n");
    let trees = sprig_trainer::treebank::from_text(&succeeds(&["parse"], input)).unwrap();
    let words = trees.iter().flat_map(|tree| tree.words());
    let expected =
        Vec::from_iter(words.map(|it| format!("{} {} {}", it.form, it.head.unwrap(), it.relation)));
    let model = Model::open(sprig_models::EN).unwrap();
    for threads in [1, 3] {
        let (parser, mut found) =
            (CorpusParser::new(&model).threads(NonZeroUsize::new(threads).unwrap()), Vec::new());
        let outcome = parser.parse(&texts, |_, sentences| {
            let words = sentences.iter().flat_map(|sentence| &sentence.words);
            found.extend(words.map(|it| format!("{} {} {}", it.form, it.head, it.relation)));
            Ok(())
        });
        assert!(outcome.is_ok() && found == expected, "{threads}");
    }
}
