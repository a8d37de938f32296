//! Pieces that several pages have.

use giftgenius_catalog::{Gift, GiftId, web_link};
use giftgenius_recommender::{Item, Recommender};
use giftgenius_taxonomy::Traits;
use jiff::Timestamp;
use maud::{Markup, html};

use crate::fields::link;

/// Values with their labels.
pub(crate) type Choices = Vec<(String, String)>;

pub(crate) fn post_button(action: &str, fields: &[(&str, &str)], label: &str) -> Markup {
    html! {
        form.inline method="post" action=(action) {
            @for (name, value) in fields { input type="hidden" name=(name) value=(value); }
            button { (label) }
        }
    }
}

/// A button that corrects one product, as it stood in this snapshot.
pub(crate) fn fix_button(
    shop: Recommender,
    id: &GiftId,
    (name, value): (&str, &str),
    back: &str,
    label: &str,
) -> Markup {
    let revision = shop.snapshot.corrections().revision.to_string();
    post_button("/correct", &[("gift", &id.0), (name, value), ("revision", &revision), ("back", back)], label)
}

pub(crate) fn choices(pairs: &[(&str, &str)]) -> Choices {
    pairs.iter().map(|(value, label)| ((*value).to_owned(), (*label).to_owned())).collect()
}

/// `blank` is the label of choosing nothing.
pub(crate) fn select(label: &str, name: &str, blank: &str, choices: &Choices, chosen: &str) -> Markup {
    html! {
        label {
            (label)
            select name=(name) {
                option value="" { (blank) }
                @for (value, label) in choices { option value=(value) selected[value == chosen] { (label) } }
            }
        }
    }
}

fn sorted<'a>(named: impl Iterator<Item = (&'a String, &'a str)>) -> Choices {
    let mut choices: Choices = named.map(|(id, name)| (id.clone(), name.to_owned())).collect();
    choices.sort_by_cached_key(|(_, name)| name.to_lowercase());
    choices
}

pub(crate) fn interests(shop: Recommender) -> Choices {
    sorted(shop.snapshot.taxonomy().interests().map(|(_, one)| (&one.id, one.name.get(shop.settings.language))))
}

pub(crate) fn kinds(shop: Recommender) -> Choices {
    let kinds = shop.snapshot.taxonomy().kinds().map(|(_, one)| (one.id.clone(), spaced(&one.id)));
    kinds.collect()
}

pub(crate) fn occasions(shop: Recommender) -> Choices {
    sorted(shop.snapshot.taxonomy().occasions().iter().map(|one| (&one.id, one.name.get(shop.settings.language))))
}

pub(crate) fn restrictions() -> Choices {
    Traits::RESTRICTED.iter().map(|one| (one.id().to_owned(), spaced(one.id()))).collect()
}

pub(crate) fn spaced(id: &str) -> String {
    id.replace('_', " ")
}

/// Of an interest or an occasion. Any other words stand as they are.
pub(crate) fn name_of(shop: Recommender, id: &str) -> String {
    let taxonomy = shop.snapshot.taxonomy();
    let interest = taxonomy.interest_by_id(id).map(|id| &taxonomy.interest(id).name);
    let name = interest.or(taxonomy.occasion_by_id(id).map(|id| &taxonomy.occasion(id).name));
    name.map_or_else(|| spaced(id), |name| name.get(shop.settings.language).to_owned())
}

pub(crate) fn picture(address: Option<&String>) -> Markup {
    match address.and_then(|address| web_link(address)) {
        Some(address) => html! { img.picture src=(address) alt="" loading="lazy"; },
        None => html! { span.picture {} },
    }
}

pub(crate) fn product_link(id: &str, title: &str) -> Markup {
    html! { a.title href=(link("/product", "id", id)) { (title) } }
}

/// A product that may have left the catalog.
pub(crate) fn named_product(shop: Recommender, id: &str) -> Markup {
    match shop.snapshot.locate(id).and_then(|at| shop.snapshot.gift(at).ok()) {
        Some(gift) => product_link(id, gift.title(shop.settings.language)),
        None => html! { (id) " (not in the catalog now)" },
    }
}

pub(crate) fn price_of(shop: Recommender, gift: &Gift) -> String {
    let prices = gift.variants.iter().map(|variant| variant.offer(shop.snapshot.priced_at()).price);
    let lowest = prices.min_by_key(|price| shop.snapshot.rates().key(*price)).map(|price| price.to_string());
    format!("{}{}", if gift.variants.len() > 1 { "from " } else { "" }, lowest.unwrap_or_default())
}

pub(crate) fn states(shop: Recommender, gift: &Gift) -> Markup {
    html! {
        @if shop.snapshot.corrections().hides(&gift.id) { span.badge.bad { "Hidden" } }
        @else if shop.snapshot.correction(&gift.id).is_some() { span.badge.good { "Corrected" } }
        @if gift.variants.iter().all(|variant| !variant.has_stock(1)) { span.badge { "Sold out" } }
    }
}

/// A gift as a shopper gets it.
pub(crate) fn item(item: &Item, more: &Markup) -> Markup {
    html! {
        li.row {
            (picture(item.image.as_ref()))
            div {
                (product_link(&item.id.0, &item.title))
                p { (item.reason) }
                p.hint { (item.price) " · score " (format!("{:.2}", item.score)) }
                (more)
            }
        }
    }
}

/// With a space between thousands.
pub(crate) fn grouped(number: impl ToString) -> String {
    let text = number.to_string();
    let (whole, rest) = text.split_at(text.find('.').unwrap_or(text.len()));
    let digits = whole.trim_start_matches('-');
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}{rest}", &whole[..whole.len() - digits.len()], groups.join("\u{202f}"))
}

pub(crate) fn moment(shop: Recommender, time: Timestamp) -> String {
    shop.settings.curation.timezone.to_datetime(time).strftime("%-d %b %Y, %H:%M").to_string()
}

pub(crate) fn wire_moment(shop: Recommender, time: Option<prost_types::Timestamp>) -> String {
    time.and_then(|time| Timestamp::from_second(time.seconds).ok()).map(|time| moment(shop, time)).unwrap_or_default()
}
