//! Splits a word such as "Kaffeetasse" into the thing that it names and what it says of that thing.

use super::vocabulary::{Vocabulary, WordIds};
use crate::model::{Grammar, Meaning};
use crate::text::rules::{Compounds, Rules};

const SHORTEST_PART: usize = 3;
/// A shorter part is found by chance in too many words, unless the rest of the word is known too.
const TELLING_PART: usize = 5;

#[derive(Clone, Default)]
pub(crate) struct Parts {
    /// Where the last part starts in the word, once that is respelt.
    pub(super) cut: usize,
    pub(super) head: WordIds,
    pub(super) modifiers: WordIds,
}

pub(super) fn holds_for_head(meaning: Meaning) -> bool {
    !matches!(meaning, Meaning::Grammar(_) | Meaning::Talk(_) | Meaning::ProperName(_) | Meaning::Beside(_))
}

/// A wine glass has to do with wine, but is no wine.
pub(super) fn holds_for_modifier(meaning: Meaning) -> bool {
    match meaning {
        Meaning::Grammar(grammar) => matches!(grammar, Grammar::Womens | Grammar::Mens | Grammar::Adults),
        Meaning::Kind(_) | Meaning::Person(_) => false,
        _ => holds_for_head(meaning),
    }
}

struct Splitter<'a>(&'a Vocabulary, &'a Compounds);

impl Splitter<'_> {
    /// Whether some letters are a known word as it stands before another, and its ids as a phrase.
    fn modifier(&self, letters: &str) -> (bool, WordIds) {
        let unjoined = self.1.joints.iter().filter_map(|(joint, lost)| {
            Some(letters.strip_suffix(joint.as_str()).filter(|rest| rest.len() >= SHORTEST_PART)?.to_owned() + lost)
        });
        let forms: Vec<String> = std::iter::once(letters.to_owned()).chain(unjoined).collect();
        let ids = forms.iter().map(|form| self.0.uninflected_ids(form)).find(|ids| !ids.is_empty());
        (ids.is_some() || self.0.knows(letters), ids.unwrap_or_default())
    }

    /// The longest known beginning of some letters that leaves a word after it.
    fn beginning(&self, letters: &str) -> Option<WordIds> {
        (SHORTEST_PART..=letters.len().checked_sub(SHORTEST_PART)?).rev().find_map(|cut| {
            let (first, rest) = letters.split_at_checked(cut)?;
            let (_, mut ids) = Some(self.modifier(first)).filter(|(_, ids)| !ids.is_empty())?;
            let (is_known, more) = self.modifier(rest);
            ids.extend(more);
            ((is_known && rest.len() > SHORTEST_PART) || (cut >= TELLING_PART && rest.len() >= TELLING_PART))
                .then_some(ids)
        })
    }
}

pub(super) fn parts(word: &str, vocabulary: &Vocabulary, rules: &Rules) -> Option<Parts> {
    let (splitter, word) = (Splitter(vocabulary, rules.compounds.as_ref()?), &*vocabulary.respelt(word));
    let endings = rules.endings()?;
    if endings.bases(word).any(|base| endings.whole_words.has(&base)) {
        return None;
    }
    let is_adjective = endings.bases(word).any(|base| splitter.1.suffixes.ends(&base));
    let split = (SHORTEST_PART..=word.len().checked_sub(SHORTEST_PART)?).find_map(|cut| {
        let (first, last) = word.split_at_checked(cut)?;
        let head = Some(vocabulary.lone_ids(last)).filter(|ids| !ids.is_empty() && !splitter.1.suffixes.has(last))?;
        let (is_known, mut modifiers) = splitter.modifier(first);
        if modifiers.is_empty() {
            modifiers = splitter.beginning(first).unwrap_or_default();
        }
        let is_telling =
            !is_adjective && first.len() > SHORTEST_PART && first.len() + last.len() >= 2 * TELLING_PART - 1;
        let is_long = || endings.bases(last).any(|base| base.len() > SHORTEST_PART && vocabulary.knows(&base));
        let is_sound = if is_known { word.len() > 2 * SHORTEST_PART } else { is_telling && is_long() };
        is_sound.then_some(Parts { cut, head, modifiers })
    });
    split.or_else(|| Some(Parts { modifiers: splitter.beginning(word).filter(|_| !is_adjective)?, ..Parts::default() }))
}
