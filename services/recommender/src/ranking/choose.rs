//! Picks a list from the hits: it covers each ask, and prefers a new idea to a repeated one.

use giftgenius_index::Hit;
use giftgenius_taxonomy::Tags;

/// What is left of a score when a gift of the same kind is already in the list, and for each further one.
const REPEATED_IDEA: f32 = 0.6;
const EACH_FURTHER: f32 = 0.9;
const NEAR_COPY: f32 = 0.15;
/// What an ask's next gift counts for each that the ask already has, so that the asks share the list.
const SHARED_LIST: f32 = 0.7;
/// Below this share of its giftability, a score shows a thing for somebody else.
pub(crate) const FAINT: f32 = 0.15;
/// Once a child has this many gifts to choose from, only sure ones are added.
const A_CHOICE: i32 = 3;
const SURE_GIFT: f32 = 0.65;

/// Which of a list's hits are worth a place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standard {
    /// All, because the shopper asked for these very words.
    Named,
    /// Any gift, and a spare part only if there is nothing else at all.
    Gift,
    /// All, since each has passed the floor, but a faint one only as the list's first.
    Fitting,
    /// Never a spare part, and few that may not suit the age: a short list is a better answer.
    ForAChild,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    pub(crate) hit: Hit,
    /// The list that it came from.
    pub(crate) ask: usize,
    /// Its hit's score, less for what it repeats.
    pub(crate) score: f32,
    pub(crate) is_pinned: bool,
}

pub(crate) struct Chooser<'a> {
    /// To begin with, those that are pinned.
    pub(crate) picks: Vec<Pick>,
    /// The key of a gift that is not in the list, but whose copies count as repeats.
    pub(crate) source_copy_key: Option<u32>,
    pub(crate) limit: usize,
    /// The part of a hit's score that is for its language. Standards leave it out, to be the same for every shopper.
    pub(crate) legibility: &'a dyn Fn(&Hit) -> f32,
    /// Whether the recipient's age is at the edge of a hit's.
    pub(crate) is_borderline: &'a dyn Fn(&Hit) -> bool,
}

impl Chooser<'_> {
    fn freshness(&self, hit: &Hit) -> f32 {
        let same_idea = self.picks.iter().filter(|pick| pick.hit.idea == hit.idea).count() as i32;
        let copied = self.picks.iter().map(|pick| pick.hit.copy_key).chain(self.source_copy_key);
        let idea = if same_idea == 0 { 1.0 } else { REPEATED_IDEA * EACH_FURTHER.powi(same_idea - 1) };
        idea * if copied.into_iter().any(|key| key == hit.copy_key) { NEAR_COPY } else { 1.0 }
    }

    fn reaches(&self, hit: &Hit, least: f32) -> bool {
        // The floor has judged already whether it is a gift, and what has been learnt may only reorder.
        let least = least * hit.prior.min(1.0) * hit.learnt;
        hit.score >= least || hit.score >= least * (self.legibility)(hit)
    }

    /// Picks from the lists, each held to its standard.
    pub(crate) fn choose(mut self, lists: &[Vec<Hit>], standard: impl Fn(usize) -> Standard) -> Vec<Pick> {
        let has_gifts = lists.iter().flatten().any(|hit| hit.prior >= Tags::NO_GIFT);
        let mut taken = vec![0; lists.len()];
        self.picks.iter().for_each(|pick| taken[pick.ask] += 1);
        while self.picks.len() < self.limit {
            let bests = lists.iter().enumerate().filter_map(|(ask, hits)| {
                let (standard, mut best) = (standard(ask), None::<Pick>);
                let least = if standard == Standard::Fitting && taken[ask] > 0 { FAINT } else { 0.0 };
                let is_gift = |hit: &&Hit| match standard {
                    Standard::Named | Standard::Fitting => true,
                    Standard::Gift => hit.prior >= Tags::NO_GIFT || !has_gifts,
                    Standard::ForAChild if taken[ask] < A_CHOICE => hit.prior >= Tags::NO_GIFT,
                    Standard::ForAChild => hit.prior >= SURE_GIFT && !(self.is_borderline)(hit),
                };
                for hit in hits.iter().filter(is_gift).filter(|hit| self.reaches(hit, least)) {
                    if best.is_some_and(|best| best.score >= hit.score) {
                        break;
                    } else if self.picks.iter().all(|pick| pick.hit.product != hit.product) {
                        let score = hit.score * self.freshness(hit);
                        best = best.filter(|best| best.score >= score).or(Some(Pick {
                            hit: *hit,
                            ask,
                            score,
                            is_pinned: false,
                        }));
                    }
                }
                best.map(|pick| (taken[ask] == 0, pick.score * SHARED_LIST.powi(taken[ask]), pick))
            });
            let better = |one: (bool, f32, Pick), other: (bool, f32, Pick)| {
                if (other.0, other.1) > (one.0, one.1) { other } else { one }
            };
            let Some((_, _, pick)) = bests.reduce(better) else { break };
            taken[pick.ask] += 1;
            self.picks.push(pick);
        }
        self.picks
    }
}
