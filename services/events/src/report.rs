//! Reads the totals.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use giftgenius_catalog::{Money, Rates};
use giftgenius_database::DatabaseError;
use jiff::civil::Date;
use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize, Serializer};

use crate::Store;
use crate::tally::MONEY_DECIMALS;

type Result<T> = std::result::Result<T, DatabaseError>;

const LISTED: i64 = 25;

fn as_number<S: Serializer>(amount: &Decimal, out: S) -> std::result::Result<S::Ok, S::Error> {
    amount.to_f64().serialize(out)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    pub requests: i64,
    pub empty: i64,
    pub clicks: i64,
    pub orders: i64,
    /// What those orders come to, and what those of them come to that are paid.
    #[serde(serialize_with = "as_number")]
    pub ordered: Decimal,
    #[serde(serialize_with = "as_number")]
    pub revenue: Decimal,
}

#[derive(Clone, Debug, Serialize)]
pub struct Day {
    pub day: Date,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Count {
    pub name: String,
    pub requests: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Miss {
    pub segment: String,
    /// `None` for no budget.
    pub budget_up_to: Option<u64>,
    /// Where it was for a minor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub life_stage: Option<String>,
    pub requests: i64,
}

/// The lists have the commonest first.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub from: Date,
    pub to: Date,
    pub currency: &'static str,
    #[serde(flatten)]
    pub figures: Figures,
    pub interests: Vec<Count>,
    pub occasions: Vec<Count>,
    /// Each is named by its rounded top.
    pub budgets: Vec<Count>,
    pub not_found: Vec<Miss>,
    /// Wishes that are no interest.
    pub words_not_found: Vec<Miss>,
    pub days: Vec<Day>,
}

/// How often a gift was shown for an interest, and what came of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub interest: String,
    pub gift_id: String,
    pub shown: i64,
    pub clicks: i64,
    pub orders: i64,
}

impl Figures {
    fn add(&mut self, figure: &str, name: &str, total: i64, rates: &Rates) {
        let money = || {
            let converted =
                rates.convert(Money::new(Decimal::new(total, MONEY_DECIMALS), name.parse().ok()?), rates.catalog());
            Some(converted?.rounded(RoundingStrategy::MidpointNearestEven).amount)
        };
        match figure {
            "requests" => self.requests += total,
            "empty" => self.empty += total,
            "clicks" => self.clicks += total,
            "orders" => self.orders += total,
            "ordered" => self.ordered += money().unwrap_or_default(),
            _ => self.revenue += money().unwrap_or_default(),
        }
    }
}

impl Report {
    pub const MAX_DAYS: i32 = 3_660;

    /// The days that the optional ends name, by default the 30 up to today. The error names the fix.
    pub fn period(
        from: Option<Date>,
        to: Option<Date>,
        today: Date,
    ) -> std::result::Result<RangeInclusive<Date>, String> {
        let to = to.unwrap_or(today);
        let from = from.unwrap_or(to.saturating_sub(jiff::Span::new().days(29)));
        match (to - from).get_days() {
            ..0 => Err(format!("the period starts on {from}, after its end on {to}; swap them")),
            Self::MAX_DAYS.. => Err("the period is over ten years; choose a shorter one".to_owned()),
            _ => Ok(from..=to),
        }
    }

    /// Of a period in which nothing happened.
    pub fn blank(period: &RangeInclusive<Date>, rates: &Rates) -> Self {
        let days = period.start().series(jiff::Span::new().days(1)).take_while(|day| period.contains(day));
        let (figures, interests, occasions, budgets, not_found, words_not_found) = Default::default();
        Self {
            from: *period.start(),
            to: *period.end(),
            currency: rates.catalog().code(),
            figures,
            interests,
            occasions,
            budgets,
            not_found,
            words_not_found,
            days: days.map(|day| Day { day, figures: Figures::default() }).collect(),
        }
    }
}

impl Store {
    async fn commonest(&self, figure: &str, period: &RangeInclusive<Date>, most: i64) -> Result<Vec<Count>> {
        let query = "SELECT name, CAST(SUM(total) AS BIGINT) FROM giftgenius_totals
                     WHERE figure = $1 AND day BETWEEN $2 AND $3 GROUP BY name ORDER BY 2 DESC, 1 LIMIT $4";
        let query = sqlx::query_as(query).bind(figure).bind(period.start().to_string()).bind(period.end().to_string());
        let rows: Vec<(String, i64)> = query.bind(most).fetch_all(&self.database.pool).await?;
        Ok(rows.into_iter().map(|(name, requests)| Count { name, requests }).collect())
    }

    async fn misses(&self, figure: &str, period: &RangeInclusive<Date>, most: i64) -> Result<Vec<Miss>> {
        let miss = |Count { name, requests }| {
            let (budget, rest) = name.split_once(' ')?;
            let (stage, segment) = rest.split_once(' ')?;
            let life_stage = (!stage.is_empty()).then(|| stage.to_owned());
            Some(Miss { segment: segment.to_owned(), budget_up_to: budget.parse().ok(), life_stage, requests })
        };
        Ok(self.commonest(figure, period, most).await?.into_iter().filter_map(miss).collect())
    }

    /// Every interest that ever found nothing.
    pub async fn unmet(&self) -> Result<Vec<Miss>> {
        self.misses("unmet", &(Date::ZERO..=Date::MAX), i64::MAX).await
    }

    /// Money is in the catalog currency.
    pub async fn report(&self, period: &RangeInclusive<Date>, rates: &Rates) -> Result<Report> {
        let query = "SELECT figure, day, name, total FROM giftgenius_totals WHERE day BETWEEN $1 AND $2
                     AND figure IN ('requests', 'empty', 'clicks', 'orders', 'ordered', 'revenue')";
        let query = sqlx::query_as(query).bind(period.start().to_string()).bind(period.end().to_string());
        let rows: Vec<(String, String, String, i64)> = query.fetch_all(&self.database.pool).await?;
        let mut report = Report::blank(period, rates);
        let mut days: BTreeMap<String, &mut Figures> =
            report.days.iter_mut().map(|one| (one.day.to_string(), &mut one.figures)).collect();
        for (figure, day, name, total) in rows {
            report.figures.add(&figure, &name, total, rates);
            days.get_mut(&day).into_iter().for_each(|figures| figures.add(&figure, &name, total, rates));
        }
        Ok(Report {
            interests: self.commonest("interest", period, LISTED).await?,
            occasions: self.commonest("occasion", period, LISTED).await?,
            budgets: self.commonest("budget", period, LISTED).await?,
            not_found: self.misses("unmet", period, LISTED).await?,
            words_not_found: self.misses("unmet_words", period, LISTED).await?,
            ..report
        })
    }

    /// The gifts that have been shown most for an interest, of those last shown on or after a day.
    pub async fn most_shown(&self, since: Date, most: i64) -> Result<Vec<Sighting>> {
        let query = "SELECT interest, gift_id, shown, clicks, orders FROM giftgenius_sightings WHERE last_day >= $1
                     ORDER BY shown DESC, interest, gift_id LIMIT $2";
        let rows = sqlx::query_as(query).bind(since.to_string()).bind(most).fetch_all(&self.database.pool).await?;
        Ok(rows
            .into_iter()
            .map(|(interest, gift_id, shown, clicks, orders)| Sighting { interest, gift_id, shown, clicks, orders })
            .collect())
    }
}
