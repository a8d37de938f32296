//! JSON values as text.

use std::borrow::Cow;

use serde_json::Value;

use super::price::unambiguous;

/// A value as the text that a table's cell would hold.
pub(crate) fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        Value::Number(number) if number.is_f64() => unambiguous(number.as_f64().unwrap_or_default()).into(),
        Value::Number(_) | Value::Bool(_) => value.to_string().into(),
        Value::Array(values) => values.iter().map(text).collect::<Vec<_>>().join(", ").into(),
        Value::Null | Value::Object(_) => "".into(),
    }
}

pub(crate) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
