//! Commands that are learned from examples, and from the templates' own sentences.

use std::sync::LazyLock;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};
use sprig_commands::table::{Field, Table};
use sprig_commands::{Grammar, Interpreter, Lists};
use sprig_trainer::{
    BuiltCommands, CommandParser, CommandsBuild, Error, ErrorKind, Home, OwnedModel,
};

use super::{NLU, VOICE, check, outcome};
use crate::support::{Scratch, columns_model, fails, succeeds};

fn recipe(files: &[&str], change: impl FnOnce(&mut CommandsBuild)) -> CommandsBuild {
    let mut build = CommandsBuild::default();
    build.texts = files.iter().map(|&text| ("my.yml".into(), text.into())).collect();
    change(&mut build);
    build
}

fn learn(files: &[&str], change: impl FnOnce(&mut CommandsBuild)) -> Result<BuiltCommands, Error> {
    recipe(files, change).run(&())
}

static EXAMPLES: LazyLock<BuiltCommands> = LazyLock::new(|| learn(&[NLU], |_| {}).unwrap());
pub static BOTH: LazyLock<BuiltCommands> =
    LazyLock::new(|| learn(&[VOICE, NLU], |it| it.learn = true).unwrap());

#[test]
fn examples_teach_intents_slots_and_synonyms() {
    check(
        &EXAMPLES.commands,
        &Home::default(),
        "brew me a big mocha => OrderCoffee mocha large
        Play some techno in the Sitting Room. => PlayMusic techno lounge
        play something by john coltrane => PlayMusic john coltrane
        will it be rainy in berlin on saturday => AskWeather berlin saturday
        who wrote the odyssey => out_of_scope
        the invoice was paid twice => out_of_scope",
    );
    let refused = outcome(&EXAMPLES.commands, &Home::default(), "who wrote the odyssey");
    assert!(refused["commands"][0]["confidence"].as_f64().unwrap() < 0.25, "{refused}");
    assert!(EXAMPLES.commands.as_bytes().len() <= 384 << 10);
    assert!(learn(&[NLU], |_| {}).unwrap().commands.as_bytes() == EXAMPLES.commands.as_bytes());
}

#[test]
fn only_orders_are_split_and_vetoed() {
    assert_eq!(EXAMPLES.orders, ["OrderCoffee", "PlayMusic"]);
    check(
        &EXAMPLES.commands,
        &Home::default(),
        "um could you make a latte and play some jazz => OrderCoffee latte, PlayMusic jazz
        play jazz in the kitchen and the bedroom => PlayMusic jazz kitchen, PlayMusic jazz bedroom
        make a latte no make an espresso => OrderCoffee espresso
        make a latte no an espresso => OrderCoffee espresso
        play some jazz and feed the cat => unknown_words: feed the cat
        brew a latte if mum rings => conditional: if mum rings
        don't play any jazz => negated
        brew a latte no wait don't => withdrawn
        my neighbour said play some jazz => no_request
        should i brew a latte => no_request
        i can't find my house keys => LostKeys
        i don't see my keys anywhere => LostKeys",
    );
}

#[test]
fn an_orders_opposite_is_asked_about_unless_its_examples_have_the_word() {
    let file = "nlu:
- intent: Block
  examples: |
    - block my card
    - freeze my card
    - stop my card
- intent: Pay
  examples: |
    - send money to [tom](person)
    - send money to [my mother](person)
    - pay [mary jones](person)
    - make a transfer to [bob](person)
learning: {act: 0, order: true}";
    let stories = "version: '3.1'\nstories:\n- story: a\n  steps: [{intent: Pay}]";
    let built = learn(&[stories, file], |it| it.parser = CommandParser::None).unwrap();
    check(
        &built.commands,
        &Home::default(),
        "stop my card => Block
        unblock my card => unknown_words: unblock
        make a transfer to tom => Pay tom
        cancel the transfer to tom => unknown_words: cancel
        stop sending money to tom => unknown_words: stop",
    );
    let found = outcome(&built.commands, &Home::default(), "send money to zed don't");
    assert_ne!(found["verdict"], "act", "{found}");
}

#[test]
fn a_templates_match_comes_first_and_its_paraphrase_keeps_to_its_lists() {
    let (commands, home) = (&BOTH.commands, Home::default());
    check(
        commands,
        &home,
        "lock the door and brew a small espresso => Lock true, OrderCoffee espresso small
        put the lamp at thirty percent => Dim 30
        set the lamp at 30% => Dim 30
        give me a timer for ten minutes => Timer 600
        put milk on my shopping list => Shop milk
        cancel the timer for ten minutes => unknown_words: cancel
        dim the lamp => incomplete
        don't put milk on my shopping list => negated
        play some jazz in the kitchen => PlayMusic jazz kitchen",
    );
    assert_eq!(outcome(commands, &home, "lock the door")["commands"][0].get("confidence"), None);
    let said = "set the temperature at twenty degrees in the attic";
    assert_eq!(outcome(commands, &home, said)["unknown"], "attic");
    let home = home.with(Some(&json!({"room": [{"in": "attic", "out": 3}]})), None).unwrap();
    check(commands, &home, &format!("{said} => Heat 20 3"));
}

