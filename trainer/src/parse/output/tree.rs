//! Sentences as trees for a terminal: a word a line, and a bracket from each head.

use std::iter::successors;

use sprig_core::Column;
use unicode_width::UnicodeWidthStr;

use super::sentence::{caption, extent};
use super::{Page, Tokenized};
use crate::files::printable;
use crate::parse::engine::Word;

pub fn put(page: &mut Page, sentence: &Tokenized) {
    let words = &sentence.parsed.words;
    page.put(&printable(&sentence.text[extent(words)]));
    if let Some(caption) = caption(sentence.parsed) {
        page.put("  (").put(&caption).put(")");
    }
    if let Some(confidence) = sentence.parsed.confidence {
        page.put("  (").put_probability(confidence, 2).put(")");
    }
    page.put("\n");
    let is_filled =
        |&&column: &&Column| words.iter().any(|it| it.column(column).is_some_and(|it| it != "_"));
    let filled = Vec::from_iter(Column::ALL.iter().filter(is_filled));
    let cells = |word: &Word| {
        let labels = filled.iter().filter_map(|&&column| word.column(column));
        Vec::from_iter(
            [word.form, word.tag, word.relation].into_iter().chain(labels).map(printable),
        )
    };
    let rows: Vec<_> = words.iter().map(cells).collect();
    let width = |at: usize| rows.iter().filter_map(|row| row.get(at)).map(|it| it.width()).max();
    let widths = Vec::from_iter((0..).map_while(width));
    for ((lines, row), word) in brackets(words).iter().zip(&rows).zip(words) {
        page.put(&String::from_iter(lines));
        let mut padding = 1;
        for (cell, width) in row.iter().zip(&widths) {
            page.put(&" ".repeat(padding)).put(cell);
            padding = width - cell.width() + 2;
        }
        if let Some(confidence) = word.confidence {
            page.put(&" ".repeat(padding)).put_probability(confidence, 2);
        }
        page.put("\n");
    }
    page.put("\n");
}

/// The lines to the left of each word. A head's bracket lies outside those of its dependents.
fn brackets(words: &[Word]) -> Vec<Vec<char>> {
    let head = |row: usize| words[row].head.checked_sub(1);
    let mut dependents = vec![Vec::new(); words.len()];
    (0..words.len()).for_each(|row| head(row).into_iter().for_each(|at| dependents[at].push(row)));
    let mut heads: Vec<_> = (0..words.len()).filter(|&row| !dependents[row].is_empty()).collect();
    let depth = |row: usize| successors(Some(row), |&row| head(row)).take(words.len()).count();
    heads.sort_by_cached_key(|&row| std::cmp::Reverse(depth(row)));

    // Columns count from the words outwards, until the end.
    let mut grid = vec![Vec::new(); words.len()];
    let mut columns = vec![0; words.len()];
    for head in heads {
        let own = &dependents[head];
        let (top, bottom) = (head.min(own[0]), head.max(own[own.len() - 1]));
        let column = grid[top..=bottom].iter().map(Vec::len).max().unwrap_or(0) + 1;
        columns[head] = column + 1;
        for (row, cells) in grid.iter_mut().enumerate().take(bottom + 1).skip(top) {
            cells.resize(column, ' ');
            let is_dependent = own.binary_search(&row).is_ok();
            if is_dependent || row == head {
                let end = if is_dependent { columns[row].min(column - 1) } else { 0 };
                cells[end..].iter_mut().filter(|cell| **cell == ' ').for_each(|cell| *cell = '─');
                if is_dependent {
                    cells[end] = '>';
                }
            }
            let corners = if row == head { ['┬', '┴', '┼'] } else { ['┌', '└', '├'] };
            cells.push(match row {
                _ if row == top => corners[0],
                _ if row == bottom => corners[1],
                _ if is_dependent || row == head => corners[2],
                _ => '│',
            });
        }
    }
    let width = grid.iter().map(Vec::len).max().unwrap_or(0) + 1;
    for (cells, word) in grid.iter_mut().zip(words) {
        cells.resize(width, if word.head == 0 { '─' } else { ' ' });
        cells.reverse();
    }
    grid
}
