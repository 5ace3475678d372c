//! Files in which each line stands alone.

use anyhow::Result;

use super::unit::{Source, Unit, has_line};
use crate::files::TextReader;
use crate::parse::passage::{Content, Passage};
use crate::parse::tokens::is_space;

pub struct Lines {
    pub text: TextReader,
    pub content: Content,
}

impl Source for Lines {
    fn text(&self) -> &TextReader {
        &self.text
    }

    fn has_unit(&self) -> bool {
        has_line(&self.text)
    }

    fn next_unit(&mut self) -> Result<Option<Unit>> {
        while let Some((_, line)) = self.text.next_line()? {
            if !line.chars().all(is_space) {
                let passage = Passage::new(line.to_owned(), self.text.taken_from(), self.content);
                return Ok(Some(Unit::Passage(passage)));
            }
        }
        Ok(None)
    }
}
