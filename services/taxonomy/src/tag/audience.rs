//! Decides whom a gift is for: its traits and its ages.

use giftgenius_catalog::{AgeRange, Gift, Language};

use super::evidence::{Standing, standing};
use super::head::Head;
use super::passage::{Field, Passage};
use super::{Affinity, AgeSource, Audience, Tags, ages, total_of};
use crate::model::{Meaning, Pin, Strength, Subject};
use crate::{Kind, OccasionId, Taxonomy, Trait, Traits};

/// Evidence that gives a trait: a sure phrase anywhere early, or a likely one in the title or category.
const HAS_TRAIT: f32 = 0.41;
const CLEAR_AFFINITY: u8 = 16;
const GROWN_UPS: AgeRange = AgeRange::years(14, AgeRange::MAX_YEARS);
const CHILDREN: AgeRange = AgeRange::years(3, 12);
const BABIES: AgeRange = AgeRange::years(0, 1);

fn has_phrase(passages: &[Passage], one: Trait, strength: Strength, fields: &[Field]) -> bool {
    let subject = Subject::Trait(one as u8);
    passages.iter().filter(|passage| fields.contains(&passage.field)).any(|passage| {
        let mut found = passage.hits.iter().filter(|hit| hit.meaning == Meaning::Evidence(subject, strength));
        found.any(|hit| strength == Strength::Not || standing(hit, subject, &passage.hits) != Standing::Cancelled)
    })
}

fn restrictions(gift: &Gift, passages: &[Passage], head: &Head, taxonomy: &Taxonomy) -> Traits {
    let named = head.restricted.map(|kind| taxonomy.kind(kind).traits).unwrap_or_default();
    // A category such as "Wine & Spirits" also holds corkscrews, so it does not overrule a title that names the thing.
    let is_harmless_kind =
        head.is_certain() && head.restricted.is_none() && head.kind.is_some_and(|kind| !taxonomy.kind(kind).vague);
    let is_restricted = |one: &Trait| {
        let says = |strength, fields| has_phrase(passages, *one, strength, fields);
        let is_said = named.has(*one)
            || says(Strength::Sure, &[Field::Title, Field::Category, Field::Tags, Field::Description])
            || (says(Strength::Likely, &[Field::Title, Field::Category])
                && (!is_harmless_kind || *one == Trait::Intimate));
        (is_said && !says(Strength::Not, &[Field::Title])) || (gift.adult && *one == Trait::Intimate)
    };
    Traits::RESTRICTED.iter().filter(is_restricted).fold(Traits::default(), Traits::with)
}

fn traits(gift: &Gift, passages: &[Passage], head: &Head, totals: &[(Subject, f32)], taxonomy: &Taxonomy) -> Traits {
    let of_kind =
        head.kind.filter(|_| head.confidence >= 0.5).map(|kind| taxonomy.kind(kind).traits).unwrap_or_default();
    let of_text = Trait::ALL
        .iter()
        .copied()
        .filter(|one| total_of(totals, *one) >= HAS_TRAIT)
        .fold(Traits::default(), Traits::with);
    let mut traits =
        of_kind.union(of_text).minus(Traits::RESTRICTED).union(restrictions(gift, passages, head, taxonomy));
    let (women, men) = (Traits::of(&[Trait::Women]), Traits::of(&[Trait::Men]));
    if traits.has(Trait::Women) && traits.has(Trait::Men) {
        // The text overrules the kind, as in "men's necklace". Text that names both leans to neither.
        traits = traits.minus(women.union(men)).union(if of_text.has(Trait::Women) == of_text.has(Trait::Men) {
            Traits::default()
        } else {
            of_text.among(women.union(men))
        });
    }
    // "Your baby" in a description does not make a thing for older children safe for one.
    let is_from_three = head.kind.and_then(|kind| taxonomy.kind(kind).ages).is_some_and(|ages| ages.min_months >= 36);
    let is_labelled =
        |strength| has_phrase(passages, Trait::Baby, strength, &[Field::Title, Field::Category, Field::Tags]);
    if is_from_three && head.is_certain() && !is_labelled(Strength::Sure) && !is_labelled(Strength::Likely) {
        traits = traits.minus(Traits::of(&[Trait::Baby]));
    }
    let young = Traits::of(&[Trait::Children, Trait::Baby]);
    // A toy for a dog and a gin "for new parents" are not for children.
    if traits.has(Trait::Pet) || !traits.among(Traits::RESTRICTED).is_empty() {
        traits = traits.minus(young);
    } else if traits.has(Trait::Baby) {
        traits = traits.with(Trait::Children);
    }
    traits
}

