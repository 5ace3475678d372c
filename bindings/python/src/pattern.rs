//! Patterns.

use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::convert::{self, raise};
use crate::doc::{Doc, Sentence};
use crate::word::Word;

#[pyclass(frozen, module = "sprig._native")]
pub struct Pattern(sprig_trainer::Pattern);

#[pymethods]
impl Pattern {
    #[new]
    fn new(source: &Bound<'_, PyString>) -> PyResult<Self> {
        sprig_trainer::Pattern::new(&convert::text(source)?).map(Self).map_err(raise)
    }

    #[getter]
    fn names(&self) -> Vec<String> {
        self.0.names().to_vec()
    }

    /// For each match, the first node's word and each name's.
    fn find(
        &self,
        py: Python<'_>,
        sentence: &Sentence,
    ) -> PyResult<Vec<(Word, Vec<Option<Word>>)>> {
        let (tree, wrap) = (sentence.tree(), |word| sentence.wrap(py, word));
        let matches = self.0.find(tree).map_err(raise)?;
        let each = matches.iter(tree);
        Ok(each.map(|it| (wrap(it.word()), it.named().map(|it| it.map(wrap)).collect())).collect())
    }

    /// What it reads and no word of the document has.
    fn lacking(&self, doc: &Doc) -> Vec<String> {
        self.0.lacking(doc.document.trees().iter())
    }
}
