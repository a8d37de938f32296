//! Reads a description of a person: "Dad is 60, loves coffee, already has a grinder".

use std::ops::Range;

use giftgenius_catalog::{Gender, Language};

use super::sentence::Sentence;
use super::wish;
use crate::model::{Grammar, Meaning, Person};
use crate::text::Gap;
use crate::text::language::Latin;
use crate::{InterestId, OccasionId, Relationship, Taxonomy};

/// What a description says. Likes and dislikes are canonical ids where there is one, and else its own words.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    pub likes: Vec<String>,
    pub avoid: Vec<String>,
    /// Stretches that it could not read, and that are neither liked nor disliked.
    pub remarks: Vec<String>,
    pub age: Option<u16>,
    /// The id of a life stage that it names, such as "teenager".
    pub stage: Option<String>,
    pub relationship: Option<Relationship>,
    pub gender: Option<Gender>,
    pub occasion: Option<OccasionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Attitude {
    Likes,
    Dislikes,
    Owns,
    DoesNotDrink,
}

#[derive(Clone, Copy, Debug)]
enum Piece {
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
    Unknown,
    Small,
}

impl Piece {
    fn is_thing(self) -> bool {
        matches!(self, Self::Thing { .. } | Self::Unknown)
    }
}

type Pieces = Vec<(Piece, Range<usize>)>;

/// The most telling reading of some words.
fn piece(sentence: &Sentence, places: Range<usize>, taxonomy: &Taxonomy) -> Option<Piece> {
    let is = |grammar| {
        sentence.meaning(places.clone(), |meaning| (meaning == Meaning::Grammar(grammar)).then_some(())).is_some()
    };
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
    let is_small =
        sentence.meaning(places.clone(), |meaning| matches!(meaning, Meaning::Grammar(_)).then_some(())).is_some();
    let evident = sentence.meaning(places.clone(), wish::evident_interest).filter(honest);
    person
        .map(Piece::Person)
        .or((is(Grammar::Contrast) || is(Grammar::Subject)).then_some(Piece::Turn))
        .or(sentence.meaning(places.clone(), wish::stage).map(Piece::Stage))
        .or(sentence.meaning(places.clone(), wish::occasion).map(Piece::Occasion))
        .or(interest.filter(|_| !is(Grammar::Filler)).map(|_| Piece::Thing { interest, is_kind }))
        .or(is_small.then_some(Piece::Small))
        .or(is_kind.then_some(Piece::Thing { interest: None, is_kind }))
        .or(evident.map(|_| Piece::Thing { interest: evident, is_kind }))
}

fn pieces(sentence: &Sentence, taxonomy: &Taxonomy) -> Pieces {
    let (mut pieces, mut place) = (Pieces::new(), 0);
    while place < sentence.len() {
        let longest = sentence.longest(place, |_| true).unwrap_or(place);
        let known =
            (place + 1..=longest).rev().find_map(|end| Some((piece(sentence, place..end, taxonomy)?, place..end)));
        let is_word = sentence.tokens.number(place).is_none() && sentence.tokens.word(place).chars().nth(2).is_some();
        let (piece, places) = known.unwrap_or((if is_word { Piece::Unknown } else { Piece::Small }, place..place + 1));
        place = places.end;
        pieces.push((piece, places));
    }
    pieces
}

