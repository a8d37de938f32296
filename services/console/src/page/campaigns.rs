//! Every campaign.

use giftgenius_catalog::Campaign;
use giftgenius_recommender::Recommender;
use maud::html;

use crate::fields::link;
use crate::parts::{name_of, post_button};
use crate::visit::{Result, Visit};

pub(crate) fn summary(shop: Recommender, campaign: &Campaign) -> String {
    let wishes: Vec<String> = campaign.interest.iter().chain(&campaign.occasion).map(|id| name_of(shop, id)).collect();
    let (action, count) =
        (campaign.boost.map_or("Pins".to_owned(), |factor| format!("Boosts ×{factor}")), campaign.gift_ids.len());
    let [first, last] = [campaign.first_day, campaign.last_day].map(|day| day.strftime("%-d %b %Y"));
    format!(
        "{action} {count} product{} for {}, {first} to {last}",
        if count == 1 { "" } else { "s" },
        wishes.join(" with ")
    )
}

pub(crate) async fn show(visit: Visit) -> Result {
    let content = visit.console.with_shop(|shop| {
        let (now, today) = (shop.snapshot.corrections(), shop.settings.today());
        html! {
            p { "A campaign pins or boosts products for an interest or an occasion. It never shows one that is over the budget, sold out, or wrong or unsafe for the age." }
            p { a.button.primary href="/campaign" { "New campaign" } }
            ul.rows {
                @for (id, campaign) in now.campaigns.iter().rev() {
                    li.row {
                        div {
                            a.title href=(link("/campaign", "id", id)) { (campaign.name) } " "
                            @if campaign.runs_on(today) { span.badge.good { "Running" } }
                            @else { span.badge { @if today < campaign.first_day { "To come" } @else { "Ended" } } }
                            p { (summary(shop, campaign)) }
                        }
                        (post_button("/campaign", &[("id", &id.to_string()), ("remove", "yes"), ("revision", &now.revision.to_string()), ("back", "/campaigns")], "Remove"))
                    }
                }
            }
        }
    });
    Ok(visit.page("Campaigns", &content))
}
