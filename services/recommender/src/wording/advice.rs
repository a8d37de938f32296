//! The useful next step after a list.

use giftgenius_catalog::{Money, clip};
use giftgenius_taxonomy::Purpose;

use super::Speaker;
use crate::Answer;
use crate::ranking::Plan;

/// So that a long request cannot make a long answer.
const NAMED: usize = 3;

pub(crate) fn advice(plan: &Plan, answer: &Answer, speaker: &Speaker) -> String {
    let mut sentences = Vec::new();
    if !answer.segments_ignored.is_empty() {
        let words = speaker.quoted(answer.segments_ignored.iter().take(NAMED).map(|words| clip(words, 40)));
        sentences.push(speaker.say("advice-ignored", [("words", words.into())]));
    }
    if !answer.unmet.is_empty() && !answer.items.is_empty() {
        let taxonomy = plan.shop.snapshot.taxonomy();
        let names = answer.unmet.iter().take(NAMED).map(|id| taxonomy.interest(*id).name.get(speaker.language));
        sentences.push(speaker.say("advice-uncovered", [("interests", speaker.quoted(names).into())]));
    }
    sentences.push(if answer.items.is_empty() {
        way_out(plan, answer, speaker)
    } else {
        next_step(plan, answer, speaker)
    });
    sentences.join(" ")
}

fn way_out(plan: &Plan, answer: &Answer, speaker: &Speaker) -> String {
    let Some(first) = answer.relaxations.first() else { return speaker.say("advice-nothing", []) };
    let amount = || {
        let money = first.value.zip(plan.budget).map(|(amount, budget)| Money::new(amount, budget.currency));
        [("amount", money.map(|money| speaker.money(money)).unwrap_or_default().into())]
    };
    match first.field {
        "budget.max" => speaker.say("advice-raise-budget", amount()),
        "budget.min" => speaker.say("advice-lower-budget", amount()),
        "segments" | "related" => {
            let related = answer.relaxations.iter().filter_map(|one| Some(one.segment.as_ref()?.1.as_str()));
            match speaker.quoted(related) {
                names if names.is_empty() => speaker.say("advice-other-interest", []),
                names => speaker.say("advice-related", [("interests", names.into())]),
            }
        }
        _ => speaker.say("advice-fewer-conditions", []),
    }
}

fn next_step(plan: &Plan, answer: &Answer, speaker: &Speaker) -> String {
    if answer.items.len() < plan.limit || answer.total_candidates <= answer.items.len() as u64 {
        return speaker.say("advice-all", []);
    } else if !plan.wishes.has(Purpose::Seek) {
        return speaker.say("advice-interests", []);
    }
    let count = ("count", answer.total_candidates.into());
    let total = ("total", speaker.number(answer.total_candidates.into()).into());
    match answer.categories.first() {
        Some(name) => {
            speaker.say("advice-narrow", [count, total, ("category", speaker.quoted([name.as_str()]).into())])
        }
        None => speaker.say("advice-more", [count, total]),
    }
}
