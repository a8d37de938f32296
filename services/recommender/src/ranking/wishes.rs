//! Turns the values of `segments`, `require` and `avoid` into matchers.

use giftgenius_catalog::{AgeRange, Language};
use giftgenius_index::{Matcher, Snapshot};
use giftgenius_taxonomy::{InterestId, KindId, Purpose, Tags, Trait, Wish, Words};

use super::meaning;
use super::rules::Asked;
use crate::{Recipient, Result, unreadable};

/// What a title or category that has a kind's words counts, where the product is another kind of thing.
const NAMED_BUT_OTHER_KIND: f32 = 0.75;

/// Each costs a pass over the catalog.
const MAX_MEANINGS: usize = 4;

/// One thing that gifts are sought for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ask {
    Interest(InterestId),
    Words(String),
    /// The same, as a sentence model understands them.
    Meaning(String),
    /// Stands in for the first interest, which has too few gifts.
    Related(InterestId, InterestId),
    LikeSource,
}

/// A request's words, understood.
#[derive(Clone, Default)]
pub(crate) struct Wishes {
    pub(crate) asks: Vec<(Ask, Matcher)>,
    pub(crate) require: Vec<Matcher>,
    pub(crate) avoid: Vec<Matcher>,
    /// Canonical ids, or the values themselves.
    pub(crate) used: Vec<String>,
    pub(crate) required: Vec<String>,
    pub(crate) avoided: Vec<String>,
    pub(crate) ignored: Vec<String>,
    pub(crate) life_stages: Vec<String>,
    pub(crate) ages: Option<AgeRange>,
    /// Kept apart, so that a relaxation can drop either.
    pub(crate) by_segments: Wanted,
    pub(crate) by_require: Wanted,
}

/// What a field of the request names, as far as the rules care.
#[derive(Clone, Default)]
pub(crate) struct Wanted {
    pub(crate) restricted: Asked,
    pub(crate) interests: Vec<InterestId>,
}

impl Wishes {
    /// The recipient's own age, or else that of a life stage among the wishes.
    pub(crate) fn given_ages(&self, recipient: Recipient) -> Option<AgeRange> {
        recipient.age.map(|years| AgeRange::years(years, years)).or(self.ages)
    }

    fn seeks(&self, matcher: &Matcher) -> bool {
        self.asks.iter().any(|(_, held)| held == matcher)
    }

    /// As if only life stages had been sent in `segments`.
    pub(crate) fn drop_segments(&mut self) {
        self.asks.clear();
        self.ignored.clear();
        self.by_segments = Wanted::default();
    }

    pub(crate) fn drop_require(&mut self) {
        self.require.clear();
        self.by_require = Wanted::default();
    }
}

fn add_once(list: &mut Vec<String>, value: &str) {
    if !list.iter().any(|held| held == value) {
        list.push(value.to_owned());
    }
}

pub(crate) fn text_matcher(words: &Words, least_strength: u8) -> Matcher {
    let any_stem =
        |stems: &Vec<Box<str>>| stems.iter().map(|stem| Matcher::Word(stem.clone(), least_strength)).collect();
    Matcher::All(words.stems.iter().map(any_stem).map(Matcher::Any).collect())
}

pub(crate) struct WishReader<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) language: Language,
    pub(crate) wishes: Wishes,
    /// By the field being read.
    pub(crate) wanted: Wanted,
}

