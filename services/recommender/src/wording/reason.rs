//! Why a gift was chosen. A reason says what it matched, and one particular that the ranking used.

use giftgenius_catalog::{Gift, Money, clip};
use giftgenius_learning::Key;
use giftgenius_taxonomy::{InterestId, Relationship, Tags, Taxonomy, Trait};
use rust_decimal::{Decimal, RoundingStrategy};

use super::Speaker;
use crate::Delivery;
use crate::ranking::{Ask, Pick, Plan};

/// From this fit on, a gift is said to suit the occasion.
const FITS_OCCASION: u8 = 14;
/// The price stands beside the reason anyway, so few reasons of a list speak of it.
const PRICE_DETAILS: usize = 2;
const CHILD_MONTHS: u16 = 14 * 12;

/// The most telling first.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    OtherAsk,
    BoughtTogether,
    StatedAges,
    Bestseller,
    Occasion,
    Evidence,
    Tact,
    NoShipping,
    UsualAge,
    Price,
}

impl Detail {
    const ALL: [Self; 10] = [
        Self::OtherAsk,
        Self::BoughtTogether,
        Self::StatedAges,
        Self::Bestseller,
        Self::Occasion,
        Self::Evidence,
        Self::Tact,
        Self::NoShipping,
        Self::UsualAge,
        Self::Price,
    ];
}

/// Whether a text has all these words already, in any form, as "for a board game fan" has "a board game".
fn repeats(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    let root = |word: &'_ str| clip(word, word.chars().count().saturating_sub(2).max(2)).to_lowercase();
    words.split_whitespace().filter(|word| word.chars().nth(2).is_some()).all(|word| text.contains(&root(word)))
}

/// Writes the reasons of one list, so that they do not read alike.
pub(crate) struct Reasons<'a> {
    plan: &'a Plan<'a>,
    speaker: &'a Speaker<'a>,
    taxonomy: &'a Taxonomy,
    nameless_leads: usize,
    uses: [usize; Detail::ALL.len()],
}

/// What one reason is about.
struct Subject<'a> {
    gift: &'a Gift,
    key: Key,
    tags: &'a Tags,
    /// The interest that the lead names.
    interest: Option<InterestId>,
    other_ask: Option<&'a Ask>,
    lead_names_occasion: bool,
    /// In the budget's currency, if there is a budget.
    price: Money,
}

impl<'a> Reasons<'a> {
    pub(crate) fn new(plan: &'a Plan, speaker: &'a Speaker) -> Self {
        Self { plan, speaker, taxonomy: plan.shop.snapshot.taxonomy(), nameless_leads: 0, uses: Default::default() }
    }

    /// `matched` is all that the gift matches.
    pub(crate) fn write(&mut self, gift: &Gift, tags: &Tags, pick: &Pick, matched: &[&Ask], price: Money) -> String {
        let ask = self.plan.wishes.asks().nth(pick.ask).map(|(ask, _)| ask);
        let interest = match ask {
            Some(Ask::Interest(id)) => Some(*id),
            Some(Ask::LikeSource) => self.plan.source.as_ref().and_then(|source| source.shared_interest(tags)),
            Some(Ask::Words(_) | Ask::Meaning(_)) | None => None,
        };
        let other_ask = matched.iter().copied().find(|other| Some(*other) != ask);
        let lead_names_occasion = ask.is_none() && self.fitting_occasion(tags).is_some();
        let subject = Subject { gift, key: pick.hit.key, tags, interest, other_ask, lead_names_occasion, price };
        let lead = match interest.map(|id| self.purpose(id)).filter(|_| pick.is_pinned) {
            Some(purpose) => self.speaker.say("lead-pinned", [("purpose", purpose.into())]),
            None => self.lead(&subject, ask),
        };
        let mut details = Detail::ALL;
        // Each use of a detail puts it behind the next two.
        details.sort_by_key(|detail| {
            *detail as usize + 2 * self.uses[*detail as usize] * usize::from(*detail != Detail::OtherAsk)
        });
        let Some((used, detail)) = details.into_iter().find_map(|one| Some((one, self.detail(one, &subject, &lead)?)))
        else {
            return self.speaker.sentence(&lead);
        };
        self.uses[used as usize] += 1;
        self.speaker.sentence(&self.speaker.say("reason", [("lead", lead.into()), ("detail", detail.into())]))
    }

