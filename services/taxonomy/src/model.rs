//! The compiled taxonomy. Ids are places in its lists, so they mean something only with the taxonomy that gave them.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use giftgenius_catalog::{AgeRange, Gender, Language};
use serde::{Deserialize, Serialize};

use crate::lexicon::{Lexicon, Vocabulary};
use crate::{ShopTaxonomy, TaxonomyError, compile};

macro_rules! id_type {
    ($name:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) u16);

        impl $name {
            pub fn number(self) -> u16 {
                self.0
            }
        }
    };
}

id_type!(InterestId);
id_type!(KindId);
id_type!(OccasionId);

/// Declares an enum whose values have names in files and in the API.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($value:ident = $id:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $name {
            $(#[serde(rename = $id)] $value),*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$value),*];

            pub fn id(self) -> &'static str {
                [$($id),*][self as usize]
            }

            pub fn of_id(id: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.id() == id)
            }
        }
    };
}

named_enum! {
    /// Who the recipient is to the giver.
    Relationship {
        Partner = "partner", Parent = "parent", Grandparent = "grandparent", Sibling = "sibling",
        Child = "child", Family = "family", Friend = "friend", Colleague = "colleague",
    }
}

named_enum! {
    /// A mark on a product that the rules or tact need.
    Trait {
        Alcohol = "alcohol", Tobacco = "tobacco", Weapon = "weapon", Intimate = "intimate", Drug = "drug",
        Children = "children", Baby = "baby", GrownUp = "grown_up", Women = "women", Men = "men",
        Romantic = "romantic", Personal = "personal", Office = "office", Sentimental = "sentimental",
        Pet = "pet", Gifty = "gifty", Chore = "chore", Credit = "credit",
        Plaything = "plaything", Youthful = "youthful",
    }
}

/// A set of traits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Traits(u32);

impl Traits {
    /// Goods that have a legal age.
    pub const AGE_RESTRICTED: Self = Self::of(&[Trait::Alcohol, Trait::Tobacco, Trait::Weapon, Trait::Drug]);
    pub const RESTRICTED: Self = Self::AGE_RESTRICTED.with(Trait::Intimate);

