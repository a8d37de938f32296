//! Joins a language model's reading with what the words show. It can add a restriction, but never lift one.

use std::sync::LazyLock;

use giftgenius_catalog::AgeRange;
use serde::Deserialize;

use super::findings::Findings;
use super::interests::Chance;
use super::{Affinity, AgeSource, Audience};
use crate::weights::Pair;
use crate::{InterestId, KindId, Reading, Trait, Traits};

/// The words' chance for an interest that they give no sign of.
const UNSEEN: Pair = [0.05, 0.3];
const TEENS: u16 = 13 * 12;
const THREE_YEARS: u16 = 36;
const YOUNG: Traits = Traits::of(&[Trait::Children, Trait::Baby]);
/// What the words have found unfit for a child.
const UNFIT_FOR_CHILDREN: Traits = Traits::RESTRICTED.with(Trait::Mature).with(Trait::GrownUp);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ForInterest {
    made_for: f32,
    suits: f32,
    wider: f32,
    silent: f32,
    words: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ForGift {
    levels: [f32; 4],
    words: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    suits: ForInterest,
    made_for: ForInterest,
    gift: ForGift,
    good: ForGift,
}

static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| toml::from_str(giftgenius_index_data::ENRICH_WEIGHTS).expect("tests tag with these weights"));

fn joined(base: f32, weight: f32, by_words: f32) -> f32 {
    let by_words = by_words.clamp(0.01, 0.99);
    1.0 / (1.0 + (-base - weight * (by_words / (1.0 - by_words)).ln()).exp())
}

impl Reading {
    /// The probabilities that it is a gift, and then a good one.
    pub(super) fn as_gift(&self, by_words: Pair) -> Pair {
        let chance = |own: &ForGift, by_words| joined(own.levels[usize::from(self.gift.min(3))], own.words, by_words);
        [chance(&WEIGHTS.gift, by_words[0]), chance(&WEIGHTS.good, by_words[1])]
    }

    fn traits(&self) -> Traits {
        self.marks.iter().filter_map(|id| Trait::of_id(id)).fold(Traits::default(), Traits::with)
    }

    fn age_range(&self) -> AgeRange {
        // 99 stands for no end.
        let [min, max] = self.ages.map(u16::from);
        AgeRange::years(min.min(max), if max >= 80 { AgeRange::MAX_YEARS } else { max })
    }
}

impl Findings<'_> {
    pub(super) fn read_kind(&self, reading: &Reading) -> Option<KindId> {
        self.pin.kind.or_else(|| self.taxonomy.kind_by_id(&reading.kind)).or(self.identity.kind)
    }

    /// `is_gift` is the joined probability of that.
    pub(super) fn joined_chances(&self, by_words: &[Chance], reading: &Reading, is_gift: f32) -> Vec<Chance> {
        let taxonomy = self.taxonomy;
        let known = |ids: &[String]| ids.iter().filter_map(|id| taxonomy.interest_by_id(id)).collect::<Vec<_>>();
        let (made_for, suits) = (known(&reading.made_for), known(&reading.suits));
        let wider: Vec<InterestId> = made_for.iter().flat_map(|id| taxonomy.lineage(*id)).collect();
        let mut all: Vec<InterestId> = by_words.iter().map(|(id, _)| id).chain(&wider).chain(&suits).copied().collect();
        all.sort_unstable();
        all.dedup();
        let chance = |id: InterestId| {
            let own = by_words.iter().find(|(own, _)| *own == id).map_or(UNSEEN, |(_, pair)| *pair);
            let base: fn(&ForInterest) -> f32 = match () {
                () if made_for.contains(&id) => |weights| weights.made_for,
                () if suits.contains(&id) => |weights| weights.suits,
                () if wider.contains(&id) => |weights| weights.wider,
                // The shop may have added it since the product was read.
                () if taxonomy.shops_interests.contains(&id) => return (id, own),
                () => |weights| weights.silent,
            };
            let chance = |weights: &ForInterest, by_words| joined(base(weights), weights.words, by_words);
            (id, [is_gift * chance(&WEIGHTS.suits, own[0]), chance(&WEIGHTS.made_for, own[1])])
        };
        all.into_iter().map(chance).collect()
    }

    pub(super) fn joined_audience(&self, by_words: Audience, reading: &Reading, interests: &[Affinity]) -> Audience {
        let kind = self.read_kind(reading);
        let of_kind = kind.map(|id| self.taxonomy.kind(id).traits).unwrap_or_default();
        // What a kind says of tact holds. Whom it is for, the reading says itself.
        let of_tact = of_kind.minus(YOUNG).minus(UNFIT_FOR_CHILDREN).minus(Traits::of(&[Trait::Women, Trait::Men]));
        let kept = by_words.traits.minus(YOUNG).minus(Traits::of(&[Trait::Plaything, Trait::Youthful]));
        let traits = self.pinned(kept.union(of_tact).union(self.traits_of(interests)).union(reading.traits()));
        let (traits, ages, usual_ages, age_source) = joined_ages(&by_words, reading.age_range(), traits);
        let (traits, is_restricted) =
            (self.pinned(traits), |kind: &KindId| !self.taxonomy.kind(*kind).restrictions().is_empty());
        let theme = self.taxonomy.occasion_by_id(&reading.theme).filter(|id| self.taxonomy.occasion(*id).themed);
        Audience {
            ages,
            usual_ages,
            age_source,
            gender: by_words.gender.or(reading.gender.filter(|_| !self.is_gender_lifted())),
            restricted_kind: by_words
                .restricted_kind
                .or(kind.filter(is_restricted))
                .filter(|_| !traits.among(Traits::RESTRICTED).is_empty()),
            traits,
            theme: theme.or(by_words.theme),
            ..by_words
        }
    }
}

