//! The named features that evidence becomes. `docs/ranking.md` says how they are weighed.

use smallvec::SmallVec;

use crate::model::Strength;
use crate::named_enum::named_enum;

named_enum! {
    /// Where a phrase stands.
    pub(crate) Spot {
        /// It names what the thing is.
        Head = "head",
        /// Elsewhere in the title, by what the kind says of its titles.
        PlainTitle = "title",
        ThemeTitle = "title_of_theme",
        SubjectTitle = "title_of_subject",
        WorkTitle = "title_of_work",
        NameTitle = "title_of_variety",
        UnknownTitle = "title_of_unknown",
        /// A known proper name in the title or the brand.
        ProperName = "proper_name",
        /// After "for" in the title.
        Purpose = "purpose",
        LateTitle = "late_in_title",
        /// Part of a longer phrase that means something else.
        Inside = "inside_phrase",
        Category = "category",
        /// The category of a book or another work, which is its subject or genre.
        Genre = "genre",
        WiderCategory = "wider_category",
        /// One of several in a wider step, as "puzzles" in "Games & Puzzles > Card Games".
        Shelf = "neighbouring_shelf",
        Tag = "tag",
        Opening = "opening",
        /// Right after "for" in the opening.
        OpeningPurpose = "opening_purpose",
        Description = "description",
        /// In the description of a work, which tells its plot.
        Blurb = "blurb",
        /// One of many uses: "for camping, fishing, travel and more".
        Listed = "listed",
    }
}

impl Spot {
    pub(crate) const COUNT: usize = Self::ALL.len();

    /// Whether words here describe the product itself, and briefly.
    pub(crate) fn is_label(self) -> bool {
        use Spot::{Category, Genre, Head, PlainTitle, ProperName, Purpose, SubjectTitle, ThemeTitle, UnknownTitle};
        matches!(
            self,
            Head | PlainTitle | ThemeTitle | SubjectTitle | UnknownTitle | ProperName | Purpose | Category | Genre
        )
    }
}

named_enum! {
    /// Evidence about an interest, other than a phrase in a spot.
    pub(crate) Sign {
        Base = "base",
        /// How unlikely it is to be a gift at all, as a logarithm.
        NoGift = "no_gift",
        /// Different sure or likely phrases, as a logarithm.
        Phrases = "phrases",
        Hints = "hints",
        Repeats = "repeats",
        /// The kind's level for the interest is at least this.
        Kind1 = "kind_1", Kind2 = "kind_2", Kind3 = "kind_3",
        /// The same for the category's kind, where the title names another.
        CategoryKind1 = "category_kind_1", CategoryKind2 = "category_kind_2", CategoryKind3 = "category_kind_3",
        KindUnsure = "kind_unsure",
        KindFromCategory = "kind_from_category",
        KindFromDescription = "kind_from_description",
        KindFromVotes = "kind_from_votes",
        /// The kind is known, and has nothing to do with the interest.
        KindSilent = "kind_silent",
        KindForOther = "kind_for_other",
        /// The kind and the words both speak for it.
        KindAndWords = "kind_and_words",
        /// The title or category speaks for another interest, and not for this one.
        Rival = "rival",
        ManyInterests = "many_interests",
        RelatedInterest = "related_interest",
        /// All the evidence is for narrower interests.
        Inherited = "inherited",
        Misleading = "misleading",
        /// The title or the kind speaks for it, where there is little text to bear that out.
        FirmAndTerse = "firm_and_terse",
        /// The same, where there are few products to vote.
        FirmAndAlone = "firm_and_alone",
        /// The share of the shop that has its phrase.
        CommonInShop = "common_in_shop",
        CategoryVotes = "category_votes",
        BrandVotes = "brand_votes",
        ShopVotes = "shop_votes",
        /// A child's thing, for an interest that is not a child's.
        Childish = "childish",
        ForAPet = "for_a_pet",
        Cosine = "cosine",
        /// How far the cosine is below the product's highest.
        BelowFavourite = "below_favourite",
        Favourite = "favourite",
    }
}

