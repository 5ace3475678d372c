//! The example's program, from its YAML to its pins.

use std::fs;
use std::path::Path;
use std::process::Command;

use sprig_trainer::CommandsBuild;

#[test]
fn requests_move_pins_and_nothing_else_does() {
    let (example, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let [model, module, input] =
        ["voice.sprig", "intents.rs", "said"].map(|it| folder.path().join(it));
    let mut build = CommandsBuild::default();
    build.files.push(example.join("voice.yaml"));
    let built = build.run(&()).unwrap();
    assert_eq!(built.warnings, [""; 0]);
    built.commands.save(&model).unwrap();
    built.commands.save_intents_as_rust(&module).unwrap();
    let is_current = fs::read_to_string(module).unwrap() == include_str!("../src/intents.rs");
    assert!(is_current, "export src/intents.rs again, as the README says");

    let (said, expected): (Vec<_>, String) = [
        (
            "dim the lamp to twenty percent and lock the door",
            "Dim { level: 20 }\nthe lamp's pin goes high\nLock { locked: true }\nthe lock's pin goes high\n",
        ),
        ("turn the lamp no the fan off", "Switch { device: Fan, state: false }\nthe fan's pin goes low\n"),
        ("set the thermostat to 21.5 in the hall", "Heat { degrees: 21.5, room: Some(\"hall\") }\n"),
        ("my neighbour said open the garage door", "nothing is done: NoRequest\n"),
        ("open the garage door tomorrow", "what do you mean by \"tomorrow\"?\n"),
    ]
    .into_iter()
    .unzip();
    fs::write(&input, said.join("\n")).unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_sprig-voice"));
    let output = program.arg(model).stdin(fs::File::open(input).unwrap()).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
}
