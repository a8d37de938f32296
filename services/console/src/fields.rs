//! The values of a query or a form.

use std::str::FromStr;

use giftgenius_recommender::limits::quoted;
use url::form_urlencoded;

use crate::visit::{Problem, Result};

#[derive(Clone, Default)]
pub(crate) struct Fields(Vec<(String, String)>);

impl Fields {
    pub(crate) fn of(encoded: &[u8]) -> Self {
        Self(form_urlencoded::parse(encoded).into_owned().filter(|(_, value)| !value.trim().is_empty()).collect())
    }

    pub(crate) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Empty if it is missing.
    pub(crate) fn text<'a>(&'a self, name: &'a str) -> &'a str {
        self.all(name).next().unwrap_or_default()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.all(name).next().is_some()
    }

    /// `wanted` says what it should be.
    pub(crate) fn parsed<T: FromStr>(&self, name: &str, wanted: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            text.trim().parse().map_err(|_| Problem::invalid(format!("{name} is {}; give {wanted}", quoted(text))))
        };
        self.all(name).next().map(parse).transpose()
    }

    pub(crate) fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.parsed(name, "a number")
    }

    pub(crate) fn without(mut self, names: &[&str]) -> Self {
        self.0.retain(|(own, _)| !names.contains(&own.as_str()));
        self
    }

    pub(crate) fn with(self, name: &str, value: impl ToString) -> Self {
        let mut fields = self.without(&[name]);
        fields.0.push((name.to_owned(), value.to_string()));
        fields
    }

    pub(crate) fn link(&self, path: &str) -> String {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish();
        if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
    }
}

pub(crate) fn link(path: &str, name: &str, value: impl ToString) -> String {
    Fields::default().with(name, value).link(path)
}
