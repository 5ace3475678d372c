//! Sections to a model file, and back.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sprig_core::format::Encoding;
use sprig_core::format::container::{ALIGNMENT, Entry, FORMAT_VERSION, Header, MAGIC, checksum};
use sprig_core::scorer::sections::compact::MORPHOLOGY;
use sprig_core::{Columns, Model};

/// What a model says about itself.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    pub name: String,
    pub version: String,
    pub licence: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub kind: String,
    /// An [`Encoding`], unless the section comes from a later release.
    pub encoding: u8,
    pub required: bool,
    pub bytes: Vec<u8>,
}

impl Section {
    /// A required section.
    pub fn new(kind: &str, encoding: Encoding, bytes: Vec<u8>) -> Self {
        Self { kind: kind.to_owned(), encoding: encoding as u8, required: true, bytes }
    }

    /// The same, as a section that a reader may skip.
    #[must_use]
    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }
}

pub(super) fn pad(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
}

/// Makes a model file.
pub fn assemble<'a>(
    identity: &Identity,
    sections: impl IntoIterator<Item = &'a Section>,
) -> Result<Vec<u8>> {
    let field = |size: usize| u32::try_from(size).context("the model is larger than 4 GiB");
    let (mut entries, mut body, mut count) = (Vec::new(), Vec::new(), 0);
    for Section { kind, encoding, required, bytes } in sections {
        let (offset, length) = (field(body.len())?, field(bytes.len())?);
        let entry = Entry { kind, encoding: *encoding, offset, length, required: *required };
        entries = postcard::to_extend(&entry, entries)?;
        body.extend_from_slice(bytes);
        pad(&mut body);
        count += 1;
    }
    let Identity { name, version, licence } = identity;
    let sections = u8::try_from(count).context("the model has more than 255 sections")?;
    let mut directory = postcard::to_stdvec(&Header { name, version, licence, sections })?;
    directory.extend(entries);
    pad(&mut directory);

    let length = field(ALIGNMENT + directory.len() + body.len() + size_of::<u32>())?;
    let preamble = [FORMAT_VERSION, length, field(directory.len())?].map(u32::to_le_bytes);
    let mut file = [&MAGIC, preamble.as_flattened(), &directory, &body].concat();
    file.extend(checksum(&file).to_le_bytes());
    Ok(file)
}

/// What [`assemble`] made a model from.
pub fn disassemble(model: &Model) -> (Identity, Vec<Section>) {
    let identity = Identity {
        name: model.name().to_owned(),
        version: model.version().to_owned(),
        licence: model.licence().to_owned(),
    };
    let sections = model.container().sections().map(|(entry, bytes)| Section {
        kind: entry.kind.to_owned(),
        encoding: entry.encoding,
        required: entry.required,
        bytes: bytes.to_vec(),
    });
    (identity, sections.collect())
}

/// The model file without these columns. The head behind them goes with the last.
pub fn without(model: &Model, columns: Columns) -> Result<Vec<u8>> {
    let (identity, mut sections) = disassemble(model);
    let is_among =
        |columns: Columns, section: &Section| columns.iter().any(|it| it.feature() == section.kind);
    sections.retain(|section| !is_among(columns, section));
    if !sections.iter().any(|section| is_among(Columns::ALL, section)) {
        sections.retain(|section| section.kind != MORPHOLOGY);
    }
    assemble(&identity, &sections)
}
