//! The one definition of a score. Each factor can only raise it by growing, so the score of maxima is a true bound.

use giftgenius_taxonomy::Tags;

use crate::matcher::Matcher;

/// What the other asks that a product matches add to its relevance, at most.
const OTHER_ASKS: f32 = 0.15;

/// Of a product that matches one ask with `strength`, and the others with `others` in all.
#[inline(always)]
pub(crate) fn relevance(strength: u8, others: u16) -> f32 {
    let others = f32::from(others.min(Matcher::FULL.into()));
    (f32::from(strength) + OTHER_ASKS * others) * (1.0 / f32::from(Matcher::FULL))
}

/// From the factor for no fit to the occasion, up to 1 for a full one.
#[inline(always)]
pub(crate) fn occasion_factor(without_fit: f32, fit: u8) -> f32 {
    without_fit + (1.0 - without_fit) / f32::from(Tags::FULL) * f32::from(fit)
}

#[derive(Clone, Copy, Debug)]
pub struct Factors {
    pub relevance: f32,
    /// Its giftability, with the shop's boost, its sales and its rating.
    pub merit: f32,
    pub fit: f32,
    pub occasion: f32,
    pub band: f32,
    /// What clicks say of it for this ask, or baskets beside the gift that it should be like.
    pub favour: f32,
}

impl Factors {
    #[inline(always)]
    pub fn score(self) -> f32 {
        self.relevance * self.merit * self.fit * self.occasion * self.band * self.favour
    }
}
