//! Finds what kind of thing a gift is, from the head noun of its title.
//!
//! English and Azerbaijani put that noun last ("wine glass"), Ukrainian and Russian first ("келих для вина").

use std::ops::Range;

use giftgenius_catalog::Language;
use smallvec::SmallVec;

use super::passage::{Field, Passage};
use crate::lexicon::Hit;
use crate::model::{Grammar, Meaning};
use crate::text::language::Latin;
use crate::text::{Gap, is_cyrillic};
use crate::{KindId, Taxonomy, Traits};

const CERTAIN: f32 = 1.0;
/// A description opens by saying what the thing is, if it does at all.
const OPENING_WORDS: usize = 22;
const STUFFED_FROM_KINDS: usize = 3;

#[derive(Default)]
pub(crate) struct Head<'a> {
    pub(crate) kind: Option<KindId>,
    pub(crate) confidence: f32,
    pub(crate) words: &'a str,
    /// A restricted thing that the product is, or comes with.
    pub(crate) restricted: Option<KindId>,
}

impl Head<'_> {
    pub(crate) fn certain(kind: KindId, taxonomy: &Taxonomy) -> Self {
        Self {
            kind: Some(kind),
            confidence: CERTAIN,
            words: "",
            restricted: Some(kind).filter(|kind| is_restricted(*kind, taxonomy)),
        }
    }

    pub(crate) fn is_certain(&self) -> bool {
        self.confidence == CERTAIN
    }
}

fn is_restricted(kind: KindId, taxonomy: &Taxonomy) -> bool {
    !taxonomy.kind(kind).traits.among(Traits::RESTRICTED).is_empty()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The first words, or those after a comma.
    Main,
    /// What comes with it.
    Companion,
    /// What it is for, or where it is from.
    Aside,
}

type Mentions<'p> = SmallVec<[(KindId, &'p Hit<Meaning>); 8]>;

/// The kinds that a passage names, without those inside a longer phrase or a misleading one.
fn mentions<'p>(passage: &'p Passage, taxonomy: &Taxonomy) -> Mentions<'p> {
    let all = || {
        passage
            .hits
            .iter()
            .filter_map(|hit| if let Meaning::Kind(kind) = hit.meaning { Some((kind, hit)) } else { None })
    };
    let native = |hit: &Hit<Meaning>| (hit.language == Language::Az) == (passage.languages.latin == Latin::Azerbaijani);
    let mut kept = Mentions::new();
    for (kind, hit) in all() {
        let rank = |hit: &Hit<Meaning>| (hit.end - hit.start, native(hit), hit.exact, hit.language == Language::Uk);
        let beaten = all().any(|(_, other)| other.covers(hit) && rank(other) > rank(hit));
        // "Wine red" is no wine, "gin free" no gin.
        let misleads = |other: &Hit<Meaning>| match other.meaning {
            Meaning::Grammar(Grammar::Colour) => other.end - other.start > hit.end - hit.start,
            Meaning::Evidence(crate::model::Subject::Interest(id), crate::model::Strength::Not) => {
                other.end - other.start > hit.end - hit.start && taxonomy.kind(kind).interests.contains(&(id, 3))
            }
            _ => false,
        };
        let misled = passage.hits.iter().any(|other| other.covers(hit) && misleads(other));
        if !beaten && !misled && kept.last().is_none_or(|(_, last)| last.places() != hit.places()) {
            kept.push((kind, hit));
        }
    }
    kept
}

