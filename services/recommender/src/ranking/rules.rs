//! The rules about the person, safety and delivery. Recommend, similar and explain all go through [`Rules::check`].

use giftgenius_catalog::{AgeRange, Gender};
use giftgenius_index::Facts;
use giftgenius_taxonomy::{Audience, InterestId, KindId, Relationship, Taxonomy, Trait, Traits};

use crate::{Delivery, Settings};

const THREE_YEARS: u16 = 3 * 12;
const ADULT_MONTHS: u16 = 18 * 12;

/// Why a product may not be offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exclusion {
    Age,
    NotForUnderThrees,
    Gender,
    UnderLegalAge,
    RestrictedAndUnasked,
    Intimate,
    Delivery,
    Withheld,
}

impl Exclusion {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Age => "the recipient's age is outside its range",
            Self::NotForUnderThrees => "the recipient is under three, and it is not made for children",
            Self::Gender => "the feed marks it for the other gender",
            Self::UnderLegalAge => "it has a legal age, which the recipient is under",
            Self::RestrictedAndUnasked => "it has a legal age; no age was given, and nothing asked for its kind",
            Self::Intimate => "it is intimate, which is only for a partner or on request",
            Self::Delivery => "it cannot be delivered in the way, to the country or in the time asked",
            Self::Withheld => "app.review_safe withholds it",
        }
    }
}

/// The restricted goods that a request asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Asked {
    kinds: Vec<KindId>,
    /// Traits of which some kind is asked for. They admit only products whose own kind is unknown.
    some: Traits,
    /// Traits that are asked for as a whole.
    all: Traits,
}

impl Asked {
    pub(crate) fn add_kind(&mut self, kind: KindId, taxonomy: &Taxonomy) {
        let restricted = taxonomy.kind(kind).traits.among(Traits::RESTRICTED);
        if !restricted.is_empty() {
            self.kinds.push(kind);
            self.some = self.some.union(restricted);
        }
    }

    pub(crate) fn add_interest(&mut self, interest: InterestId, taxonomy: &Taxonomy) {
        taxonomy.interest(interest).asks_for.iter().for_each(|kind| self.add_kind(*kind, taxonomy));
        self.all = Trait::of_id(&taxonomy.interest(interest).id).map_or(self.all, |whole| self.all.with(whole));
    }

    pub(crate) fn add_source(&mut self, source: &Audience) {
        self.kinds.extend(source.restricted_kind);
        self.some = self.some.union(source.traits.among(Traits::RESTRICTED));
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let kinds = [self.kinds.as_slice(), &other.kinds].concat();
        Self { kinds, some: self.some.union(other.some), all: self.all.union(other.all) }
    }

    fn covers(&self, audience: &Audience, traits: Traits) -> bool {
        traits.minus(self.all).is_empty()
            || audience.restricted_kind.map_or(traits.minus(self.some).is_empty(), |kind| self.kinds.contains(&kind))
    }
}

/// What is known of the recipient's age.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Age {
    Unknown,
    /// From an age or a life stage.
    Given(AgeRange),
    /// From the gift that others should be like.
    OfSource(AgeRange),
}

impl Age {
    pub(crate) fn range(self) -> Option<AgeRange> {
        if let Self::Given(range) | Self::OfSource(range) = self { Some(range) } else { None }
    }

    fn is_under(self, months: u16) -> bool {
        match self {
            Self::Unknown => false,
            Self::Given(range) => range.min_months < months,
            Self::OfSource(range) => range.max_months < months,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Rules<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) age: Age,
    pub(crate) gender: Option<Gender>,
    pub(crate) relationship: Option<Relationship>,
    /// A baby shower or a new parent: things for a baby fit whatever the recipient's own age and gender.
    pub(crate) welcomes_baby: bool,
    pub(crate) asked: Asked,
    pub(crate) delivery: Delivery,
    /// Whether anything that ships can reach the country in time.
    pub(crate) can_ship: bool,
}

impl Rules<'_> {
    pub(crate) fn is_for_the_baby(&self, audience: &Audience) -> bool {
        self.welcomes_baby && audience.traits.has(Trait::Baby) && audience.ages.min_months <= 12
    }

    pub(crate) fn check(&self, facts: &Facts) -> Result<(), Exclusion> {
        let audience = &facts.audience;
        let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        require(!self.settings.withholds(facts), Exclusion::Withheld)?;
        let is_deliverable = match self.delivery {
            Delivery::Any => !facts.ships || self.can_ship,
            Delivery::Digital => !facts.ships,
            Delivery::Physical => facts.ships && self.can_ship,
        };
        require(is_deliverable, Exclusion::Delivery)?;
        require(self.gender.zip(audience.gender).is_none_or(|(one, other)| one == other), Exclusion::Gender)?;
        let is_in_range = self.age.range().is_none_or(|range| range.overlaps(audience.ages));
        require(is_in_range || self.is_for_the_baby(audience), Exclusion::Age)?;
        require(!self.age.is_under(THREE_YEARS) || audience.traits.has(Trait::Children), Exclusion::NotForUnderThrees)?;
        let age_restricted = audience.traits.among(Traits::AGE_RESTRICTED);
        if !age_restricted.is_empty() {
            require(!self.age.is_under(self.settings.legal_age * 12), Exclusion::UnderLegalAge)?;
            let is_of_age = matches!(self.age, Age::Given(_));
            require(is_of_age || self.asked.covers(audience, age_restricted), Exclusion::RestrictedAndUnasked)?;
        }
        if audience.traits.has(Trait::Intimate) {
            let is_welcome = match self.relationship {
                Some(Relationship::Partner) => true,
                None | Some(Relationship::Friend) => self.asked.covers(audience, Traits::of(&[Trait::Intimate])),
                Some(_) => false,
            };
            require(is_welcome && !self.age.is_under(ADULT_MONTHS), Exclusion::Intimate)?;
        }
        Ok(())
    }
}
