//! Pre-trained word vectors: word2vec's text and binary formats, and GloVe's.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::files::{self, INVALID_BYTES, LINE_LIMIT, LONG_LINE, TextReader, excerpt};

/// The most bytes in a word of a binary file.
const WORD_LIMIT: u64 = 64 << 10;
/// The bytes that are looked at to tell binary from text.
const OPENING: u64 = 128 << 10;
/// How fastText's own models start, the `.bin` and the `.ftz`.
const FASTTEXT: [u8; 4] = 793_712_314_u32.to_le_bytes();

/// A word and its vector.
pub type Entry = (String, Vec<f32>);

/// What a file gave.
#[derive(Debug, Default)]
pub struct Vectors {
    pub entries: Vec<Entry>,
    /// The words that are not valid text. word2vec cuts long ones in the middle of a character.
    pub skipped: usize,
}

/// Streams a file of vectors that are `width` wide, and keeps those of the `wanted` words.
///
/// They come in the file's order. Of a word's several vectors, the first is kept.
pub fn read(
    path: impl AsRef<Path>,
    width: usize,
    wanted: impl FnMut(&str) -> bool,
) -> Result<Vectors> {
    let path = path.as_ref();
    read_from(&path.display().to_string(), files::open_unpacked(path)?, width, wanted)
}

/// As [`read`], from a source that errors call `name`.
pub fn read_from(
    name: &str,
    mut source: impl Read + Send + 'static,
    width: usize,
    mut wanted: impl FnMut(&str) -> bool,
) -> Result<Vectors> {
    let mut opening = Vec::new();
    let read = source.by_ref().take(OPENING).read_to_end(&mut opening);
    read.with_context(|| format!("cannot read {name}"))?;
    ensure!(
        !opening.starts_with(&FASTTEXT),
        "{name} is a fastText model: give the .vec file that goes with it, which holds its vectors"
    );
    let header = binary_header(&opening);
    let source = Cursor::new(opening).chain(source);
    let mut kept = HashSet::new();
    let keep = |word: &str| wanted(word) && kept.insert(word.to_owned());
    match header {
        Some(header) => read_binary(BufReader::new(source), header, width, keep)
            .with_context(|| name.to_owned()),
        None => read_text(TextReader::new(name, source), width, keep),
    }
}

/// The first line of word2vec's formats.
#[derive(Clone, Copy)]
struct Header {
    count: usize,
    width: usize,
}

impl Header {
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split_ascii_whitespace();
        let (count, width) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        fields.next().is_none().then_some(Self { count, width })
    }
}

/// The header, if what follows the first word is raw floats and not their digits.
fn binary_header(opening: &[u8]) -> Option<Header> {
    let (line, rest) = opening.split_at(memchr::memchr(b'\n', opening)?);
    let header = Header::parse(str::from_utf8(line).ok()?)?;
    let vector = &rest[memchr::memchr(b' ', rest)?..];
    let line = String::from_utf8_lossy(vector.split(|&byte| byte == b'\n').next()?);
    let numbers = line.split_ascii_whitespace().filter(|field| field.parse::<f32>().is_ok());
    let window = &vector[..vector.len().min(header.width.saturating_mul(4).saturating_add(1))];
    let raw = str::from_utf8(window).is_err_and(|error| error.error_len().is_some())
        || window.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    (raw && numbers.count() != header.width).then_some(header)
}

fn check_width(found: usize, width: usize) -> Result<()> {
    ensure!(
        found == width,
        "the vectors are {found} wide, and the model's are {width} wide: \
         use `--set embedding={found}`, or give vectors of width {width}"
    );
    Ok(())
}

fn read_binary(
    mut source: impl BufRead,
    header: Header,
    width: usize,
    mut keep: impl FnMut(&str) -> bool,
) -> Result<Vectors> {
    check_width(header.width, width)?;
    source.skip_until(b'\n')?;
    let (mut vectors, mut word, mut bytes) = (Vectors::default(), Vec::new(), vec![0; width * 4]);
    for number in 1..=header.count {
        word.clear();
        source.by_ref().take(WORD_LIMIT).read_until(b' ', &mut word)?;
        ensure!(
            word.len() < WORD_LIMIT as usize,
            "word {number} is past the limit of {} KiB: the file is damaged, so copy it again",
            WORD_LIMIT >> 10
        );
        source.read_exact(&mut bytes).with_context(|| {
            format!("it ends in vector {number} of {}, so copy it again", header.count)
        })?;
        let Ok(word) = str::from_utf8(word.trim_ascii()) else {
            vectors.skipped += 1;
            continue;
        };
        if keep(word) {
            let values = bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value));
            let values: Vec<f32> = values.collect();
            ensure!(
                values.iter().all(|value| value.is_finite()),
                "vector {number}, of {}, is not finite: make the file again",
                excerpt(word)
            );
            vectors.entries.push((word.to_owned(), values));
        }
    }
    Ok(vectors)
}

