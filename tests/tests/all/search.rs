//! `trainer search`, and wrong patterns. The Python package's tests hold each operator to spaCy's.

use serde_json::{Value, json};
use sprig_trainer::{Document, ErrorKind, Pattern};

use crate::support::{
    Scratch, assert_valid, columns_model, fails, sample, sample_text, succeeds, trainer,
};

const ACTION: &str = "{upos:VERB}=verb >nsubj {}=subject >obj {}=object";
const TEXT: &str = "Birds sing.\n\nShe gave him the keys.";

fn search(pattern: &str, flags: &[&str], input: &str) -> String {
    succeeds(&[&["search", pattern], flags].concat(), input)
}

/// One sentence, in which each word hangs from the one before.
fn chain(forms: &[&str]) -> String {
    let row = |(head, form)| format!("{}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n", head + 1);
    forms.iter().enumerate().map(row).collect()
}

#[test]
fn each_format_shows_the_match() {
    let print = |flags: &[&str]| search(ACTION, &[flags, &["--without=lemmas"]].concat(), TEXT);
    assert_eq!(print(&[]), "standard input:3: [subject She] [verb gave] him the [object keys].\n");
    assert!(print(&["--best=2"]).starts_with("standard input:3: rank 1: [subject She]"));
    assert_eq!(print(&["--count"]), "1\n");
    assert_eq!(print(&["--format=counts"]), "      1  gave  She  keys\n");
    assert_eq!(print(&["--format=counts", "--by=upos"]), "      1  VERB  PRON  NOUN\n");
    assert_eq!(
        print(&["--format=csv", "--bom"]),
        "\u{feff}file,line,sent_id,verb,subject,object,verb_lemma,subject_lemma,object_lemma,\
         verb_id,subject_id,object_id,verb_phrase,subject_phrase,object_phrase,text\n\
         \"standard input\",3,2,gave,She,keys,,,,2,1,5,\"She gave him the keys.\",She,\"the keys\",\
         \"She gave him the keys.\"\n"
    );
    let found: Value = print(&["--format=json"]).parse().unwrap();
    let object = &found["nodes"]["object"];
    assert_eq!([&object["char_start"], &object["phrase"]], [&json!(30), &json!("the keys")]);

    let conllu = print(&["--format=conllu"]);
    assert!(conllu.contains("keys.\n# match = verb:2 subject:1 object:5\n1\tShe"), "{conllu}");
    assert_eq!(search(ACTION, &["--input=conllu", "--format=conllu"], &conllu), conllu);
    assert_valid(&conllu);
}

#[test]
fn a_treebank_is_searched_as_it_is_unless_asked() {
    let (treebank, count) = (chain(&["She", "left", "."]), ["--input=conllu", "--count"]);
    assert_eq!(search("{form:She} >dep {}", &count, &treebank), "1\n");
    assert_eq!(
        search("{form:She} >dep {}", &[&count[..], &["--reparse"]].concat(), &treebank),
        "0\n"
    );
    let arguments = ["search", "{lemma:leave} >dobj {}", "--input=conllu"];
    let outcome = trainer(&arguments).write_stdin(treebank).output();
    let warnings = String::from_utf8(outcome.unwrap().stderr).unwrap();
    assert!(warnings.contains("reads lemmas") && warnings.contains("\"dobj\", which UD lacks"));
}

#[test]
fn files_of_every_kind_are_searched_in_order_on_any_threads() {
    let scratch = Scratch::new();
    let files = [
        scratch.file("a.txt", sample_text()),
        scratch.file("b.jsonl", "{\"id\":\"x\",\"text\":\"Go. She gave him the keys.\"}\nbad\n"),
        scratch.file("c.md", "```\nShe ate it.\n```\n\nShe *gave* him the keys.\n"),
        sample(),
    ];
    let files = Vec::from_iter(files.iter().map(String::as_str));
    let [one, three] = ["--threads=1", "--threads=3"].map(|threads| {
        search(ACTION, &[&files[..], &[threads, "--skip-bad", "--format=json"]].concat(), "")
    });
    assert_eq!(one, three);
    let found = Vec::from_iter(one.lines().map(|line| line.parse::<Value>().unwrap()));
    let by_file = Vec::from_iter(found.chunk_by(|this, next| this["file"] == next["file"]));
    assert!(by_file.iter().map(|it| it[0]["file"].as_str().unwrap()).eq(files));
    assert!(by_file[0].len() > 20 && by_file[3].len() > 20);
    assert_eq!([&by_file[1][0]["document"], &by_file[2][0]["line"]], [&json!("x"), &json!(5)]);
    assert!(by_file[2][0].get("document").is_none() && by_file[2].len() == 1);
}