named_enum! {
    /// Evidence about whether a product is a gift at all.
    pub(crate) GiftSign {
        Base = "base",
        /// The kind's `gift` level is at most, or at least, this.
        Kind0 = "kind_0", Kind1 = "kind_to_1", Kind2 = "kind_to_2", Kind4 = "kind_from_4", Kind5 = "kind_5",
        /// An unsure kind's level, and the category's kind's, above or below the middle.
        UnsureKind = "unsure_kind",
        CategoryKind = "category_kind",
        UnknownKind = "unknown_kind",
        /// The same, as a mean over a group; and that again where the kind is unknown.
        CategoryVotes = "category_votes", BrandVotes = "brand_votes", ShopVotes = "shop_votes",
        VotesForUnknown = "votes_for_unknown",
        ChoreSure = "chore_sure", ChoreLikely = "chore_likely", ChoreHint = "chore_hint", ChoreText = "chore_in_text",
        GiftyLabel = "gifty_in_label", GiftyText = "gifty_in_text",
        Children = "children",
        /// The title or category speaks for some interest.
        Interest = "interest",
        /// The same, as the motif of a mug, a picture or the like.
        Motif = "motif",
        /// Sizes and model codes in the title, as a logarithm.
        Numbers = "numbers",
        /// The shop's votes and the numbers, where it is surely of a decent kind.
        ShopVotesOnDecent = "shop_votes_on_decent", NumbersOnDecent = "numbers_on_decent",
    }
}

/// The numbers of features, with their values. Those that are missing are 0.
pub(crate) type Features = SmallVec<[(u16, f32); 24]>;

/// A firmer phrase also has the features of the weaker ones, so each weight is a step up.
const STEPS: [(Strength, &str); 3] = [(Strength::Hint, "hint"), (Strength::Likely, "likely"), (Strength::Sure, "sure")];
const FIRST_SIGN: usize = Spot::COUNT * STEPS.len();

pub(crate) fn of_phrase(spot: Spot, strength: Strength) -> impl Iterator<Item = (u16, f32)> {
    let reached = STEPS.iter().enumerate().filter(move |(_, (step, _))| strength <= *step);
    reached.map(move |(step, _)| ((spot as usize * STEPS.len() + step) as u16, 1.0))
}

pub(crate) fn of_doubt(is_gift: f32) -> (u16, f32) {
    (Sign::NoGift.number(), -is_gift.max(f32::EPSILON).ln())
}

impl Sign {
    pub(crate) fn number(self) -> u16 {
        (FIRST_SIGN + self as usize) as u16
    }

    pub(crate) fn of_number(number: u16) -> Option<Self> {
        Self::ALL.get(usize::from(number).checked_sub(FIRST_SIGN)?).copied()
    }
}

/// A feature's name, and which way its weight may point: 1, -1, or 0 for either.
pub(crate) type Described = (String, i8);

pub(crate) fn for_interests() -> Vec<Described> {
    let phrases = Spot::ALL.iter().flat_map(|spot| STEPS.map(|(_, step)| (format!("{}_{step}", spot.id()), 1)));
    let direction = |sign: Sign| match sign {
        Sign::Base | Sign::KindAndWords | Sign::KindFromCategory | Sign::Childish | Sign::ForAPet => 0,
        Sign::KindUnsure | Sign::KindFromDescription | Sign::KindFromVotes | Sign::KindSilent | Sign::KindForOther => {
            -1
        }
        Sign::Rival | Sign::ManyInterests | Sign::Inherited | Sign::Misleading | Sign::CommonInShop => -1,
        Sign::BelowFavourite | Sign::NoGift => -1,
        _ => 1,
    };
    phrases.chain(Sign::ALL.iter().map(|sign| (sign.id().to_owned(), direction(*sign)))).collect()
}

pub(crate) fn for_gifts() -> Vec<Described> {
    let direction = |sign: GiftSign| match sign {
        GiftSign::Base | GiftSign::UnknownKind => 0,
        GiftSign::Kind0 | GiftSign::Kind1 | GiftSign::Kind2 | GiftSign::Numbers | GiftSign::NumbersOnDecent => -1,
        GiftSign::ChoreSure | GiftSign::ChoreLikely | GiftSign::ChoreHint | GiftSign::ChoreText => -1,
        _ => 1,
    };
    GiftSign::ALL.iter().map(|sign| (sign.id().to_owned(), direction(*sign))).collect()
}
