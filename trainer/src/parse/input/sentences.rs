//! A treebank as input.

use anyhow::Result;

use super::paragraph::has_paragraph;
use super::unit::{Source, Unit};
use crate::files::TextReader;
use crate::treebank::Reader;

impl Source for Reader {
    fn text(&self) -> &TextReader {
        self.text()
    }

    fn has_unit(&self) -> bool {
        has_paragraph(self.text())
    }

    fn next_unit(&mut self) -> Result<Option<Unit>> {
        Ok(self.next_with_fault()?.map(|(sentence, fault)| Unit::Sentence(sentence, fault)))
    }
}
