//! The example on a desktop, with pins that print. Its argument is the built `voice.yaml`.

use std::convert::Infallible;
use std::error::Error;
use std::{env, fs, io};

use embedded_hal::digital::{ErrorType, OutputPin};
use sprig_commands::{Entry, Grammar, Interpreter, List, Lists, Verdict};
use sprig_voice::Pins;
use sprig_voice::intents::Intent;

const MAX_WORDS: usize = 16;
const ROOMS: Lists = Lists::new(&[List::new("room", &[Entry::new("hall"), Entry::new("bedroom")])]);

struct Printed(&'static str);

impl ErrorType for Printed {
    type Error = Infallible;
}

impl OutputPin for Printed {
    fn set_low(&mut self) -> Result<(), Infallible> {
        println!("the {}'s pin goes low", self.0);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        println!("the {}'s pin goes high", self.0);
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // On a chip, the bytes are `sprig_core::include_model!("voice.sprig")`.
    let file = fs::read(env::args().nth(1).ok_or("give the file from `trainer commands build`")?)?;
    let grammar = Grammar::open(&file)?;
    let mut workspace = vec![0; grammar.workspace_size(MAX_WORDS)];
    let mut interpreter = Interpreter::new(&grammar, &mut workspace, MAX_WORDS)?;
    let [lamp, fan, garage, lock] = ["lamp", "fan", "garage", "lock"].map(Printed);
    let mut pins = Pins { lamp, fan, garage, lock };
    for line in io::stdin().lines() {
        let line = line?;
        let outcome = interpreter.understand(&line, &ROOMS);
        for intent in outcome.commands().filter_map(|command| Intent::of(&command)) {
            println!("{intent:?}");
            pins.obey(intent)?;
        }
        if let Some(words) = outcome.unknown() {
            println!("what do you mean by {:?}?", &line[words]);
        } else if outcome.verdict() == Verdict::Refuse {
            println!("nothing is done: {:?}", outcome.reason());
        }
    }
    Ok(())
}