fn read_text(
    mut text: TextReader,
    width: usize,
    mut keep: impl FnMut(&str) -> bool,
) -> Result<Vectors> {
    let name = text.name().to_owned();
    text.mark_invalid_bytes();
    let (mut vectors, mut header, mut count) = (Vectors::default(), None, 0);
    let mut keep = |word: &str| {
        let is_cut = word.contains(INVALID_BYTES);
        vectors.skipped += usize::from(is_cut);
        !is_cut && keep(word)
    };
    while let Some((number, line)) = text.next_line()? {
        let place = || format!("{name}:{number}");
        let limit = LINE_LIMIT >> 20;
        ensure!(
            line != LONG_LINE,
            "{}: the line is past the limit of {limit} MiB: put each word on its own",
            place()
        );
        let first = count == 0 && header.is_none();
        if line.trim().is_empty() {
            continue;
        } else if first && let Some(found) = Header::parse(line) {
            check_width(found.width, width).with_context(place)?;
            header = Some(found);
        } else {
            vectors.entries.extend(read_line(line, first, width, &mut keep).with_context(place)?);
            count += 1;
        }
    }
    ensure!(count > 0, "{name} holds no vectors: give a word2vec or GloVe file");
    if let Some(Header { count: promised, .. }) = header {
        ensure!(
            count >= promised,
            "{name} has {count} vectors, and its first line says {promised}: \
             copy it again, or correct that line"
        );
    }
    Ok(vectors)
}

fn read_line(
    line: &str,
    shows_width: bool,
    width: usize,
    keep: &mut impl FnMut(&str) -> bool,
) -> Result<Option<Entry>> {
    let fields: Vec<&str> = line.split_ascii_whitespace().collect();
    // A few of GloVe's words have spaces in them, as ". . ." does.
    let (word, numbers) = fields.split_at(fields.len().saturating_sub(width).max(1));
    let surplus = word[1..].iter().rev().take_while(|field| field.parse::<f32>().is_ok()).count();
    let parse = |field: &&str| {
        let value = field.parse().ok().filter(|value: &f32| value.is_finite());
        value.ok_or_else(|| anyhow!("{} is not a number such as -0.25: correct it", excerpt(field)))
    };
    let found = numbers.len() + surplus;
    if shows_width {
        ensure!(found > 0, "{} is not a word and its numbers, split by spaces", excerpt(line));
        numbers.iter().try_for_each(|field| parse(field).map(drop))?;
        check_width(found, width)?;
    } else if found != width {
        bail!("the vector is {found} wide, and the others are {width} wide: correct or remove it");
    }
    let word = word.join(" ");
    if !keep(&word) {
        return Ok(None);
    }
    Ok(Some((word, numbers.iter().map(parse).collect::<Result<_>>()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GLOVE: &str = "the 0.5 -1 2e-1\n. . . 1 2 3\nčaj 0 0.25 4\nthe 9 9 9\n";

    fn read(bytes: impl Into<Vec<u8>>, width: usize) -> Result<Vec<Entry>, String> {
        read_from("file", Cursor::new(bytes.into()), width, |word| !word.starts_with('.'))
            .map(|vectors| vectors.entries)
            .map_err(|error| format!("{error:#}"))
    }

    fn binary(separator: &str) -> Vec<u8> {
        let mut bytes = Vec::from("3 3\n");
        for (word, values) in [("the", [0.5, -1., 0.2]), (".", [1.; 3]), ("čaj", [0., 0.25, 4.])] {
            bytes.extend(word.bytes().chain([b' ']));
            bytes.extend(values.into_iter().flat_map(f32::to_le_bytes).chain(separator.bytes()));
        }
        bytes
    }

    #[test]
    fn every_format_gives_the_wanted_vectors() {
        let expected = [("the".into(), vec![0.5, -1., 0.2]), ("čaj".into(), vec![0., 0.25, 4.])];
        let word2vec = format!("4 3\n{}", GLOVE.replace('\n', " \r\n"));
        let utf16 =
            format!("\u{feff}{word2vec}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [GLOVE.into(), word2vec.into(), utf16, binary("\n"), binary("")] {
            assert_eq!(read(bytes.clone(), 3).unwrap(), expected);
            for width in [2, 50] {
                let error = read(bytes.clone(), width).unwrap_err();
                assert!(error.contains(&format!("3 wide, and the model's are {width}")), "{error}");
            }
        }
    }

    #[test]
    fn a_word_that_is_cut_within_a_character_is_skipped_and_counted() {
        let cut = |bytes: Vec<u8>, at: usize| [&bytes[..at], b"caf\xc3", &bytes[at + 3..]].concat();
        let word2vec = format!("4 3\n{GLOVE}").into();
        for bytes in [cut(GLOVE.into(), 0), cut(word2vec, 4), cut(binary("\n"), 4)] {
            let vectors = read_from("file", Cursor::new(bytes), 3, |it| it.len() > 3).unwrap();
            assert_eq!(vectors.skipped, 1);
            assert_eq!(vectors.entries.last().unwrap(), &("čaj".into(), vec![0., 0.25, 4.]));
            assert!(vectors.entries.iter().all(|(word, _)| !word.starts_with("caf")));
        }
    }

    #[test]
    fn damaged_files_are_refused_with_the_place() {
        for (bytes, message) in [
            (GLOVE.replace(" 0.25", "").into(), "file:3: the vector is 2 wide"),
            (GLOVE.replace(" 0.25", " 1 2").into(), "file:3: the vector is 4 wide"),
            (GLOVE.replace("0.25", "NaN").into(), "file:3: \"NaN\" is not a number"),
            (format!("4 3\n{}", GLOVE.replace("0.5", "0,5")).into(), "file:2: \"0,5\" is not"),
            (format!("5 3\n{GLOVE}").into(), "file has 4 vectors, and its first line says 5"),
            (binary("")[..40].to_vec(), "file: it ends in vector 3 of 3"),
            (b"\xba\x16\x4f\x2f\x0c\0\0\0".into(), "file is a fastText model: give the .vec"),
            (Vec::new(), "file holds no vectors"),
        ] {
            let error = read(bytes, 3).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