impl WishReader<'_> {
    fn want_interest(&mut self, id: InterestId) {
        self.wanted.interests.push(id);
        self.wanted.restricted.add_interest(id, self.snapshot.taxonomy());
    }

    fn want_kind(&mut self, kind: Option<KindId>) {
        kind.into_iter().for_each(|kind| self.wanted.restricted.add_kind(kind, self.snapshot.taxonomy()));
    }

    /// With several stages, the youngest sets the rules.
    fn want_ages(&mut self, ages: AgeRange) -> String {
        let stage = self.snapshot.taxonomy().stages().iter().find(|stage| stage.ages == ages);
        let id = stage.map(|stage| stage.id.clone()).unwrap_or_default();
        add_once(&mut self.wishes.life_stages, &id);
        self.wishes.ages = self.wishes.ages.into_iter().chain([ages]).min_by_key(|ages| ages.max_months);
        id
    }

    fn seek_interests(&mut self, ids: Vec<InterestId>) {
        for id in ids {
            self.want_interest(id);
            self.add_ask(Ask::Interest(id), Matcher::Interest(id), &self.snapshot.taxonomy().interest(id).id.clone());
        }
    }

    fn add_ask(&mut self, ask: Ask, matcher: Matcher, name: &str) {
        if !self.wishes.seeks(&matcher) {
            self.wishes.asks.push((ask, matcher));
            add_once(&mut self.wishes.used, name);
        }
    }

    /// Whether a model finds any product close to the words.
    fn seek_meaning(&mut self, value: &str) -> Result<bool> {
        let is_meaning = |(ask, _): &&(Ask, Matcher)| matches!(ask, Ask::Meaning(_));
        let has_room = self.wishes.asks.iter().filter(is_meaning).count() < MAX_MEANINGS;
        let Some(matcher) = has_room.then(|| meaning::matcher(self.snapshot, value)).flatten() else {
            return Ok(false);
        };
        let is_found = self.snapshot.knows(&matcher).map_err(unreadable)?;
        if is_found {
            self.add_ask(Ask::Meaning(value.to_owned()), matcher, value);
        }
        Ok(is_found)
    }

    pub(crate) fn seek(&mut self, value: &str) -> Result<()> {
        match self.snapshot.taxonomy().wish(value, Purpose::Seek, self.language) {
            Wish::Interests(ids) => self.seek_interests(ids),
            Wish::Ages(ages) => {
                let stage = self.want_ages(ages);
                add_once(&mut self.wishes.used, &stage);
            }
            Wish::Words(words) => {
                let matcher = match words.kind {
                    Some(kind) => {
                        Matcher::Any(vec![Matcher::Kind(kind), text_matcher(&words, 0).scaled(NAMED_BUT_OTHER_KIND)])
                    }
                    None => text_matcher(&words, 0),
                };
                if self.snapshot.knows(&matcher).map_err(unreadable)? {
                    self.want_kind(words.kind);
                    self.add_ask(Ask::Words(value.to_owned()), matcher, value);
                    // Where several words stand together in a text, it may be by chance.
                    if words.kind.is_none() && words.stems.len() > 1 {
                        self.seek_meaning(value)?;
                    }
                } else if words.fallback.is_empty() {
                    if words.kind.is_some() || !self.seek_meaning(value)? {
                        add_once(&mut self.wishes.ignored, value);
                    }
                } else {
                    self.seek_interests(words.fallback);
                }
            }
            Wish::Nothing => add_once(&mut self.wishes.ignored, value),
        }
        Ok(())
    }

    /// A small child who loves cars wants toy ones, if the shop has any.
    pub(crate) fn fit_to_age(&mut self, ages: AgeRange) -> Result<()> {
        for (mut ask, mut matcher) in std::mem::take(&mut self.wishes.asks) {
            if let Ask::Interest(asked) = ask
                && let Some(id) = self.snapshot.taxonomy().childs_interest(asked, ages)
                && self.snapshot.knows(&Matcher::Interest(id)).map_err(unreadable)?
            {
                (ask, matcher) = (Ask::Interest(id), Matcher::Interest(id));
            }
            if !self.wishes.seeks(&matcher) {
                self.wishes.asks.push((ask, matcher));
            }
        }
        Ok(())
    }

    /// Words that the catalog lacks give way to the interests that they probably mean.
    fn narrow(&self, value: &str) -> Result<(Wish, Option<Matcher>)> {
        let wish = self.snapshot.taxonomy().wish(value, Purpose::Narrow, self.language);
        let Wish::Words(words) = &wish else { return Ok((wish, None)) };
        let matcher = match words.kind {
            // A description that mentions a grinder does not make the beans one.
            Some(kind) => Matcher::Any(vec![Matcher::Kind(kind), text_matcher(words, Tags::WORD_IN_LABEL)]),
            None => text_matcher(words, 0),
        };
        if words.fallback.is_empty() || self.snapshot.knows(&matcher).map_err(unreadable)? {
            return Ok((wish, Some(matcher)));
        }
        Ok((Wish::Interests(words.fallback.clone()), None))
    }

    pub(crate) fn require(&mut self, value: &str) -> Result<()> {
        match self.narrow(value)? {
            (Wish::Interests(ids), _) => ids.into_iter().for_each(|id| {
                self.want_interest(id);
                self.wishes.require.push(Matcher::Interest(id));
                add_once(&mut self.wishes.required, &self.snapshot.taxonomy().interest(id).id);
            }),
            (Wish::Ages(ages), _) => {
                let stage = self.want_ages(ages);
                add_once(&mut self.wishes.required, &stage);
            }
            (Wish::Words(words), matcher) => {
                self.want_kind(words.kind);
                self.wishes.require.extend(matcher);
                add_once(&mut self.wishes.required, value);
            }
            (Wish::Nothing, _) => {}
        }
        Ok(())
    }

    pub(crate) fn avoid(&mut self, value: &str) -> Result<()> {
        let restricted = |name: &str| {
            let one = Trait::of_id(name).or_else(|| Trait::of_id(name.strip_suffix('s')?))?;
            Some(Matcher::Trait(one)).filter(|_| giftgenius_taxonomy::Traits::RESTRICTED.has(one))
        };
        self.wishes.avoid.extend(restricted(&value.to_lowercase()));
        match self.narrow(value)? {
            (Wish::Interests(ids), _) => ids.into_iter().for_each(|id| {
                let name = &self.snapshot.taxonomy().interest(id).id;
                self.wishes.avoid.extend(restricted(name).into_iter().chain([Matcher::Interest(id)]));
                add_once(&mut self.wishes.avoided, name);
            }),
            (Wish::Ages(ages), _) => {
                self.wishes.avoid.push(Matcher::Trait(if ages.max_months < 36 {
                    Trait::Baby
                } else {
                    Trait::Children
                }));
                add_once(&mut self.wishes.avoided, value);
            }
            (Wish::Words(_), matcher) => {
                self.wishes.avoid.extend(matcher);
                add_once(&mut self.wishes.avoided, value);
            }
            (Wish::Nothing, _) => {}
        }
        Ok(())
    }
}
