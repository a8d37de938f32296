//! A matcher, with its terms looked up in one index segment.

use std::io;
use std::sync::Arc;

use crate::bits;
use crate::matcher::{Matcher, fixed_share, scale};
use crate::meaning::near::Near;
use crate::segment::lane::Lane;
use crate::segment::opened::IndexSegment;
use crate::segment::terms::Term;
use crate::simd::widest;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    All,
    Any,
    Sum,
}

pub(super) enum Part {
    Lane(Arc<Lane>),
    Joined(Join, Vec<Self>),
    Scaled(Box<Self>, u16),
}

impl Join {
    /// Adds a part's strength to a total. Once a part of `All` is missing, its total stays 0.
    #[inline(always)]
    fn add(self, total: u16, strength: u8) -> u16 {
        match self {
            Self::All if total == 0 || strength == 0 => 0,
            Self::Any => total.max(strength.into()),
            Self::All | Self::Sum => total.saturating_add(strength.into()),
        }
    }

    #[inline(always)]
    fn strength(self, total: u16, parts: usize) -> u8 {
        if self == Self::All { (total / parts as u16) as u8 } else { total.min(Matcher::FULL.into()) as u8 }
    }
}

/// Compares a vector with every document's, or with those of one product's.
fn near_lane(near: &Near, index_segment: &IndexSegment, only: Option<u32>) -> Option<Lane> {
    let (columns, vectors) = (&index_segment.columns, &index_segment.records.vectors);
    let (width, mut matches) = (near.sign_words(), Vec::new());
    let count = if width == 0 { 0 } else { columns.document_vectors.len() as u32 };
    widest(
        #[inline(always)]
        || {
            for document in only.map_or(0..count, |one| one..count.min(one + 1)) {
                let signs = &columns.signs[document as usize * width..][..width];
                let strength = near.judge(signs, || vectors.get(columns.document_vectors[document as usize]));
                matches.extend((strength > 0).then_some((document, strength)));
            }
        },
    );
    Lane::of(&matches, false, columns)
}

impl Part {
    /// `None` where nothing can match. With `only`, it need be right for that document alone.
    pub(super) fn open(matcher: &Matcher, index_segment: &IndexSegment, only: Option<u32>) -> io::Result<Option<Self>> {
        let of_term = |term, least| Ok(index_segment.lane(term, least)?.map(Self::Lane));
        let (join, matchers) = match matcher {
            Matcher::Interest(id) => return of_term(Term::Interest(*id), 0),
            Matcher::Kind(id) => return of_term(Term::Kind(*id), 0),
            Matcher::Trait(one) => return of_term(Term::Trait(*one), 0),
            Matcher::Word(stem, least) => return of_term(Term::Word(stem), *least),
            Matcher::Near(near) => return Ok(near_lane(near, index_segment, only).map(|lane| Self::Lane(lane.into()))),
            Matcher::Scaled(part, share) => {
                let scaled = |part| Self::Scaled(Box::new(part), fixed_share(*share));
                return Ok(Self::open(part, index_segment, only)?.map(scaled));
            }
            Matcher::All(parts) => (Join::All, parts),
            Matcher::Any(parts) => (Join::Any, parts),
            Matcher::Sum(parts) => (Join::Sum, parts),
        };
        let mut parts = Vec::new();
        for matcher in matchers {
            match Self::open(matcher, index_segment, only)? {
                None if join == Join::All => return Ok(None),
                part => parts.extend(part),
            }
        }
        Ok(if parts.len() > 1 { Some(Self::Joined(join, parts)) } else { parts.pop() })
    }

    /// Whether a profile's documents all match it alike, so that the profile's bound is their strength.
    pub(super) fn is_of_profiles(&self) -> bool {
        match self {
            Self::Lane(lane) => lane.is_of_profiles(),
            Self::Joined(_, parts) => parts.iter().all(Self::is_of_profiles),
            Self::Scaled(part, _) => part.is_of_profiles(),
        }
    }

    /// Adds its documents to a part of a set, which begins with that set's word `first_word`.
    pub(super) fn mark(&self, set: &mut [u64], first_word: usize) {
        match self {
            Self::Lane(lane) => lane.mark(set, first_word),
            Self::Scaled(part, _) => part.mark(set, first_word),
            Self::Joined(Join::All, parts) => {
                let mut shared = parts[0].marked(set.len(), first_word);
                for part in &parts[1..] {
                    bits::join(&mut shared, &part.marked(set.len(), first_word), |own, other| own & other);
                }
                bits::join(set, &shared, |own, other| own | other);
            }
            Self::Joined(_, parts) => parts.iter().for_each(|part| part.mark(set, first_word)),
        }
    }

    pub(super) fn marked(&self, words: usize, first_word: usize) -> Vec<u64> {
        if let Self::Lane(lane) = self
            && let Some(bits) = lane.bits().get(first_word..first_word + words)
        {
            return bits.to_vec();
        }
        let mut set = vec![0; words];
        self.mark(&mut set, first_word);
        set
    }

    /// Writes the most that it can match some cells or profiles over zeros, as `of_lane` does for a lane.
    pub(super) fn bound<const N: usize>(&self, bounds: &mut [u8; N], of_lane: &impl Fn(&Lane, &mut [u8; N])) {
        match self {
            Self::Lane(lane) => of_lane(lane, bounds),
            Self::Scaled(part, share) => {
                part.bound(bounds, of_lane);
                bounds.iter_mut().for_each(|bound| *bound = scale(*bound, *share));
            }
            Self::Joined(join, parts) => {
                parts[0].bound(bounds, of_lane);
                let mut totals = bounds.map(u16::from);
                for part in &parts[1..] {
                    bounds.fill(0);
                    part.bound(bounds, of_lane);
                    totals.iter_mut().zip(*bounds).for_each(|(total, own)| *total = join.add(*total, own));
                }
                *bounds = totals.map(|total| join.strength(total, parts.len()));
            }
        }
    }

    /// Reads a little of what its lanes hold for a cell.
    pub(super) fn fetch(&self, cell: u32) -> u32 {
        match self {
            Self::Lane(lane) => lane.fetch(cell),
            Self::Joined(_, parts) => parts.iter().map(|part| part.fetch(cell)).fold(0, u32::wrapping_add),
            Self::Scaled(part, _) => part.fetch(cell),
        }
    }

    pub(super) fn strength(&self, document: u32, profile: u32) -> u8 {
        match self {
            Self::Lane(lane) => lane.strength(document, profile),
            Self::Scaled(part, share) => scale(part.strength(document, profile), *share),
            Self::Joined(join, parts) => {
                let mut strengths = parts.iter().map(|part| part.strength(document, profile));
                let first = strengths.next().unwrap_or(0).into();
                join.strength(strengths.fold(first, |total, own| join.add(total, own)), parts.len())
            }
        }
    }
}