    fn purpose(&self, interest: InterestId) -> &'a str {
        self.taxonomy.interest(interest).purpose.get(self.speaker.language)
    }

    fn fitting_occasion(&self, tags: &Tags) -> Option<&'a str> {
        let occasion = self.plan.occasion.filter(|id| tags.occasion_fit(*id) >= FITS_OCCASION)?;
        Some(self.taxonomy.occasion(occasion).purpose.get(self.speaker.language))
    }

    fn lead(&mut self, subject: &Subject, ask: Option<&Ask>) -> String {
        let (speaker, tags) = (self.speaker, subject.tags);
        let kind = tags.kind.filter(|_| tags.kind_is_certain).map(|id| self.taxonomy.kind(id));
        let purpose = subject.interest.map(|id| self.purpose(id));
        let kind = kind.filter(|kind| !kind.vague).map(|kind| kind.name.get(speaker.language));
        let kind =
            kind.filter(|kind| purpose.is_none_or(|purpose| !repeats(purpose, kind))).map(|kind| ("kind", kind.into()));
        let purpose = purpose.or_else(|| self.fitting_occasion(tags).filter(|_| subject.lead_names_occasion));
        let words = |words: &str| ("words", speaker.quoted([clip(words, 60)]).into());
        let is_sources_kind = self.plan.source.as_ref().is_some_and(|source| source.entry.tags.kind == tags.kind);
        match (ask, purpose, kind) {
            (_, Some(purpose), Some(kind)) => speaker.say("lead-kind-for", [kind, ("purpose", purpose.into())]),
            (_, Some(purpose), None) => {
                self.nameless_leads += 1;
                speaker.say("lead-for", [("turn", ((self.nameless_leads - 1) % 3).into()), ("purpose", purpose.into())])
            }
            (Some(Ask::Words(text)), _, Some(kind)) => speaker.say("lead-kind-words", [kind, words(text)]),
            (Some(Ask::Words(text)), _, None) => speaker.say("lead-words", [words(text)]),
            (Some(Ask::Meaning(text)), ..) => speaker.say("lead-meaning", [words(text)]),
            (Some(_), _, Some(kind)) if is_sources_kind => speaker.say("lead-same-kind", [kind]),
            (Some(_), ..) => speaker.say("lead-like", []),
            (None, _, Some(kind)) if tags.giftability >= 0.6 => speaker.say("lead-kind", [kind]),
            (None, ..) => speaker.say("lead-plain", []),
        }
    }

    fn detail(&self, detail: Detail, subject: &Subject, lead: &str) -> Option<String> {
        let (speaker, filters, audience) = (self.speaker, &self.plan.filters, &subject.tags.audience);
        let learnt = self.plan.shop.snapshot.learnt();
        let turn = |turns: usize| ("turn", (self.uses[detail as usize] % turns).into());
        let is_for_child = || self.plan.rules().age.range().filter(|age| age.min_months < CHILD_MONTHS);
        match detail {
            Detail::OtherAsk => match subject.other_ask? {
                Ask::Interest(id) => Some(speaker.say("detail-also", [("purpose", self.purpose(*id).into())])),
                Ask::Words(text) => {
                    Some(speaker.say("detail-also-words", [("words", speaker.quoted([clip(text, 60)]).into())]))
                }
                Ask::Meaning(_) | Ask::LikeSource => None,
            },
            Detail::BoughtTogether => {
                let mut companions = learnt.companions(self.plan.source.as_ref()?.key).iter();
                companions.any(|(key, _)| *key == subject.key).then(|| speaker.say("detail-bought-together", []))
            }
            Detail::Bestseller if learnt.is_bestseller(subject.key) && !self.plan.is_for_grief(self.plan.occasion) => {
                Some(speaker.say("detail-bestseller", []))
            }
            Detail::StatedAges if audience.age_source.is_stated() && is_for_child().is_some() => {
                let (from, to) = (audience.ages.min_months, audience.ages.max_months);
                let has_stated_end = audience.ages == audience.usual_ages && to < 19 * 12;
                match (has_stated_end, to < 36) {
                    (true, true) => Some(speaker.say("detail-months", [("from", from.into()), ("to", to.into())])),
                    (true, false) if from % 12 == 0 => {
                        Some(speaker.say("detail-ages", [("from", (from / 12).into()), ("to", (to / 12).into())]))
                    }
                    _ => (from > 0 && from % 12 == 0)
                        .then(|| speaker.say("detail-ages-from", [("from", (from / 12).into())])),
                }
            }
            Detail::Occasion if !subject.lead_names_occasion => Some(
                speaker.say("detail-occasion", [turn(2), ("purpose", self.fitting_occasion(subject.tags)?.into())]),
            ),
            Detail::Evidence => {
                let words = &subject.tags.affinity(subject.interest?)?.words;
                let telling = words.iter().map(String::as_str).filter(|words| !repeats(lead, words));
                let words = Some(speaker.quoted(telling.take(2))).filter(|words| !words.is_empty())?;
                Some(speaker.say("detail-evidence", [turn(3), ("words", words.into())]))
            }
            Detail::Tact => {
                let (one, message) = match filters.recipient.relationship? {
                    Relationship::Partner => (Trait::Romantic, "detail-romantic"),
                    Relationship::Colleague => (Trait::Office, "detail-office"),
                    Relationship::Parent | Relationship::Grandparent => (Trait::Sentimental, "detail-sentimental"),
                    _ => return None,
                };
                audience.traits.has(one).then(|| speaker.say(message, []))
            }
            Detail::NoShipping if !subject.gift.fulfilment.ships() => {
                let matters = filters.delivery == Delivery::Digital || filters.arrive_within_days.is_some();
                matters.then(|| speaker.say("detail-no-shipping", []))
            }
            Detail::UsualAge if audience.traits.has(Trait::Children) => is_for_child()
                .filter(|age| age.overlaps(audience.usual_ages))
                .map(|_| speaker.say("detail-usual-age", [])),
            Detail::Price if self.plan.is_for_grief(self.plan.occasion) => None,
            Detail::Price if self.uses[detail as usize] < PRICE_DETAILS || self.plan.cheaper => {
                self.price_detail(subject.price)
            }
            _ => None,
        }
    }

    fn price_detail(&self, price: Money) -> Option<String> {
        let amount = |amount: Decimal| {
            let money = Money { amount, ..price }.rounded(RoundingStrategy::ToZero);
            (money.amount > Decimal::ZERO).then(|| [("amount", self.speaker.money(money).into())])
        };
        let source = self.plan.source.as_ref().map(|source| source.lowest_price);
        match (source.filter(|source| source.currency == price.currency), self.plan.budget) {
            (Some(source), _) if self.plan.cheaper => {
                Some(self.speaker.say("detail-cheaper", amount(source.amount - price.amount)?))
            }
            (Some(source), None) if (source.amount - price.amount).abs() * Decimal::from(4) <= source.amount => {
                Some(self.speaker.say("detail-same-price", []))
            }
            // Against a budget that is no real limit, the difference says nothing.
            (_, Some(budget)) if price.amount * Decimal::from(20) >= budget.max => {
                Some(self.speaker.say("detail-under-budget", amount(budget.max - price.amount)?))
            }
            _ => None,
        }
    }
}
