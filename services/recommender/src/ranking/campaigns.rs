//! Applies the shop's campaigns. Their products go through the request's own query, so they break none of its rules.

use giftgenius_catalog::Campaign;
use giftgenius_index::{Found, Hit, Query};

use super::{Ask, Pick, Plan};
use crate::{Result, unreadable};

/// The least score of a pinned gift that matches nothing by its own tags.
const PINNED_SCORE: f32 = 0.7;

impl Plan<'_> {
    /// The campaigns that run today for this request, each with the place of its interest among the asks.
    fn campaigns(&self) -> impl Iterator<Item = (&Campaign, Option<usize>)> {
        let taxonomy = self.shop.snapshot.taxonomy();
        let all = self.shop.snapshot.corrections().campaigns.iter().rev();
        let running = all.filter(|(_, campaign)| self.source.is_none() && campaign.runs_on(self.shop.settings.today()));
        running.filter_map(|(_, campaign)| {
            if let Some(occasion) = &campaign.occasion {
                self.occasion.filter(|own| taxonomy.occasion(*own).id == *occasion)?;
            }
            let Some(interest) = &campaign.interest else { return Some((&**campaign, None)) };
            let ask = Ask::Interest(taxonomy.interest_by_id(interest)?);
            Some((&**campaign, Some(self.wishes.asks().position(|(own, _)| *own == ask)?)))
        })
    }

    /// The greatest factor that a campaign gives a product.
    pub(crate) fn campaign_boost(&self, gift: &giftgenius_catalog::GiftId) -> Option<f32> {
        let own = self.campaigns().filter(|(campaign, _)| campaign.gift_ids.contains(gift));
        own.filter_map(|(campaign, _)| campaign.boost).reduce(f32::max)
    }

    /// Boosts hits in `found`, and returns the gifts that are pinned, those of the newest campaign first.
    pub(super) fn promote(&self, query: &Query, found: &mut Found) -> Result<Vec<Pick>> {
        let (snapshot, mut pinned) = (self.shop.snapshot, Vec::<Pick>::new());
        for (campaign, own_ask) in self.campaigns() {
            for (id, at) in campaign.gift_ids.iter().filter_map(|id| Some((id, snapshot.locate(&id.0)?))) {
                let Some(scored) = snapshot.score(at, query).map_err(unreadable)? else { continue };
                let hits: Vec<Hit> = scored.iter().map(|one| one.hit).collect();
                let matched = || hits.iter().copied().enumerate().filter(|(_, hit)| hit.strength > 0);
                if campaign.boost.is_some() {
                    let factor = self.campaign_boost(id).unwrap_or(1.0);
                    matched().for_each(|(ask, hit)| lift(&mut found.lists[ask], hit, factor));
                } else if pinned.iter().all(|pick| pick.hit.product != at) {
                    // A pin for an occasion says nothing of whom it suits, so it must match what was asked for.
                    let best = matched().max_by_key(|(_, hit)| hit.strength);
                    let Some((ask, hit)) = own_ask.map(|ask| (ask, hits[ask])).or(best) else { continue };
                    found.total += u64::from(best.is_none());
                    pinned.push(Pick {
                        hit,
                        ask,
                        score: best.map_or(PINNED_SCORE, |(_, best)| best.score),
                        is_pinned: true,
                    });
                }
            }
        }
        pinned.truncate(self.limit);
        Ok(pinned)
    }
}

fn lift(list: &mut Vec<Hit>, mut hit: Hit, factor: f32) {
    hit.score *= factor;
    list.retain(|own| own.product != hit.product);
    list.insert(list.partition_point(|own| own.rank(&hit).is_lt()), hit);
}
