//! Sentences as CoNLL-U.

use sprig_core::Column;

use super::sentence::{is_alternative, probability};
use super::{Annotated, Mark, Page, Tokenized};
use crate::files::printable;
use crate::parse::engine::Parsed;
use crate::parse::input::Record;
use crate::parse::tokens::is_space;
use crate::treebank::{Layout, Line, TagColumn, Word};

const CONFIDENCE: &str = "# confidence = ";
const RANK: &str = "# rank = ";
const PROBABILITY: &str = "# probability = ";
/// The comments that belong to a sentence's place in its file, which only its first tree takes.
const PLACES: [&str; 3] = ["newdoc", "newpar", "parallel_id"];

/// The comments that open a document: its `id` or else its place, and its other fields as JSON.
pub fn document_comments(page: &Page, Record { line, id, others, .. }: &Record) -> String {
    let id = match id {
        Some(id) => id.clone(),
        None if page.names_file => format!("{}:{line}", page.file),
        None => line.to_string(),
    };
    let name = |text: &str| printable(text).replace([' ', '='], "_");
    let others = others.iter().map(|(key, value)| format!("# meta::{} = {value}\n", name(key)));
    format!("# newdoc id = {}\n{}", name(&id), String::from_iter(others))
}

pub fn tokenized(page: &mut Page, sentence: &Tokenized) {
    let text = sentence.text;
    if sentence.in_record {
        page.mark(Mark::Sentence(""));
    } else if std::mem::take(&mut page.opens_file) && page.names_file {
        let name = page.file.replace(is_space, "_");
        page.put("# newdoc id = ").put(&name).put("\n");
    }
    if sentence.opens_paragraph {
        page.put("# newpar\n");
    }
    put_rank_in_id(page.put("# sent_id = ").put_sentence_number(), Some(sentence.parsed));
    page.put("\n# text =");
    let mut end = None;
    for (token, _) in sentence.tokens() {
        page.put(if end == Some(token.start) { "" } else { " " });
        end = Some(token.end);
        page.put(&text[token]);
    }
    put_figures(page.put("\n"), sentence.parsed);

    let mut id = 1;
    for (token, words) in sentence.tokens() {
        let rest = &text[token.end..];
        let (gap, next) = rest.split_at(rest.find(|next| !is_space(next)).unwrap_or(rest.len()));
        // The space that ends a line or a paragraph is layout, and no part of the sentence.
        let gap = if next.is_empty() { " " } else { gap };
        if words.len() > 1 {
            page.put_number(id).put("-").put_number(id + words.len() - 1).put("\t");
            put_spacing(page.put(&text[token]).put("\t_\t_\t_\t_\t_\t_\t_\t"), gap);
        }
        for word in words {
            let label = |column| word.column(column).unwrap_or("_");
            let (upos, xpos) = match sentence.column {
                TagColumn::Upos => (word.tag, label(Column::Xpos)),
                _ => ("_", word.tag),
            };
            page.put_number(id).put("\t");
            for cell in [word.form, label(Column::Lemma), upos, xpos, label(Column::Features)] {
                // A constant is copied without a call, and most cells are this one.
                _ = if cell == "_" { page.put("_\t") } else { page.put(cell).put("\t") };
            }
            page.put_number(word.head).put("\t").put(word.relation).put("\t_\t");
            let gap = if words.len() > 1 { " " } else { gap };
            match word.confidence.map(|it| page.put("Conf=").put_probability(it, 2)) {
                Some(page) if gap == " " => _ = page.put("\n"),
                Some(page) => put_spacing(page.put("|"), gap),
                None => put_spacing(page, gap),
            }
            id += 1;
        }
    }
    page.put("\n");
}

/// Each tree is a sentence of its own, so each needs its own id.
fn put_rank_in_id<'p>(page: &'p mut Page, parsed: Option<&Parsed>) -> &'p mut Page {
    match parsed.and_then(|parsed| parsed.rank) {
        Some(rank @ 2..) => page.put("-rank").put_number(rank),
        _ => page,
    }
}

