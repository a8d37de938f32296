//! Splits text into folded words, the same way for products, requests and the taxonomy's own phrases.

pub(crate) mod language;
pub(crate) mod rules;
pub(crate) mod stem;

use std::ops::Range;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use self::rules::Spelling;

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

/// The words of one text.
#[derive(Clone, Default)]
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

/// The members of a list that is separated by commas.
pub(crate) fn phrases(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|phrase| !phrase.is_empty())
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
        for letter in decomposed.filter(|sign| !is_mark(*sign)) {
            match letter {
                'ə' | 'ǝ' => out.push('e'),
                'ı' => out.push('i'),
                'ø' => out.push('o'),
                'ł' => out.push('l'),
                'ß' => out.push_str("ss"),
                'œ' => out.push_str("oe"),
                other => out.push(other.to_ascii_lowercase()),
            }
        }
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
        let mut tokens =
            Self { list: Vec::with_capacity(text.len() / 5 + 1), folded: String::with_capacity(text.len()) };
        tokens.read(text);
        tokens
    }

    /// These words of a text, as a language spells its own.
    pub(crate) fn spelt(self, text: &str, spelling: &Spelling) -> Self {
        if spelling.is_plain() {
            return self;
        }
        let mut own = Self { list: Vec::with_capacity(self.len()), folded: String::with_capacity(self.folded.len()) };
        for (token, mut word) in self.list.iter().zip(self.words()) {
            let (Range { mut start, end }, mut gap) = (token.span.clone(), token.gap);
            let elided = text[start..end].split_once(is_apostrophe).filter(|(short, _)| short.is_ascii());
            if let Some((short, rest)) = elided.filter(|(short, _)| spelling.elided.has(&word[..short.len()])) {
                own.push(&word[..short.len()], start..start + short.len(), gap);
                (word, start, gap) = (&word[short.len()..], end - rest.len(), Gap::Space);
            }
            let written = &text[start..end];
            if let Some(accented) = spelling.with_accents(written, word) {
                own.push(&accented, start..end, gap);
            } else if let Some((first, last)) = spelling.detach(word)
                && let Some((cut, _)) = written.char_indices().nth_back(last.len() - 1).filter(|(cut, _)| *cut > 0)
            {
                own.push(first, start..start + cut, gap);
                own.push(last, start + cut..end, Gap::Hyphen);
            } else {
                own.push(word, start..end, gap);
            }
        }
        own
    }

    fn push(&mut self, word: &str, span: Range<usize>, gap: Gap) {
        self.list.push(Token { span, folded: self.folded.len()..self.folded.len() + word.len(), gap });
        self.folded.push_str(word);
    }

    fn read(&mut self, text: &str) {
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
    fn a_language_parts_and_keeps_words_in_its_own_way() {
        let own = |code, text| {
            let spelling = &rules::of(giftgenius_catalog::Language::of_code(code).unwrap()).spelling;
            Tokens::of(text).spelt(text, spelling).words().collect::<Vec<_>>().join(" ")
        };
        assert_eq!(own("fr", "N’aime pas l'œuf, aujourd'hui"), "n aime pas l oeuf aujourdhui");
        assert_eq!(own("de", "Glutenfrei für Fußballfans"), "gluten frei fur fussball fans");
        assert_eq!(own("es", "Té, te y café"), "té te y cafe");
    }

    #[test]
    fn long_words_and_numbers_survive() {
        assert_eq!(words("Багатофункціональність 1.5l, 3+"), "багатофункціональність 1.5 l 3 +");
    }
}
