//! Finds the head noun of a title, a category or a description's opening.
//!
//! Some languages put that noun last ("wine glass"), and others first ("verre à vin").

use std::ops::Range;

use smallvec::SmallVec;

use super::passage::{Field, Passage};
use crate::model::{Grammar, Meaning, Strength, Subject};
use crate::phrasebook::Hit;
use crate::text::{Gap, is_cyrillic, rules};
use crate::{KindId, Taxonomy, Trait};

/// A description opens by saying what the thing is, if it does at all.
const OPENING_WORDS: usize = 22;
const STUFFED_FROM_KINDS: usize = 3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Head<'a> {
    pub(crate) kind: Option<KindId>,
    /// Nothing suggests that another word is the real head.
    pub(crate) is_certain: bool,
    pub(crate) words: &'a str,
    /// A restricted thing that the product is, or comes with.
    pub(crate) restricted: Option<KindId>,
    /// What its phrase's own head word names alone: a camera, in "security camera".
    pub(crate) narrows: Option<KindId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clause {
    /// The first words, or those after a comma.
    Main,
    /// What comes with it.
    Companion,
    /// What it is for, or where it is from.
    Aside,
}

type Nouns<'p> = SmallVec<[(KindId, &'p Hit); 8]>;

fn puts_head_first(passage: &Passage, phrase: &Hit) -> bool {
    let is_cyrillic = is_cyrillic(passage.tokens.word(phrase.start));
    if is_cyrillic { &rules::of(phrase.language).order } else { passage.languages.order() }.head_first
}

fn kind_of(hit: &Hit) -> Option<(KindId, &Hit)> {
    if let Meaning::Kind(kind) = hit.meaning { Some((kind, hit)) } else { None }
}

/// The kinds that a passage names, without those inside a longer phrase or a misleading one.
pub(crate) fn nouns<'p>(passage: &'p Passage, taxonomy: &Taxonomy) -> Nouns<'p> {
    let all = || passage.hits.iter().filter_map(kind_of);
    let native = |hit: &Hit| passage.languages.is_own(hit.language);
    let mut kept = Nouns::new();
    for (kind, hit) in all() {
        let rank = |hit: &Hit| (hit.end - hit.start, native(hit), hit.exact, hit.language.is_spoken());
        let beaten = passage.covering(hit).filter_map(kind_of).any(|(_, other)| rank(other) > rank(hit));
        // In "ball marker set" the marker belongs to the ball.
        let ends_vaguely = || {
            let mut last_words = all().filter(|(_, last)| last.start > hit.start && last.end == hit.end);
            last_words.any(|(last, _)| !taxonomy.kind(last).is_clear())
        };
        let is_taken = |other: &Hit| {
            let names_thing = matches!(
                other.meaning,
                Meaning::Kind(_) | Meaning::Evidence(Subject::Interest(_), Strength::Sure | Strength::Likely)
            );
            names_thing && other.start < hit.start && other.end > hit.start && other.end < hit.end
        };
        let beaten = beaten || (hit.end - hit.start > 1 && passage.hits.iter().any(is_taken) && ends_vaguely());
        // "Wine red" is no wine, "gin free" no gin.
        let misleads = |other: &Hit| match other.meaning {
            Meaning::Grammar(Grammar::Colour) => other.end - other.start > hit.end - hit.start,
            Meaning::Evidence(Subject::Interest(id), Strength::Not) => {
                other.end - other.start > hit.end - hit.start && taxonomy.kind(kind).interests.contains(&(id, 3))
            }
            Meaning::Evidence(Subject::Trait(one), Strength::Not) => {
                let is_its_own = taxonomy.kind(kind).restrictions().has(Trait::ALL[usize::from(one)]);
                other.end - other.start > hit.end - hit.start && is_its_own
            }
            _ => false,
        };
        let misled = passage.covering(hit).any(misleads);
        let is_disarmed = taxonomy.kind(kind).restrictions().iter().any(|one| passage.qualifies(hit, one));
        if !beaten
            && !misled
            && !is_disarmed
            && !passage.is_in_quotes(hit.start)
            && kept.last().is_none_or(|(_, last)| last.places() != hit.places())
        {
            kept.push((kind, hit));
        }
    }
    kept
}

