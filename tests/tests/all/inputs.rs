//! The files that people have: chat, Markdown, spreadsheets and archives.

use std::fs;
use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::{
    Scratch, assert_valid, fails, first_sentences, root, sample_text, succeeds, trainer,
};

const JSON: [&str; 3] = ["parse", "--model=en-nano", "--format=json"];

fn parsed(arguments: &[&str], input: &str) -> Vec<Value> {
    let output = succeeds(&[&JSON, arguments].concat(), input);
    output.lines().map(|line| line.parse().unwrap()).collect()
}

fn field<'a>(values: &'a [Value], name: &str) -> Vec<&'a str> {
    values.iter().map(|value| value[name].as_str().unwrap()).collect()
}

fn words(sentences: &[Value]) -> Vec<Value> {
    sentences.iter().flat_map(|it| it["words"].as_array().unwrap().clone()).collect()
}

/// What a word's offsets point at. Those in bytes and in characters must agree.
fn slice<'a>(file: &'a str, word: &Value) -> &'a str {
    let at = |name: &str| word[name].as_u64().unwrap() as usize;
    let text = &file[at("byte_start")..at("byte_end")];
    assert_eq!(file[..at("byte_start")].chars().count(), at("char_start"));
    assert_eq!(text.chars().count(), at("char_end") - at("char_start"));
    text
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_line_is_a_paragraph_of_any_number_of_sentences() {
    for end in ["\n", "\r\n", "\r"] {
        let chat = ["see you at the café", "I left. He stayed.", " ", "and then", ""].join(end);
        let sentences = parsed(&["--input=paragraphs"], &chat);
        let texts = ["see you at the café", "I left.", "He stayed.", "and then"];
        assert_eq!(field(&sentences, "text"), texts);
        assert!(sentences.iter().map(|it| &it["line"]).eq([1, 2, 2, 4].map(Value::from).iter()));
        assert!(words(&sentences).iter().all(|word| word["form"] == slice(&chat, word)));
        let conllu = succeeds(&["parse", "--input=paragraphs"], chat);
        assert_eq!(conllu.matches("# newpar").count(), 3);
    }
}

#[test]
fn a_long_paragraph_gives_the_same_trees_in_every_kind_of_file() {
    let plain = sample_text().replace(|it: char| "*_`<>[]\\&~\"".contains(it), "");
    let text = format!("See {}", [&*plain; 6].join(" "));
    assert!(text.len() > 32 << 10);
    let expected = words(&parsed(&[], &text));
    for input in ["--input=paragraphs", "--input=markdown"] {
        assert!(words(&parsed(&[input], &text)) == expected, "{input}");
    }
    let record = parsed(&["--input=csv"], &format!("id,text\n1,\"{text}\""));
    assert!(words(record[0]["sentences"].as_array().unwrap()) == expected);
}

const PAGE: &str = "\
# Café `menu`

Run `cargo  build
--release` in the **second**
[folder](https://example.org/a). Both `a.b`s use `Vec`'s tea &amp; un`der`line.

```sh
rm -r target
```

- first item
- second item

| name | size |
|---|---|
| `` a`b `` | small |
";

#[test]
fn markdown_gives_its_prose_with_offsets_into_the_file() {
    let scratch = Scratch::new();
    for end in ["\n", "\r\n", "\r"] {
        let page = PAGE.replace('\n', end);
        let file = scratch.file("page.MD", &page);
        let sentences = parsed(&[&file], "");
        let texts = [
            "Café menu",
            "Run cargo build --release in the second folder.",
            "Both a.bs use Vec's tea & underline.",
            "first item",
            "second item",
            "name",
            "size",
            "a`b",
            "small",
        ];
        assert_eq!(field(&sentences, "text"), texts);
        let lines = sentences.iter().map(|it| it["line"].as_u64().unwrap());
        assert!(lines.eq([1, 3, 5, 11, 12, 14, 14, 16, 16]));
        let forms = field(&words(&sentences[2..3]), "form").join(" ");
        assert_eq!(forms, "Both a.b s use Vec 's tea & un der line .");
        let all = words(&sentences);
        let respelt = all.iter().map(|it| (it["form"].as_str().unwrap(), slice(&page, it)));
        let code = format!("cargo  build{end}--release");
        let expected = [("cargo build --release", &*code), ("&", "&amp;")];
        assert_eq!(Vec::from_iter(respelt.filter(|it| it.0 != it.1)), expected);
        assert!(succeeds(&["parse", &file, "--input=text"], "").contains("rm -r target"));
    }
    assert_valid(&succeeds(&["parse", "--input=markdown"], PAGE));
    let error = fails(&["parse", "--input=markdown", "--max-words=8"], PAGE);
    assert!(error.contains("input:5: ") && error.contains("1 of 9"), "{error}");
}