/// The attitude to the thing at a place.
fn attitude(sentence: &Sentence, pieces: &Pieces, own: usize) -> Option<Attitude> {
    let gap = |place: usize| pieces.get(place).map_or(Gap::Sentence, |(_, places)| sentence.tokens.gap(places.start));
    let stops = |place: usize| matches!(pieces[place].0, Piece::Turn | Piece::Person(Person { pronoun: true, .. }));
    let reach = |strongest: Gap| {
        let start = (1..=own).rev().find(|place| gap(*place) > strongest || stops(place - 1)).unwrap_or(0);
        start..(own + 1..pieces.len()).find(|place| gap(*place) > strongest || stops(*place)).unwrap_or(pieces.len())
    };
    let (clause, statement) = (reach(Gap::Hyphen), reach(Gap::Comma));
    let cue = |place: usize| if let Piece::Cue(attitude) = pieces[place].0 { Some((place, attitude)) } else { None };
    let says = |places: Range<usize>, grammar| {
        pieces[places].iter().any(|(_, words)| words.clone().any(|word| sentence.grammar(word, grammar).is_some()))
    };
    let (before, after) = ((clause.start..own).rev().find_map(cue), (own + 1..clause.end).find_map(cue));
    if sentence.languages.latin == Latin::Azerbaijani {
        // The verb comes last, and "artıq … var" stands around what is owned.
        let since = before.map_or(clause.start, |(place, _)| place + 1);
        let owned = says(since..own, Grammar::Already)
            && says(own + 1..after.map_or(clause.end, |(place, _)| place), Grammar::Has);
        // Only a list reaches past a comma to its verb. In "balıqçıdır, içki içmir" each clause has its own.
        let is_predicate = |place: &usize| {
            let word = sentence.tokens.word(pieces[*place].1.end - 1);
            gap(place + 1) >= Gap::Comma
                && (word == "var" || ["ir", "ur"].iter().any(|end| word.len() > 5 && word.ends_with(end)))
        };
        let end = (own..statement.end).find(is_predicate).map_or(statement.end, |place| place + 1);
        let reaches =
            |(place, attitude): &(usize, Attitude)| *attitude != Attitude::DoesNotDrink || *place < clause.end;
        return owned
            .then_some(Attitude::Owns)
            .or((own + 1..end).find_map(cue).filter(reaches).map(|(_, attitude)| attitude));
    }
    let since = before.map_or(clause.start, |(place, _)| place + 1);
    if says(since..own, Grammar::Already) && says(since..own, Grammar::Has) {
        return Some(Attitude::Owns);
    }
    // "Футбол не любить" puts the verb last too, and then nothing follows it.
    let trailing = after.filter(|(place, _)| !pieces[place + 1..clause.end].iter().any(|(piece, _)| piece.is_thing()));
    let trailing = trailing.filter(|(_, attitude)| *attitude != Attitude::DoesNotDrink);
    let carried = (statement.start..clause.start).rev().find_map(cue).filter(|(place, attitude)| {
        // Only a list goes on past a comma: "hates golf, tennis and chess".
        let is_list = pieces[place + 1..clause.start].iter().any(|(piece, _)| piece.is_thing());
        *attitude != Attitude::DoesNotDrink && is_list && !matches!(pieces[clause.start].0, Piece::Small if sentence.grammar(pieces[clause.start].1.start, Grammar::And).is_none() && *attitude != Attitude::Owns)
    });
    let (place, attitude) = before.or(trailing).or(carried)?;
    // "Doesn't drink and plays golf" is about nothing but drink.
    (attitude != Attitude::DoesNotDrink || place + 1 == own).then_some(attitude)
}

/// In each clause, the words from its first unknown one to its last.
fn remarks(sentence: &Sentence, pieces: &Pieces) -> Vec<String> {
    let places: Vec<usize> = (0..pieces.len()).collect();
    let clauses = places.chunk_by(|_, next| sentence.tokens.gap(pieces[*next].1.start) < Gap::Comma);
    let remark = |clause: &[usize]| {
        let mut unknown = clause.iter().filter(|place| matches!(pieces[**place].0, Piece::Unknown));
        let first = *unknown.next().filter(|place| attitude(sentence, pieces, **place).is_none())?;
        let last = unknown.next_back().copied().unwrap_or(first);
        Some(sentence.quote(pieces[first].1.start..pieces[last].1.end).to_owned())
    };
    clauses.filter_map(remark).collect()
}

fn add_new(list: &mut Vec<String>, item: &str) {
    if !list.iter().any(|known| known == item) {
        list.push(item.to_owned());
    }
}

impl Profile {
    fn note_people(&mut self, sentence: &Sentence, pieces: &Pieces, taxonomy: &Taxonomy) {
        let mut owner: Option<Person> = None;
        let mut settled = false;
        for (place, (piece, words)) in pieces.iter().enumerate() {
            let Piece::Person(person) = *piece else { continue };
            let written = sentence.quote(words.clone());
            let next_is_person = pieces[place + 1..]
                .iter()
                .take(6)
                .any(|(next, _)| matches!(next, Piece::Person(Person { pronoun: false, .. })));
            if (written.ends_with("'s") || written.ends_with("’s")) && next_is_person && !person.pronoun && !settled {
                owner = Some(person);
                continue;
            } else if !settled && person.relationship.is_some() {
                // "My friend's son" is no son of mine.
                let through = owner.and_then(|owner| owner.relationship).map(|it| {
                    if matches!(it, Relationship::Friend | Relationship::Colleague) {
                        Relationship::Friend
                    } else {
                        Relationship::Family
                    }
                });
                (self.relationship, self.gender, settled) =
                    (through.or(person.relationship), person.gender.or(self.gender), true);
            } else {
                self.gender = self.gender.or(person.gender.filter(|_| !settled || person.relationship.is_none()));
            }
            self.stage = self.stage.take().or(person.stage.map(|stage| taxonomy.stages[usize::from(stage)].id.clone()));
        }
    }

