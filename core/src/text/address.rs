//! Web and e-mail addresses, which are atoms however much punctuation they hold.

use super::characters::decode;
use super::{Class, class};
use crate::ParseError;
use crate::hook::Hook;

/// The most bytes before an e-mail address's `@`. It is also the farthest that the search for
/// an address reads past the end of an atom.
pub const REACH: usize = 64;

/// Punctuation marks in a row that end an address even if letters follow.
const LONGEST_PUNCTUATION: u8 = 8;

/// The bytes of the address at the start of `text`, whose first `run` bytes are alphanumeric.
#[inline]
pub fn length(text: &str, run: usize, hook: &mut Hook) -> Result<Option<usize>, ParseError> {
    match text.as_bytes().get(run..) {
        Some([next, after, ..]) if *after > b' ' && (in_mailbox(*next) || b":@".contains(next)) => {
            search(text, run, hook)
        }
        _ => Ok(None),
    }
}

fn in_mailbox(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'+')
}

fn search(text: &str, run: usize, hook: &mut Hook) -> Result<Option<usize>, ParseError> {
    let bytes = text.as_bytes();
    let Some((first, rest)) = bytes.split_at_checked(run) else { return Ok(None) };
    if rest.starts_with(b"://") || (first.eq_ignore_ascii_case(b"www") && rest.starts_with(b".")) {
        return extend(text, run, b"-._~:/?#@!$&*+,;=%()", hook);
    }
    let scheme = if first.eq_ignore_ascii_case(b"mailto") { run + 1 } else { 0 };
    let mut mailbox = bytes.iter().enumerate().take(REACH - 8).skip(scheme);
    match mailbox.find(|(_, byte)| !in_mailbox(**byte)) {
        Some((at, b'@')) if bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric) => {
            extend(text, at + 1, b"-._", hook)
        }
        _ => Ok(None),
    }
}

/// Reads on from `from` over letters, digits and `marks`, and leaves out the marks at the end,
/// which belong to the sentence.
fn extend(
    text: &str,
    from: usize,
    marks: &[u8],
    hook: &mut Hook,
) -> Result<Option<usize>, ParseError> {
    let (mut end, mut trailing, mut open) = (None, 0, false);
    let mut rest = text.get(from..).unwrap_or_default().chars();
    while let Some(character) = decode(&mut rest) {
        hook.poll()?;
        let belongs = match class(character) {
            Class::Upper | Class::Lower | Class::Letter | Class::Digit | Class::Mark => true,
            Class::Invisible => trailing == 0,
            _ if !marks.iter().any(|&mark| char::from(mark) == character) => break,
            _ => match character {
                '(' | ')' => core::mem::replace(&mut open, character == '(') && !open,
                '/' | '=' => end.is_some(),
                _ => false,
            },
        };
        if belongs {
            (end, trailing) = (Some(text.len() - rest.as_str().len()), 0);
        } else if trailing == LONGEST_PUNCTUATION {
            break;
        } else {
            trailing += 1;
        }
    }
    Ok(end)
}
