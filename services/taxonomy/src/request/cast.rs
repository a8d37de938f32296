//! Tells the recipient from the other people of a description.

use std::ops::Range;

use giftgenius_catalog::Gender;

use super::piece::{Piece, Pieces};
use super::sentence::Sentence;
use crate::Relationship;
use crate::model::{Grammar, Person};
use crate::talk::Talk;
use crate::text::Gap;

struct Mention {
    person: Person,
    words: Range<usize>,
    /// The friend of "my friend's son".
    is_owner: bool,
    /// One who gives, tells, keeps company or has died.
    is_bystander: bool,
    /// Neither the recipient nor another word for them.
    is_another: bool,
}

#[derive(Default)]
pub(super) struct Cast {
    mentions: Vec<Mention>,
    has_recipient: bool,
    pub(super) relationship: Option<Relationship>,
    pub(super) gender: Option<Gender>,
    pub(super) stage: Option<u16>,
    pub(super) is_bereaved: bool,
}

impl Sentence<'_> {
    /// Whether such a phrase leads up to a place, past "my", "a" or an age.
    pub(super) fn leads_to(&self, place: usize, is_it: impl Fn(usize) -> bool) -> bool {
        let is_slight = |word: usize| {
            self.number(word).is_some()
                || [Grammar::Filler, Grammar::Years, Grammar::Months, Grammar::Old, Grammar::YearsOld]
                    .into_iter()
                    .any(|grammar| self.grammar(word, grammar).is_some())
        };
        let first = self.around(place, Gap::Comma).start;
        let mut ends = (first + 1..=place).rev().take(5).take_while(|end| *end == place || is_slight(*end));
        ends.any(is_it)
    }

    fn joins_or_aims(&self, place: usize) -> bool {
        [Grammar::And, Grammar::For, Grammar::With, Grammar::Is, Grammar::Has, Grammar::Likes]
            .iter()
            .any(|own| self.grammar(place, *own).is_some())
    }

    /// "La maestra de mi hija"
    fn follows_teacher(&self, place: usize) -> bool {
        let is_link = |end: &usize| self.tokens.gap(*end) < Gap::Comma && (*end == place || !self.joins_or_aims(*end));
        (1..=place).rev().take(3).take_while(is_link).any(|end| self.talk_before(end, Talk::Teaches).is_some())
    }

    /// The place of the word for whoever died or was lost, if it is a person or a pet.
    fn mourned(&self, place: usize, mentions: &[Mention]) -> Option<usize> {
        let (died, clause) = (self.talk(place, Talk::Died), self.around(place, Gap::Comma));
        let end = died.or(self.talk(place, Talk::Lost)).filter(|_| self.talk(place, Talk::Chatter).is_none())?;
        let is_living = |word: &usize| {
            self.talk(*word, Talk::Pet).is_some()
                || mentions.iter().any(|mention| !mention.person.pronoun && mention.words.contains(word))
        };
        // "Померла мама" puts the verb first, but in "dad died and mum is alone" a new clause follows.
        let following = (end..clause.end.min(end + 3)).take_while(|word| {
            self.grammar(*word, Grammar::And).is_none()
                && (died.is_none() || self.grammar(*word, Grammar::For).is_none())
        });
        let mut before =
            (clause.start..place).rev().take(3).skip_while(|word| !is_living(word) && self.is_filler(*word));
        following.into_iter().find(is_living).or(before.next().filter(|word| died.is_some() && is_living(word)))
    }
}

