//! What templates, lists and context match, and the values that they give.

use serde_json::json;
use sprig_trainer::Home;

use super::{VOICE, build, check, one, outcome};

fn range(language: &str, range: &str, cases: &str) {
    let yaml = one(&["x {n}"], "", &format!("lists: {{n: {{range: {{{range}}}}}}}"));
    let yaml = yaml.replacen("language: en", &format!("language: {language}"), 1);
    let settings = "\nsettings: {templates_only: true}";
    let lines = cases.split(';').map(|case| match case.trim().split_once(" = ") {
        Some((said, value)) => format!("x {said} => I {value}\n"),
        None => format!("x {} => no_match\n", case.trim()),
    });
    check(&build(&(yaml + settings)), &Home::default(), &lines.collect::<String>());
}

#[test]
fn numbers_come_from_digits_and_from_words() {
    range(
        "en",
        "from: -10, to: 2000000, fractions: tenths",
        "twenty one point five = 21.5; Twenty-One = 21; a hundred and five = 105; minus three = -3;
         -3.5 = -3.5; 2,5 = 2.5; half = 0.5; two and a half = 2.5; the third = 3; twelve hundred = 1200;
         one million two thousand and one = 1002001; minus eleven; 1.25; twenty twenty; 9999999999999",
    );
    range(
        "en",
        "from: 0, to: 100, step: 5, type: percentage",
        "half = 50; a quarter = 25; 7; first",
    );
    range("en", "from: 1, to: 5000, multiplier: -0.01", "1,200 = -12; one = -0.01; zero");
    range("en", "from: 1, to: 9, words: false", "3 = 3; three");
    range("en", "from: 1, to: 9, digits: false", "3; three = 3");
    range(
        "en",
        "from: 1, to: 200, type: ordinal",
        "the twenty second = 22; 3rd = 3; fortieth = 40; four",
    );
}

#[test]
fn durations_and_times_are_in_seconds() {
    range(
        "en",
        "type: duration",
        "an hour and a half = 5400; half an hour = 1800; one and a half hours = 5400; 90 secs = 90;
         2 hours 5 minutes and thirty seconds = 7530; three quarters of an hour = 2700; five",
    );
    range(
        "en",
        "type: time",
        "quarter past six = 22500; ten to one = 46200; six thirty pm = 66600; 6:30 a.m. = 23400;
         twelve fifteen am = 900; seven oh five = 25500; 18:45 = 67500; noon = 43200; 25:00; 6:75",
    );
}

#[test]
fn another_language_is_a_table() {
    range(
        "de",
        "from: -9, to: 9000",
        "einundzwanzig = 21; zweitausendsiebenhundert = 2700; minus drei = -3",
    );
    range("de", "type: time", "halb sieben = 23400; viertel nach sechs = 22500");
    range(
        "pt-BR",
        "from: 0, to: 900, fractions: halves",
        "cento e vinte e três = 123; dois e meio = 2.5",
    );
    range("pt", "type: duration", "uma hora e meia = 5400");
    range("sw", "from: 0, to: 9, words_language: en", "7 = 7; seven = 7");
    let speech = "speech: {joiners: [kaj], negations: [ne], numbers: {unu: 'unu{=1}|du{=2}', \
        cardinal: '<unu>|<unu*10>dek[ <unu>]'}}\nlists: {n: {range: {from: 0, to: 99}}}";
    let commands = build(&one(&["iru al {n}"], "", speech).replace(": en", ": eo"));
    check(
        &commands,
        &Home::default(),
        "iru al dudek unu kaj iru al du => I 21, I 2\nne iru al 5 => negated",
    );
}

#[test]
fn case_accents_and_punctuation_do_not_count() {
    let home = Home::default().with(Some(&json!({"name": ["Zoë's A.C.", "Ванная", "IŞIK"]})), None);
    check(
        &build(&one(&["what's {name}[,] (wi-fi|now)"], "", "")),
        &home.unwrap(),
        "What’s ZOE\u{308}'S A.C., wi-fi? => I Zoë's A.C.
         whats zoës ac wi fi => I Zoë's A.C.
         ¿what's ванная\u{a0}now! => I Ванная
         what's ışık now => I IŞIK",
    );
}

#[test]
fn a_script_without_spaces_needs_none() {
    let file = "settings: {ignore_whitespace: true}\nskip_words: [请]\nspeech: {joiners: [和]}\n\
        lists: {song: {wildcard: true}, it: {values: [灯, 风扇]}}";
    check(
        &build(&one(&["打开 {it}", "播放{song}"], "", file).replace(": en", ": zh-CN")),
        &Home::default(),
        "请打开灯。 => I 灯
         打 开 灯和风扇 => I 灯, I 风扇
         播放Taylor Swift的 歌 => I Taylor Swift的歌",
    );
}

#[test]
fn a_command_hands_back_all_that_its_template_holds() {
    let block = "response: done, metadata: {a: [1]}, slots: {fixed: [x], hue: lost}, \
        requires_context: {area: {slot: room}, domain: [light]}, excludes_context: {locked: true}";
    let lists =
        "lists: {hue: {values: [{in: 'red[dish]', metadata: {rgb: 1}}]}, verb: {values: [paint]}}";
    let commands = build(&one(&["{@verb} {name} {hue}"], block, lists));
    let names = json!({"name": [
        {"in": "[big] lamp", "out": 7, "context": {"domain": "light"}},
        {"in": "fan", "context": {"domain": "fan"}},
    ]});
    let home =
        Home::default().with(Some(&names), Some(&json!({"area": {"value": "hall"}}))).unwrap();
    assert_eq!(
        outcome(&commands, &home, "Paint big lamp Reddish!")["commands"],
        json!([{
            "intent": "I",
            "slots": {"name": 7, "hue": "Reddish", "room": "hall", "fixed": ["x"]},
            "spans": {"name": [6, 14], "hue": [15, 22]},
            "response": "done",
            "metadata": {"a": [1]},
            "slot_metadata": {"hue": {"rgb": 1}},
            "captures": {"verb": "Paint"},
        }])
    );
    check(&commands, &home, "paint fan red => no_match");
    for context in [json!({"locked": true}), json!({"area": null})] {
        check(&commands, &home.with(None, Some(&context)).unwrap(), "paint lamp red => no_match");
    }
}

#[test]
fn a_given_list_replaces_a_compiled_one_unless_that_is_the_blocks_own() {
    let home = Home::default().with(Some(&json!({"device": ["kettle"]})), None).unwrap();
    check(
        &build(VOICE),
        &home,
        "turn on the kettle => Switch kettle true\nturn on the fan => no_match",
    );
    let own =
        one(&["use {device}"], "lists: {device: {values: [fan]}}, required_keywords: [use]", "");
    check(&build(&own), &home, "use fan => I fan\nuse kettle => no_match");
}
