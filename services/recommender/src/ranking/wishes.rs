//! A request's `segments`, `require` and `avoid`, understood.

use giftgenius_catalog::AgeRange;
use giftgenius_index::Matcher;
use giftgenius_taxonomy::{InterestId, KindId, Purpose};

use crate::Recipient;

/// What a wish is for, as a reason speaks of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ask {
    Interest(InterestId),
    Words(String),
    /// The same, as a sentence model understands them.
    Meaning(String),
    LikeSource,
}

impl Ask {
    pub(crate) fn interest(&self) -> Option<InterestId> {
        if let Self::Interest(id) = self { Some(*id) } else { None }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum Sense {
    /// `kind` is the kind of thing that it names.
    Matches {
        ask: Ask,
        matcher: Matcher,
        kind: Option<KindId>,
    },
    Stage(AgeRange),
    /// This shop has nothing of the sort. A proper name still belongs to an interest.
    Unknown {
        within: Option<InterestId>,
    },
}

#[derive(Clone)]
pub(crate) struct Understood {
    pub(crate) purpose: Purpose,
    /// A canonical id, or the value itself.
    pub(crate) name: String,
    pub(crate) sense: Sense,
}

#[derive(Clone, Default)]
pub(crate) struct Wishes(pub(crate) Vec<Understood>);

impl Wishes {
    pub(crate) fn add(&mut self, purpose: Purpose, name: &str, sense: Sense) {
        let is_same = |held: &Understood| match (&held.sense, &sense) {
            (Sense::Matches { matcher, .. }, Sense::Matches { matcher: other, .. }) => matcher == other,
            (one, other) => one == other && held.name == name,
        };
        if !self.0.iter().any(|held| held.purpose == purpose && is_same(held)) {
            self.0.push(Understood { purpose, name: name.to_owned(), sense });
        }
    }

    fn matching(&self, purpose: Purpose) -> impl Iterator<Item = (&Ask, &Matcher)> {
        self.0.iter().filter(move |wish| wish.purpose == purpose).filter_map(|wish| match &wish.sense {
            Sense::Matches { ask, matcher, .. } => Some((ask, matcher)),
            _ => None,
        })
    }

    /// What gifts are sought for. Each gets a list of hits, in this order.
    pub(crate) fn asks(&self) -> impl Iterator<Item = (&Ask, &Matcher)> {
        self.matching(Purpose::Seek)
    }

    pub(crate) fn has(&self, purpose: Purpose) -> bool {
        self.matching(purpose).next().is_some()
    }

    pub(crate) fn matchers(&self, purpose: Purpose) -> Vec<Matcher> {
        self.matching(purpose).map(|(_, matcher)| matcher.clone()).collect()
    }

    /// All that is sought or required.
    pub(crate) fn wanted(&self) -> impl Iterator<Item = &Sense> {
        self.0.iter().filter(|wish| wish.purpose != Purpose::Avoid).map(|wish| &wish.sense)
    }

    fn names(&self, keeps: impl Fn(&Understood) -> bool) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for wish in self.0.iter().filter(|wish| keeps(wish)) {
            if !names.contains(&wish.name) {
                names.push(wish.name.clone());
            }
        }
        names
    }

    pub(crate) fn used(&self, purpose: Purpose) -> Vec<String> {
        self.names(|wish| wish.purpose == purpose && !matches!(wish.sense, Sense::Unknown { .. }))
    }

    pub(crate) fn ignored(&self) -> Vec<String> {
        self.names(|wish| matches!(wish.sense, Sense::Unknown { .. }))
    }

    pub(crate) fn life_stages(&self) -> Vec<String> {
        self.names(|wish| matches!(wish.sense, Sense::Stage(_)))
    }

    /// Segments were given, and none of them means anything.
    pub(crate) fn is_unanswerable(&self) -> bool {
        !self.has(Purpose::Seek) && self.0.iter().any(|wish| matches!(wish.sense, Sense::Unknown { .. }))
    }

    /// The recipient's own age, or else that of the youngest life stage among the wishes.
    pub(crate) fn given_ages(&self, recipient: Recipient) -> Option<AgeRange> {
        let stages = self.wanted().filter_map(|sense| if let Sense::Stage(ages) = sense { Some(*ages) } else { None });
        recipient.age.map(|years| AgeRange::years(years, years)).or(stages.min_by_key(|ages| ages.max_months))
    }

    /// As if only life stages had been sent in that field.
    pub(crate) fn drop(&mut self, purpose: Purpose) {
        self.0.retain(|wish| wish.purpose != purpose || matches!(wish.sense, Sense::Stage(_)));
    }
}
