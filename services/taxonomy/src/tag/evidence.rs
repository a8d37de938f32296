//! The phrases that speak for an interest, an occasion or a trait, each with the spot where it stands.

use super::identity::Identity;
use super::passage::{Field, Passage};
use crate::model::{Grammar, Meaning, Strength, Subject, Title};
use crate::phrasebook::Hit;
use crate::text::Gap;
use crate::weights::feature::Spot;
use crate::{Taxonomy, Trait};

/// A description says what the thing is first, and wanders later. So does a title stuffed with keywords.
const OPENING_WORDS: usize = 40;
const LATE_IN_TITLE: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub(crate) subject: Subject,
    pub(crate) strength: Strength,
    /// `None` where a misleading phrase cancels it.
    pub(crate) spot: Option<Spot>,
    pub(crate) field: Field,
    /// The same for every occurrence of the phrase.
    pub(crate) phrase: u32,
    pub(crate) words: &'a str,
}

impl Mention<'_> {
    pub(crate) fn is_firm(&self) -> bool {
        self.spot.is_some() && self.strength <= Strength::Likely
    }

    pub(crate) fn is_in_label(&self) -> bool {
        self.spot.is_some_and(Spot::is_label)
    }
}

/// Whether a misleading phrase covers these very words.
pub(crate) fn is_cancelled(hit: &Hit, subject: Subject, passage: &Passage) -> bool {
    passage.covering(hit).any(|other| other.meaning == Meaning::Evidence(subject, Strength::Not))
}

/// Whether another phrase on the same words says it already, at least as firmly.
fn is_said(hit: &Hit, subject: Subject, strength: Strength, passage: &Passage) -> bool {
    passage.covering(hit).any(|other| {
        let Meaning::Evidence(own, firmness) = other.meaning else { return false };
        // Of two matches on the very same words, as in Ukrainian and Russian, the first counts.
        let is_first = std::ptr::from_ref(other) < std::ptr::from_ref(hit);
        own == subject && firmness <= strength && (other.places() != hit.places() || firmness != strength || is_first)
    })
}

/// Whether a longer phrase around an interest's is about something else, as "guitar hero" is.
fn is_inside_another(hit: &Hit, subject: Subject, passage: &Passage, taxonomy: &Taxonomy) -> bool {
    let Subject::Interest(id) = subject else { return false };
    let mut is_other = false;
    for other in passage.covering(hit).filter(|other| other.places() != hit.places()) {
        let is_same = match other.meaning {
            Meaning::Evidence(Subject::Interest(own), Strength::Sure | Strength::Likely) | Meaning::ProperName(own) => {
                taxonomy.are_in_line(own, id)
            }
            Meaning::Kind(kind) => {
                taxonomy.kind(kind).interests.iter().any(|(own, level)| *level > 0 && taxonomy.are_in_line(*own, id))
            }
            Meaning::Grammar(Grammar::Colour) => false,
            _ => continue,
        };
        if is_same {
            return false;
        }
        is_other = true;
    }
    is_other
}

fn is_proper_name(hit: &Hit, passage: &Passage) -> bool {
    passage.covering(hit).any(|other| matches!(other.meaning, Meaning::ProperName(_)) && other.places() == hit.places())
}

/// Whether an interest's phrase takes its first word from the name of the thing, as "marker set" does in "ball marker set".
fn straddles_head(hit: &Hit, subject: Subject, passage: &Passage, identity: &Identity) -> bool {
    let (head, own) = (identity.words.as_bytes().as_ptr_range(), passage.quote(hit).as_bytes().as_ptr_range());
    matches!(subject, Subject::Interest(_)) && head.start < own.start && own.start < head.end && head.end < own.end
}

fn is_purpose(hit: &Hit, subject: Subject, passage: &Passage) -> bool {
    matches!(subject, Subject::Interest(_)) && passage.grammar(Grammar::For).any(|word| word.end == hit.start)
}

