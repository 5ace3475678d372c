//! Documents and their sentences.

use std::ops::Range;
use std::path::PathBuf;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString};
use sprig_trainer::files::excerpt;
use sprig_trainer::{Document, Node, Tree, draw};

use crate::convert::{self, raise};
use crate::job::Job;
use crate::word::{Phrase, Word};

/// The most sentences of a document that draws itself in a notebook.
const DRAWN: usize = 50;

/// What `__reduce__` gives: a function, and its arguments.
pub type Reduced<'py, Arguments> = PyResult<(Bound<'py, PyAny>, Arguments)>;

/// A text and its sentences. It cannot be changed, and it pickles.
#[pyclass(frozen, module = "sprig")]
pub struct Doc {
    pub document: Document,
    /// Made once, as a loop may slice it for each word.
    text: PyOnceLock<Py<PyString>>,
}

impl From<Document> for Doc {
    fn from(document: Document) -> Self {
        Self { document, text: PyOnceLock::new() }
    }
}

#[pymethods]
impl Doc {
    /// Reads what `to_bytes` gave.
    #[staticmethod]
    fn from_bytes(data: &[u8]) -> PyResult<Self> {
        Document::from_bytes(data).map(Self::from).map_err(raise)
    }

    /// Reads trees from a string of CoNLL-U, CoNLL-X or Malt-TAB.
    #[staticmethod]
    fn from_conllu<'py>(text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyAny>> {
        let (py, text) = (text.py(), convert::text(text)?);
        let job = Job::start(0, |line| {
            Document::from_conllu(text, line).map(|document| line.give(Self::from(document)))
        })?;
        py.import("sprig._jobs")?.call_method1("result", (job,))
    }

    /// The text that offsets count in. For given words and treebanks, it is made from the words.
    #[getter]
    fn text(&self, py: Python<'_>) -> Py<PyString> {
        self.text.get_or_init(py, || PyString::new(py, self.document.text()).unbind()).clone_ref(py)
    }

    /// The sentences, each with its best tree.
    #[getter]
    fn sentences(this: &Bound<'_, Self>) -> Vec<Sentence> {
        let trees = this.get().document.trees().iter().enumerate();
        let best = trees.filter(|(_, tree)| tree.rank() <= Some(1));
        best.map(|(index, _)| Sentence { doc: this.clone().unbind(), index }).collect()
    }

    /// The words of all the sentences.
    #[getter]
    fn words(this: &Bound<'_, Self>) -> Vec<Word> {
        Self::sentences(this).iter().flat_map(|sentence| sentence.words(this.py())).collect()
    }

    /// The noun phrases of all the sentences.
    #[getter]
    fn noun_phrases(this: &Bound<'_, Self>) -> Vec<Phrase> {
        Self::sentences(this).iter().flat_map(|it| it.noun_phrases(this.py())).collect()
    }

    /// The fields of the JSON Lines or CSV record that it came from, or None.
    #[getter]
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.document.record().map(|it| py.import("json")?.call_method1("loads", (it,))).transpose()
    }

    /// The language of the model that parsed it, if that states one.
    #[getter]
    fn language(&self) -> Option<&str> {
        self.document.language()
    }

    /// The CoNLL-U that `trainer parse` prints for it.
    fn to_conllu(&self) -> String {
        self.document.to_conllu()
    }

    /// For each sentence, a dict for each word, as JSON, pandas and Arrow take them.
    fn to_dict<'py>(this: &Bound<'py, Self>) -> PyResult<Vec<Vec<Bound<'py, PyDict>>>> {
        Self::sentences(this).iter().map(|sentence| sentence.to_dict(this.py())).collect()
    }

    /// A picture of up to 1,000 sentences.
    fn to_svg(&self) -> PyResult<String> {
        draw(self.document.trees()).map_err(raise)
    }

    /// A spaCy Doc with the same text and trees, in `vocab` or a blank one. It needs spaCy.
    #[pyo3(signature = (vocab=None))]
    fn to_spacy<'py>(
        this: &Bound<'py, Self>,
        vocab: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("sprig_spacy")?.call_method1("convert", (this, vocab))
    }

    /// Bytes for `Doc.from_bytes`.
    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        self.document.to_bytes().map_err(raise)
    }

    fn _sentence(this: Py<Self>, index: usize) -> PyResult<Sentence> {
        match index < this.get().document.trees().len() {
            true => Ok(Sentence { doc: this, index }),
            false => Err(PyIndexError::new_err("the document has no such sentence")),
        }
    }

    fn _repr_svg_(&self) -> PyResult<Option<String>> {
        (1..=DRAWN).contains(&self.document.trees().len()).then(|| self.to_svg()).transpose()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<u8>,)> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes()?,)))
    }

    fn __len__(&self) -> usize {
        let best = self.document.trees().iter().filter(|tree| tree.rank() <= Some(1));
        best.map(|tree| tree.words().len()).sum()
    }

    fn __getitem__<'py>(
        this: &Bound<'py, Self>,
        index: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (sentences, mut starts) = (Self::sentences(this), vec![0]);
        for sentence in &sentences {
            starts.push(starts[starts.len() - 1] + sentence.__len__());
        }
        convert::indexed(index, starts[sentences.len()], |place| {
            let at = starts.partition_point(|&start| start <= place) - 1;
            Word { sentence: sentences[at].copy(this.py()), id: place - starts[at] + 1 }
        })
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::words(this).into_pyobject(this.py())?.call_method0("__iter__")
    }

    pub fn __eq__(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.document == other.document
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.text(py).bind(py).hash()
    }

    fn __str__(&self, py: Python<'_>) -> Py<PyString> {
        self.text(py)
    }

    fn __repr__(&self) -> String {
        format!("<Doc {}>", excerpt(self.document.text()))
    }
}

