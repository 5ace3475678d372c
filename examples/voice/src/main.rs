//! The example on a desktop, with pins that print. Its argument is the least confidence, in percent.
//!
//!     echo "turn off the lamp next to the sofa" | cargo run -p sprig-voice 60

use std::convert::Infallible;
use std::error::Error;
use std::{env, io};

use embedded_hal::digital::{ErrorType, OutputPin};
use sprig_core::{Confidence, Model, Parser};
use sprig_voice::{Declined, Switch, understand};

const MAX_WORDS: usize = 20;

struct Printed(u8);

impl ErrorType for Printed {
    type Error = Infallible;
}

impl OutputPin for Printed {
    fn set_low(&mut self) -> Result<(), Infallible> {
        println!("pin {} goes low", self.0);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        println!("pin {} goes high", self.0);
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let percent = env::args().nth(1).map_or(Ok(50), |percent| percent.parse());
    let percent = percent.ok().filter(|&it| it <= 100).ok_or("give a percentage from 0 to 100")?;
    let model = Model::open(sprig_models::EN)?;
    let mut workspace = vec![0; model.workspace_size_with_confidence(MAX_WORDS)];
    let mut parser = Parser::with_confidence(&model, &mut workspace, MAX_WORDS)?;
    let mut switches = [
        Switch { names: &["lamp", "light", "lights"], place: "sofa", pin: Printed(1) },
        Switch { names: &["door"], place: "garage", pin: Printed(2) },
    ];
    for line in io::stdin().lines() {
        match understand(&mut parser, &line?, Confidence::from_percent(percent)) {
            Ok(command) => {
                println!("{command:?}");
                switches.iter_mut().try_for_each(|switch| switch.obey(&command).map(drop))?;
            }
            Err(Declined::Unsure(it)) => {
                println!("only {:.2} sure: say it again", it.probability())
            }
            Err(Declined::Unparsed(error)) => println!("{error}"),
            Err(Declined::Negated) => println!("all right, I won't"),
            Err(Declined::NoCommand) => println!("that is no command"),
        }
    }
    Ok(())
}
