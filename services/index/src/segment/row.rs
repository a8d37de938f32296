//! All that scoring reads of a document, in eight bytes.

use bytemuck::{Pod, Zeroable};

/// Documents are scored this many at a time, so that a window's arrays stay in the fastest cache.
pub(crate) const WINDOW: usize = 4_096;

/// A document's place in its window.
pub(crate) fn offset(document: u32) -> usize {
    document as usize % WINDOW
}

/// From the lowest bit: a match's strength (8), the offset (12), the prior (10), the idea (15) and the class (19).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Row(u64);

impl Row {
    pub(crate) const PRIOR_STEP: f32 = 1.0 / 512.0;
    pub(crate) const MAX_FACTS: usize = 1 << 18;

    pub(crate) fn new(document: u32, prior: f32, idea: u16, facts: u32, has_cheaper: bool) -> Self {
        let prior = ((prior / Self::PRIOR_STEP).round() as u64).clamp(1, 1_023);
        let class = u64::from(facts) << 1 | u64::from(has_cheaper);
        let whole = u64::from(crate::Matcher::FULL);
        Self(class << 45 | u64::from(idea) << 30 | prior << 20 | (offset(document) as u64) << 8 | whole)
    }

    #[inline(always)]
    pub(crate) fn with_strength(self, strength: u8) -> Self {
        Self(self.0 & !0xff | u64::from(strength))
    }

    #[inline(always)]
    pub(crate) fn strength(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub(crate) fn offset(self) -> usize {
        offset(self.0 as u32 >> 8)
    }

    #[inline(always)]
    pub(crate) fn prior(self) -> f32 {
        f32::from((self.0 >> 20) as u16 & 1_023) * Self::PRIOR_STEP
    }

    #[inline(always)]
    pub(crate) fn idea(self) -> u16 {
        (self.0 >> 30) as u16 & 0x7fff
    }

    /// Twice the number of its facts, and one more if its product has a cheaper document.
    #[inline(always)]
    pub(crate) fn class(self) -> usize {
        (self.0 >> 45) as usize
    }
}
