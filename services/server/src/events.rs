//! Turns answers and orders into the events that are recorded of them.

use giftgenius_events::{AnswerId, Answered, Asked, Event, Ordered, Shown, keepable_words};
use giftgenius_orders::{Order, Status};
use giftgenius_recommender::{Answer, Budget, Recommender, round_numbers};
use jiff::Timestamp;

use crate::Service;

fn answered(answer: &Answer, budget: Option<Budget>, source: Option<&str>, shop: Recommender) -> Answered {
    let (taxonomy, rates, recipient) = (shop.snapshot.taxonomy(), shop.snapshot.rates(), answer.filters.recipient);
    let id_of = |id| taxonomy.interest(id).id.clone();
    let top = budget.and_then(|budget| rates.convert(budget.max(), rates.catalog()));
    let wishes = answer.segments_used.iter().filter(|wish| !answer.life_stages.contains(wish));
    let (interests, words): (Vec<&String>, Vec<_>) = wishes.partition(|wish| taxonomy.interest_by_id(wish).is_some());
    let is_unmet = |words: &&&String| answer.items.iter().all(|item| !item.matched_segments.contains(words));
    let unmet_words = words.iter().filter(is_unmet).copied().chain(&answer.segments_ignored);
    Answered {
        shown: answer
            .items
            .iter()
            .map(|item| Shown(item.id.0.clone(), item.interest.map(id_of).unwrap_or_default()))
            .collect(),
        unmet: answer.unmet.iter().copied().map(id_of).collect(),
        unmet_words: unmet_words.filter_map(|wish| keepable_words(wish)).collect(),
        asked: Asked {
            interests: interests.into_iter().cloned().collect(),
            words: words.iter().filter_map(|wish| keepable_words(wish)).collect(),
            similar_to: source.map(str::to_owned),
            occasion: answer.occasion.clone(),
            age: recipient.age,
            life_stage: match recipient.age {
                Some(age) => taxonomy.stage_at(age).map(|stage| stage.id.clone()),
                None => {
                    taxonomy.stages().iter().map(|stage| &stage.id).find(|id| answer.life_stages.contains(id)).cloned()
                }
            },
            relationship: recipient.relationship.map(|relationship| relationship.id().to_owned()),
            budget_up_to: top.and_then(|top| round_numbers().find(|round| top.amount <= (*round).into())),
        },
    }
}

impl Service {
    /// `source` is the gift that others were to be like.
    pub(crate) fn record_answer(
        &self,
        answer: &Answer,
        budget: Option<Budget>,
        source: Option<&str>,
        shop: Recommender,
    ) -> Option<AnswerId> {
        let (recorder, now) = (self.recorder.as_ref()?, Timestamp::now());
        let id = AnswerId::at(now);
        recorder.record(now, Event::Answer(id.clone(), answered(answer, budget, source, shop)));
        Some(id)
    }

    pub fn record_order(&self, order: &Order, answer_id: &str) {
        let (Some(recorder), snapshot) = (&self.recorder, self.index.snapshot()) else { return };
        let ordered = Ordered {
            id: order.id.clone(),
            answer: AnswerId::parse(answer_id),
            gift_ids: order.lines.iter().map(|line| line.gift_id.0.clone()).collect(),
            total: snapshot.rates().convert(order.total, snapshot.rates().catalog()).unwrap_or(order.total),
            is_paid: (order.status != Status::AwaitingPayment).then_some(order.status == Status::Paid),
        };
        recorder.record(order.created_at, Event::Order(ordered));
    }
}
