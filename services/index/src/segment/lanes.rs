//! A common term's lane: its documents' rows, copied one after another.
//!
//! Looking up a row for each posting waits for memory every time. A lane is read in one sweep.

use std::io;

use tantivy::postings::TermInfo;
use tantivy::schema::IndexRecordOption;

use super::columns::{Columns, LaneEntry};
use super::row::{Row, WINDOW};
use super::terms::{Postings, Term};

/// A rarer term has too few rows to matter, and those of one in a larger share of the documents lie close anyway.
const FROM_DOCUMENTS: u32 = 256;
const WORD_UP_TO_SHARE: u32 = 7;

#[derive(Default)]
pub(super) struct Lanes {
    pub(super) entries: Vec<LaneEntry>,
    pub(super) rows: Vec<Row>,
    pub(super) windows: Vec<u32>,
}

impl Lanes {
    pub(super) fn of(postings: &Postings, rows: &[Row]) -> io::Result<Self> {
        let (mut lanes, mut terms) = (Self::default(), postings.0.terms().stream()?);
        while let Some((text, info)) = terms.next() {
            let (step, is_word) = Term::written(text);
            if info.doc_freq < FROM_DOCUMENTS || (is_word && info.doc_freq > rows.len() as u32 / WORD_UP_TO_SHARE) {
                continue;
            }
            let (first_row, first_window) = (lanes.rows.len(), lanes.windows.len());
            lanes.entries.push(LaneEntry { postings: info.postings_range.start as u64, first_row: first_row as u64 });
            let mut blocks = postings.0.read_block_postings_from_terminfo(info, IndexRecordOption::WithFreqs)?;
            while !blocks.docs().is_empty() {
                for (document, count) in blocks.docs().iter().zip(blocks.freqs()) {
                    lanes
                        .windows
                        .resize(first_window + *document as usize / WINDOW + 1, (lanes.rows.len() - first_row) as u32);
                    lanes.rows.push(rows[*document as usize].with_strength(*count as u8 * step));
                }
                blocks.advance();
            }
            lanes.windows.resize(first_window + rows.len().div_ceil(WINDOW) + 1, info.doc_freq);
        }
        Ok(lanes)
    }
}

impl Columns {
    /// A term's rows, and where each window's begin in them, with their end last.
    pub(crate) fn lane(&self, info: &TermInfo) -> Option<(&[Row], &[u32])> {
        let number = self.lanes.binary_search_by_key(&(info.postings_range.start as u64), |lane| lane.postings).ok()?;
        let (first, starts) = (self.lanes[number].first_row as usize, self.rows.len().div_ceil(WINDOW) + 1);
        Some((&self.lane_rows[first..][..info.doc_freq as usize], &self.lane_windows[number * starts..][..starts]))
    }
}