#[test]
fn without_the_flag_templates_are_not_learned() {
    let built = learn(&[VOICE, NLU], |_| {}).unwrap();
    assert_eq!(built.learned, EXAMPLES.learned);
    let found = outcome(&built.commands, &Home::default(), "give me a timer for ten minutes");
    assert_eq!(found["verdict"], "refuse");
    let plain = learn(&[VOICE], |_| {}).unwrap();
    assert_eq!(
        (plain.learned.len(), plain.commands.grammar().table().field(Field::Learned)),
        (0, 0)
    );
}

#[test]
fn each_intent_can_set_its_thresholds_and_whether_it_is_an_order() {
    let settings = "learning:\n  intents:\n    Lock: {act: never}\n    PlayMusic: {order: false}\n    AskWeather: {ask: never}";
    let built =
        learn(&[VOICE, NLU, settings], |it| (it.learn, it.ask) = (true, Some(0.0))).unwrap();
    check(
        &built.commands,
        &Home::default(),
        "unlock the door => Lock false
        unlock that door => needs_template
        don't play any jazz => PlayMusic jazz
        will it rain tomorrow => out_of_scope",
    );
    let found = outcome(&built.commands, &Home::default(), "zebra keys");
    assert_ne!(found["reason"], "out_of_scope");
    check(&BOTH.commands, &Home::default(), "unlock that door => Lock false");
}

#[test]
fn a_budget_holds_for_the_whole_file() {
    let small =
        |flash| learn(&[NLU], |it| (it.parser, it.flash) = (CommandParser::None, Some(flash)));
    let commands = small(32 << 10).unwrap().commands;
    assert!(commands.as_bytes().len() <= 32 << 10);
    check(&commands, &Home::default(), "make a large latte => OrderCoffee latte large");
    assert_eq!(small(4 << 10).unwrap_err().kind(), ErrorKind::Budget);
    let error = learn(&[VOICE], |it| it.flash = Some(100 << 10)).unwrap_err();
    assert!(error.to_string().contains("counts the parser too"), "{error}");
}

#[test]
fn every_form_of_an_example_is_read_in_any_language() {
    let file = r#"
language: de
lists: {grad: {range: {from: 5, to: 30}}}
nlu:
- intent: fahren
  metadata: {any: thing}
  examples:
  - text: fahre von [Köln]{"entity":"ort","role":"start"} nach [Ulm][{"entity":"ort","role":"ziel"}]
  - 'bring mich von [Bonn]{"entity":"ort","role":"start"} nach [Kiel]{"entity":"ort","role":"ziel"}'
- intent: heizen
  examples: |
    - heize auf [zwanzig](grad) Grad
    # a comment
    - stelle die Heizung auf [18](grad)
    - heize auf [mollig](grad:24)
- regex: zahl
  examples: |
    - \d+
"#;
    let built = learn(&[file], |it| it.act = Some(0.3)).unwrap();
    assert_eq!(
        built.warnings,
        ["my.yml:16: the regex \"zahl\" is left out: give a lookup or a range"]
    );
    check(
        &built.commands,
        &Home::default(),
        "fahre von Ulm nach Köln => fahren Ulm Köln
        heize auf neunzehn Grad => heizen 19
        heize auf mollig => heizen 24
        heize auf 90 Grad => unknown_words: 90",
    );
}

