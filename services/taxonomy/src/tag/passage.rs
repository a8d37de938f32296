//! A gift's fields, each split into words and searched for the taxonomy's phrases.

use foldhash::HashMap;
use giftgenius_catalog::Language;
use serde::Serialize;
use smallvec::SmallVec;

use super::absence;
use super::listing::Listing;
use crate::model::{Grammar, Meaning, Strength, Subject};
use crate::phrasebook::{Genre, Hit, Phrasebook, Word};
use crate::text::language::{Languages, Latin};
use crate::text::{Gap, Tokens, rules};
use crate::{Taxonomy, Trait, Traits};

const MAX_CACHED_WORDS: usize = 200_000;
/// No phrase has more words than this.
const LONGEST_PHRASE: usize = 8;

/// Where in a product some evidence stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Title,
    Category,
    Tags,
    Brand,
    Description,
    /// Its variants' options.
    Options,
    /// Text that many products repeat, and the tail of a long description. Only rules read it.
    Elsewhere,
    /// Not in its words, but known of its kind.
    Kind,
    /// Known from the rest of the shop.
    Shop,
    Model,
}

pub(crate) struct Passage<'a> {
    pub(crate) field: Field,
    pub(crate) text: &'a str,
    pub(crate) tokens: Tokens,
    pub(crate) hits: Vec<Hit>,
    pub(crate) languages: Languages,
    /// The places of words for what the product says that it is free of.
    pub(crate) absent: Vec<usize>,
}

