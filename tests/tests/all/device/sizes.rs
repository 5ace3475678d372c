//! The size report: every board with every shipped model that it can hold.

use std::fs;

use indicatif::HumanCount;

use super::emulated::{figure, same_on};
use crate::support::{BARE, root, sample_text};

const BUILDS: [(&str, &str, &str); 4] = [
    ("stm32f405", "en", "64"),
    ("stm32f405", "en-nano", "32"),
    ("microbit", "en-nano", "32"),
    ("fe310", "en-nano", "32"),
];

/// Prints the table of `docs/firmware.md`, and fails where a figure has outgrown that by 5%.
#[test]
fn size_report() {
    let manual = fs::read_to_string(root().join("docs/firmware.md")).unwrap();
    println!(
        "| board | model | bound | code | model file | workspace | stack | instructions a word |"
    );
    let mut grown = Vec::new();
    for (board, model, bound) in BUILDS {
        let (_, messages) =
            same_on(board, &["--model", model, "--max-words", bound, BARE], &sample_text());
        let (flash, ram) = messages.split_once("flash: ").unwrap().1.split_once("RAM: ").unwrap();
        let measured = [
            figure(flash, "bytes ("),
            figure(flash, "program, "),
            figure(ram, "bytes ("),
            figure(ram, "statics, "),
            figure(&messages, "speed: "),
        ];
        let start = format!("| `{board}` | `{model}` | {bound} | ");
        println!("{start}{} |", measured.map(|it| HumanCount(it).to_string()).join(" | "));

        let row = manual.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or_default();
        let stated = row.split('|').filter_map(|cell| cell.trim().replace(',', "").parse().ok());
        let holding = stated.zip(measured).filter(|&(was, is): &(u64, u64)| 100 * is < 105 * was);
        grown.extend((holding.count() < measured.len()).then_some((board, model)));
    }
    assert!(grown.is_empty(), "{grown:?} grew: mend that, or put the new rows in docs/firmware.md");
}
