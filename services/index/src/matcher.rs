//! What it means for a product to match, and how strongly.

use std::sync::Arc;

use giftgenius_taxonomy::{InterestId, KindId, Tagged, Tags, Trait};

use crate::meaning::near::{self, Near};

/// A test on a product's tags and words. It gives a strength from 1 to [`Matcher::FULL`], or 0 for no match.
#[derive(Clone, Debug, PartialEq)]
pub enum Matcher {
    Interest(InterestId),
    Kind(KindId),
    Trait(Trait),
    /// A stem, found with at least this strength, such as [`Tags::WORD_IN_LABEL`].
    Word(Box<str>, u8),
    Near(Arc<Near>),
    /// Every part must match, and their mean counts.
    All(Vec<Matcher>),
    /// The strongest part counts.
    Any(Vec<Matcher>),
    /// The parts add up.
    Sum(Vec<Matcher>),
    /// Counts for this share of its strength, up to 1.
    Scaled(Box<Matcher>, f32),
}

/// Strengths are finer than tags', so that scaling loses little.
pub(crate) const FINENESS: u8 = Matcher::FULL / Tags::FULL;

/// A share in 256ths.
pub(crate) fn fixed_share(share: f32) -> u16 {
    (share * 256.0).round().clamp(1.0, 256.0) as u16
}

/// Rounds up, so that a match stays one.
#[inline(always)]
pub(crate) fn scale(strength: u8, share: u16) -> u8 {
    ((u16::from(strength) * share + 255) >> 8) as u8
}

impl Matcher {
    pub const FULL: u8 = near::FULL;

    pub fn scaled(self, share: f32) -> Self {
        Self::Scaled(Box::new(self), share)
    }

    /// The strength that a search finds for one product.
    pub fn strength(&self, tagged: &Tagged) -> u8 {
        let tags = &tagged.tags;
        let of = |part: &Self| part.strength(tagged);
        match self {
            Self::Interest(id) => tags.affinity(*id).map_or(0, |affinity| affinity.strength * FINENESS),
            Self::Kind(id) => u8::from(tags.kind == Some(*id)) * Self::FULL,
            Self::Trait(one) => u8::from(tags.audience.traits.has(*one)) * Self::FULL,
            Self::Word(stem, least) => {
                let found = tagged.words.iter().find(|(word, strength)| word == stem && strength >= least);
                found.map_or(0, |(_, strength)| strength * FINENESS)
            }
            Self::Near(near) => near.strength(&tagged.vector),
            Self::All(parts) if parts.is_empty() || parts.iter().any(|part| of(part) == 0) => 0,
            Self::All(parts) => (parts.iter().map(|part| usize::from(of(part))).sum::<usize>() / parts.len()) as u8,
            Self::Any(parts) => parts.iter().map(of).max().unwrap_or(0),
            Self::Sum(parts) => parts.iter().map(of).fold(0, u8::saturating_add).min(Self::FULL),
            Self::Scaled(part, share) => scale(of(part), fixed_share(*share)),
        }
    }
}
