//! From the answers for a masked text to those for its prose.

use anyhow::Result;
use sprig_core::Column;

use super::engine::{Answers, Engine, Refusal, Word};
use super::prose::Prose;
use super::tokens::{Answer, Token, parse_tokens, pieces};

/// Puts the code back into an answer for the masked text from `offset` on. Where the tokenizer
/// has joined a stand-in to its neighbour, the sentence is parsed again with the two apart.
pub fn unmask(
    prose: &Prose,
    offset: usize,
    mut answer: Answer,
    engine: &mut impl Engine,
    each: &mut impl FnMut(Answer) -> Result<()>,
) -> Result<()> {
    let words = answer.as_mut().map_or(&mut [][..], |parsed| &mut parsed.words);
    words.iter_mut().for_each(|word| word.span = offset + word.span.start..offset + word.span.end);
    let origin = words.first().map_or(offset, |word| word.span.start);
    let mut give = |answer: Answer| match answer {
        Ok(mut parsed) => {
            for word in &mut parsed.words {
                let is_code = prose.code_in(word.span.clone()).next().is_some();
                word.span = prose.unmasked(word.span.start)..prose.unmasked(word.span.end);
                if is_code {
                    word.form = &prose.text[word.span.clone()];
                    word.columns[Column::Lemma] = word.column(Column::Lemma).and(Some(word.form));
                }
            }
            each(Ok(parsed))
        }
        Err(Refusal { start, cause }) => {
            each(Err(&Refusal { start: prose.unmasked(origin + start), cause: cause.clone() }))
        }
    };
    match answer.as_ref().ok().and_then(|parsed| Some((parsed.rank, freed(prose, &parsed.words)?)))
    {
        None => give(answer),
        // The new parse has given all the sentence's trees.
        Some((Some(2..), _)) => Ok(()),
        Some((_, tokens)) => parse_tokens(&tokens, engine, &mut Answers::default(), give),
    }
}

/// The words with each stand-in as a token of its own, unless they are so already.
fn freed<'a>(prose: &'a Prose, words: &[Word<'a>]) -> Option<Vec<Token<'a>>> {
    let (mut tokens, mut changed) = (Vec::new(), false);
    for words in words.chunk_by(|_, next| next.continues_token) {
        let whole = words[0].span.start..words[words.len() - 1].span.end;
        if prose.code_in(whole.clone()).all(|code| code == whole && words.len() == 1) {
            let kept = words.iter().cloned();
            tokens.extend(kept.map(|Word { form, span, continues_token, .. }| Token {
                form,
                span,
                continues_token,
            }));
            continue;
        }
        changed = true;
        let mut start = whole.start;
        let edges = prose.code_in(whole.clone()).flat_map(|code| [code.start, code.end]);
        for edge in edges.map(|edge| edge.clamp(whole.start, whole.end)).chain([whole.end]) {
            let parts = pieces(&prose.masked[start..edge]);
            let spans = parts.map(|part| start + part.start..start + part.end);
            tokens.extend(spans.map(|span| Token::of(&prose.masked, span)));
            start = edge;
        }
    }
    changed.then_some(tokens)
}
