//! Walks a matcher's postings in one index segment, a window of documents at a time.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use tantivy::TERMINATED;
use tantivy::postings::BlockSegmentPostings;
use tantivy::schema::IndexRecordOption;

use super::matcher::{FINENESS, Matcher, fixed_share, scale};
use super::near::NearCursor;
use crate::segment::{IndexSegment, Term};

/// Small enough that a window's arrays stay in the fastest cache. Windows start at multiples of it.
pub(super) const WINDOW: usize = 4_096;

/// A document's place in its window.
pub(super) fn offset(document: u32) -> usize {
    document as usize % WINDOW
}

/// A document that matches: its offset, and its strength.
#[derive(Clone, Copy, Default)]
pub(super) struct Match(u32);

impl Match {
    pub(super) fn new(offset: usize, strength: u8) -> Self {
        Self((offset as u32) << 8 | u32::from(strength))
    }

    pub(super) fn offset(self) -> usize {
        offset(self.0 >> 8)
    }

    pub(super) fn strength(self) -> u8 {
        self.0 as u8
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    All,
    Any,
    Sum,
}

pub(super) struct TermCursor {
    postings: BlockSegmentPostings,
    /// The next document's place in the current block.
    place: usize,
    step: u32,
    least_occurrences: u32,
}

pub(super) enum Cursor {
    Term(Box<TermCursor>),
    Near(NearCursor),
    Joined(Join, Vec<Cursor>),
    Scaled(Box<Cursor>, u16),
}

/// Arrays that joining parts reuses. Each is zero again after use.
pub(super) struct Scratch {
    totals: Box<[u16; WINDOW]>,
    counts: Box<[u8; WINDOW]>,
}

impl Scratch {
    pub(super) fn new() -> Self {
        Self { totals: Box::new([0; WINDOW]), counts: Box::new([0; WINDOW]) }
    }
}

impl TermCursor {
    fn next_document(&self) -> u32 {
        self.postings.docs().get(self.place).copied().unwrap_or(TERMINATED)
    }

    fn gather(&mut self, range: &Range<u32>, out: &mut Vec<Match>) {
        if self.next_document() < range.start {
            self.place = self.postings.seek(range.start);
        }
        while self.next_document() < range.end {
            let (documents, counts) = (&self.postings.docs()[self.place..], &self.postings.freqs()[self.place..]);
            let whole = documents.last().is_some_and(|last| *last < range.end);
            let taken = if whole { documents.len() } else { documents.partition_point(|one| *one < range.end) };
            let found = documents[..taken].iter().zip(counts);
            let as_match = |(document, count): (&u32, &u32)| Match::new(offset(*document), (count * self.step) as u8);
            if self.least_occurrences > 1 {
                out.extend(found.filter(|(_, count)| **count >= self.least_occurrences).map(as_match));
            } else {
                out.extend(found.map(as_match));
            }
            self.place += taken;
            if whole {
                self.postings.advance();
                self.place = 0;
            }
        }
    }
}

impl Cursor {
    /// `None` where nothing can match.
    pub(super) fn open(matcher: &Matcher, index_segment: &Arc<IndexSegment>) -> io::Result<Option<Self>> {
        let (join, parts) = match matcher {
            Matcher::Interest(id) => return Self::of_term(Term::Interest(*id), 0, index_segment),
            Matcher::Kind(id) => return Self::of_term(Term::Kind(*id), 0, index_segment),
            Matcher::Trait(one) => return Self::of_term(Term::Trait(*one), 0, index_segment),
            Matcher::Word(stem, least) => return Self::of_term(Term::Word(stem), *least, index_segment),
            Matcher::Near(near) => return Ok(NearCursor::open(near, index_segment).map(Self::Near)),
            Matcher::Scaled(part, share) => {
                return Ok(
                    Self::open(part, index_segment)?.map(|part| Self::Scaled(Box::new(part), fixed_share(*share)))
                );
            }
            Matcher::All(parts) => (Join::All, parts),
            Matcher::Any(parts) => (Join::Any, parts),
            Matcher::Sum(parts) => (Join::Sum, parts),
        };
        let mut cursors = Vec::with_capacity(parts.len());
        for part in parts {
            match Self::open(part, index_segment)? {
                None if join == Join::All => return Ok(None),
                cursor => cursors.extend(cursor),
            }
        }
        Ok(if cursors.len() > 1 { Some(Self::Joined(join, cursors)) } else { cursors.pop() })
    }