/// Cuts a passage at punctuation and at "for", "with" and the like.
fn clauses(passage: &Passage, mentions: &Mentions) -> SmallVec<[(Range<usize>, Role); 6]> {
    let mut clauses = SmallVec::new();
    let (mut start, mut role) = (0, Role::Main);
    let marks: SmallVec<[(&Hit<Meaning>, Role); 8]> =
        [(Grammar::With, Role::Companion), (Grammar::For, Role::Aside), (Grammar::In, Role::Aside)]
            .into_iter()
            .flat_map(|(grammar, role)| passage.grammar(grammar).map(move |hit| (hit, role)))
            .filter(|(mark, _)| !mentions.iter().any(|(_, hit)| hit.covers(mark)))
            // "Pull-on", "2 in 1" and "all-in-one" go on describing the thing.
            .filter(|(mark, _)| {
                passage.tokens.gap(mark.start) != Gap::Hyphen && passage.tokens.gap(mark.end) != Gap::Hyphen
            })
            // In "10 in. Dice Tray" it means inches.
            .filter(|(mark, _)| {
                let follows_number = mark.start > 0 && passage.tokens.number(mark.start - 1).is_some();
                !(follows_number && passage.signs_before(mark.end).starts_with('.'))
            })
            .filter(|(mark, role)| {
                *role == Role::Companion
                    || mark.start == 0
                    || passage.tokens.number(mark.start - 1).and(passage.tokens.number(mark.end)).is_none()
            })
            .collect();
    for place in 1..=passage.tokens.len() {
        match marks.iter().find(|(mark, _)| mark.start == place) {
            // Azerbaijani postpositions follow what they govern.
            Some((mark, governed)) if mark.language == Language::Az => {
                clauses.push((start..place, *governed));
                (start, role) = (place, Role::Main);
            }
            Some((_, governed)) => {
                clauses.push((start..place, role));
                (start, role) = (place, *governed);
            }
            // "Tea/Coffee Pot" is one name.
            None if passage.tokens.gap(place) >= Gap::Comma && passage.signs_before(place) != "/" => {
                clauses.push((start..place, role));
                (start, role) = (place, Role::Main);
            }
            None => {}
        }
    }
    clauses
}

/// The head among one clause's mentions.
fn head_of<'p>(
    passage: &Passage,
    clause: &Range<usize>,
    mentions: &Mentions<'p>,
    taxonomy: &Taxonomy,
) -> Option<(KindId, &'p Hit<Meaning>)> {
    let mut inside: Mentions = mentions.iter().filter(|(_, hit)| clause.contains(&hit.start)).copied().collect();
    let head_first = inside.iter().any(|(_, hit)| is_cyrillic(passage.tokens.word(hit.start)));
    if head_first {
        inside.retain(|(_, hit)| is_cyrillic(passage.tokens.word(hit.start)));
    } else {
        inside.reverse();
    }
    let first = *inside.first()?;
    // A "tea set" is about tea, but a "wine holder" holds no wine.
    let gives_way = |kind: KindId| taxonomy.kind(kind).vague && !taxonomy.kind(kind).holds;
    inside.iter().find(|(kind, _)| !gives_way(*kind)).copied().or(Some(first))
}

