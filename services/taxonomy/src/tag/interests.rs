//! Turns the candidates' probabilities into the interests that a gift is offered for.

use super::findings::Findings;
use super::passage::Field;
use super::{Affinity, PIN_LEVELS, quantise};
use crate::InterestId;
use crate::model::{Meaning, Strength, Subject};
use crate::weights::Pair;
use crate::weights::feature::{Features, Spot, of_doubt};

/// What a gift that suits an interest counts, beside one that is made for it.
const MERELY_SUITS: f32 = 0.5;
/// A wider interest has at least this share of a narrower one's chance.
const INHERITED: f32 = 0.6;
/// From this probability of being made for an interest a product has to do with it, as far as `avoid` cares.
const TOUCHES: f32 = 0.25;
const QUOTED_WORDS: usize = 2;

/// For an interest, the probabilities that a product is a gift that suits it, and then that it is made for it.
pub(crate) type Chance = (InterestId, Pair);

impl Findings<'_> {
    /// `is_gift` is the probability that anyone would wrap it.
    pub(crate) fn chances(&self, leanings: &[f32], is_gift: f32) -> Vec<Chance> {
        let weights = &self.taxonomy.weights;
        let chance = |(id, mut features): (InterestId, Features)| {
            features.push(of_doubt(is_gift));
            (id, weights.for_interest(weights.start(id, self.weighed_kind()), &features, !leanings.is_empty()))
        };
        let mut chances: Vec<Chance> = self.candidates(leanings).into_iter().map(chance).collect();
        for (own, [suits, made_for]) in chances.clone() {
            for wider in self.taxonomy.lineage(own).skip(1) {
                let held = chances.iter_mut().find(|(id, [held, _])| *id == wider && *held < suits * INHERITED);
                held.into_iter().for_each(|(_, pair)| *pair = [suits * INHERITED, pair[1].min(made_for)]);
            }
        }
        chances
    }

    /// Sure words in the description that the title does not show already.
    fn telling_words(&self, interest: InterestId) -> Vec<String> {
        let own = self.evidence.0.iter().filter(|mention| {
            matches!(mention.subject, Subject::Interest(id) if self.taxonomy.lineage(id).any(|above| above == interest))
        });
        let mut said: Vec<u32> = own.clone().filter(|one| one.field == Field::Title).map(|one| one.phrase).collect();
        let mut words = Vec::new();
        for mention in
            own.filter(|one| matches!(one.spot, Some(Spot::Opening | Spot::OpeningPurpose | Spot::Description)))
        {
            let is_new = !said.contains(&mention.phrase) && words.len() < QUOTED_WORDS;
            if mention.strength == Strength::Sure && is_new && mention.words.len() <= 60 {
                said.push(mention.phrase);
                words.push(mention.words.to_owned());
            }
        }
        words
    }

    /// The strongest first.
    pub(crate) fn affinities(&self, chances: &[Chance]) -> Vec<Affinity> {
        let (taxonomy, pins) = (self.taxonomy, &self.pin.interests);
        let is_pinned = |id: InterestId| pins.iter().any(|(pinned, _)| *pinned == id);
        let is_open = |id: InterestId| !is_pinned(id) && !self.pin.only_these_interests;
        let shown = chances.iter().filter(|(id, [suits, _])| *suits >= taxonomy.weights.floor && is_open(*id));
        let shown =
            shown.map(|(id, [suits, made_for])| (*id, suits * (MERELY_SUITS + (1.0 - MERELY_SUITS) * made_for)));
        let pinned = pins.iter().filter(|(_, level)| *level > 0).flat_map(|(own, level)| {
            let reached = taxonomy.lineage(*own).filter(move |id| id == own || !is_pinned(*id));
            reached.map(|id| (id, PIN_LEVELS[*level as usize]))
        });
        let mut strengths: Vec<(InterestId, u8)> =
            shown.chain(pinned).map(|(id, share)| (id, quantise(share))).collect();
        strengths.sort_unstable_by_key(|(id, strength)| (*id, std::cmp::Reverse(*strength)));
        strengths.dedup_by_key(|(id, _)| *id);
        strengths.sort_by_key(|(_, strength)| std::cmp::Reverse(*strength));
        let affinity = |(interest, strength)| Affinity { interest, strength, words: self.telling_words(interest) };
        strengths.into_iter().map(affinity).collect()
    }

    /// The interests for which someone who avoids them would not want it. Earbuds may suit a runner, but are not about running.
    pub(crate) fn touched(&self, chances: &[Chance]) -> Vec<InterestId> {
        let likely = chances.iter().filter(|(_, [suits, made_for])| suits * made_for >= TOUCHES).map(|(id, _)| *id);
        let named = self.evidence.0.iter().filter(|one| one.strength == Strength::Sure).filter_map(|mention| {
            let Subject::Interest(id) = mention.subject else { return None };
            let is_a_name = matches!(mention.spot?, Spot::WorkTitle | Spot::NameTitle | Spot::Inside | Spot::Shelf);
            (!is_a_name).then_some(id)
        });
        let options = self.passages.iter().filter(|passage| passage.field == Field::Options);
        let in_options = options.flat_map(|passage| &passage.hits).filter_map(|hit| match hit.meaning {
            Meaning::Evidence(Subject::Interest(id), Strength::Sure) => Some(id),
            _ => None,
        });
        let is_ruled_out = |id: &InterestId| self.is_vetoed(*id) || self.pin.interests.contains(&(*id, 0));
        let found = likely.chain(named).chain(in_options).filter(|id| !is_ruled_out(id));
        let all = found.chain(self.pin.interests.iter().filter(|(_, level)| *level > 0).map(|(id, _)| *id));
        let mut touched: Vec<InterestId> = all.flat_map(|id| self.taxonomy.lineage(id)).collect();
        touched.sort_unstable();
        touched.dedup();
        touched
    }
}