#[test]
fn users_text_stays_text() {
    let treebank = chain(&["=1+1", "+A1", "-2", "@SUM(1)", "a\"b,c;=d", "\u{1b}[2J"]);
    let csv = search("{}=text", &["--input=conllu", "--format=csv"], &treebank);
    let mut rows = csv.lines();
    assert!(rows.next().unwrap().ends_with(",text,text_lemma,text_id,text_phrase,text_"));
    let cells =
        ["\"'=1+1\"", "\"'+A1\"", "\"'-2\"", "\"'@SUM(1)\"", "\"a\"\"b,c;=d\"", "\u{fffd}[2J"];
    for cell in cells {
        assert!(rows.next().unwrap().contains(&format!(",1,,{cell},,")), "{csv}");
    }
    for format in ["text", "json", "counts"] {
        let printed = search("{}", &["--input=conllu", "--format", format], &treebank);
        assert!(printed.contains("[2J") && !printed.contains('\u{1b}'));
    }
}

#[test]
fn a_pattern_is_held_against_the_model() {
    let model = columns_model();
    let error = fails(&["search", "{lemma:be}", "--model", &model, "--without=lemmas"], TEXT);
    assert!(error.contains("reads lemmas: drop them from --without"), "{error}");
    assert!(fails(&["search", "{lemma:be}", "--model=en-nano"], TEXT).contains("gives none"));
    let outcome = trainer(&["search", "{} >dobj {}"]).write_stdin(TEXT).output().unwrap();
    assert!(
        String::from_utf8(outcome.stderr).unwrap().contains("never gives the relation \"dobj\"")
    );
}

#[test]
fn a_wrong_pattern_gets_a_caret_under_the_place() {
    // `¦` marks the place.
    for (marked, cause) in [
        ("¦", "a node belongs here"),
        ("{upos:VERB¦", "ends before a closing }"),
        ("{¦upso:VERB}", "one of form, lemma"),
        ("{upos¦=VERB}", ": and a value"),
        ("{form:猫¦,upos:X}", "; or }"),
        ("{upos:NOUN¦|VERB}", "/this|that/"),
        ("{form:/a¦(b/}", "unclosed group"),
        ("{form:¦/ab}", "not closed"),
        (r"{form:/¦\w{999}{999}/}", "limit of 1 MiB"),
        ("{feats:¦Past}", "Tense:Past"),
        ("{} ¦{}", "a relation is missing"),
        ("{} >obj ({} >det {}¦", "closing )"),
        ("{} .¦obj {}", "takes no label"),
        ("{} ¦1,2> {}", "only << and >>"),
        ("{} ¦3,1>> {}", "fewest"),
        ("{} !>obj {}=¦x", "under a !"),
        ("{} >obj=¦arc {}", "no earlier node"),
        ("{} ¦@ {}", "not supported"),
        ("{} ¦:: uniq", "not supported"),
    ] {
        let (before, source) = (marked.split('¦').next().unwrap(), marked.replace('¦', ""));
        let error = Pattern::new(&source).unwrap_err();
        let indent = " ".repeat(before.chars().count() + before.matches('猫').count());
        let (message, end) = (error.to_string(), format!("\n  {source}\n  {indent}^"));
        assert!(message.contains(cause) && message.ends_with(&end), "{marked}\n{message}");
        assert_eq!(error.kind(), ErrorKind::Pattern);
    }
    for (source, limit) in [
        ("(".repeat(9999), "nest 32"),
        ("{} . ".repeat(300), "256 nodes"),
        (" ".repeat(99_999), "64 KiB"),
    ] {
        assert!(Pattern::new(&source).unwrap_err().to_string().contains(limit));
    }
}

#[test]
fn only_names_multiply_the_work_and_a_limit_stops_that() {
    let long = chain(&["go"; 60]);
    let document = Document::from_conllu(long.clone(), &()).unwrap();
    let (tree, find) =
        (&document.trees()[0], |it: &str| Pattern::new(it).unwrap().find(&document.trees()[0]));
    // Plain backtracking would try 60 choose 30 ways.
    let nested = format!("{}{{form:x}}{}", "{} >> (".repeat(30), ")".repeat(30));
    assert!(find(&nested).unwrap().is_empty());
    assert_eq!(find(&format!("{{}}=a{}", " . {}".repeat(255))).unwrap().iter(tree).count(), 59);
    // The deepest recursion that a pattern can ask for.
    let names = String::from_iter((0..255).map(|name| format!(" ?. {{}}=n{name}")));
    assert_eq!(find(&format!("{{}}{names}")).unwrap().iter(tree).count(), 60);

    let fruitless = "{}=a : {}=b : {}=c : {}=d : {}=e : {form:x}";
    assert!(find(fruitless).unwrap_err().to_string().contains("limit of 10000000 steps"));
    let input = chain(&["a"]) + "\n" + &long;
    let outcome =
        trainer(&["search", "{}=a : {}=b : {}=c", "--input=conllu"]).write_stdin(input).output();
    let outcome = outcome.unwrap();
    assert_eq!(
        (outcome.status.code(), &*outcome.stdout),
        (Some(1), &b"standard input:1: [a,b,c a]\n"[..])
    );
    let error = String::from_utf8(outcome.stderr).unwrap();
    assert!(error.contains("input:3: the pattern passes the limit of 100000 matches"), "{error}");
}