/// Its one result is the treebank's document.
#[pyfunction]
pub fn read_treebank(path: PathBuf) -> PyResult<Job> {
    Job::start(0, |line| Document::read(path, line).map(|document| line.give(Doc::from(document))))
}

/// A sentence with one tree. It keeps its Doc, also in a pickle.
#[pyclass(frozen, module = "sprig")]
pub struct Sentence {
    doc: Py<Doc>,
    /// Among the document's trees.
    index: usize,
}

impl Sentence {
    pub fn tree(&self) -> &Tree {
        &self.doc.get().document.trees()[self.index]
    }

    pub fn copy(&self, py: Python<'_>) -> Self {
        Self { doc: self.doc.clone_ref(py), index: self.index }
    }

    pub fn wrap(&self, py: Python<'_>, word: Node) -> Word {
        Word { sentence: self.copy(py), id: word.id() }
    }

    /// The characters of the document that these words cover.
    pub fn characters(&self, ids: &Range<usize>) -> Range<usize> {
        let of = |id| self.tree().word(id).map_or(0..0, Node::characters);
        of(ids.start).start..of(ids.end - 1).end
    }

    fn ids(&self) -> Range<usize> {
        1..self.tree().words().len() + 1
    }
}

#[pymethods]
impl Sentence {
    /// The document that it is in.
    #[getter]
    pub fn doc(&self, py: Python<'_>) -> Py<Doc> {
        self.doc.clone_ref(py)
    }

    /// Its text. From Markdown, that is without the markup.
    #[getter]
    fn text(&self) -> &str {
        self.tree().text()
    }

    /// Where it starts in `doc.text`.
    #[getter]
    fn start(&self) -> usize {
        self.characters(&self.ids()).start
    }

    /// Where it ends in `doc.text`.
    #[getter]
    fn end(&self) -> usize {
        self.characters(&self.ids()).end
    }

    /// The line on which it starts in its file or text, counted from 1.
    #[getter]
    fn line(&self) -> usize {
        self.tree().line()
    }

