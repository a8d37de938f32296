//! Numbers the words of one language's phrases, and finds those numbers for a text's words.

use std::borrow::Cow;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::text::Tokens;
use crate::text::rules::{Rules, Stems};

const MIN_PREFIX_CHARS: usize = 4;

/// How a phrase's word is compared with a text's.
#[derive(Clone, Copy)]
enum Form {
    Exact,
    Prefix,
    Stem,
    /// A word that is a phrase by itself, in a language where a stem alone would be too many words'.
    Lone,
}

/// The ids under which a word of a text may appear in phrases.
pub(crate) type WordIds = SmallVec<[u32; 4]>;

/// Which forms of its words a phrase matches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inflect {
    Never,
    Evidence,
    /// All forms, with a match on the exact one marked, to settle ties.
    PreferExact,
}

/// The ways that a phrase may be spelt, each a list of word ids and whether that is its exact form.
pub(super) type Spellings = SmallVec<[(WordIds, bool); 3]>;

pub(super) struct Vocabulary {
    rules: &'static Rules,
    /// Each text with its id in each form, or 0.
    words: HashMap<Box<str>, [u32; 4]>,
    count: u32,
    longest_prefix: usize,
}

fn is_prefix(phrase: &str, tokens: &Tokens, place: usize) -> bool {
    phrase[tokens.list[place].span.end..].starts_with('*')
}

pub(crate) fn check_phrase(phrase: &str) -> Result<(), String> {
    let tokens = Tokens::of(phrase);
    let is_too_short =
        |place| is_prefix(phrase, &tokens, place) && tokens.word(place).chars().count() < MIN_PREFIX_CHARS;
    if tokens.len() == 0 {
        Err(format!("{phrase:?} has no words; remove it"))
    } else if (0..tokens.len()).any(is_too_short) {
        Err(format!("{phrase:?} has under {MIN_PREFIX_CHARS} letters before its *; list the forms instead"))
    } else {
        Ok(())
    }
}

impl Vocabulary {
    pub(super) fn new(rules: &'static Rules) -> Self {
        Self { rules, words: HashMap::default(), count: 0, longest_prefix: 0 }
    }

    fn intern(&mut self, form: Form, word: &str) -> u32 {
        if let Some(id) = self.id(form, word) {
            return id;
        }
        self.count += 1;
        self.words.entry(word.into()).or_default()[form as usize] = self.count;
        if matches!(form, Form::Prefix) {
            self.longest_prefix = self.longest_prefix.max(word.len());
        }
        self.count
    }

    fn id(&self, form: Form, word: &str) -> Option<u32> {
        Some(self.words.get(word)?[form as usize]).filter(|id| *id != 0)
    }

    pub(super) fn respelt<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.rules.spelling.respelt(word)
    }

    /// Whether a word has the stem of one in some phrase.
    pub(super) fn has_stem_of(&self, word: &str) -> bool {
        self.id(Form::Stem, &self.rules.stems.of_listed(word)).is_some()
    }

    /// The ids of a word just as it stands, as a phrase by itself.
    pub(super) fn uninflected_ids(&self, word: &str) -> WordIds {
        [Form::Lone, Form::Exact].into_iter().filter_map(|form| self.id(form, word)).collect()
    }

    /// The ids of a word as it stands, or of the word whose form it is, as a phrase by itself.
    pub(super) fn lone_ids(&self, word: &str) -> WordIds {
        let bases = self.rules.endings().into_iter().flat_map(|endings| endings.bases(word));
        bases.filter_map(|base| self.id(Form::Lone, &base)).chain(self.id(Form::Exact, word)).collect()
    }

    /// Whether a word is in some phrase, and so is no slip of typing.
    pub(super) fn knows(&self, word: &str) -> bool {
        let word = &self.respelt(word);
        self.has_stem_of(word) || !self.lone_ids(word).is_empty()
    }

    pub(super) fn ids(&self, word: &str) -> WordIds {
        let word = &*self.respelt(word);
        let mut ids = self.lone_ids(word);
        let ends = word.char_indices().map(|(place, _)| place).chain([word.len()]).skip(MIN_PREFIX_CHARS);
        ids.extend(
            ends.take_while(|end| *end <= self.longest_prefix).filter_map(|end| self.id(Form::Prefix, &word[..end])),
        );
        ids.extend(self.rules.stems.of_written(word).iter().filter_map(|stem| self.id(Form::Stem, stem)));
        ids
    }

    pub(super) fn spellings(&mut self, phrase: &str, tokens: &Tokens, inflect: Inflect) -> Spellings {
        let (rules, last) = (self.rules, tokens.word(tokens.len() - 1));
        let has_lone_form = rules.endings().is_some_and(|endings| !endings.of_lone_words.is_empty());
        let mut spell = |form: Form, last_stem: Option<&str>| -> WordIds {
            let id = |(place, word): (usize, &str)| {
                let word = self.respelt(word);
                match (form, last_stem) {
                    _ if is_prefix(phrase, tokens, place) => self.intern(Form::Prefix, &word),
                    (Form::Stem, Some(stem)) if place + 1 == tokens.len() => self.intern(form, stem),
                    (Form::Stem, _) => self.intern(form, &rules.stems.of_listed(&word)),
                    _ => self.intern(form, &word),
                }
            };
            tokens.words().enumerate().map(id).collect()
        };
        // A lone English plural often means something that its singular does not: shorts, spirits, marbles.
        let lone_plural =
            matches!(rules.stems, Stems::English) && tokens.len() == 1 && last.ends_with('s') && !last.ends_with("ss");
        let only_exact = inflect == Inflect::Never || (lone_plural && inflect == Inflect::Evidence);
        let mut spellings = Spellings::new();
        if only_exact || inflect == Inflect::PreferExact {
            spellings.push((spell(Form::Exact, None), true));
        }
        if only_exact {
            return spellings;
        }
        spellings.push((spell(if has_lone_form && tokens.len() == 1 { Form::Lone } else { Form::Stem }, None), false));
        if let Some(stem) = rules.stems.of_last_listed(last).filter(|_| tokens.len() > 1) {
            spellings.push((spell(Form::Stem, Some(stem)), false));
        }
        if rules.compounds.is_some() && tokens.len() == 2 && !phrase.contains('*') {
            let joined = self.respelt(&tokens.words().collect::<String>()).into_owned();
            spellings.push((WordIds::from_slice(&[self.intern(Form::Lone, &joined)]), false));
        }
        spellings
    }
}
