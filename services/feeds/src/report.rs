//! What an import found, and what the shop should mend.

use serde::Serialize;

/// Each cause lists this many problems; its count goes on.
const LISTED_PER_CAUSE: u64 = 1_000;

/// A kind of problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    MalformedRow,
    ShortRow,
    MissingId,
    DuplicateId,
    OrphanVariant,
    MissingTitle,
    MissingPrice,
    BadPrice,
    MissingCurrency,
    MissingRate,
    BadValue,
    IgnoredValue,
    BadLink,
    Unpublished,
    Hidden,
}

impl Cause {
    /// What happened, and what to do about it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::MalformedRow => "skipped, malformed: export the file again, and quote cells that hold the separator",
            Self::ShortRow => "read, but short of cells: check that the values sit under their headers",
            Self::MissingId => "skipped, no id: give each row one, or name another column with --map id=COLUMN",
            Self::DuplicateId => "skipped, repeated id: give each its own, and variants a shared group_id",
            Self::OrphanVariant => "skipped, a variant without its product: export the product too",
            Self::MissingTitle => "skipped, no title: add one",
            Self::MissingPrice => "skipped, no positive price: add one",
            Self::BadPrice => "skipped, unreadable price: write it as a number such as 12.50",
            Self::MissingCurrency => "skipped, no currency: name it, as in --currency USD",
            Self::MissingRate => "skipped, no exchange rate: set currency.rates or currency.per_unit",
            Self::BadValue => "skipped, unreadable stock or age: correct the value",
            Self::IgnoredValue => "read without an unreadable value: correct it",
            Self::BadLink => "read without a link that is not HTTP(S): give a full https:// address",
            Self::Unpublished => "skipped, a draft or hidden in the shop: publish it to have it recommended",
            Self::Hidden => "skipped, as catalog.hide asks",
        }
    }
}

/// One thing wrong with one row.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub file: String,
    /// Counts the file's lines, or the sheet's rows, from 1.
    pub line: u64,
    pub id: String,
    pub cause: Cause,
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct CauseSummary {
    pub cause: Cause,
    pub count: u64,
    pub advice: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct FeedSummary {
    pub file: String,
    pub format: &'static str,
}

/// The outcome of an import. `products` is `indexed` plus `skipped`.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    pub products: u64,
    pub variants: u64,
    pub indexed: u64,
    pub skipped: u64,
    pub sold_out: u64,
    pub without_link: u64,
    /// Indexed products with a variant that no cart link can name.
    pub without_cart_id: u64,
    pub feeds: Vec<FeedSummary>,
    /// The commonest first.
    pub causes: Vec<CauseSummary>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
}

impl Report {
    pub(crate) fn add(&mut self, problem: Problem) {
        let cause = problem.cause;
        let place = self.causes.iter().position(|summary| summary.cause == cause).unwrap_or_else(|| {
            self.causes.push(CauseSummary { cause, count: 0, advice: cause.advice() });
            self.causes.len() - 1
        });
        self.causes[place].count += 1;
        if self.causes[place].count <= LISTED_PER_CAUSE {
            self.problems.push(problem);
        }
    }

    pub fn examples(&self, cause: Cause) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(move |problem| problem.cause == cause)
    }
}
