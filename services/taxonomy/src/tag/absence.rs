//! What a text says that a product is free of: "nut free", "free from gluten, egg and dairy", "без цукру".

use super::passage::Passage;
use crate::model::{Grammar, Meaning, Strength, Subject};
use crate::phrasebook::Hit;
use crate::text::{Gap, Tokens};

/// How many words before a claim a "not" undoes it: "we cannot guarantee that our products are nut free".
const DENIAL_REACH: usize = 10;

/// The places of the words for what is absent, in order.
pub(crate) fn places(tokens: &Tokens, hits: &[Hit]) -> Vec<usize> {
    let small = |grammar| hits.iter().filter(move |hit| hit.meaning == Meaning::Grammar(grammar));
    let ingredients = || {
        hits.iter().filter(|hit| {
            matches!(hit.meaning, Meaning::Ingredient(_) | Meaning::Evidence(Subject::Ingredient(_), Strength::Sure))
        })
    };
    let is_unbroken = |from: usize, to: usize| (from..=to).all(|place| tokens.gap(place) < Gap::Sentence);
    let is_denied = |start: usize| {
        small(Grammar::Not).any(|not| (not.end..not.end + DENIAL_REACH).contains(&start) && is_unbroken(not.end, start))
    };
    // Whether only a comma or an "and" stands between two members of a list.
    let follows = |end: usize, start: usize| {
        let is_joined = end == start || small(Grammar::And).any(|and| and.places() == (end..start));
        is_joined && is_unbroken(end, start)
    };
    let mut absent = Vec::new();
    for without in small(Grammar::Without).filter(|hit| tokens.gap(hit.end) < Gap::Sentence && !is_denied(hit.start)) {
        let (mut end, mut reach) = (without.end + 1, without.end);
        absent.push(without.end);
        for member in ingredients() {
            if member.start == without.end || (member.start >= end && follows(reach, member.start)) {
                absent.extend(member.places());
                (end, reach) = (end.max(member.end), reach.max(member.end));
            }
        }
    }
    for free in small(Grammar::Free).filter(|hit| hit.start > 0 && tokens.gap(hit.start) < Gap::Comma) {
        let is_taken = |grammar| small(grammar).any(|other| other.start == free.start);
        if is_taken(Grammar::FreeOffer) || (is_taken(Grammar::Without) && tokens.gap(free.start) != Gap::Hyphen) {
            continue;
        }
        let mut start = free.start - 1;
        let mut words = vec![start];
        for member in ingredients().rev() {
            // In "contains nuts, gluten free" the comma parts two statements, so a list needs its "and".
            let is_listed = follows(member.end, start) && (member.end < start || words.len() > 2);
            if member.end == free.start || (member.end <= start && is_listed) {
                words.extend(member.places());
                start = start.min(member.start);
            }
        }
        // A table of facts says "Nut free: No".
        let is_answered_no = tokens.gap(free.end) == Gap::Comma
            && tokens.word(free.end) == "no"
            && tokens.gap(free.end + 1) >= Gap::Comma;
        absent.extend(words.into_iter().filter(|_| !is_denied(start) && !is_answered_no));
    }
    absent.sort_unstable();
    absent.dedup();
    absent
}

/// "Caffeine free" is no evidence for coffee, nor "without alcohol" for a drink.
pub(crate) fn cancel_evidence(passage: &mut Passage) {
    let Passage { hits, absent, .. } = passage;
    if !absent.is_empty() {
        hits.retain(|hit| {
            let is_thing = matches!(hit.meaning, Meaning::Kind(_) | Meaning::Evidence(Subject::Interest(_), _));
            !is_thing || !hit.places().all(|place| absent.contains(&place))
        });
    }
}
