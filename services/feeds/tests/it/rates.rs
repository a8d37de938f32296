//! Exchange rates from the ECB, the NBU and the settings.

use giftgenius_catalog::{Currency, Money, Rates};
use giftgenius_feeds::{Cause, RateSources};
use jiff::civil::date;

use crate::support::{Shop, assert_says, file, read, response, serve};

const ECB: &str = "<gesmes:Envelope xmlns:gesmes='http://www.gesmes.org/xml/2002-08-01'><Cube>\
    <Cube time='2024-03-01'><Cube currency='USD' rate='1.25'/><Cube currency='JPY' rate='200'/></Cube>\
    <Cube time='2024-02-29'><Cube currency='USD' rate='9'/></Cube>\
    </Cube></gesmes:Envelope>";
const NBU: &str = r#"[{"r030":840,"txt":"Долар США","rate":37.5,"cc":"USD","exchangedate":"04.03.2024"},
    {"r030":978,"txt":"Євро","rate":40,"cc":"EUR","exchangedate":"04.03.2024"}]"#;
const MIXED: &str = "id,title,price\n1,Mug,10 USD\n2,Jug,12 USD\n3,Pot,48 EUR\n";

fn load(catalog: &str, text: &str, fixed: &[(&str, &str)]) -> Result<Rates, String> {
    let rates = file(text);
    let sources = RateSources {
        file: (!text.is_empty()).then(|| rates.path().to_owned()),
        per_unit: fixed.iter().map(|(code, rate)| (code.parse().unwrap(), rate.parse().unwrap())).collect(),
        indicative: false,
    };
    sources.load(catalog.parse().unwrap()).map_err(|error| error.to_string())
}

fn convert(rates: &Rates, amount: &str, from: &str, to: &str) -> String {
    let money = Money::new(amount.parse().unwrap(), from.parse().unwrap());
    rates.convert(money, to.parse().unwrap()).map_or("no rate".to_owned(), |money| money.to_string())
}

#[test]
fn the_ecb_quotes_units_per_euro_and_its_newest_day_counts() {
    let rates = load("USD", ECB, &[]).unwrap();
    assert_eq!(rates.date(), Some(date(2024, 3, 1)));
    assert_eq!(convert(&rates, "48", "EUR", "USD"), "60.00 USD");
    assert_eq!(convert(&rates, "1600", "JPY", "USD"), "10.00 USD");
    assert_eq!(convert(&rates, "1", "UAH", "USD"), "no rate");
}

#[test]
fn the_nbu_quotes_hryvnias_per_unit() {
    let rates = load("USD", &format!("\u{feff}{NBU}"), &[]).unwrap();
    assert_eq!(rates.date(), Some(date(2024, 3, 4)));
    assert_eq!(convert(&rates, "2", "USD", "UAH"), "75.00 UAH");
    // Neither 1 / 37.5 nor 40 / 37.5 has an end, so these show that no rate is rounded.
    assert_eq!(convert(&rates, "375", "UAH", "USD"), "10.00 USD");
    assert_eq!(convert(&rates, "15", "EUR", "USD"), "16.00 USD");
}

#[test]
fn fixed_rates_win_over_the_file() {
    let rates = load("USD", ECB, &[("EUR", "0.5"), ("UAH", "40")]).unwrap();
    assert_eq!(convert(&rates, "10", "USD", "EUR"), "5.00 EUR");
    assert_eq!(convert(&rates, "400", "UAH", "JPY"), "1600 JPY");
}

#[test]
fn a_fixed_rate_joins_a_file_that_lacks_the_catalog_currency() {
    assert_says(&load("AZN", ECB, &[]).unwrap_err(), "no rate for the catalog currency AZN");
    assert_eq!(convert(&load("AZN", ECB, &[("USD", "0.5")]).unwrap(), "4", "EUR", "AZN"), "10.00 AZN");
}

#[test]
fn rates_are_old_after_a_week_and_fixed_ones_never() {
    let rates = load("USD", ECB, &[]).unwrap();
    assert_eq!(rates.staleness(date(2024, 3, 8)), None);
    assert_says(&rates.staleness(date(2024, 3, 9)).unwrap(), "2024-03-01, 8 days ago");
    assert_eq!(load("USD", "", &[("UAH", "40")]).unwrap().staleness(date(2099, 1, 1)), None);
}

#[test]
fn bad_rates_are_refused() {
    assert_says(&load("USD", "", &[("UAH", "0")]).unwrap_err(), "currency.per_unit.UAH is 0");
    for (text, words) in [
        (ECB.replace("1.25", "-1"), "the rate of USD is \"-1\""),
        (ECB[..ECB.find("<Cube currency='JPY'").unwrap()].to_owned(), "cut short"),
        (NBU.replace("04.03.2024", "2024-03-04"), "is not DD.MM.YYYY"),
        ("<html><body>Sign in</body></html>".to_owned(), "it holds no rates"),
    ] {
        assert_says(&load("USD", &text, &[]).unwrap_err(), words);
    }
}

#[test]
fn a_product_without_a_rate_is_reported() {
    assert_eq!(read(MIXED).problems(), [(4, Cause::MissingRate)]);
}

#[test]
fn products_keep_their_currency_and_old_rates_draw_a_warning() {
    let server = serve(|_| response(200, ECB));
    let catalog = Shop::with(|shop| shop.rates.file = Some(format!("{server}/rates.xml").into())).read(MIXED).unwrap();
    assert_eq!(catalog.gifts[2].variants[0].price.currency, Currency::EUR);
    assert_says(&catalog.report.warnings[0], "the exchange rates are old");
}

#[test]
fn the_nbus_newest_rate_counts_and_is_for_its_units() {
    let quote = |day, rate| format!(r#"{{"exchangedate":"{day}.06.2026","cc":"HUF","rate":{rate},"units":100}}"#);
    let bank = file(format!("[{},{}]", quote("02", 12.5), quote("01", 11.0)));
    let rates = RateSources { file: Some(bank.path().into()), ..RateSources::default() }.load(Currency::UAH).unwrap();
    let converted = rates.convert(Money::new(1_000.into(), "HUF".parse().unwrap()), Currency::UAH);
    assert_eq!(converted.unwrap().to_string(), "125.00 UAH");
}