impl<'a> Passage<'a> {
    pub(crate) fn quote(&self, hit: &Hit) -> &'a str {
        &self.text[self.tokens.span(hit.places())]
    }

    /// The phrases that hold all of a phrase's words, itself among them.
    pub(crate) fn covering<'p>(&'p self, hit: &'p Hit) -> impl Iterator<Item = &'p Hit> {
        self.starting_near(hit).take_while(|other| other.start <= hit.start).filter(|other| other.covers(hit))
    }

    fn starting_near(&self, hit: &Hit) -> std::slice::Iter<'_, Hit> {
        self.hits[self.hits.partition_point(|other| other.start + LONGEST_PHRASE < hit.start)..].iter()
    }

    /// Whether a word that touches a restricted thing's name makes it another thing, as in "toy gun".
    pub(crate) fn qualifies(&self, hit: &Hit, one: Trait) -> bool {
        let near = self.starting_near(hit).take_while(|other| other.start <= hit.end);
        // "Flavoured vodka" is a phrase for the real thing.
        let is_real = |word: &Hit| {
            let is_evidence = |meaning| matches!(meaning, Meaning::Evidence(own, Strength::Sure | Strength::Likely) if own == one.into());
            self.covering(word).any(|phrase| is_evidence(phrase.meaning))
        };
        near.filter(|other| other.meaning == Meaning::Unless(one) && !is_real(other)).any(|other| {
            // In "Gin, Alcohol-Free Tonic" it goes with what follows.
            let ends_clause = self.tokens.gap(other.end) >= Gap::Comma;
            let is_same_word = other.places() == hit.places() && other.phrase != hit.phrase;
            is_same_word
                || (other.end == hit.start && self.tokens.gap(hit.start) < Gap::Comma)
                || (other.start == hit.end && (self.tokens.gap(hit.end) < Gap::Comma || ends_clause))
        })
    }

    /// Whether something that is named is only what the product goes well with.
    pub(crate) fn is_beside(&self, hit: &Hit, one: Trait) -> bool {
        let is_unbroken = |from: usize| (from..=hit.start).all(|place| self.tokens.gap(place) < Gap::Sentence);
        let before = self.hits.iter().take_while(|other| other.start < hit.start);
        before.filter(|other| other.meaning == Meaning::Beside(one)).any(|other| is_unbroken(other.end))
    }

    /// Whether a word of a category is in one of its wider steps.
    pub(crate) fn is_in_wider_step(&self, place: usize) -> bool {
        self.text[self.tokens.list[place].span.start..].contains('>')
    }

    /// A brand's words are no evidence, unless they are a name that the taxonomy knows, or matter to safety.
    fn mask(&mut self, brand: &Tokens) {
        let is_brand =
            |start: &usize| brand.words().enumerate().all(|(place, word)| self.tokens.word(start + place) == word);
        let starts: SmallVec<[usize; 4]> = (0..self.tokens.len()).filter(is_brand).collect();
        for start in starts {
            let is_inside = |hit: &Hit| start <= hit.start && hit.end <= start + brand.len();
            let is_name = |hit: &&Hit| matches!(hit.meaning, Meaning::ProperName(_)) && is_inside(hit);
            let names: SmallVec<[Hit; 2]> = self.hits.iter().filter(is_name).copied().collect();
            self.hits.retain(|hit| match hit.meaning {
                Meaning::Evidence(Subject::Trait(one), _) if Traits::RESTRICTED.has(Trait::ALL[usize::from(one)]) => {
                    true
                }
                _ => !is_inside(hit) || names.iter().any(|name| name.places() == hit.places()),
            });
        }
    }

    /// In another language's running text, an English name without its capital is one of that language's words. And
    /// a trade mark, as in "Winzer®", is not the word that it looks like.
    fn drop_false_names(&mut self) {
        if self.languages.borrows() && self.text.contains(['®', '™']) {
            let is_marked = |hit: &Hit| self.text[self.tokens.span(hit.places()).end..].starts_with(['®', '™']);
            self.hits.retain(|hit| hit.language == Language::EN || hit.places().len() > 1 || !is_marked(hit));
        }
        if self.field == Field::Description && self.languages.borrows() {
            let is_guest = |hit: &Hit| hit.language == Language::EN && hit.places().len() == 1;
            let names = self.hits.iter().filter(|hit| is_guest(hit) && matches!(hit.meaning, Meaning::ProperName(_)));
            let plain: Vec<usize> =
                names.filter(|hit| self.quote(hit).starts_with(char::is_lowercase)).map(|hit| hit.start).collect();
            self.hits.retain(|hit| !(is_guest(hit) && plain.contains(&hit.start)));
        }
    }

    /// The signs between a word and the one before it.
    pub(crate) fn signs_before(&self, place: usize) -> &'a str {
        let words = place.checked_sub(1).and_then(|before| self.tokens.list.get(before..=place));
        words.map_or("", |words| &self.text[words[0].span.end..words[1].span.start])
    }

    /// Whether a phrase stands between two commas in a description.
    pub(crate) fn lists(&self, hit: &Hit) -> bool {
        self.field == Field::Description
            && [hit.start, hit.end].into_iter().all(|place| self.signs_before(place).trim() == ",")
    }

    /// Whether a word of a title is in a quoted name. A quotation mark after a number means inches.
    pub(crate) fn is_in_quotes(&self, place: usize) -> bool {
        let (before, after) = self.text.split_at(self.tokens.list[place].span.start);
        let mark = before.rfind(['"', '“', '”', '«', '»', '„']).filter(|_| self.field == Field::Title);
        mark.is_some_and(|at| {
            // German turns them round: »so«, or „so“.
            let is_turned =
                self.languages.borrows() && before[at..].starts_with(['»', '„']) && !before[at..].starts_with("» ");
            let opens =
                (at == 0 || before[..at].ends_with(' ')) && (is_turned || !before[at..].starts_with(['”', '»']));
            let closers: &[char] = if is_turned { &['«', '“', '”', '"'] } else { &['"', '”', '»'] };
            let rest = after.split_once(closers).map(|(_, rest)| rest.trim());
            // A title that is all in quotes still names the thing.
            opens && rest.is_some_and(|rest| at > 0 || !rest.is_empty())
        })
    }

    pub(crate) fn is_in_brackets(&self, place: usize) -> bool {
        let before = &self.text[..self.tokens.list[place].span.start];
        before.rfind(['(', '[']) > before.rfind([')', ']'])
    }

    /// Whether a word is one of several in a category's wider step, as "puzzles" in "Games & Puzzles > Card Games".
    pub(crate) fn is_neighbouring_shelf(&self, place: usize) -> bool {
        if self.field != Field::Category {
            return false;
        }
        let begins_step = |place: &usize| self.signs_before(*place).contains('>');
        let Some(end) = (place + 1..self.tokens.len()).find(begins_step) else { return false };
        let start = (0..=place).rfind(begins_step).unwrap_or(0);
        self.grammar(Grammar::And).any(|and| (start..end).contains(&and.start))
            || (start + 1..end).any(|place| self.signs_before(place).contains(','))
    }

    pub(crate) fn grammar(&self, grammar: Grammar) -> impl Iterator<Item = &Hit> {
        // English "on", "at" and "in" are other languages' words too.
        let is_foreign = move |hit: &Hit| hit.language == Language::EN && !self.languages.is_own(hit.language);
        self.hits.iter().filter(move |hit| hit.meaning == Meaning::Grammar(grammar) && !is_foreign(hit))
    }
}