fn spot_in_title(hit: &Hit, passage: &Passage, identity: &Identity, title: Option<Title>) -> Spot {
    let (head, own) = (identity.words.as_bytes().as_ptr_range(), passage.quote(hit).as_bytes().as_ptr_range());
    let is_after_for = || {
        let is_unbroken = |from: usize| (from..=hit.start).all(|place| passage.tokens.gap(place) < Gap::Comma);
        passage.grammar(Grammar::For).any(|word| word.start <= hit.start && is_unbroken(word.end))
    };
    match title {
        _ if own.start < head.end && head.start < own.end => Spot::Head,
        Some(Title::Work) => Spot::WorkTitle,
        // A picture's name tells its motif, but not whom it is for.
        _ if matches!(hit.meaning, Meaning::Evidence(Subject::Trait(_), _)) && passage.is_in_quotes(hit.start) => {
            Spot::WorkTitle
        }
        Some(Title::Subject) => Spot::SubjectTitle,
        _ if is_after_for() => Spot::Purpose,
        Some(Title::Name) => Spot::NameTitle,
        _ if hit.start >= LATE_IN_TITLE => Spot::LateTitle,
        Some(Title::Plain) => Spot::PlainTitle,
        Some(Title::Theme) => Spot::ThemeTitle,
        None => Spot::UnknownTitle,
    }
}

/// All the evidence in a gift's own words, by subject and then the firmest first.
pub(crate) struct Evidence<'a>(pub(crate) Vec<Mention<'a>>);

impl<'a> Evidence<'a> {
    pub(crate) fn gather(passages: &[Passage<'a>], identity: &Identity, taxonomy: &Taxonomy) -> Self {
        let (mut mentions, title) = (Vec::with_capacity(64), identity.title(taxonomy));
        for passage in passages.iter().filter(|passage| !matches!(passage.field, Field::Options | Field::Elsewhere)) {
            for hit in &passage.hits {
                let Meaning::Evidence(subject, strength) = hit.meaning else { continue };
                if strength == Strength::Not
                    || matches!(subject, Subject::Ingredient(_))
                    || is_said(hit, subject, strength, passage)
                {
                    continue;
                }
                let is_misleading =
                    is_cancelled(hit, subject, passage) || straddles_head(hit, subject, passage, identity);
                let spot = (!is_misleading).then(|| match passage.field {
                    _ if is_inside_another(hit, subject, passage, taxonomy) => Spot::Inside,
                    Field::Title if is_proper_name(hit, passage) => Spot::ProperName,
                    Field::Title => spot_in_title(hit, passage, identity, title),
                    Field::Brand => Spot::ProperName,
                    Field::Category if passage.is_neighbouring_shelf(hit.start) => Spot::Shelf,
                    Field::Category if passage.is_in_wider_step(hit.start) => Spot::WiderCategory,
                    Field::Category if title.is_some_and(Title::is_a_works) => Spot::Genre,
                    Field::Category => Spot::Category,
                    Field::Tags => Spot::Tag,
                    _ if passage.lists(hit) => Spot::Listed,
                    _ if title == Some(Title::Work) => Spot::Blurb,
                    _ if hit.start < OPENING_WORDS && is_purpose(hit, subject, passage) => Spot::OpeningPurpose,
                    _ if hit.start < OPENING_WORDS => Spot::Opening,
                    _ => Spot::Description,
                });
                let (field, phrase, words) = (passage.field, hit.phrase, passage.quote(hit));
                mentions.push(Mention { subject, strength, spot, field, phrase, words });
            }
        }
        mentions.sort_by_key(|mention| (mention.subject, mention.strength));
        Self(mentions)
    }

    /// What stands for a subject, without what is cancelled.
    pub(crate) fn about(&self, subject: impl Into<Subject>) -> impl Iterator<Item = &Mention<'a>> + Clone {
        let subject = subject.into();
        let from = self.0[self.0.partition_point(|mention| mention.subject < subject)..].iter();
        from.take_while(move |mention| mention.subject == subject).filter(|mention| mention.spot.is_some())
    }

    /// Whether the words give a trait: a firm phrase in a label, a sure one early on, or two firm ones anywhere.
    pub(crate) fn shows(&self, one: Trait) -> bool {
        let is_name = |mention: &&Mention| match mention.spot {
            Some(Spot::NameTitle) => {
                !(matches!(one, Trait::Memorial | Trait::GrownUp) && mention.strength == Strength::Sure)
            }
            spot => matches!(spot, Some(Spot::WorkTitle | Spot::Blurb)),
        };
        let mut firm = self.about(one).filter(|mention| mention.is_firm() && !is_name(mention));
        let is_enough = |mention: &Mention| match mention.field {
            Field::Title | Field::Category => true,
            _ => mention.strength == Strength::Sure && matches!(mention.spot, Some(Spot::Opening | Spot::Tag)),
        };
        let first = firm.clone().next().map(|mention| mention.phrase);
        firm.any(|mention| is_enough(mention) || Some(mention.phrase) != first)
    }
}
