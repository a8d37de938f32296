//! Walks one term's documents: along its lane if it has one, and else through tantivy's postings.

use std::io;
use std::ops::Range;

use tantivy::TERMINATED;
use tantivy::postings::BlockSegmentPostings;
use tantivy::schema::IndexRecordOption;

use super::FINENESS;
use crate::segment::{IndexSegment, Row, Term, WINDOW, offset};
use crate::simd::prefetch;

enum Source<'a> {
    Lane { rows: &'a [Row], windows: &'a [u32] },
    Postings { blocks: Box<BlockSegmentPostings>, place: usize, step: u32, rows: &'a [Row] },
}

pub(super) struct TermCursor<'a> {
    source: Source<'a>,
    least_strength: u8,
    /// No document before this one matches.
    pub(super) next_document: u32,
    pub(super) documents: u32,
}

impl<'a> TermCursor<'a> {
    pub(super) fn open(term: Term, least_strength: u8, index_segment: &'a IndexSegment) -> io::Result<Option<Self>> {
        let (postings, columns) = (&index_segment.postings, &index_segment.columns);
        let Some(info) = postings.find(term)? else { return Ok(None) };
        let source = match columns.lane(&info) {
            Some((rows, windows)) => Source::Lane { rows, windows },
            None => Source::Postings {
                blocks: Box::new(postings.0.read_block_postings_from_terminfo(&info, IndexRecordOption::WithFreqs)?),
                place: 0,
                step: (term.step() * FINENESS).into(),
                rows: &columns.rows,
            },
        };
        let least_strength = least_strength.saturating_mul(FINENESS);
        Ok(Some(Self { source, least_strength, next_document: 0, documents: info.doc_freq }))
    }

    /// Appends the matches in a range that lies within one window.
    pub(super) fn gather(&mut self, range: &Range<u32>, out: &mut Vec<Row>) {
        if self.next_document >= range.end {
            return;
        }
        let start = out.len();
        self.next_document = match &mut self.source {
            Source::Lane { rows, windows } => along_lane(rows, windows, range, out),
            Source::Postings { blocks, place, step, rows } => {
                let next = |blocks: &BlockSegmentPostings, place: usize| {
                    blocks.docs().get(place).copied().unwrap_or(TERMINATED)
                };
                if next(blocks, *place) < range.start {
                    *place = blocks.seek(range.start);
                }
                while next(blocks, *place) < range.end {
                    let (documents, counts) = (&blocks.docs()[*place..], &blocks.freqs()[*place..]);
                    let taken = documents.partition_point(|document| *document < range.end);
                    let row =
                        |(document, count): (&u32, &u32)| rows[*document as usize].with_strength((count * *step) as u8);
                    out.extend(documents[..taken].iter().zip(counts).map(row));
                    *place += taken;
                    if taken == documents.len() {
                        blocks.advance();
                        *place = 0;
                    }
                }
                next(blocks, *place)
            }
        };
        if self.least_strength > 0 {
            out.extract_if(start.., |row| row.strength() < self.least_strength).for_each(drop);
        }
    }
}

/// Returns the next document after the range.
fn along_lane(rows: &[Row], windows: &[u32], range: &Range<u32>, out: &mut Vec<Row>) -> u32 {
    let window = range.start as usize / WINDOW;
    let (mut start, mut end) = (windows[window] as usize, windows[window + 1] as usize);
    if range.len() < WINDOW {
        let before = |bound: usize| start + rows[start..end].partition_point(|row| row.offset() < bound);
        (start, end) = (before(offset(range.start)), before(offset(range.start) + range.len()));
    }
    out.extend_from_slice(&rows[start..end]);
    // The next window's rows arrive while these are scored.
    prefetch(&rows[end..rows.len().min(2 * end - start + 16)]);
    let next_window = windows[window + 1..].iter().position(|next_start| *next_start as usize > end);
    next_window.map_or(TERMINATED, |later| ((window + later) * WINDOW + rows[end].offset()) as u32)
}
