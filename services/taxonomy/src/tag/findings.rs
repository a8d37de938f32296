//! All that is found in one gift before any weight is used.

use giftgenius_catalog::Gift;

use super::evidence::Evidence;
use super::identity::{self, Basis, Identity};
use super::passage::Passage;
use super::shop::ShopProfile;
use super::votes::{Ballot, Votes};
use crate::model::Pin;
use crate::{KindId, Taxonomy, Trait};

pub(crate) struct Findings<'a> {
    pub(crate) gift: &'a Gift,
    pub(crate) passages: &'a [Passage<'a>],
    pub(crate) taxonomy: &'a Taxonomy,
    pub(crate) profile: &'a ShopProfile,
    pub(crate) pin: Pin,
    pub(crate) identity: Identity<'a>,
    pub(crate) evidence: Evidence<'a>,
    pub(crate) votes: Votes<'a>,
    pub(crate) ballot: Ballot,
}

impl<'a> Findings<'a> {
    pub(crate) fn of(
        gift: &'a Gift,
        pin: Pin,
        passages: &'a [Passage<'a>],
        profile: &'a ShopProfile,
        taxonomy: &'a Taxonomy,
    ) -> Self {
        let votes = profile.votes(gift);
        let pinned = pin.kind.map(|kind| Identity::of_kind(kind, Basis::Title, taxonomy));
        let identity = pinned.unwrap_or_else(|| identity::settle(passages, &votes, taxonomy));
        let evidence = Evidence::gather(passages, &identity, taxonomy);
        let ballot = Ballot::of(&identity, &evidence, taxonomy);
        Self { gift, passages, taxonomy, profile, pin, identity, evidence, votes, ballot }
    }

    /// Its kind, where that is sure enough for the kind's own weights to count.
    pub(crate) fn weighed_kind(&self) -> Option<KindId> {
        self.identity.kind.filter(|_| matches!(self.identity.basis, Basis::Title | Basis::Category))
    }

    /// Whether its words or its kind give it a trait.
    pub(crate) fn has(&self, one: Trait) -> bool {
        self.evidence.shows(one) || self.identity.kind(self.taxonomy).is_some_and(|kind| kind.traits.has(one))
    }
}
