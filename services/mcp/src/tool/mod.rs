//! The tools. Each is one gRPC call; a new one is a file, a line in `tools!`, and its texts in `app/app.toml`.

mod create_gift_order;
mod estimate_delivery;
mod filters;
mod get_gift;
mod list;
mod profile_to_segments;
mod recommend_gifts;
mod similar_gifts;

use std::sync::{Arc, LazyLock};

use giftgenius_proto::{Failure, v1};
use rmcp::model::{Tool as Definition, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value, json};

pub use self::list::list_json;
pub use self::recommend_gifts::recommend_request;
pub use self::similar_gifts::similar_request;
use crate::app::APP;
use crate::schema::{self, Schema};
use crate::{Adapter, lenient, page};

const SHIPPING_ARGUMENTS: [&str; 2] = ["country", "arriveWithinDays"];

/// One call's surroundings.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) adapter: &'a Adapter,
    pub(crate) request_id: &'a str,
    /// The host's hint.
    pub(crate) locale: Option<&'a str>,
    /// The host's anonymous id of the shopper.
    pub(crate) shopper: Option<&'a str>,
}

impl Call<'_> {
    fn locale_or_hint(&self, given: Option<String>) -> String {
        given.or(self.locale.map(str::to_owned)).unwrap_or_default()
    }
}

pub(crate) struct Reply {
    pub(crate) answer: Value,
    /// For the widget alone.
    pub(crate) view: Option<Value>,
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

trait Tool {
    const NAME: &str;
    const CHANGES_THINGS: bool = false;
    const SHOWS_WIDGET: bool = false;
    type Arguments: DeserializeOwned + JsonSchema;
    type Answer: Serialize + JsonSchema;

    fn is_offered(_: &v1::GetShopResponse) -> bool {
        true
    }

    /// The answer, and what only the widget gets.
    async fn run(arguments: Self::Arguments, call: Call<'_>) -> Result<(Self::Answer, Option<Value>), Failure>;
}

fn input_schema<T: Tool>() -> Schema {
    schema::of::<T::Arguments>(SchemaSettings::default().for_deserialize())
}

fn definition<T: Tool>(shop: &v1::GetShopResponse) -> Definition {
    let (text, mut input) = (&APP.tools[T::NAME], input_schema::<T>());
    if let Some(Value::Object(properties)) =
        input.get_mut("properties").filter(|_| T::SHOWS_WIDGET && shop.shipping_countries.is_empty())
    {
        properties.retain(|name, _| !SHIPPING_ARGUMENTS.contains(&name.as_str()));
    }
    let mut about = json!({
        "openai/toolInvocation/invoking": text.invoking,
        "openai/toolInvocation/invoked": text.invoked,
        "openai/widgetAccessible": true,
    });
    if T::SHOWS_WIDGET {
        let uri = page::widget_uri(shop);
        (about["ui"], about["openai/outputTemplate"]) = (json!({ "resourceUri": uri }), uri.into());
    }
    let annotations = ToolAnnotations::new().read_only(!T::CHANGES_THINGS).idempotent(true);
    Definition::new(T::NAME, text.description.clone(), input)
        .with_title(&text.title)
        .with_raw_output_schema(Arc::new(schema::of::<Success<T::Answer>>(SchemaSettings::default().for_serialize())))
        .with_annotations(annotations.destructive(T::CHANGES_THINGS).open_world(T::CHANGES_THINGS))
        .with_meta(crate::server::meta(about))
}

/// Reads arguments leniently. It also returns them as they were understood.
fn read<T: Tool>(mut given: Map<String, Value>, schema: &Schema) -> Result<(T::Arguments, Value), Failure> {
    // Models that have just called profile_to_segments often leave these at the top, and an age must not be lost.
    if T::SHOWS_WIDGET && given.get("recipient").is_none_or(Value::is_null) {
        let stray = ["age", "relationship", "gender"].into_iter().filter_map(|name| given.remove_entry(name));
        let stray: Map<String, Value> = stray.collect();
        given.extend((!stray.is_empty()).then(|| ("recipient".to_owned(), stray.into())));
    }
    let clean = Value::Object(lenient::object(given, schema, "")?);
    let arguments = serde::Deserialize::deserialize(&clean).map_err(|error| Failure::invalid("", error.to_string()))?;
    Ok((arguments, clean))
}

async fn run<T: Tool>(given: Map<String, Value>, schema: &Schema, call: Call<'_>) -> Result<Reply, Failure> {
    call.adapter.0.limiter.admit(call.shopper)?;
    let (arguments, clean) = read::<T>(given, schema)?;
    let (answer, mut view) = T::run(arguments, call).await?;
    if let Some(view) = &mut view {
        let shop = call.adapter.shop().await;
        (view["tool"], view["arguments"]) = (T::NAME.into(), clean);
        view["shop"] = json!({ "name": shop.name, "takesOrders": shop.takes_orders });
    }
    Ok(Reply { answer: success(answer), view })
}

macro_rules! tools {
    ($($tool:ty,)*) => {
        /// Always in one order.
        pub(crate) fn listed(shop: &v1::GetShopResponse) -> Vec<Definition> {
            [$(<$tool>::is_offered(shop).then(|| definition::<$tool>(shop)),)*].into_iter().flatten().collect()
        }

        /// `None` for a tool that does not exist, or that this shop has not turned on.
        pub(crate) async fn call(name: &str, given: Map<String, Value>, call: Call<'_>) -> Option<Result<Reply, Failure>> {
            $(if name == <$tool>::NAME {
                static SCHEMA: LazyLock<Schema> = LazyLock::new(input_schema::<$tool>);
                let outcome = run::<$tool>(given, &SCHEMA, call).await;
                let is_off = outcome.as_ref().is_err_and(|failure| failure.code == giftgenius_proto::ErrorCode::NotConfigured);
                return (!is_off).then_some(outcome);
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
