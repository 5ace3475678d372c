//! Sentences as JSON, one a line.

use std::ops::Range;

use super::{Annotated, Cursor, Page, Tokenized, extent};
use crate::files::Place;
use crate::parse::engine::{Tags, Word};

pub fn tokenized(page: &mut Page, sentence: &Tokenized, cursor: &mut Cursor) {
    open(page, cursor.line_at(sentence.words[0].span.start));
    put_tree(page, sentence, cursor);
}

/// A treebank has no running text, so the offsets refer to the sentence's own.
pub fn annotated(page: &mut Page, annotated: &Annotated) {
    let sentence = annotated.sentence;
    let (Tags::Predicted(column) | Tags::Given(column)) = annotated.tags;
    let (mut words, mut start) = (Vec::with_capacity(sentence.word_count()), 0);
    let mut given = sentence.words().map(|word| annotated.updated(word));
    for token in sentence.tokens() {
        let parts: Vec<_> = given.by_ref().take(token.words.len()).collect();
        let spelt_out = parts.iter().flat_map(|part| part.form.bytes()).eq(token.form.bytes());
        let (whole, mut end) = (start..start + token.form.len(), start);
        for (index, part) in parts.iter().enumerate() {
            end += part.form.len();
            words.push(Word {
                form: part.form,
                span: if spelt_out { end - part.form.len()..end } else { whole.clone() },
                continues_token: index > 0,
                tag: part.tag(column).unwrap_or("_"),
                head: part.head.unwrap_or(0),
                relation: part.relation,
            });
        }
        start = whole.end + usize::from(token.space_after);
    }

    open(page, sentence.line());
    if let Some(id) = sentence.comment("sent_id") {
        put_string(page.put(",\"sent_id\":"), id);
    }
    let (text, words) = (&sentence.text(), &words);
    let sentence = Tokenized { text, words, column, opens_paragraph: false };
    put_tree(page, &sentence, &mut Cursor::new(text, Place::START));
}

fn open(page: &mut Page, line: usize) {
    page.put("{\"id\":").put_sentence_number();
    if page.names_file {
        let file = page.file.clone();
        put_string(page.put(",\"file\":"), &file);
    }
    page.put(",\"line\":").put_number(line);
}

fn put_tree(page: &mut Page, sentence: &Tokenized, cursor: &mut Cursor) {
    let whole = extent(sentence.words);
    put_string(page.put(",\"text\":"), &sentence.text[whole.clone()]);
    put_offsets(page, whole, cursor);
    page.put(",\"words\":[");
    let mut id = 0;
    for (token, words) in sentence.tokens() {
        let first = id + 1;
        for word in words {
            id += 1;
            page.put(if id == 1 { "{\"id\":" } else { ",{\"id\":" }).put_number(id);
            put_string(page.put(",\"form\":"), word.form);
            put_string(page.put(",\"tag\":"), word.tag);
            page.put(",\"head\":").put_number(word.head);
            put_string(page.put(",\"relation\":"), word.relation);
            put_offsets(page, word.span.clone(), cursor);
            if words.len() > 1 {
                put_string(page.put(",\"multiword\":{\"form\":"), &sentence.text[token.clone()]);
                page.put(",\"first\":").put_number(first);
                page.put(",\"last\":").put_number(first + words.len() - 1).put("}");
            }
            page.put("}");
        }
    }
    page.put("]}\n");
}

fn put_offsets(page: &mut Page, span: Range<usize>, cursor: &mut Cursor) {
    page.put(",\"byte_start\":").put_number(cursor.start.byte + span.start);
    page.put(",\"byte_end\":").put_number(cursor.start.byte + span.end);
    page.put(",\"char_start\":").put_number(cursor.character_at(span.start));
    page.put(",\"char_end\":").put_number(cursor.character_at(span.end));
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
