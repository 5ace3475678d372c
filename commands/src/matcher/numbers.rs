//! The search within a range: number words, digits and their bounds.

use super::search::{Next, Search};
use super::state::{Capture, Frame, Thread, mix};
use crate::Number;
use crate::table::{Cursor, node};

/// Marks the way of a slot's number as the count of its readings that have been tried.
const AGAIN: u32 = 1 << 31;

/// A slot's number, while it is read.
///
/// A number takes many frames and choices. They are dropped once it has a value, and its next
/// reading is found by reading it again, so that a template needs room for only one at a time.
#[derive(Clone, Copy)]
pub struct Reciting {
    /// The choice that will read it again.
    choice: usize,
    tried: u32,
    found: u32,
}

impl Search<'_> {
    pub(super) fn enter_range(&mut self, node: u32, way: u32, mut fields: Cursor) -> Option<Next> {
        let (body, flags) = (fields.index(), fields.byte());
        let key = |thread: &Thread| thread.at << 1 | thread.flags & Thread::SPACED;
        let index = |thread: &Thread| mix(node, thread.at.into()) as usize % 16;
        if way == AGAIN {
            let count = self.number.take()?.found.try_into().ok()?;
            self.counted[index(&self.thread)] = (node, key(&self.thread), count);
            return None;
        }
        if self.thread.has(Thread::OPEN) {
            let end = self.wildcard_end(way, None)?;
            self.choose(node, end as u32 + 1);
            self.close_wildcard(end)?;
        }
        if flags & node::FILLS != 0 {
            let tried = way.saturating_sub(AGAIN);
            let (known, place, count) = self.counted[index(&self.thread)];
            if (known, place) == (node, key(&self.thread)) && tried >= count.into() {
                return None;
            }
            self.number = Some(Reciting { choice: self.waiting, tried, found: 0 });
            self.choose(node, AGAIN);
        }
        self.push(node, 0)?;
        (self.thread.sum, self.thread.slot) = (0, 0);
        self.thread.flags |= Thread::MUTED;
        Some(Next::Enter(body))
    }

    pub(super) fn leave_range(&mut self, frame: &Frame, mut fields: Cursor) -> Option<()> {
        fields.index();
        let (flags, multiplier, sum) = (fields.byte(), fields.number(), self.thread.sum);
        if flags & node::UNBOUNDED == 0 {
            let [from, to, step, fraction] = core::array::from_fn(|_| fields.number());
            let part = sum.rem_euclid(Number::SCALE);
            let whole = sum.checked_sub(part).filter(|whole| (from..=to).contains(whole))?;
            if whole.checked_sub(from)?.checked_rem(step)? != 0 || part.checked_rem(fraction)? != 0
            {
                return None;
            }
        }
        let value = Number::from_millionths(sum).times(Number::from_millionths(multiplier));
        if flags & node::FILLS == 0 {
            self.thread.sum = frame.sum.saturating_add(value.millionths());
            return Some(());
        }
        let number = self.number.as_mut()?;
        number.found += 1;
        if number.found <= number.tried {
            return None;
        }
        let choice = self.choices.get_mut(number.choice)?;
        (choice.way, self.waiting) = (AGAIN | number.found, number.choice + 1);
        (self.thread.sum, self.thread.frames, self.number) =
            (frame.sum, choice.thread.frames, None);
        let length = self.fill(frame, Capture::NUMBER, value.millionths())?;
        if flags & node::COUNTS == 0 {
            self.captures.get_mut(usize::from(self.thread.captures) - 1)?.is_loose = 1;
        } else if !self.thread.has(Thread::MUTED) {
            self.thread.literal = self.thread.literal.saturating_add(length);
        }
        Some(())
    }

    pub(super) fn digits(&mut self, form: u8) -> Option<Next> {
        let rest = self.rest();
        let signed =
            if form == 0 || form == node::DECIMAL { rest.trim_ascii_start() } else { rest };
        let unsigned = signed.strip_prefix(b"-").filter(|_| form == 0 || form == node::DECIMAL);
        let (whole, mut after) = split_digits(unsigned.unwrap_or(signed));
        let mut fraction: &[u8] = &[];
        match (form, after) {
            (node::DECIMAL, [b'.' | b',', b'0'..=b'9', ..]) => {
                (fraction, after) = split_digits(&after[1..])
            }
            (0 | node::DECIMAL, _) => {}
            _ if whole.len() != form.into() => return None,
            _ => {}
        }
        if !(1..=12).contains(&whole.len()) || fraction.iter().skip(6).any(|&it| it != b'0') {
            return None;
        }
        let digits = whole.iter().chain(fraction.iter().chain(b"000000").take(6));
        let value = digits.fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        let value = if unsigned.is_some() { -value } else { value };
        self.thread.at = (self.text.len() - after.len()) as u16;
        self.thread.sum = self.thread.sum.saturating_add(value);
        Some(Next::Continue)
    }
}

fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}
