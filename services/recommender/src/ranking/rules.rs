//! The rules about the person, safety and delivery. Recommend, similar and explain all go through [`Rules::check`].

use giftgenius_catalog::{AgeRange, Gender};
use giftgenius_index::Facts;
use giftgenius_taxonomy::{Audience, InterestId, KindId, Relationship, Taxonomy, Trait, Traits};

use crate::Delivery;
use crate::settings::is_forbidden_in_review;

const THREE_YEARS: u16 = 3 * 12;
const ADULT_MONTHS: u16 = 18 * 12;
const DELICATE: Traits = Traits::of(&[Trait::Memorial, Trait::Private, Trait::AdultsOnly]);

/// Why a product may not be offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exclusion {
    Age,
    NotForUnderThrees,
    Gender,
    UnderLegalAge,
    RestrictedAndUnasked,
    Intimate,
    AdultsOnly,
    Memorial,
    Private,
    OtherDepartment,
    Delivery,
    Withheld,
}

impl Exclusion {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Age => "the recipient's age is outside its range",
            Self::NotForUnderThrees => "the recipient is under three, and it is not made for children",
            Self::Gender => "it is made for the other gender",
            Self::UnderLegalAge => "it has a legal age, which the recipient is under",
            Self::RestrictedAndUnasked => "it has a legal age; no age was given, and nothing asked for its kind",
            Self::Intimate => "it is intimate, which is only for a partner or on request",
            Self::AdultsOnly => "it is only for adults",
            Self::Memorial => "it is for a death, and neither the occasion nor the wishes speak of one",
            Self::Private => "it is too private for this relationship, and was not asked for",
            Self::OtherDepartment => "it is for another gender or generation than the gift that it should be like",
            Self::Delivery => "it cannot be delivered in the way, to the country or in the time asked",
            Self::Withheld => "app.review_safe withholds it",
        }
    }
}

/// The restricted goods that a request asks for.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Asked {
    kinds: Vec<KindId>,
    /// Traits of which some kind is asked for. They admit only products whose own kind is unknown.
    some: Traits,
    /// Traits that are asked for as a whole.
    all: Traits,
    /// Traits that only tact holds back.
    delicate: Traits,
}

impl Asked {
    pub(crate) fn add_kind(&mut self, kind: KindId, taxonomy: &Taxonomy) {
        let restricted = taxonomy.kind(kind).traits.among(Traits::RESTRICTED);
        self.delicate = self.delicate.union(taxonomy.kind(kind).traits.among(DELICATE));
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
        self.delicate = self.delicate.union(source.traits.among(DELICATE));
        self.kinds.extend(source.restricted_kind);
        self.some = self.some.union(source.traits.among(Traits::RESTRICTED));
    }

    pub(crate) fn add_grief(&mut self) {
        self.delicate = self.delicate.with(Trait::Memorial);
    }

    fn covers(&self, audience: &Audience, traits: Traits) -> bool {
        traits.minus(self.all).is_empty()
            || audience.restricted_kind.map_or(traits.minus(self.some).is_empty(), |kind| self.kinds.contains(&kind))
    }
}

/// What is known of the recipient's age.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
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

    pub(crate) fn is_minor(self) -> bool {
        self.is_under(ADULT_MONTHS)
    }

    fn is_under(self, months: u16) -> bool {
        match self {
            Self::Unknown => false,
            Self::Given(range) => range.min_months < months,
            Self::OfSource(range) => range.max_months < months,
        }
    }
}