/// The ages at which people are glad to get it, where nothing states any.
fn usual_ages(
    passages: &[Passage],
    kind: Option<&Kind>,
    traits: Traits,
    interests: &[Affinity],
    taxonomy: &Taxonomy,
) -> AgeRange {
    let of_kind = kind.and_then(|kind| kind.ages);
    let strong = interests.iter().filter(|affinity| affinity.strength >= Tags::FULL / 2);
    let of_interest = strong.filter_map(|affinity| taxonomy.interest(affinity.interest).ages).next();
    let is_from_three = of_kind.is_some_and(|ages| ages.min_months >= 36);
    let stages = passages.iter().flat_map(|passage| {
        let named = passage.hits.iter().filter_map(|hit| match hit.meaning {
            Meaning::Stage(stage) => Some(taxonomy.stages[usize::from(stage)].ages),
            _ => None,
        });
        named.filter(move |ages| ages.min_months >= 36 || !is_from_three || passage.field != Field::Description)
    });
    let of_stage = stages.min_by_key(|ages| ages.max_months - ages.min_months);
    let childish = |ages: &AgeRange| ages.max_months < AgeRange::years(0, 17).max_months;
    if !traits.among(Traits::RESTRICTED).is_empty() || is_for_grown_ups(traits) {
        AgeRange::years(18, AgeRange::MAX_YEARS)
    } else if traits.has(Trait::Baby) {
        of_kind.filter(|ages| ages.max_months < 48).unwrap_or(BABIES)
    } else if traits.has(Trait::Children) {
        let staged =
            of_stage.filter(|ages| *ages != CHILDREN).map(|ages| AgeRange { max_months: ages.max_months + 12, ..ages });
        let shared = of_kind.filter(|ages| ages.min_months < CHILDREN.max_months).map(|ages| {
            // Adults build bricks and fly kites too, unless the product itself says that it is for children.
            if kind.is_some_and(|kind| kind.traits.has(Trait::Children)) {
                ages
            } else {
                AgeRange { max_months: ages.max_months.min(14 * 12), ..ages }
            }
        });
        staged.or(shared).or(of_interest.filter(childish)).unwrap_or(CHILDREN)
    } else {
        let ages = of_kind.or(of_interest).unwrap_or(GROWN_UPS);
        // A mug is for grown-ups, but a dinosaur mug is for a child too.
        AgeRange {
            min_months: of_interest
                .filter(childish)
                .map_or(ages.min_months, |young| young.min_months.min(ages.min_months).max(36)),
            ..ages
        }
    }
}

fn is_for_grown_ups(traits: Traits) -> bool {
    traits.has(Trait::GrownUp) && !traits.has(Trait::Children)
}

/// The ages outside which it would plainly be wrong.
fn tolerable_ages(usual: AgeRange, traits: Traits, kind: Option<&Kind>) -> AgeRange {
    let adults_only =
        kind.and_then(|kind| kind.ages).is_some_and(|ages| ages.min_months >= 18 * 12) && !traits.has(Trait::Children);
    let min_months = match usual.min_months {
        _ if is_for_grown_ups(traits) => 16 * 12,
        _ if adults_only => 10 * 12,
        // Small parts are a danger before three.
        months => {
            if months >= 36 {
                36
            } else {
                0
            }
        }
    };
    let outgrown = traits.has(Trait::Children) && usual.max_months < 9 * 12;
    AgeRange { min_months, max_months: if outgrown { usual.max_months * 3 / 2 + 24 } else { AgeRange::ANY.max_months } }
}

