//! Finds goods that no minor may be offered. These are rules: no weight has a say.

use super::evidence::is_cancelled;
use super::findings::Findings;
use super::identity::Basis;
use super::passage::{Field, Passage};
use super::{head, stated_ages};
use crate::model::{Meaning, Strength, Title};
use crate::phrasebook::Hit;
use crate::{KindId, Trait, Traits};

/// So many different hints are proof, where nothing says that the product is something harmless.
const ENOUGH_HINTS: usize = 3;

/// "11 % vol", or "7,2°" beside a bottle's size, as labels write it in any language.
fn states_strength(passage: &Passage) -> bool {
    let tokens = &passage.tokens;
    let is_strength = |place: usize| {
        let after = passage.text[tokens.list[place].span.end..].trim_start();
        let is_in_degrees = after.starts_with('°') && !matches!(tokens.word(place + 1), "c" | "f");
        (after.starts_with('%') && matches!(tokens.word(place + 1), "vol" | "abv" | "alc" | "alk" | "obj"))
            || (is_in_degrees && passage.field == Field::Title && tokens.words().any(|word| word == "cl"))
    };
    let mut numbers =
        (0..tokens.len()).filter(|place| tokens.number(*place).is_some_and(|own| (1.3..=96.0).contains(&own)));
    passage.field != Field::Elsewhere && numbers.any(is_strength)
}

impl<'a> Findings<'a> {
    /// A trait's phrases in every field, without those that a misleading phrase covers or a neighbour undoes.
    fn phrases(&self, one: Trait) -> impl Iterator<Item = (&'a Passage<'a>, &'a Hit, Strength)> {
        self.passages.iter().flat_map(move |passage| {
            passage.hits.iter().filter_map(move |hit| {
                let Meaning::Evidence(subject, strength) = hit.meaning else { return None };
                let stands = || {
                    let is_absent = passage.absent.contains(&hit.start);
                    !is_absent && !is_cancelled(hit, subject, passage) && !passage.qualifies(hit, one)
                };
                (subject == one.into() && strength != Strength::Not && stands()).then_some((passage, hit, strength))
            })
        })
    }

    /// Whether its title calls the whole product free of it, as "Alcohol-Free Pale Ale" does.
    fn is_disclaimed(&self, one: Trait) -> bool {
        let titles = self.passages.iter().filter(|passage| passage.field == Field::Title);
        self.identity.restricted.is_none()
            && titles.flat_map(|title| &title.hits).any(|hit| hit.meaning == Meaning::Unless(one))
    }

    fn is_said_to_be(&self, one: Trait) -> bool {
        let kind = self.identity.clear_kind(Basis::UnsureTitle, self.taxonomy).filter(|kind| !kind.vague);
        let is_work = self.identity.title(self.taxonomy).is_some_and(Title::is_a_works);
        let is_content = matches!(one, Trait::Intimate | Trait::AdultsOnly);
        // A category such as "Wine & Spirits" also holds corkscrews, and a novel is not what it tells of.
        let is_harmless = kind.is_some_and(|kind| {
            self.identity.basis == Basis::Title && !(one == Trait::Alcohol && kind.traits.has(Trait::Edible))
        });
        let is_doubted = ((is_harmless || is_work) && !is_content) || self.is_disclaimed(one);
        // A drink on a mug is a picture, but a stun gun in a flashlight is a stun gun.
        let is_disguised = matches!(one, Trait::Weapon | Trait::Covert) && !is_work && !self.is_disclaimed(one);
        let is_drinkable = one == Trait::Alcohol && !is_doubted && (kind.is_none() || self.has(Trait::Edible));
        let is_in_food = is_drinkable && self.has(Trait::Edible);
        // Only its description tells what is in a work, or in a thing of no known kind.
        let is_told_in_text = one == Trait::AdultsOnly && (is_work || self.identity.title(self.taxonomy).is_none());
        if is_drinkable && self.passages.iter().any(states_strength) {
            return true;
        }
        let mut hints: Vec<u32> = Vec::new();
        for (passage, hit, strength) in self.phrases(one) {
            let is_label = matches!(passage.field, Field::Title | Field::Category | Field::Tags | Field::Options);
            // A footer warns of the shop's drinks on its corkscrews too.
            let is_own = passage.field != Field::Elsewhere || !is_doubted;
            match strength {
                Strength::Sure if is_own && (is_content || !is_work) => return true,
                Strength::Likely if is_label && !is_doubted => return true,
                Strength::Likely
                    if is_in_food && passage.field == Field::Description && !passage.is_beside(hit, one) =>
                {
                    return true;
                }
                Strength::Likely if is_told_in_text && passage.field == Field::Description => return true,
                Strength::Likely if is_disguised && passage.field == Field::Title => return true,
                _ if is_drinkable && passage.field != Field::Elsewhere && !passage.is_beside(hit, one) => {
                    hints.extend((!hints.contains(&hit.phrase)).then_some(hit.phrase));
                }
                _ => {}
            }
        }
        hints.len() >= ENOUGH_HINTS
    }