    pub const fn of(traits: &[Trait]) -> Self {
        match traits {
            [] => Self(0),
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    pub const fn with(self, one: Trait) -> Self {
        Self(self.0 | 1 << one as u32)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has(self, one: Trait) -> bool {
        self.0 >> one as u32 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Trait> {
        Trait::ALL.iter().copied().filter(move |one| self.has(*one))
    }
}

/// A wording in each language that shoppers are answered in.
#[derive(Clone, Debug, Default)]
pub struct Names(pub(crate) [String; 3]);

impl Names {
    /// Falls back on English, for a shop's own entries.
    pub fn get(&self, language: Language) -> &str {
        self.0.get(language as usize).filter(|name| !name.is_empty()).unwrap_or(&self.0[0])
    }
}

/// Something that a person is into. The API calls it a segment.
#[derive(Debug)]
#[non_exhaustive]
pub struct Interest {
    pub id: String,
    pub parent: Option<InterestId>,
    pub related: Vec<InterestId>,
    pub name: Names,
    /// "for a coffee lover"
    pub purpose: Names,
    /// The restricted kinds that it asks for.
    pub asks_for: Vec<KindId>,
    /// English texts that show a sentence model what it is about: its name, its wordings and its things.
    pub examples: [String; 3],
    /// What a product that clearly suits it is.
    pub(crate) traits: Traits,
    pub(crate) for_children: Option<InterestId>,
    pub(crate) ages: Option<AgeRange>,
    pub(crate) occasions: Vec<(OccasionId, i8)>,
}

/// What a product is.
#[derive(Debug)]
#[non_exhaustive]
pub struct Kind {
    pub id: String,
    pub name: Names,
    pub traits: Traits,
    /// The interests that ask for this very thing, where it is restricted.
    pub(crate) asked_by: Vec<InterestId>,
    /// Too general to name in a reason.
    pub vague: bool,
    /// A vague word for what holds or serves another thing, and is not that thing.
    pub(crate) holds: bool,
    pub(crate) gift: u8,
    pub(crate) ages: Option<AgeRange>,
    pub(crate) interests: Vec<(InterestId, i8)>,
    pub(crate) occasions: Vec<(OccasionId, i8)>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Occasion {
    pub id: String,
    pub name: Names,
    /// "for a wedding"
    pub purpose: Names,
    /// From -3, tactless, to 3, fitting.
    pub traits: Vec<(Trait, i8)>,
    pub like: Option<OccasionId>,
    pub(crate) themed: bool,
}

/// A stretch of childhood. As a segment it stands for an age, not an interest.
#[derive(Debug)]
#[non_exhaustive]
pub struct Stage {
    pub id: String,
    pub ages: AgeRange,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Person {
    pub(crate) relationship: Option<Relationship>,
    pub(crate) gender: Option<Gender>,
    pub(crate) stage: Option<u16>,
    pub(crate) pronoun: bool,
}

/// What a shop has settled about one product.
#[derive(Debug, Default)]
pub(crate) struct Pin {
    pub(crate) interests: Vec<(InterestId, i8)>,
    pub(crate) occasions: Vec<(OccasionId, i8)>,
    pub(crate) traits: Vec<(Trait, bool)>,
    pub(crate) kind: Option<KindId>,
    pub(crate) ages: Option<AgeRange>,
}

/// What evidence can be for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Interest(InterestId),
    Occasion(OccasionId),
    Trait(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Sure,
    Likely,
    Hint,
    Not,
}

/// A small word's job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grammar {
    Likes,
    Dislikes,
    Owns,
    Already,
    Has,
    Teetotal,
    Contrast,
    Subject,
    And,
    Filler,
    For,
    With,
    In,
    Years,
    Months,
    Age,
    Turning,
    Old,
    From,
    UpTo,
    AndUp,
    NotFor,
    Duration,
    Money,
    Colour,
    Size,
    Ordinal,
    Jubilee,
    #[serde(skip)]
    Number(u8),
    #[serde(skip)]
    Nth(u8),
}

/// What a phrase means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Evidence(Subject, Strength),
    Kind(KindId),
    Stage(u16),
    Grammar(Grammar),
    Person(u16),
    /// An interest's own name or id, which outranks a kind of the same name.
    InterestName(InterestId),
    InterestAsk(InterestId),
    OccasionAsk(OccasionId),
}

/// Everything known about gifts.
pub struct Taxonomy {
    pub(crate) interests: Vec<Interest>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) occasions: Vec<Occasion>,
    pub(crate) stages: Vec<Stage>,
    pub(crate) people: Vec<Person>,
    pub(crate) pins: HashMap<String, Pin>,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) in_products: Lexicon<Meaning>,
    pub(crate) in_requests: Lexicon<Meaning>,
    /// The words of requests' phrases, for mending slips of typing.
    pub(crate) spellings: Vec<Box<str>>,
    pub(crate) fingerprint: u64,
}

impl Taxonomy {
    /// The taxonomy in `index-data/`.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Taxonomy>> =
            LazyLock::new(|| Arc::new(compile::taxonomy(None).expect("a test compiles the built-in taxonomy")));
        BUILT_IN.clone()
    }

    /// The built-in taxonomy, with a shop's file on top if it has one.
    pub fn load(shop: Option<&ShopTaxonomy>) -> Result<Arc<Self>, TaxonomyError> {
        if shop.is_some() { compile::taxonomy(shop).map(Arc::new) } else { Ok(Self::built_in()) }
    }

    /// Changes whenever the same gift could get other tags.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn interest(&self, id: InterestId) -> &Interest {
        &self.interests[usize::from(id.0)]
    }

    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[usize::from(id.0)]
    }

    pub fn occasion(&self, id: OccasionId) -> &Occasion {
        &self.occasions[usize::from(id.0)]
    }

    pub fn interests(&self) -> impl ExactSizeIterator<Item = (InterestId, &Interest)> {
        self.interests.iter().enumerate().map(|(place, interest)| (InterestId(place as u16), interest))
    }

    pub fn kinds(&self) -> impl ExactSizeIterator<Item = (KindId, &Kind)> {
        self.kinds.iter().enumerate().map(|(place, kind)| (KindId(place as u16), kind))
    }

    pub fn occasions(&self) -> &[Occasion] {
        &self.occasions
    }

    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// What an interest means to a child of these ages, where that is another one.
    pub fn childs_interest(&self, id: InterestId, child: AgeRange) -> Option<InterestId> {
        let is_young_enough = |usual: AgeRange| child.min_months <= usual.max_months;
        self.interest(id).for_children.filter(|other| self.interest(*other).ages.is_some_and(is_young_enough))
    }

    pub fn interest_by_id(&self, id: &str) -> Option<InterestId> {
        self.interests
            .binary_search_by(|interest| interest.id.as_str().cmp(id))
            .ok()
            .map(|place| InterestId(place as u16))
    }

    pub fn occasion_by_id(&self, id: &str) -> Option<OccasionId> {
        self.occasions
            .binary_search_by(|occasion| occasion.id.as_str().cmp(id))
            .ok()
            .map(|place| OccasionId(place as u16))
    }

    /// An interest, then its parent, and so on up.
    pub fn lineage(&self, id: InterestId) -> impl Iterator<Item = InterestId> {
        std::iter::successors(Some(id), |id| self.interest(*id).parent)
    }

    /// The narrowest life stage that holds an age, for a minor.
    pub fn stage_at(&self, years: u16) -> Option<&Stage> {
        let holding = self.stages.iter().filter(|stage| stage.ages.overlaps(AgeRange::years(years, years)));
        holding.min_by_key(|stage| stage.ages.max_months - stage.ages.min_months)
    }

    /// One more than the highest [`Tags::idea`](crate::Tags::idea).
    pub fn idea_count(&self) -> usize {
        self.kinds.len() + crate::tag::UNNAMED_IDEAS
    }
}
