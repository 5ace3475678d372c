//! Markdown to blocks of prose.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::paragraph::{Ending, Paragraphs, Parting};
use super::unit::{Source, Unit};
use crate::files::{LINE_LIMIT, TextReader};
use crate::parse::passage::{Origin, Passage};
use crate::parse::prose::{Excerpt, Prose, Spelling};
use crate::parse::tokens::is_space;

/// What GitHub adds to CommonMark.
const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

/// The HTML elements that end a sentence, and those that hold no prose.
const HTML_BLOCKS: &str = "address article aside blockquote caption center dd details div dl dt \
    figcaption figure footer h1 h2 h3 h4 h5 h6 header hr li main nav ol p section summary table td \
    th tr ul";
const HTML_CODE: &str = "pre script style";

/// A link may be defined anywhere, so the file is read whole.
pub struct Markdown<'a> {
    text: TextReader,
    parting: Parting<'a>,
    blocks: VecDeque<Prose>,
    /// The block that is being handed out, and the rest of its masked text.
    open: Option<(Arc<Excerpt>, Paragraphs<'a>)>,
}

impl<'a> Markdown<'a> {
    pub fn new(mut text: TextReader, parting: Parting<'a>) -> Result<Self> {
        text.fill_whole(LINE_LIMIT)?;
        Ok(Self { blocks: blocks(text.pending(), text.place().byte), text, parting, open: None })
    }
}

impl Source for Markdown<'_> {
    fn text(&self) -> &TextReader {
        &self.text
    }

    fn has_unit(&self) -> bool {
        true
    }

    fn next_unit(&mut self) -> Result<Option<Unit>> {
        loop {
            if let Some((excerpt, paragraphs)) = &mut self.open
                && let Some(passage) = paragraphs.next_passage()?
            {
                let origin = Origin::Markup(excerpt.clone());
                return Ok(Some(Unit::Passage(Passage { origin, ..passage })));
            }
            let Some(prose) = self.blocks.pop_front() else { return Ok(None) };
            let Some(extent) = prose.extent() else { continue };
            self.text.take(extent.start - self.text.place().byte);
            let (place, source) = (self.text.place(), self.text.take(extent.len()).to_owned());
            let masked = TextReader::of_text(self.text.name(), prose.masked.clone());
            let paragraphs = Paragraphs::new(masked, Ending::BlankLine, self.parting);
            self.open = Some((Arc::new(Excerpt { prose, source, place }), paragraphs));
        }
    }
}

/// `file` follows `before` bytes, as a string's text follows its byte-order mark.
fn blocks(file: &str, before: usize) -> VecDeque<Prose> {
    // The parser takes CR alone for a line end in some places only. This moves no byte.
    let lines = file.split("\r\n").map(|part| part.replace('\r', "\n"));
    let file = Vec::from_iter(lines).join("\r\n");
    let mut blocks = Blocks::default();
    let start = front_matter(&file);
    blocks.read(&file[start..], &|byte| before + start + byte, true);
    blocks.end();
    blocks.done
}

/// The bytes of YAML or TOML that open a file. Further down, the same lines would be headings.
fn front_matter(file: &str) -> usize {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let may_have = file.trim_start().starts_with(['-', '+']);
    match may_have.then(|| Parser::new_ext(file, options).into_offset_iter().next()).flatten() {
        Some((Event::Start(Tag::MetadataBlock(_)), range)) => range.end,
        _ => 0,
    }
}

#[derive(Default)]
struct Blocks {
    done: VecDeque<Prose>,
    open: Prose,
    /// The end of the last piece, in the file.
    reached: usize,
    in_code: bool,
    /// Where an element of inline code has opened, in the open block's text.
    code_start: Option<usize>,
}

impl Blocks {
    /// Reads `source`, whose bytes `in_file` places. Only a whole document has blocks of HTML.
    fn read(&mut self, source: &str, in_file: &dyn Fn(usize) -> usize, is_document: bool) {
        let mut html = (0, String::new());
        for (event, range) in Parser::new_ext(source, DIALECT).into_offset_iter() {
            let (written, file) =
                (&source[range.clone()], in_file(range.start)..in_file(range.end));
            match event {
                Event::Text(text) if *text == *written => self.push(&text, file, Spelling::Literal),
                Event::Text(text) => self.push(&text, file, Spelling::Decoded),
                Event::Code(code) => {
                    let inner = written.trim_matches('`').trim_matches(is_space);
                    let start = file.start + (inner.as_ptr().addr() - written.as_ptr().addr());
                    self.push(&code, start..start + inner.len(), Spelling::Code);
                }
                Event::SoftBreak => self.push(" ", file, Spelling::Decoded),
                Event::HardBreak => self.push("\n", file, Spelling::Decoded),
                Event::InlineHtml(tag) => self.tag(&tag, file, is_document),
                Event::Start(Tag::HtmlBlock) => html = (file.start, String::new()),
                // Spaces stand for the marks of a quotation or an item between its lines.
                Event::Html(_) => {
                    let gap = (file.start - html.0).saturating_sub(html.1.len());
                    html.1 += &(" ".repeat(gap) + &written.replace(['\r', '\n'], " "));
                }
                Event::End(TagEnd::HtmlBlock) if is_document => self.html(html.0, &html.1),
                Event::Start(tag) if !is_inline(tag.to_end()) => {
                    self.end();
                    self.in_code = matches!(tag, Tag::CodeBlock(_));
                }
                Event::End(tag) if is_inline(tag) => {}
                Event::End(_) | Event::Rule => self.end(),
                _ => {}
            }
        }
    }

