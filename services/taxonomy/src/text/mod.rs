//! Splits text into folded words, the same way for products, requests and the taxonomy's own phrases.

pub(crate) mod language;
pub(crate) mod stem;

use std::ops::Range;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

/// What stands between a word and the one before it, from the weakest break to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    /// Letters that touch digits, as in `700ml`.
    None,
    Space,
    /// A hyphen or dash with no space beside it.
    Hyphen,
    /// A comma, bracket, slash or spaced dash. No phrase crosses it.
    Comma,
    Sentence,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    /// Its place in the original text.
    pub(crate) span: Range<usize>,
    folded: Range<usize>,
    pub(crate) gap: Gap,
}

/// The words of one text. It can be reused, to spare allocations.
#[derive(Default)]
pub(crate) struct Tokens {
    pub(crate) list: Vec<Token>,
    folded: String,
}

/// Longer runs of letters are hashes and links, not words.
const MAX_WORD_BYTES: usize = 80;

fn is_apostrophe(sign: char) -> bool {
    matches!(sign, '\'' | '’' | 'ʼ' | '`' | '‘')
}

fn is_mark(sign: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&sign)
}

pub(crate) fn is_cyrillic(word: &str) -> bool {
    word.chars().any(|letter| ('\u{400}'..='\u{4ff}').contains(&letter))
}

fn fold_into(word: &str, out: &mut String) {
    if word.is_ascii() {
        return out.extend(word.chars().filter(|sign| !is_apostrophe(*sign)).map(|sign| sign.to_ascii_lowercase()));
    }
    let letters = word.chars().filter(|sign| !is_apostrophe(*sign)).flat_map(char::to_lowercase);
    if is_cyrillic(word) {
        // Composed, since й and ї are letters of their own. A Latin i is a common stand-in for і.
        let composed = ComposingNormalizerBorrowed::new_nfc().normalize_iter(letters);
        out.extend(composed.filter(|sign| !is_mark(*sign)).map(|letter| match letter {
            'ґ' => 'г',
            'ё' => 'е',
            'i' => 'і',
            other => other,
        }));
    } else {
        let decomposed = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(letters);
        out.extend(decomposed.filter(|sign| !is_mark(*sign)).map(|letter| match letter {
            'ə' | 'ǝ' => 'e',
            'ı' => 'i',
            'ø' => 'o',
            'ł' => 'l',
            other => other.to_ascii_lowercase(),
        }));
    }
}

/// The end of the word or number that starts a text.
fn word_end(text: &str, is_number: bool) -> usize {
    let mut signs = text.char_indices().peekable();
    while let Some((place, sign)) = signs.next() {
        let next = signs.peek().map_or(' ', |(_, next)| *next);
        let continues = match is_number {
            true => sign.is_ascii_digit() || (sign == '.' && next.is_ascii_digit()),
            false => sign.is_alphabetic() || is_mark(sign) || (is_apostrophe(sign) && next.is_alphabetic()),
        };
        if !continues {
            return place;
        }
    }
    text.len()
}

fn gap_of(between: &str, previous_length: usize) -> Gap {
    match between {
        "" => Gap::None,
        " " => Gap::Space,
        "-" | "–" | "‑" | "—" => Gap::Hyphen,
        // An abbreviation, as in "St. Nicholas" or "y.o".
        "." | ". " if previous_length <= 2 => Gap::Space,
        _ if between.contains(['.', '!', '?', ';', '\n', '•']) => Gap::Sentence,
        _ if between.contains([',', '(', ')', '[', ']', '/', '|', ':', '-', '–', '—', '>']) => Gap::Comma,
        _ => Gap::Space,
    }
}

impl Tokens {
    pub(crate) fn of(text: &str) -> Self {
        let mut tokens = Self::default();
        tokens.read(text);
        tokens
    }

    pub(crate) fn read(&mut self, text: &str) {
        self.list.clear();
        self.folded.clear();
        let (mut place, mut previous_end, mut previous_length) = (0, 0, usize::MAX);
        while let Some(sign) = text[place..].chars().next() {
            let end = match sign {
                '+' | '&' => place + 1,
                _ if sign.is_ascii_digit() || sign.is_alphabetic() => {
                    place + word_end(&text[place..], sign.is_ascii_digit())
                }
                _ => {
                    place += sign.len_utf8();
                    continue;
                }
            };
            let start = self.folded.len();
            match sign {
                '&' => self.folded.push_str("and"),
                _ if end - place <= MAX_WORD_BYTES => fold_into(&text[place..end], &mut self.folded),
                _ => {}
            }
            if self.folded.len() > start {
                let gap = if self.list.is_empty() {
                    Gap::Sentence
                } else {
                    gap_of(&text[previous_end..place], previous_length)
                };
                self.list.push(Token { span: place..end, folded: start..self.folded.len(), gap });
                (previous_end, previous_length) = (end, if sign.is_ascii_digit() { usize::MAX } else { end - place });
            }
            place = end;
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    /// The folded word at a place, or nothing past the end.
    pub(crate) fn word(&self, place: usize) -> &str {
        self.list.get(place).map_or("", |token| &self.folded[token.folded.clone()])
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|place| self.word(place))
    }

    /// The gap before a place. The text's end is a sentence's.
    pub(crate) fn gap(&self, place: usize) -> Gap {
        self.list.get(place).map_or(Gap::Sentence, |token| token.gap)
    }

    pub(crate) fn number(&self, place: usize) -> Option<f32> {
        Some(self.word(place)).filter(|word| word.starts_with(|sign: char| sign.is_ascii_digit()))?.parse().ok()
    }

    /// Where some words stand in the original text.
    pub(crate) fn span(&self, places: Range<usize>) -> Range<usize> {
        self.list[places.start].span.start..self.list[places.end - 1].span.end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> String {
        Tokens::of(text).words().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn spellings_of_one_word_fold_together() {
        assert_eq!(words("М’яч м'яч мʼяч Ґудзик"), "мяч мяч мяч гудзик");
        assert_eq!(words("İPƏK KƏLAĞAYI ipək Qəhvə Café"), "ipek kelagayi ipek qehve cafe");
        assert_eq!(words("чаи\u{306} і\u{308}жак"), "чай їжак");
    }

    #[test]
    fn long_words_and_numbers_survive() {
        assert_eq!(words("Багатофункціональність 1.5l, 3+"), "багатофункціональність 1.5 l 3 +");
    }
}