/// Cuts a passage at punctuation and at "for", "with" and the like.
fn clauses(passage: &Passage, nouns: &Nouns) -> SmallVec<[(Range<usize>, Clause); 6]> {
    let mut clauses = SmallVec::new();
    let (mut start, mut sort) = (0, Clause::Main);
    let marks: SmallVec<[(&Hit, Clause); 8]> =
        [(Grammar::With, Clause::Companion), (Grammar::For, Clause::Aside), (Grammar::In, Clause::Aside)]
            .into_iter()
            .flat_map(|(grammar, sort)| passage.grammar(grammar).map(move |hit| (hit, sort)))
            .filter(|(mark, _)| !nouns.iter().any(|(_, hit)| hit.covers(mark)))
            // "Pull-on", "2 in 1" and "all-in-one" go on describing the thing.
            .filter(|(mark, _)| {
                passage.tokens.gap(mark.start) != Gap::Hyphen && passage.tokens.gap(mark.end) != Gap::Hyphen
            })
            // In "10 in. Dice Tray" it means inches.
            .filter(|(mark, _)| {
                let follows_number = mark.start > 0 && passage.tokens.number(mark.start - 1).is_some();
                !(follows_number && passage.signs_before(mark.end).starts_with('.'))
            })
            .filter(|(mark, sort)| {
                *sort == Clause::Companion
                    || mark.start == 0
                    || passage.tokens.number(mark.start - 1).and(passage.tokens.number(mark.end)).is_none()
            })
            .collect();
    // The shelf "For orchids" holds no orchids.
    if passage.field == Field::Category && passage.languages.borrows() {
        sort = marks.iter().find(|(mark, _)| mark.start == 0).map_or(sort, |(_, governed)| *governed);
    }
    for place in 1..=passage.tokens.len() {
        match marks.iter().find(|(mark, _)| mark.start == place) {
            Some((mark, governed)) if rules::of(mark.language).order.postpositions => {
                clauses.push((start..place, *governed));
                (start, sort) = (place, Clause::Main);
            }
            Some((_, governed)) => {
                clauses.push((start..place, sort));
                (start, sort) = (place, *governed);
            }
            // "Tea/Coffee Pot" is one name.
            None if passage.tokens.gap(place) >= Gap::Comma && passage.signs_before(place) != "/" => {
                clauses.push((start..place, sort));
                (start, sort) = (place, Clause::Main);
            }
            None => {}
        }
    }
    clauses
}

/// The head among one clause's nouns.
fn head_of<'p>(
    passage: &Passage,
    clause: &Range<usize>,
    nouns: &Nouns<'p>,
    taxonomy: &Taxonomy,
) -> Option<(KindId, &'p Hit)> {
    let mut inside: Nouns = nouns.iter().filter(|(_, hit)| clause.contains(&hit.start)).copied().collect();
    let head_first = inside.iter().any(|(_, hit)| puts_head_first(passage, hit));
    if head_first {
        inside.retain(|(_, hit)| puts_head_first(passage, hit));
    } else if passage.languages.other_than_english().is_some_and(|own| rules::of(own).compounds.is_some()) {
        // Where a name is one word, what follows it is a part, a motif or a flavour: "Duftkerze Kaffee".
        let is_flavour = |kind: KindId| taxonomy.kind(kind).traits.has(Trait::Edible);
        let goes_on = |(one, first): &(KindId, &Hit), (next, second): &(KindId, &Hit)| {
            second.start <= first.end && (is_flavour(*one) || !is_flavour(*next))
        };
        inside = inside.chunk_by(goes_on).flat_map(|name| name.iter().rev().copied()).collect();
    } else {
        inside.reverse();
    }
    let first = *inside.first()?;
    // A "tea set" is about tea, but a "wine holder" holds no wine.
    let gives_way = |kind: KindId| !taxonomy.kind(kind).is_clear();
    inside.iter().find(|(kind, _)| !gives_way(*kind)).copied().or(Some(first))
}

