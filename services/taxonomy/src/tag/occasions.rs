//! How well a gift fits each occasion, and the one that it is made for.

use super::findings::Findings;
use super::identity::Basis;
use super::passage::Field;
use super::{Affinity, PIN_LEVELS, Tags, quantise};
use crate::model::{Strength, Subject};
use crate::weights::feature::Spot;
use crate::{OccasionId, Reading, Traits};

/// Joins independent evidence.
fn either(one: f64, other: f64) -> f64 {
    1.0 - (1.0 - one) * (1.0 - other)
}

impl Findings<'_> {
    pub(crate) fn occasions(
        &self,
        interests: &[Affinity],
        traits: Traits,
        reading: Option<&Reading>,
    ) -> Vec<(OccasionId, u8)> {
        let (taxonomy, weights) = (self.taxonomy, &self.taxonomy.weights.occasion);
        let mut fits = vec![0.0; taxonomy.occasions.len()];
        let mut add = |id: OccasionId, fit: f64| fits[usize::from(id.0)] = either(fits[usize::from(id.0)], fit);
        let mut counted = Vec::new();
        for mention in self.evidence.0.iter().filter(|one| !matches!(one.spot, None | Some(Spot::NameTitle))) {
            let Subject::Occasion(id) = mention.subject else { continue };
            if !counted.contains(&(id, mention.phrase)) {
                counted.push((id, mention.phrase));
                let worth = [weights.sure, weights.likely, weights.hint][mention.strength as usize];
                add(id, worth * if mention.field == Field::Description { weights.in_description } else { 1.0 });
            }
        }
        if let Some(Reading { theme, occasions, .. }) = reading {
            let named = occasions.iter().map(|id| (id, weights.likely)).chain([(theme, weights.sure)]);
            named.for_each(|(id, fit)| taxonomy.occasion_by_id(id).into_iter().for_each(|id| add(id, fit)));
        }
        if let Some(kind) = reading.map_or(self.identity.kind, |own| self.read_kind(own)).map(|id| taxonomy.kind(id)) {
            let trust = if self.identity.basis == Basis::Description && reading.is_none() {
                weights.in_description
            } else {
                1.0
            };
            kind.occasions.iter().for_each(|(id, level)| add(*id, f64::from(*level) * weights.kind_level * trust));
        }
        for affinity in interests {
            let share = f64::from(affinity.strength) / f64::from(Tags::FULL);
            for (id, level) in &taxonomy.interest(affinity.interest).occasions {
                add(*id, f64::from(*level) * weights.interest_level * share);
            }
        }
        let all = || (0..).map(OccasionId).zip(&taxonomy.occasions);
        for (id, occasion) in all() {
            let fitting = occasion.traits.iter().filter(|(one, level)| *level > 0 && traits.has(*one));
            fitting.for_each(|(_, level)| add(id, f64::from(*level) * weights.trait_level));
        }
        let fits = all().map(|(id, occasion)| {
            let borrowed = occasion.like.map_or(0.0, |like| fits[usize::from(like.0)] * weights.like);
            let pinned = self.pin.occasions.iter().find(|(pinned, _)| *pinned == id);
            let pinned = pinned.map(|(_, level)| PIN_LEVELS[*level as usize].into());
            (id, pinned.unwrap_or(either(fits[usize::from(id.0)], borrowed)))
        });
        fits.filter(|(_, fit)| *fit >= weights.floor).map(|(id, fit)| (id, quantise(fit as f32))).collect()
    }

    /// The occasion that its title or category says it is made for.
    pub(crate) fn theme(&self) -> Option<OccasionId> {
        let occasion = |id| self.taxonomy.occasion(id);
        let labels = self.evidence.0.iter().filter(|one| matches!(one.field, Field::Title | Field::Category));
        let named = labels.filter_map(|mention| match (mention.subject, mention.strength, mention.spot?) {
            (Subject::Occasion(id), Strength::Sure, spot) if spot != Spot::NameTitle => Some(id),
            _ => None,
        });
        let first = named.clone().find(|id| occasion(*id).themed)?;
        // A title that lists several occasions is made for none.
        let is_akin =
            |other| first == other || occasion(first).like == Some(other) || occasion(other).like == Some(first);
        named.into_iter().all(is_akin).then_some(first)
    }
}
