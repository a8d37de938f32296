//! Words to meaning: text analysis, tagging gifts and reading a shopper's words.
//!
//! A [`Taxonomy`] is compiled from the TOML files that `docs/taxonomy.md` describes. It gives each gift its
//! [`Tags`] when indexing, and turns a request's words into a [`Wish`] or a [`Profile`].

mod compile;
mod fit;
mod model;
mod named_enum;
mod phrasebook;
mod reading;
mod request;
mod source;
mod stored;
mod tag;
mod talk;
mod terms;
mod text;
mod weights;

pub use compile::ANALYSIS_VERSION;
pub use fit::{Examples, Label, fitted_weights};
pub use model::{
    Interest, InterestId, Kind, KindId, Names, Occasion, OccasionId, Relationship, Stage, Taxonomy, Trait, Traits,
};
pub use reading::{Excerpt, Reading, TextKey};
pub use request::{Deadline, Profile, Purpose, StatedBudget, Wish, Words, stems_of_words};
pub use source::{ShopTaxonomy, TaxonomyError};
pub use tag::{
    Affinity, AgeSource, Audience, Clue, Field, LanguageSample, Opinions, ShopProfile, Source, Tagged, Tagger, Tags,
    Workings, text_for_model,
};
pub use terms::touching;
pub use text::language::is_written_in;
