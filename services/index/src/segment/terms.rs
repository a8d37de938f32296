//! What tantivy holds: one field, whose terms are interests, kinds, traits and words, and whose term frequencies
//! are their strengths.

use std::io;
use std::str::Split;
use std::sync::Arc;

use giftgenius_taxonomy::{InterestId, KindId, Tagged, Tags, Trait};
use tantivy::postings::TermInfo;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer, TokenizerManager};
use tantivy::{Directory, Index, InvertedIndexReader, SegmentReader, SingleSegmentIndexWriter, TantivyDocument};

use crate::error::invalid;
use crate::search::FINENESS;

const FIELD: Field = Field::from_field_id(0);
const TOKENIZER: &str = "repeated";
/// tantivy's term table starts at a size that follows from this, and grows as it needs.
const WRITER_BYTES: usize = 1 << 20;
/// A word's strength is stored in steps of this, since each step costs a token.
const WORD_STEP: u8 = 9;

#[derive(Clone, Copy)]
pub(crate) enum Term<'a> {
    Interest(InterestId),
    Kind(KindId),
    Trait(Trait),
    Word(&'a str),
}

impl Term<'_> {
    fn write(self, text: &mut String) {
        let (prefix, number) = match self {
            Self::Interest(id) => ('i', id.number()),
            Self::Kind(id) => ('k', id.number()),
            Self::Trait(one) => ('t', one as u16),
            Self::Word(stem) => {
                text.push('w');
                return text.push_str(stem);
            }
        };
        text.push(prefix);
        text.extend([12, 6, 0].map(|shift| char::from(b'0' + (number >> shift & 63) as u8)));
    }

    /// The strength that one occurrence of the term stands for.
    pub(crate) fn step(self) -> u8 {
        match self {
            Self::Interest(_) => 1,
            Self::Word(_) => WORD_STEP,
            Self::Kind(_) | Self::Trait(_) => Tags::FULL,
        }
    }

    /// Of a term as it was written: what one occurrence adds to a match's strength, and whether it is a word.
    pub(super) fn written(text: &[u8]) -> (u8, bool) {
        match text.first() {
            Some(b'i') => (FINENESS, false),
            Some(b'w') => (WORD_STEP * FINENESS, true),
            _ => (Tags::FULL * FINENESS, false),
        }
    }
}

/// A product's terms, separated by spaces, each led by one character that counts its occurrences.
pub(crate) fn encode(tagged: &Tagged) -> String {
    let Tagged { tags, words, .. } = tagged;
    let interests = tags.interests.iter().map(|affinity| (Term::Interest(affinity.interest), affinity.strength));
    let marks = tags.kind.map(Term::Kind).into_iter().chain(tags.audience.traits.iter().map(Term::Trait));
    let words = words.iter().map(|(stem, strength)| (Term::Word(stem), *strength));
    let mut text = String::with_capacity(1024);
    for (term, strength) in interests.chain(marks.map(|term| (term, Tags::FULL))).chain(words) {
        text.push(char::from(b'0' + strength / term.step()));
        term.write(&mut text);
        text.push(' ');
    }
    text
}

/// Reads what [`encode`] wrote.
#[derive(Clone, Default)]
struct Repeater(Token);

struct Repeats<'a> {
    terms: Split<'a, char>,
    left: u8,
    token: &'a mut Token,
}

impl Tokenizer for Repeater {
    type TokenStream<'a> = Repeats<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Repeats<'a> {
        self.0.position = 0;
        Repeats { terms: text.split(' '), left: 0, token: &mut self.0 }
    }
}

impl TokenStream for Repeats<'_> {
    fn advance(&mut self) -> bool {
        while self.left == 0 {
            let Some((count, term)) = self.terms.next().and_then(|term| term.split_at_checked(1)) else { return false };
            self.left = count.as_bytes()[0].saturating_sub(b'0');
            term.clone_into(&mut self.token.text);
        }
        self.left -= 1;
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}

pub(crate) struct PostingsWriter(SingleSegmentIndexWriter<TantivyDocument>);

impl PostingsWriter {
    pub(crate) fn new(directory: impl Directory) -> io::Result<Self> {
        let indexing = TextFieldIndexing::default().set_tokenizer(TOKENIZER).set_fieldnorms(false);
        let options =
            TextOptions::default().set_indexing_options(indexing.set_index_option(IndexRecordOption::WithFreqs));
        let mut schema = Schema::builder();
        schema.add_text_field("terms", options);
        let tokenizers = TokenizerManager::new();
        tokenizers.register(TOKENIZER, Repeater::default());
        let settings = tantivy::IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
        let builder = Index::builder().schema(schema.build()).settings(settings).tokenizers(tokenizers);
        builder.single_segment_index_writer(directory, WRITER_BYTES).map(Self).map_err(io::Error::other)
    }

    /// Adds the next document.
    pub(crate) fn add(&mut self, terms: &str) -> io::Result<()> {
        let mut document = TantivyDocument::new();
        document.add_text(FIELD, terms);
        self.0.add_document(document).map_err(io::Error::other)
    }

    pub(crate) fn finish(self) -> io::Result<Index> {
        self.0.finalize().map_err(io::Error::other)
    }
}

pub(crate) struct Postings(pub(crate) Arc<InvertedIndexReader>);

impl Postings {
    pub(crate) fn open(index: &Index) -> io::Result<Self> {
        let written = index.searchable_segments().map_err(invalid)?;
        let reader = match written.first() {
            Some(written) => {
                SegmentReader::open(written).and_then(|reader| reader.inverted_index(FIELD)).map_err(invalid)?
            }
            None => Arc::new(InvertedIndexReader::empty(IndexRecordOption::WithFreqs)),
        };
        Ok(Self(reader))
    }

    pub(crate) fn find(&self, term: Term) -> io::Result<Option<TermInfo>> {
        let mut text = String::with_capacity(24);
        term.write(&mut text);
        self.0.terms().get(text)
    }
}
