//! Weighs the phrases found in a gift.

use super::passage::{Field, Passage};
use super::{Clue, either};
use crate::lexicon::Hit;
use crate::model::{Meaning, Strength, Subject};
use crate::{InterestId, Taxonomy, Trait};

/// Hints alone stay below a match.
const HINTS_ALONE: f32 = 0.27;
/// What a phrase adds each time that it is repeated.
const REPEAT: f32 = 0.3;
/// What an interest counts as one of many uses: "for camping, fishing, travel and more".
const LISTED: f32 = 0.5;
const QUOTED_WORDS: usize = 3;

struct Entry<'a> {
    subject: Subject,
    phrase: u32,
    weight: f32,
    is_hint: bool,
    field: Field,
    words: &'a str,
}

/// All the evidence about one gift, by subject and then the weightiest first.
pub(crate) struct Ledger<'a>(Vec<Entry<'a>>);

fn field_weight(passage: &Passage, place: usize, tag_count: usize) -> f32 {
    match passage.field {
        Field::Title | Field::Kind => 1.0 - 0.25 * (place as f32 / 20.0).min(1.0),
        Field::Category => 0.75,
        Field::Brand => 0.5,
        // A few tags describe a product; dozens are there for search engines.
        Field::Tags if tag_count > 8 => 0.45,
        Field::Tags => 0.65,
        // A description says what the thing is first, and wanders later.
        Field::Description => 0.26 + 0.36 / (1.0 + (place as f32 / 60.0).powi(2)),
    }
}

/// Whether a misleading phrase covers a hit, or a longer phrase for the same subject says it already.
pub(crate) fn standing(hit: &Hit<Meaning>, subject: Subject, hits: &[Hit<Meaning>]) -> Standing {
    let near = hits.partition_point(|other| other.start + 8 < hit.start);
    let mut standing = Standing::Counts;
    for other in hits[near..].iter().take_while(|other| other.start <= hit.start).filter(|other| other.covers(hit)) {
        match (other.meaning, hit.meaning) {
            (Meaning::Evidence(own, Strength::Not), _) if own == subject => return Standing::Cancelled,
            (Meaning::Evidence(own, longer), Meaning::Evidence(_, shorter))
                if own == subject && longer as u8 <= shorter as u8 =>
            {
                // Of two matches on the very same words, as in Ukrainian and Russian, the first counts.
                let is_first = std::ptr::from_ref(other) < std::ptr::from_ref(hit);
                if other.places() != hit.places() || longer != shorter || is_first {
                    standing = Standing::Repeats;
                }
            }
            _ => {}
        }
    }
    standing
}

#[derive(PartialEq, Eq)]
pub(crate) enum Standing {
    Counts,
    Repeats,
    Cancelled,
}

impl<'a> Ledger<'a> {
    pub(crate) fn gather(passages: &[Passage<'a>]) -> Self {
        let tag_count = passages.iter().filter(|passage| passage.field == Field::Tags).count();
        let mut entries = Vec::new();
        for passage in passages {
            for hit in &passage.hits {
                let Meaning::Evidence(subject, strength) = hit.meaning else { continue };
                let is_interest = matches!(subject, Subject::Interest(_));
                let is_hint = strength == Strength::Hint || (is_interest && passage.is_neighbouring_shelf(hit.start));
                let worth = match (strength, standing(hit, subject, &passage.hits)) {
                    (Strength::Not, _) | (_, Standing::Repeats) => continue,
                    (_, Standing::Cancelled) => 0.0,
                    (Strength::Sure, _) if !is_hint => 0.85,
                    (Strength::Likely, _) if !is_hint => 0.56,
                    _ => 0.18,
                };
                let (field, words) = (passage.field, passage.quote(hit));
                let in_passing = if is_interest && passage.lists(hit) { LISTED } else { 1.0 };
                let weight = worth * field_weight(passage, hit.start, tag_count) * in_passing;
                entries.push(Entry { subject, phrase: hit.phrase, weight, is_hint, field, words });
            }
        }
        Self(entries)
    }

    pub(crate) fn add_kind(&mut self, subject: Subject, weight: f32, words: &'a str) {
        self.0.push(Entry { subject, phrase: 0, weight, is_hint: weight < 0.25, field: Field::Kind, words });
    }

    pub(crate) fn cancel(&mut self, is_cancelled: impl Fn(InterestId) -> bool) {
        let cancelled =
            self.0.iter_mut().filter(|entry| matches!(entry.subject, Subject::Interest(id) if is_cancelled(id)));
        cancelled.for_each(|entry| entry.weight = 0.0);
    }

    /// Each subject's evidence taken together, from 0 to 1.
    pub(crate) fn totals(&mut self) -> Vec<(Subject, f32)> {
        self.0.sort_by(|one, other| one.subject.cmp(&other.subject).then(other.weight.total_cmp(&one.weight)));
        let total = |entries: &[Entry]| {
            let mut total = 0.0;
            for (place, entry) in entries.iter().take(12).enumerate() {
                let repeats = entries[..place].iter().any(|earlier| earlier.phrase == entry.phrase);
                // Words in one text are not independent, so each further one adds less.
                total = either(total, entry.weight * if repeats { REPEAT } else { 1.0 } / (1.0 + 0.25 * place as f32));
            }
            let only_hints = entries.iter().all(|entry| entry.is_hint || entry.weight == 0.0);
            (entries[0].subject, if only_hints { HINTS_ALONE.min(total) } else { total })
        };
        self.0.chunk_by(|one, other| one.subject == other.subject).map(total).collect()
    }

    /// Whether a misleading phrase cancelled evidence for it.
    pub(crate) fn misleads(&self, subject: Subject) -> bool {
        self.0.iter().any(|entry| entry.subject == subject && entry.weight == 0.0)
    }

    /// Words worth quoting in a reason. Firm evidence that the title does not show comes first.
    pub(crate) fn best_words(&self, subject: Subject) -> Vec<String> {
        let entries = &self.0[self.0.partition_point(|entry| entry.subject < subject)..];
        let entries = &entries[..entries.iter().take(12).take_while(|entry| entry.subject == subject).count()];
        let is_new = |place: usize| !entries[..place].iter().any(|earlier| earlier.phrase == entries[place].phrase);
        let quotable = entries.iter().enumerate().filter(|(place, entry)| {
            matches!(entry.field, Field::Description | Field::Tags | Field::Title | Field::Brand)
                && entry.weight > 0.0
                && entry.words.len() <= 60
                && is_new(*place)
        });
        let mut quotable: Vec<&Entry> = quotable.map(|(_, entry)| entry).collect();
        quotable.sort_by_key(|entry| (entry.is_hint, entry.field != Field::Description));
        quotable.into_iter().take(QUOTED_WORDS).map(|entry| entry.words.to_lowercase()).collect()
    }

    pub(crate) fn clues(&self, taxonomy: &Taxonomy) -> Vec<Clue> {
        let clue = |entry: &Entry| {
            let subject = match entry.subject {
                Subject::Interest(id) => format!("interest {}", taxonomy.interest(id).id),
                Subject::Occasion(id) => format!("occasion {}", taxonomy.occasion(id).id),
                Subject::Trait(number) => format!("trait {}", Trait::ALL[usize::from(number)].id()),
            };
            Clue { subject, field: entry.field, words: entry.words.to_owned(), weight: entry.weight }
        };
        self.0.iter().map(clue).collect()
    }
}
