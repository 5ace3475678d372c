//! Words and phrases.

use std::iter::successors;
use std::ops::Range;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use sprig_core::Syntax;
use sprig_trainer::Node;
use sprig_trainer::files::excerpt;

use crate::convert;
use crate::doc::{Doc, Reduced, Sentence};

/// A node of a tree. What the model or the treebank does not give is None.
///
/// Compare words with `==`: each access makes a new object.
#[pyclass(frozen, module = "sprig")]
pub struct Word {
    pub sentence: Sentence,
    /// Its place in the sentence, counted from 1.
    #[pyo3(get)]
    pub id: usize,
}

impl Word {
    fn node(&self) -> Node<'_> {
        self.sentence.tree().word(self.id).expect("a word is made only from its node")
    }

    fn wrap<'a>(&self, py: Python<'_>, words: impl Iterator<Item = Node<'a>>) -> Vec<Self> {
        words.map(|word| self.sentence.wrap(py, word)).collect()
    }
}

fn pairs<'py>(py: Python<'py>, cell: Option<&str>) -> PyResult<Bound<'py, PyDict>> {
    let items = cell.into_iter().flat_map(|cell| cell.split('|'));
    items.map(|item| item.split_once('=').unwrap_or((item, ""))).into_py_dict(py)
}

#[pymethods]
impl Word {
    /// As it was written, or as a contraction expands: Portuguese "do" is "de" and "o".
    #[getter]
    fn form(&self) -> &str {
        self.node().form()
    }

    /// The form, under the name that spaCy and Stanza give it.
    #[getter]
    fn text(&self) -> &str {
        self.form()
    }

    /// Its dictionary form.
    #[getter]
    fn lemma(&self) -> Option<&str> {
        self.node().lemma()
    }

    /// Its universal part of speech, such as "VERB".
    #[getter]
    fn upos(&self) -> Option<&str> {
        self.node().upos()
    }

    /// The treebank's own tag, such as "VBD".
    #[getter]
    fn xpos(&self) -> Option<&str> {
        self.node().xpos()
    }

    /// Its morphology, such as {"Mood": "Ind", "Tense": "Past"}.
    #[getter]
    fn features<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        pairs(py, self.node().features())
    }

    /// Its relation to its head, such as "nsubj" or "root".
    #[getter]
    fn relation(&self) -> Option<&str> {
        self.node().relation()
    }

    /// The last column of its CoNLL-U, such as {"SpaceAfter": "No"}.
    #[getter]
    fn misc<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        pairs(py, self.node().misc())
    }

    /// The word that it depends on. The root's is None.
    #[getter]
    fn head(&self, py: Python<'_>) -> Option<Self> {
        self.node().head().map(|head| self.sentence.wrap(py, head))
    }

    /// The words that depend on it, in order.
    #[getter]
    fn children(&self, py: Python<'_>) -> Vec<Self> {
        self.wrap(py, self.node().children())
    }

    /// It and all the words below it, in order.
    #[getter]
    fn subtree(&self, py: Python<'_>) -> Vec<Self> {
        self.wrap(py, self.node().subtree())
    }

    /// The words above it, from its head to the root.
    #[getter]
    fn ancestors(&self, py: Python<'_>) -> Vec<Self> {
        self.wrap(py, self.node().ancestors())
    }

    /// The stretch from the first word of its subtree to the last.
    #[getter]
    fn phrase(&self, py: Python<'_>) -> Phrase {
        Phrase { root: self.sentence.wrap(py, self.node()), ids: self.node().phrase() }
    }

    /// Where it starts in `doc.text`. A word that its token does not spell has the token's offsets.
    #[getter]
    fn start(&self) -> usize {
        self.node().characters().start
    }

    /// Where it ends in `doc.text`.
    #[getter]
    fn end(&self) -> usize {
        self.node().characters().end
    }

    /// With `confidence=True`, the probability that its head and relation are right.
    #[getter]
    fn confidence(&self) -> Option<f32> {
        self.node().confidence()
    }

    /// The sentence that it is in.
    #[getter]
    fn sentence(&self, py: Python<'_>) -> Sentence {
        self.sentence.copy(py)
    }

    /// The document that it is in.
    #[getter]
    fn doc(&self, py: Python<'_>) -> Py<Doc> {
        self.sentence.doc(py)
    }

    /// Its columns and offsets. As in CoNLL-U, `head` is an id or 0, and `features` a string.
    pub fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (word, dict) = (self.node(), PyDict::new(py));
        dict.set_item(intern!(py, "id"), self.id)?;
        dict.set_item(intern!(py, "form"), word.form())?;
        dict.set_item(intern!(py, "lemma"), word.lemma())?;
        dict.set_item(intern!(py, "upos"), word.upos())?;
        dict.set_item(intern!(py, "xpos"), word.xpos())?;
        dict.set_item(intern!(py, "features"), word.features())?;
        dict.set_item(intern!(py, "head"), word.head_id())?;
        dict.set_item(intern!(py, "relation"), word.relation())?;
        dict.set_item(intern!(py, "start"), self.start())?;
        dict.set_item(intern!(py, "end"), self.end())?;
        word.confidence().map(|it| dict.set_item(intern!(py, "confidence"), it)).transpose()?;
        Ok(dict)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Sentence, usize)> {
        Ok((py.get_type::<Sentence>().getattr("_word")?, (self.sentence(py), self.id)))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.id == other.id && self.sentence.__eq__(&other.sentence)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        Ok(self.sentence.__hash__(py)?.wrapping_mul(1031).wrapping_add(self.id as isize))
    }

    fn __str__(&self) -> &str {
        self.form()
    }

    fn __repr__(&self) -> String {
        let [upos, relation] = [self.upos(), self.relation()].map(|it| it.unwrap_or("_"));
        format!("<Word {} {} {upos} {relation}>", self.id, excerpt(self.form()))
    }
}

