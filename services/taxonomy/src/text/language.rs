//! Which languages a text may be in. It matters where they share a spelling: Azerbaijani "it" is a dog.

use giftgenius_catalog::Language;

use super::Tokens;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Latin {
    English,
    Azerbaijani,
    /// Too short to tell, so only longer Azerbaijani words count.
    Unsure,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Languages {
    pub(crate) latin: Latin,
    ukrainian: bool,
    russian: bool,
}

impl Languages {
    /// Judges texts together. `expected` settles what their letters and small words do not.
    pub(crate) fn of<'a>(texts: impl Iterator<Item = (&'a str, &'a Tokens)>, expected: Option<Language>) -> Self {
        let (mut english, mut azerbaijani, mut ukrainian, mut russian, mut words) = (0, 0, 0, 0, 0);
        for (text, tokens) in texts {
            if !text.is_ascii() {
                for letter in text.chars() {
                    match letter {
                        'ə' | 'Ə' | 'ı' | 'İ' | 'ğ' | 'Ğ' | 'ş' | 'Ş' => azerbaijani += 1,
                        'і' | 'І' | 'ї' | 'Ї' | 'є' | 'Є' | 'ґ' => ukrainian += 1,
                        'ы' | 'Ы' | 'э' | 'Э' | 'ъ' | 'ё' => russian += 1,
                        _ => {}
                    }
                }
            }
            for word in tokens.words() {
                words += 1;
                match word {
                    "the" | "for" | "with" | "of" | "your" | "is" | "my" | "who" | "loves" | "likes" | "she"
                    | "this" => english += 1,
                    "ve" | "ucun" | "ile" | "desti" | "sevir" | "sevmir" | "yasi" | "hediyye" | "eded" => {
                        azerbaijani += 1
                    }
                    _ => {}
                }
            }
        }
        let latin = match () {
            () if azerbaijani > english || (expected == Some(Language::Az) && english == 0) => Latin::Azerbaijani,
            () if english > 0 || words > 24 => Latin::English,
            () => Latin::Unsure,
        };
        // Shops mix the two, so one is ruled out only when the other is plainly there.
        Self { latin, ukrainian: ukrainian > 0 || russian == 0, russian: russian > 0 || ukrainian == 0 }
    }

    pub(crate) fn allows(self, language: Language) -> bool {
        match language {
            Language::En => true,
            Language::Az => self.latin != Latin::English,
            Language::Uk => self.ukrainian,
            Language::Ru => self.russian,
        }
    }
}

/// Cyrillic is called Ukrainian, and Latin that shows no sign of Azerbaijani is called English.
pub(crate) fn main_language(text: &str, tokens: &Tokens) -> Language {
    if tokens.words().filter(|word| super::is_cyrillic(word)).count() * 5 > tokens.len() {
        Language::Uk
    } else if Languages::of([(text, tokens)].into_iter(), None).latin == Latin::Azerbaijani {
        Language::Az
    } else {
        Language::En
    }
}
