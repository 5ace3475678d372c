//! Sentences as arcs over words, in one SVG document.

use anyhow::{Result, ensure};
use unicode_width::UnicodeWidthStr;

use super::sentence::caption;
use crate::files::printable;
use crate::parse::engine::{Parsed, Word};

/// The most sentences in a document, which is held until its height is known.
const LIMIT: usize = 1000;

/// Sizes in pixels. A column is that of a monospaced font, with some to spare.
const FORM_COLUMN: usize = 10;
const LABEL_COLUMN: usize = 7;
const GAP: usize = 20;
const STEP: usize = 26;
const MARGIN: usize = 16;

const STYLE: &str = "text{font:11px ui-monospace,Menlo,Consolas,monospace;text-anchor:middle}\
    .form{font-size:16px}.tag{fill:#555}.arc path{fill:none;stroke:#0b5fa5;stroke-width:1.5}\
    .arc polygon{fill:#0b5fa5}.label{fill:#083f6e}";

/// One sentence's elements, and the room that they take.
pub struct Picture {
    width: usize,
    height: usize,
    body: String,
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// How high each word's arc rises: above every shorter one that it overlaps. The root's is highest.
fn levels(words: &[Word]) -> Vec<usize> {
    let mut order: Vec<_> = (0..words.len()).filter(|&index| words[index].head > 0).collect();
    order.sort_by_key(|&index| words[index].head.abs_diff(index + 1));
    let (mut gaps, mut levels) = (vec![0; words.len()], vec![0; words.len()]);
    for index in order {
        let head = words[index].head - 1;
        let covered = &mut gaps[head.min(index)..head.max(index)];
        levels[index] = covered.iter().max().unwrap_or(&0) + 1;
        covered.fill(levels[index]);
    }
    let top = gaps.iter().max().unwrap_or(&0) + 1;
    levels.into_iter().map(|level| if level == 0 { top } else { level }).collect()
}

pub fn draw(parsed: &Parsed) -> Picture {
    let (words, caption) = (&parsed.words, caption(parsed));
    let label = |word: &Word| match word.confidence {
        Some(confidence) if confidence < 0.895 => format!("{} {confidence:.2}", word.relation),
        _ => word.relation.to_owned(),
    };
    // The room that a label needs beside the ends of its arc.
    let room = |word: &Word| printable(&label(word)).width() * LABEL_COLUMN + GAP + 8;
    let half = |word: &Word| {
        let cells =
            (printable(word.form).width() * FORM_COLUMN).max(word.tag.width() * LABEL_COLUMN);
        cells.max(if word.head == 0 { room(word) - GAP } else { 0 }) / 2
    };
    let mut centres = Vec::<usize>::new();
    let mut least = vec![0; words.len()];
    for (index, word) in words.iter().enumerate() {
        let after = centres.last().map_or(MARGIN, |centre| centre + half(&words[index - 1]) + GAP);
        let from_head = word.head.checked_sub(1).and_then(|head| centres.get(head));
        let centre = (after + half(word)).max(least[index]);
        centres.push(centre.max(from_head.map_or(0, |head| head + room(word))));
        if word.head > index + 1 {
            least[word.head - 1] = least[word.head - 1].max(centres[index] + room(word));
        }
    }

    let levels = levels(words);
    let base = MARGIN + 8 + levels.iter().max().unwrap_or(&0) * STEP;
    let mut body = String::new();
    for ((word, &x), &level) in words.iter().zip(&centres).zip(&levels) {
        let (top, tip) = (base - level * STEP, base - 6);
        let (path, middle) = match word.head.checked_sub(1).map(|head| centres[head]) {
            None => (format!("M{x} {top}V{tip}"), x),
            Some(head) => {
                // Arcs leave a head beside the one that arrives, the higher ones nearer to it.
                let (side, aside) = (if head < x { 1 } else { -1 }, 17 - 2 * level.min(5) as isize);
                let (start, bend) = (head as isize + side * aside, side * 6);
                let (below, turn) = (top + 6, x as isize - bend);
                let path =
                    format!("M{start} {base}V{below}q0-6 {bend}-6H{turn}q{bend} 0 {bend} 6V{tip}");
                (path, (start as usize + x) / 2)
            }
        };
        let opacity = word.confidence.map_or(1.0, |confidence| 0.15 + 0.85 * confidence);
        let [form, tag, label] = [word.form, word.tag, &label(word)].map(escaped);
        let (left, right, above) = (x - 4, x + 4, top - 4);
        let (form_y, tag_y) = (base + 18, base + 34);
        body += &format!(
            "<g class=\"arc\" opacity=\"{opacity:.2}\"><path d=\"{path}\"/>\
             <polygon points=\"{left},{tip} {right},{tip} {x},{base}\"/></g>\
             <text class=\"label\" x=\"{middle}\" y=\"{above}\">{label}</text>\
             <text class=\"form\" x=\"{x}\" y=\"{form_y}\">{form}</text>\
             <text class=\"tag\" x=\"{x}\" y=\"{tag_y}\">{tag}</text>\n"
        );
    }
    let end = centres.last().zip(words.last()).map_or(0, |(centre, word)| centre + half(word));
    let (mut end, mut bottom) = (end, base + 34);
    if let Some(caption) = caption {
        let half = caption.len() * LABEL_COLUMN / 2;
        (end, bottom) = (end.max(MARGIN + 2 * half), bottom + GAP);
        body += &format!(
            "<text class=\"rank\" x=\"{}\" y=\"{bottom}\">{caption}</text>\n",
            MARGIN + half
        );
    }
    Picture { width: end + MARGIN, height: bottom + MARGIN, body }
}

pub fn check_count(sentences: usize) -> Result<()> {
    ensure!(sentences <= LIMIT, "a picture holds {LIMIT} sentences: give it fewer");
    Ok(())
}

/// The document for these sentences.
pub fn picture<'a>(sentences: impl ExactSizeIterator<Item = Parsed<'a>>) -> Result<String> {
    check_count(sentences.len())?;
    Ok(document(&Vec::from_iter(sentences.map(|parsed| draw(&parsed)))))
}

/// The pictures, one below the other.
pub fn document(pictures: &[Picture]) -> String {
    let width = pictures.iter().map(|picture| picture.width).max().unwrap_or(1);
    let height = pictures.iter().map(|picture| picture.height).sum::<usize>().max(1);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<style>{STYLE}</style>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    let mut top = 0;
    for Picture { height, body, .. } in pictures {
        svg += &format!("<g transform=\"translate(0 {top})\">\n{body}</g>\n");
        top += height;
    }
    svg + "</svg>\n"
}
