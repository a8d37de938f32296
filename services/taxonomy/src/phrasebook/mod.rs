//! Finds the taxonomy's phrases in text. Each language's are prepared when a text first needs them.

mod compound;
mod lexicon;
mod vocabulary;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashSet;
use giftgenius_catalog::Language;
use smallvec::SmallVec;

use self::compound::Parts;
use self::lexicon::{Entry, Lexicon};
pub(crate) use self::vocabulary::check_phrase;
use self::vocabulary::{Inflect, Vocabulary, WordIds};
use crate::model::{Grammar, Meaning, Strength, Subject};
use crate::talk::Talk;
use crate::text::language::{Languages, Latin};
use crate::text::{Gap, Tokens, phrases, rules};

/// How many describing words may stand between a noun and the rest of its phrase, where the noun comes first.
const MOST_SKIPPED: usize = 2;

/// A phrase found in a text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) meaning: Meaning,
    pub(crate) language: Language,
    pub(crate) exact: bool,
    /// The same for every occurrence of the phrase.
    pub(crate) phrase: u32,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Hit {
    pub(crate) fn places(&self) -> Range<usize> {
        self.start..self.end
    }

    pub(crate) fn covers(&self, other: &Hit) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Genre {
    Product,
    Request,
}

/// A text's word as one language's phrases know it.
#[derive(Clone, Default)]
pub(crate) struct Word {
    ids: WordIds,
    parts: Option<Box<Parts>>,
}

impl Word {
    pub(crate) fn is_known(&self) -> bool {
        !self.ids.is_empty()
            || self.parts.as_ref().is_some_and(|parts| !parts.head.is_empty() && !parts.modifiers.is_empty())
    }
}

pub(crate) struct Phrasebook {
    pub(crate) language: Language,
    vocabulary: Vocabulary,
    /// By [`Genre`].
    lexicons: [Lexicon; 2],
    /// The words of requests' phrases, sorted, for mending slips of typing.
    pub(crate) spellings: Vec<Box<str>>,
}

/// By [`Genre`], how a phrase is matched there, if at all.
fn inflections(meaning: Meaning) -> [Option<Inflect>; 2] {
    match meaning {
        Meaning::Grammar(_) => [Some(Inflect::Never), Some(Inflect::Never)],
        Meaning::Talk(Talk::Pet) => [None, Some(Inflect::PreferExact)],
        Meaning::Talk(_) => [None, Some(Inflect::Never)],
        Meaning::Evidence(Subject::Interest(_), Strength::Sure | Strength::Not)
        | Meaning::ProperName(_)
        | Meaning::Ingredient(_) => [Some(Inflect::Evidence), Some(Inflect::Evidence)],
        Meaning::Evidence(..) | Meaning::Unless(_) | Meaning::Beside(_) => [Some(Inflect::Evidence), None],
        Meaning::Kind(_) | Meaning::Stage(_) => [Some(Inflect::Evidence), Some(Inflect::PreferExact)],
        _ => [None, Some(Inflect::PreferExact)],
    }
}

impl Phrasebook {
    fn of(language: Language, lists: &[(Box<str>, Meaning)]) -> Self {
        let rules = rules::of(language);
        let (mut vocabulary, mut lexicons) = (Vocabulary::new(rules), <[Lexicon; 2]>::default());
        let names = lists.iter().filter(|(_, meaning)| matches!(meaning, Meaning::ProperName(_)));
        let names: HashSet<&str> = names.flat_map(|(list, _)| phrases(list)).collect();
        let mut spellings = BTreeSet::new();
        for (phrase, meaning) in lists.iter().flat_map(|(list, meaning)| phrases(list).map(|own| (own, *meaning))) {
            let tokens = Tokens::of(phrase).spelt(phrase, &rules.spelling);
            let is_lent = match meaning {
                Meaning::Grammar(grammar) => matches!(grammar, Grammar::Size | Grammar::Colour),
                Meaning::Talk(talk) => matches!(talk, Talk::Currency(_)),
                // Several English words in a row are no accident.
                _ => tokens.len() > 1 || names.contains(phrase) || rules.lent.has(tokens.word(0)),
            };
            let is_short = tokens.len() == 1 && tokens.word(0).len() < 5;
            for (lexicon, inflect) in lexicons.iter_mut().zip(inflections(meaning)) {
                for (path, is_exact) in inflect.iter().flat_map(|own| vocabulary.spellings(phrase, &tokens, *own)) {
                    lexicon.add(&path, Entry { meaning, is_exact, is_short, is_lent });
                }
            }
            if matches!(meaning, Meaning::InterestName(_) | Meaning::InterestAsk(_)) {
                spellings.extend(tokens.words().map(Box::from));
            }
        }
        Self { language, vocabulary, lexicons, spellings: spellings.into_iter().collect() }
    }

    /// Whether a word is in some phrase, and so is no slip of typing.
    pub(crate) fn knows(&self, word: &str) -> bool {
        self.vocabulary.knows(word)
    }

    /// Whether a word is in some phrase that is not one of the small words.
    pub(crate) fn has_stem_of(&self, word: &str) -> bool {
        self.vocabulary.has_stem_of(word)
    }

    pub(crate) fn word(&self, word: &str) -> Word {
        let parts = compound::parts(word, &self.vocabulary, rules::of(self.language));
        Word { ids: self.vocabulary.ids(word), parts: parts.map(Box::new) }
    }

    /// The stems by which a search finds a word: its own, and its last part's.
    pub(crate) fn search_terms(&self, written: &str, word: &Word) -> SmallVec<[Box<str>; 1]> {
        let respelt = self.vocabulary.respelt(written);
        let head = word.parts.iter().filter(|parts| parts.cut > 0).map(|parts| &respelt[parts.cut..]);
        [written].into_iter().chain(head).filter_map(|own| crate::terms::stem(own, self.language)).collect()
    }

    /// Adds every phrase in the text to `hits`, in order of where it starts.
    fn find(&self, genre: Genre, tokens: &Tokens, words: &[Word], languages: Languages, hits: &mut Vec<Hit>) {
        let (lexicon, language) = (&self.lexicons[genre as usize], self.language);
        let is_borrowed = language == Language::EN && languages.borrows();
        let is_guessed = languages.latin == Latin::Unsure && !languages.is_own(language);
        let found = |node: u32, Range { start, end }| {
            let entries =
                lexicon.entries(node).filter(move |own| (own.is_lent || !is_borrowed) && !(own.is_short && is_guessed));
            let phrase = node * Language::COUNT as u32 + language.index() as u32;
            entries.map(move |own| Hit { meaning: own.meaning, language, exact: own.is_exact, phrase, start, end })
        };
        let joins_words = rules::of(language).compounds.is_some();
        let skips_words =
            genre == Genre::Product && rules::of(language).order.head_first && rules::of(language).rivals_english();
        let describes = |place: usize| {
            let names_more = |own: Entry| match own.meaning {
                Meaning::Grammar(grammar) => grammar != Grammar::Colour,
                meaning => matches!(meaning, Meaning::Kind(_)),
            };
            tokens.gap(place) == Gap::Space
                && tokens.word(place).len() > 3
                && !lexicon.starts(&words[place].ids).flat_map(|node| lexicon.entries(node)).any(names_more)
        };
        let mut pending: SmallVec<[(u32, usize, bool); 8]> = SmallVec::new();
        for (start, word) in words.iter().enumerate() {
            let before = hits.len();
            pending.extend(lexicon.starts(&word.ids).map(|node| (node, start + 1, false)));
            if joins_words && word.is_known() && matches!(tokens.gap(start + 1), Gap::Space | Gap::Hyphen) {
                let pair = [start, start + 1].map(|place| tokens.word(place));
                if tokens.gap(start + 1) == Gap::Hyphen || pair.iter().all(|own| own.len() > 3) {
                    let ids = self.vocabulary.lone_ids(&self.vocabulary.respelt(&pair.concat()));
                    pending.extend(lexicon.starts(&ids).map(|node| (node, start + 2, false)));
                }
            }
            // "Coque silicone pour iPhone" is a "coque pour iPhone".
            let names_kind = |node| lexicon.entries(node).any(|own| matches!(own.meaning, Meaning::Kind(_)));
            let reach = if skips_words && lexicon.starts(&word.ids).any(names_kind) { MOST_SKIPPED } else { 0 };
            let skipped = (start + 1..=start + reach).take_while(|place| describes(*place));
            for next in skipped.map(|last| last + 1).filter(|next| tokens.gap(*next) < Gap::Comma) {
                let following = lexicon.starts(&word.ids).flat_map(|node| lexicon.following(node, &words[next].ids));
                pending.extend(following.map(|node| (node, next + 1, true)));
            }
            while let Some((node, end, has_skipped)) = pending.pop() {
                hits.extend(
                    found(node, start..end).filter(|hit| !has_skipped || matches!(hit.meaning, Meaning::Kind(_))),
                );
                if tokens.gap(end) < Gap::Comma {
                    pending.extend(lexicon.following(node, &words[end].ids).map(|next| (next, end + 1, has_skipped)));
                }
            }
            let Some(parts) = &word.parts else { continue };
            let whole = || hits[before..].iter().filter(|hit| hit.end == start + 1).map(|hit| hit.meaning);
            if whole().any(|own| genre == Genre::Request || matches!(own, Meaning::Grammar(_))) {
                continue;
            }
            let of_part = |ids| lexicon.starts(ids).flat_map(|node| found(node, start..start + 1));
            // A glove is no shoe, though it is a "Handschuh".
            if !whole().any(|own| matches!(own, Meaning::Kind(_))) {
                hits.extend(of_part(&parts.head).filter(|hit| compound::holds_for_head(hit.meaning)));
            }
            hits.extend(of_part(&parts.modifiers).filter(|hit| compound::holds_for_modifier(hit.meaning)));
        }
    }
}

#[derive(Default)]
pub(crate) struct Phrasebooks {
    lists: [Vec<(Box<str>, Meaning)>; Language::COUNT],
    prepared: [OnceLock<Phrasebook>; Language::COUNT],
}

impl Phrasebooks {
    pub(crate) fn add(&mut self, language: Language, list: &str, meaning: Meaning) {
        self.lists[language.index()].extend((!list.is_empty()).then(|| (list.into(), meaning)));
    }

    pub(crate) fn get(&self, language: Language) -> &Phrasebook {
        self.prepared[language.index()].get_or_init(|| Phrasebook::of(language, &self.lists[language.index()]))
    }

    /// A text's phrases in order of where they start. `look_up` gives its words as a language knows them.
    pub(crate) fn find(
        &self,
        genre: Genre,
        tokens: &Tokens,
        languages: Languages,
        mut look_up: impl FnMut(&Phrasebook) -> Vec<Word>,
    ) -> Vec<Hit> {
        let mut hits = Vec::with_capacity(tokens.len() * 2);
        for language in languages.sought().iter() {
            let book = self.get(language);
            book.find(genre, tokens, &look_up(book), languages, &mut hits);
        }
        hits.sort_by_key(|hit| hit.start);
        if languages.borrows() {
            // A name that is also one of the language's own words is that word.
            let own: Vec<Hit> = hits.iter().filter(|hit| hit.language != Language::EN).copied().collect();
            hits.retain(|hit| {
                let from = own.partition_point(|other| other.start < hit.start);
                let same = own[from..].iter().take_while(|other| other.start == hit.start);
                let is_small = |other: &Hit| matches!(other.meaning, Meaning::Grammar(_) | Meaning::Person(_));
                hit.language != Language::EN || !same.filter(|other| other.end == hit.end).any(is_small)
            });
        }
        hits
    }
}
