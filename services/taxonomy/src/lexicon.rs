//! Finds the taxonomy's phrases in text: a trie whose steps are words.

use std::ops::Range;

use foldhash::HashMap;
use giftgenius_catalog::Language;
use smallvec::SmallVec;

use crate::text::language::{Languages, Latin};
use crate::text::{Gap, Tokens, is_cyrillic, stem};

const MIN_PREFIX_CHARS: usize = 4;

/// How a phrase's word is compared with a text's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Exact,
    Prefix,
    Stem(Language),
}

impl Form {
    fn table(self) -> usize {
        match self {
            Self::Exact => 0,
            Self::Prefix => 1,
            Self::Stem(language) => 2 + language as usize,
        }
    }
}

/// The ids under which a word of a text may appear in phrases.
pub(crate) type WordIds = SmallVec<[u32; 4]>;

/// Numbers every word of every phrase.
#[derive(Default)]
pub(crate) struct Vocabulary {
    tables: [HashMap<Box<str>, u32>; 6],
    count: u32,
}

impl Vocabulary {
    fn intern(&mut self, form: Form, word: &str) -> u32 {
        if let Some(id) = self.tables[form.table()].get(word) {
            return *id;
        }
        self.count += 1;
        self.tables[form.table()].insert(word.into(), self.count);
        self.count
    }

    pub(crate) fn knows_english(&self, word: &str) -> bool {
        self.tables[Form::Stem(Language::En).table()].contains_key(&*stem::english(word))
    }

    /// Whether a word is in some phrase, and so is no slip of typing.
    pub(crate) fn knows(&self, word: &str) -> bool {
        let has_stem =
            |language| self.tables[Form::Stem(language).table()].contains_key(&*stem::slavic(word, language));
        self.tables[Form::Exact.table()].contains_key(word)
            || self.knows_english(word)
            || [Language::Uk, Language::Ru, Language::Az].into_iter().any(has_stem)
    }

    pub(crate) fn ids(&self, word: &str) -> WordIds {
        let mut ids = WordIds::new();
        let mut look_up = |form: Form, key: &str| ids.extend(self.tables[form.table()].get(key).copied());
        look_up(Form::Exact, word);
        let prefix_ends = word.char_indices().map(|(place, _)| place).chain([word.len()]).skip(MIN_PREFIX_CHARS);
        prefix_ends.for_each(|end| look_up(Form::Prefix, &word[..end]));
        if is_cyrillic(word) {
            [Language::Uk, Language::Ru]
                .into_iter()
                .for_each(|language| look_up(Form::Stem(language), &stem::slavic(word, language)));
        } else {
            look_up(Form::Stem(Language::En), &stem::english(word));
            stem::azerbaijani(word).iter().for_each(|form| look_up(Form::Stem(Language::Az), form));
        }
        ids
    }

    /// The ways that a phrase may be spelt, each a list of word ids and whether that is its exact form.
    pub(crate) fn spellings(
        &mut self,
        phrase: &str,
        language: Language,
        inflect: Inflect,
    ) -> Result<Spellings, String> {
        let tokens = Tokens::of(phrase);
        if tokens.len() == 0 {
            return Err(format!("{phrase:?} has no words; remove it"));
        }
        let is_prefix = |place: usize| phrase[tokens.list[place].span.end..].starts_with('*');
        if (0..tokens.len()).any(|place| is_prefix(place) && tokens.word(place).chars().count() < MIN_PREFIX_CHARS) {
            return Err(format!(
                "{phrase:?} has under {MIN_PREFIX_CHARS} letters before its *; list the forms instead"
            ));
        }
        let mut spell = |exact: bool, bare_last_word: bool| -> WordIds {
            let ids = tokens.words().enumerate().map(|(place, word)| match language {
                _ if is_prefix(place) => self.intern(Form::Prefix, word),
                _ if exact => self.intern(Form::Exact, word),
                Language::Uk | Language::Ru if is_cyrillic(word) => {
                    self.intern(Form::Stem(language), &stem::slavic(word, language))
                }
                Language::Az if bare_last_word && place + 1 == tokens.len() => {
                    let bare = ["si", "su", "i", "u"].iter().find_map(|suffix| word.strip_suffix(suffix));
                    self.intern(Form::Stem(language), bare.filter(|bare| bare.len() > 2).unwrap_or(word))
                }
                Language::Az => self.intern(Form::Stem(language), word),
                _ if is_cyrillic(word) => self.intern(Form::Exact, word),
                _ => self.intern(Form::Stem(Language::En), &stem::english(word)),
            });
            ids.collect()
        };
        // A lone English plural often means something that its singular does not: shorts, spirits, marbles.
        let lone_plural = language == Language::En
            && tokens.len() == 1
            && tokens.word(0).ends_with('s')
            && !tokens.word(0).ends_with("ss");
        let only_exact = inflect == Inflect::Never || (lone_plural && inflect == Inflect::Evidence);
        let mut spellings = Spellings { paths: SmallVec::new(), short: tokens.len() == 1 && tokens.word(0).len() < 5 };
        if only_exact || inflect == Inflect::PreferExact {
            spellings.paths.push((spell(true, false), true));
        }
        if !only_exact {
            spellings.paths.push((spell(false, false), false));
            // The last word of an Azerbaijani compound ends in a possessive, which the plural goes before.
            if language == Language::Az && tokens.len() > 1 {
                spellings.paths.push((spell(false, true), false));
                spellings.paths.dedup();
            }
        }
        Ok(spellings)
    }
}

