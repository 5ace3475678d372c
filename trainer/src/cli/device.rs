//! `trainer device`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::HumanCount;
use sprig_core::{Columns, Model, ParseError};

use crate::device::{
    BOARDS, Board, Build, Connection, Device, Emulator, Firmware, Line, Port, Wishes, Work,
};
use crate::models;

/// Parse on a microcontroller, emulated or on a serial port
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'Open the door.' | trainer device --emulate microbit")]
#[command(group = clap::ArgGroup::new("board").required(true))]
pub struct Arguments {
    #[command(flatten)]
    flags: super::parse::Flags,
    /// Run the firmware for this board in QEMU
    #[arg(long, group = "board", value_name = "BOARD", value_parser = board_parser())]
    emulate: Option<&'static Board>,
    /// The serial port of a board that runs the firmware
    #[arg(long, group = "board", value_name = "PATH")]
    port: Option<String>,
    /// A model file or a shipped model's name. --emulate loads it, and --port checks that the
    /// board has it [default: en or en-nano, or whichever the board has]
    #[arg(long)]
    model: Option<PathBuf>,
    /// Emulate this firmware [default: build it in the checkout]
    #[arg(long, value_name = "ELF", conflicts_with = "port")]
    firmware: Option<PathBuf>,
    /// Refuse longer sentences [default: the most that the board's memory allows]
    #[arg(long, value_name = "N", value_parser = super::bound_parser())]
    max_words: Option<u16>,
    /// Cut a longer sentence of running text at its likeliest boundary
    #[arg(long)]
    cut: bool,
    /// The port's speed
    #[arg(long, default_value_t = sprig_firmware::BAUD, conflicts_with = "emulate")]
    baud: u32,
    /// Give up after this long without an answer
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

fn board_parser() -> impl TypedValueParser<Value = &'static Board> {
    PossibleValuesParser::new(BOARDS.iter().map(|board| board.name))
        .try_map(|name| BOARDS.iter().find(|board| board.name == name).ok_or("no such board"))
}

pub fn run(arguments: Arguments) -> Result<()> {
    let timeout = Duration::from_secs(arguments.timeout.into());
    let default = arguments.emulate.map(|board| board.model.into());
    let confidence = arguments.flags.confidence;
    let file = arguments.model.or(default).map(models::load).transpose()?;
    let model = file.as_ref().map(models::ModelBytes::open).transpose()?;
    ensure!(
        !model.as_ref().is_some_and(|model| model.is_float()),
        "a board runs only int8 models: make one with `trainer export MODEL --quantize`"
    );

    ensure!(
        !confidence || model.as_ref().is_none_or(Model::has_confidence),
        ParseError::NoConfidence
    );

    let columns = arguments.flags.columns();
    let expected = model.as_ref().map_or(Columns::NONE, |it| it.columns().intersection(columns));
    let build = Build {
        confidence,
        columns: !expected.is_empty(),
        constraints: arguments.flags.keep,
        ..Build::DEFAULT
    };

    let mut emulated = None;
    let line: Box<dyn Line> = if let Some((board, model)) = arguments.emulate.zip(model.as_ref()) {
        let firmware = match &arguments.firmware {
            Some(path) => Firmware::read(path)?,
            None => Firmware::build_for(board, model, build)?,
        };
        emulated = Some((board, firmware.program_bytes));
        Box::new(Emulator::start(board, &firmware, model.as_bytes())?)
    } else {
        let path = arguments.port.context("give --port or --emulate")?;
        Box::new(Port::open(&path, arguments.baud, timeout)?)
    };
    let wishes = Wishes { bound: arguments.max_words, confidence, columns, cuts: arguments.cut };
    let mut device = Device::new(Connection::new(line, timeout), wishes)?;
    model.map_or(Ok(()), |model| device.check_model(&model))?;
    for column in expected.iter().filter(|&column| !device.columns().contains(column)) {
        let name = column.feature();
        writeln!(io::stderr(), "warning: the firmware gives no {name}: build it with `columns`")?;
    }

    let outcome = arguments.flags.run(vec![&mut device], None);
    // A refused sentence fails the run, but the figures for the others still stand.
    let reported = if device.is_answering() { report(&mut device, emulated) } else { Ok(()) };
    outcome.and(reported)
}

/// Prints the board's figures. An `emulated` one comes with the bytes of its program.
fn report(device: &mut Device, emulated: Option<(&Board, u64)>) -> Result<()> {
    let (Work { sentences, words, cost }, bound) = (device.work(), device.bound());
    if words == 0 {
        return Ok(());
    }
    let status = device.status()?;
    let mut errors = io::stderr().lock();
    let scaled =
        |ticks: u64| emulated.map_or(ticks, |(board, _)| ticks * 1000 / board.ticks_per_thousand);
    let ticks = if emulated.is_some() { "emulated instructions" } else { "counter ticks" };
    writeln!(errors, "board: {}", status.board.escape_debug())?;
    writeln!(errors, "sentences: {}, words: {}", HumanCount(sentences), HumanCount(words))?;
    writeln!(
        errors,
        "speed: {} {ticks} a word, and at most {} between calls of the hook",
        HumanCount(scaled(cost.ticks.div_ceil(words))),
        HumanCount(scaled(cost.longest_step.into()))
    )?;
    if let (Some((_, program)), Ok(model)) = (emulated, status.model) {
        writeln!(errors, "flash: {}", sum(&[(program, "program"), (model.bytes.into(), "model")]))?;
    }
    let ram = sum(&[
        (status.memory.workspace_used.into(), &format!("workspace for {bound} words")),
        (status.memory.fixed.into(), "request buffer and statics"),
        (status.memory.stack_used.into(), "measured stack"),
    ]);
    Ok(writeln!(errors, "RAM: {ram}")?)
}

fn sum(parts: &[(u64, &str)]) -> String {
    let total = HumanCount(parts.iter().map(|(bytes, _)| bytes).sum());
    let parts = parts.iter().map(|&(bytes, name)| format!("{} {name}", HumanCount(bytes)));
    format!("{total} bytes ({})", parts.collect::<Vec<_>>().join(", "))
}