#[test]
fn code_in_html_is_one_token_too() {
    for start in ["", "<p>"] {
        let page = format!("{start}Use <code>Vec&lt;u8&gt;  now</code> and <code>no end");
        let words = words(&parsed(&["--input=markdown"], &page));
        assert_eq!(field(&words, "form"), ["Use", "Vec<u8> now", "and", "no", "end"]);
        assert_eq!(slice(&page, &words[1]), "Vec&lt;u8&gt;  now");
    }
}

#[test]
fn no_backtick_of_the_manual_sticks_to_a_token() {
    let page = fs::read_to_string(root().join("docs/file-formats.md")).unwrap();
    let words = words(&parsed(&["--input=markdown"], &page));
    assert!(page.matches('`').count() > 100 && words.len() > 1000);
    assert!(field(&words, "form").iter().all(|form| !form.contains('`')));
}

const TABLE: &str =
    "id,text,place\n7,\"Yes, \"\"Zoë\"\" left.\nHe stayed.\",Köln\n8,Birds sing.,\n";

#[test]
fn a_row_is_the_record_that_json_lines_would_hold() {
    let records = "{\"id\":\"7\",\"text\":\"Yes, \\\"Zoë\\\" left.\\nHe stayed.\",\"place\":\"Köln\"}\n\
        {\"id\":\"8\",\"text\":\"Birds sing.\",\"place\":\"\"}\n";
    let scratch = Scratch::new();
    let with =
        |delimiter: &str| TABLE.replace(',', delimiter).replace(&format!("Yes{delimiter}"), "Yes,");
    let expected = succeeds(&[&JSON[..], &["--input=jsonl"]].concat(), records);
    for (name, table) in [
        ("a.csv", TABLE.into()),
        ("a.tsv", with("\t")),
        ("a.csv", with(", ")),
        ("a.csv", format!("sep=;\n{}", with(";"))),
        ("a.csv", format!("\u{feff}{}", TABLE.trim_end().replace('\n', "\r\n"))),
        ("a.csv", format!("Messages, 2024\n,,\n\n{TABLE},,\n\n")),
        ("a.csv", format!("Text\n{TABLE}")),
        ("a.csv", format!("Text,,\n,,\n{TABLE}")),
        ("a.csv", TABLE.replace("\n8", "\n ,,\n\u{feff}id,text,place\n8")),
        ("a.csv", TABLE.replace("place\n", "place,,\n").replace("Köln\n", "Köln,,\n")),
    ] {
        let file = scratch.file(name, &table);
        let outcome = trainer(&JSON).arg(&file).assert().success();
        assert_eq!(String::from_utf8_lossy(&outcome.get_output().stdout), expected, "{table:?}");
        let warning = String::from_utf8_lossy(&outcome.get_output().stderr);
        assert_eq!(warning.contains(":1: what stands above"), table.starts_with(['M', 's', 'T']));
    }
    let [csv, jsonl] = [("--input=csv", TABLE), ("--input=jsonl", records)];
    assert_eq!(succeeds(&["parse", csv.0], csv.1), succeeds(&["parse", jsonl.0], jsonl.1));
}