/// Which forms of its words a phrase matches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inflect {
    Never,
    Evidence,
    /// All forms, with a match on the exact one marked, to settle ties.
    PreferExact,
}

pub(crate) struct Spellings {
    paths: SmallVec<[(WordIds, bool); 2]>,
    short: bool,
}

struct Entry<T> {
    meaning: T,
    language: Language,
    exact: bool,
    short: bool,
}

/// A phrase found in a text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit<T> {
    pub(crate) meaning: T,
    pub(crate) language: Language,
    pub(crate) exact: bool,
    /// The same for every occurrence of the phrase.
    pub(crate) phrase: u32,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl<T> Hit<T> {
    pub(crate) fn places(&self) -> Range<usize> {
        self.start..self.end
    }

    pub(crate) fn covers<U>(&self, other: &Hit<U>) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

pub(crate) struct Lexicon<T> {
    /// The node that each word leads to from the root, or 0.
    first_steps: Vec<u32>,
    steps: HashMap<(u32, u32), u32>,
    nodes: Vec<Node<T>>,
}

struct Node<T> {
    entries: Vec<Entry<T>>,
    continues: bool,
}

impl<T> Default for Lexicon<T> {
    fn default() -> Self {
        Self {
            first_steps: Vec::new(),
            steps: HashMap::default(),
            nodes: vec![Node { entries: Vec::new(), continues: true }],
        }
    }
}

impl<T: Copy + PartialEq> Lexicon<T> {
    pub(crate) fn add(&mut self, spellings: &Spellings, language: Language, meaning: T) {
        for (path, exact) in &spellings.paths {
            let mut node = 0;
            for &word in path {
                self.nodes[node as usize].continues = true;
                let next = if node == 0 {
                    self.first_steps.resize(self.first_steps.len().max(word as usize + 1), 0);
                    &mut self.first_steps[word as usize]
                } else {
                    self.steps.entry((node, word)).or_default()
                };
                if *next == 0 {
                    *next = self.nodes.len() as u32;
                    self.nodes.push(Node { entries: Vec::new(), continues: false });
                }
                node = *next;
            }
            let entries = &mut self.nodes[node as usize].entries;
            if !entries.iter().any(|entry| entry.meaning == meaning && entry.language == language) {
                entries.push(Entry { meaning, language, exact: *exact, short: spellings.short });
            }
        }
    }

    /// Adds every phrase in the text to `hits`, in order of where it starts.
    pub(crate) fn find(&self, tokens: &Tokens, ids: &[WordIds], languages: Languages, hits: &mut Vec<Hit<T>>) {
        let mut pending: SmallVec<[(u32, usize); 8]> = SmallVec::new();
        for start in 0..ids.len() {
            let first =
                ids[start].iter().filter_map(|word| self.first_steps.get(*word as usize).filter(|node| **node != 0));
            pending.extend(first.map(|node| (*node, start + 1)));
            while let Some((phrase, end)) = pending.pop() {
                let node = &self.nodes[phrase as usize];
                for &Entry { meaning, language, exact, short } in &node.entries {
                    let doubtful = short && language == Language::Az && languages.latin == Latin::Unsure;
                    if languages.allows(language) && !doubtful {
                        hits.push(Hit { meaning, language, exact, phrase, start, end });
                    }
                }
                if node.continues && tokens.gap(end) < Gap::Comma {
                    pending
                        .extend(ids[end].iter().filter_map(|word| Some((*self.steps.get(&(phrase, *word))?, end + 1))));
                }
            }
        }
    }
}