/// Recipients who are alike in all this share the fits that the index keeps.
#[derive(Clone, Hash)]
pub(crate) struct Rules {
    pub(crate) legal_age: u16,
    pub(crate) review_safe: bool,
    pub(crate) age: Age,
    pub(crate) gender: Option<Gender>,
    pub(crate) relationship: Option<Relationship>,
    /// A baby shower or a new parent: things for a baby fit whatever the recipient's own age.
    pub(crate) welcomes_baby: bool,
    pub(crate) is_new_parent: bool,
    pub(crate) asked: Asked,
    /// Where gifts should be like another: the gender that it is made for, if any.
    pub(crate) like: Option<Option<Gender>>,
    pub(crate) delivery: Delivery,
    /// Whether anything that ships can reach the country in time.
    pub(crate) can_ship: bool,
}

impl Rules {
    pub(crate) fn is_for_the_baby(&self, audience: &Audience) -> bool {
        self.welcomes_baby && audience.traits.has(Trait::Baby) && audience.ages.min_months <= 12
    }

    /// What the request says of the recipient overrules the source.
    fn is_in_department(&self, audience: &Audience) -> bool {
        let Some(source) = &self.like else { return true };
        let genders = source.filter(|_| self.gender.is_none()).zip(audience.likely_gender());
        let is_only_for_children = audience.traits.has(Trait::Children) && audience.usual_ages.max_months < 13 * 12;
        genders.is_none_or(|(one, other)| one == other) && (self.age != Age::Unknown || !is_only_for_children)
    }

    pub(crate) fn check(&self, facts: &Facts) -> Result<(), Exclusion> {
        let audience = &facts.audience;
        let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        require(!(self.review_safe && is_forbidden_in_review(facts)), Exclusion::Withheld)?;
        let is_deliverable = match self.delivery {
            Delivery::Any => !facts.ships || self.can_ship,
            Delivery::Digital => !facts.ships,
            Delivery::Physical => facts.ships && self.can_ship,
        };
        require(is_deliverable, Exclusion::Delivery)?;
        let is_for_gender = self.gender.zip(audience.gender).is_none_or(|(one, other)| one == other);
        // A mother-to-be's gender says nothing of her baby's. With the occasion alone, it may be the baby's.
        let is_for_parent = self.is_new_parent && self.is_for_the_baby(audience) && !self.age.is_minor();
        require(is_for_gender || is_for_parent, Exclusion::Gender)?;
        require(self.is_in_department(audience), Exclusion::OtherDepartment)?;
        let is_in_range = self.age.range().is_none_or(|range| range.overlaps(audience.ages));
        require(is_in_range || self.is_for_the_baby(audience), Exclusion::Age)?;
        require(!self.age.is_under(THREE_YEARS) || audience.traits.has(Trait::Children), Exclusion::NotForUnderThrees)?;
        let age_restricted = audience.traits.among(Traits::AGE_RESTRICTED);
        if !age_restricted.is_empty() {
            require(!self.age.is_under(self.legal_age * 12), Exclusion::UnderLegalAge)?;
            let is_of_age = matches!(self.age, Age::Given(_));
            require(is_of_age || self.asked.covers(audience, age_restricted), Exclusion::RestrictedAndUnasked)?;
        }
        if audience.traits.has(Trait::Intimate) {
            let is_welcome = match self.relationship {
                Some(Relationship::Partner) => true,
                None | Some(Relationship::Friend) => self.asked.covers(audience, Traits::of(&[Trait::Intimate])),
                Some(_) => false,
            };
            require(is_welcome && !self.age.is_minor(), Exclusion::Intimate)?;
        }
        require(!self.age.is_minor() || audience.traits.among(Traits::RESTRICTED).is_empty(), Exclusion::AdultsOnly)?;
        let is_unasked = |one: Trait| audience.traits.has(one) && !self.asked.delicate.has(one);
        require(!is_unasked(Trait::Memorial), Exclusion::Memorial)?;
        let is_formal = matches!(
            self.relationship,
            Some(Relationship::Parent | Relationship::Grandparent | Relationship::Colleague)
        );
        let is_private = is_unasked(Trait::Private) || is_unasked(Trait::AdultsOnly);
        require(!is_formal || !is_private, Exclusion::Private)
    }
}
