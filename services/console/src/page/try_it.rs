//! Asks as a shopper would, tells why each gift is there or another is not, and corrects it on the spot.

use giftgenius_catalog::{GiftId, clip};
use giftgenius_proto::v1;
use giftgenius_recommender::{ANY_PRICE, Answer, Explanation, Item, RecommendRequest, Recommender, Sought};
use giftgenius_server::recommend_request;
use maud::{Markup, html};

use crate::fields::{Fields, link};
use crate::layout::sentence;
use crate::parts::{self, fix_button, grouped, name_of, picture, product_link, select};
use crate::visit::{Result, Visit};

const ASKING: [&str; 7] = ["why", "text", "segment", "occasion", "age", "min", "max"];
const ABSENT_PRODUCTS: usize = 5;
const CLUES: usize = 3;

/// The request that the fields other than the sentence make.
pub(crate) fn wire_request(fields: &Fields, shop: Recommender) -> Result<v1::RecommendGiftsRequest> {
    let budget = v1::Budget {
        currency: shop.snapshot.rates().catalog().to_string(),
        min: fields.text("min").to_owned(),
        max: fields.all("max").next().map_or(ANY_PRICE.to_string(), str::to_owned),
    };
    let recipient = v1::Recipient { age: fields.number("age")?, ..Default::default() };
    Ok(v1::RecommendGiftsRequest {
        segments: fields.all("segment").map(str::to_owned).collect(),
        occasion: fields.text("occasion").to_owned(),
        budget: (fields.has("min") || fields.has("max")).then_some(budget),
        filters: Some(v1::Filters { recipient: Some(recipient), ..Default::default() }),
        limit: fields.number("limit")?,
        locale: String::new(),
    })
}

async fn request(visit: &Visit) -> Result<v1::RecommendGiftsRequest> {
    let mut request = visit.console.with_shop(|shop| wire_request(&visit.fields, shop))?;
    if visit.fields.has("text") {
        let (mut client, recipient) =
            (visit.console.connection.recommender(), request.filters.clone().and_then(|own| own.recipient));
        let known = v1::ProfileToSegmentsRequest {
            description: visit.fields.text("text").to_owned(),
            recipient,
            ..Default::default()
        };
        let profile = client.profile_to_segments(known).await?.into_inner();
        giftgenius_tools::add_profile(&mut request, profile, client.get_shop(v1::GetShopRequest {}).await?.get_ref());
    }
    Ok(request)
}

fn understood(shop: Recommender, request: &RecommendRequest, answer: &Answer) -> Markup {
    let recipient = answer.filters.recipient;
    let wishes = answer.segments_used.iter().filter(|id| recipient.age.is_none() || !answer.life_stages.contains(id));
    html! {
        p.badges {
            @for id in wishes.chain(&answer.occasion) { span.badge.good { (name_of(shop, id)) } }
            @for words in &answer.segments_ignored { span.badge.bad { (words) ": not in the shop" } }
            @for id in &answer.filters.avoid { span.badge { "not " (name_of(shop, id)) } }
            @if let Some(age) = recipient.age { span.badge { "age " (age) } }
            @if let Some(relationship) = recipient.relationship { span.badge { (relationship.id()) } }
            @if let Some(budget) = request.budget {
                @if !budget.min().amount.is_zero() { span.badge { "from " (budget.min()) } }
                @if budget.max().amount < ANY_PRICE.into() { span.badge { "up to " (budget.max()) } }
            }
            @if let Some(days) = answer.filters.arrive_within_days { span.badge { "within " (days) " days" } }
        }
    }
}

fn verdict(about: &Explanation) -> Markup {
    html! {
        @if let Some(request) = &about.request {
            p { (sentence(&request.verdict)) }
            @if !request.obstacles.is_empty() { ul.plain { @for obstacle in &request.obstacles { li { (sentence(obstacle)) } } } }
            p.hint { (request.factors.iter().map(|(name, factor)| format!("{name} {factor:.2}")).collect::<Vec<_>>().join(" × ")) }
        }
    }
}

