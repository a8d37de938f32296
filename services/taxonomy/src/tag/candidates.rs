//! The interests that a gift may suit, each with its features.

use smallvec::SmallVec;

use super::findings::Findings;
use super::identity::Basis;
use super::passage::Field;
use super::votes::Tally;
use crate::model::{Strength, Subject, Title};
use crate::weights::feature::{self, Features, Sign, Spot};
use crate::{InterestId, Kind, Taxonomy, Trait};

/// How many of a sentence model's favourites are weighed, though no word speaks for them.
const FAVOURITES: usize = 3;
/// Spreads shares of the shop, so that a twentieth of it is already much.
const COMMONNESS_SCALE: f32 = 20.0;
/// A cosine's spread is a small part of its range.
const COSINE_SCALE: f32 = 5.0;
/// A description of this many words is half terse, and a shop of this many products half small.
const TERSE_WORDS: f32 = 15.0;
const SMALL_SHOP: f32 = 20.0;
const CHILDHOOD_MONTHS: u16 = 13 * 12;

/// What speaks for one interest or those below it.
struct Support {
    interest: InterestId,
    spots: [Option<Strength>; Spot::COUNT],
    firm_phrases: SmallVec<[u32; 4]>,
    hints: SmallVec<[u32; 4]>,
    firm_mentions: u16,
    /// Of its rarest firm phrase.
    commonness: Option<f32>,
    kind_level: i8,
    category_level: i8,
    is_in_label: bool,
    is_its_own: bool,
    is_misled: bool,
    is_suggested: bool,
}

impl Support {
    fn is_hinted(&self) -> bool {
        self.hints.len() > 1 || Spot::ALL.iter().zip(self.spots).any(|(spot, held)| held.is_some() && spot.is_label())
    }

    fn is_firm(&self) -> bool {
        self.is_in_label || self.kind_level >= 2
    }
}

#[derive(Default)]
struct Supports(Vec<Support>);

impl Supports {
    fn of(&mut self, interest: InterestId) -> &mut Support {
        let place = self.0.iter().position(|support| support.interest == interest).unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push(Support {
                interest,
                spots: [None; Spot::COUNT],
                firm_phrases: SmallVec::new(),
                hints: SmallVec::new(),
                firm_mentions: 0,
                commonness: None,
                kind_level: 0,
                category_level: 0,
                is_in_label: false,
                is_its_own: false,
                is_misled: false,
                is_suggested: false,
            });
        }
        &mut self.0[place]
    }

    fn add_words(&mut self, reading: &Findings) {
        for mention in &reading.evidence.0 {
            let Subject::Interest(own) = mention.subject else { break };
            let Some(spot) = mention.spot else {
                self.of(own).is_misled = true;
                continue;
            };
            if reading.is_vetoed(own) {
                continue;
            }
            // A hint is too weak to pass up to a wider interest.
            for id in reading.taxonomy.lineage(own).take(if mention.is_firm() { usize::MAX } else { 1 }) {
                let support = self.of(id);
                let held = &mut support.spots[spot as usize];
                *held = Some(held.map_or(mention.strength, |held| held.min(mention.strength)));
                let phrases = if mention.is_firm() { &mut support.firm_phrases } else { &mut support.hints };
                if !phrases.contains(&mention.phrase) {
                    phrases.push(mention.phrase);
                }
                if mention.is_firm() {
                    // A common word that says what the thing is says as much as ever.
                    let share = if spot == Spot::Head { 0.0 } else { reading.profile.commonness(mention.phrase) };
                    support.commonness = Some(support.commonness.map_or(share, |held| held.min(share)));
                    support.firm_mentions = support.firm_mentions.saturating_add(1);
                    support.is_in_label |= spot.is_label();
                    support.is_its_own |= id == own;
                }
            }
        }
    }

    fn add_kind(&mut self, kind: &Kind, taxonomy: &Taxonomy, level_of: fn(&mut Support) -> &mut i8) {
        for (own, level) in kind.interests.iter().filter(|(_, level)| *level > 0) {
            for id in taxonomy.lineage(*own) {
                let support = self.of(id);
                support.is_its_own |= id == *own;
                *level_of(support) = (*level).max(*level_of(support));
            }
        }
    }
}

