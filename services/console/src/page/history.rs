//! Every edit, and the way to undo it.

use giftgenius_catalog::Correction;
use giftgenius_proto::v1;
use giftgenius_recommender::Recommender;
use giftgenius_server::staff;
use maud::{Markup, html};

use super::campaigns::summary;
use crate::parts::{grouped, named_product, post_button, spaced, wire_moment};
use crate::table::cells::{NAMES, cells};
use crate::visit::{Result, Visit};

const PAGE_SIZE: usize = 50;

pub(crate) fn described(correction: &Correction) -> String {
    let given = NAMES.into_iter().zip(cells(correction)).filter(|(_, cell)| !cell.is_empty());
    given.map(|(name, cell)| format!("{name}: {}", spaced(&cell))).collect::<Vec<_>>().join("; ")
}

fn differences(change: &v1::GiftChange) -> Markup {
    let read = |wire: &Option<v1::Correction>| {
        cells(&wire.clone().and_then(|own| staff::correction(own).ok()).unwrap_or_default())
    };
    let shown = |cell: &String| if cell.is_empty() { "not set".to_owned() } else { spaced(cell) };
    let (before, after) = (read(&change.before), read(&change.after));
    html! {
        @for ((name, before), after) in NAMES.iter().zip(&before).zip(&after).filter(|((_, before), after)| before != after) {
            br; span.hint { (name) ": " (shown(before)) " → " } (shown(after))
        }
    }
}

fn row(shop: Recommender, edit: &v1::Edit, is_whole: bool, back: &str) -> Markup {
    html! {
        li.row {
            div {
                p { strong { "Edit " (edit.number) } " " span.hint { (wire_moment(shop, edit.time)) } " " (edit.note) }
                @for change in &edit.gifts { p { (named_product(shop, &change.gift_id)) (differences(change)) } }
                @if edit.gift_count > edit.gifts.len() as u64 {
                    p.hint { "And " (grouped(edit.gift_count - edit.gifts.len() as u64)) " more products" @if !is_whole { ", which Undo also puts back" } "." }
                }
                @for change in &edit.campaigns {
                    @if let Some(campaign) = change.after.clone().or(change.before.clone()).and_then(|own| staff::campaign(own).ok()) {
                        p {
                            @if change.after.is_none() { "Removed" } @else if change.before.is_none() { "Began" } @else { "Changed" }
                            " the campaign “" (campaign.name) "”" br; span.hint { (summary(shop, &campaign)) }
                        }
                    }
                }
            }
            (post_button("/undo", &[("number", &edit.number.to_string()), ("back", back)], "Undo"))
        }
    }
}

pub(crate) async fn show(visit: Visit) -> Result {
    let request = v1::ListEditsRequest {
        before: visit.fields.number("before")?.unwrap_or(0),
        gift_id: visit.fields.text("gift").to_owned(),
    };
    let edits = visit.console.connection.corrections().list_edits(request).await?.into_inner().edits;
    let content = visit.console.with_shop(|shop| html! {
        @if edits.is_empty() { p.notice { "No corrections or campaigns yet." } }
        ol.rows { @for edit in &edits { (row(shop, edit, !visit.fields.has("gift"), &visit.here())) } }
        @if let Some(last) = edits.get(PAGE_SIZE - 1) { p.links { a href=(visit.lasting().with("before", last.number).link("/history")) { "Older edits" } } }
    });
    Ok(visit.page("History", &content))
}

pub(crate) async fn undo(visit: Visit) -> Result {
    let before = visit.console.service.index.snapshot().corrections().revision;
    let request = v1::UndoEditRequest { number: visit.fields.number("number")?.unwrap_or(0) };
    Ok(visit.after_edit(before, visit.console.connection.corrections().undo_edit(request).await?.into_inner().revision))
}
