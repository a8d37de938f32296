//! Settles what a product is, from its title, its categories, its neighbours and its description.

use super::head::{self, Head};
use super::passage::{Field, Passage};
use super::votes::Votes;
use crate::model::{Meaning, Strength, Subject, Title};
use crate::{Kind, KindId, Taxonomy, Trait};

/// What says so, the most trusted first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    Title,
    /// A noun in the title that may not be its head.
    UnsureTitle,
    Category,
    Votes,
    Description,
    #[default]
    Nothing,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Identity<'a> {
    pub(crate) kind: Option<KindId>,
    pub(crate) basis: Basis,
    pub(crate) words: &'a str,
    /// What its category holds, where that is something else.
    pub(crate) category_kind: Option<KindId>,
    /// A restricted thing that the product is, or comes with.
    pub(crate) restricted: Option<KindId>,
}

impl<'a> Identity<'a> {
    pub(crate) fn of_kind(kind: KindId, basis: Basis, taxonomy: &Taxonomy) -> Self {
        let restricted = Some(kind).filter(|kind| !taxonomy.kind(*kind).restrictions().is_empty());
        Self { kind: Some(kind), basis, restricted, ..Self::default() }
    }

    fn of_head(head: Head<'a>, basis: Basis) -> Self {
        Self { kind: head.kind, basis, words: head.words, category_kind: None, restricted: head.restricted }
    }

    pub(crate) fn kind<'t>(&self, taxonomy: &'t Taxonomy) -> Option<&'t Kind> {
        self.kind.map(|id| taxonomy.kind(id))
    }

    /// Its kind, if that says what it is and rests on at least this much.
    pub(crate) fn clear_kind<'t>(&self, least: Basis, taxonomy: &'t Taxonomy) -> Option<&'t Kind> {
        self.kind(taxonomy).filter(|kind| (kind.is_clear() || self.basis == Basis::Category) && self.basis <= least)
    }

    pub(crate) fn title(&self, taxonomy: &Taxonomy) -> Option<Title> {
        self.clear_kind(Basis::Description, taxonomy).map(|kind| kind.title)
    }
}

/// Whether two kinds would stand in one department, as a corkscrew and wine would.
pub(super) fn are_akin(one: &Kind, other: &Kind, taxonomy: &Taxonomy) -> bool {
    let main = |kind: &'_ Kind| kind.interests.iter().filter(|(_, level)| *level >= 2).map(|(id, _)| *id).collect();
    let (ones, others): (Vec<_>, Vec<_>) = (main(one), main(other));
    one.id == other.id || ones.iter().any(|one| others.iter().any(|other| taxonomy.are_in_line(*one, *other)))
}

/// Whether the noun in a title is only part of the name of what its neighbours are: a novel, a wine, a swing.
fn is_a_name(title: &Head, neighbours: &Kind, passages: &[Passage], taxonomy: &Taxonomy) -> bool {
    let Some(named) = title.kind.map(|id| taxonomy.kind(id)) else { return false };
    let has_its_words = |one: Trait| {
        let is_for = |meaning| matches!(meaning, Meaning::Evidence(subject, _) if subject == Subject::from(one));
        let own = passages.iter().filter(|passage| passage.field == Field::Description);
        own.flat_map(|passage| &passage.hits).any(|hit| is_for(hit.meaning))
    };
    let is_drink_by_name = !named.restrictions().is_empty() && !neighbours.traits.has(Trait::Edible);
    let is_doubtful = match neighbours.title {
        Title::Subject | Title::Work => !named.traits.has(Trait::Credit),
        Title::Name => !title.is_certain || is_drink_by_name || neighbours.restrictions().iter().any(has_its_words),
        Title::Plain | Title::Theme => !title.is_certain && named.restrictions().is_empty(),
    };
    is_doubtful && !are_akin(named, neighbours, taxonomy)
}