#[test]
fn a_fault_is_named_with_its_line() {
    let example =
        |line: &str| format!("nlu:\n- intent: a\n  examples: |\n    - fine\n\n    {line}\n");
    for (file, expected) in [
        (example("- play [jazz"), "my.yml:6: in \"play [jazz\": a ] is missing"),
        (example("- play [jazz] (genre)"), "names no slot"),
        (example("- [a]{entity: b}"), "is not JSON"),
        (example("- [a]{\"entity\": \"b\", \"kind\": 1}"), "the key \"kind\""),
        (example("no dash"), "my.yml:6: an example is a line that starts with"),
        (example("- ?!"), "my.yml:6: the example has no words"),
        (example(&format!("- {}", "word ".repeat(101))), "my.yml:6: the example is over the limit"),
        (example("- b").replace('|', ">"), "write \"examples: |\""),
        (example("- b") + "learning: {act: 70}", "my.yml:7: a threshold is a number from 0 to 1"),
        (example("- b") + "learning: {act: 0.2, ask: 0.5}", "above that to act"),
        (
            example("- b") + "learning: {intents: {lock: {act: never}}}",
            "there is no intent \"lock\"",
        ),
        (example("- b") + "settings: {templates_only: true}", "templates_only rules out learning"),
        ("nlu: []".into(), "there are no templates"),
    ] {
        let error = learn(&[&file], |it| it.parser = CommandParser::None).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_parser_keeps_its_lemmas_for_learning_alone() {
    let parser = CommandParser::Model(OwnedModel::load(columns_model()).unwrap());
    let columns = |file| {
        let commands = learn(&[file], |it| it.parser = parser.clone()).unwrap().commands;
        check(
            &commands,
            &Home::default(),
            if file == NLU { "where are my keys => LostKeys" } else { "what time is it => Clock" },
        );
        Vec::from_iter(commands.grammar().model().unwrap().columns().iter().map(|it| it.feature()))
    };
    assert_eq!((columns(NLU), columns(VOICE)), (vec!["lemmas"], vec![]));
}

#[test]
fn the_test_command_scores_intents_and_slots_and_cross_validates() {
    let scratch = Scratch::new();
    let (model, plot) =
        (scratch.file("my.sprig", EXAMPLES.commands.as_bytes()), scratch.path("a.svg"));
    let record = |text, intent, slots| {
        json!({"text": text, "expect": [{"intent": intent, "slots": slots}]}).to_string()
    };
    let records = [
        record("make a large latte", "OrderCoffee", json!({"size": "large", "drink": "latte"})),
        record("don't play any jazz", "PlayMusic", json!({"genre": "jazz", "place": "hall"})),
        record("where are my keys", "AskWeather", json!({})),
        json!({"text": "who wrote the odyssey", "expect": []}).to_string(),
    ];
    let file = scratch.file("my.jsonl", records.join("\n"));
    let scores = succeeds(&["commands", "test", &model, &file, "--json", "--plot", &plot], "");
    let scores: Value = serde_json::from_str(&scores).unwrap();
    assert_eq!(
        [&scores["intent_accuracy"], &scores["slot_f1"]],
        [200.0 / 3.0, 600.0 / 7.0].map(Value::from).each_ref()
    );
    assert_eq!(
        scores["confusions"],
        json!([{"expected": "AskWeather", "found": "LostKeys", "count": 1}])
    );
    assert_eq!(
        scores["tradeoffs"][0],
        json!({"threshold": 0.25, "acted_on": 50.0, "wrongly_acted_on": 25.0, "wrong_intent": 25.0})
    );
    roxmltree::Document::parse(&std::fs::read_to_string(plot).unwrap()).unwrap();
    assert!(fails(&["commands", "test", &model], "").contains("to cross-validate"));

    // Only a file that has seen it could get the last example right.
    let odd = "nlu:\n- intent: LostKeys\n  examples: |\n    - brew a large espresso";
    let scores = recipe(&[NLU, odd], |_| {}).cross_validate(2, &Home::default(), &()).unwrap();
    assert!(scores.utterances == 41 && scores.intent_accuracy.unwrap() > 80.0, "{scores:?}");
    let miss = scores.misses.iter().find(|it| it.found["text"] == "brew a large espresso").unwrap();
    assert_eq!(miss.found["commands"][0]["intent"], "OrderCoffee");
}

#[test]
fn damaged_models_and_long_utterances_run_safely() {
    let built = learn(&[VOICE, NLU], |it| {
        (it.learn, it.parser, it.flash) = (true, CommandParser::None, Some(32 << 10))
    });
    let (commands, mut random) = (built.unwrap().commands, Pcg64Mcg::seed_from_u64(1));
    let table: Table = commands.grammar().table();
    let (start, mut opened) = (table.field(Field::Learned) as usize, 0);
    for round in 0..600 {
        let mut bytes = table.after(0).to_vec();
        for _ in 0..12 {
            // The header and the records come first.
            let end = [start + 64, start + 4096, bytes.len()][round % 3];
            bytes[random.random_range(start..end)] =
                [0, 0x7f, 0x80, 0xff, random.random()][random.random_range(0..5)];
        }
        let Ok(table) = Grammar::table_in(Some(&bytes)) else { continue };
        let mut workspace = vec![0xa5; Interpreter::workspace_size_of_parts(table, None, 12)];
        let mut interpreter = Interpreter::of_parts(table, None, &mut workspace, 12).unwrap();
        for said in ["make a latte and an espresso no play jazz", "put the lamp at 30%"] {
            interpreter.understand(said, &Lists::NONE).write_json(&mut |_| {});
        }
        opened += 1;
    }
    assert!((200..600).contains(&opened), "{opened}");

    let words =
        "make a latte and play some jazz no don't in the kitchen then lamp um , if é".split(' ');
    let words = Vec::from_iter(words);
    for length in (0..150).map(|round| round % 14).chain([60, 256, 257]) {
        let said = Vec::from_iter((0..length).map(|_| words[random.random_range(0..words.len())]))
            .join(" ");
        let found = outcome(&BOTH.commands, &Home::default(), &said);
        assert!(found["verdict"] != "act" || found["commands"][0].is_object(), "{found}");
    }
}
