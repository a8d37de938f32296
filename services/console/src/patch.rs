//! The form that corrects one product or many. A field that is left blank changes nothing.

use giftgenius_catalog::{AgeRange, Correction, GiftId};
use giftgenius_proto::v1;
use giftgenius_recommender::Recommender;
use giftgenius_server::staff::{self, wire_correction};
use maud::{Markup, html};

use crate::fields::Fields;
use crate::parts::{self, choices, select};
use crate::visit::{Problem, Result, Visit};

/// Hands a value back to the feed and the words.
pub(crate) const AUTOMATIC: &str = "auto";
const UNCHANGED: &str = "No change";

/// An end that is left blank stays as it is `now`.
fn ages(fields: &Fields, now: AgeRange) -> Result<Option<AgeRange>> {
    let years = |name| fields.parsed::<f64>(name, "an age in years");
    let (from, to) = (years("age_from")?, years("age_to")?);
    if from.into_iter().chain(to).any(|years| !(0.0..=AgeRange::MAX_YEARS.into()).contains(&years)) {
        return Err(Problem::invalid("an age must be from 0 to 120 years"));
    }
    let min_months = from.map_or(now.min_months, |years| AgeRange::of_age(years).min_months);
    Ok(from.or(to).map(|_| AgeRange { min_months, max_months: to.map_or(now, AgeRange::of_age).max_months }))
}

fn patched(mut correction: Correction, ages_now: AgeRange, fields: &Fields) -> Result<Correction> {
    if fields.has("reset") {
        correction = Correction::default();
    }
    let given = |name| fields.all(name).next().map(|value| Some(value).filter(|value| *value != AUTOMATIC));
    correction.hide = given("hide").map_or(correction.hide, |value| value == Some("yes"));
    match given("boost") {
        Some(Some(_)) => correction.boost = fields.number("boost")?,
        Some(None) => correction.boost = None,
        None => {}
    }
    if let Some(kind) = given("kind") {
        correction.kind = kind.map(str::to_owned);
    }
    if let Some(gender) = given("gender") {
        correction.gender = staff::gender(gender.unwrap_or_default())?;
    }
    correction.ages = ages(fields, ages_now)?.or(correction.ages.filter(|_| given("ages").is_none()));
    if fields.has("only") {
        (correction.interests, correction.only_these_interests) = (Default::default(), true);
    }
    let marks = |name, holds| fields.all(name).map(move |id| (id.to_owned(), holds));
    correction.interests.extend(marks("suits", true).chain(marks("unsuits", false)));
    correction.restrictions.extend(marks("restrict", true).chain(marks("lift", false)));
    Ok(correction)
}

pub(crate) async fn apply(visit: Visit) -> Result {
    let (snapshot, fields) = (visit.console.service.index.snapshot(), &visit.fields);
    let (now, taxonomy) = (snapshot.corrections().revision, snapshot.taxonomy());
    // What is patched here may itself be older than the page, if that came from another replica.
    let revision = Some(fields.number("revision")?.unwrap_or(now).min(now));
    let gift = |id: &str| {
        let mut own = snapshot.correction(&GiftId(id.to_owned())).cloned().unwrap_or_default();
        let tags = snapshot.locate(id).map(|at| snapshot.tags(at)).transpose()?;
        let ages = tags.map(|tags| tags.audience.ages).or(own.ages).unwrap_or(AgeRange::ANY);
        // The taxonomy may have lost an entry since.
        own.interests.retain(|id, _| taxonomy.interest_by_id(id).is_some());
        own.kind.take_if(|id| taxonomy.kind_by_id(id).is_none());
        Ok(v1::GiftCorrection {
            gift_id: id.to_owned(),
            correction: Some(wire_correction(&patched(own, ages, fields)?)),
            revision,
        })
    };
    let gifts = fields.all("gift").map(gift).collect::<Result<Vec<_>>>()?;
    if gifts.is_empty() {
        return Err(Problem::invalid("no product is ticked; tick those to change"));
    }
    let request = v1::CorrectGiftsRequest { gifts, note: String::new() };
    Ok(visit
        .after_edit(now, visit.console.connection.corrections().correct_gifts(request).await?.into_inner().revision))
}

impl Visit {
    /// Returns to the form's page, given the revision before and after a call.
    pub(crate) fn after_edit(&self, before: u64, after: u64) -> axum::response::Response {
        if after > before { self.back("edit", after) } else { self.back("done", "nothing") }
    }
}

pub(crate) fn controls(shop: Recommender, back: &str) -> Markup {
    let with_automatic = |rest| [choices(&[(AUTOMATIC, "Automatic")]), rest].concat();
    let boosts = [
        ("2", "Much higher (×2)"),
        ("1.5", "Higher (×1.5)"),
        ("1.2", "A little higher (×1.2)"),
        ("0.8", "A little lower (×0.8)"),
        ("0.5", "Much lower (×0.5)"),
    ];
    let genders = choices(&[("female", "Women and girls"), ("male", "Men and boys"), ("anyone", "Anyone")]);
    let (interests, restrictions) = (parts::interests(shop), parts::restrictions());
    html! {
        input type="hidden" name="revision" value=(shop.snapshot.corrections().revision);
        input type="hidden" name="back" value=(back);
        div.fields {
            (select("Shown to shoppers", "hide", UNCHANGED, &choices(&[("yes", "Hide"), ("no", "Show")]), ""))
            (select("Rank", "boost", UNCHANGED, &with_automatic(choices(&boosts)), ""))
            (select("Add an interest", "suits", UNCHANGED, &interests, ""))
            (select("Remove an interest", "unsuits", UNCHANGED, &interests, ""))
            label { "From age" input type="number" name="age_from" min="0" max="120" step="any" placeholder="Years"; }
            label { "To age" input type="number" name="age_to" min="0" max="120" step="any" placeholder="Years"; }
            (select("Meant for", "gender", UNCHANGED, &with_automatic(genders), ""))
            (select("What it is", "kind", UNCHANGED, &with_automatic(parts::kinds(shop)), ""))
            (select("Add a restriction", "restrict", UNCHANGED, &restrictions, ""))
            (select("Lift a restriction", "lift", UNCHANGED, &restrictions, ""))
        }
        label.tick { input type="checkbox" name="only" value="yes"; "Remove every other interest" }
        label.tick { input type="checkbox" name="reset" value="yes"; "Forget earlier corrections" }
    }
}