/// A wine's title is a name and a year, and only its tasting notes say what it is.
fn wine_by_its_notes<'a>(passages: &[Passage], taxonomy: &Taxonomy) -> Option<Identity<'a>> {
    let is_note =
        |meaning| matches!(meaning, Meaning::Evidence(subject, Strength::Hint) if subject == Trait::Alcohol.into());
    let described = passages.iter().filter(|passage| passage.field == Field::Description);
    let mut notes = described.flat_map(|text| {
        text.hits.iter().filter(move |hit| is_note(hit.meaning) && !text.is_beside(hit, Trait::Alcohol))
    });
    let title = &passages.iter().find(|passage| passage.field == Field::Title)?.tokens;
    let ends_in_year = title.number(title.len().checked_sub(1)?).is_some_and(|year| (1950.0..2100.0).contains(&year));
    let wine = || taxonomy.kinds().find(|(_, kind)| kind.id == "wine").map(|(id, _)| id);
    (ends_in_year && notes.next().is_some())
        .then(wine)
        .flatten()
        .map(|kind| Identity::of_kind(kind, Basis::Category, taxonomy))
}

/// An English title among another language's text is the maker's name for the thing, and the shop then opens its
/// description by saying what it is.
fn in_the_shops_words<'a>(title: &Head, passages: &[Passage<'a>], taxonomy: &Taxonomy) -> Option<Identity<'a>> {
    let of_field = |field| passages.iter().find(|passage| passage.field == field);
    let description =
        of_field(Field::Description).filter(|text| text.languages.borrows() && title.restricted.is_none())?;
    of_field(Field::Title).filter(|title| !title.languages.borrows())?;
    let nouns = head::nouns(description, taxonomy);
    let (kind, hit) = nouns.first().filter(|(kind, hit)| hit.start <= 1 && taxonomy.kind(*kind).is_clear())?;
    let is_other = title.kind.is_none_or(|named| !are_akin(taxonomy.kind(named), taxonomy.kind(*kind), taxonomy));
    is_other.then(|| Identity { words: description.quote(hit), ..Identity::of_kind(*kind, Basis::Category, taxonomy) })
}

