//! Prices such as `1.299,00 €`, `1 250 грн` and `₹1,10,990`.

use std::str::FromStr;

use giftgenius_catalog::{Currency, clip};
use rust_decimal::Decimal;

use super::names::is_any;

/// What separates whole units from cents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    fn of(sign: char) -> Self {
        if sign == '.' { Self::Point } else { Self::Comma }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    fn sign(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

impl FromStr for DecimalMark {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "point" | "dot" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(format!("{text:?} is not a decimal mark; use point or comma")),
        }
    }
}

/// What a number's own spelling says about its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    NoMark,
    Shows(DecimalMark),
    /// `1,299`: a thousand, or a little over one.
    Ambiguous,
}

/// The currency written in a price.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    None,
    Known(Currency),
    /// A sign that several currencies use.
    Shared(&'static str),
}

const SIGNS: [(&str, &str); 19] = [
    ("EUR", "€|euro|euros|євро|евро|avro"),
    ("UAH", "₴|грн|гривня|гривні|гривень|гривен"),
    ("AZN", "₼|man|manat|ман|манат"),
    ("GBP", "£"),
    ("INR", "₹"),
    ("USD", "us$|$us|usd$|$usd|дол|долл"),
    ("CAD", "c$|ca$"),
    ("AUD", "a$|au$"),
    ("NZD", "nz$"),
    ("BRL", "r$"),
    ("RUB", "₽|руб|р"),
    ("PLN", "zł"),
    ("CZK", "kč"),
    ("TRY", "₺|tl"),
    ("KZT", "₸"),
    ("GEL", "₾"),
    ("ILS", "₪"),
    ("KRW", "₩"),
    ("HUF", "ft"),
];

pub(crate) fn unit(text: &str) -> Option<Unit> {
    let text = text.trim_matches(|sign: char| sign.is_whitespace() || sign == '.');
    if text.is_empty() {
        return Some(Unit::None);
    }
    if let Ok(currency) = text.parse() {
        return Some(Unit::Known(currency));
    }
    let text = text.to_lowercase();
    let known = SIGNS.iter().find(|(_, signs)| is_any(&text, signs)).and_then(|(code, _)| code.parse().ok());
    known.map(Unit::Known).or(["$", "¥", "kr", "rs"].into_iter().find(|sign| *sign == text).map(Unit::Shared))
}

/// A price split into its number and its currency, before the decimal mark is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WrittenPrice<'a> {
    number: &'a str,
    /// The power of ten in `1.25E+03`.
    exponent: Option<i8>,
    negative: bool,
    pub(crate) unit: Unit,
}

fn is_group_gap(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, '\'' | '’')
}

impl<'a> WrittenPrice<'a> {
    pub(crate) fn read(text: &'a str) -> Option<Self> {
        let text = text.trim().trim_start_matches('\'').trim_end_matches(",-").trim_end_matches("/-");
        let mut start = text.find(|sign: char| sign.is_ascii_digit())?;
        let end = text.rfind(|sign: char| sign.is_ascii_digit())? + 1;
        // In `.99` the mark belongs to the number; in `Rs.99` it does not.
        if text[..start].strip_suffix(['.', ',']).is_some_and(|before| !before.ends_with(char::is_alphabetic)) {
            start -= 1;
        }
        let (before, number) = (&text[..start], &text[start..end]);
        // A spreadsheet signs its exponents, and without a sign `1e5` may be anything.
        let (number, exponent) = match number.split_once(['e', 'E']) {
            Some((number, power)) if power.starts_with(['+', '-']) => (number, Some(power.parse().ok()?)),
            _ => (number, None),
        };
        if !number.chars().all(|sign| sign.is_ascii_digit() || matches!(sign, '.' | ',') || is_group_gap(sign)) {
            return None;
        }
        let unit = match (unit(before.trim().trim_matches(['-', '−', '+']))?, unit(&text[end..])?) {
            (Unit::None, unit) | (unit, Unit::None) => unit,
            (Unit::Shared(_), unit) | (unit, Unit::Shared(_)) => unit,
            (first, second) => (first == second).then_some(first)?,
        };
        Some(Self { number, exponent, negative: before.contains(['-', '−']), unit })
    }

