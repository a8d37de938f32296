//! The languages that have a folder in `index-data/languages`.

use std::fmt;

use giftgenius_index_data::LANGUAGES;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A language that products are written in. It is stored as its code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Language(u8);

impl Language {
    pub const COUNT: usize = LANGUAGES.len();
    /// It stands in wherever another language has no wording.
    pub const EN: Self = Self::named(*b"en");
    // Some platforms' exports are in these by their very format.
    pub const UK: Self = Self::named(*b"uk");
    pub const RU: Self = Self::named(*b"ru");

    const fn named([first, second]: [u8; 2]) -> Self {
        let mut place = 0;
        while !matches!(LANGUAGES[place].0.as_bytes(), [one, two] if *one == first && *two == second) {
            place += 1;
        }
        Self(place as u8)
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Those that shoppers are answered in.
    pub fn spoken() -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(|language| language.is_spoken())
    }

    pub fn is_spoken(self) -> bool {
        LANGUAGES[self.index()].1
    }

    pub fn of_code(code: &str) -> Option<Self> {
        Self::all().find(|language| language.code() == code)
    }

    /// Reads the language of a locale such as `uk-UA`. `ua`, a common slip, is Ukrainian too.
    pub fn of_locale(locale: &str) -> Option<Self> {
        let code = locale.trim().split(['-', '_']).next()?;
        let listed = Self::all().find(|language| language.code().eq_ignore_ascii_case(code));
        listed.or(code.eq_ignore_ascii_case("ua").then_some(Self::UK))
    }

    pub fn code(self) -> &'static str {
        LANGUAGES[self.index()].0
    }

    /// Its place among [`Self::all`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.code())
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code = String::deserialize(deserializer)?;
        let unknown = || format!("unknown language {code:?}; use one of {}", LanguageSet::from_iter(Self::all()));
        Self::of_code(&code).ok_or_else(|| D::Error::custom(unknown()))
    }
}

/// It is shown as a list of codes. Its bits change with the languages, so only derived files may store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LanguageSet(u32);

const _: () = assert!(Language::COUNT <= u32::BITS as usize);

impl LanguageSet {
    pub fn has(self, language: Language) -> bool {
        self.0 >> language.0 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Language> + Clone {
        Language::all().filter(move |language| self.has(*language))
    }
}

impl FromIterator<Language> for LanguageSet {
    fn from_iter<I: IntoIterator<Item = Language>>(languages: I) -> Self {
        Self(languages.into_iter().fold(0, |bits, language| bits | 1 << language.0))
    }
}

impl fmt::Display for LanguageSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.iter().map(Language::code).collect::<Vec<_>>().join(", "))
    }
}