#[test]
fn no_cell_of_an_odd_table_is_lost() {
    for (table, expected) in [
        ("text\nWell, yes; no.\n", json!({"text": "Well, yes; no."})),
        ("n\ttext\n1\t\"Go!\" she said.\n", json!({"n": "1", "text": "\"Go!\" she said."})),
        (",a,a, Text\n0,x,y,Hi\n", json!({"column_1": "0", "a": "x", "a_3": "y", "Text": "Hi"})),
    ] {
        let mut record = parsed(&["--input=csv"], table).remove(0);
        record.as_object_mut().unwrap().remove("sentences").unwrap();
        assert_eq!(record, expected);
    }
    assert_eq!(parsed(&["--input=csv", "--text-field=текст"], "n,Текст\n1,Да")[0]["Текст"], "Да");
    let stray = "id\ttext\n1\t\"Go\n2\tnow\n3\tto the 12\"\n";
    let outcome = trainer(&JSON).arg("--input=csv").write_stdin(stray).assert().success();
    let warning = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(warning.contains("input:2: a cell in quotes holds tabs and line ends"), "{warning}");
}

#[test]
fn a_table_that_cannot_be_read_is_refused_with_its_cause() {
    for (table, cause) in [
        ("id;body\n1;Hi\n", "input:1: no column is named \"text\", among \"id\", \"body\""),
        ("id,type,body\n1,text,Hi\n2,text,Ho\n", "input:1: no column is named \"text\""),
        ("Key,Answers\nid,text\n1,Hi\n", "if line 2 is the header, remove the lines above it"),
        ("text,text\na,b\n", "input:1: two columns are named \"text\""),
        ("\n", "has no header"),
        ("id,text\n1,Well, yes\n", "input:2: the header has 2 cells, and this row has 3"),
        ("id,text\n1,\"Cut\n2,\"Hi\"\n", "input:2: a cell starts with a quote and does not end"),
        ("id,text\n1,\"Cut", "input:2: a cell starts with a quote"),
        ("PK\x03\x04", "zip archive, as .xlsx"),
    ] {
        let error = fails(&["parse", "--input=csv"], table);
        assert!(error.contains(cause), "{error}");
    }
    let table = b"id,body\n1,\"Cut\n2,caf\xe9\n3\n4,Birds sing.\n";
    let arguments = ["--input=csv", "--text-field=body", "--skip-bad"];
    let outcome = trainer(&JSON).args(arguments).write_stdin(*table).assert().success();
    assert!(outcome.get_output().stdout.starts_with(br#"{"id":"4","body":"Birds sing.""#));
    assert!(String::from_utf8_lossy(&outcome.get_output().stderr).contains("skipped: 3"));
}

#[test]
fn a_packed_file_is_read_as_what_it_holds() {
    let (scratch, treebank) = (Scratch::new(), first_sentences(5));
    for (name, text) in [("a.txt", PAGE), ("a.md", PAGE), ("a.csv", TABLE), ("a.conllu", &treebank)]
    {
        // As `cat` joins two archives.
        let (start, rest) = text.split_at(3);
        let packed = scratch.file(&format!("{name}.gz"), [gzip(start), gzip(rest)].concat());
        let plain = scratch.file(name, text);
        for command in [&["parse"][..], &["compare", "en", "en-nano"]] {
            let [packed, plain] =
                [&packed, &plain].map(|it| succeeds(&[command, &[it]].concat(), ""));
            assert_eq!(packed, plain, "{name}");
        }
    }
    let packed = gzip(&treebank);
    for damaged in [&packed[..packed.len() - 3], treebank.as_bytes()] {
        let error = fails(&["parse", &scratch.file("bad.conllu.gz", damaged)], "");
        assert!(error.contains("bad.conllu.gz: it is no whole gzip file"), "{error}");
    }
    assert!(fails(&["parse"], packed).contains("standard input is packed by gzip"));
}

#[test]
fn a_teacher_labels_every_kind_of_file() {
    let scratch = Scratch::new();
    let treebank = scratch.file("train.conllu.gz", gzip(&first_sentences(20)));
    let texts = [
        scratch.file("a.md", "# One title\n\n```\ncode\n```\n"),
        scratch.file("a.csv.gz", gzip("id,body\n1,I left. He stayed.\n")),
        scratch.file("a.txt", "I left. He stayed.\n"),
    ];
    let mut train = trainer(&["train", "--train", &treebank, "--teacher=en-nano", "--epochs=1"]);
    train.args(["--flash=160K", "--threads=1"]);
    train.args(["--text-field=body", "--output", &scratch.path("model")]);
    let outcome = train.args(texts.iter().flat_map(|text| ["--text", text])).assert().success();
    let log = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(log.contains("labelled 4 sentences"), "{log}");
}
