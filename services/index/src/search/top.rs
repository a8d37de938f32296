//! The best hits for one ask, kept so that copies and things of one kind cannot crowd the others out.

use super::Hit;

/// The best hits that differ in a key, best first.
struct Distinct {
    key: fn(&Hit) -> u64,
    hits: Vec<Hit>,
    /// A lower score cannot enter.
    floor: f32,
}

impl Distinct {
    fn new(key: fn(&Hit) -> u64, keep: usize) -> Self {
        Self { key, hits: Vec::with_capacity(keep + 1), floor: if keep == 0 { f32::INFINITY } else { 0.0 } }
    }

    fn offer(&mut self, hit: &Hit, keep: usize) {
        if hit.score < self.floor || (self.hits.len() == keep && self.hits[keep - 1].rank(hit).is_le()) {
            return;
        }
        let key = (self.key)(hit);
        match self.hits.iter().position(|held| (self.key)(held) == key) {
            Some(rival) if self.hits[rival].rank(hit).is_le() => return,
            Some(rival) => drop(self.hits.remove(rival)),
            None => self.hits.truncate(keep - 1),
        }
        self.hits.insert(self.hits.partition_point(|held| held.rank(hit).is_lt()), *hit);
        if self.hits.len() == keep {
            self.floor = self.hits[keep - 1].score;
        }
    }
}

pub(super) struct Top {
    keep: usize,
    ideas: Distinct,
    originals: Distinct,
    products: Distinct,
    /// Spares most hits a look through `ideas`, whose floor stays low while few ideas have been seen.
    best_of_idea: Vec<f32>,
}

impl Top {
    pub(super) fn new(keep: usize, idea_count: usize) -> Self {
        Self {
            keep,
            ideas: Distinct::new(|hit| hit.idea.into(), keep),
            originals: Distinct::new(|hit| hit.copy_key.into(), keep),
            products: Distinct::new(|hit| hit.id_hash, keep),
            best_of_idea: vec![0.0; if keep == 0 { 0 } else { idea_count }],
        }
    }

    /// A lower score cannot enter any list.
    pub(super) fn floor(&self) -> f32 {
        self.ideas.floor.min(self.originals.floor)
    }

    pub(super) fn may_take(&self, score: f32, idea: u16) -> bool {
        score >= self.originals.floor || score >= self.best_of_idea[usize::from(idea)]
    }

    pub(super) fn offer(&mut self, hit: &Hit) {
        let best = &mut self.best_of_idea[usize::from(hit.idea)];
        if hit.score >= *best {
            *best = hit.score;
            self.ideas.offer(hit, self.keep);
        }
        self.originals.offer(hit, self.keep);
        self.products.offer(hit, self.keep);
    }

    /// Every kept hit once, best first.
    pub(super) fn into_hits(self) -> Vec<Hit> {
        let mut hits = [self.ideas.hits, self.originals.hits, self.products.hits].concat();
        hits.sort_unstable_by(Hit::rank);
        hits.dedup_by_key(|hit| hit.product);
        hits
    }
}
