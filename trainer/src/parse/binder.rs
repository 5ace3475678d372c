//! Pages of values to documents.

use anyhow::Result;
use sprig_core::Model;

use super::output::{Opening, Page, Value};
use crate::Document;
use crate::files::Place;

/// Each method that takes a page also takes the number of sentences before it.
pub struct Binder<'a> {
    language: Option<&'a str>,
    open: Option<Document>,
    /// Where the open document's text starts, by the count of its trees' offsets.
    start: Place,
    /// What its first sentence's CoNLL-U starts with.
    comments: String,
}

impl<'a> Binder<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        Self {
            language: model.language(),
            open: None,
            start: Place::START,
            comments: String::new(),
        }
    }

    /// Adds all of a page to the open document.
    pub fn add(&mut self, page: &mut Page, before: usize) -> Result<()> {
        page.values.drain(..).try_for_each(|value| self.add_tree(value, before))
    }

    /// Starts a document at each opening and each given sentence, and gives those that have ended.
    pub fn part(&mut self, page: &mut Page, before: usize) -> Result<Vec<Document>> {
        let mut ended = Vec::new();
        for value in page.values.drain(..) {
            match value {
                Value::Opening(Opening { text, place, record }) => {
                    ended.extend(self.close());
                    let (record, comments) = record.map(|it| (it.json, it.comments)).unzip();
                    (self.start, self.comments) = (place, comments.unwrap_or_default());
                    self.open = Some(Document { text, record, ..self.take() });
                }
                Value::Given(ref given) if given.tree.rank <= Some(1) => {
                    ended.extend(self.close());
                    self.add_tree(value, before)?;
                }
                _ => self.add_tree(value, before)?,
            }
        }
        Ok(ended)
    }

    fn add_tree(&mut self, value: Value, before: usize) -> Result<()> {
        let mut document = self.take();
        match value {
            Value::Opening(_) => {}
            Value::Given(given) => document.append(given.settle(before)?),
            Value::Found(found) => {
                let mut tree = found.settle(before)?;
                tree.shift(-(self.start.byte as isize), -(self.start.character as isize));
                tree.comments.insert_str(0, &std::mem::take(&mut self.comments));
                document.trees.push(tree);
            }
        }
        self.open = Some(document);
        Ok(())
    }

    pub fn close(&mut self) -> Option<Document> {
        self.open.take()
    }

    /// The open document, or else an empty one.
    pub fn take(&mut self) -> Document {
        let empty = || Document { language: self.language.map(Into::into), ..Document::default() };
        self.open.take().unwrap_or_else(empty)
    }
}
