//! A model, and its export.

use std::path::PathBuf;

use pyo3::prelude::*;
use sprig_core::MAX_WORDS;
use sprig_trainer::OwnedModel;
use sprig_trainer::export::budget::Bytes;

use crate::convert::{self, exception, raise};
use crate::job::Job;

#[pyclass(frozen, module = "sprig._native")]
pub struct Model(pub OwnedModel);

#[pymethods]
impl Model {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| OwnedModel::load(path)).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn from_bytes(data: &[u8]) -> PyResult<Self> {
        OwnedModel::from_bytes(data.into()).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn is_shipped(name: &str) -> bool {
        sprig_trainer::models::is_shipped(name)
    }

    fn to_bytes(&self) -> &[u8] {
        self.0.model().as_bytes()
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.model().name()
    }

    #[getter]
    fn language(&self) -> Option<&str> {
        self.0.model().language()
    }

    #[getter]
    fn licence(&self) -> &str {
        self.0.model().licence()
    }

    #[getter]
    fn is_float(&self) -> bool {
        self.0.model().is_float()
    }

    #[getter]
    fn tags(&self) -> Vec<&str> {
        self.0.model().tags().collect()
    }

    #[getter]
    fn relations(&self) -> Vec<&str> {
        self.0.model().relations().collect()
    }

    #[getter]
    fn columns(&self) -> Vec<&str> {
        self.0.model().columns().iter().map(|column| column.feature()).collect()
    }

    fn save(&self, path: PathBuf, format: &str) -> PyResult<()> {
        let is_c = convert::choice("format", format, &[("model", false), ("c", true)])?;
        if is_c { self.0.save_as_c(path) } else { self.0.save(path) }.map_err(raise)
    }

    fn export(&self, py: Python<'_>, options: &Export) -> PyResult<Self> {
        py.detach(|| self.0.export(&options.0)).map(Self).map_err(raise)
    }

    fn calibrate(&self, treebank: PathBuf) -> PyResult<Job> {
        let model = self.0.clone();
        Job::start(0, move |line| model.calibrate(treebank, line).map(|it| line.give(Self(it))))
    }
}

#[pyclass(frozen, module = "sprig._native")]
pub struct Export(pub sprig_trainer::Export);

#[pymethods]
impl Export {
    #[new]
    #[pyo3(signature = (
        *, quantize=false, embedding_bits=None, without=None, flash=None, ram=None, max_words=None
    ))]
    fn new(
        quantize: bool,
        embedding_bits: Option<u8>,
        without: Option<&Bound<'_, PyAny>>,
        flash: Option<&Bound<'_, PyAny>>,
        ram: Option<&Bound<'_, PyAny>>,
        max_words: Option<i64>,
    ) -> PyResult<Self> {
        let mut export = sprig_trainer::Export::default();
        (export.quantize, export.embedding_bits) = (quantize, embedding_bits);
        (export.without, export.flash, export.ram) =
            (convert::columns(without)?, size(flash)?, size(ram)?);
        export.max_words = convert::count("max_words", max_words, MAX_WORDS)?.map(|it| it as u16);
        Ok(Self(export))
    }
}

/// A number of bytes, or a string such as `160K`.
pub fn size(size: Option<&Bound<'_, PyAny>>) -> PyResult<Option<usize>> {
    let Some(size) = size else { return Ok(None) };
    let bytes = size.str()?.to_str()?.parse::<Bytes>();
    bytes.map(|bytes| Some(bytes.0)).map_err(|cause| exception("SettingsError", cause))
}
