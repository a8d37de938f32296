//! Takes over the counts of `unmet.json`, which format 1 of an index directory has.

use std::path::PathBuf;

use giftgenius_database::DatabaseError;
use jiff::Timestamp;
use serde::Deserialize;

use crate::tally::{Tally, miss_name};
use crate::{EventSettings, Miss, Store};

#[derive(Deserialize)]
struct Counts {
    misses: Vec<Miss>,
}

impl EventSettings {
    pub(crate) fn unmet_file(&self) -> PathBuf {
        self.index.join("unmet.json")
    }
}

impl Store {
    /// They count for the day on which the file was last written.
    pub(crate) async fn carry_over(&self) -> Result<(), DatabaseError> {
        let path = self.settings.unmet_file();
        let Ok(bytes) = std::fs::read(&path) else { return Ok(()) };
        let Ok(Counts { misses }) = serde_json::from_slice(&bytes) else { return Ok(()) };
        let written =
            path.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.try_into().ok());
        let (day, mut tally) = (self.settings.day(written.unwrap_or_else(Timestamp::now)), Tally::default());
        misses.iter().for_each(|miss| {
            tally.add("unmet", day, &miss_name(miss.budget_up_to, None, &miss.segment), miss.requests)
        });
        let mut transaction = self.database.begin_alone().await?;
        // The file may outlive the commit, and must count once.
        let mark =
            sqlx::query("INSERT INTO giftgenius_totals VALUES ('carried_over', '', $1, 1) ON CONFLICT DO NOTHING");
        if mark.bind(xxhash_rust::xxh3::xxh3_64(&bytes).to_string()).execute(&mut *transaction).await?.rows_affected()
            > 0
        {
            self.add(&mut transaction, tally).await?;
        }
        transaction.commit().await?;
        let _ = std::fs::remove_file(path);
        Ok(())
    }
}
