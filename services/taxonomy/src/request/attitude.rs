//! Which "loves", "hates" or "already has" a thing stands under.

use std::ops::Range;

use super::piece::{Attitude, Piece, Pieces};
use super::sentence::Sentence;
use crate::model::{Grammar, Person};
use crate::talk::Talk;
use crate::text::Gap;

/// The attitude to the thing at a place.
pub(super) fn attitude(sentence: &Sentence, pieces: &Pieces, own: usize) -> Option<Attitude> {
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
    let order = sentence.languages.order();
    if order.verb_last {
        // The verb comes last, and "artıq … var" stands around what is owned.
        let since = before.map_or(clause.start, |(place, _)| place + 1);
        let owned = says(since..own, Grammar::Already)
            && says(own + 1..after.map_or(clause.end, |(place, _)| place), Grammar::Has);
        // Only a list reaches past a comma to its verb. In "balıqçıdır, içki içmir" each clause has its own.
        let is_predicate = |place: &usize| {
            let word = sentence.tokens.word(pieces[*place].1.end - 1);
            gap(place + 1) >= Gap::Comma
                && (order.verbs.has(word)
                    || sentence.grammar(pieces[*place].1.end - 1, Grammar::Likes).is_some()
                    || (word.len() > 5 && order.verb_endings.ends(word)))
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
    let trailing = after.filter(|(place, _)| {
        !pieces[place + 1..clause.end].iter().any(|(piece, _)| piece.is_thing() || matches!(piece, Piece::Colour))
    });
    let trailing = trailing.filter(|(_, attitude)| *attitude != Attitude::DoesNotDrink);
    let carried = (statement.start..clause.start).rev().find_map(cue).filter(|(place, attitude)| {
        // Only a list goes on past a comma: "hates golf, tennis and chess".
        let is_list = pieces[place + 1..clause.start].iter().any(|(piece, _)| piece.is_thing());
        *attitude != Attitude::DoesNotDrink && is_list && !matches!(pieces[clause.start].0, Piece::Small if sentence.grammar(pieces[clause.start].1.start, Grammar::And).is_none() && *attitude != Attitude::Owns)
    });
    // "Mag Fußball nicht"
    let denied = trailing.filter(|(place, attitude)| {
        let is_bare = [Grammar::Not, Grammar::Dislikes].iter().all(|own| says(*place..place + 1, *own))
            || sentence.talk(pieces[*place].1.start, Talk::BareNot).is_some();
        order.negation_last && *attitude == Attitude::Dislikes && is_bare && place + 1 == clause.end
    });
    // "Le foot, ce n'est pas son truc": the next clause has a dislike, and nothing for it to be of.
    let rest =
        clause.end..(clause.end + 1..pieces.len()).find(|place| gap(*place) >= Gap::Comma).unwrap_or(pieces.len());
    let is_topic =
        sentence.languages.borrows() && gap(clause.end) == Gap::Comma && (statement.start..own).find_map(cue).is_none();
    let comment = rest.clone().find_map(cue).filter(|(_, attitude)| {
        let has_object =
            pieces[rest.clone()].iter().any(|(piece, _)| piece.is_thing() || matches!(piece, Piece::Colour));
        is_topic && *attitude == Attitude::Dislikes && !has_object
    });
    let (place, attitude) = denied.or(before).or(trailing).or(carried).or(comment)?;
    // "Doesn't drink and plays golf" is about nothing but drink.
    (attitude != Attitude::DoesNotDrink || place + 1 == own).then_some(attitude)
}
