//! Several commands, corrections, and what is no command.

use sprig_trainer::{CommandParser, Home};

use super::{VOICE, build, check, try_build};

#[test]
fn every_word_is_accounted_for_with_a_parser_or_without() {
    let cases = "
        dim the lamp to twenty percent and lock the door => Dim 20, Lock true
        lock the door then open the garage => Lock true, Door open
        lock the door open the garage => Lock true, Door open
        turn on the fan and the lamp => Switch fan true, Switch lamp true
        turn the fan and the lamp off => Switch fan false, Switch lamp false
        turn the fan on and the lamp off => Switch fan true, Switch lamp false
        set a timer for an hour and ten minutes and lock the door => Timer 4200, Lock true
        add salt and pepper to my shopping list => Shop salt and pepper
        add tea to my list and add jam to my list => Shop tea, Shop jam
        um could you uh close the garage thanks => Door close
        would you mind shutting the garage and locking the door => Door close, Lock true
        turn on the fan no the lamp => Switch lamp true
        set the thermostat to twenty no twenty two degrees => Heat 22
        add milk i mean cream to my list => Shop cream
        add tea with no sugar to my list => Shop tea with no sugar
        don't open the garage door => negated
        there is no need to open the garage => negated
        i refuse to unlock the door => negated
        open the garage door no wait don't => withdrawn
        unlock the door no don't unlock it => withdrawn
        my neighbour said open the garage door => no_request
        should i unlock the door => no_request
        why would anyone open the garage door => no_request
        unlock the front door if mum rings => conditional: if mum rings
        tomorrow open the garage door => conditional: tomorrow
        lock the door and feed the cat => unknown_words: feed the cat
        add tea to my list tomorrow => conditional: tomorrow
        mind the door => no_match
        paint the fence => no_match";
    let with_parser = try_build(VOICE, CommandParser::Shipped).unwrap().commands;
    check(&build(VOICE), &Home::default(), cases);
    check(&with_parser, &Home::default(), cases);
}

#[test]
fn the_tree_tells_a_statement_and_a_message_from_a_request() {
    let yaml = "language: en\nlists: {text: {wildcard: true}}\nintents:\n  \
        Say: {data: [{sentences: ['announce {text}']}]}\n  \
        Later: {data: [{sentences: ['{text} in {1..60:minutes} minutes']}]}";
    let [statement, message] =
        ["the bus will be here in ten minutes", "announce that we will leave tomorrow"];
    check(
        &try_build(yaml, CommandParser::Shipped).unwrap().commands,
        &Home::default(),
        &format!("{statement} => no_request\n{message} => Say that we will leave tomorrow"),
    );
    check(
        &build(yaml),
        &Home::default(),
        &format!(
            "{statement} => Later 10 the bus will be here\n{message} => conditional: tomorrow"
        ),
    );
}

#[test]
fn templates_only_is_hassil_alone() {
    check(
        &build(&format!("{VOICE}settings: {{templates_only: true}}")),
        &Home::default(),
        "lock the door => Lock true\nplease lock the door => no_match",
    );
}

const GARDEN: &str = "
language: en
intents:
  Power: {data: [{sentences: ['turn ({state};[the] {device}) [in the {zone}]']}]}
  Lights: {data: [{sentences: ['light the {zone}']}]}
  Start: {data: [{sentences: ['start [the] {device}']}]}
  Stop: {data: [{sentences: ['stop [the] {device}']}]}
  Water: {data: [{sentences: ['water the {crop} [[for] {duration}]']}]}
  Speed: {data: [{sentences: ['set the {device} to {0..100:level} [percent]']}]}
  Wake: {data: [{sentences: ['wake me at {time}']}]}
  Order: {data: [{sentences: ['order {text}']}]}
  Later: {data: [{sentences: ['in {1..60:minutes} minutes {text}', '{text} in {1..60:minutes} minutes']}]}
lists:
  state: {values: ['on', 'off']}
  device: {values: [pump, fan, heater]}
  zone: {values: [shed]}
  crop: {values: [beans, roses]}
  duration: {range: {type: duration}}
  time: {range: {type: time}}
  text: {wildcard: true}
";

#[track_caller]
fn check_garden(cases: &str) {
    check(&build(GARDEN), &Home::default(), cases);
    check(&try_build(GARDEN, CommandParser::Shipped).unwrap().commands, &Home::default(), cases);
}

#[test]
fn a_wildcard_does_not_hide_what_governs_the_next_clause() {
    check_garden(
        "In five minutes, don't start the pump. => unknown_words: start the pump
        order seeds and never start the pump => unknown_words: never start the pump
        in five minutes stop the fan and start the pump => unknown_words: and start the pump
        order seeds and start the pump => Order seeds, Start pump",
    );
}

#[test]
fn a_number_is_not_split_into_two_commands() {
    check_garden(
        "set the fan to a hundred and five percent => unknown_words: and five percent
        set the fan to fifty percent and sixty => unknown_words: and sixty
        set the fan to fifty and the pump to sixty => Speed fan 50, Speed pump 60
        water the beans for a day and ten minutes => Water beans 87000",
    );
}

#[test]
fn a_closing_time_or_place_reaches_every_item_or_is_asked_about() {
    check_garden(
        "water the beans and the roses for ten minutes => Water beans 600, Water roses 600
        turn off the fan and the pump in the shed => Power fan off shed, Power pump off shed
        water the beans and the roses ten minutes => unknown_words: and the roses ten minutes
        stop the fan and start the pump in nine minutes => unknown_words: and start the pump in nine minutes",
    );
}

#[test]
fn words_that_may_not_correct_delete_no_command() {
    check_garden(
        "start the pump and no heater => unknown_words: and no heater
        start the pump no heater => unknown_words: no heater
        start the pump wait then stop the pump => unknown_words: wait then stop the pump
        start the pump sorry and the fan => unknown_words: sorry and the fan
        start the pump hold on light the shed => unknown_words: hold on light the shed
        start the pump, no, heater => Start heater
        start the pump no stop the pump => Stop pump",
    );
}

#[test]
fn a_correction_after_two_commands_must_be_of_the_last_alone() {
    check_garden(
        "turn on the fan and the pump no turn off the fan => unknown_words: no turn off the fan
        turn on the fan and the pump no both off => unknown_words: no both off
        turn on the fan and the pump no off => unknown_words: no off
        start the fan and the pump no the heater => Start fan, Start heater",
    );
}

#[test]
fn am_and_pm_go_with_the_twelve_that_is_to_come() {
    check_garden(
        "wake me at quarter to twelve pm => Wake 42300
        wake me at ten to twelve am => Wake 85800
        wake me at ten to twelve in the morning => Wake 42600
        wake me at ten to twelve at night => Wake 85800
        wake me at ten to twelve => Wake 42600
        wake me at six pm no seven => unknown_words: no seven
        wake me at six pm no seven pm => Wake 68400
        wake me at ten to eleven pm => Wake 82200",
    );
}

#[test]
fn a_closing_wildcard_does_not_swallow_a_date_or_a_condition() {
    check_garden(
        "order seeds next tuesday => conditional: next tuesday
        order seeds in two weeks => conditional: in two weeks
        order seeds this weekend => conditional: this weekend
        order seeds assuming it is cheap => conditional: assuming it is cheap
        would we start the pump => no_request",
    );
    check(
        &try_build(GARDEN, CommandParser::Shipped).unwrap().commands,
        &Home::default(),
        "order has been restored => unknown_words: has been restored",
    );
}