    pub(crate) fn spelling(&self) -> Spelling {
        let Some(last) = self.number.rfind(['.', ',']) else { return Spelling::NoMark };
        let (whole, mark, tail) =
            (&self.number[..last], DecimalMark::of(self.number.as_bytes()[last].into()), &self.number[last + 1..]);
        if whole.contains(mark.sign()) {
            Spelling::Shows(mark.other())
        } else if self.exponent.is_none()
            && tail.len() == 3
            && (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
        {
            Spelling::Ambiguous
        } else {
            Spelling::Shows(mark)
        }
    }

    /// The amount, where `column` is the mark that the column as a whole uses.
    pub(crate) fn amount(&self, column: Option<DecimalMark>) -> Result<Decimal, String> {
        let quoted = || format!("{:?}", clip(self.number, 40));
        let mark = match self.spelling() {
            Spelling::NoMark => DecimalMark::Point,
            Spelling::Shows(mark) => mark,
            Spelling::Ambiguous => column.ok_or_else(|| ambiguity(self.number))?,
        };
        let (whole, cents) = self.number.split_once(mark.sign()).unwrap_or((self.number, "0"));
        let groups: Vec<&str> = whole.split(|sign| sign == mark.other().sign() || is_group_gap(sign)).collect();
        // Indian grouping is in twos, but always ends in a three.
        let grouped = match groups.as_slice() {
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && last.len() == 3
                    && middle.iter().all(|group| matches!(group.len(), 2 | 3))
            }
            _ => true,
        };
        let amount = Decimal::from_str(&format!("0{}.{cents}", groups.concat())).ok().filter(|_| grouped);
        let scaled = |amount, power| Decimal::from_scientific(&format!("{amount}e{power}")).ok();
        let amount = amount.and_then(|amount| self.exponent.map_or(Some(amount), |power| scaled(amount, power)));
        // Six places are more than any currency has, and fewer than a spreadsheet's rounding noise.
        let amount = amount.ok_or_else(|| format!("{} is not a number", quoted()))?.round_dp(6).normalize();
        Ok(if self.negative { -amount } else { amount })
    }
}

pub(crate) fn ambiguity(number: &str) -> String {
    format!("the mark in {number:?} may separate thousands or decimals; say which with --decimal-mark point or comma")
}

/// Writes a machine's number so that no reader could take its point for a thousands mark.
pub(crate) fn unambiguous(number: f64) -> String {
    let text = number.to_string();
    if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) { text + "0" } else { text }
}

/// A plain number with either decimal mark, for ages and boosts.
pub(crate) fn fraction(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// A count, which spreadsheets may write as `1,200` or `12.0`, and below zero as `(2)` or `2-`.
pub(crate) fn count(text: &str) -> Option<i64> {
    let owed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or(text.strip_suffix('-'));
    if let Some(owed) = owed.and_then(|number| number.parse::<u32>().ok()) {
        return Some(-i64::from(owed));
    }
    let written = WrittenPrice::read(text).filter(|written| written.unit == Unit::None)?;
    // Nobody counts in thousandths, so an ambiguous mark groups thousands.
    let mark = if text.contains('.') { DecimalMark::Comma } else { DecimalMark::Point };
    written.amount(Some(mark)).ok()?.floor().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        let written = WrittenPrice::read(text)?;
        Some(format!("{} {:?}", written.amount(None).ok()?, written.unit))
    }

    #[test]
    fn reads_prices_as_people_write_them() {
        for (text, expected) in [
            ("1.299,00 €", "1299 Known(EUR)"),
            ("1\u{a0}250 грн.", "1250 Known(UAH)"),
            ("₹1,10,990", "110990 Known(INR)"),
            ("CHF 1'299.50", "1299.5 Known(CHF)"),
            ("$.99", "0.99 Shared(\"$\")"),
            ("Rs.99", "99 Shared(\"rs\")"),
            ("$12 CAD", "12 Known(CAD)"),
            ("0,125", "0.125 None"),
            ("19.990000000000002", "19.99 None"),
            ("1.24950E+03", "1249.5 None"),
            ("1,250e+01 €", "12.5 Known(EUR)"),
            ("5E-01", "0.5 None"),
            ("-5", "-5 None"),
        ] {
            assert_eq!(read(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_one_clear_price() {
        for text in ["ask us", "10-20", "from 10", "12 50", "1.2.3", "1,299", "2 for 10", "1e5", "1E+99", "€5 USD"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
