//! What tantivy holds: one field, whose terms are interests, kinds, traits and words, each ending in a strength.

use std::io;
use std::sync::Arc;

use giftgenius_taxonomy::{InterestId, KindId, Tagged, Tags, Trait};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{TokenizerManager, WhitespaceTokenizer};
use tantivy::{Directory, Index, InvertedIndexReader, SegmentReader, SingleSegmentIndexWriter, TantivyDocument};

use crate::error::invalid;

const FIELD: Field = Field::from_field_id(0);
const TOKENIZER: &str = "spaced";
/// tantivy's term table starts at a size that follows from this, and grows as it needs.
const WRITER_BYTES: usize = 1 << 20;
/// Stands before a term's strength, and in no word.
const SEPARATOR: char = '!';

#[derive(Clone, Copy)]
pub(crate) enum Term<'a> {
    Interest(InterestId),
    Kind(KindId),
    Trait(Trait),
    Word(&'a str),
}

impl Term<'_> {
    fn write(self, strength: u8, text: &mut String) {
        let digits = |number: u16| [12, 6, 0].map(|shift| char::from(b'0' + (number >> shift & 63) as u8));
        match self {
            Self::Interest(id) => text.extend(['i'].into_iter().chain(digits(id.number()))),
            Self::Kind(id) => text.extend(['k'].into_iter().chain(digits(id.number()))),
            Self::Trait(one) => text.extend(['t'].into_iter().chain(digits(one as u16))),
            Self::Word(stem) => text.extend(["w", stem]),
        }
        text.extend([SEPARATOR, char::from(b'0' + strength.min(Tags::FULL + 1))]);
    }
}

pub(crate) struct PostingsWriter(SingleSegmentIndexWriter<TantivyDocument>);

impl PostingsWriter {
    pub(crate) fn new(directory: impl Directory) -> io::Result<Self> {
        let indexing = TextFieldIndexing::default().set_tokenizer(TOKENIZER).set_fieldnorms(false);
        let options = TextOptions::default().set_indexing_options(indexing.set_index_option(IndexRecordOption::Basic));
        let mut schema = Schema::builder();
        schema.add_text_field("terms", options);
        let tokenizers = TokenizerManager::new();
        tokenizers.register(TOKENIZER, WhitespaceTokenizer::default());
        let settings = tantivy::IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
        let builder = Index::builder().schema(schema.build()).settings(settings).tokenizers(tokenizers);
        builder.single_segment_index_writer(directory, WRITER_BYTES).map(Self).map_err(io::Error::other)
    }

    /// Adds the next document.
    pub(crate) fn add(&mut self, Tagged { tags, words, .. }: &Tagged) -> io::Result<()> {
        let interests = tags.interests.iter().map(|affinity| (Term::Interest(affinity.interest), affinity.strength));
        let marks = tags.kind.map(Term::Kind).into_iter().chain(tags.audience.traits.iter().map(Term::Trait));
        let words = words.iter().map(|(stem, strength)| (Term::Word(stem), *strength));
        let (mut text, mut document) = (String::with_capacity(1024), TantivyDocument::new());
        for (term, strength) in interests.chain(marks.map(|term| (term, Tags::FULL))).chain(words) {
            term.write(strength, &mut text);
            text.push(' ');
        }
        document.add_text(FIELD, text);
        self.0.add_document(document).map_err(io::Error::other)
    }

    pub(crate) fn finish(self) -> io::Result<Index> {
        self.0.finalize().map_err(io::Error::other)
    }
}

pub(crate) struct Postings(Arc<InvertedIndexReader>);

impl Postings {
    pub(crate) fn open(index: &Index) -> io::Result<Self> {
        let written = index.searchable_segments().map_err(invalid)?;
        let reader = match written.first() {
            Some(written) => {
                SegmentReader::open(written).and_then(|reader| reader.inverted_index(FIELD)).map_err(invalid)?
            }
            None => Arc::new(InvertedIndexReader::empty(IndexRecordOption::Basic)),
        };
        Ok(Self(reader))
    }

    /// The documents that have a term at least this strongly, in order, each with its strength.
    pub(crate) fn documents(&self, term: Term, least: u8) -> io::Result<Vec<(u32, u8)>> {
        let (mut bounds, mut found) = ([String::new(), String::new()], Vec::new());
        bounds.iter_mut().zip([least, Tags::FULL]).for_each(|(bound, strength)| term.write(strength, bound));
        let mut terms = self.0.terms().range().ge(&bounds[0]).le(&bounds[1]).into_stream()?;
        while let Some((text, info)) = terms.next() {
            let strength = text.last().map_or(0, |last| last.saturating_sub(b'0'));
            let mut blocks = self.0.read_block_postings_from_terminfo(info, IndexRecordOption::Basic)?;
            while !blocks.docs().is_empty() {
                found.extend(blocks.docs().iter().map(|document| (*document, strength)));
                blocks.advance();
            }
        }
        // Each strength's are in order already, which this sort makes use of.
        found.sort_by_key(|(document, _)| *document);
        Ok(found)
    }
}