    fn note_thing(&mut self, sentence: &Sentence, pieces: &Pieces, place: usize, taxonomy: &Taxonomy) {
        let (piece, words) = &pieces[place];
        let written = sentence.quote(words.clone()).to_lowercase();
        let id = |interest: &InterestId| taxonomy.interest(*interest).id.as_str();
        match (piece, attitude(sentence, pieces, place)) {
            (Piece::Thing { interest: Some(interest), .. }, Some(Attitude::Dislikes | Attitude::DoesNotDrink)) => {
                add_new(&mut self.avoid, id(interest))
            }
            (Piece::Thing { is_kind: true, .. } | Piece::Unknown, Some(Attitude::Dislikes | Attitude::Owns)) => {
                add_new(&mut self.avoid, &written)
            }
            // Someone who already has a dog is a dog owner.
            (Piece::Thing { interest: Some(interest), .. }, _) => add_new(&mut self.likes, id(interest)),
            (Piece::Thing { .. }, None | Some(Attitude::Likes)) | (Piece::Unknown, Some(Attitude::Likes)) => {
                add_new(&mut self.likes, &written)
            }
            _ => {}
        }
    }
}

impl Taxonomy {
    pub fn profile(&self, description: &str, language: Language) -> Profile {
        let mut sentence = Sentence::new(description, language, self);
        let mut pieces = pieces(&sentence, self);
        // Most words of a sentence are unknown without being slips, so only what is liked or disliked is mended.
        let doubtful = (0..pieces.len()).filter(|place| {
            matches!(pieces[*place].0, Piece::Unknown) && attitude(&sentence, &pieces, *place).is_some()
        });
        let doubtful: Vec<usize> = doubtful.map(|place| pieces[place].1.start).take(32).collect();
        if doubtful.into_iter().filter(|place| sentence.mend(*place, 5, self)).count() > 0 {
            sentence.search(sentence.languages, self);
            pieces = self::pieces(&sentence, self);
        }
        let mut profile =
            Profile { age: sentence.age(self), remarks: remarks(&sentence, &pieces), ..Profile::default() };
        profile.note_people(&sentence, &pieces, self);
        for (place, (piece, words)) in pieces.iter().enumerate() {
            let neighbour = |other: Option<usize>| {
                other
                    .and_then(|other| pieces.get(other))
                    .filter(|(_, own)| sentence.tokens.gap(own.start.max(words.start)) < Gap::Comma)
            };
            let is_known_thing = |other| matches!(neighbour(other), Some((Piece::Thing { .. }, _)));
            match piece {
                Piece::Occasion(id) => profile.occasion = profile.occasion.or(Some(*id)),
                // "Has two kids" does not make her one.
                Piece::Stage(stage)
                    if !sentence.quote(words.clone()).contains(['\'', '’'])
                        && !(place.saturating_sub(3)..place).any(|before| {
                            sentence.grammar(pieces[before].1.start, Grammar::Has).is_some()
                                || sentence.grammar(pieces[before].1.start, Grammar::With).is_some()
                                || matches!(pieces[before].0, Piece::Cue(_))
                        }) =>
                {
                    let is_elder = matches!(
                        profile.relationship,
                        Some(
                            Relationship::Partner
                                | Relationship::Parent
                                | Relationship::Grandparent
                                | Relationship::Colleague
                        )
                    );
                    profile.stage = profile.stage.take().or((!is_elder).then(|| self.stages[*stage].id.clone()));
                }
                Piece::Cue(Attitude::DoesNotDrink) => {
                    let drink = if sentence.languages.latin == Latin::Azerbaijani {
                        place.checked_sub(1)
                    } else {
                        Some(place + 1)
                    };
                    if !is_known_thing(drink) {
                        add_new(&mut profile.avoid, "alcohol");
                    }
                }
                // An unknown word beside a known thing only describes it: "strong coffee".
                Piece::Unknown if is_known_thing(Some(place + 1)) || is_known_thing(place.checked_sub(1)) => {}
                Piece::Thing { .. } | Piece::Unknown => profile.note_thing(&sentence, &pieces, place, self),
                _ => {}
            }
        }
        let avoid = &profile.avoid;
        profile.likes.retain(|liked| !avoid.contains(liked));
        profile
    }
}
