//! Whose database it is, so that two shops never share orders, webhooks or figures.

use crate::{Database, DatabaseError};

/// What tells one shop from another. A shop may change any one of these, or move its index, and stay the same.
#[derive(Clone, Debug, Default)]
pub struct Owner {
    pub url: String,
    pub name: String,
    pub index: String,
    /// The database is this shop's, whatever it says.
    pub adopts: bool,
}

impl Owner {
    fn is(&self, (url, name, index): &(String, String, String)) -> bool {
        let is_named_alike = match (url.as_str(), self.url.as_str()) {
            ("", _) | (_, "") => !name.is_empty() && *name == self.name,
            (one, other) => one == other,
        };
        is_named_alike || *index == self.index
    }

    /// `table` has the columns `url`, `name` and `index_location`.
    pub async fn claim(&self, database: &Database, table: &str) -> Result<(), DatabaseError> {
        let (mut transaction, known) =
            (database.begin_alone().await?, format!("SELECT url, name, index_location FROM {table}"));
        let known = sqlx::query_as::<_, (String, String, String)>(&known);
        let statement = match known.fetch_optional(&mut *transaction).await? {
            None => format!("INSERT INTO {table} VALUES ($1, $2, $3)"),
            Some(known) if known == (self.url.clone(), self.name.clone(), self.index.clone()) => return Ok(()),
            Some(known) if self.adopts || self.is(&known) => {
                format!("UPDATE {table} SET url = $1, name = $2, index_location = $3")
            }
            Some((.., index)) => return Err(DatabaseError::OtherShop { section: database.section, index }),
        };
        sqlx::query(&statement).bind(&self.url).bind(&self.name).bind(&self.index).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}
