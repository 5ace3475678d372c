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
