//! Writes a batch of events, and their totals, in one transaction.

use giftgenius_database::DatabaseError;
use jiff::Timestamp;
use jiff::civil::Date;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::Serialize;
use sqlx::AnyConnection;

use crate::tally::{MONEY_DECIMALS, Response, Tally};
use crate::{AnswerId, Answered, Event, Ordered, Shown, Store, Voter};

/// Anyone can make words up. Past this many in a day, only those that are known already are counted.
const WORDS_A_DAY: i64 = 1_000;
/// As many clicks as a paid order is worth. An unpaid one costs its maker nothing, and is worth none.
const PAID_VOTES: f64 = 3.0;

async fn shown_in(connection: &mut AnyConnection, id: &AnswerId) -> sqlx::Result<Option<Vec<Shown>>> {
    let body = sqlx::query_scalar("SELECT body FROM giftgenius_answers WHERE id = $1").bind(id.to_string());
    let body: Option<String> = body.fetch_optional(connection).await?;
    Ok(body.map(|body| serde_json::from_str::<Answered>(&body).unwrap_or_default().shown))
}

/// An order's gifts as they were shown in its answer.
async fn ordered_from(
    connection: &mut AnyConnection,
    id: Option<&AnswerId>,
    order: &Ordered,
) -> sqlx::Result<Vec<Shown>> {
    let Some(id) = id else { return Ok(Vec::new()) };
    let shown = shown_in(connection, id).await?.into_iter().flatten();
    Ok(shown.filter(|Shown(gift, _)| order.gift_ids.contains(gift)).collect())
}