/// The occasion that a product's title or category says it is made for.
fn theme(passages: &[Passage], taxonomy: &Taxonomy) -> Option<OccasionId> {
    let mut themes =
        passages.iter().filter(|passage| matches!(passage.field, Field::Title | Field::Category)).flat_map(|passage| {
            passage.hits.iter().filter_map(|hit| match hit.meaning {
                Meaning::Evidence(subject @ Subject::Occasion(id), Strength::Sure) => {
                    Some(id).filter(|_| standing(hit, subject, &passage.hits) != Standing::Cancelled)
                }
                _ => None,
            })
        });
    let first = themes.next().filter(|id| taxonomy.occasion(*id).themed)?;
    // A title that lists several occasions is made for none.
    let akin = |one: OccasionId, other| {
        one == other || taxonomy.occasion(one).like == Some(other) || taxonomy.occasion(other).like == Some(one)
    };
    themes.all(|other| akin(first, other)).then_some(first)
}

pub(crate) fn judge(
    gift: &Gift,
    passages: &[Passage],
    head: &Head,
    totals: &[(Subject, f32)],
    interests: &[Affinity],
    pin: &Pin,
    taxonomy: &Taxonomy,
) -> Audience {
    let kind = head.kind.filter(|_| head.confidence >= 0.5).map(|kind| taxonomy.kind(kind));
    let pinned = |traits: Traits| {
        pin.traits
            .iter()
            .fold(traits, |traits, (one, has)| if *has { traits.with(*one) } else { traits.minus(Traits::of(&[*one])) })
    };
    let clear = interests.iter().filter(|affinity| affinity.strength >= CLEAR_AFFINITY);
    let of_interests = clear.map(|affinity| taxonomy.interest(affinity.interest).traits);
    let mut traits = pinned(of_interests.fold(traits(gift, passages, head, totals, taxonomy), Traits::union));
    let is_plaything = traits.has(Trait::Children) || traits.has(Trait::Plaything);
    // On a thing for grown-ups, "3+" only warns of small parts.
    let is_warning = |ages: &AgeRange| is_for_grown_ups(traits) && ages.min_months == 36 && !ages.has_upper_end();
    let in_text =
        || ages::stated(passages, is_plaything).filter(|ages| !is_warning(ages)).map(|ages| (ages, AgeSource::Text));
    let stated = pin.ages.or(gift.ages).map(|ages| (ages, AgeSource::Feed)).or_else(in_text);
    if let Some((ages, _)) = stated {
        let is_for_children =
            ages.max_months < 15 * 12 || (ages.min_months < 36 && (is_plaything || ages.min_months > 0));
        traits = match ages.min_months {
            ..24 if is_for_children => traits.with(Trait::Baby).with(Trait::Children),
            _ if is_for_children => traits.with(Trait::Children).minus(Traits::of(&[Trait::Baby])),
            // A feed may give the parents' ages for a baby's things.
            156.. if !traits.has(Trait::Baby) => traits.minus(Traits::of(&[Trait::Children])),
            24..156 => traits.minus(Traits::of(&[Trait::Baby])),
            _ => traits,
        };
    }
    let traits = pinned(traits);
    let usual = usual_ages(passages, kind, traits, interests, taxonomy);
    let (ages, age_source, usual_ages) = match stated {
        Some((ages, source)) if ages.has_upper_end() || !ages.overlaps(usual) => (ages, source, ages),
        // "3+" has no end, but a child's toy is still outgrown.
        Some((ages, source)) => {
            let max_months = usual.max_months.max(ages.min_months + 48).min(ages.max_months);
            let outgrown = source == AgeSource::Text && traits.has(Trait::Baby);
            (
                if outgrown { AgeRange { max_months: max_months + 36, ..ages } } else { ages },
                source,
                AgeRange { max_months, ..ages },
            )
        }
        None => (tolerable_ages(usual, traits, kind), AgeSource::Kind, usual),
    };
    let restricted_kind = head.restricted.filter(|_| !traits.among(Traits::RESTRICTED).is_empty());
    Audience {
        ages,
        age_source,
        usual_ages,
        gender: gift.gender,
        traits,
        restricted_kind,
        theme: theme(passages, taxonomy),
        readable_in: Language::SPOKEN.map(|language| passages.iter().any(|passage| passage.is_title_in(language))),
    }
}
