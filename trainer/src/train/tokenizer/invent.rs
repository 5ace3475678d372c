//! Made-up tokens of the kinds that manuals and chat are full of.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

/// Symbols that most languages share.
const UNITS: &str = "mg g kg t mm cm m km ml cl l L ms min h Hz kHz MHz GHz mA A mV V W kW kWh mAh \
    kB KB MB GB TB KiB MiB Mbps dB K px rpm dpi fps mph ft lb oz";

/// From one to `most` random letters, in lower case.
pub fn letters(most: usize, random: &mut impl Rng) -> String {
    let length = random.random_range(1..=most).max(random.random_range(1..=most.min(3)));
    (0..length).map(|_| random.random_range('a'..='z')).collect()
}

fn digits(length: usize, random: &mut impl Rng) -> String {
    (0..length).map(|_| random.random_range('0'..='9')).collect()
}

pub fn number(most: usize, random: &mut impl Rng) -> String {
    digits(random.random_range(1..=most), random)
}

pub fn capitalized(word: &str) -> String {
    let mut rest = word.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// The word as it is, with a capital, or in capitals, as it is `small` times in ten.
fn in_any_case(word: &str, small: u32, random: &mut impl Rng) -> String {
    match random.random_ratio(small, 10) {
        true => word.to_owned(),
        false if random.random() => capitalized(word),
        false => word.to_uppercase(),
    }
}

/// One of `words`, or random letters.
fn stem(words: &[&str], random: &mut impl Rng) -> String {
    match words.choose(random) {
        Some(&word) if random.random_bool(0.7) => word.to_owned(),
        _ => letters(7, random),
    }
}

/// All addresses look alike to the classifier.
pub fn address(random: &mut impl Rng) -> String {
    format!("{}@{}.{}", letters(5, random), letters(5, random), letters(3, random))
}

pub fn file_name(words: &[&str], random: &mut impl Rng) -> String {
    let mut name = in_any_case(&stem(words, random), 6, random);
    while random.random_bool(0.35) {
        name += ["_", "_", "-", "-", ".", "/"][random.random_range(0..6)];
        name += &if random.random_bool(0.25) { number(4, random) } else { stem(words, random) };
    }
    let extension = match random.random_range(0..20) {
        0 => letters(3, random).to_uppercase(),
        1 => letters(2, random) + &digits(1, random),
        2 | 3 => stem(words, random),
        _ => letters(4, random),
    };
    format!("{name}.{extension}")
}

/// Words with underscores between them, or a program's option.
pub fn identifier(words: &[&str], random: &mut impl Rng) -> String {
    if random.random_bool(0.2) {
        return format!("--{}", stem(words, random));
    }
    let parts: Vec<_> = (0..random.random_range(2..=3)).map(|_| stem(words, random)).collect();
    in_any_case(&parts.join("_"), 7, random)
}

/// The name of a part, a standard, a formula or a language; a version; a date.
pub fn code(words: &[&str], random: &mut impl Rng) -> String {
    let run = |random: &mut _| in_any_case(&letters(4, random), 3, random);
    match random.random_range(0..20) {
        0 | 1 => letters(1, random).to_uppercase() + ["#", "++"][random.random_range(0..2)],
        2..=4 => {
            let parts: Vec<_> =
                (0..random.random_range(2..=4)).map(|_| number(2, random)).collect();
            ["", "v", "v", "V"][random.random_range(0..4)].to_owned() + &parts.join(".")
        }
        5 | 6 => [4, 2, 2].map(|length| digits(length, random)).join("-"),
        7 => {
            let digit = |_| char::from_digit(random.random_range(0..16), 16);
            let value: String = (0..4).filter_map(digit).collect();
            format!("0x{}", in_any_case(&value[random.random_range(0..3)..], 4, random))
        }
        8 => number(2, random) + &run(random) + &number(3, random),
        9 => in_any_case(&stem(words, random), 4, random) + &number(3, random),
        _ => {
            let mut code = run(random) + &number(5, random);
            while random.random_bool(0.35) {
                code += &run(random);
                if random.random() {
                    code += &number(3, random);
                }
            }
            code
        }
    }
}

/// A number, perhaps with decimals, and letters that could be its unit.
pub fn quantity(random: &mut impl Rng) -> [String; 2] {
    let mut amount = number(4, random);
    if random.random_bool(0.2) {
        amount = format!("{}.{}", number(2, random), number(2, random));
    }
    if random.random() {
        let unit = UNITS.split(' ').choose(random).unwrap_or_default();
        return [amount, unit.to_owned()];
    }
    let most = random.random_range(1..=4);
    [amount, in_any_case(&letters(most, random), 5, random)]
}

/// A word's first letters, or its first letter and some consonants.
pub fn shortened(word: &str, random: &mut impl Rng) -> String {
    let (length, vowels) = (random.random_range(2..=6), random.random_bool(0.7));
    let kept =
        word.char_indices().filter(|&(at, letter)| vowels || at == 0 || !"aeiou".contains(letter));
    kept.map(|(_, letter)| letter)
        .take(length.min(word.chars().count().saturating_sub(2)))
        .collect()
}