    fn of_term(term: Term, least_strength: u8, index_segment: &IndexSegment) -> io::Result<Option<Self>> {
        let Some(info) = index_segment.postings.find(term)? else { return Ok(None) };
        let postings =
            index_segment.postings.0.read_block_postings_from_terminfo(&info, IndexRecordOption::WithFreqs)?;
        let (step, least_occurrences) = ((term.step() * FINENESS).into(), least_strength.div_ceil(term.step()).into());
        Ok(Some(Self::Term(Box::new(TermCursor { postings, place: 0, step, least_occurrences }))))
    }

    /// No document before this one matches.
    pub(super) fn next_document(&self) -> u32 {
        match self {
            Self::Term(term) => term.next_document(),
            Self::Near(_) => 0,
            Self::Scaled(part, _) => part.next_document(),
            Self::Joined(Join::All, parts) => parts.iter().map(Self::next_document).max().unwrap_or(TERMINATED),
            Self::Joined(_, parts) => parts.iter().map(Self::next_document).min().unwrap_or(TERMINATED),
        }
    }

    /// How many postings it may walk.
    pub(super) fn postings(&self) -> u64 {
        match self {
            Self::Term(term) => term.postings.doc_freq().into(),
            Self::Near(near) => near.documents() as u64,
            Self::Scaled(part, _) => part.postings(),
            Self::Joined(_, parts) => parts.iter().map(Self::postings).sum(),
        }
    }

    /// Appends the matches in a range that lies within one window, each once and in any order.
    pub(super) fn gather(&mut self, range: &Range<u32>, out: &mut Vec<Match>, scratch: &mut Scratch) {
        let start = out.len();
        match self {
            Self::Term(term) => term.gather(range, out),
            Self::Near(near) => near.gather(range, out),
            Self::Scaled(part, share) => {
                part.gather(range, out, scratch);
                out[start..].iter_mut().for_each(|one| *one = Match::new(one.offset(), scale(one.strength(), *share)));
            }
            Self::Joined(join, parts) => {
                parts.iter_mut().for_each(|part| part.gather(range, out, scratch));
                let kept = merge(*join, parts.len(), &mut out[start..], scratch);
                out.truncate(start + kept);
            }
        }
    }
}

/// Joins the matches of each document, moves the results to the front, and counts them.
fn merge(join: Join, parts: usize, matches: &mut [Match], scratch: &mut Scratch) -> usize {
    let Scratch { totals, counts } = scratch;
    for one in &*matches {
        let (total, strength) = (&mut totals[one.offset()], u16::from(one.strength()));
        *total = if join == Join::Any { strength.max(*total) } else { total.saturating_add(strength) };
        if join == Join::All {
            counts[one.offset()] = counts[one.offset()].saturating_add(1);
        }
    }
    let mut kept = 0;
    for place in 0..matches.len() {
        let offset = matches[place].offset();
        // Taking the total leaves zero, so the document's later matches are dropped.
        let total = std::mem::take(&mut totals[offset]);
        let strength = match join {
            Join::All if usize::from(std::mem::take(&mut counts[offset])) == parts => total / parts as u16,
            Join::All => 0,
            Join::Any | Join::Sum => total.min(Matcher::FULL.into()),
        };
        matches[kept] = Match::new(offset, strength as u8);
        kept += usize::from(strength > 0);
    }
    kept
}
