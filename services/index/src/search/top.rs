//! The best hits for one ask, kept so that copies and things of one kind cannot crowd the others out.

use giftgenius_catalog::PriceKey;
use giftgenius_learning::Key;

use super::query::Hit;

/// The best hits that differ in a key, best first.
struct Distinct {
    hits: Vec<Hit>,
    keys: Vec<u64>,
    keep: usize,
}

impl Distinct {
    fn new(keep: usize) -> Self {
        Self { hits: Vec::with_capacity(keep), keys: Vec::with_capacity(keep), keep }
    }

    /// The place of the hit that one with this key would take out, if any.
    fn rival(&self, key: Option<u64>) -> Option<usize> {
        let same = key.and_then(|key| self.keys.iter().position(|held| *held == key));
        same.or((self.hits.len() == self.keep).then(|| self.keep - 1))
    }

    fn offer(&mut self, hit: &Hit, key: u64) {
        if let Some(rival) = self.rival(Some(key)) {
            if self.hits[rival].rank(hit).is_le() {
                return;
            }
            self.hits.remove(rival);
            self.keys.remove(rival);
        }
        let place = self.hits.partition_point(|held| held.rank(hit).is_lt());
        self.hits.insert(place, *hit);
        self.keys.insert(place, key);
    }
}

pub(super) struct Top {
    ideas: Distinct,
    originals: Distinct,
    products: Distinct,
}

impl Top {
    /// `keep` is at least 1.
    pub(super) fn new(keep: usize) -> Self {
        Self { ideas: Distinct::new(keep), originals: Distinct::new(keep), products: Distinct::new(keep) }
    }

    /// The weakest hit that a product of this idea, or of any, must beat to be kept. `None` while there is room.
    fn rival(&self, idea: Option<u16>) -> Option<&Hit> {
        let of_ideas = &self.ideas.hits[self.ideas.rival(idea.map(u64::from))?];
        let of_originals = &self.originals.hits[self.originals.rival(None)?];
        Some(if of_ideas.rank(of_originals).is_gt() { of_ideas } else { of_originals })
    }

    /// No lower score can enter. It is above 0, which is the score of what the rules exclude.
    pub(super) fn floor(&self, idea: Option<u16>) -> f32 {
        self.rival(idea).map_or(f32::MIN_POSITIVE, |rival| rival.score)
    }

    /// `tie` gives the product's price and key.
    pub(super) fn may_take(&self, score: f32, idea: u16, tie: impl FnOnce() -> (PriceKey, Key)) -> bool {
        self.rival(Some(idea))
            .is_none_or(|own| score > own.score || (score == own.score && tie() < (own.price, own.key)))
    }

    pub(super) fn offer(&mut self, hit: &Hit) {
        self.ideas.offer(hit, hit.idea.into());
        self.originals.offer(hit, hit.copy_key.into());
        self.products.offer(hit, hit.key.0);
    }

    /// Every kept hit once, best first.
    pub(super) fn into_hits(self) -> Vec<Hit> {
        let mut hits = [self.ideas.hits, self.originals.hits, self.products.hits].concat();
        hits.sort_unstable_by(Hit::rank);
        hits.dedup_by_key(|hit| hit.product);
        hits
    }
}
