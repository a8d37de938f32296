//! Which languages a text may be in. It matters where they share a spelling: Spanish "manga" is a sleeve.

use std::sync::LazyLock;

use foldhash::HashMap;
use giftgenius_catalog::{Language, LanguageSet, clip};
use serde::{Deserialize, Serialize};
use whatlang::Lang;

use super::rules::{self, Script, Spelling};
use super::{Tokens, is_cyrillic};

/// A longer text with no sign of another language is English.
const SHORT_TEXT_WORDS: usize = 24;
/// The library is no surer for reading more.
const DETECTED_CHARS: usize = 600;

/// The language of a text's words in Latin letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Latin {
    Known(Language),
    /// Too short to tell, and taken for English.
    #[default]
    Unsure,
    /// The whole text is in a language that has no folder.
    Lacking,
}

impl Latin {
    pub(crate) const ENGLISH: Self = Self::Known(Language::EN);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Languages {
    pub(crate) latin: Latin,
    pub(crate) cyrillic: LanguageSet,
}

/// How many of each language's own letters and small words some texts have.
struct Marks {
    counts: [u32; Language::COUNT],
    words: usize,
    has_cyrillic: bool,
}

static SMALL_WORDS: LazyLock<HashMap<&str, LanguageSet>> = LazyLock::new(|| {
    let having = |word| Language::all().filter(|own| rules::of(*own).signs.words.has(word)).collect();
    Language::all().flat_map(|own| rules::of(own).signs.words.iter()).map(|word| (word, having(word))).collect()
});

fn written_in(script: Script) -> impl Iterator<Item = Language> + Clone {
    Language::all().filter(move |language| rules::of(*language).signs.script == script)
}

impl Marks {
    fn of<'a>(texts: impl Iterator<Item = (&'a str, &'a Tokens)>) -> Self {
        let mut marks = Self { counts: [0; Language::COUNT], words: 0, has_cyrillic: false };
        for (text, tokens) in texts {
            if !text.is_ascii() {
                marks.has_cyrillic |= is_cyrillic(text);
                for (count, language) in marks.counts.iter_mut().zip(Language::all()) {
                    let letters = rules::of(language).signs.letters.chars();
                    *count += letters.map(|letter| text.matches(letter).count() as u32).sum::<u32>();
                }
            }
            marks.words += tokens.len();
            let having = tokens.words().filter_map(|word| SMALL_WORDS.get(word));
            having.flat_map(|languages| languages.iter()).for_each(|language| marks.counts[language.index()] += 1);
        }
        marks
    }

    fn count(&self, language: Language) -> u32 {
        self.counts[language.index()]
    }

    /// Shops mix Ukrainian and Russian, so one is ruled out only when the other is plainly there.
    fn cyrillic(&self) -> LanguageSet {
        let is_open = written_in(Script::Cyrillic).all(|language| self.count(language) == 0);
        written_in(Script::Cyrillic).filter(|own| self.has_cyrillic && (is_open || self.count(*own) > 0)).collect()
    }

    /// What the signs prove, and else English.
    fn plainly(&self, expected: Option<Language>) -> Latin {
        let english = self.count(Language::EN);
        let is_proved = |own: &Language| {
            rules::of(*own).signs.are_proof && (self.count(*own) > english || (expected == Some(*own) && english == 0))
        };
        match written_in(Script::Latin).find(is_proved) {
            Some(language) => Latin::Known(language),
            None if english > 0 || self.words > SHORT_TEXT_WORDS => Latin::ENGLISH,
            None => Latin::Unsure,
        }
    }
}

pub(crate) fn of_library(detected: Lang) -> Option<Language> {
    Language::all().find(|language| rules::of(*language).signs.code == detected.code())
}

/// What the library is sure of.
pub(crate) fn detected(text: &str) -> Option<Lang> {
    whatlang::detect(clip(text, DETECTED_CHARS)).filter(whatlang::Info::is_reliable).map(|info| info.lang())
}

impl Languages {
    pub(crate) fn only(language: Language) -> Self {
        Self { latin: Latin::Known(language), cyrillic: LanguageSet::default() }
    }

    /// By its letters and small words alone, which tell no rival of English from English.
    pub(crate) fn at_first_sight(text: &str, tokens: &Tokens, expected: Language) -> Self {
        let marks = Marks::of([(text, tokens)].into_iter());
        Self { latin: marks.plainly(Some(expected)), cyrillic: marks.cyrillic() }
    }