fn mentions(sentence: &Sentence, pieces: &Pieces) -> Vec<Mention> {
    let mention = |(place, (piece, words)): (usize, &(Piece, Range<usize>))| {
        let Piece::Person(person) = *piece else { return None };
        let is_possessive = ["'s", "’s"].iter().any(|ending| sentence.quote(words.clone()).ends_with(ending));
        let next = pieces[place + 1..].iter().take_while(|(_, own)| sentence.tokens.gap(own.start) < Gap::Comma);
        let owns_person = next.take(6).any(|(next, _)| matches!(next, Piece::Person(Person { pronoun: false, .. })));
        let after = |talk| sentence.leads_to(words.start, |end| sentence.talk_before(end, talk).is_some());
        let is_taught = (is_possessive && sentence.says(words.end..words.end + 4, Talk::Teaches))
            || (sentence.tokens.gap(words.start) < Gap::Comma
                && sentence.talk_before(words.start, Talk::Teaches).is_some())
            || (sentence.languages.order().owner_last && sentence.follows_teacher(words.start));
        let after_of = sentence.languages.order().owner_last
            && sentence.leads_to(words.start, |end| sentence.follows(end, Grammar::Of));
        let is_described = sentence.talk(words.end, Talk::Who).is_some();
        // "De" gives as well as owns.
        let is_bystander = (after(Talk::Giver) && !after_of)
            || (after(Talk::Keeps) && !is_described)
            || sentence.talk(words.end, Talk::Says).is_some();
        let mut earlier = pieces[..place].iter().rev().take(3).take_while(|(own, words)| {
            let is_link = sentence.is_filler(words.start) && !sentence.joins_or_aims(words.start);
            sentence.tokens.gap(words.end) < Gap::Comma && (is_link || matches!(own, Piece::Person(_)))
        });
        let follows_owned = sentence.languages.order().owner_last
            && earlier.any(|(own, _)| matches!(own, Piece::Person(Person { relationship: Some(_), .. })));
        Some(Mention {
            person,
            words: words.clone(),
            is_owner: !person.pronoun
                && ((is_possessive && (owns_person || is_taught)) || (follows_owned && !is_bystander)),
            is_bystander: !person.pronoun && (is_bystander || is_taught),
            is_another: false,
        })
    };
    pieces.iter().enumerate().filter_map(mention).collect()
}

impl Cast {
    pub(super) fn of(sentence: &Sentence, pieces: &Pieces) -> Self {
        let mut cast = Self { mentions: mentions(sentence, pieces), ..Self::default() };
        let mourned: Vec<usize> =
            (0..sentence.len()).filter_map(|place| sentence.mourned(place, &cast.mentions)).collect();
        cast.is_bereaved = !mourned.is_empty();
        for mention in &mut cast.mentions {
            mention.is_bystander |= mourned.iter().any(|word| mention.words.contains(word));
        }
        let recipient = cast.recipient(sentence, &mourned);
        cast.has_recipient = recipient.is_some();
        if let Some(place) = recipient {
            let (own, before) = (&cast.mentions[place], &cast.mentions[..place]);
            // "My friend's son" is no son of mine.
            let is_named = |other: &&Mention| !other.person.pronoun;
            let owner = match sentence.languages.order().owner_last {
                true => cast.mentions[place + 1..].iter().find(is_named),
                false => before.iter().rev().find(is_named),
            };
            let owner = owner.filter(|other| other.is_owner);
            let through = owner.and_then(|owner| owner.person.relationship).map(|relationship| match relationship {
                Relationship::Friend | Relationship::Colleague => Relationship::Friend,
                _ => Relationship::Family,
            });
            (cast.relationship, cast.gender) = (through.or(own.person.relationship), own.person.gender);
        }
        cast.mark_others(sentence, recipient);
        let is_grown = cast.is_grown();
        for mention in cast.mentions.iter().filter(|mention| !mention.is_another) {
            cast.gender = cast.gender.or(mention.person.gender.filter(|_| mention.person.relationship.is_none()));
            cast.stage = cast.stage.or(mention.person.stage.filter(|_| !is_grown));
        }
        cast
    }

