//! Walks a matcher's documents in one index segment, a window at a time.

use std::io;
use std::ops::Range;

use tantivy::TERMINATED;

use super::matcher::{Matcher, fixed_share, scale};
use super::near::NearCursor;
use super::term::TermCursor;
use crate::segment::{IndexSegment, Row, Term, WINDOW};
use crate::simd::widest;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    All,
    Any,
    Sum,
}

pub(super) enum Cursor<'a> {
    Term(TermCursor<'a>),
    Near(NearCursor<'a>),
    Joined(Join, Vec<Self>),
    Scaled(Box<Self>, u16),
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

impl<'a> Cursor<'a> {
    /// `None` where nothing can match.
    pub(super) fn open(matcher: &'a Matcher, index_segment: &'a IndexSegment) -> io::Result<Option<Self>> {
        let of_term = |term, least_strength| Ok(TermCursor::open(term, least_strength, index_segment)?.map(Self::Term));
        let (join, parts) = match matcher {
            Matcher::Interest(id) => return of_term(Term::Interest(*id), 0),
            Matcher::Kind(id) => return of_term(Term::Kind(*id), 0),
            Matcher::Trait(one) => return of_term(Term::Trait(*one), 0),
            Matcher::Word(stem, least) => return of_term(Term::Word(stem), *least),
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

    /// No document before this one matches.
    pub(super) fn next_document(&self) -> u32 {
        match self {
            Self::Term(term) => term.next_document,
            Self::Near(_) => 0,
            Self::Scaled(part, _) => part.next_document(),
            Self::Joined(Join::All, parts) => parts.iter().map(Self::next_document).max().unwrap_or(TERMINATED),
            Self::Joined(_, parts) => parts.iter().map(Self::next_document).min().unwrap_or(TERMINATED),
        }
    }

    /// How many postings it may walk.
    pub(super) fn postings(&self) -> u64 {
        match self {
            Self::Term(term) => term.documents.into(),
            Self::Near(near) => near.documents() as u64,
            Self::Scaled(part, _) => part.postings(),
            Self::Joined(_, parts) => parts.iter().map(Self::postings).sum(),
        }
    }

    /// Appends the matches in a range that lies within one window, each once and in any order.
    pub(super) fn gather(&mut self, range: &Range<u32>, out: &mut Vec<Row>, scratch: &mut Scratch) {
        let start = out.len();
        match self {
            Self::Term(term) => term.gather(range, out),
            Self::Near(near) => near.gather(range, out),
            Self::Scaled(part, share) => {
                part.gather(range, out, scratch);
                let (rows, share) = (&mut out[start..], *share);
                widest(
                    #[inline(always)]
                    || {
                        for row in rows {
                            *row = row.with_strength(scale(row.strength(), share));
                        }
                    },
                );
            }
            Self::Joined(join, parts) => {
                parts.iter_mut().for_each(|part| part.gather(range, out, scratch));
                let rows = &mut out[start..];
                let kept = match join {
                    Join::All => merge(Join::All, parts.len(), rows, scratch),
                    Join::Any => merge(Join::Any, parts.len(), rows, scratch),
                    Join::Sum => merge(Join::Sum, parts.len(), rows, scratch),
                };
                out.truncate(start + kept);
            }
        }
    }
}

/// Joins the matches of each document, moves the results to the front, and counts them.
/// It is inlined so that each way of joining gets loops of its own.
#[inline(always)]
fn merge(join: Join, parts: usize, matches: &mut [Row], scratch: &mut Scratch) -> usize {
    let (totals, counts) = (&mut *scratch.totals, &mut *scratch.counts);
    for one in &*matches {
        let (total, strength) = (&mut totals[one.offset()], u16::from(one.strength()));
        *total = if join == Join::Any { strength.max(*total) } else { total.saturating_add(strength) };
        if join == Join::All {
            counts[one.offset()] = counts[one.offset()].saturating_add(1);
        }
    }
    let mut kept = 0;
    for place in 0..matches.len() {
        let (row, offset) = (matches[place], matches[place].offset());
        // Taking the total leaves zero, so the document's later matches are dropped.
        let total = std::mem::take(&mut totals[offset]);
        let strength = match join {
            Join::All if usize::from(std::mem::take(&mut counts[offset])) == parts => total / parts as u16,
            Join::All => 0,
            Join::Any | Join::Sum => total.min(Matcher::FULL.into()),
        };
        matches[kept] = row.with_strength(strength as u8);
        kept += usize::from(strength > 0);
    }
    kept
}