    /// Judges a product's texts together: by what its feed says, else by the library, else by its shop. Where those
    /// leave doubt, `known_words` tells how much of it each language's phrases know.
    pub(crate) fn of_product<'a>(
        texts: impl Iterator<Item = (&'a str, &'a Tokens)> + Clone,
        stated: Option<Language>,
        shop: Latin,
        mut known_words: impl FnMut(Language) -> usize,
    ) -> Self {
        let marks = Marks::of(texts.clone());
        let usual = stated.map_or(shop, Latin::Known);
        let expected = if let Latin::Known(language) = usual { Some(language) } else { None };
        let is_rival = |language: &Language| rules::of(*language).rivals_english();
        // A few Turkish names do not make a German text Azerbaijani.
        let rival = expected.filter(is_rival);
        let plain = match marks.plainly(expected) {
            Latin::Known(own) if rival.is_some_and(|rival| marks.count(rival) >= marks.count(own)) => Latin::Unsure,
            plain => plain,
        };
        let presumed = if usual == Latin::Lacking || rival.is_some() { usual } else { plain };
        // The library is slow, so it is asked only where the small words speak against what is presumed.
        let own_marks = marks.count(if let Latin::Known(language) = presumed { language } else { Language::EN });
        let is_doubted = written_in(Script::Latin).any(|other| marks.count(other) > own_marks.max(1));
        let is_proved = matches!(plain, Latin::Known(own) if rules::of(own).signs.are_proof) && usual != Latin::Lacking;
        let by_library = || {
            let longest = texts.map(|(text, _)| text).max_by_key(|text| text.len())?;
            Some(of_library(detected(longest)?).map_or(Latin::Lacking, Latin::Known))
        };
        let mut by_phrases = || {
            let own = if let Latin::Known(language) = presumed { language } else { Language::EN };
            // Where nothing is presumed, a language that its letters would prove is sought beside English anyway.
            let is_sought =
                |other: &Language| *other == own || (presumed == Latin::Unsure && rules::of(*other).signs.are_proof);
            let rivals =
                written_in(Script::Latin).filter(|other| is_rival(other) || is_sought(other) || *other == Language::EN);
            let best = rivals.max_by_key(|other| (known_words(*other), is_sought(other), marks.count(*other)));
            best.filter(|best| !is_sought(best) && presumed != Latin::Lacking).map_or(presumed, Latin::Known)
        };
        let latin = match () {
            () if is_proved => plain,
            () if stated.is_some() || marks.has_cyrillic => presumed,
            () if is_doubted => by_library().unwrap_or_else(by_phrases),
            () if usual == Latin::Unsure && presumed == Latin::Unsure => by_phrases(),
            () => presumed,
        };
        Self { latin, cyrillic: if latin == Latin::Lacking { LanguageSet::default() } else { marks.cyrillic() } }
    }

    /// The language in Latin letters, if it is not English.
    pub(crate) fn other_than_english(self) -> Option<Language> {
        if let Latin::Known(own) = self.latin { Some(own).filter(|own| *own != Language::EN) } else { None }
    }

    pub(crate) fn order(self) -> &'static rules::Order {
        &rules::of(self.other_than_english().unwrap_or(Language::EN)).order
    }

    pub(crate) fn spelling(self) -> &'static Spelling {
        &rules::of(self.other_than_english().unwrap_or(Language::EN)).spelling
    }

    /// Whether an English phrase counts only as a name or a loan word.
    pub(crate) fn borrows(self) -> bool {
        self.latin == Latin::Lacking || self.other_than_english().is_some_and(|own| rules::of(own).rivals_english())
    }

    /// Whether a phrase of a language is in the text's own, and no guest in it.
    pub(crate) fn is_own(self, language: Language) -> bool {
        self.cyrillic.has(language) || language == self.other_than_english().unwrap_or(Language::EN)
    }

    /// The languages whose phrases are looked for, English first.
    pub(crate) fn sought(self) -> LanguageSet {
        let is_possible = |own: &Language| self.latin == Latin::Unsure && rules::of(*own).signs.are_proof;
        let latin = Language::all().filter(is_possible).chain(self.other_than_english()).chain([Language::EN]);
        latin.chain(self.cyrillic.iter()).collect()
    }

    /// The language in which a shopper can read a text. Cyrillic counts as the one of its languages that is spoken.
    pub(crate) fn read_in(self, is_cyrillic: bool) -> Option<Language> {
        match self.latin {
            Latin::Lacking => None,
            _ if is_cyrillic => written_in(Script::Cyrillic).find(|language| language.is_spoken()),
            Latin::Known(language) => Some(language),
            Latin::Unsure => Some(Language::EN),
        }
    }
}

/// Whether a text is in one of these languages. Those in Cyrillic count as one.
pub fn is_written_in(text: &str, languages: &[Language]) -> bool {
    let tokens = Tokens::of(text);
    if tokens.words().filter(|word| is_cyrillic(word)).count() * 5 > tokens.len() {
        return written_in(Script::Cyrillic).any(|language| languages.contains(&language));
    }
    let own = Languages::of_product([(text, &tokens)].into_iter(), None, Latin::Unsure, |_| 0).read_in(false);
    own.is_some_and(|own| languages.contains(&own))
}
