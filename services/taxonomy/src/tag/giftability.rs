//! The features that tell a gift from a spare part.

use super::findings::Findings;
use super::identity::Basis;
use super::passage::Field;
use super::votes::{MIDDLE_LEVEL, Tally};
use crate::model::{Strength, Subject};
use crate::weights::feature::{Features, GiftSign, Spot};
use crate::{Kind, Trait};

impl Findings<'_> {
    pub(crate) fn gift_features(&self) -> Features {
        let (taxonomy, evidence) = (self.taxonomy, &self.evidence);
        let when = |holds: bool| f32::from(u8::from(holds));
        let from_middle = |kind: Option<&Kind>| kind.map_or(0.0, |kind| f32::from(kind.gift) - MIDDLE_LEVEL);
        let known = self.identity.clear_kind(Basis::Category, taxonomy);
        let sure = known.filter(|_| self.identity.basis != Basis::UnsureTitle);
        let level = |levels: std::ops::RangeInclusive<u8>| when(sure.is_some_and(|kind| levels.contains(&kind.gift)));
        let voted = |tally: Option<&Tally>| tally.map_or(0.0, |tally| tally.gift_level(&self.ballot));
        let nearest = self.votes.category.or(self.votes.brand).or(self.votes.shop);
        let says = |one: Trait, least: Strength, in_label: bool| {
            let is_label = |field| matches!(field, Field::Title | Field::Category);
            when(evidence.about(one).any(|mention| mention.strength <= least && is_label(mention.field) == in_label))
        };
        let has_interest = evidence.0.iter().any(|mention| {
            matches!(mention.subject, Subject::Interest(_))
                && mention.strength == Strength::Sure
                && mention.is_in_label()
        });
        let title = self.passages.iter().find(|passage| passage.field == Field::Title).map(|title| &title.tokens);
        let numbers = title.map_or(0, |title| (0..title.len()).filter(|place| title.number(*place).is_some()).count());
        let signs = [
            (GiftSign::Base, 1.0),
            (GiftSign::Kind0, level(0..=0)),
            (GiftSign::Kind1, level(0..=1)),
            (GiftSign::Kind2, level(0..=2)),
            (GiftSign::Kind4, level(4..=5)),
            (GiftSign::Kind5, level(5..=5)),
            (GiftSign::UnsureKind, from_middle(self.identity.kind(taxonomy).filter(|_| sure.is_none()))),
            (GiftSign::CategoryKind, from_middle(self.identity.category_kind.map(|id| taxonomy.kind(id)))),
            (GiftSign::UnknownKind, when(sure.is_none())),
            (GiftSign::CategoryVotes, voted(self.votes.category)),
            (GiftSign::BrandVotes, voted(self.votes.brand)),
            (GiftSign::ShopVotes, voted(self.votes.shop) * (1.0 - level(3..=5))),
            (GiftSign::ShopVotesOnDecent, voted(self.votes.shop) * level(3..=5)),
            (GiftSign::VotesForUnknown, when(sure.is_none()) * voted(nearest)),
            (GiftSign::ChoreSure, says(Trait::Chore, Strength::Sure, true)),
            (GiftSign::ChoreLikely, says(Trait::Chore, Strength::Likely, true)),
            (GiftSign::ChoreHint, says(Trait::Chore, Strength::Hint, true)),
            (GiftSign::ChoreText, says(Trait::Chore, Strength::Likely, false)),
            (GiftSign::GiftyLabel, says(Trait::Gifty, Strength::Likely, true)),
            (GiftSign::GiftyText, says(Trait::Gifty, Strength::Likely, false)),
            (GiftSign::Children, when(self.has(Trait::Children))),
            (GiftSign::Interest, when(has_interest)),
            (GiftSign::Motif, when(evidence.0.iter().any(|one| one.is_firm() && one.spot == Some(Spot::ThemeTitle)))),
            (GiftSign::Numbers, (numbers as f32).ln_1p() * (1.0 - level(3..=5))),
            (GiftSign::NumbersOnDecent, (numbers as f32).ln_1p() * level(3..=5)),
        ];
        signs.into_iter().filter(|(_, value)| *value != 0.0).map(|(sign, value)| (sign as u16, value)).collect()
    }
}
