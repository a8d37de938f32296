//! What a batch of events adds to the totals.

use std::collections::BTreeMap;

use jiff::civil::Date;

use crate::{Answered, Shown};

/// Money is counted in these parts of a unit, which every currency's coins are a multiple of.
pub(crate) const MONEY_DECIMALS: u32 = 4;

pub(crate) fn miss_name(budget_up_to: Option<u64>, life_stage: Option<&str>, wish: &str) -> String {
    format!("{} {} {wish}", budget_up_to.map(|top| top.to_string()).unwrap_or_default(), life_stage.unwrap_or_default())
}

#[derive(Clone, Copy)]
pub(crate) enum Response {
    Shown,
    Clicked,
    Ordered,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// By figure, day and name.
    pub(crate) totals: BTreeMap<(&'static str, Date, String), i64>,
    /// By interest and gift: the last day, and a count for each response.
    pub(crate) sightings: BTreeMap<(String, String), (Date, [i64; 3])>,
}

impl Tally {
    pub(crate) fn add(&mut self, figure: &'static str, day: Date, name: &str, amount: i64) {
        let total = self.totals.entry((figure, day, name.to_owned())).or_default();
        *total = total.saturating_add(amount);
    }

    pub(crate) fn sight(&mut self, Shown(gift, interest): Shown, day: Date, response: Response) {
        if !interest.is_empty() {
            self.sightings.entry((interest, gift)).or_insert((day, [0; 3])).1[response as usize] += 1;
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