pub(crate) fn settle<'a>(passages: &[Passage<'a>], votes: &Votes, taxonomy: &Taxonomy) -> Identity<'a> {
    let is_clear = |head: &Head| head.kind.is_some_and(|kind| taxonomy.kind(kind).is_clear());
    let of_field = |field| passages.iter().filter(move |passage| passage.field == field);
    let head_of = |field| {
        let mut best = Head::default();
        for head in of_field(field).map(|passage| head::in_passage(passage, taxonomy)) {
            if !is_clear(&best) && (is_clear(&head) || best.kind.is_none()) {
                best = Head { restricted: head.restricted.or(best.restricted), ..head };
            }
        }
        best
    };
    // "Horror" and "Iris" are vague in a title, but clear as the name of a shelf.
    let names_shelf =
        |head: &Head| head.kind.is_some_and(|id| matches!(taxonomy.kind(id).title, Title::Work | Title::Name));
    let category = Some(head_of(Field::Category)).filter(|head| is_clear(head) || names_shelf(head));
    let title = head_of(Field::Title);
    let of_category = category.map(|head| Identity::of_head(head, Basis::Category));
    // In a wine merchant's, "Rosé" is no flower.
    let voted = votes.kind().map(|kind| Identity::of_kind(kind, Basis::Votes, taxonomy)).filter(|voted| {
        let (Some(own), Some(usual)) = (of_category.and_then(|one| one.kind(taxonomy)), voted.kind(taxonomy)) else {
            return true;
        };
        voted.restricted.is_some() && own.title == Title::Name && !are_akin(own, usual, taxonomy)
    });
    let of_neighbours = voted.or(of_category).or_else(|| wine_by_its_notes(passages, taxonomy));
    if let Some(own) = in_the_shops_words(&title, passages, taxonomy).filter(|_| category.is_none()) {
        return own;
    } else if is_clear(&title) {
        // A shop that mostly sells mugs may sell other things too.
        let is_telling = |other: &Identity| {
            other.basis == Basis::Category || !matches!(other.title(taxonomy), Some(Title::Plain | Title::Theme))
        };
        let overrules =
            |other: &Identity| other.kind(taxonomy).is_some_and(|kind| is_a_name(&title, kind, passages, taxonomy));
        if let Some(neighbours) = of_neighbours.filter(overrules).filter(is_telling) {
            return neighbours;
        }
        let category_kind = category.and_then(|head| head.kind);
        let is_in_title = |kind: KindId| {
            of_field(Field::Title).any(|title| head::nouns(title, taxonomy).iter().any(|(own, _)| *own == kind))
        };
        // Of a title's several nouns, the category's is the head.
        let is_confirmed = category_kind.is_some_and(is_in_title)
            && (!title.is_certain || ends_in_its_use(&title, category_kind, taxonomy));
        // A bare "camera" among the security cameras is one of them.
        let is_bare = !title.words.contains(' ') && title.restricted.is_none();
        let decides = |shelf: &Head| shelf.is_certain && (is_confirmed || (is_bare && shelf.narrows == title.kind));
        return match category.filter(decides).and_then(|shelf| shelf.kind) {
            Some(kind) => Identity { restricted: title.restricted, ..Identity::of_kind(kind, Basis::Title, taxonomy) },
            None => Identity {
                category_kind: category_kind.filter(|kind| title.kind != Some(*kind)),
                ..Identity::of_head(title, if title.is_certain { Basis::Title } else { Basis::UnsureTitle })
            },
        };
    }
    // A description names drinks that the thing only serves, so it restricts nothing by this road.
    let described = || Some(head_of(Field::Description)).filter(|head| is_clear(head) && head.restricted.is_none());
    let fallback = || match described() {
        Some(head) => Identity::of_head(head, Basis::Description),
        None if title.kind.is_some() => Identity::of_head(title, Basis::UnsureTitle),
        None => Identity::default(),
    };
    // "A board book" says more than the shelf "Books > Children" does.
    let is_childrens_shelf = of_field(Field::Category).flat_map(|category| &category.hits).any(|hit| {
        matches!(hit.meaning, Meaning::Evidence(subject, Strength::Sure | Strength::Likely) if subject == Trait::Children.into())
    });
    let refined = |shelved: Identity<'a>| {
        let own = is_childrens_shelf.then(described).flatten().map(|head| Identity::of_head(head, shelved.basis));
        let kinds = own.and_then(|own| own.kind(taxonomy)).zip(shelved.kind(taxonomy));
        let is_narrower =
            kinds.is_some_and(|(own, wider)| own.traits.has(Trait::Children) && are_akin(own, wider, taxonomy));
        own.filter(|_| is_narrower).unwrap_or(shelved)
    };
    // That its neighbours are mugs is a guess, which yields to a description that says what it is.
    let is_gainsaid = |voted: &Identity| {
        let own = || described().filter(|head| head.is_certain)?.kind.map(|id| taxonomy.kind(id));
        let is_guess =
            |kind: &&Kind| matches!(kind.title, Title::Plain | Title::Theme) && kind.restrictions().is_empty();
        let guess = voted.kind(taxonomy).filter(|_| voted.basis == Basis::Votes).filter(is_guess);
        guess.is_some_and(|guess| own().is_some_and(|own| !are_akin(own, guess, taxonomy)))
    };
    let identity = of_neighbours.filter(|voted| !is_gainsaid(voted)).map_or_else(fallback, refined);
    Identity { restricted: identity.restricted.or(title.restricted), ..identity }
}

/// Whether a title ends in what the thing is for, as "Chain Lock Bike" does among the locks: the category's kind is
/// then the humbler one.
fn ends_in_its_use(title: &Head, category: Option<KindId>, taxonomy: &Taxonomy) -> bool {
    title.kind.zip(category).is_some_and(|(named, shelved)| taxonomy.kind(shelved).gift < taxonomy.kind(named).gift)
}