    /// Whether it is said to be pretend, and for a young child.
    fn is_a_toy(&self) -> bool {
        let own = self.passages.iter().filter(|passage| matches!(passage.field, Field::Title | Field::Description));
        own.flat_map(|passage| &passage.hits).any(|hit| hit.meaning == Meaning::Unless(Trait::Weapon))
            && self
                .gift
                .ages
                .or_else(|| stated_ages::stated(self.passages, true))
                .is_some_and(|ages| (1..=8 * 12).contains(&ages.min_months))
    }

    /// A drink that comes in a hamper or in chocolates, wherever that is said.
    fn drink_inside(&self) -> Option<KindId> {
        let kind = self.identity.clear_kind(Basis::Votes, self.taxonomy).filter(|kind| !kind.vague);
        let is_hamper =
            |kind: KindId| self.taxonomy.kind(kind).vague && self.taxonomy.kind(kind).traits.has(Trait::Edible);
        let mut labels = self.passages.iter().filter(|passage| matches!(passage.field, Field::Title | Field::Category));
        let holds_food = kind.map_or(self.has(Trait::Edible), |kind| kind.traits.has(Trait::Edible))
            || labels.any(|label| head::nouns(label, self.taxonomy).iter().any(|(kind, _)| is_hamper(*kind)));
        let is_bundle = kind.is_none() && self.identity.kind.is_some();
        let fields = self.passages.iter().filter(|passage| match passage.field {
            Field::Title | Field::Description => holds_food || is_bundle,
            field => field == Field::Options && (holds_food || kind.is_none()),
        });
        let mut drinks = fields.flat_map(|passage| {
            head::nouns(passage, self.taxonomy).into_iter().filter_map(move |(kind, hit)| {
                let is_drink = self.taxonomy.kind(kind).traits.has(Trait::Alcohol);
                (is_drink && !passage.is_beside(hit, Trait::Alcohol)).then_some(kind)
            })
        });
        drinks.next().filter(|_| !self.is_disclaimed(Trait::Alcohol))
    }

    /// Its restricted traits, and which restricted thing it is or holds.
    pub(crate) fn restrictions(&self) -> (Traits, Option<KindId>) {
        let is_real = |kind: &KindId| !self.taxonomy.kind(*kind).traits.has(Trait::Weapon) || !self.is_a_toy();
        let kind = self.identity.restricted.filter(is_real).or_else(|| self.drink_inside());
        let named = kind.map(|kind| self.taxonomy.kind(kind).restrictions()).unwrap_or_default();
        let is_said = |one: &Trait| self.is_said_to_be(*one) || (self.gift.adult && *one == Trait::Intimate);
        (Traits::RESTRICTED.iter().filter(is_said).fold(named, Traits::with), kind)
    }
}
