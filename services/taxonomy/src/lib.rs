//! Words to meaning: text analysis, tagging gifts and reading a shopper's words.
//!
//! A [`Taxonomy`] is compiled from the TOML files that `docs/taxonomy.md` describes. It gives each gift its
//! [`Tags`] when indexing, and turns a request's words into a [`Wish`] or a [`Profile`].

mod compile;
mod lexicon;
mod model;
mod request;
mod source;
mod tag;
mod text;

pub use model::{
    Interest, InterestId, Kind, KindId, Names, Occasion, OccasionId, Relationship, Stage, Taxonomy, Trait, Traits,
};
pub use request::{Profile, Purpose, Wish, Words};
pub use source::{ShopTaxonomy, TaxonomyError};
pub use tag::{Affinity, AgeSource, Audience, Clue, Field, Tagged, Tagger, Tags, is_written_in, text_for_model};
