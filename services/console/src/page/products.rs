//! Finds products, and corrects many at once.

use giftgenius_index::Entry;
use giftgenius_recommender::{Recommender, Shelf, Sought};
use giftgenius_taxonomy::{Trait, Traits};
use maud::{Markup, html};

use crate::fields::Fields;
use crate::parts::{self, choices, grouped, picture, price_of, product_link, select, spaced, states};
use crate::patch;
use crate::visit::{Result, Visit};

const PAGE_SIZE: usize = 50;
const MAX_PAGES: usize = 200;
const SHOWN_INTERESTS: usize = 5;
const SHELVES: [(&str, &str, Shelf); 4] = [
    ("offered", "On offer", Shelf::OnOffer),
    ("off", "Sold out or hidden", Shelf::NotOnOffer),
    ("hidden", "Hidden", Shelf::Hidden),
    ("corrected", "Corrected", Shelf::Corrected),
];

fn sought(fields: &Fields, shop: Recommender) -> Sought {
    let taxonomy = shop.snapshot.taxonomy();
    Sought {
        text: fields.text("q").to_owned(),
        interest: taxonomy.interest_by_id(fields.text("interest")),
        kind: taxonomy.kind_by_id(fields.text("thing")),
        restriction: Trait::of_id(fields.text("restriction")),
        shelf: SHELVES.iter().find(|(name, ..)| *name == fields.text("shelf")).map_or(Shelf::All, |(.., shelf)| *shelf),
    }
}

fn row(shop: Recommender, Entry { gift, tags }: &Entry) -> Markup {
    let (taxonomy, language) = (shop.snapshot.taxonomy(), shop.settings.language);
    let facts = [
        Some(price_of(shop, gift)),
        tags.kind.map(|id| spaced(&taxonomy.kind(id).id)),
        Some(tags.audience.ages.to_string()),
    ];
    html! {
        li.row {
            input type="checkbox" name="gift" value=(gift.id) aria-label={ "Tick " (gift.title(language)) };
            (picture(gift.images.first()))
            div {
                (product_link(&gift.id.0, gift.title(language)))
                p.hint { (facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")) }
                p.badges {
                    (states(shop, gift))
                    @for one in tags.audience.traits.among(Traits::RESTRICTED).iter() { span.badge.bad { (spaced(one.id())) } }
                    @for one in tags.interests.iter().take(SHOWN_INTERESTS) { span.badge { (taxonomy.interest(one.interest).name.get(language)) } }
                }
            }
        }
    }
}

fn content(visit: &Visit, shop: Recommender) -> Result<Markup> {
    let (fields, page) = (&visit.fields, visit.fields.number("page")?.unwrap_or(1usize).clamp(1, MAX_PAGES));
    let found = shop.browse(&sought(fields, shop), page * PAGE_SIZE + 1)?;
    let entries = found.iter().skip((page - 1) * PAGE_SIZE).take(PAGE_SIZE).map(|at| Ok(shop.snapshot.entry(*at)?));
    let (entries, to_page) =
        (entries.collect::<Result<Vec<_>>>()?, |page: usize| visit.lasting().with("page", page).link("/products"));
    Ok(html! {
        form.card.stack role="search" {
            div.fields {
                label { "Name, category or id" input type="search" name="q" value=(fields.text("q")); }
                (select("Interest", "interest", "Any", &parts::interests(shop), fields.text("interest")))
                (select("Kind", "thing", "Any", &parts::kinds(shop), fields.text("thing")))
                (select("Restriction", "restriction", "Any", &parts::restrictions(), fields.text("restriction")))
                (select("State", "shelf", "Any", &choices(&SHELVES.map(|(name, label, _)| (name, label))), fields.text("shelf")))
            }
            p.actions { button.primary { "Search" } span.hint { "The shop has " (grouped(shop.snapshot.product_count())) " products." } }
        }
        @if entries.is_empty() {
            p { "No product matches. Search for whole words, or with fewer filters." }
        } @else {
            form.stack method="post" action="/correct" {
                details.card {
                    summary { "Change the ticked products" }
                    div.stack {
                        (patch::controls(shop, &visit.here()))
                        p.actions { button.primary { "Apply" } button formaction="/campaign" formmethod="get" { "Start a campaign with them" } }
                    }
                }
                label.tick hidden data-needs-script { input type="checkbox" data-ticks="gift"; "Tick all on this page" }
                ul.rows { @for entry in &entries { (row(shop, entry)) } }
            }
        }
        p.links {
            @if page > 1 { a href=(to_page(page - 1)) { "Previous page" } }
            @if found.len() > page * PAGE_SIZE {
                @if page < MAX_PAGES { a href=(to_page(page + 1)) { "Next page" } } @else { "Narrow the search to see the rest." }
            }
        }
    })
}

pub(crate) async fn show(visit: Visit) -> Result {
    Ok(visit.page("Products", &visit.console.with_shop(|shop| content(&visit, shop))?))
}
