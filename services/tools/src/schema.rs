//! JSON schemas from the types, in the plain form that every client reads.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

pub(crate) type Schema = Map<String, Value>;

/// Takes out null unions, formats and defaults, each of which breaks some client.
fn make_plain(schema: &mut Schema) {
    schema.retain(|key, _| !["title", "format", "default"].contains(&key.as_str()));
    if let Some(Value::Array(types)) = schema.get("type") {
        let one = types.iter().find(|name| *name != "null").cloned();
        schema.insert("type".into(), one.unwrap_or_default());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    for (key, value) in schema {
        let children: Vec<&mut Value> = match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().collect(),
            ("items", items) => vec![items],
            _ => Vec::new(),
        };
        children.into_iter().filter_map(Value::as_object_mut).for_each(make_plain);
    }
}

pub(crate) fn of<T: JsonSchema>(settings: SchemaSettings) -> Schema {
    let settings = settings.with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>().as_object().cloned().unwrap_or_default();
    schema.remove("description");
    make_plain(&mut schema);
    schema
}
