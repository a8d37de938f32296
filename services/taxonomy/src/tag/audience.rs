//! Decides whom a gift is for: its traits and its gender. Like its ages, they come from rules.

use giftgenius_catalog::{Gender, LanguageSet};

use super::evidence::is_cancelled;
use super::findings::Findings;
use super::head;
use super::identity::Basis;
use super::passage::{Field, Passage};
use super::{Affinity, Audience};
use crate::model::{Grammar, Strength, Title};
use crate::text::is_cyrillic;
use crate::weights::feature::Spot;
use crate::{KindId, Trait, Traits};

const CLEAR_AFFINITY: u8 = 16;
/// The share of a category that makes a product of it a child's.
const CHILDRENS_CATEGORY: f32 = 0.6;
/// Words this early in a description are about the product itself.
const OPENING_WORDS: usize = 30;
const YOUNG: Traits = Traits::of(&[Trait::Children, Trait::Baby]);
const GENDERS: Traits = Traits::of(&[Trait::Women, Trait::Men]);

impl Findings<'_> {
    /// Whether a step of its category is one that holds children's things alone, as "Toys" is.
    fn is_shelved_for_children(&self) -> bool {
        self.passages.iter().filter(|passage| passage.field == Field::Category).any(|category| {
            let is_childs = |kind: KindId| self.taxonomy.kind(kind).traits.has(Trait::Children);
            let nouns = head::nouns(category, self.taxonomy);
            nouns.iter().any(|(kind, hit)| is_childs(*kind) && !category.is_neighbouring_shelf(hit.start))
        })
    }

    /// Whether its title or category says that it is for men, for women or for adults, and so not for children alone.
    pub(crate) fn is_labelled_for_adults(&self) -> bool {
        let labels = self.passages.iter().filter(|passage| matches!(passage.field, Field::Title | Field::Category));
        let mut words = labels.flat_map(|label| [Grammar::Womens, Grammar::Mens].map(|word| label.grammar(word)));
        words.any(|mut hits| hits.next().is_some()) || self.is_called_adults_own()
    }

    /// Whether the words or the neighbours show that it is made for children, or for a baby.
    fn is_shown_to_be_for(&self, young: Trait) -> bool {
        let kind = self.identity.clear_kind(Basis::Votes, self.taxonomy);
        let from_months = kind.and_then(|kind| kind.ages).map_or(0, |ages| ages.min_months);
        let title = kind.map(|kind| kind.title);
        let firm = self.evidence.about(young).filter(|mention| mention.is_firm());
        let is_labelled = firm.clone().any(|mention| match mention.spot {
            Some(Spot::SubjectTitle) => mention.strength == Strength::Sure,
            Some(spot) => spot.is_label() || spot == Spot::WiderCategory,
            None => false,
        });
        // "Your child" stands in a parenting book's blurb, and "your baby" beside a humidifier.
        let is_young_enough = from_months < if young == Trait::Baby { 36 } else { 13 * 12 };
        let is_said = firm.clone().any(|mention| mention.strength == Strength::Sure) && self.evidence.shows(young);
        let is_said_early = firm.clone().any(|one| one.strength == Strength::Sure && one.spot == Some(Spot::Opening));
        let is_described = is_said && !title.is_some_and(Title::is_a_works) && (is_young_enough || is_said_early);
        let is_among_childrens = young == Trait::Children
            && (self.is_shelved_for_children()
                || self.votes.category.is_some_and(|tally| tally.for_children(&self.ballot) >= CHILDRENS_CATEGORY));
        let is_possible = if young == Trait::Baby { is_young_enough } else { from_months < 16 * 12 };
        !self.is_labelled_for_adults() && (is_labelled || (is_possible && (is_described || is_among_childrens)))
    }

    /// Whether its title or category says "adult", and nothing of children.
    fn is_called_adults_own(&self) -> bool {
        let labels = || self.passages.iter().filter(|passage| matches!(passage.field, Field::Title | Field::Category));
        labels().any(|label| label.grammar(Grammar::Adults).any(|hit| !is_cancelled(hit, Trait::GrownUp.into(), label)))
            && !self.evidence.0.iter().any(|one| one.subject == Trait::Children.into() && one.field == Field::Title)
    }

    fn own_traits(&self, restrictions: Traits) -> Traits {
        let (identity, taxonomy) = (&self.identity, self.taxonomy);
        let of_kind = identity.kind(taxonomy).map(|kind| kind.traits).unwrap_or_default();
        // A toy that a description names in passing makes nothing a child's.
        let is_doubted = identity.basis > Basis::Category || self.is_called_adults_own();
        let of_kind = if is_doubted { of_kind.minus(YOUNG) } else { of_kind };
        let is_work = identity.title(taxonomy).is_some_and(Title::is_a_works);
        let is_shown = |one: &Trait| match one {
            Trait::Children | Trait::Baby => self.is_shown_to_be_for(*one),
            Trait::Mature if is_work => self.evidence.about(*one).any(|mention| mention.is_firm()),
            Trait::Women | Trait::Men | Trait::Pet | Trait::Memorial if is_work => false,
            _ => self.evidence.shows(*one),
        };
        let of_text = Trait::ALL.iter().copied().filter(is_shown).fold(Traits::default(), Traits::with);
        let mut traits = of_kind.union(of_text).minus(Traits::RESTRICTED).union(restrictions);
        if traits.among(GENDERS) == GENDERS {
            // The text overrules the kind, as in "men's necklace". Text that names both leans to neither.
            let named = Some(of_text.among(GENDERS)).filter(|named| *named != GENDERS);
            traits = traits.minus(GENDERS).union(named.unwrap_or_default());
        }
        // A mug is safe for a colleague only until it says something.
        if Traits::of(&[Trait::GrownUp, Trait::Romantic, Trait::Memorial]).iter().any(|one| of_text.has(one)) {
            traits = traits.minus(Traits::of(&[Trait::Office]));
        }
        // A toy for a dog and a gin "for new parents" are not for children.
        if traits.has(Trait::Pet) || !restrictions.is_empty() {
            traits.minus(YOUNG)
        } else if traits.has(Trait::Baby) {
            traits.with(Trait::Children)
        } else {
            traits
        }
    }

    /// The gender that the words state outright, as "women's" does.
    fn stated_gender(&self) -> Option<Gender> {
        if self.identity.title(self.taxonomy).is_some_and(Title::is_a_works) {
            return None;
        }
        let own = || self.passages.iter().filter(|passage| passage.field != Field::Elsewhere);
        let is_named = |grammar| own().any(|passage| passage.grammar(grammar).next().is_some());
        let is_stated = |grammar, one: Trait| {
            own().any(|passage| {
                let is_early = |start: usize| passage.field != Field::Description || start < OPENING_WORDS;
                passage.grammar(grammar).any(|hit| is_early(hit.start) && !is_cancelled(hit, one.into(), passage))
            })
        };
        let (gender, grammar, one, other) = match (is_named(Grammar::Womens), is_named(Grammar::Mens)) {
            (true, false) => (Gender::Female, Grammar::Womens, Trait::Women, Trait::Men),
            (false, true) => (Gender::Male, Grammar::Mens, Trait::Men, Trait::Women),
            _ => return None,
        };
        let is_for_both = is_named(Grammar::Unisex) || self.evidence.shows(other);
        (is_stated(grammar, one) && !is_for_both).then_some(gender)
    }

    /// The shop's pins are the last word.
    pub(crate) fn pinned(&self, traits: Traits) -> Traits {
        let apply = |traits: Traits, (one, has): &(Trait, bool)| match has {
            true => traits.with(*one),
            false => traits.minus(Traits::of(&[*one])),
        };
        self.pin.traits.iter().fold(traits.union(self.pin.kept), apply)
    }

    pub(crate) fn is_gender_lifted(&self) -> bool {
        self.pin.traits.iter().any(|(one, has)| !has && GENDERS.has(*one))
    }

    /// What a product that clearly suits these is.
    pub(crate) fn traits_of(&self, interests: &[Affinity]) -> Traits {
        let clear = interests.iter().filter(|affinity| affinity.strength >= CLEAR_AFFINITY);
        clear.map(|affinity| self.taxonomy.interest(affinity.interest).traits).fold(Traits::default(), Traits::union)
    }

    /// A title in English does not hide the language of its description.
    fn readable_in(&self) -> LanguageSet {
        let read_in = |passage: &Passage| match passage.field {
            Field::Title => passage.languages.read_in(is_cyrillic(passage.text)),
            Field::Description if passage.languages.borrows() => passage.languages.read_in(false),
            _ => None,
        };
        self.passages.iter().filter_map(read_in).collect()
    }

    pub(crate) fn audience(&self, interests: &[Affinity]) -> Audience {
        let (restrictions, restricted_kind) = self.restrictions();
        let (traits, ages) = self.ages(self.pinned(self.own_traits(restrictions).union(self.traits_of(interests))));
        Audience {
            ages: ages.allowed,
            age_source: ages.source,
            usual_ages: ages.usual,
            gender: match self.pin.gender {
                Some(meant_for) => meant_for.gender(),
                None => self.gift.gender.or_else(|| self.stated_gender().filter(|_| !self.is_gender_lifted())),
            },
            traits,
            restricted_kind: restricted_kind.filter(|_| !traits.among(Traits::RESTRICTED).is_empty()),
            theme: self.theme(),
            readable_in: self.readable_in(),
        }
    }
}
