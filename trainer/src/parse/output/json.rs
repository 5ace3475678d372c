//! Sentences as JSON, one a line.

use std::ops::Range;

use sprig_core::Column;

use super::sentence::{extent, probability};
use super::{Cursor, Mark, Page, Tokenized};
use crate::files::Place;
use crate::parse::input::Record;
use crate::parse::options::TREES_FIELD;
use crate::treebank::Sentence;

pub fn tokenized(page: &mut Page, sentence: &Tokenized, cursor: &mut Cursor) {
    if sentence.in_record {
        // Nothing in a document's line depends on where in its file it stood.
        put_tree(page.mark(Mark::Sentence(",")).put("{"), sentence, cursor);
    } else {
        open(page, cursor.line_at(sentence.parsed.words[0].span.start));
        put_tree(page.put(","), sentence, cursor).put("\n");
    }
}

/// A treebank has no running text, so the offsets refer to the sentence's own.
pub fn annotated(page: &mut Page, source: &Sentence, sentence: &Tokenized) {
    open(page, source.line());
    if let Some(id) = source.comment("sent_id") {
        put_string(page.put(",\"sent_id\":"), id);
    }
    put_tree(page.put(","), sentence, &mut Cursor::new(sentence.text, Place::START)).put("\n");
}

/// Copies a record, up to where its sentences go.
pub fn open_document(page: &mut Page, record: &Record) {
    page.put(&record.opening).put(",\"").put(TREES_FIELD).put("\":[");
    page.mark(Mark::Document(String::new()));
}

fn open(page: &mut Page, line: usize) {
    page.put("{\"id\":").put_sentence_number();
    if page.names_file {
        let file = page.file.clone();
        put_string(page.put(",\"file\":"), &file);
    }
    page.put(",\"line\":").put_number(line);
}

fn put_tree<'p>(page: &'p mut Page, sentence: &Tokenized, cursor: &mut Cursor) -> &'p mut Page {
    let whole = extent(&sentence.parsed.words);
    put_string(page.put("\"text\":"), &sentence.text[whole.clone()]);
    put_offsets(page, whole, cursor);
    if let Some(rank) = sentence.parsed.rank {
        page.put(",\"rank\":").put_number(rank);
    }
    if let Some(probability) = probability(sentence.parsed) {
        page.put(",\"probability\":").put(&probability);
    }
    put_confidence(page, sentence.parsed.confidence);
    page.put(",\"words\":[");
    let mut id = 0;
    for (token, words) in sentence.tokens() {
        let first = id + 1;
        for word in words {
            id += 1;
            page.put(if id == 1 { "{\"id\":" } else { ",{\"id\":" }).put_number(id);
            put_string(page.put(",\"form\":"), word.form);
            put_string(page.put(",\"tag\":"), word.tag);
            for &column in Column::ALL {
                if let Some(label) = word.column(column) {
                    put_string(page.put(",\"").put(column.name()).put("\":"), label);
                }
            }
            page.put(",\"head\":").put_number(word.head);
            put_string(page.put(",\"relation\":"), word.relation);
            put_confidence(page, word.confidence);
            put_offsets(page, word.span.clone(), cursor);
            if words.len() > 1 {
                put_string(page.put(",\"multiword\":{\"form\":"), &sentence.text[token.clone()]);
                page.put(",\"first\":").put_number(first);
                page.put(",\"last\":").put_number(first + words.len() - 1).put("}");
            }
            page.put("}");
        }
    }
    page.put("]}")
}

fn put_confidence(page: &mut Page, confidence: Option<f32>) {
    if let Some(confidence) = confidence {
        page.put(",\"confidence\":").put_probability(confidence, 4);
    }
}

fn put_offsets(page: &mut Page, span: Range<usize>, cursor: &mut Cursor) {
    let [bytes, characters] = cursor.offsets(span);
    page.put(",\"byte_start\":").put_number(bytes.start);
    page.put(",\"byte_end\":").put_number(bytes.end);
    page.put(",\"char_start\":").put_number(characters.start);
    page.put(",\"char_end\":").put_number(characters.end);
}

/// Escapes what JSON requires, and also what a terminal obeys or a line reader breaks at.
fn put_string(page: &mut Page, text: &str) {
    let special = |it: char| it.is_control() || matches!(it, '"' | '\\' | '\u{2028}' | '\u{2029}');
    let mut copied = 0;
    page.put("\"");
    for (at, character) in text.char_indices().filter(|&(_, character)| special(character)) {
        page.put(&text[copied..at]);
        match character {
            '"' => page.put("\\\""),
            '\\' => page.put("\\\\"),
            '\n' => page.put("\\n"),
            _ => page.put_escaped(character),
        };
        copied = at + character.len_utf8();
    }
    page.put(&text[copied..]).put("\"");
}