fn shown(shop: Recommender, request: &RecommendRequest, item: &Item, back: &str) -> Result<Markup> {
    let about = shop.explain(&item.id.0, Some(request))?;
    let interest = item.interest.map(|id| shop.snapshot.taxonomy().interest(id).id.as_str());
    let subject = format!("interest {}", interest.unwrap_or_default());
    let mut clues: Vec<_> =
        about.workings.clues.iter().filter(|clue| clue.subject == subject && clue.weight > 0.0).collect();
    clues.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    let more = html! {
        details {
            summary { "Why it is here" }
            (verdict(&about))
            ul.plain { @for clue in clues.iter().take(CLUES) { li { (super::product::evidence(clue)) } } }
        }
        div.actions {
            @if let Some(id) = interest { (fix_button(shop, &item.id, ("unsuits", id), back, &format!("Not for {}", name_of(shop, id)))) }
            (fix_button(shop, &item.id, ("hide", "yes"), back, "Hide"))
            a href=(link("/product", "id", &item.id)) { "Correct more" }
        }
    };
    Ok(parts::item(item, &more))
}

fn absent(shop: Recommender, request: &RecommendRequest, answer: &Answer, text: &str, back: &str) -> Result<Markup> {
    let taxonomy = shop.snapshot.taxonomy();
    let row = |at| {
        let gift = shop.snapshot.gift(at)?;
        let (about, id): (_, &GiftId) = (shop.explain(&gift.id.0, Some(request))?, &gift.id);
        let lacks = |wish: &&String| {
            taxonomy.interest_by_id(wish).is_some() && about.segments.iter().all(|(own, _)| own != *wish)
        };
        Ok(html! {
            li.row {
                (picture(gift.images.first()))
                div {
                    (product_link(&id.0, &about.title))
                    (verdict(&about))
                    div.actions {
                        @for wish in answer.segments_used.iter().filter(lacks) { (fix_button(shop, id, ("suits", wish), back, &format!("It suits {}", name_of(shop, wish)))) }
                        @if shop.snapshot.corrections().hides(id) { (fix_button(shop, id, ("hide", "no"), back, "Show it")) }
                    }
                }
            }
        })
    };
    let found = shop.browse(&Sought { text: text.to_owned(), ..Sought::default() }, ABSENT_PRODUCTS)?;
    let rows = found.into_iter().map(row).collect::<Result<Vec<_>>>()?;
    Ok(html! {
        h2 { "Products named “" (clip(text, 80)) "”" }
        @if rows.is_empty() { p { "The catalog has none." } }
        ul.rows { @for row in rows { (row) } }
    })
}

fn results(visit: &Visit, shop: Recommender, wire: v1::RecommendGiftsRequest) -> Result<Markup> {
    let (request, back) = (recommend_request(wire, shop)?, visit.here());
    let answer = shop.recommend(&request)?;
    let rows = answer.items.iter().map(|item| shown(shop, &request, item, &back)).collect::<Result<Vec<_>>>()?;
    Ok(html! {
        (understood(shop, &request, &answer))
        @for text in visit.fields.all("why").take(1) { (absent(shop, &request, &answer, text, &back)?) }
        h2 { @if rows.is_empty() { "Nothing found" } @else { (rows.len()) " shown of " (grouped(answer.total_candidates)) " that fit" } }
        @if rows.is_empty() { p { (answer.advice) } }
        ol.rows { @for row in rows { (row) } }
    })
}

pub(crate) async fn show(visit: Visit) -> Result {
    let (fields, wire) = (&visit.fields, request(&visit).await);
    let content = visit.console.with_shop(|shop| {
        let mut interests = parts::interests(shop);
        interests.extend(fields.all("segment").filter(|words| shop.snapshot.taxonomy().interest_by_id(words).is_none()).map(|words| (words.to_owned(), words.to_owned())));
        html! {
            form.card.stack {
                label { "Who is the gift for?" input type="search" name="text" value=(fields.text("text")) maxlength="4000" placeholder="My mum loves gardening and tea, up to 40"; }
                div.fields {
                    (select("Interest", "segment", "Any", &interests, fields.text("segment")))
                    (select("Occasion", "occasion", "Any", &parts::occasions(shop), fields.text("occasion")))
                    label { "Age" input type="number" name="age" min="0" max="120" value=(fields.text("age")); }
                    label { "Lowest price" input type="number" name="min" min="0" step="any" value=(fields.text("min")); }
                    label { "Highest price" input type="number" name="max" min="0" step="any" value=(fields.text("max")); }
                    label { "Why not this product?" input name="why" value=(fields.text("why")) placeholder="Its name or id"; }
                }
                p { button.primary { "Find gifts" } }
            }
            @if ASKING.iter().any(|name| fields.has(name)) {
                @match wire.and_then(|wire| results(&visit, shop, wire)) {
                    Ok(results) => (results),
                    Err(problem) => p.notice.bad role="alert" { (problem.message()) },
                }
            } @else {
                p.hint { "You get what a shopper would, and it does not count in the figures." }
            }
        }
    });
    Ok(visit.page("Try it", &content))
}
