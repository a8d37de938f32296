//! The ages that a gift is offered for. Under thirteen that takes evidence: stated ages, its kind or its category.

use giftgenius_catalog::AgeRange;

use super::findings::Findings;
use super::identity::{Basis, are_akin};
use super::passage::Field;
use super::{AgeSource, head, stated_ages};
use crate::model::{Meaning, Title};
use crate::text::language::Latin;
use crate::{Trait, Traits};

const TEENS: u16 = 13 * 12;
const FROM_TEENS: AgeRange = AgeRange::years(13, AgeRange::MAX_YEARS);
const ORDINARY: AgeRange = AgeRange::years(14, AgeRange::MAX_YEARS);
const ADULTS: AgeRange = AgeRange::years(18, AgeRange::MAX_YEARS);
const CHILDREN: AgeRange = AgeRange::years(3, 12);
/// A child's version of a grown-up's thing, such as a watch or a backpack.
const SCHOOLCHILDREN: AgeRange = AgeRange::years(5, 12);
const BABIES: AgeRange = AgeRange::years(0, 1);
/// Small parts are a danger before this.
const THREE_YEARS: u16 = 36;

pub(crate) struct Ages {
    pub(crate) allowed: AgeRange,
    pub(crate) usual: AgeRange,
    pub(crate) source: AgeSource,
}

fn is_for_grown_ups(traits: Traits) -> bool {
    (traits.has(Trait::GrownUp) || traits.has(Trait::Mature)) && !traits.has(Trait::Children)
}

/// The ages outside which it is not offered, where nothing states any.
fn allowed_ages(usual: AgeRange, traits: Traits, is_unrated: bool) -> AgeRange {
    let min_months = match usual {
        _ if is_for_grown_ups(traits) || is_unrated => 16 * 12,
        SCHOOLCHILDREN => THREE_YEARS,
        _ => usual.min_months.min(TEENS),
    };
    let is_outgrown = traits.has(Trait::Children) && usual.max_months < 9 * 12;
    AgeRange {
        min_months,
        max_months: if is_outgrown { usual.max_months * 3 / 2 + 12 } else { AgeRange::ANY.max_months },
    }
}

/// A soft toy may be a collector's, with eyes that come off. Only a kind that is outgrown early is safe before three.
fn past_choking(ages: AgeRange) -> AgeRange {
    if ages.max_months < 7 * 12 { ages } else { AgeRange { min_months: ages.min_months.max(THREE_YEARS), ..ages } }
}

/// Stated ages say whether it is a child's or a baby's.
fn with_stated(traits: Traits, ages: AgeRange, is_plaything: bool) -> Traits {
    let is_for_children =
        ages.max_months < 15 * 12 || (ages.min_months < THREE_YEARS && (is_plaything || ages.min_months > 0));
    match ages.min_months {
        ..24 if is_for_children => traits.with(Trait::Baby).with(Trait::Children),
        _ if is_for_children => traits.with(Trait::Children).minus(Traits::of(&[Trait::Baby])),
        // A feed may give the parents' ages for a baby's things.
        TEENS.. if !traits.has(Trait::Baby) => traits.minus(Traits::of(&[Trait::Children])),
        24..TEENS => traits.minus(Traits::of(&[Trait::Baby])),
        _ => traits,
    }
}

