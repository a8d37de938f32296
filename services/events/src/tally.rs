//! What a batch of events adds to the totals.

use std::collections::BTreeMap;

use giftgenius_learning::{chance_of_a_look, day_of};
use jiff::civil::Date;

use crate::{Answered, Shown};

/// Money is counted in these parts of a unit, which every currency's coins are a multiple of.
pub(crate) const MONEY_DECIMALS: u32 = 4;

pub(crate) fn miss_name(budget_up_to: Option<u64>, life_stage: Option<&str>, wish: &str) -> String {
    format!("{} {} {wish}", budget_up_to.map(|top| top.to_string()).unwrap_or_default(), life_stage.unwrap_or_default())
}

const HALF_LIFE_DAYS: f64 = 90.0;

/// Later days weigh more, so that sums fade without being written again.
pub(crate) fn weight(day: Date) -> f64 {
    (f64::from(day_of(day) - day_of(jiff::civil::date(2026, 1, 1))) / HALF_LIFE_DAYS).exp2()
}

#[derive(Clone, Copy)]
pub(crate) enum Response {
    Shown,
    /// It was in this place, from 1, of a list that got a vote. Other lists count for nothing, since anyone can ask
    /// for any number of them.
    Rivalled(usize),
    Clicked,
    Ordered,
    Voted(f64),
}

/// What is added for one gift and one interest.
#[derive(Default)]
pub(crate) struct Sightings {
    pub(crate) last_day: Date,
    pub(crate) shown: i64,
    pub(crate) clicks: i64,
    pub(crate) orders: i64,
    pub(crate) looks: f64,
    pub(crate) votes: f64,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// By figure, day and name.
    pub(crate) totals: BTreeMap<(&'static str, Date, String), i64>,
    /// By interest and gift.
    pub(crate) sightings: BTreeMap<(String, String), Sightings>,
}

impl Tally {
    pub(crate) fn add(&mut self, figure: &'static str, day: Date, name: &str, amount: i64) {
        let total = self.totals.entry((figure, day, name.to_owned())).or_default();
        *total = total.saturating_add(amount);
    }

    pub(crate) fn sight(&mut self, Shown(gift, interest): Shown, day: Date, response: Response) {
        if interest.is_empty() {
            return;
        }
        let own = self.sightings.entry((interest, gift)).or_default();
        own.last_day = own.last_day.max(day);
        match response {
            Response::Shown => own.shown += 1,
            Response::Rivalled(place) => own.looks += chance_of_a_look(place) * weight(day),
            Response::Clicked => own.clicks += 1,
            Response::Ordered => own.orders += 1,
            Response::Voted(votes) => own.votes += votes * weight(day),
        }
    }

    pub(crate) fn answer(&mut self, Answered { asked, shown, unmet, unmet_words }: Answered, day: Date) {
        self.add("requests", day, "", 1);
        self.add("empty", day, "", shown.is_empty().into());
        asked.interests.iter().for_each(|interest| self.add("interest", day, interest, 1));
        asked.occasion.inspect(|occasion| self.add("occasion", day, occasion, 1));
        asked.budget_up_to.inspect(|top| self.add("budget", day, &top.to_string(), 1));
        for (figure, wishes) in [("unmet", unmet), ("unmet_words", unmet_words)] {
            wishes.iter().for_each(|wish| {
                self.add(figure, day, &miss_name(asked.budget_up_to, asked.life_stage.as_deref(), wish), 1)
            });
        }
        shown.into_iter().for_each(|one| self.sight(one, day, Response::Shown));
    }
}
