//! `eval`: how well the ranking agrees with graded requests.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use giftgenius_recommender::Recommender;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::location::Location;
use crate::config::Config;
use crate::terminal::{print, print_json, table};

const PLACES: usize = 7;
const EXAMPLE: &str = r#"{"group": "interests", "request": {"segments": ["coffee"]}, "grades": {"ID": 3}}"#;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// JSON Lines, each with a `request` as for recommend_gifts, `grades` by gift id, and optionally a `group`
    judgments: PathBuf,
    #[command(flatten)]
    location: Location,
    /// How many of the worst requests to show
    #[arg(long, value_name = "COUNT", default_value_t = 10)]
    worst: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
struct Judgment {
    #[serde(default)]
    group: String,
    request: Map<String, Value>,
    grades: BTreeMap<String, f64>,
}

#[derive(Serialize)]
struct Marks {
    line: usize,
    group: String,
    request: Map<String, Value>,
    ndcg: f64,
    /// The share of the seven places that hold a gift with a grade above 0.
    precision: f64,
    /// Ids with their grades.
    returned: Vec<(String, f64)>,
}

pub(super) fn gain(grades: impl Iterator<Item = f64>) -> f64 {
    (2..).zip(grades.take(PLACES)).map(|(place, grade)| grade / f64::from(place).log2()).sum()
}

fn mark(line: usize, text: &str, shop: Recommender, unknown_ids: &mut usize) -> Result<Marks> {
    let judgment: Judgment = serde_json::from_str(text).map_err(|error| {
        let fault = error.to_string().replace(" at line 1 column", " at column");
        anyhow!("{fault}; a line looks like {EXAMPLE}")
    })?;
    let mut ideal: Vec<f64> = judgment.grades.values().copied().collect();
    ideal.sort_by(|one, other| other.total_cmp(one));
    ensure!(ideal.last().is_none_or(|lowest| *lowest >= 0.0), "a grade is negative; grade an unsuitable gift 0");
    ensure!(
        ideal.first().is_some_and(|highest| *highest > 0.0),
        "no grade is above 0; grade at least one gift that suits"
    );
    *unknown_ids += judgment.grades.keys().filter(|id| shop.snapshot.locate(id).is_none()).count();
    let request =
        giftgenius_server::recommend_request(giftgenius_tools::recommend_request(judgment.request.clone())?, shop)?;
    let graded = |id: String| (id.clone(), judgment.grades.get(&id).copied().unwrap_or_default());
    let returned: Vec<_> =
        shop.recommend(&request)?.items.into_iter().take(PLACES).map(|item| graded(item.id.0)).collect();
    Ok(Marks {
        line,
        group: if judgment.group.is_empty() { "all".to_owned() } else { judgment.group },
        request: judgment.request,
        ndcg: gain(returned.iter().map(|(_, grade)| *grade)) / gain(ideal.into_iter()),
        precision: returned.iter().filter(|(_, grade)| *grade > 0.0).count() as f64 / PLACES as f64,
        returned,
    })
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let file = args.judgments.display();
    let text = std::fs::read_to_string(&args.judgments).with_context(|| format!("cannot read {file} as UTF-8 text"))?;
    let (snapshot, settings) = (args.location.open_to_read(config)?.snapshot(), config.settings()?);
    let (shop, mut unknown_ids) = (Recommender { snapshot: &snapshot, settings: &settings }, 0);
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, text)| !text.trim().is_empty());
    let marks = lines
        .map(|(line, text)| mark(line, text, shop, &mut unknown_ids).with_context(|| format!("{file}, line {line}")));
    let mut marks = marks.collect::<Result<Vec<_>>>()?;
    ensure!(!marks.is_empty(), "{file} holds no judgments; a line looks like {EXAMPLE}");
    let mut groups: BTreeMap<String, (usize, f64, f64)> = BTreeMap::new();
    for one in &marks {
        let (requests, ndcg, precision) = groups.entry(one.group.clone()).or_default();
        (*requests, *ndcg, *precision) = (*requests + 1, *ndcg + one.ndcg, *precision + one.precision);
    }
    let means = groups
        .into_iter()
        .map(|(group, (count, ndcg, precision))| (group, count, ndcg / count as f64, precision / count as f64));
    marks.sort_by(|one, other| one.ndcg.total_cmp(&other.ndcg));
    marks.truncate(args.worst);
    if args.json {
        let groups = means.map(|(group, requests, ndcg, precision)| {
            (group, json!({ "requests": requests, "ndcg": ndcg, "precision": precision }))
        });
        return print_json(
            &json!({ "groups": groups.collect::<Map<_, _>>(), "worst": marks, "unknownIds": unknown_ids }),
        );
    }
    let rows = means.map(|(group, requests, ndcg, precision)| {
        [group, requests.to_string(), format!("{ndcg:.3}"), format!("{precision:.3}")]
    });
    print(table(&["Group", "Requests", "nDCG@7", "Precision@7"], rows))?;
    let rows = marks.into_iter().map(|one| {
        let returned: Vec<String> = one.returned.iter().map(|(id, grade)| format!("{id}:{grade}")).collect();
        [one.line.to_string(), format!("{:.3}", one.ndcg), Value::Object(one.request).to_string(), returned.join(" ")]
    });
    if args.worst > 0 {
        print(format!(
            "\nThe worst requests\n{}",
            table(&["Line", "nDCG@7", "Request", "Returned, with grades"], rows)
        ))?;
    }
    if unknown_ids == 0 {
        Ok(())
    } else {
        print(format!("Warning: {unknown_ids} grades are for ids that this index does not have."))
    }
}