    /// The relative whom the gift is said to be for, or else the first who could be meant.
    fn recipient(&self, sentence: &Sentence, mourned: &[usize]) -> Option<usize> {
        let is_alive = |mention: &Mention| !mourned.iter().any(|word| mention.words.contains(word));
        let related = || self.mentions.iter().enumerate().filter(|(_, mention)| mention.person.relationship.is_some());
        let likely = || related().filter(|(_, mention)| !mention.is_owner && !mention.is_bystander);
        let is_named = |(_, mention): &(usize, &Mention)| {
            sentence.leads_to(mention.words.start, |end| sentence.follows(end, Grammar::For))
                && !sentence.says(mention.words.start.saturating_sub(5)..mention.words.start, Talk::Circumstance)
        };
        let is_unrelated = |mention: &Mention| mention.person.relationship.is_none() && !mention.is_bystander;
        let has_stranger = self.mentions.iter().any(|mention| is_unrelated(mention) && !mention.person.pronoun);
        let has_teacher = sentence.says(0..sentence.len(), Talk::Teaches);
        let any = || related().find(|(_, mention)| is_alive(mention) && !has_stranger && !has_teacher);
        likely().find(is_named).or(likely().next()).or_else(any).map(|(place, _)| place)
    }

    fn mark_others(&mut self, sentence: &Sentence, recipient: Option<usize>) {
        let own = recipient.map(|place| (self.mentions[place].person, self.mentions[place].words.end));
        let is_grown = self.is_grown();
        for (place, mention) in self.mentions.iter_mut().enumerate() {
            let person = mention.person;
            let is_same = own.is_some_and(|(own, end)| {
                // "My brother and his wife" get one gift, and "my sister, a new mum" is one person.
                let is_joined =
                    sentence.grammar(end, Grammar::And).is_some() && (end..end + 3).contains(&mention.words.start);
                let is_called = sentence.is_english()
                    && mention.words.start.checked_sub(1).is_some_and(|before| {
                        (before.saturating_sub(1)..=before).any(|word| matches!(sentence.tokens.word(word), "a" | "an"))
                    });
                is_joined
                    || (is_called && !mention.is_bystander)
                    || (own.relationship, own.gender) == (person.relationship, person.gender)
            });
            let is_apart = person.relationship.is_some() || mention.is_bystander || mention.is_owner;
            mention.is_another =
                Some(place) != recipient && ((is_apart && !is_same) || (is_grown && person.stage.is_some()));
        }
    }

    /// Whether the recipient is no child, by who they are to the shopper.
    pub(super) fn is_grown(&self) -> bool {
        self.relationship.is_some_and(Relationship::is_grown)
    }

    pub(super) fn has_recipient(&self) -> bool {
        self.has_recipient
    }

    /// Whether the person named at a place is not the recipient. `None` if nobody is.
    pub(super) fn is_another_at(&self, place: usize) -> Option<bool> {
        let named = self.mentions.iter().find(|mention| mention.words.contains(&place) && !mention.person.pronoun);
        named.map(|mention| mention.is_another)
    }

    /// "Йому" of a woman's cat.
    pub(super) fn is_anothers_pronoun(&self, place: usize) -> bool {
        let mut pronouns =
            self.mentions.iter().filter(|mention| mention.person.pronoun && mention.words.contains(&place));
        self.gender.is_some() && pronouns.any(|mention| mention.person.gender != self.gender)
    }

    /// Whether the last to be named before a place, in its sentence, is somebody else and its subject.
    pub(super) fn is_said_of_another(&self, sentence: &Sentence, place: usize) -> bool {
        let mut before = (sentence.around(place, Gap::Comma).start..place).rev();
        let subject = |word: usize| {
            let named = self.mentions.iter().find(|mention| mention.words.contains(&word));
            let is_speaker = sentence
                .talk(word, Talk::Speaker)
                .is_some_and(|end| sentence.grammar(end, Grammar::Likes).is_some() || sentence.number(end).is_some());
            named.map(|it| it.is_another && !it.is_bystander && !it.is_owner).or(is_speaker.then_some(true))
        };
        self.has_recipient && before.find_map(subject).unwrap_or(false)
    }
}
