//! The tools. A new one is a file, a line in `tools!`, and its texts in `texts.toml`.

mod create_gift_order;
mod estimate_delivery;
mod filters;
mod find;
mod get_gift;
mod get_gift_pictures;
mod list;
mod list_choices;
mod profile_to_segments;
mod recommend_gifts;
mod record_click;
mod similar_gifts;

use std::sync::LazyLock;
use std::time::Instant;

use giftgenius_proto::{ErrorCode, Failure, v1};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value, json};

pub use self::find::add_profile;
pub use self::list::list_json;
pub use self::recommend_gifts::recommend_request;
pub use self::similar_gifts::similar_request;
use crate::call::Call;
use crate::relay::new_request_id;
use crate::schema::{self, Schema};
use crate::texts::{TEXTS, ToolText};
use crate::{Audience, Caller, Tools, lenient};

const SHIPPING_ARGUMENTS: [&str; 2] = ["country", "arriveWithinDays"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Informs,
    /// Its answer is a list of gifts.
    Lists,
    /// It changes things.
    Orders,
    /// Hosts keep it from the model.
    ServesCards,
    /// The same, and it adds to the shop's figures.
    Counts,
}

/// A tool's answer.
pub struct Reply {
    pub body: Value,
    /// A list's id, which would only cost a model tokens in the body.
    pub answer_id: Option<String>,
}

#[non_exhaustive]
pub struct Definition {
    pub name: &'static str,
    pub role: Role,
    pub text: &'static ToolText,
    pub input: Schema,
    pub output: Schema,
}

#[derive(Serialize, JsonSchema)]
struct Success<T> {
    ok: bool,
    #[serde(flatten)]
    answer: T,
}

fn success(answer: impl Serialize) -> Value {
    json!(Success { ok: true, answer })
}

/// A failure as the tools give it.
pub fn failure_json(Failure { code, message, .. }: &Failure) -> Value {
    json!({ "ok": false, "error": { "code": code.as_str(), "message": message, "retryable": code.is_retryable() } })
}

trait Tool {
    const NAME: &str;
    const ROLE: Role = Role::Informs;
    const IS_FOR_MODELS: bool = true;
    type Arguments: DeserializeOwned + JsonSchema;
    type Answer: Serialize + JsonSchema;

    fn is_offered(_: &v1::GetShopResponse) -> bool {
        true
    }

    fn list(_: &Self::Answer) -> Option<&list::List> {
        None
    }

