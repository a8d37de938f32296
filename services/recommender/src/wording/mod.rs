//! Sentences in the shopper's language, from its `messages.ftl`.

mod advice;
mod reason;

use std::cell::OnceCell;
use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use giftgenius_catalog::{Language, Money};
use icu_decimal::DecimalFormatter;
use icu_locale_core::Locale;
use rust_decimal::Decimal;

pub(crate) use self::advice::advice;
pub(crate) use self::reason::Reasons;

fn bundle(language: Language) -> &'static FluentBundle<FluentResource> {
    static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; Language::COUNT] = [const { OnceLock::new() }; _];
    BUNDLES[language.index()].get_or_init(|| {
        let tested = "a test loads the built-in messages";
        let source = giftgenius_index_data::language_file(language.code(), "messages.ftl").to_owned();
        let mut bundle = FluentBundle::new_concurrent(vec![language.code().parse().expect(tested)]);
        // Isolation marks would reach the model as noise.
        bundle.set_use_isolating(false);
        bundle.add_resource(FluentResource::try_new(source).expect(tested)).expect(tested);
        bundle
    })
}

pub(crate) struct Speaker<'a> {
    pub(crate) language: Language,
    locale: &'a str,
    numbers: OnceCell<Option<DecimalFormatter>>,
}

impl<'a> Speaker<'a> {
    pub(crate) fn new(language: Language, locale: &'a str) -> Self {
        Self { language, locale, numbers: OnceCell::new() }
    }

    pub(crate) fn say<const N: usize>(&self, id: &str, variables: [(&str, FluentValue); N]) -> String {
        let bundle = bundle(self.language);
        let pattern = bundle.get_message(id).and_then(|message| message.value());
        let mut errors = Vec::new();
        let variables = FluentArgs::from_iter(variables);
        let text = pattern.map(|pattern| bundle.format_pattern(pattern, Some(&variables), &mut errors).into_owned());
        debug_assert!(text.is_some() && errors.is_empty(), "message {id}: {errors:?}");
        text.unwrap_or_default()
    }

    /// Each text in quotes, joined as a list.
    pub(crate) fn quoted<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> String {
        self.list(texts.into_iter().map(|text| self.say("quoted", [("text", text.into())])).collect())
    }

    pub(crate) fn list(&self, mut parts: Vec<String>) -> String {
        let last = parts.pop().unwrap_or_default();
        if parts.is_empty() {
            last
        } else {
            self.say("both", [("first", parts.join(", ").into()), ("second", last.into())])
        }
    }

    /// In the shopper's own format where the answer is in their language, and else in that language's.
    pub(crate) fn number(&self, number: Decimal) -> String {
        let formatter = self.numbers.get_or_init(|| {
            let own = Locale::try_from_str(&self.locale.replace('_', "-")).ok();
            let own = own.filter(|locale| locale.id.language.as_str() == self.language.code());
            let locale = own.or_else(|| Locale::try_from_str(self.language.code()).ok())?;
            DecimalFormatter::try_new(locale.into(), Default::default()).ok()
        });
        let plain = number.to_string();
        let formatted =
            formatter.as_ref().zip(plain.parse().ok()).map(|(formatter, number)| formatter.format(&number).to_string());
        formatted.unwrap_or(plain)
    }

    pub(crate) fn money(&self, money: Money) -> String {
        let mut amount = money.amount.normalize();
        if amount.scale() > 0 {
            amount.rescale(amount.scale().max(money.currency.decimals()));
        }
        self.say("money", [("amount", self.number(amount).into()), ("currency", money.currency.code().into())])
    }

    /// With a capital and a full stop.
    pub(crate) fn sentence(&self, text: &str) -> String {
        let mut letters = text.chars();
        let mut sentence = String::with_capacity(text.len() + 2);
        if let Some(first) = letters.next() {
            // Not every language's capital of i is I.
            let special = bundle(self.language).has_message("capital-i") && first == 'i';
            sentence += &if special { self.say("capital-i", []) } else { first.to_uppercase().collect() };
        }
        sentence.push_str(letters.as_str());
        if !sentence.ends_with('.') {
            sentence.push('.');
        }
        sentence
    }
}

#[cfg(test)]
mod tests {
    use giftgenius_catalog::Currency;

    use super::*;

    #[test]
    fn money_is_in_the_shoppers_format() {
        let money = Money::new("112345.5".parse().unwrap(), Currency::USD);
        let shown = |language, locale| Speaker::new(language, locale).money(money);
        assert_eq!(shown(Language::EN, "en-US"), "112,345.50 USD");
        assert_eq!(shown(Language::EN, "en-IN"), "1,12,345.50 USD");
        assert_eq!(shown(Language::UK, "uk_UA"), "112\u{a0}345,50 USD");
        assert_eq!(shown(Language::of_code("az").unwrap(), "ja-JP"), "112.345,50 USD");
        let zloty = Money::new(104.into(), "PLN".parse().unwrap());
        assert_eq!(Speaker::new(Language::of_code("pl").unwrap(), "pl").money(zloty), "104 zł");
    }
}
