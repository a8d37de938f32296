//! Reads a description of a person: "Dad is 60, loves coffee, already has a grinder".

use giftgenius_catalog::{Gender, Language};

use super::attitude::attitude;
use super::cast::Cast;
use super::piece::{Attitude, Piece, Pieces, pieces};
use super::sentence::Sentence;
use super::{Deadline, StatedBudget};
use crate::model::{Grammar, Meaning};
use crate::talk::Talk;
use crate::text::Gap;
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
    pub budget: Option<StatedBudget>,
    pub deadline: Option<Deadline>,
    /// It is in a language that has no folder, so nothing was taken from it.
    pub is_unread: bool,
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

/// Whether some words shortly before a piece, in its clause, are such a phrase.
fn stands_after(sentence: &Sentence, start: usize, talk: Talk, reach: usize) -> bool {
    let clause = sentence.around(start, Gap::Comma);
    (clause.start.max(start.saturating_sub(reach))..=start)
        .any(|end| end > clause.start && sentence.talk_before(end, talk).is_some())
}

impl Profile {
    fn note_thing(&mut self, sentence: &Sentence, pieces: &Pieces, place: usize, taxonomy: &Taxonomy) {
        let (piece, words) = &pieces[place];
        let written = sentence.quote(words.clone()).to_lowercase();
        let id = |interest: &InterestId| taxonomy.interest(*interest).id.as_str();
        let after = |talk, reach| stands_after(sentence, words.start, talk, reach);
        let follows_bare_not =
            pieces[..place].last().is_some_and(|(_, cue)| sentence.talk(cue.start, Talk::BareNot) == Some(words.start));
        let is_fans = sentence.talk(words.end, Talk::Fan).is_some();
        match (piece, attitude(sentence, pieces, place)) {
            // "Doesn't mind" and "isn't fussy" name no thing.
            (Piece::Unknown, Some(Attitude::Dislikes)) if follows_bare_not => {}
            (Piece::Colour, Some(Attitude::Dislikes)) => add_new(&mut self.avoid, &written),
            (Piece::Thing { interest: None, .. }, None) if after(Talk::Circumstance, 2) && !is_fans => {}
            (Piece::Unknown, None) if after(Talk::Practises, 0) || is_fans => add_new(&mut self.likes, &written),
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
    /// The language that a description is plainly in, if shoppers are answered in it.
    pub fn language_of(&self, description: &str) -> Option<Language> {
        Sentence::of_description(description, Language::EN, self).evident_language()
    }

    pub fn profile(&self, description: &str, language: Language) -> Profile {
        let mut sentence = Sentence::of_description(description, language, self);
        if sentence.is_in_lacking_language(self) {
            return Profile { is_unread: true, ..Profile::default() };
        }
        let (deadline, budget) = (sentence.take_deadline(), sentence.take_budget());
        let mut pieces = pieces(&sentence, self);
        // Most words of a sentence are unknown without being slips, so only what is liked or disliked is mended.
        let doubtful = (0..pieces.len()).filter(|place| {
            matches!(pieces[*place].0, Piece::Unknown) && attitude(&sentence, &pieces, *place).is_some()
        });
        let doubtful: Vec<usize> = doubtful.map(|place| pieces[place].1.start).take(32).collect();
        if doubtful.into_iter().filter(|place| sentence.mend(*place, 5, self)).count() > 0 {
            sentence.search(self);
            pieces = self::pieces(&sentence, self);
        }
        let cast = Cast::of(&sentence, &pieces);
        let mut profile = Profile {
            age: sentence.age(&cast, self),
            remarks: remarks(&sentence, &pieces),
            stage: cast.stage.map(|stage| self.stages[usize::from(stage)].id.clone()),
            relationship: cast.relationship,
            gender: cast.gender,
            budget,
            deadline,
            ..Profile::default()
        };
        let is_anothers = |words: &std::ops::Range<usize>| cast.is_said_of_another(&sentence, words.start);
        // With nothing said of the recipient, what is said of another was probably meant for both.
        let has_own = pieces.iter().any(|(piece, words)| matches!(piece, Piece::Thing { .. }) && !is_anothers(words));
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
                    let stage = (!cast.is_grown()).then(|| self.stages[*stage].id.clone());
                    profile.stage = profile.stage.take().or(stage);
                }
                _ if has_own && is_anothers(words) => {}
                Piece::Cue(Attitude::DoesNotDrink) => {
                    let drink =
                        if sentence.languages.order().verb_last { place.checked_sub(1) } else { Some(place + 1) };
                    if !is_known_thing(drink) {
                        add_new(&mut profile.avoid, "alcohol");
                    }
                }
                // An unknown word beside a known thing only describes it: "strong coffee".
                Piece::Unknown if is_known_thing(Some(place + 1)) || is_known_thing(place.checked_sub(1)) => {}
                Piece::Colour if is_known_thing(Some(place + 1)) => {}
                Piece::Thing { .. } | Piece::Unknown | Piece::Colour => {
                    profile.note_thing(&sentence, &pieces, place, self)
                }
                _ => {}
            }
        }
        for place in 0..sentence.len() {
            let food = sentence.longest(place, |meaning| matches!(meaning, Meaning::Ingredient(_)));
            // "Nut allergy" puts the food first.
            if let Some(end) = food.filter(|end| {
                sentence.grammar(*end, Grammar::Allergy).is_some() && sentence.tokens.gap(*end) < Gap::Comma
            }) {
                add_new(&mut profile.avoid, &sentence.quote(place..end).to_lowercase());
            }
        }
        profile.occasion = profile.occasion.or(self.occasion_by_id("sympathy").filter(|_| cast.is_bereaved));
        let avoid = &profile.avoid;
        profile.likes.retain(|liked| !avoid.contains(liked));
        profile
    }
}
