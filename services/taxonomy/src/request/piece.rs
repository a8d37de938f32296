//! Cuts a description into people, things and the words that say how they are related.

use std::ops::Range;

use super::sentence::Sentence;
use super::wish;
use crate::model::{Grammar, Meaning, Person};
use crate::talk::Talk;
use crate::{InterestId, OccasionId, Taxonomy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attitude {
    Likes,
    Dislikes,
    Owns,
    DoesNotDrink,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Piece {
    Cue(Attitude),
    /// "But", or a new subject: no attitude carries past it.
    Turn,
    Person(Person),
    Stage(usize),
    Occasion(OccasionId),
    Thing {
        interest: Option<InterestId>,
        is_kind: bool,
    },
    Colour,
    Unknown,
    Small,
}

impl Piece {
    pub(super) fn is_thing(self) -> bool {
        matches!(self, Self::Thing { .. } | Self::Unknown)
    }
}

pub(super) type Pieces = Vec<(Piece, Range<usize>)>;

/// The most telling reading of some words.
fn piece(sentence: &Sentence, places: Range<usize>, taxonomy: &Taxonomy) -> Option<Piece> {
    let is = |grammar| {
        sentence.meaning(places.clone(), |meaning| (meaning == Meaning::Grammar(grammar)).then_some(())).is_some()
    };
    if sentence.talk(places.start, Talk::Chatter) == Some(places.end) {
        return Some(Piece::Small);
    }
    let cues = [
        (Grammar::Teetotal, Attitude::DoesNotDrink),
        (Grammar::Owns, Attitude::Owns),
        (Grammar::Dislikes, Attitude::Dislikes),
        (Grammar::Likes, Attitude::Likes),
    ];
    if let Some((_, attitude)) = cues.into_iter().find(|(grammar, _)| is(*grammar)) {
        return Some(Piece::Cue(attitude));
    }
    let honest = |id: &InterestId| !sentence.misleads(&places, *id);
    let person = sentence.meaning(places.clone(), |meaning| taxonomy.person(meaning));
    let interest = sentence.meaning(places.clone(), wish::interest).filter(honest);
    let is_kind = sentence.meaning(places.clone(), wish::kind).is_some_and(|kind| !taxonomy.kind(kind).vague);
    let is_small = |meaning| match meaning {
        Meaning::Talk(talk) => {
            matches!(talk, Talk::Died | Talk::Says | Talk::Fan | Talk::Needed | Talk::Habit | Talk::Grade)
        }
        _ => matches!(meaning, Meaning::Grammar(_)),
    };
    let is_small = sentence.meaning(places.clone(), |meaning| is_small(meaning).then_some(())).is_some();
    // Someone who lives in Liverpool need not follow the club.
    let is_place = sentence.follows(places.start, Grammar::In) && !sentence.follows(places.start, Grammar::Likes);
    let is_name = sentence.meaning(places.clone(), wish::proper_name).is_some();
    if is_name && is_place && interest.is_none() && places.len() == 1 {
        return Some(Piece::Small);
    }
    let evident = sentence.meaning(places.clone(), wish::evident_interest).filter(honest);
    person
        .map(Piece::Person)
        .or((is(Grammar::Contrast) || is(Grammar::Subject)).then_some(Piece::Turn))
        .or(sentence.meaning(places.clone(), wish::stage).map(Piece::Stage))
        .or(sentence.meaning(places.clone(), wish::occasion).map(Piece::Occasion))
        .or(interest.filter(|_| !is(Grammar::Filler)).map(|_| Piece::Thing { interest, is_kind }))
        .or(is(Grammar::Colour).then_some(Piece::Colour))
        .or(is_small.then_some(Piece::Small))
        .or(is_name.then_some(Piece::Thing { interest: None, is_kind: true }))
        .or(is_kind.then_some(Piece::Thing { interest: None, is_kind }))
        .or(evident.map(|_| Piece::Thing { interest: evident, is_kind }))
}

pub(super) fn pieces(sentence: &Sentence, taxonomy: &Taxonomy) -> Pieces {
    let (mut pieces, mut place) = (Pieces::new(), 0);
    while place < sentence.len() {
        let longest = sentence.longest(place, |_| true).unwrap_or(place);
        let known =
            (place + 1..=longest).rev().find_map(|end| Some((piece(sentence, place..end, taxonomy)?, place..end)));
        let is_word = sentence.tokens.number(place).is_none()
            && sentence.tokens.word(place).chars().nth(2).is_some()
            && !sentence.is_taken(place);
        let (piece, places) = known.unwrap_or((if is_word { Piece::Unknown } else { Piece::Small }, place..place + 1));
        place = places.end;
        pieces.push((piece, places));
    }
    pieces
}