/// Returns false if its answer is not stored.
async fn click(
    connection: &mut AnyConnection,
    id: &AnswerId,
    (gift, voter): (&str, Voter),
    day: Date,
    tally: &mut Tally,
) -> sqlx::Result<bool> {
    let Some(list) = shown_in(connection, id).await? else { return Ok(false) };
    let Some((place, shown)) = (1i64..).zip(list.clone()).find(|(_, Shown(own, _))| own == gift) else {
        return Ok(true);
    };
    let insert = sqlx::query("INSERT INTO giftgenius_clicks VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    if insert.bind(id.to_string()).bind(gift).bind(place).execute(&mut *connection).await?.rows_affected() > 0 {
        let vote = sqlx::query("INSERT INTO giftgenius_voters VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        let vote = vote.bind(gift).bind(i64::from(voter.0)).bind(day.to_string());
        if vote.execute(connection).await?.rows_affected() > 0 {
            tally.sight(shown.clone(), day, Response::Voted(1.0));
            (1..).zip(list).for_each(|(place, one)| tally.sight(one, day, Response::Rivalled(place)));
        }
        tally.add("clicks", day, "", 1);
        tally.sight(shown, day, Response::Clicked);
    }
    Ok(true)
}

/// `day` is the one on which the order was made.
async fn order(connection: &mut AnyConnection, order: Ordered, day: Date, tally: &mut Tally) -> sqlx::Result<()> {
    let amount = order.total.amount.saturating_mul(Decimal::from(10i64.pow(MONEY_DECIMALS))).to_i64().unwrap_or(0);
    let (currency, answer) = (order.total.currency.code(), order.answer.as_ref().map(ToString::to_string));
    let insert = sqlx::query("INSERT INTO giftgenius_sales VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING");
    let insert = insert.bind(&order.id).bind(answer.unwrap_or_default()).bind(day.to_string());
    if insert.execute(&mut *connection).await?.rows_affected() > 0 {
        tally.add("orders", day, "", 1);
        tally.add("ordered", day, currency, amount);
        let shown = ordered_from(connection, order.answer.as_ref(), &order).await?;
        shown.into_iter().for_each(|one| tally.sight(one, day, Response::Ordered));
    }
    let Some(is_paid) = order.is_paid else { return Ok(()) };
    let change = "UPDATE giftgenius_sales SET is_paid = $2 WHERE order_id = $1 AND is_paid <> $2 RETURNING answer_id";
    let change = sqlx::query_scalar::<_, String>(change).bind(&order.id).bind(i64::from(is_paid));
    if let Some(answer) = change.fetch_optional(&mut *connection).await? {
        tally.add("revenue", day, currency, if is_paid { amount } else { -amount });
        let votes = Response::Voted(if is_paid { PAID_VOTES } else { -PAID_VOTES });
        let shown = ordered_from(connection, AnswerId::parse(&answer).as_ref(), &order).await?;
        shown.into_iter().for_each(|one| tally.sight(one, day, votes));
    }
    Ok(())
}

impl Store {
    /// Runs a statement whose `ROWS` are arrays, named `value`. One JSON parameter costs far less than one for each cell.
    async fn with_rows(
        &self,
        connection: &mut AnyConnection,
        statement: &str,
        rows: &[impl Serialize],
    ) -> sqlx::Result<()> {
        let source = if self.database.is_postgres { "json_array_elements(CAST($1 AS json))" } else { "json_each($1)" };
        let (statement, rows) =
            (statement.replace("ROWS", source), serde_json::to_string(rows).expect("rows are plain data"));
        sqlx::query(&statement).bind(rows).execute(connection).await.map(drop)
    }

    pub(crate) async fn add(&self, connection: &mut AnyConnection, tally: Tally) -> sqlx::Result<()> {
        let totals: Vec<_> =
            tally.totals.iter().map(|((figure, day, name), total)| (figure, day, name, total)).collect();
        let add_totals = format!(
            "INSERT INTO giftgenius_totals SELECT value->>0, value->>1, value->>2, CAST(value->>3 AS BIGINT) FROM ROWS
             WHERE value->>0 <> 'unmet_words'
                OR EXISTS (SELECT 1 FROM giftgenius_totals WHERE figure = 'unmet_words' AND day = value->>1 AND name = value->>2)
                OR (SELECT COUNT(*) FROM giftgenius_totals WHERE figure = 'unmet_words' AND day = value->>1) < {WORDS_A_DAY}
             ON CONFLICT (figure, day, name) DO UPDATE SET total = giftgenius_totals.total + excluded.total"
        );
        self.with_rows(connection, &add_totals, &totals).await?;
        let sightings = tally.sightings.iter();
        let sightings: Vec<_> = sightings
            .map(|((interest, gift), own)| {
                (interest, gift, own.last_day, own.shown, own.clicks, own.orders, own.looks, own.votes)
            })
            .collect();
        let add_sightings = "
            INSERT INTO giftgenius_sightings SELECT value->>0, value->>1, value->>2, CAST(value->>3 AS BIGINT),
                CAST(value->>4 AS BIGINT), CAST(value->>5 AS BIGINT), CAST(value->>6 AS DOUBLE PRECISION),
                CAST(value->>7 AS DOUBLE PRECISION) FROM ROWS WHERE true
            ON CONFLICT (interest, gift_id) DO UPDATE SET last_day = excluded.last_day,
                shown = giftgenius_sightings.shown + excluded.shown, clicks = giftgenius_sightings.clicks + excluded.clicks,
                orders = giftgenius_sightings.orders + excluded.orders, looks = giftgenius_sightings.looks + excluded.looks,
                votes = giftgenius_sightings.votes + excluded.votes";
        self.with_rows(connection, add_sightings, &sightings).await
    }

    /// Returns the clicks whose answers are not stored, which another server may be about to do.
    pub async fn write(&self, events: Vec<(Timestamp, Event)>) -> Result<Vec<(Timestamp, Event)>, DatabaseError> {
        // Servers take turns, so that none waits for rows that another holds.
        let (mut transaction, mut tally, mut early) =
            (self.database.begin_alone().await?, Tally::default(), Vec::new());
        let answers = events
            .iter()
            .filter_map(|(_, event)| if let Event::Answer(id, body) = event { Some((id, body)) } else { None });
        let insert =
            "INSERT INTO giftgenius_answers SELECT value->>0, value->>1 FROM ROWS WHERE true ON CONFLICT DO NOTHING";
        self.with_rows(&mut transaction, insert, &answers.collect::<Vec<_>>()).await?;
        for (time, event) in events {
            let day = self.settings.day(time);
            match event {
                Event::Answer(_, answered) => tally.answer(answered, day),
                Event::Order(ordered) => order(&mut transaction, ordered, day, &mut tally).await?,
                Event::Click(ref id, ref gift, voter) => {
                    if !click(&mut transaction, id, (gift, voter), day, &mut tally).await? {
                        early.push((time, event));
                    }
                }
            }
        }
        self.add(&mut transaction, tally).await?;
        transaction.commit().await?;
        Ok(early)
    }
}