/// Neighbouring words that belong to one of them.
#[pyclass(frozen, module = "sprig")]
pub struct Phrase {
    pub root: Word,
    pub ids: Range<usize>,
}

impl Phrase {
    fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.ids.clone().filter_map(|id| self.root.sentence.tree().word(id))
    }
}

#[pymethods]
impl Phrase {
    /// The word that it is built on.
    #[getter]
    fn root(&self, py: Python<'_>) -> Word {
        self.root.sentence.wrap(py, self.root.node())
    }

    /// Its words.
    #[getter]
    fn words(&self, py: Python<'_>) -> Vec<Word> {
        self.root.wrap(py, self.nodes())
    }

    /// Its text.
    #[getter]
    fn text(&self) -> &str {
        let ends = self.nodes().next().zip(self.nodes().next_back());
        ends.map_or("", |(first, last)| first.text_through(last))
    }

    /// Where it starts in `doc.text`.
    #[getter]
    fn start(&self) -> usize {
        self.root.sentence.characters(&self.ids).start
    }

    /// Where it ends in `doc.text`.
    #[getter]
    fn end(&self) -> usize {
        self.root.sentence.characters(&self.ids).end
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Sentence, usize, usize, usize)> {
        let arguments = (self.root.sentence(py), self.root.id, self.ids.start, self.ids.end - 1);
        Ok((py.get_type::<Sentence>().getattr("_phrase")?, arguments))
    }

    fn __len__(&self) -> usize {
        self.ids.len()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let sentence = &self.root.sentence;
        let word = |place| Word { sentence: sentence.copy(index.py()), id: self.ids.start + place };
        convert::indexed(index, self.ids.len(), word)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.words(py).into_pyobject(py)?.call_method0("__iter__")
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.ids == other.ids && self.root.__eq__(&other.root)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.root.__hash__(py)
    }

    fn __str__(&self) -> &str {
        self.text()
    }

    fn __repr__(&self) -> String {
        format!("<Phrase {}>", excerpt(self.text()))
    }
}

/// A sentence that another library holds: each word's head, tag and relation.
struct Foreign(Vec<(usize, String, String)>);

impl Syntax for Foreign {
    fn word_count(&self) -> usize {
        self.0.len()
    }

    fn head_of(&self, id: usize) -> usize {
        self.0[id - 1].0
    }

    fn tag_of(&self, id: usize) -> &str {
        &self.0[id - 1].1
    }

    fn relation_of(&self, id: usize) -> &str {
        &self.0[id - 1].2
    }

    fn span_of(&self, id: usize) -> Range<usize> {
        id - 1..id
    }
}

/// The noun phrases of such a sentence, as slices of its words.
#[pyfunction]
pub fn noun_phrases(words: Vec<(usize, String, String)>) -> Vec<(usize, usize)> {
    let sentence = Foreign(words);
    let next = |after| sprig_core::Phrase::next_noun(&sentence, after);
    successors(next(0), |last| next(last.span.end)).map(|it| (it.span.start, it.span.end)).collect()
}
