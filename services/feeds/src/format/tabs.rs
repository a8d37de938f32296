//! Many tab-separated files quote nothing, so a cell may open with a quote that is only a character. This writes
//! such cells as CSV would, and leaves files with CSV's own quoting as they are.

use std::io::{self, BufRead, Read};

use memchr::{memchr, memchr_iter};

pub(crate) struct Requoted<R> {
    text: R,
    /// The header's count of cells.
    width: usize,
    line: Vec<u8>,
    used: usize,
    /// The next line, if it has been looked at.
    ahead: Option<Vec<u8>>,
    is_in_quotes: bool,
}

/// Where the quote is that ends a quoted text, whose opening quote is left out.
fn closing(text: &[u8]) -> Option<usize> {
    let mut quotes = memchr_iter(b'"', text);
    while let Some(place) = quotes.next() {
        if text.get(place + 1) != Some(&b'"') {
            return Some(place);
        }
        quotes.next();
    }
    None
}

fn stays_open(cell: &[u8]) -> bool {
    cell.strip_prefix(b"\"").is_some_and(|rest| closing(rest).is_none())
}

fn requote(cell: &[u8]) -> Vec<u8> {
    match cell.strip_prefix(b"\"") {
        Some(rest) if closing(rest).is_none_or(|place| !rest[place + 1..].trim_ascii().is_empty()) => {
            [b"\"", &cell.split(|byte| *byte == b'"').collect::<Vec<_>>().join(&b"\"\""[..])[..], b"\""].concat()
        }
        _ => cell.to_vec(),
    }
}

impl<R: BufRead> Requoted<R> {
    pub(crate) fn new(text: R, width: usize) -> Self {
        Self { text, width, line: Vec::new(), used: 0, ahead: None, is_in_quotes: false }
    }

    fn next_is_a_row(&mut self) -> io::Result<bool> {
        let next = self.ahead.insert(Vec::new());
        Ok(self.text.read_until(b'\n', next)? == 0 || memchr_iter(b'\t', next).count() + 1 == self.width)
    }

    fn advance(&mut self) -> io::Result<()> {
        self.used = 0;
        self.line.clear();
        match self.ahead.take() {
            Some(line) => self.line = line,
            None => drop(self.text.read_until(b'\n', &mut self.line)?),
        }
        if memchr(b'"', &self.line).is_none() {
            return Ok(());
        }
        let line = std::mem::take(&mut self.line);
        let (text, end) = line.split_at(line.len() - usize::from(line.ends_with(b"\n")));
        let cells: Vec<&[u8]> = text.split(|byte| *byte == b'\t').collect();
        // A quoted tab or line break would change the count of cells, unless it is a break in the last one.
        let is_bare = !self.is_in_quotes
            && (!cells.iter().any(|cell| stays_open(cell))
                || cells.len() == self.width && (!stays_open(cells[self.width - 1]) || self.next_is_a_row()?));
        let written = cells.into_iter().map(|cell| {
            let was_in_quotes = self.is_in_quotes;
            self.is_in_quotes = !is_bare && if was_in_quotes { closing(cell).is_none() } else { stays_open(cell) };
            if was_in_quotes || self.is_in_quotes { cell.to_vec() } else { requote(cell) }
        });
        self.line = [&written.collect::<Vec<_>>().join(&b'\t'), end].concat();
        Ok(())
    }
}

impl<R: BufRead> Read for Requoted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.used == self.line.len() {
            self.advance()?;
        }
        let count = (&self.line[self.used..]).read(buffer)?;
        self.used += count;
        Ok(count)
    }
}