    /// Reads a block of HTML as a paragraph, in which the parser tells tags from text.
    fn html(&mut self, start: usize, html: &str) {
        const OPENING: &str = "<i>";
        let in_file = &|byte: usize| start + byte.saturating_sub(OPENING.len());
        self.end();
        self.read(&format!("{OPENING}{html}"), in_file, false);
    }

    fn tag(&mut self, tag: &str, file: Range<usize>, in_paragraph: bool) {
        let name =
            tag.trim_start_matches(['<', '/']).split(['>', '/', ' ', '\t', '\r', '\n']).next();
        let is_among = |names: &str| {
            names.split(' ').any(|it| name.is_some_and(|name| name.eq_ignore_ascii_case(it)))
        };
        if is_among("br") {
            self.push("\n", file, Spelling::Decoded);
        } else if is_among("code") && !tag.starts_with("</") {
            self.code_start = Some(self.open.text.len());
        } else if is_among("code") {
            self.code_start.take().into_iter().for_each(|start| self.open.join_as_code(start));
        } else if is_among(HTML_CODE) && !in_paragraph {
            // Within a paragraph, such a tag is more often spoken of than meant.
            self.end();
            self.in_code = !tag.starts_with("</");
        } else if is_among(HTML_BLOCKS) && !self.in_code {
            self.end();
        }
    }

    fn push(&mut self, text: &str, file: Range<usize>, spelling: Spelling) {
        if !self.in_code && file.start >= self.reached {
            self.reached = file.end;
            self.open.push(text, file, spelling);
        }
    }

    fn end(&mut self) {
        (self.in_code, self.code_start) = (false, None);
        if !self.open.text.is_empty() {
            self.done.push_back(std::mem::take(&mut self.open));
        }
    }
}

fn is_inline(tag: TagEnd) -> bool {
    use TagEnd::{Emphasis, Image, Link, Strikethrough, Strong};
    matches!(tag, Emphasis | Strong | Strikethrough | Link | Image)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn texts(file: &str) -> Vec<String> {
        let texts = blocks(file, 0).into_iter().map(|block| block.text.trim().to_owned());
        texts.filter(|text| !text.is_empty()).collect()
    }

    #[test]
    fn blocks_are_parted_and_only_their_prose_is_kept() {
        for (file, expected) in [
            ("# One\nTwo\nlines\n- a\n  - b\n1. [x] c", &["One", "Two lines", "a", "b", "c"][..]),
            ("| a | b |\n|---|---|\n| `c \\| d` | *e* |", &["a", "b", "c | d", "e"]),
            ("a\n```sh\ncode\n```\nb\n\n    code\n\n> [!NOTE]\n> c", &["a", "b", "c"]),
            ("[a](u \"t\") ![b](u) [c][r][^n] <xy:z>\n\n[r]: u\n[^n]: d", &["a b c xy:z", "d"]),
            ("**a**b \\* &amp; snake_case ~~c~~  \nd<br>e", &["ab * & snake_case c\nd\ne"]),
            ("---\ntitle: t\n---\na\n\n---\nb\n---\n", &["a", "b"]),
            ("<!-- no\n\nno -->\n<pre>\n<p>no\n</pre>\n\na <style><kbd>b</kbd>", &["a b"]),
            ("> <table><tr><td>a</td>\n> <td>b &lt; c</td></tr></table>", &["a", "b < c"]),
            ("<center>a</center><center>b</center>c<ul>d</ul>", &["a", "b", "c", "d"]),
        ] {
            for end in ["\n", "\r\n", "\r"] {
                let file = file.replace('\n', end);
                assert_eq!(texts(&file), expected, "{file:?}");
            }
        }
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn every_character_leads_back_into_the_file(
            file in r"(é|a|猫|[ \t\r\n*_`>|\\#!\[\]()-]|\n\n|&amp;|<p>|</?code>|<br>|<!--|-->|\n\|-\|\n|\[\^a\]:?){0,30}"
        ) {
            let mut reached = 0;
            for block in blocks(&file, 0) {
                let extent = block.extent().unwrap();
                prop_assert!(reached <= extent.start && file.get(extent.clone()).is_some());
                reached = extent.end;
                for (at, letter) in block.text.match_indices(['é', '猫']) {
                    prop_assert!(file[block.in_file(at..at + letter.len())].contains(letter));
                }
            }
        }
    }
}