/// Its traits, the ages at which it may be offered, those at which it is usual, and where they come from.
fn joined_ages(by_words: &Audience, read: AgeRange, traits: Traits) -> (Traits, AgeRange, AgeRange, AgeSource) {
    let is_unfit = !traits.among(UNFIT_FOR_CHILDREN).is_empty();
    let is_for_children =
        !is_unfit && !traits.has(Trait::Pet) && (traits.has(Trait::Children) || read.max_months < 15 * 12);
    let with_young = |ages: AgeRange| match ages.min_months {
        ..24 if is_for_children => traits.union(YOUNG),
        ..TEENS if is_for_children => traits.with(Trait::Children),
        _ => traits.minus(YOUNG),
    };
    if by_words.age_source != AgeSource::Kind {
        // Stated ages hold, and the reading says where within them it is usual.
        let stated = by_words.ages;
        let (min_months, max_months) = (stated.min_months.max(read.min_months), stated.max_months.min(read.max_months));
        let usual = if min_months <= max_months && !stated.has_upper_end() {
            AgeRange { min_months, max_months }
        } else {
            by_words.usual_ages
        };
        let is_newly_unfit =
            traits.has(Trait::Mature) && !by_words.traits.has(Trait::Mature) && by_words.age_source == AgeSource::Text;
        return match is_newly_unfit {
            true => (
                traits.minus(YOUNG),
                AgeRange::years(16, AgeRange::MAX_YEARS),
                AgeRange::years(16, AgeRange::MAX_YEARS),
                AgeSource::Reading,
            ),
            false if read.overlaps(stated) => (with_young(usual), stated, usual, by_words.age_source),
            false => (traits.minus(YOUNG).union(by_words.traits.among(YOUNG)), stated, usual, by_words.age_source),
        };
    }
    let least = match () {
        () if is_unfit && !by_words.traits.has(Trait::Children) || !traits.among(Traits::RESTRICTED).is_empty() => {
            16 * 12
        }
        () if is_for_children => 0,
        () => THREE_YEARS,
    };
    let usual = AgeRange { min_months: read.min_months.max(least), max_months: read.max_months.max(least + 11) };
    let is_outgrown = is_for_children && usual.max_months < 9 * 12;
    let allowed = AgeRange {
        // From 13, ordinary things suit too.
        min_months: usual.min_months.min(TEENS).max(least),
        max_months: if is_outgrown { usual.max_months * 3 / 2 + 12 } else { AgeRange::ANY.max_months },
    };
    (with_young(usual), allowed, usual, AgeSource::Reading)
}
