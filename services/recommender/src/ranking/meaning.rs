//! What a sentence model makes of a wish that no word list has.

use std::ops::Range;
use std::sync::Arc;

use giftgenius_index::{Matcher, Near, Snapshot};
use giftgenius_taxonomy::InterestId;

/// The cosines with a wish at which a product begins to match it, and matches it fully.
/// Lower ones come from a shared topic alone: goggles are at 0.3 from looking at the night sky.
const CLOSE_COSINES: Range<f32> = 0.35..0.55;
/// The cosine from which a wish is taken to be about an interest, and what that interest's gifts then count.
const ABOUT_FROM: f32 = 0.3;
const INTEREST_SHARE: f32 = 0.5;

fn closest_interest(snapshot: &Snapshot, vector: &[i8]) -> Option<InterestId> {
    let close =
        snapshot.taxonomy().interests().zip(snapshot.leanings(vector)).filter(|(_, cosine)| *cosine >= ABOUT_FROM);
    close.max_by(|one, other| one.1.total_cmp(&other.1)).map(|((id, _), _)| id)
}

/// The interest that a remark is about.
pub(crate) fn interest_meant(snapshot: &Snapshot, words: &str) -> Option<InterestId> {
    closest_interest(snapshot, &snapshot.meaning(words)?)
}

/// A wish names a need and a product names itself, so their cosines are low. The closest interest bridges the two.
pub(super) fn matcher(snapshot: &Snapshot, words: &str) -> Option<Matcher> {
    let vector = snapshot.meaning(words)?;
    let interest = closest_interest(snapshot, &vector).map(|id| Matcher::Interest(id).scaled(INTEREST_SHARE));
    Some(Matcher::Sum(
        interest.into_iter().chain([Matcher::Near(Arc::new(Near::new(vector, CLOSE_COSINES)))]).collect(),
    ))
}