    /// Its words.
    #[getter]
    fn words(&self, py: Python<'_>) -> Vec<Word> {
        self.tree().words().map(|word| self.wrap(py, word)).collect()
    }

    /// The first word that has no head.
    #[getter]
    fn root(&self, py: Python<'_>) -> Option<Word> {
        let words = self.tree().words().filter(|word| word.head().is_none());
        // A treebank may leave heads out, and mark its root all the same.
        words.min_by_key(|word| word.head_id().is_none()).map(|word| self.wrap(py, word))
    }

    /// Each noun, name and pronoun with its modifiers, as spaCy's `noun_chunks`.
    #[getter]
    fn noun_phrases(&self, py: Python<'_>) -> Vec<Phrase> {
        let wrap = |it: sprig_core::Phrase| Phrase {
            root: Word { sentence: self.copy(py), id: it.head },
            ids: it.ids,
        };
        self.tree().noun_phrases().map(wrap).collect()
    }

    /// The comments of its CoNLL-U, such as `sent_id`.
    #[getter]
    fn comments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        pyo3::types::IntoPyDict::into_py_dict(self.tree().comments(), py)
    }

    /// With `confidence=True`, the probability that every head and relation is right.
    #[getter]
    fn confidence(&self) -> Option<f32> {
        self.tree().confidence()
    }

    /// With `best`, its place among the sentence's trees, counted from 1.
    #[getter]
    fn rank(&self) -> Option<usize> {
        self.tree().rank()
    }

    /// With `best`, the probability of its heads.
    #[getter]
    fn probability(&self) -> Option<f32> {
        self.tree().probability()
    }

    /// All the trees that `best` gave these words, from the likeliest down, with this one.
    #[getter]
    fn alternatives(&self, py: Python<'_>) -> Vec<Self> {
        let first = (self.index + 1).saturating_sub(self.rank().unwrap_or(1).max(1));
        let later = self.doc.get().document.trees()[first + 1..].iter();
        let last = first + later.take_while(|tree| tree.rank() > Some(1)).count();
        (first..=last).map(|index| Self { index, ..self.copy(py) }).collect()
    }

    /// Its CoNLL-U.
    fn to_conllu(&self) -> String {
        self.tree().to_conllu()
    }

    /// A dict for each word.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        self.words(py).iter().map(|word| word.to_dict(py)).collect()
    }

    /// A picture of its tree.
    fn to_svg(&self) -> PyResult<String> {
        draw(std::slice::from_ref(self.tree())).map_err(raise)
    }

    /// The words with ids from `first` to `last`, as a phrase that is built on `root`.
    fn _phrase(&self, py: Python<'_>, root: usize, first: usize, last: usize) -> PyResult<Phrase> {
        self._word(py, first).and(self._word(py, last))?;
        Ok(Phrase { root: self._word(py, root)?, ids: first..last + 1 })
    }

    fn _word(&self, py: Python<'_>, id: usize) -> PyResult<Word> {
        let word = self.tree().word(id).map(|word| self.wrap(py, word));
        word.ok_or_else(|| PyIndexError::new_err("the sentence has no such word"))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.to_svg()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Py<Doc>, usize)> {
        Ok((py.get_type::<Doc>().getattr("_sentence")?, (self.doc(py), self.index)))
    }

    fn __len__(&self) -> usize {
        self.ids().len()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let word = |place| Word { sentence: self.copy(index.py()), id: place + 1 };
        convert::indexed(index, self.__len__(), word)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.words(py).into_pyobject(py)?.call_method0("__iter__")
    }

    pub fn __eq__(&self, other: &Self) -> bool {
        self.index == other.index && self.doc.get().__eq__(other.doc.get())
    }

    pub fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        Ok(self.doc.get().__hash__(py)?.wrapping_add(self.index as isize))
    }

    fn __str__(&self) -> &str {
        self.text()
    }

    fn __repr__(&self) -> String {
        format!("<Sentence {}>", excerpt(self.text()))
    }
}