pub(crate) struct KnownWord {
    word: Word,
    pub(crate) terms: SmallVec<[Box<str>; 1]>,
}

/// Stemming is the slow part of tagging, and catalogs repeat their words.
#[derive(Default)]
pub(crate) struct WordCache([HashMap<Box<str>, KnownWord>; Language::COUNT]);

impl WordCache {
    pub(crate) fn with<T>(&mut self, written: &str, book: &Phrasebook, read: impl FnOnce(&KnownWord) -> T) -> T {
        let known = &mut self.0[book.language.index()];
        if let Some(known) = known.get(written) {
            return read(known);
        }
        if known.len() >= MAX_CACHED_WORDS {
            known.clear();
        }
        let word = book.word(written);
        read(known.entry(written.into()).or_insert(KnownWord { terms: book.search_terms(written, &word), word }))
    }

    fn words(&mut self, tokens: &Tokens, book: &Phrasebook) -> Vec<Word> {
        tokens.words().map(|word| self.with(word, book, |known| known.word.clone())).collect()
    }

    fn count_known(&mut self, text: &str, tokens: &Tokens, language: Language, taxonomy: &Taxonomy) -> usize {
        let tokens = tokens.clone().spelt(text, &rules::of(language).spelling);
        let words = tokens.words().filter(|word| word.len() > 2 && word.starts_with(char::is_alphabetic));
        words.filter(|word| self.with(word, taxonomy.phrasebooks.get(language), |own| own.word.is_known())).count()
    }

    /// Whether a label is in English though its product is not, as imported goods' titles often are.
    fn is_english(&mut self, label: &Tokens, own: Language, taxonomy: &Taxonomy) -> bool {
        let [english, own] = [Language::EN, own].map(|language| self.words(label, taxonomy.phrasebooks.get(language)));
        let is_word = |place: &usize| label.word(*place).len() > 2 && label.number(*place).is_none();
        let only = |one: &[Word], other: &[Word]| {
            (0..label.len()).filter(is_word).filter(|place| one[*place].is_known() && !other[*place].is_known()).count()
        };
        only(&english, &own) > 2 * only(&own, &english) + 1
    }
}

pub(crate) fn read<'a>(
    listing: &'a Listing,
    shop: Latin,
    taxonomy: &Taxonomy,
    cache: &mut WordCache,
) -> Vec<Passage<'a>> {
    let mut passages = Vec::new();
    let brand = listing.brand.map(Tokens::of).filter(|brand| brand.len() > 0);
    for (language, fields) in &listing.texts {
        let written = fields.iter().filter(|(_, text)| !text.is_empty());
        let split: Vec<(Field, &str, Tokens)> =
            written.map(|(field, text)| (*field, &**text, Tokens::of(text))).collect();
        let own = split.iter().filter(|(field, ..)| *field != Field::Elsewhere);
        let own = own.map(|(_, text, tokens)| (*text, tokens));
        let known_words =
            |other| own.clone().map(|(text, tokens)| cache.count_known(text, tokens, other, taxonomy)).sum();
        let products = Languages::of_product(own.clone(), *language, shop, known_words);
        for (field, text, tokens) in split {
            let may_differ = products.borrows() && matches!(field, Field::Title | Field::Category | Field::Tags);
            let is_english =
                may_differ && products.other_than_english().is_some_and(|own| cache.is_english(&tokens, own, taxonomy));
            let languages = if is_english { Languages::only(Language::EN) } else { products };
            let tokens = tokens.spelt(text, languages.spelling());
            let hits = taxonomy.phrasebooks.find(Genre::Product, &tokens, languages, |book| cache.words(&tokens, book));
            let absent = absence::places(&tokens, &hits);
            let mut passage = Passage { field, text, tokens, hits, languages, absent };
            absence::cancel_evidence(&mut passage);
            passage.drop_false_names();
            let is_maskable = |brand: &&Tokens| match field {
                Field::Title => passage.tokens.len() > brand.len(),
                _ => matches!(field, Field::Brand | Field::Description | Field::Tags),
            };
            if let Some(brand) = brand.as_ref().filter(is_maskable) {
                passage.mask(brand);
            }
            passages.push(passage);
        }
    }
    passages
}
