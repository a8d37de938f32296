//! Why a database cannot be used. `section` is that of its settings, and the name of what it holds.

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DatabaseError {
    #[error("{0}")]
    Setting(String),
    #[error("the {section} database has format {found}, from a newer GiftGenius than this one; upgrade this one")]
    NewerFormat { section: &'static str, found: i64 },
    #[error(
        "it holds the {section} of the shop whose index is {index}; give this shop another {section}.database or, if \
         it is the same shop, start once with {section}.adopt = true"
    )]
    OtherShop { section: &'static str, index: String },
    #[error(
        "its tables cannot be made or brought up to date: {0}; start one server with a role that owns them and may CREATE"
    )]
    Migration(#[source] sqlx::Error),
    #[error("the database failed: {0}")]
    Failed(#[from] sqlx::Error),
}