fn put_figures(page: &mut Page, parsed: &Parsed) {
    if let Some(rank) = parsed.rank {
        page.put(RANK).put_number(rank).put("\n");
    }
    if let Some(probability) = probability(parsed) {
        page.put(PROBABILITY).put(&probability).put("\n");
    }
    if let Some(confidence) = parsed.confidence {
        page.put(CONFIDENCE).put_probability(confidence, 2).put("\n");
    }
}

/// Whether a given line is left out of this parse of its sentence.
fn is_dropped(source: &str, parsed: &Parsed) -> bool {
    let is_place = |key: &str| PLACES.iter().any(|place| key.starts_with(place));
    source.starts_with(CONFIDENCE)
        || (parsed.rank.is_some() && [RANK, PROBABILITY].iter().any(|it| source.starts_with(it)))
        || (is_alternative(parsed) && key_of(source).is_some_and(is_place))
}

fn key_of(comment: &str) -> Option<&str> {
    comment.strip_prefix('#')?.split('=').next().map(str::trim)
}

/// Writes the MISC column for the space after a token, and ends the line.
fn put_spacing(page: &mut Page, gap: &str) {
    match gap {
        " " => page.put("_\n"),
        "" => page.put("SpaceAfter=No\n"),
        _ => {
            page.put("SpacesAfter=");
            let mut previous = ' ';
            for character in gap.chars() {
                match (std::mem::replace(&mut previous, character), character) {
                    // However a file ends its lines, it gives the same output.
                    ('\r', '\n') => continue,
                    (_, '\r' | '\n') => page.put("\\n"),
                    (_, ' ') => page.put("\\s"),
                    (_, '\t') => page.put("\\t"),
                    _ => page.put_escaped(character),
                };
            }
            page.put("\n")
        }
    };
}

pub fn annotated(page: &mut Page, annotated: &Annotated) {
    let sentence = annotated.sentence;
    let copied = annotated.parsed.is_none() && sentence.layout() == Layout::Conll;
    let mut in_comments = true;
    for (source, line) in sentence.lines() {
        let is_comment = matches!(line, Line::Comment(_));
        if is_comment && annotated.parsed.is_some_and(|it| is_dropped(source, it)) {
            continue;
        }
        // CoNLL-U needs these two comments, which the older formats lack.
        if !is_comment && std::mem::take(&mut in_comments) && !copied {
            if sentence.comment("sent_id").is_none() {
                page.put("# sent_id = ").put_sentence_number();
                put_rank_in_id(page, annotated.parsed).put("\n");
            }
            if sentence.comment("text").is_none() {
                page.put("# text = ").put(&sentence.text()).put("\n");
            }
            annotated.parsed.into_iter().for_each(|parsed| put_figures(page, parsed));
        }
        match line {
            Line::Word(word) if !copied => {
                put_word(page, &annotated.updated(word), annotated.confidence_of(&word))
            }
            Line::Comment(_) if key_of(source) == Some("sent_id") => {
                put_rank_in_id(page.put(source), annotated.parsed)
            }
            Line::Comment(_) => page.put(source),
            // CoNLL-X may lack its last two columns.
            _ if source.bytes().filter(|&byte| byte == b'\t').count() < 9 => {
                page.put(source).put("\t_\t_")
            }
            _ => page.put(source),
        }
        .put("\n");
    }
    page.put("\n");
}

fn put_word<'p>(page: &'p mut Page, word: &Word, confidence: Option<f32>) -> &'p mut Page {
    let mut digits = itoa::Buffer::new();
    let head = word.head.map_or("_", |head| digits.format(head));
    let Word { form, lemma, upos, xpos, features, relation, enhanced, misc, .. } = *word;
    let columns = [form, lemma, upos, xpos, features, head, relation, enhanced];
    columns.iter().fold(page.put_number(word.id), |page, column| page.put("\t").put(column));
    // An earlier confidence was that of another parse.
    let mut before = "\t";
    if let Some(confidence) = confidence {
        page.put(std::mem::replace(&mut before, "|")).put("Conf=").put_probability(confidence, 2);
    }
    for item in misc.split('|').filter(|item| *item != "_" && !item.starts_with("Conf=")) {
        page.put(std::mem::replace(&mut before, "|")).put(item);
    }
    page.put(if before == "\t" { "\t_" } else { "" })
}
