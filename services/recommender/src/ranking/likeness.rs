//! What makes a gift an alternative to another: mostly the interests that it suits, a little its kind and price.

use std::sync::Arc;

use giftgenius_catalog::PriceKey;
use giftgenius_index::{Matcher, Near};
use giftgenius_taxonomy::{Affinity, InterestId, Tagged, Tags, Taxonomy, Trait};

use super::rules::Age;

const INTERESTS: usize = 4;
const TITLE_WORDS: usize = 6;
/// A parent interest says little about the person that its child has not.
const PARENT_WEIGHT: f32 = 0.3;
const KIND_SHARE: f32 = 0.14;
/// With a sentence model: what closeness of meaning counts, and the cosines at which it begins and is full.
const MEANING_SHARE: f32 = 0.3;
const CLOSE_COSINES: std::ops::Range<f32> = 0.35..0.7;

/// The interests that say most about a gift's recipient, with their weights, the heaviest first.
pub(crate) fn interests(tags: &Tags, taxonomy: &Taxonomy) -> Vec<(InterestId, f32)> {
    let is_parent = |one: &Affinity| {
        tags.interests.iter().any(|other| taxonomy.lineage(other.interest).skip(1).any(|above| above == one.interest))
    };
    let weigh = |one: &Affinity| f32::from(one.strength).powi(2) * if is_parent(one) { PARENT_WEIGHT } else { 1.0 };
    let mut weighted: Vec<_> = tags.interests.iter().map(|one| (one.interest, weigh(one))).collect();
    weighted.sort_by(|one, other| other.1.total_cmp(&one.1));
    weighted.truncate(INTERESTS);
    weighted
}

pub(crate) fn matcher(source: &Tagged, weighted: &[(InterestId, f32)], taxonomy: &Taxonomy) -> Matcher {
    let by_tags = by_tags(source, weighted, taxonomy);
    if source.vector.is_empty() {
        return by_tags;
    }
    let near = Matcher::Near(Arc::new(Near::new(source.vector.clone(), CLOSE_COSINES).roughly()));
    Matcher::Sum(vec![by_tags.scaled(1.0 - MEANING_SHARE), near.scaled(MEANING_SHARE)])
}

fn by_tags(source: &Tagged, weighted: &[(InterestId, f32)], taxonomy: &Taxonomy) -> Matcher {
    let kind = source.tags.kind.filter(|kind| !taxonomy.kind(*kind).vague).map(Matcher::Kind);
    let total: f32 = weighted.iter().map(|(_, weight)| weight).sum();
    if weighted.is_empty() {
        let in_title = source.words.iter().filter(|(_, strength)| *strength >= Tags::WORD_IN_TITLE);
        let telling =
            in_title.filter(|(stem, _)| stem.chars().count() > 3 && !stem.contains(|sign: char| sign.is_ascii_digit()));
        let words =
            telling.take(TITLE_WORDS).map(|(stem, _)| Matcher::Word(stem.clone(), Tags::WORD_IN_LABEL).scaled(0.25));
        return Matcher::Sum(words.chain(kind.map(|kind| kind.scaled(0.6))).collect());
    }
    let interests = weighted.iter().map(|(id, weight)| Matcher::Interest(*id).scaled(weight / total));
    Matcher::Sum(interests.chain(kind.map(|kind| kind.scaled(KIND_SHARE))).collect())
}

/// The ages that alternatives must suit when no recipient is named.
pub(crate) fn age(source: &Tags) -> Age {
    let audience = &source.audience;
    let is_telling = audience.traits.has(Trait::Children) || audience.age_source.is_stated();
    if is_telling { Age::OfSource(audience.usual_ages) } else { Age::Unknown }
}

/// Prefers prices near the source's.
pub(crate) fn bands(price: PriceKey) -> Vec<(PriceKey, f32)> {
    let bounds = [(0.33, 0.9), (0.6, 0.96), (1.6, 1.0), (3.0, 0.94)];
    bounds.into_iter().map(|(times, factor)| (price.times(times), factor)).chain([(PriceKey::MAX, 0.86)]).collect()
}