pub(crate) fn in_passage<'a>(passage: &Passage<'a>, taxonomy: &Taxonomy) -> Head<'a> {
    let nouns = nouns(passage, taxonomy);
    if nouns.is_empty() {
        return Head::default();
    }
    let mut clauses = clauses(passage, &nouns);
    match passage.field {
        // The last step of a path is the most exact.
        Field::Category => clauses.reverse(),
        Field::Description => clauses.retain(|(clause, _)| clause.start < OPENING_WORDS),
        _ => {}
    }
    let heads: SmallVec<[_; 6]> = clauses
        .iter()
        .filter_map(|(clause, sort)| Some((head_of(passage, clause, &nouns, taxonomy)?, *sort)))
        .collect();
    let main = || heads.iter().filter(|(_, sort)| *sort == Clause::Main).map(|(head, _)| *head);
    let is_clear = |kind: KindId| taxonomy.kind(kind).is_clear();
    let Some((kind, hit)) = main().find(|(kind, _)| is_clear(*kind)).or(main().next()) else {
        // "Keys to the City Necklace" has a preposition that is only part of its name.
        let last = heads.last().filter(|((kind, hit), _)| {
            let is_size =
                |place: usize| passage.tokens.number(place).is_some() || passage.tokens.word(place).len() <= 2;
            (hit.end..passage.tokens.len()).all(is_size)
                && is_clear(*kind)
                && passage.field == Field::Title
                && !(passage.languages.borrows() && puts_head_first(passage, hit))
        });
        return last.map_or_else(Head::default, |((kind, hit), _)| Head {
            kind: Some(*kind),
            // What follows a picture's name and its maker is what it is.
            is_certain: passage.tokens.words().take(hit.start).any(|word| word == "by"),
            words: passage.quote(hit),
            ..Head::default()
        });
    };
    // A hamper "with red wine" and a "wine and cheese box" both hold wine.
    let is_bundle =
        main().next().is_some_and(|(first, _)| !is_clear(first)) || nouns.iter().any(|(kind, _)| !is_clear(*kind));
    let companions = heads
        .iter()
        .filter(|(_, sort)| *sort == Clause::Companion || (is_bundle && *sort == Clause::Main))
        .map(|((kind, _), _)| *kind);
    let joined =
        nouns.iter().filter(|(_, hit)| is_bundle && passage.grammar(Grammar::And).any(|and| and.start == hit.end));
    // An "Adventskalender Whisky" holds whisky.
    let joins_words = passage.languages.other_than_english().is_some_and(|own| rules::of(own).compounds.is_some());
    let contents = nouns.iter().filter(|(_, own)| joins_words && own.start == hit.end).map(|(kind, _)| *kind);
    let restricted = std::iter::once(kind)
        .chain(contents)
        .chain(companions)
        .chain(joined.map(|(kind, _)| *kind))
        .find(|kind| !taxonomy.kind(*kind).restrictions().is_empty());
    // Words after the noun may be the real head, one that the taxonomy lacks.
    let clause_end =
        clauses.iter().find(|(clause, _)| clause.contains(&hit.start)).map_or(hit.end, |(clause, _)| clause.end);
    let is_detail = |place: usize| {
        let named = |other: &Hit| {
            matches!(other.meaning, Meaning::Grammar(_) | Meaning::Kind(_)) && other.places().contains(&place)
        };
        passage.tokens.number(place).is_some()
            || passage.tokens.gap(place + 1) == Gap::None
            || passage.hits.iter().any(named)
    };
    // In "support de vélo" the head is the word before, which the taxonomy lacks.
    let is_governed = passage.languages.order().head_first
        && passage
            .grammar(Grammar::Of)
            .any(|of| of.end == hit.start && !nouns.iter().any(|(_, own)| own.end == of.start));
    let closes = puts_head_first(passage, hit) || hit.end >= clause_end || is_detail(hit.end);
    // A title stuffed with keywords names many things in one breath, and its last says little.
    let clause = clauses.iter().map(|(clause, _)| clause).find(|clause| clause.contains(&hit.start));
    let mut named: SmallVec<[KindId; 8]> = nouns
        .iter()
        .filter(|(kind, other)| is_clear(*kind) && clause.is_some_and(|own| own.contains(&other.start)))
        .map(|(kind, _)| *kind)
        .collect();
    named.sort_unstable();
    named.dedup();
    let is_stuffed = named.len() >= STUFFED_FROM_KINDS && !puts_head_first(passage, hit);
    // "For tea, coffee" goes on listing what the thing is for, and brackets list what comes with it.
    let lists_uses = clauses.iter().any(|(uses, sort)| {
        *sort == Clause::Aside && uses.end == hit.start && passage.signs_before(hit.start).trim() == ","
    });
    // A "football hamper" is no football.
    let is_in_hamper = nouns.iter().any(|(next, other)| {
        other.start == hit.end && taxonomy.kind(*next).vague && taxonomy.kind(*next).traits.has(Trait::Edible)
    });
    let is_beside = lists_uses || is_in_hamper || passage.is_in_brackets(hit.start);
    let is_certain = closes && !is_governed && !is_stuffed && !is_beside;
    Head { kind: Some(kind), is_certain, words: passage.quote(hit), restricted, narrows: wider_kind(passage, hit) }
}

fn wider_kind(passage: &Passage, phrase: &Hit) -> Option<KindId> {
    let place = if puts_head_first(passage, phrase) { phrase.start } else { phrase.end - 1 };
    let is_head_word = |hit: &&Hit| hit.places() == (place..place + 1) && hit.places() != phrase.places();
    passage.hits.iter().filter(is_head_word).find_map(kind_of).map(|(kind, _)| kind)
}
