//! One campaign's form, with a preview of the answer that it would change.

use giftgenius_catalog::Campaign;
use giftgenius_proto::v1;
use giftgenius_recommender::{Recommender, Sought};
use giftgenius_server::recommend_request;
use giftgenius_server::staff::{self, wire_campaign};
use jiff::ToSpan;
use maud::{Markup, html};

use super::try_it::wire_request;
use crate::fields::Fields;
use crate::layout::sentence;
use crate::parts::{self, choices, named_product, select};
use crate::visit::{Result, Visit};

const SUGGESTED: usize = 10;
const USUAL_DAYS: i64 = 13;

fn of_form(fields: &Fields) -> Result<v1::Campaign> {
    let text = |name| fields.text(name).to_owned();
    Ok(v1::Campaign {
        name: text("name"),
        gift_ids: fields.all("gift").map(str::to_owned).collect(),
        segment: text("segment"),
        occasion: text("occasion"),
        boost: fields.number("factor")?,
        first_day: text("first_day"),
        last_day: text("last_day"),
    })
}

/// The form as it was sent, or else the stored campaign, or else a new one.
fn draft(fields: &Fields, id: u64, shop: Recommender) -> Result<v1::Campaign> {
    let (sent, today) = (of_form(fields)?, shop.settings.today());
    Ok(match shop.snapshot.corrections().campaigns.get(&id) {
        _ if fields.has("sent") => sent,
        Some(stored) => wire_campaign(stored),
        None => v1::Campaign {
            first_day: today.to_string(),
            last_day: today.saturating_add(USUAL_DAYS.days()).to_string(),
            ..sent
        },
    })
}

fn preview(fields: &Fields, id: u64, draft: &v1::Campaign, shop: Recommender) -> Result<Markup> {
    let today = shop.settings.today();
    let running =
        Campaign { name: "Preview".into(), first_day: today, last_day: today, ..staff::campaign(draft.clone())? };
    let campaign = shop.checked_campaign(running)?;
    let (segments, occasion) = (Vec::from_iter(campaign.interest.clone()), draft.occasion.clone());
    let request =
        recommend_request(v1::RecommendGiftsRequest { segments, occasion, ..wire_request(fields, shop)? }, shop)?;
    let id = if id == 0 { u64::MAX } else { id };
    let (without, with) =
        (shop.snapshot.with_campaign(id, None), shop.snapshot.with_campaign(id, Some(campaign.clone())));
    let (without, with) = (Recommender { snapshot: &without, ..shop }, Recommender { snapshot: &with, ..shop });
    let answers = [("Without it", without.recommend(&request)?), ("With it", with.recommend(&request)?)];
    let left_out = campaign.gift_ids.iter().filter(|id| answers[1].1.items.iter().all(|item| item.id != **id));
    let left_out = left_out.filter(|id| shop.snapshot.locate(&id.0).is_some());
    let left_out =
        left_out.map(|id| Ok((id, with.explain(&id.0, Some(&request))?.request))).collect::<Result<Vec<_>>>()?;
    Ok(html! {
        @for (id, why) in left_out {
            p.notice {
                span {
                    (named_product(shop, &id.0)) " is not shown. "
                    @if let Some(why) = why { (sentence(why.obstacles.first().unwrap_or(&why.verdict))) }
                }
            }
        }
        div.grid.wide {
            @for (title, answer) in &answers {
                section {
                    h2 { (title) }
                    @if answer.items.is_empty() { p { "Nothing found." } }
                    ol.rows {
                        @for item in &answer.items {
                            (parts::item(item, &html! { @if campaign.gift_ids.contains(&item.id) { span.badge.good { "In the campaign" } } }))
                        }
                    }
                }
            }
        }
    })
}

fn content(visit: &Visit, shop: Recommender) -> Result<Markup> {
    let (fields, id) = (&visit.fields, visit.fields.number("id")?.unwrap_or(0));
    let (draft, revision) =
        (draft(fields, id, shop)?, fields.number("revision")?.unwrap_or(shop.snapshot.corrections().revision));
    let found = shop.browse(
        &Sought { text: fields.text("q").to_owned(), ..Sought::default() },
        if fields.has("q") { SUGGESTED } else { 0 },
    )?;
    let found = found.into_iter().map(|at| Ok(shop.snapshot.gift(at)?.id.0)).collect::<Result<Vec<_>>>()?;
    let factor = draft.boost.map(|factor| factor.to_string()).unwrap_or_default();
    let mut factors = choices(&[("1.2", "Boost a little (×1.2)"), ("1.5", "Boost (×1.5)"), ("2", "Boost much (×2)")]);
    if !factor.is_empty() && factors.iter().all(|(own, _)| *own != factor) {
        factors.push((factor.clone(), format!("Boost ×{factor}")));
    }
    Ok(html! {
        form.card.stack action="/campaign" {
            @for (name, value) in [("sent", "yes"), ("id", &id.to_string()), ("revision", &revision.to_string()), ("back", "/campaigns")] {
                input type="hidden" name=(name) value=(value);
            }
            div.fields {
                label { "Name" input name="name" value=(draft.name) required maxlength="200"; }
                (select("Interest", "segment", "Any", &parts::interests(shop), &draft.segment))
                (select("Occasion", "occasion", "Any", &parts::occasions(shop), &draft.occasion))
                (select("Effect", "factor", "Pin to the top", &factors, &factor))
                label { "First day" input type="date" name="first_day" value=(draft.first_day) required; }
                label { "Last day" input type="date" name="last_day" value=(draft.last_day) required; }
            }
            fieldset.stack {
                legend { "Products" }
                @for id in draft.gift_ids.iter().take(Campaign::MAX_GIFTS + 1).chain(found.iter().filter(|id| !draft.gift_ids.contains(id))) {
                    label.tick { input type="checkbox" name="gift" value=(id) checked[draft.gift_ids.contains(id)]; span { (named_product(shop, id)) } }
                }
                @if fields.has("q") && found.is_empty() { p { "No product matches." } }
                div.bar { label { "Find products to add" input type="search" name="q"; } button formnovalidate { "Find" } }
            }
            div.bar {
                label { "Preview for age" input type="number" name="age" min="0" max="120" value=(fields.text("age")); }
                label { "Preview up to price" input type="number" name="max" min="0" step="any" value=(fields.text("max")); }
                button formnovalidate { "Preview" }
                button.primary formmethod="post" { "Save" }
            }
        }
        @if draft.gift_ids.is_empty() || (draft.segment.is_empty() && draft.occasion.is_empty()) {
            p.hint { "Choose an interest or an occasion, and tick a product, to see a preview." }
        } @else {
            @match preview(fields, id, &draft, shop) {
                Ok(preview) => (preview),
                Err(problem) => p.notice.bad role="alert" { (problem.message()) },
            }
        }
    })
}

pub(crate) async fn show(visit: Visit) -> Result {
    Ok(visit.page("Campaign", &visit.console.with_shop(|shop| content(&visit, shop))?))
}

pub(crate) async fn save(visit: Visit) -> Result {
    let (fields, before) = (&visit.fields, visit.console.service.index.snapshot().corrections().revision);
    let campaign = (!fields.has("remove")).then(|| of_form(fields)).transpose()?;
    let request = v1::SetCampaignRequest {
        id: fields.number("id")?.unwrap_or(0),
        campaign,
        revision: fields.number("revision")?,
    };
    Ok(visit
        .after_edit(before, visit.console.connection.corrections().set_campaign(request).await?.into_inner().revision))
}
