//! What the products of a category, a brand or the whole shop say about each other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::identity::{Basis, Identity};
use crate::model::{Strength, Subject};
use crate::weights::feature::Spot;
use crate::{InterestId, KindId, Taxonomy, Trait};

/// A share is of this many more products than there are, so that a small group says little.
const DOUBT: f32 = 1.5;
/// A group is of one sort when this share of the products that say what they are is, and this share of all.
const OF_THE_KNOWN: f32 = 0.6;
const OF_ALL: f32 = 0.25;
/// The middle of a kind's `gift` levels.
pub(crate) const MIDDLE_LEVEL: f32 = 2.5;

/// One product's vote. It rests on no weights, so that fitting them does not change it.
#[derive(Default)]
pub(crate) struct Ballot {
    kind: Option<KindId>,
    /// Its kind's `gift` level, from the middle.
    level: Option<f32>,
    /// Sorted.
    interests: Vec<InterestId>,
    is_for_children: bool,
}

impl Ballot {
    pub(crate) fn of(identity: &Identity, evidence: &Evidence, taxonomy: &Taxonomy) -> Self {
        let kind = identity.clear_kind(Basis::Category, taxonomy);
        let of_kind = kind.iter().flat_map(|kind| &kind.interests).filter(|(_, level)| *level >= 2).map(|(id, _)| *id);
        let of_words = evidence.0.iter().filter_map(|mention| {
            let Subject::Interest(id) = mention.subject else { return None };
            let is_early = mention.is_in_label() || matches!(mention.spot, Some(Spot::Opening | Spot::OpeningPurpose));
            (mention.strength == Strength::Sure && is_early).then_some(id)
        });
        let mut interests: Vec<InterestId> = of_kind.chain(of_words).flat_map(|id| taxonomy.lineage(id)).collect();
        interests.sort_unstable();
        interests.dedup();
        let has = |one: Trait| evidence.shows(one) || kind.is_some_and(|kind| kind.traits.has(one));
        Self {
            kind: kind.and(identity.kind),
            level: kind.map(|kind| f32::from(kind.gift) - MIDDLE_LEVEL),
            interests,
            is_for_children: (has(Trait::Children) || has(Trait::Baby)) && !has(Trait::Pet),
        }
    }
}

/// A group's votes, counted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) products: u32,
    with_kind: u32,
    levels: f32,
    for_children: u32,
    interests: BTreeMap<InterestId, u32>,
    /// What a product of the group is, if nothing else tells.
    usual_kind: Option<KindId>,
}

impl Tally {
    pub(crate) fn of<'a>(ballots: impl Iterator<Item = &'a Ballot>, taxonomy: &Taxonomy) -> Self {
        let (mut tally, mut kinds) = (Self::default(), BTreeMap::<KindId, u32>::new());
        for ballot in ballots {
            tally.products += 1;
            tally.with_kind += u32::from(ballot.kind.is_some());
            tally.levels += ballot.level.unwrap_or_default();
            tally.for_children += u32::from(ballot.is_for_children);
            ballot.interests.iter().for_each(|id| *tally.interests.entry(*id).or_default() += 1);
            ballot.kind.into_iter().for_each(|kind| *kinds.entry(kind).or_default() += 1);
        }
        // Reds, whites and champagnes are one sort, and so are novels and poems. A child's kind is never guessed.
        let commonest_of = |is_of_sort: &dyn Fn(KindId) -> bool| {
            let of_sort = || kinds.iter().filter(|(kind, _)| is_of_sort(**kind));
            let count = of_sort().map(|(_, count)| *count).sum::<u32>() as f32;
            let leads = count >= (tally.with_kind as f32 * OF_THE_KNOWN).max(tally.products as f32 * OF_ALL).max(2.0);
            let guessable = of_sort().filter(|(kind, _)| leads && !taxonomy.kind(**kind).traits.has(Trait::Children));
            guessable.max_by_key(|(_, count)| **count).map(|(kind, _)| *kind)
        };
        let commonest = kinds.iter().max_by_key(|(_, count)| **count).map(|(kind, _)| *kind);
        tally.usual_kind = commonest_of(&|kind| !taxonomy.kind(kind).restrictions().is_empty())
            .or_else(|| commonest_of(&|kind| taxonomy.kind(kind).title.is_a_works()))
            .or_else(|| commonest_of(&|kind| Some(kind) == commonest));
        tally
    }

    /// The share of the others that vote so, given the product's own vote.
    fn share(&self, votes: u32, own: bool) -> f32 {
        votes.saturating_sub(own.into()) as f32 / (self.products.saturating_sub(1) as f32 + DOUBT)
    }

    pub(crate) fn for_interest(&self, id: InterestId, own: &Ballot) -> f32 {
        self.interests.get(&id).map_or(0.0, |votes| self.share(*votes, own.interests.binary_search(&id).is_ok()))
    }

    pub(crate) fn for_children(&self, own: &Ballot) -> f32 {
        self.share(self.for_children, own.is_for_children)
    }

    /// The interests that most of the group suits.
    pub(crate) fn favourites(&self) -> impl Iterator<Item = InterestId> {
        self.interests.iter().filter(|(_, votes)| **votes * 2 >= self.products).map(|(id, _)| *id)
    }

    /// The mean of the others' `gift` levels, from the middle.
    pub(crate) fn gift_level(&self, own: &Ballot) -> f32 {
        let others = self.with_kind.saturating_sub(own.level.is_some().into());
        if others == 0 { 0.0 } else { (self.levels - own.level.unwrap_or_default()) / (others as f32 + DOUBT) }
    }
}

/// The groups that one product belongs to. One that it has to itself is missing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Votes<'p> {
    pub(crate) category: Option<&'p Tally>,
    pub(crate) brand: Option<&'p Tally>,
    pub(crate) shop: Option<&'p Tally>,
}

impl Votes<'_> {
    /// What the nearest group says that it is. A category that knows its own products overrules the shop.
    pub(crate) fn kind(&self) -> Option<KindId> {
        let is_informed = |tally: &&Tally| tally.with_kind >= 2 && tally.with_kind * 2 >= tally.products;
        let of_category = self.category.and_then(|tally| tally.usual_kind);
        of_category.or_else(|| self.shop.filter(|_| self.category.filter(is_informed).is_none())?.usual_kind)
    }
}