fn in_passage<'a>(passage: &Passage<'a>, taxonomy: &Taxonomy) -> Head<'a> {
    let mentions = mentions(passage, taxonomy);
    if mentions.is_empty() {
        return Head::default();
    }
    let mut clauses = clauses(passage, &mentions);
    match passage.field {
        // The last step of a path is the most exact.
        Field::Category => clauses.reverse(),
        Field::Description => clauses.retain(|(clause, _)| clause.start < OPENING_WORDS),
        _ => {}
    }
    let heads: SmallVec<[_; 6]> = clauses
        .iter()
        .filter_map(|(clause, role)| Some((head_of(passage, clause, &mentions, taxonomy)?, *role)))
        .collect();
    let main = || heads.iter().filter(|(_, role)| *role == Role::Main).map(|(head, _)| *head);
    let is_clear = |kind: KindId| !taxonomy.kind(kind).vague || taxonomy.kind(kind).holds;
    let Some((kind, hit)) = main().find(|(kind, _)| is_clear(*kind)).or(main().next()) else {
        // "Keys to the City Necklace" has a preposition that is only part of its name.
        let last = heads.last().filter(|((kind, hit), _)| {
            hit.end == passage.tokens.len() && is_clear(*kind) && passage.field == Field::Title
        });
        return last.map_or_else(Head::default, |((kind, hit), _)| Head {
            kind: Some(*kind),
            confidence: 0.6,
            words: passage.quote(hit),
            restricted: None,
        });
    };
    // A hamper "with red wine" and a "wine and cheese box" both hold wine.
    let is_bundle =
        main().next().is_some_and(|(first, _)| !is_clear(first)) || mentions.iter().any(|(kind, _)| !is_clear(*kind));
    let companions = heads
        .iter()
        .filter(|(_, role)| *role == Role::Companion || (is_bundle && *role == Role::Main))
        .map(|((kind, _), _)| *kind);
    let joined =
        mentions.iter().filter(|(_, hit)| is_bundle && passage.grammar(Grammar::And).any(|and| and.start == hit.end));
    let restricted = std::iter::once(kind)
        .chain(companions)
        .chain(joined.map(|(kind, _)| *kind))
        .find(|kind| is_restricted(*kind, taxonomy));
    // Words after the noun may be the real head, one that the taxonomy lacks.
    let clause_end =
        clauses.iter().find(|(clause, _)| clause.contains(&hit.start)).map_or(hit.end, |(clause, _)| clause.end);
    let is_detail = |place: usize| {
        let named = |other: &Hit<Meaning>| {
            matches!(other.meaning, Meaning::Grammar(_) | Meaning::Kind(_)) && other.places().contains(&place)
        };
        passage.tokens.number(place).is_some()
            || passage.tokens.gap(place + 1) == Gap::None
            || passage.hits.iter().any(named)
    };
    let closes = is_cyrillic(passage.tokens.word(hit.start)) || hit.end >= clause_end || is_detail(hit.end);
    // A title stuffed with keywords names many things in one breath, and its last says little.
    let clause = clauses.iter().map(|(clause, _)| clause).find(|clause| clause.contains(&hit.start));
    let mut named: SmallVec<[KindId; 8]> = mentions
        .iter()
        .filter(|(kind, other)| is_clear(*kind) && clause.is_some_and(|own| own.contains(&other.start)))
        .map(|(kind, _)| *kind)
        .collect();
    named.sort_unstable();
    named.dedup();
    let is_stuffed = named.len() >= STUFFED_FROM_KINDS && !is_cyrillic(passage.tokens.word(hit.start));
    // "For tea, coffee" goes on listing what the thing is for, and brackets list what comes with it.
    let lists_uses = clauses.iter().any(|(uses, role)| {
        *role == Role::Aside && uses.end == hit.start && passage.signs_before(hit.start).trim() == ","
    });
    let is_beside = lists_uses || passage.is_in_brackets(hit.start);
    Head {
        kind: Some(kind),
        confidence: if closes && !is_stuffed && !is_beside { CERTAIN } else { 0.7 },
        words: passage.quote(hit),
        restricted,
    }
}

pub(crate) fn find<'a>(passages: &[Passage<'a>], taxonomy: &Taxonomy) -> Head<'a> {
    let mut best = Head::default();
    let is_vague = |head: &Head| head.kind.is_none_or(|kind| taxonomy.kind(kind).vague && !taxonomy.kind(kind).holds);
    for (field, trust) in [(Field::Title, CERTAIN), (Field::Category, 0.75), (Field::Description, 0.5)] {
        for passage in passages.iter().filter(|passage| passage.field == field) {
            let mut head = in_passage(passage, taxonomy);
            head.confidence *= trust;
            // A description names drinks that the thing only serves, so it restricts nothing by this road.
            if field == Field::Description && head.restricted.is_some() {
                continue;
            }
            if !is_vague(&head) {
                return Head { restricted: head.restricted.or(best.restricted), ..head };
            } else if best.kind.is_none() && field != Field::Description {
                best = head;
            }
        }
    }
    best
}
