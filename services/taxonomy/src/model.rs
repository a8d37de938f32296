//! The compiled taxonomy. Ids are places in its lists, so they mean something only with the taxonomy that gave them.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use giftgenius_catalog::{AgeRange, Gender, Language, MeantFor};
use serde::{Deserialize, Serialize};

use crate::named_enum::named_enum;
use crate::phrasebook::Phrasebooks;
use crate::talk::Talk;
use crate::weights::Weights;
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

named_enum! {
    /// Who the recipient is to the giver.
    pub Relationship {
        Partner = "partner", Parent = "parent", Grandparent = "grandparent", Sibling = "sibling",
        Child = "child", Family = "family", Friend = "friend", Colleague = "colleague",
    }
}

impl Relationship {
    /// Whether such a person is taken for a grown-up where no age is known.
    pub fn is_grown(self) -> bool {
        matches!(self, Self::Partner | Self::Parent | Self::Grandparent | Self::Colleague)
    }
}

named_enum! {
    /// A mark on a product that the rules or tact need.
    pub Trait {
        Alcohol = "alcohol", Tobacco = "tobacco", Weapon = "weapon", Intimate = "intimate", Drug = "drug",
        Children = "children", Baby = "baby", GrownUp = "grown_up", Women = "women", Men = "men",
        Romantic = "romantic", Personal = "personal", Office = "office", Sentimental = "sentimental",
        Pet = "pet", Gifty = "gifty", Chore = "chore", Credit = "credit",
        Plaything = "plaything", Youthful = "youthful",
        Gambling = "gambling", Fireworks = "fireworks", AdultsOnly = "adults_only", Covert = "covert",
        Counterfeit = "counterfeit", Mature = "mature", Memorial = "memorial", Private = "private", Edible = "edible",
    }
}

/// A set of traits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Traits(u32);

impl Traits {
    /// Goods that have a legal age.
    pub const AGE_RESTRICTED: Self =
        Self::of(&[Trait::Alcohol, Trait::Tobacco, Trait::Weapon, Trait::Drug, Trait::Gambling, Trait::Fireworks]);
    /// Goods that no minor is offered.
    pub const RESTRICTED: Self = Self::AGE_RESTRICTED.with(Trait::Intimate).with(Trait::AdultsOnly).with(Trait::Covert);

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
pub struct Names(pub(crate) [String; Language::COUNT]);

impl Names {
    /// Falls back on English, for a shop's own entries.
    pub fn get(&self, language: Language) -> &str {
        self.0.get(language.index()).filter(|name| !name.is_empty()).unwrap_or(&self.0[0])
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

/// What the words of a title say, beside those that name the kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Title {
    /// They describe a useful thing.
    #[default]
    Plain,
    /// A mug's or a poster's motif.
    Theme,
    /// The name of a work, which tells what it is about.
    Subject,
    /// The name of a novel, a game or a record.
    Work,
    /// The name of a variety, a shade or an estate.
    Name,
}

impl Title {
    pub(crate) fn is_a_works(self) -> bool {
        matches!(self, Self::Subject | Self::Work)
    }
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
    pub(crate) title: Title,
    pub(crate) gift: u8,
    pub(crate) ages: Option<AgeRange>,
    pub(crate) interests: Vec<(InterestId, i8)>,
    pub(crate) occasions: Vec<(OccasionId, i8)>,
}

impl Kind {
    /// Whether it says what a product is, as "set" and "box" do not.
    pub(crate) fn is_clear(&self) -> bool {
        !self.vague || self.holds
    }

    pub(crate) fn restrictions(&self) -> Traits {
        self.traits.among(Traits::RESTRICTED)
    }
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
#[derive(Clone, Debug, Default)]
pub(crate) struct Pin {
    pub(crate) interests: Vec<(InterestId, i8)>,
    pub(crate) only_these_interests: bool,
    pub(crate) gender: Option<MeantFor>,
    /// The restrictions that it has without its correction. Only naming one lifts it.
    pub(crate) kept: Traits,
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
    Ingredient(u16),
}

impl From<Trait> for Subject {
    fn from(one: Trait) -> Self {
        Self::Trait(one as u8)
    }
}

/// The firmest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    Free,
    FreeOffer,
    Without,
    Not,
    Womens,
    Mens,
    Unisex,
    Adults,
    Allergy,
    Through,
    Of,
    Is,
    YearsOld,
    #[serde(skip)]
    Number(u8),
    #[serde(skip)]
    Nth(u8),
    /// One word for a child of this age.
    #[serde(skip)]
    Aged(u8),
}

/// What a phrase means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Evidence(Subject, Strength),
    Kind(KindId),
    Stage(u16),
    Grammar(Grammar),
    Talk(Talk),
    Person(u16),
    /// An interest's own name or id, which outranks a kind of the same name.
    InterestName(InterestId),
    InterestAsk(InterestId),
    OccasionAsk(OccasionId),
    /// A brand, a person or a work that belongs to an interest, and stands for itself alone.
    ProperName(InterestId),
    /// The name of a family of ingredients.
    Ingredient(u16),
    /// Next to a restricted thing's name, it makes it another thing: "toy", "alcohol-free".
    Unless(Trait),
    /// What follows it is not in the box: "goes well with".
    Beside(Trait),
}

/// Everything known about gifts.
pub struct Taxonomy {
    pub(crate) interests: Vec<Interest>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) occasions: Vec<Occasion>,
    pub(crate) stages: Vec<Stage>,
    pub(crate) people: Vec<Person>,
    pub(crate) pins: HashMap<String, Pin>,
    /// The interests that the shop's own file adds.
    pub shops_interests: Vec<InterestId>,
    pub(crate) weights: Weights,
    pub(crate) phrasebooks: Phrasebooks,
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

    /// As [`Self::load`], for a file that an earlier release accepted. What it says of entries that are gone is left out.
    pub fn load_stored(shop: Option<&ShopTaxonomy>) -> Result<Arc<Self>, TaxonomyError> {
        Self::load(shop).or_else(|error| {
            tracing::warn!(%error, "leaving out what the stored shop taxonomy says of entries that no longer exist");
            Self::load(shop.map(|shop| crate::stored::pruned(shop, &Self::built_in())).as_ref())
        })
    }

    /// Prepares every language's phrases, which otherwise the first text in each waits for.
    pub fn prepare_languages(&self) {
        Language::all().for_each(|language| _ = self.phrasebooks.get(language));
    }

    /// Changes whenever the same gift could get other tags.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The ids of the products that a shop's file has pinned.
    pub fn pinned_ids(&self) -> impl Iterator<Item = &str> {
        self.pins.keys().map(String::as_str)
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

    pub fn kind_by_id(&self, id: &str) -> Option<KindId> {
        self.kinds.binary_search_by(|kind| kind.id.as_str().cmp(id)).ok().map(|place| KindId(place as u16))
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

    /// Whether one interest is the other, or above or below it.
    pub(crate) fn are_in_line(&self, one: InterestId, other: InterestId) -> bool {
        self.lineage(one).any(|above| above == other) || self.lineage(other).any(|above| above == one)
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
