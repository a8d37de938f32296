//! Reads arguments as models really send them: numbers and JSON inside strings, and `null` or `""` for "absent".

use giftgenius_proto::Failure;
use serde_json::{Map, Number, Value};

use crate::schema::Schema;

/// A string longer than this is not searched for JSON.
const MAX_EMBEDDED_BYTES: usize = 256 << 10;

/// `excludeIds` and `exclude_ids` are one name.
fn is_same_name(one: &str, other: &str) -> bool {
    let letters = |name: &str| {
        name.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>()
    };
    one == other || (one.len().abs_diff(other.len()) <= 3 && letters(one) == letters(other))
}

fn number(value: &Value) -> Option<Number> {
    match value {
        Value::Number(number) => Some(number.clone()),
        Value::String(text) => text.trim().parse().ok().or_else(|| Number::from_f64(text.trim().parse().ok()?)),
        _ => None,
    }
}

fn wrong(path: &str, value: &Value, wanted: &str) -> Failure {
    let shown: String = value.to_string().chars().take(80).collect();
    Failure::invalid(path, format!("{path} is {shown}; give {wanted}"))
}

/// Keeps the properties that the schema knows, each in the type that it names.
pub(crate) fn object(
    mut given: Map<String, Value>,
    schema: &Schema,
    path: &str,
) -> Result<Map<String, Value>, Failure> {
    let mut clean = Map::new();
    for (name, property) in schema.get("properties").and_then(Value::as_object).into_iter().flatten() {
        let Some((_, value)) = given.iter_mut().find(|(key, _)| is_same_name(key, name)) else { continue };
        let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        clean.extend(read(value.take(), property, &path)?.map(|value| (name.clone(), value)));
    }
    Ok(clean)
}

fn read(value: Value, schema: &Value, path: &str) -> Result<Option<Value>, Failure> {
    let wanted = schema["type"].as_str().unwrap_or_default();
    let value = match value {
        Value::Null => return Ok(None),
        Value::String(text) if matches!(text.trim(), "" | "null") => return Ok(None),
        Value::String(text) if matches!(wanted, "object" | "array") && text.trim_start().starts_with(['{', '[']) => {
            let embedded = (text.len() <= MAX_EMBEDDED_BYTES).then(|| serde_json::from_str(&text).ok()).flatten();
            embedded.ok_or_else(|| wrong(path, &Value::String(text), &format!("a JSON {wanted}")))?
        }
        value => value,
    };
    let read_value = match (wanted, value) {
        ("object", Value::Object(given)) => object(given, schema.as_object().unwrap_or(&Map::new()), path)?.into(),
        ("object", other) => {
            let names: Vec<&str> =
                schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
            return Err(wrong(path, &other, &format!("an object with {}", names.join(", "))));
        }
        ("array", value) => {
            let items = if let Value::Array(items) = value { items } else { vec![value] };
            items
                .into_iter()
                .filter_map(|item| read(item, &schema["items"], path).transpose())
                .collect::<Result<_, _>>()?
        }
        ("string", Value::Number(number)) => number.to_string().into(),
        ("string", Value::String(text)) => text.into(),
        ("number", value) => number(&value).ok_or_else(|| wrong(path, &value, "a number such as 49.90"))?.into(),
        ("integer", value) => {
            // Someone of two and a half is two.
            let whole = number(&value)
                .and_then(|number| number.as_f64())
                .filter(|number| number.fract() == 0.0 || path.ends_with("age"));
            let whole = whole.ok_or_else(|| wrong(path, &value, "a whole number"))?.floor();
            if whole.abs() > i32::MAX.into() {
                return Err(wrong(
                    path,
                    &value,
                    &format!("a number from {} to {}", schema["minimum"], schema["maximum"]),
                ));
            }
            (whole as i32).into()
        }
        ("boolean", Value::Bool(truth)) => truth.into(),
        ("boolean", value) => {
            let truth = value.as_str().and_then(|text| text.trim().to_lowercase().parse::<bool>().ok());
            truth.ok_or_else(|| wrong(path, &value, "true or false"))?.into()
        }
        (_, other) => return Err(wrong(path, &other, "text")),
    };
    Ok(Some(read_value))
}
