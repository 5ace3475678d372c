//! Files of templates: their forms, their faults and their clashes.

use sprig_trainer::{CommandParser, Home};

use super::{VOICE, build, check, one, try_build};

#[track_caller]
fn refuses(yaml: &str, expected: &str) {
    let message = try_build(yaml, CommandParser::None).unwrap_err().to_string();
    assert!(message.starts_with("my.yaml:") && message.contains(expected), "{message}");
}

#[test]
fn an_unknown_key_is_refused_by_name_with_its_line() {
    for (known, unknown) in
        [("lists:", "list:"), ("slots:", "slot:"), ("fractions:", "fraction:"), ("out:", "to:")]
    {
        let line = VOICE.lines().position(|line| line.contains(known)).unwrap() + 1;
        let name = unknown.trim_end_matches(':');
        refuses(&VOICE.replacen(known, unknown, 1), &format!(":{line}: the key \"{name}\" is not"));
    }
}

#[test]
fn a_fault_is_named() {
    for (template, file, expected) in [
        ("(a|b", "", "a ) is missing"),
        ("a]", "", "closes nothing"),
        ("(a|b;c)", "", "both | and ;"),
        ("<gone>", "", "there is no rule \"gone\""),
        ("<a>", "expansion_rules: {a: 'x <b>', b: '[<a>]'}", "\"a\" refers to itself"),
        ("{a}", "lists: {a: {values: ['x {a}']}}", "\"a\" refers to itself"),
        ("a", "lists: {n: {range: {from: 2, to: 1}}}", "above its \"to\""),
        ("a", "lists: {n: {range: {from: 1, to: 1e30}}}", "under 10¹²"),
        ("a", "lists: {n: {}}", "needs values"),
        ("a", "skip_words: !secret words", "the tag \"secret\""),
        ("a", "speech: {filers: []}", "the key \"filers\""),
        ("a", "---\nlanguage: de", "a second document"),
    ] {
        refuses(&one(&[template], "", file), expected);
    }
    refuses(
        "language: en\nintents:\n  I:\n    data:\n    - sentences:\n      - [the] lamp",
        "quotes",
    );
    refuses("intents: {}", "the language is missing");
    refuses("# nothing", "the file is empty");
}

#[test]
fn hostile_files_meet_a_stated_limit() {
    let laughs = (0..40).map(|it| format!("a{}: &a{0} [*a{it}, *a{it}]\n", it + 1));
    let wide = (0..9).map(|it| format!("a{}: &a{0} [{}]\n", it + 1, format!("*a{it},").repeat(20)));
    refuses(&format!("a0: &a0 x\n{}", laughs.collect::<String>()), "over the limit of 1000000");
    refuses(&format!("a0: &a0 x\n{}", wide.collect::<String>()), "over the limit of 1000000");
    refuses("a: &a [*a]", "alias");
    refuses(&"[".repeat(100_000), "limit");
    refuses(&one(&[&"(".repeat(100_000)], "", ""), "limit of 32");
    refuses(&one(&[&["a"; 13].join(";")], "", ""), "over 12 parts");
    for (count, body, expected) in
        [(5000, "<rN> a", "limit of 100"), (14, "[<rN>] <rN>", "over 4096")]
    {
        let rules =
            (0..count).map(|it| format!("r{}: '{}', ", it + 1, body.replace('N', &it.to_string())));
        let rules = format!("expansion_rules: {{{}r0: a}}", rules.collect::<String>());
        refuses(&one(&[&format!("<r{count}>")], "", &rules), expected);
    }
}

#[test]
fn json_is_read_as_yaml_is() {
    let json = "{\n\t\"language\":\"en\",\"intents\":{\"I\":{\"data\":[{\"sentences\":[\"a\\/b \\u00e9\"],\
        \"slots\":{\"face\":\"\\ud83d\\ude00\",\"size\":1e2}}]}}}";
    check(&build(json), &Home::default(), "a/b É => I 😀 100");
}

#[test]
fn a_build_warns_of_clashes_and_of_yamls_surprises() {
    let yaml = "language: en\nintents:\n  B: {data: [{sentences: ['(stop|halt) [it]']}]}\n  \
        A: {data: [{sentences: [stop it], slots: {state: on, x: 1, x: 2}}]}";
    assert_eq!(
        try_build(yaml, CommandParser::None).unwrap().warnings,
        [
            "my.yaml:4: \"x\" is given twice, and the first is lost",
            "my.yaml:4: YAML reads on as true: put it in quotes for the word",
            "my.yaml:3: this template of B clashes with A's at my.yaml:4, which takes \"stop it\"",
        ]
    );
}

#[test]
fn a_build_warns_of_a_language_without_a_speech_table() {
    let yaml = "language: eo\nintents: {I: {data: [{sentences: [haltu]}]}}\n";
    let warnings =
        |more| try_build(&format!("{yaml}{more}"), CommandParser::None).unwrap().warnings;
    assert!(warnings("")[0].contains("has no speech table"));
    assert_eq!(warnings("speech: {negations: [ne]}"), [""; 0]);
}