impl Findings<'_> {
    /// The narrowest life stage that its words name, such as "toddler".
    fn named_stage(&self, is_from_three: bool) -> Option<AgeRange> {
        let own = self.passages.iter().filter(|passage| passage.field != Field::Elsewhere);
        let stages = own.flat_map(|passage| {
            let named = passage.hits.iter().filter_map(|hit| match hit.meaning {
                Meaning::Stage(stage) => Some(self.taxonomy.stages[usize::from(stage)].ages),
                _ => None,
            });
            named.filter(move |ages| {
                ages.min_months >= THREE_YEARS || !is_from_three || passage.field != Field::Description
            })
        });
        stages.min_by_key(|ages| ages.max_months - ages.min_months)
    }

    /// The ages at which people are glad to get it, where nothing states any.
    fn usual_ages(&self, traits: Traits) -> AgeRange {
        let kind = self.identity.kind(self.taxonomy);
        let of_kind = kind.and_then(|kind| kind.ages);
        if !traits.among(Traits::RESTRICTED).is_empty() || is_for_grown_ups(traits) {
            ADULTS
        } else if traits.has(Trait::Baby) {
            // "Suitable from birth" does not make a teddy bear a baby's alone.
            let is_babys_alone =
                self.evidence.about(Trait::Baby).any(|mention| mention.is_firm() && mention.is_in_label());
            let is_toy = kind.is_some_and(|kind| kind.traits.has(Trait::Children)) && !is_babys_alone;
            let of_toy =
                of_kind.filter(|_| is_toy).map(|ages| AgeRange { min_months: 0, max_months: ages.max_months.min(71) });
            of_kind.filter(|ages| ages.max_months < 48).or(of_toy).unwrap_or(BABIES)
        } else if traits.has(Trait::Children) {
            let stage = self.named_stage(of_kind.is_some_and(|ages| ages.min_months >= THREE_YEARS));
            let staged = stage
                .filter(|ages| *ages != CHILDREN)
                .map(|ages| AgeRange { max_months: ages.max_months + 12, ..ages });
            // Adults build bricks and fly kites too, unless the product itself says that it is for children.
            let is_childs_kind = kind.is_some_and(|kind| kind.traits.has(Trait::Children));
            let max_months =
                |ages: AgeRange| if is_childs_kind { ages.max_months } else { ages.max_months.min(14 * 12) };
            let shared = of_kind.filter(|ages| ages.min_months < TEENS).map(past_choking);
            let is_grown_ups_kind = kind.is_some_and(|kind| kind.is_clear() && !kind.title.is_a_works());
            let otherwise = if is_grown_ups_kind && !is_childs_kind { SCHOOLCHILDREN } else { CHILDREN };
            staged.or(shared.map(|ages| AgeRange { max_months: max_months(ages), ..ages })).unwrap_or(otherwise)
        } else {
            let ages = of_kind.map_or(ORDINARY, past_choking);
            let is_sure = matches!(self.identity.basis, Basis::Title | Basis::Category);
            // A shop's shelf of men's shoes or dogs' toys is no place for a child, whatever a title seems to name.
            let shelf = self.identity.category_kind.and_then(|kind| self.taxonomy.kind(kind).ages);
            let is_elsewhere = traits.has(Trait::Pet) || shelf.is_some_and(|ages| ages.min_months >= 16 * 12);
            let min_months = if is_sure && !is_elsewhere { ages.min_months } else { ages.min_months.max(TEENS) };
            let min_months = if self.is_labelled_for_adults() { min_months.max(16 * 12) } else { min_months };
            if min_months <= ages.max_months { AgeRange { min_months, ..ages } } else { ORDINARY }
        }
    }

    /// Whether a plain book's description calls it a novel, a thriller or the like.
    fn is_described_as_for_older_readers(&self) -> bool {
        let Some(own) = self.identity.kind(self.taxonomy).filter(|own| own.title == Title::Subject) else {
            return false;
        };
        let described = self.passages.iter().filter(|passage| passage.field == Field::Description);
        let mut named =
            described.flat_map(|text| head::nouns(text, self.taxonomy)).map(|(id, _)| self.taxonomy.kind(id));
        named.any(|kind| {
            let is_older = kind.ages.is_some_and(|ages| ages.min_months > TEENS) && !kind.traits.has(Trait::Youthful);
            kind.title == Title::Work && is_older && are_akin(kind, own, self.taxonomy)
        })
    }

    /// Its ages, and its traits as they leave them.
    pub(crate) fn ages(&self, traits: Traits) -> (Traits, Ages) {
        let is_plaything = traits.has(Trait::Children) || traits.has(Trait::Plaything);
        // On a thing for grown-ups, "3+" only warns of small parts, and "6-12 months" is how long a cheese ripens.
        let is_warning = |ages: &AgeRange| {
            let is_grown = is_for_grown_ups(traits) || (!is_plaything && self.usual_ages(traits).min_months >= 16 * 12);
            let is_ordinary =
                !is_plaything && self.identity.kind.is_some() && self.usual_ages(traits).min_months > TEENS;
            (is_grown && ages.min_months == THREE_YEARS && !ages.has_upper_end())
                || (is_ordinary && ages.min_months < TEENS && !stated_ages::is_cued(self.passages))
        };
        let in_text = || stated_ages::stated(self.passages, is_plaything).filter(|ages| !is_warning(ages));
        // Google's age group `adult` is what a feed says when it has nothing to say.
        let is_called_adult = self.pin.ages.is_none() && self.gift.ages == Some(FROM_TEENS);
        let in_feed = self.pin.ages.or(self.gift.ages).filter(|_| !is_called_adult);
        let stated = in_feed.map(|ages| (ages, AgeSource::Feed)).or_else(|| Some((in_text()?, AgeSource::Text)));
        let Some((ages, source)) = stated else {
            let usual = self.usual_ages(traits);
            // Nothing tells what is inside a novel that is not shelved for the young.
            let title = self.identity.title(self.taxonomy);
            let is_closed = title == Some(Title::Work)
                || (title == Some(Title::Subject) && self.identity.basis > Basis::UnsureTitle);
            let is_older =
                || usual.min_months > TEENS || (usual.min_months == TEENS && self.is_described_as_for_older_readers());
            let allowed = allowed_ages(usual, traits, is_closed && !traits.has(Trait::Youthful) && is_older());
            let is_doubted = is_called_adult && !traits.has(Trait::Children);
            let min_months = if is_doubted { allowed.min_months.max(TEENS) } else { allowed.min_months };
            // In a language that we cannot read, wine looks like any ordinary thing.
            let is_unread = self.passages.iter().all(|passage| passage.languages.latin == Latin::Lacking);
            let min_months = if is_unread && !traits.has(Trait::Children) { ADULTS.min_months } else { min_months };
            let allowed = AgeRange { max_months: allowed.max_months.max(min_months), ..allowed };
            return (traits, Ages { allowed: AgeRange { min_months, ..allowed }, usual, source: AgeSource::Kind });
        };
        let traits = self.pinned(with_stated(traits, ages, is_plaything));
        let usual = self.usual_ages(traits);
        if ages.has_upper_end() || !ages.overlaps(usual) {
            return (traits, Ages { allowed: ages, usual: ages, source });
        }
        // "3+" has no end, but a child's toy is still outgrown.
        let max_months = usual.max_months.max(ages.min_months + 48).min(ages.max_months);
        let is_outgrown = source == AgeSource::Text && traits.has(Trait::Baby);
        let allowed = if is_outgrown { AgeRange { max_months: max_months + 36, ..ages } } else { ages };
        (traits, Ages { allowed, usual: AgeRange { max_months, ..ages }, source })
    }
}
