//! Tells what gave a gift each of its tags.

use serde::Serialize;

use super::findings::Findings;
use super::{AgeSource, Tags};
use crate::Reading;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Feed,
    Words,
    /// A language model's.
    Reading,
    WordsAndReading,
    /// The shop's taxonomy file.
    Pin,
    /// The shop's staff.
    Correction,
}

fn source(is_pinned: bool, by_words: bool, is_read: bool) -> Source {
    match (is_pinned, by_words, is_read) {
        (true, ..) => Source::Pin,
        (_, true, true) => Source::WordsAndReading,
        (_, true, false) => Source::Words,
        (_, false, _) => Source::Reading,
    }
}

impl Findings<'_> {
    /// From its tags, and those that it would have with no reading.
    pub(super) fn sources(&self, [tags, by_words]: &[Tags; 2], reading: Option<&Reading>) -> Vec<(String, Source)> {
        let (taxonomy, pin, none) = (self.taxonomy, &self.pin, Reading::default());
        let Reading { kind, marks, made_for, suits, theme, occasions, gender, .. } = reading.unwrap_or(&none);
        let kinds = tags.kind.map(|id| {
            let name = &taxonomy.kind(id).id;
            (format!("kind {name}"), source(pin.kind.is_some(), by_words.kind == Some(id), kind == name))
        });
        let interests = tags.interests.iter().map(|affinity| {
            let (id, name) = (affinity.interest, &taxonomy.interest(affinity.interest).id);
            let is_pinned =
                pin.interests.iter().any(|(own, level)| *level > 0 && taxonomy.lineage(*own).any(|above| above == id));
            let is_read = made_for.contains(name) || suits.contains(name);
            (format!("interest {name}"), source(is_pinned, by_words.affinity(id).is_some(), is_read))
        });
        let occasions = tags.occasions.iter().map(|(id, _)| {
            let (name, is_pinned) = (&taxonomy.occasion(*id).id, pin.occasions.iter().any(|(own, _)| own == id));
            (
                format!("occasion {name}"),
                source(is_pinned, by_words.occasion_fit(*id) > 0, theme == name || occasions.contains(name)),
            )
        });
        let traits = tags.audience.traits.iter().map(|one| {
            let is_read = marks.iter().any(|mark| mark == one.id());
            (
                format!("trait {}", one.id()),
                source(pin.traits.contains(&(one, true)), by_words.audience.traits.has(one), is_read),
            )
        });
        let ages = match tags.audience.age_source {
            _ if pin.ages.is_some() => Source::Pin,
            AgeSource::Feed => Source::Feed,
            AgeSource::Text | AgeSource::Kind => Source::Words,
            AgeSource::Reading => Source::Reading,
        };
        let gender = tags.audience.gender.map(|own| match self.gift.gender {
            Some(_) => Source::Feed,
            None => source(false, by_words.audience.gender.is_some(), *gender == Some(own)),
        });
        let rest =
            [("ages", Some(ages)), ("gender", gender), ("giftability", Some(source(false, true, reading.is_some())))];
        let rest = rest.into_iter().filter_map(|(name, source)| Some((name.to_owned(), source?)));
        kinds.into_iter().chain(interests).chain(occasions).chain(traits).chain(rest).collect()
    }
}
