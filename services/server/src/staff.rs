//! Corrections and campaigns, to and from their messages.

use giftgenius_catalog::{AgeRange, Campaign, Correction, GiftId, MeantFor};
use giftgenius_proto::v1;
use giftgenius_recommender::Result;
use giftgenius_recommender::limits::{quoted, refuse};
use jiff::civil::Date;

pub const GENDERS: [(MeantFor, &str); 3] =
    [(MeantFor::Female, "female"), (MeantFor::Male, "male"), (MeantFor::Anyone, "anyone")];

pub fn gender_name(gender: MeantFor) -> &'static str {
    GENDERS[gender as usize].1
}

fn given(text: String) -> Option<String> {
    Some(text).filter(|text| !text.trim().is_empty())
}

pub fn gender(name: &str) -> Result<Option<MeantFor>> {
    let known = GENDERS.into_iter().find(|(_, own)| own.eq_ignore_ascii_case(name.trim())).map(|(gender, _)| gender);
    let fault = || refuse("gender", format!("is {}; use female, male or anyone", quoted(name)));
    if name.trim().is_empty() { Ok(None) } else { known.map(Some).ok_or_else(fault) }
}

pub fn correction(wire: v1::Correction) -> Result<Correction> {
    let months = |count: u32| u16::try_from(count).unwrap_or(u16::MAX);
    Ok(Correction {
        hide: wire.hide,
        boost: wire.boost,
        interests: wire.segments.into_iter().collect(),
        only_these_interests: wire.only_these_segments,
        ages: wire
            .ages
            .map(|ages| AgeRange { min_months: months(ages.min_months), max_months: months(ages.max_months) }),
        gender: gender(&wire.gender)?,
        kind: given(wire.kind),
        restrictions: wire.restrictions.into_iter().collect(),
    })
}

pub fn wire_correction(correction: &Correction) -> v1::Correction {
    v1::Correction {
        hide: correction.hide,
        boost: correction.boost,
        segments: correction.interests.clone().into_iter().collect(),
        only_these_segments: correction.only_these_interests,
        ages: correction
            .ages
            .map(|ages| v1::AgeSpan { min_months: ages.min_months.into(), max_months: ages.max_months.into() }),
        gender: correction.gender.map_or("", gender_name).to_owned(),
        kind: correction.kind.clone().unwrap_or_default(),
        restrictions: correction.restrictions.clone().into_iter().collect(),
    }
}

fn day(field: &str, text: &str) -> Result<Date> {
    text.trim().parse().map_err(|_| refuse(field, format!("is {}; give a day such as 2027-02-14", quoted(text))))
}

pub fn campaign(wire: v1::Campaign) -> Result<Campaign> {
    Ok(Campaign {
        first_day: day("first_day", &wire.first_day)?,
        last_day: day("last_day", &wire.last_day)?,
        name: wire.name,
        gift_ids: wire.gift_ids.into_iter().map(GiftId).collect(),
        interest: given(wire.segment),
        occasion: given(wire.occasion),
        boost: wire.boost,
    })
}

pub fn wire_campaign(campaign: &Campaign) -> v1::Campaign {
    v1::Campaign {
        name: campaign.name.clone(),
        gift_ids: campaign.gift_ids.iter().map(|id| id.0.clone()).collect(),
        segment: campaign.interest.clone().unwrap_or_default(),
        occasion: campaign.occasion.clone().unwrap_or_default(),
        boost: campaign.boost,
        first_day: campaign.first_day.to_string(),
        last_day: campaign.last_day.to_string(),
    }
}