    async fn run(arguments: Self::Arguments, call: Call<'_>) -> Result<Self::Answer, Failure>;
}

fn input_schema<T: Tool>() -> Schema {
    schema::of::<T::Arguments>(SchemaSettings::default().for_deserialize())
}

fn definition<T: Tool>(shop: &v1::GetShopResponse, audience: Audience) -> Option<Definition> {
    let mut input = input_schema::<T>();
    let mut output = schema::of::<Success<T::Answer>>(SchemaSettings::default().for_serialize());
    if let Some(Value::Object(properties)) = input.get_mut("properties")
        && T::ROLE == Role::Lists
        && shop.shipping_countries.is_empty()
    {
        properties.retain(|name, _| !SHIPPING_ARGUMENTS.contains(&name.as_str()));
    }
    if let Some(Value::Object(item)) = output["properties"].pointer_mut("/items/items/properties")
        && audience == Audience::Model
    {
        item.shift_remove("image");
    }
    let is_offered = T::is_offered(shop) && (T::IS_FOR_MODELS || audience == Audience::Program);
    is_offered.then(|| Definition { name: T::NAME, role: T::ROLE, text: &TEXTS[T::NAME], input, output })
}

/// Reads arguments leniently.
fn read<T: Tool>(mut given: Map<String, Value>, schema: &Schema) -> Result<T::Arguments, Failure> {
    // Models that have just called profile_to_segments often leave these at the top, and an age must not be lost.
    let stray = ["age", "relationship", "gender"].into_iter().filter(|_| T::ROLE == Role::Lists);
    let stray: Map<String, Value> = stray.filter_map(|name| given.remove_entry(name)).collect();
    if !stray.is_empty() {
        let recipient = given.entry("recipient").or_insert(Value::Null);
        // A recipient may come as JSON in a string.
        let own = recipient.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(recipient.take());
        *recipient = match own {
            Value::Object(own) => {
                stray.into_iter().chain(own.into_iter().filter(|(_, value)| !value.is_null())).collect()
            }
            Value::Null => stray.into(),
            Value::String(text) if text.trim().is_empty() => stray.into(),
            other => other,
        };
    }
    let clean = Value::Object(lenient::object(given, schema, "")?);
    serde_json::from_value(clean).map_err(|error| Failure::invalid("", error.to_string()))
}

async fn run<T: Tool>(given: Map<String, Value>, schema: &Schema, call: Call<'_>) -> Result<Reply, Failure> {
    call.tools.0.limiter.admit(call.caller)?;
    let arguments = read::<T>(given, schema)?;
    if T::ROLE == Role::Orders {
        call.tools.0.limiter.admit_order(call.caller)?;
    }
    let answer = T::run(arguments, call).await?;
    Ok(Reply { answer_id: T::list(&answer).and_then(|list| list.noted_id(call)), body: success(answer) })
}

macro_rules! tools {
    ($($tool:ty,)*) => {
        /// The tools that a shop offers, always in one order.
        pub fn definitions(shop: &v1::GetShopResponse, audience: Audience) -> Vec<Definition> {
            [$(definition::<$tool>(shop, audience),)*].into_iter().flatten().collect()
        }

        async fn run_by_name(name: &str, given: Map<String, Value>, call: Call<'_>) -> Option<Result<Reply, Failure>> {
            $(if name == <$tool>::NAME && (<$tool>::IS_FOR_MODELS || call.caller.audience == Audience::Program) {
                static SCHEMA: LazyLock<Schema> = LazyLock::new(input_schema::<$tool>);
                return Some(run::<$tool>(given, &SCHEMA, call).await);
            })*
            None
        }
    };
}

tools! {
    profile_to_segments::ProfileToSegments,
    recommend_gifts::RecommendGifts,
    similar_gifts::SimilarGifts,
    get_gift::GetGift,
    estimate_delivery::EstimateDelivery,
    create_gift_order::CreateGiftOrder,
    get_gift_pictures::GetGiftPictures,
    record_click::RecordClick,
    find::Find,
    list_choices::ListChoices,
}

impl Tools {
    /// `None` for a tool that does not exist, or that this shop has not turned on.
    pub async fn call(
        &self,
        name: &str,
        given: Map<String, Value>,
        caller: Caller<'_>,
    ) -> Option<Result<Reply, Failure>> {
        let (started, request_id) = (Instant::now(), new_request_id());
        let outcome = run_by_name(name, given, Call { tools: self, request_id: &request_id, caller }).await?;
        let code = outcome.as_ref().err().map(|failure| failure.code);
        let micros = started.elapsed().as_micros() as u64;
        tracing::info!(target: "giftgenius::call", request_id, tool = name, outcome = code.map_or("OK", ErrorCode::as_str), micros);
        (code != Some(ErrorCode::NotConfigured)).then_some(outcome)
    }
}

/// An exact decimal as a JSON number: the one place where money may become a float.
fn number(decimal: &str) -> Number {
    decimal.parse().unwrap_or(0.into())
}

fn amount(money: Option<&v1::Money>) -> Option<Number> {
    money.map(|money| number(&money.amount))
}

fn priced(money: Option<v1::Money>) -> (Number, String) {
    let money = money.unwrap_or_default();
    (number(&money.amount), money.currency)
}

fn kind_name(kind: v1::GiftKind) -> &'static str {
    match kind {
        v1::GiftKind::Unspecified | v1::GiftKind::Physical => "physical",
        v1::GiftKind::Digital => "digital",
        v1::GiftKind::Experience => "experience",
    }
}