impl Findings<'_> {
    /// Whether what the thing is rules an interest out: a green tea face wash is not for a tea lover.
    pub(crate) fn is_vetoed(&self, interest: InterestId) -> bool {
        let kind = self.identity.kind(self.taxonomy).filter(|_| self.identity.basis <= Basis::Votes);
        let mut vetoes = kind.iter().flat_map(|kind| &kind.interests).filter(|(_, level)| *level < 0);
        vetoes.any(|(id, _)| self.taxonomy.lineage(interest).any(|above| above == *id))
    }

    fn supports(&self, leanings: &[f32]) -> Vec<Support> {
        let (mut supports, taxonomy) = (Supports::default(), self.taxonomy);
        supports.add_words(self);
        if let Some(kind) = self.identity.kind(taxonomy) {
            supports.add_kind(kind, taxonomy, |support| &mut support.kind_level);
        }
        if let Some(kind) = self.identity.category_kind {
            supports.add_kind(taxonomy.kind(kind), taxonomy, |support| &mut support.category_level);
        }
        let mut favoured: Vec<InterestId> = (0..leanings.len() as u16).map(InterestId).collect();
        if favoured.len() > FAVOURITES {
            let cosine = |id: &InterestId| leanings[usize::from(id.0)];
            favoured.select_nth_unstable_by(FAVOURITES, |one, other| cosine(other).total_cmp(&cosine(one)));
        }
        let groups = [self.votes.category, self.votes.brand, self.votes.shop].into_iter().flatten();
        for id in groups.flat_map(|tally| tally.favourites()).chain(favoured.into_iter().take(FAVOURITES)) {
            supports.of(id).is_suggested = true;
        }
        supports.0.retain(|support| {
            let is_known = support.kind_level > 0 || support.category_level > 0 || support.is_suggested;
            (is_known || support.firm_mentions > 0 || support.is_hinted()) && !self.is_vetoed(support.interest)
        });
        supports.0
    }

    /// `leanings` are a sentence model's cosines by interest, or empty.
    pub(crate) fn candidates(&self, leanings: &[f32]) -> Vec<(InterestId, Features)> {
        let (supports, taxonomy, basis) = (self.supports(leanings), self.taxonomy, self.identity.basis);
        let kind = self.identity.clear_kind(Basis::Votes, taxonomy);
        let (is_childs, is_pets) = (self.has(Trait::Children) || self.has(Trait::Baby), self.has(Trait::Pet));
        let favourite = leanings.iter().copied().fold(0.0, f32::max);
        let described = self.passages.iter().filter(|passage| passage.field == Field::Description);
        let terseness =
            TERSE_WORDS / (TERSE_WORDS + described.map(|passage| passage.tokens.len()).sum::<usize>() as f32);
        let loneliness = SMALL_SHOP / (SMALL_SHOP + self.votes.shop.map_or(0, |shop| shop.products) as f32);
        let features = |support: &Support| {
            let (id, interest) = (support.interest, taxonomy.interest(support.interest));
            let spots = Spot::ALL.iter().zip(support.spots);
            let mut features: Features =
                spots.filter_map(|(spot, strength)| Some(feature::of_phrase(*spot, strength?))).flatten().collect();
            let others =
                || supports.iter().filter(|other| other.is_its_own && !taxonomy.are_in_line(other.interest, id));
            let is_related = |other: &Support| {
                interest.related.contains(&other.interest) || taxonomy.interest(other.interest).related.contains(&id)
            };
            let (when, log) = (|holds: bool| f32::from(u8::from(holds)), |count: usize| (count.max(1) as f32).ln());
            let (level, shelf) = (support.kind_level, support.category_level);
            let resting_on = |own: Basis| when(basis == own) * f32::from(level) / 3.0;
            let voted = |tally: Option<&Tally>| tally.map_or(0.0, |tally| tally.for_interest(id, &self.ballot));
            let cosine = leanings.get(usize::from(id.0)).copied();
            let has_evidence = support.firm_mentions > 0 || level > 0 || shelf > 0;
            let signs = [
                (Sign::Base, 1.0),
                (Sign::Phrases, log(support.firm_phrases.len())),
                (Sign::Hints, log(support.hints.len() + 1)),
                (Sign::Repeats, log(usize::from(support.firm_mentions) + 1 - support.firm_phrases.len())),
                (Sign::Kind1, when(level >= 1)),
                (Sign::Kind2, when(level >= 2)),
                (Sign::Kind3, when(level >= 3)),
                (Sign::CategoryKind1, when(shelf >= 1)),
                (Sign::CategoryKind2, when(shelf >= 2)),
                (Sign::CategoryKind3, when(shelf >= 3)),
                (Sign::KindUnsure, resting_on(Basis::UnsureTitle)),
                (Sign::KindFromCategory, resting_on(Basis::Category)),
                (Sign::KindFromDescription, resting_on(Basis::Description)),
                (Sign::KindFromVotes, resting_on(Basis::Votes)),
                (Sign::KindSilent, when(level == 0 && kind.is_some_and(|kind| kind.title != Title::Theme))),
                (Sign::KindForOther, when(level == 0 && kind.is_some() && others().any(|other| other.kind_level == 3))),
                (Sign::KindAndWords, when(level > 0 && support.firm_mentions > 0)),
                (Sign::Rival, when(!support.is_firm() && others().any(Support::is_firm))),
                (Sign::ManyInterests, log(others().filter(|other| other.firm_mentions > 0).count() + 1)),
                (Sign::RelatedInterest, when(others().any(|other| other.is_firm() && is_related(other)))),
                (Sign::Inherited, when(has_evidence && !support.is_its_own)),
                (Sign::Misleading, when(support.is_misled)),
                (Sign::FirmAndTerse, when(support.is_firm()) * terseness),
                (Sign::FirmAndAlone, when(support.is_firm()) * loneliness),
                (Sign::CommonInShop, (support.commonness.unwrap_or_default() * COMMONNESS_SCALE).ln_1p()),
                (Sign::CategoryVotes, voted(self.votes.category)),
                (Sign::BrandVotes, voted(self.votes.brand)),
                (Sign::ShopVotes, voted(self.votes.shop)),
                (
                    Sign::Childish,
                    when(is_childs && interest.ages.is_none_or(|ages| ages.min_months >= CHILDHOOD_MONTHS)),
                ),
                (Sign::ForAPet, when(is_pets && level == 0)),
                (Sign::Cosine, cosine.unwrap_or_default() * COSINE_SCALE),
                (Sign::BelowFavourite, cosine.map_or(0.0, |cosine| favourite - cosine) * COSINE_SCALE),
                (Sign::Favourite, when(cosine == Some(favourite))),
            ];
            features.extend(
                signs.into_iter().filter(|(_, value)| *value != 0.0).map(|(sign, value)| (sign.number(), value)),
            );
            (id, features)
        };
        supports.iter().map(features).collect()
    }
}
