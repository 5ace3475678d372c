use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use sprig_core::{Confidence, Model, Parser};
use sprig_voice::understand;

fn say(percent: &str, utterance: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprig-voice"));
    let program =
        command.arg(percent).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    program.stdin.as_ref().unwrap().write_all(utterance.as_bytes()).unwrap();
    String::from_utf8(program.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn a_command_drives_only_its_own_pin() {
    let lamp = "Command { action: Off, object: \"lamp\", place: Some(\"sofa\") }\npin 1 goes low\n";
    assert_eq!(say("0", "turn off the lamp next to the sofa"), lamp);
    assert!(!say("0", "open the fridge door").contains("pin"));
    assert!(say("50", "open the garage door").ends_with("pin 2 goes high\n"));
    assert!(
        say("0", "turn on the light in the living room").ends_with("Some(\"living room\") }\n")
    );
}

#[test]
fn what_is_negated_unsure_or_no_command_is_declined() {
    for utterance in ["don't open the garage door", "i do not want you to open the door"] {
        assert_eq!(say("0", utterance), "all right, I won't\n");
    }
    assert!(say("99", "turn off the lamp next to the sofa").ends_with("say it again\n"));
    for utterance in
        ["call me before you open the door", "is the door open", "did you open the door"]
    {
        assert_eq!(say("0", utterance), "that is no command\n");
    }
}

/// Prints the requests that it gets wrong.
#[test]
fn a_hundred_real_requests() {
    let Some(text) = env::var_os("SPRIG_TEXT") else {
        return writeln!(std::io::stderr(), "skipped 100 requests: SPRIG_TEXT is not set").unwrap();
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(text);
    let text = fs::read_to_string(folder.join("en_commands.txt")).unwrap();
    let lines: Vec<_> = text.lines().collect();
    let model = Model::open(sprig_models::EN).unwrap();
    let mut workspace = vec![0; model.workspace_size_with_confidence(32)];
    let mut parser = Parser::with_confidence(&model, &mut workspace, 32).unwrap();

    let mut right = 0;
    for row in include_str!("requests.tsv").lines().filter(|row| !row.starts_with('#')) {
        let (number, expected) = row.split_once('\t').unwrap();
        let request = lines[number.parse::<usize>().unwrap() - 1];
        let found = understand(&mut parser, request, Confidence::from_percent(0)).map(|command| {
            let nouns = [command.object, command.place.unwrap_or("-")];
            let [object, place] = nouns.map(|noun| noun.rsplit(' ').next().unwrap());
            format!("{:?}\t{object}\t{place}", command.action).to_lowercase()
        });
        match found.as_deref().unwrap_or("-\t-\t-") {
            found if found == expected => right += 1,
            found => println!("{number}: {request}: {found:?}, not {expected:?}"),
        }
    }
    println!("{right} of 100 are right");
    assert!(right >= 88);
}
