//! The doubtful tags that shoppers see most.

use giftgenius_catalog::Gift;
use giftgenius_events::Sighting;
use giftgenius_recommender::{Explanation, Recommender};
use giftgenius_taxonomy::Source;
use jiff::ToSpan;
use maud::{Markup, html};

use super::product::{best_clue, evidence};
use crate::parts::{fix_button, grouped, name_of, picture, product_link};
use crate::visit::{Result, Visit};

/// Each is tagged again, for its chance.
const WEIGHED: i64 = 400;
const LISTED: usize = 30;
const SEEN_WITHIN_DAYS: i64 = 30;
/// A tag with this chance needs no second look.
const SURE: f64 = 0.9;

struct Doubt {
    sighting: Sighting,
    gift: Gift,
    about: Explanation,
    chance: f64,
}

impl Doubt {
    /// `None` for a tag that is gone, sure or settled.
    fn of(shop: Recommender, sighting: Sighting) -> Option<Self> {
        let at = shop.snapshot.locate(&sighting.gift_id).filter(|at| shop.snapshot.is_on_offer(*at))?;
        let (about, tag) = (shop.explain(&sighting.gift_id, None).ok()?, format!("interest {}", sighting.interest));
        about
            .workings
            .sources
            .iter()
            .find(|(own, source)| *own == tag && !matches!(source, Source::Pin | Source::Correction))?;
        let chance = about.workings.chances.iter().find(|(id, chance)| *id == sighting.interest && *chance < SURE)?.1;
        Some(Self { gift: shop.snapshot.gift(at).ok()?, sighting, about, chance })
    }

    /// How often shoppers can be expected to have been shown a wrong gift.
    fn harm(&self) -> f64 {
        self.sighting.shown as f64 * (1.0 - self.chance)
    }

    fn row(&self, shop: Recommender) -> Markup {
        let (Sighting { interest, shown, clicks, .. }, id) = (&self.sighting, &self.gift.id);
        html! {
            li.row {
                (picture(self.gift.images.first()))
                div {
                    (product_link(&id.0, &self.about.title))
                    p { "Is it a gift for " strong { (name_of(shop, interest)) } "?" }
                    p.hint {
                        "Shown " (grouped(shown)) "×, opened " (grouped(clicks)) "× · " (format!("{:.0}% sure", self.chance * 100.0))
                        @if let Some(clue) = best_clue(&self.about, &format!("interest {interest}")) { " · " (evidence(clue)) }
                    }
                    div.actions {
                        (fix_button(shop, id, ("suits", interest), "/queue", "Yes"))
                        (fix_button(shop, id, ("unsuits", interest), "/queue", "No"))
                    }
                }
            }
        }
    }
}

pub(crate) async fn show(visit: Visit) -> Result {
    let since = visit.console.service.settings.today().saturating_sub(SEEN_WITHIN_DAYS.days());
    let sightings = match visit.console.events().await? {
        Some(store) => store.most_shown(since, WEIGHED).await?,
        None => Vec::new(),
    };
    let content = visit.console.with_shop(|shop| {
        let mut doubts: Vec<Doubt> = sightings.into_iter().filter_map(|sighting| Doubt::of(shop, sighting)).collect();
        doubts.sort_by(|one, other| other.harm().total_cmp(&one.harm()));
        html! {
            p { "Tags that may be wrong, with those that shoppers see most first. Each answer is a correction, and can be undone." }
            @if doubts.is_empty() { p.notice { "Nothing to check. Tags come here once shoppers have been shown them." } }
            ol.rows { @for doubt in doubts.iter().take(LISTED) { (doubt.row(shop)) } }
        }
    });
    Ok(visit.page("To check", &content))
}
