//! One product: its tags, where each comes from, and the form that corrects them.

use giftgenius_catalog::{Gender, web_link};
use giftgenius_index::Entry;
use giftgenius_recommender::{Explanation, Recommender};
use giftgenius_taxonomy::{Clue, Field, Source, Trait, Traits};
use http::StatusCode;
use maud::{Markup, html};

use super::history::described;
use crate::fields::link;
use crate::parts::{fix_button, name_of, picture, price_of, spaced, states};
use crate::patch::{self, AUTOMATIC};
use crate::visit::{Problem, Result, Visit};

fn source_name(source: Source) -> &'static str {
    match source {
        Source::Feed => "The feed",
        Source::Words => "Its words",
        Source::Reading => "A language model",
        Source::WordsAndReading => "Its words and a language model",
        Source::Pin => "The shop's taxonomy file",
        Source::Correction => "A correction",
    }
}

pub(crate) fn evidence(clue: &Clue) -> String {
    match clue.field {
        Field::Shop => "Products beside it in the shop suit it".to_owned(),
        Field::Model => "A sentence model finds it close".to_owned(),
        Field::Kind => "Things of its kind suit it".to_owned(),
        _ if clue.words.is_empty() => spaced(&clue.feature),
        field => {
            format!("“{}” in its {}", clue.words, format!("{field:?}").to_lowercase().replace("elsewhere", "listing"))
        }
    }
}

/// The strongest sign of a tag.
pub(crate) fn best_clue<'a>(about: &'a Explanation, tag: &str) -> Option<&'a Clue> {
    let own = about.workings.clues.iter().filter(|clue| clue.subject == tag && clue.weight > 0.0);
    own.max_by(|one, other| one.weight.total_cmp(&other.weight))
}

fn tags(shop: Recommender, Entry { gift, tags }: &Entry, about: &Explanation, back: &str) -> Markup {
    let fix = |field: &str, value: &str, label: &str| fix_button(shop, &gift.id, (field, value), back, label);
    let row = |(tag, source): &(String, Source)| {
        let automatic = |field| (*source == Source::Correction).then(|| fix(field, AUTOMATIC, "Automatic"));
        let (label, value, button) = match tag.split_once(' ').unwrap_or((tag, "")) {
            ("interest", id) => ("Interest", name_of(shop, id), Some(fix("unsuits", id, "Remove"))),
            ("kind", id) => ("What it is", spaced(id), automatic("kind")),
            ("ages", _) => ("Ages", tags.audience.ages.to_string(), automatic("ages")),
            ("gender", _) => (
                "Meant for",
                if tags.audience.gender == Some(Gender::Female) { "women and girls" } else { "men and boys" }
                    .to_owned(),
                automatic("gender"),
            ),
            ("trait", id) if Trait::of_id(id).is_some_and(|one| Traits::RESTRICTED.has(one)) => {
                ("Restriction", spaced(id), Some(fix("lift", id, "Lift")))
            }
            _ => return html! {},
        };
        html! {
            tr {
                th scope="row" { span.hint { (label) } br; (value) }
                td { (source_name(*source)) @if let Some(clue) = best_clue(about, tag).filter(|_| *source != Source::Correction) { br; span.hint { (evidence(clue)) } } }
                td { @if let Some(button) = button { (button) } }
            }
        }
    };
    html! {
        table {
            thead { tr { th scope="col" { "Tag" } th scope="col" { "Source" } th scope="col" { "Change" } } }
            tbody { @for tag in &about.workings.sources { (row(tag)) } }
        }
        @if !about.occasions.is_empty() {
            p.hint { "Occasions: " (about.occasions.iter().map(|(id, _)| name_of(shop, id)).collect::<Vec<_>>().join(", ")) }
        }
    }
}

fn content(visit: &Visit, shop: Recommender) -> Result {
    let at = shop.snapshot.locate(visit.fields.text("id"));
    let entry = shop
        .snapshot
        .entry(at.ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "the catalog has no such product now"))?)?;
    let (gift, back) = (&entry.gift, visit.here());
    let (about, description) = (shop.explain(&gift.id.0, None)?, gift.description(shop.settings.language));
    let content = html! {
        section.card.row.large {
            (picture(gift.images.first()))
            div {
                p { (price_of(shop, gift)) " " (states(shop, gift)) }
                p.hint { ([Some(&gift.id.0), gift.brand.as_ref(), gift.category.as_ref()].into_iter().flatten().cloned().collect::<Vec<_>>().join(" · ")) }
                @if !description.is_empty() { details { summary { "Description" } p.lines { (description) } } }
                p.links {
                    @if let Some(url) = gift.url.as_deref().and_then(web_link) { a href=(url) rel="noreferrer" { "In the shop" } }
                    a href=(link("/history", "gift", &gift.id)) { "Its history" }
                    a href=(link("/campaign", "gift", &gift.id)) { "Start a campaign" }
                }
            }
        }
        div.grid.wide {
            section.card { h2 { "Tags" } (tags(shop, &entry, &about, &back)) }
            form.card.stack method="post" action="/correct" {
                h2 { "Correct it" }
                @if let Some(correction) = shop.snapshot.correction(&gift.id) { p { "Corrected so far: " (described(correction)) } }
                input type="hidden" name="gift" value=(gift.id);
                (patch::controls(shop, &back))
                p { button.primary { "Save" } }
            }
        }
    };
    Ok(visit.page(&about.title, &content))
}

pub(crate) async fn show(visit: Visit) -> Result {
    visit.console.with_shop(|shop| content(&visit, shop))
}
