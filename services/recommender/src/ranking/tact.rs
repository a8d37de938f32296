//! How well a product that the rules allow suits the person and the occasion: a factor from 0 to 1.

use giftgenius_catalog::{AgeRange, Language};
use giftgenius_taxonomy::{AgeSource, Audience, OccasionId, Relationship, Taxonomy, Trait, Traits};

use super::rules::Rules;

/// Low enough that such a gift follows every fitting one.
const LAST: f32 = 0.05;
/// Factors for an occasion's levels -1, -2 and -3.
const UNFITTING: [f32; 3] = [0.8, 0.45, LAST];
const GROWN_MONTHS: u16 = 18 * 12;
const YOUNG_UNTIL_MONTHS: u16 = 30 * 12;
/// How much of a guess about a child's taste still counts once their interests are known.
const BESIDE_ASKS: f32 = 0.4;
/// For a product that the shopper cannot read, in a shop that may have others.
const FOREIGN_TEXT: f32 = 0.7;

pub(crate) fn legibility(audience: &Audience, language: Language) -> f32 {
    if audience.readable_in.has(language) { 1.0 } else { FOREIGN_TEXT }
}

/// Whether a child is in the first or last year of ages that are only usual for the kind, where they are least sure.
pub(crate) fn is_borderline(age: AgeRange, audience: &Audience) -> bool {
    let (usual, child) = (audience.usual_ages, age.min_months.midpoint(age.max_months));
    // Three is where small parts become safe, and no guess.
    let is_barely_old_enough = child < usual.min_months + 12 && usual.min_months != 36;
    let is_at_an_end = is_barely_old_enough || child + 12 > usual.max_months;
    !audience.age_source.is_stated() && is_at_an_end && !audience.traits.has(Trait::Baby)
}

/// How well a thing whose usual ages include a child's suits that child.
fn childs_fit(age: AgeRange, audience: &Audience) -> f32 {
    let (usual, traits) = (audience.usual_ages, audience.traits);
    let years = |months: u16| f32::from(months.min(YOUNG_UNTIL_MONTHS)) / 12.0;
    let (child, from, to) =
        (years(age.min_months.midpoint(age.max_months)), years(usual.min_months), years(usual.max_months));
    // A thing made for that very age beats one that suits anybody, and one that the child has nearly outgrown.
    let breadth = 1.0 - 0.008 * (to - from);
    let outgrown =
        if traits.has(Trait::Children) { ((child - from) / (to - from).max(2.0) - 0.55).max(0.0) } else { 0.0 };
    // The child's own delight beats the parents' equipment.
    let delights = (child < 13.0 && traits.has(Trait::Plaything)) || (child >= 10.0 && traits.has(Trait::Youthful));
    let sureness = match audience.age_source {
        _ if is_borderline(age, audience) => 0.8,
        AgeSource::Kind | AgeSource::Reading => 0.92,
        AgeSource::Feed | AgeSource::Text => 1.0,
    };
    breadth * (1.0 - 0.8 * outgrown.min(0.5)) * sureness * if delights { 1.0 } else { 0.76 }
}

pub(crate) struct Tact<'a> {
    pub(crate) taxonomy: &'a Taxonomy,
    pub(crate) rules: &'a Rules,
    pub(crate) occasion: Option<OccasionId>,
    pub(crate) language: Language,
    /// Interests or words were asked for or required, which say more about the person than any guess.
    pub(crate) has_asks: bool,
}

