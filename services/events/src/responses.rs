//! What shoppers did with each gift for each interest, as learning takes it.

use giftgenius_database::DatabaseError;
use giftgenius_learning::Response;
use jiff::Timestamp;

use crate::Store;
use crate::tally::weight;

impl Store {
    pub async fn responses(&self, now: Timestamp) -> Result<Vec<Response>, DatabaseError> {
        let select = "SELECT interest, gift_id, looks, votes FROM giftgenius_sightings WHERE looks > 0 ORDER BY 1, 2";
        let rows: Vec<(String, String, f64, f64)> = sqlx::query_as(select).fetch_all(&self.database.pool).await?;
        let today = weight(self.settings.day(now));
        let response = |(interest, gift_id, looks, votes): (String, String, f64, f64)| Response {
            interest,
            gift_id,
            looks: looks / today,
            votes: votes.max(0.0) / today,
        };
        Ok(rows.into_iter().map(response).collect())
    }

    /// The figures of the console stay.
    pub async fn forget_responses(&self) -> Result<(), DatabaseError> {
        for statement in ["UPDATE giftgenius_sightings SET looks = 0, votes = 0", "DELETE FROM giftgenius_voters"] {
            sqlx::query(statement).execute(&self.database.pool).await?;
        }
        Ok(())
    }
}
