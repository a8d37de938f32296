//! Each language's `language.toml`: how it is recognised, spelt, inflected and ordered. `docs/languages.md` explains it.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashSet;
use giftgenius_catalog::Language;
use serde::{Deserialize, Deserializer};

use super::phrases;

/// Words that are written as one string, separated by commas.
#[derive(Default)]
pub(crate) struct WordList {
    in_order: Vec<Box<str>>,
    set: HashSet<Box<str>>,
}

impl WordList {
    pub(crate) fn has(&self, word: &str) -> bool {
        self.set.contains(word)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.in_order.iter().map(|word| &**word)
    }

    pub(crate) fn ends(&self, word: &str) -> bool {
        self.iter().any(|ending| word.ends_with(ending))
    }
}

impl<'de> Deserialize<'de> for WordList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let in_order: Vec<Box<str>> = phrases(&String::deserialize(deserializer)?).map(Box::from).collect();
        Ok(Self { set: in_order.iter().cloned().collect(), in_order })
    }
}

/// Reads "s, ces > z": each piece with what takes its place, which may be nothing.
fn changes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, String)>, D::Error> {
    let change = |written: &str| {
        let (from, to) = written.split_once('>').unwrap_or((written, ""));
        (from.trim().to_owned(), to.trim().to_owned())
    };
    Ok(phrases(&String::deserialize(deserializer)?).map(change).collect())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Script {
    #[default]
    Latin,
    Cyrillic,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Signs {
    /// ISO 639-3, by which the detecting library knows it.
    pub(crate) code: String,
    pub(crate) script: Script,
    pub(crate) letters: String,
    pub(crate) words: WordList,
    /// No other language here has them, so they settle the matter. Without them, its longer words still count.
    pub(crate) are_proof: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spelling {
    /// Words that an apostrophe joins to the next.
    pub(crate) elided: WordList,
    /// Words that are written as the end of another.
    detached: WordList,
    /// Words that would be others without their accents, or with a `*` their beginnings.
    accented: WordList,
    /// What people type for a letter that their keyboard lacks.
    #[serde(deserialize_with = "changes")]
    stand_ins: Vec<(String, String)>,
}

impl Spelling {
    pub(crate) fn is_plain(&self) -> bool {
        [&self.elided, &self.detached, &self.accented].iter().all(|list| list.set.is_empty())
    }

    /// A folded word with the accents that it keeps, if it keeps any.
    pub(crate) fn with_accents(&self, written: &str, folded: &str) -> Option<String> {
        let written = (!written.is_ascii()).then(|| written.to_lowercase())?;
        let mut beginnings = self.accented.iter().filter_map(|word| word.strip_suffix('*'));
        match beginnings.find(|beginning| written.starts_with(beginning)) {
            Some(beginning) => Some(beginning.chars().chain(folded.chars().skip(beginning.chars().count())).collect()),
            None => self.accented.has(&written).then_some(written),
        }
    }

    pub(crate) fn respelt<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let stand_ins = self.stand_ins.iter().filter(|(typed, _)| word.contains(typed));
        stand_ins.fold(word.into(), |word, (typed, meant)| word.replace(typed, meant).into())
    }

    pub(crate) fn detach<'a>(&self, word: &'a str) -> Option<(&'a str, &'a str)> {
        let first = self.detached.iter().find_map(|last| word.strip_suffix(last).filter(|first| first.len() > 1))?;
        Some(word.split_at(first.len()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Endings {
    /// The first that fits comes off.
    pub(crate) any: WordList,
    #[serde(deserialize_with = "changes")]
    pub(crate) stem_changes: Vec<(String, String)>,
    /// If there are any, a phrase of one word takes only these.
    #[serde(deserialize_with = "changes")]
    pub(crate) of_lone_words: Vec<(String, String)>,
    /// Words that only seem to have an ending, or to be compounds.
    pub(crate) whole_words: WordList,
}

#[derive(Deserialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub(crate) enum Stems {
    English,
    Ukrainian,
    Russian,
    Azerbaijani,
    Endings(Box<Endings>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Compounds {
    /// What may stand between two parts, and what the first may have lost.
    #[serde(deserialize_with = "changes")]
    pub(crate) joints: Vec<(String, String)>,
    /// A word that ends so is an adjective, unless both its parts are known.
    pub(crate) suffixes: WordList,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Order {
    /// "Glass for wine", and not "wine glass".
    pub(crate) head_first: bool,
    /// "For", "up to" and "not for" follow what they govern.
    pub(crate) postpositions: bool,
    /// "Football hates".
    pub(crate) verb_last: bool,
    /// Where the verb comes last, the words and the endings that show one.
    pub(crate) verbs: WordList,
    pub(crate) verb_endings: WordList,
    /// The endings that mean "from".
    pub(crate) from_endings: WordList,
    /// "Likes football not".
    pub(crate) negation_last: bool,
    /// "The son of my friend".
    pub(crate) owner_last: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rules {
    pub(crate) signs: Signs,
    #[serde(default)]
    pub(crate) spelling: Spelling,
    pub(crate) stems: Stems,
    pub(crate) compounds: Option<Compounds>,
    #[serde(default)]
    pub(crate) order: Order,
    /// Its words that are names, or that other languages borrow. Only English's are used.
    #[serde(default)]
    pub(crate) lent: WordList,
    /// How languages that have no folder say no. Only English's are used.
    #[serde(default)]
    pub(crate) foreign_denials: WordList,
}

impl Rules {
    pub(crate) fn endings(&self) -> Option<&Endings> {
        if let Stems::Endings(endings) = &self.stems { Some(endings) } else { None }
    }

    /// Whether it shares its letters and many of its spellings with English, so that a text must be one or the other.
    pub(crate) fn rivals_english(&self) -> bool {
        self.signs.script == Script::Latin && !self.signs.are_proof && !matches!(self.stems, Stems::English)
    }
}

pub(crate) fn of(language: Language) -> &'static Rules {
    static RULES: LazyLock<Vec<Rules>> = LazyLock::new(|| {
        let read = |language: Language| {
            toml::from_str(giftgenius_index_data::language_file(language.code(), "language.toml"))
                .unwrap_or_else(|error| panic!("a test reads {}/language.toml: {error}", language.code()))
        };
        Language::all().map(read).collect()
    });
    &RULES[language.index()]
}