impl Tact<'_> {
    pub(crate) fn factor(&self, audience: &Audience) -> f32 {
        let person =
            if self.rules.is_for_the_baby(audience) { 1.0 } else { self.age(audience) * self.gender(audience) };
        let unasked_pet = if audience.traits.has(Trait::Pet) && !self.has_asks { 0.6 } else { 1.0 };
        let language = legibility(audience, self.language);
        person * unasked_pet * language * self.relationship(audience.traits) * self.occasion(audience)
    }

    fn age(&self, audience: &Audience) -> f32 {
        let usual = audience.usual_ages;
        let is_childish = usual.max_months < 16 * 12;
        let Some(age) = self.rules.age.range() else {
            // Most gifts are for grown-ups, so with no age a child's thing is the less likely fit.
            let is_grown = self.rules.relationship.is_some_and(Relationship::is_grown);
            return if !is_childish {
                1.0
            } else if is_grown {
                0.25
            } else if self.has_asks {
                0.92
            } else {
                0.7
            };
        };
        if !age.overlaps(usual) {
            let gap =
                usual.min_months.saturating_sub(age.max_months).max(age.min_months.saturating_sub(usual.max_months));
            // With nothing known of their tastes, a grown-up's thing is no gift for a minor, nor a toy for a grown-up.
            if !self.has_asks && (age.max_months < GROWN_MONTHS || is_childish) {
                return 0.0;
            }
            // A year matters more to a young child.
            let years_off = f32::from(gap) / f32::from(age.min_months.clamp(36, 240));
            return 0.2 + 0.55 / (1.0 + 4.0 * years_off);
        } else if age.min_months >= GROWN_MONTHS {
            return if audience.traits.has(Trait::Children) { 0.7 } else { 1.0 };
        }
        let fit = childs_fit(age, audience);
        if self.has_asks { 1.0 - (1.0 - fit) * BESIDE_ASKS } else { fit }
    }

    fn gender(&self, audience: &Audience) -> f32 {
        match (audience.likely_gender(), self.rules.gender) {
            (Some(made_for), Some(given)) if made_for != given => 0.25,
            (Some(_), None) if !self.has_asks && !self.occasion_favours(audience.traits) => 0.88,
            (None, Some(_)) => 0.97,
            _ => 1.0,
        }
    }

    fn occasion_favours(&self, traits: Traits) -> bool {
        let levels = self.occasion.iter().flat_map(|id| &self.taxonomy.occasion(*id).traits);
        levels.into_iter().any(|(one, level)| *level >= 2 && traits.has(*one))
    }

    fn relationship(&self, traits: Traits) -> f32 {
        let when = |one: Trait, factor: f32| if traits.has(one) { factor } else { 1.0 };
        let unless = |one: Trait, factor: f32| if traits.has(one) { 1.0 } else { factor };
        let romance = Traits::of(&[Trait::Romantic]);
        match self.rules.relationship {
            Some(Relationship::Partner) => unless(Trait::Romantic, 0.97) * unless(Trait::Personal, 0.97),
            Some(Relationship::Colleague) => {
                when(Trait::Romantic, LAST)
                    * when(Trait::Personal, 0.45)
                    * when(Trait::Sentimental, 0.7)
                    * unless(Trait::Office, if self.has_asks { 0.96 } else { 0.8 })
            }
            Some(Relationship::Parent | Relationship::Grandparent) => {
                when(Trait::Romantic, LAST) * unless(Trait::Sentimental, 0.96)
            }
            Some(_) => when(Trait::Romantic, LAST),
            None if self.occasion_favours(romance) => 1.0,
            None => when(Trait::Romantic, if self.has_asks { 0.8 } else { 0.5 }),
        }
    }

    fn occasion(&self, audience: &Audience) -> f32 {
        let Some(id) = self.occasion else { return if audience.theme.is_some() { 0.8 } else { 1.0 } };
        let occasion = self.taxonomy.occasion(id);
        let is_akin =
            |theme| theme == id || occasion.like == Some(theme) || self.taxonomy.occasion(theme).like == Some(id);
        let unfitting = occasion.traits.iter().filter(|(one, level)| *level < 0 && audience.traits.has(*one));
        let worst = unfitting.map(|(_, level)| UNFITTING[level.unsigned_abs() as usize - 1]).fold(1.0, f32::min);
        worst * if audience.theme.is_none_or(is_akin) { 1.0 } else { 0.3 }
    }
}
