//! Generates a catalog of any size from a seed. It has only a shop's words, so the tagger has its real work to do.
//!
//! Half of the products are variations on the sample shop's, and half join a kind of thing to a theme. A few of each
//! are far commoner than the rest, as in a real shop.

use std::io::{BufWriter, Write};

use anyhow::Result;
use giftgenius_catalog::Language;
use giftgenius_taxonomy::Taxonomy;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Deserialize;

pub const SEED: u64 = 7;
const CHUNK: u64 = 20_000;
const HEADER: &str = "id,group_id,title,description,price,currency,category,brand,url,image,options,stock,sale_price,min_age,max_age,gender\n";

pub(crate) const MATERIALS: [&str; 12] = [
    "walnut", "bamboo", "ceramic", "linen", "copper", "merino", "marble", "enamel", "canvas", "brass", "cork", "velvet",
];
pub(crate) const MOTIFS: [&str; 12] = [
    "lighthouse",
    "fern",
    "comet",
    "otter",
    "harbour",
    "maple",
    "compass",
    "heron",
    "meadow",
    "glacier",
    "lantern",
    "pebble",
];
const STYLES: [&str; 10] =
    ["Classic", "Compact", "Deluxe", "Everyday", "Heritage", "Modern", "Premium", "Signature", "Studio", "Essential"];
const SYLLABLES: [&str; 16] =
    ["ar", "bel", "cor", "dun", "el", "fen", "gal", "hol", "ka", "lum", "mor", "nor", "os", "pra", "sol", "ven"];
const SIZES: [&str; 5] = ["XS", "S", "M", "L", "XL"];
const REMARKS: [&str; 12] = [
    "Arrives in a recyclable box with a card for your message.",
    "Made in small batches and checked by hand before it leaves the workshop.",
    "Wipe with a dry cloth and keep out of direct sunlight.",
    "Covered by a two-year guarantee against faults.",
    "A thoughtful present for a birthday or just because.",
    "Light enough to take anywhere, and sturdy enough to last.",
    "Colours may differ slightly from the photograph.",
    "One of our best sellers three seasons running.",
    "Comes ready to use, with clear instructions.",
    "Designed to look as good in ten years as it does today.",
    "Returns are free within thirty days of delivery.",
    "Popular at Christmas, so order early.",
];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// The native CSV
    Csv,
    /// Google Merchant RSS
    Xml,
}

#[derive(Clone, Default, Deserialize)]
struct Model {
    title: String,
    description: String,
    price: Option<f64>,
    category: String,
    min_age: String,
    max_age: String,
    gender: String,
}

struct Generator {
    seed: u64,
    models: Vec<Model>,
    kinds: Vec<String>,
    themes: Vec<(String, String)>,
}

/// Picks early entries far more often than late ones.
pub(crate) fn skewed<'a, T>(values: &'a [T], rng: &mut impl Rng) -> &'a T {
    &values[(rng.random::<f64>().powf(2.5) * values.len() as f64) as usize]
}

fn any(values: &[&'static str], rng: &mut impl Rng) -> &'static str {
    values.choose(rng).copied().unwrap_or_default()
}

fn capitalised(text: &str) -> String {
    let capital = |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    text.split(' ').map(capital).collect::<Vec<String>>().join(" ")
}

pub fn product_id(number: u64) -> String {
    format!("p{number}")
}

impl Generator {
    fn new(seed: u64) -> Result<Self> {
        let mut sample = csv::Reader::from_reader(giftgenius_index_data::SAMPLE_CATALOG.as_bytes());
        let mut models: Vec<Model> = sample.deserialize().collect::<Result<_, _>>()?;
        models.retain(|model| !model.description.is_empty());
        models.dedup_by(|one, other| one.title == other.title);
        let taxonomy = Taxonomy::built_in();
        let noun = |name: &str| name.trim_start_matches("a ").trim_start_matches("an ").to_owned();
        let mut kinds: Vec<String> = taxonomy.kinds().map(|(_, kind)| noun(kind.name.get(Language::EN))).collect();
        let themes = taxonomy
            .interests()
            .map(|(_, one)| (one.name.get(Language::EN).to_owned(), one.purpose.get(Language::EN).to_owned()));
        let (mut themes, mut rng) = (themes.collect::<Vec<_>>(), ChaCha8Rng::seed_from_u64(seed));
        models.shuffle(&mut rng);
        kinds.shuffle(&mut rng);
        themes.shuffle(&mut rng);
        Ok(Self { seed, models, kinds, themes })
    }

    fn model(&self, rng: &mut impl Rng) -> Model {
        if rng.random_bool(0.5) {
            return skewed(&self.models, rng).clone();
        }
        let (kind, (theme, purpose)) = (skewed(&self.kinds, rng), skewed(&self.themes, rng));
        let material = any(&MATERIALS, rng);
        let (title, description) = if rng.random_bool(0.6) {
            (format!("{theme} {kind}"), format!("This {kind} has {material} details and was made {purpose}."))
        } else {
            (format!("{material} {kind}"), format!("A well-made {kind}, finished in {material}."))
        };
        Model {
            title: capitalised(&title),
            description,
            category: capitalised(&format!("Gifts > {kind}")),
            ..Model::default()
        }
    }

    /// One row for each variant, in the order of the header.
    fn rows(&self, number: u64) -> Vec<[String; 16]> {
        let rng = &mut ChaCha8Rng::seed_from_u64(self.seed ^ (number << 16));
        let (model, id) = (self.model(rng), product_id(number));
        let brand = capitalised(&[(); 3].map(|()| *skewed(&SYLLABLES, rng)).concat());
        let title = format!("{brand} {} {}", any(&STYLES, rng), model.title);
        let remarks: Vec<&str> = REMARKS.choose_multiple(rng, 2).copied().collect();
        let description =
            format!("{} From the {} collection. {}", model.description, any(&MOTIFS, rng), remarks.join(" "));
        // A sum of uniform numbers is near enough to normal, so prices are log-normal.
        let spread =
            (0..4).map(|_| rng.random_range(-1.0..1.0)).sum::<f64>() * if model.price.is_some() { 0.35 } else { 0.8 };
        let price = (model.price.unwrap_or(32.0) * spread.exp()).max(1.0);
        let variants = if rng.random_bool(0.2) { rng.random_range(2..=SIZES.len()) } else { 1 };
        let (step, is_on_sale) = (if rng.random_bool(0.5) { 0.1 } else { 0.0 }, rng.random_bool(0.1));
        let row = |place: usize| {
            let price = price * (1.0 + step * place as f64);
            let when = |holds: bool, text: String| if holds { text } else { String::new() };
            [
                if variants > 1 { format!("{id}-{place}") } else { id.clone() },
                when(variants > 1, id.clone()),
                title.clone(),
                description.clone(),
                format!("{price:.2}"),
                "USD".to_owned(),
                model.category.clone(),
                brand.clone(),
                format!("https://shop.example.com/p/{id}"),
                format!("https://img.example.com/{id}.jpg"),
                when(variants > 1, format!("Size: {}", SIZES[place])),
                if rng.random_bool(0.08) { 0 } else { rng.random_range(1..200) }.to_string(),
                when(is_on_sale, format!("{:.2}", price * 0.8)),
                model.min_age.clone(),
                model.max_age.clone(),
                model.gender.clone(),
            ]
        };
        (0..variants).map(row).collect()
    }

    fn text(&self, number: u64, format: Format) -> String {
        let line = |row: [String; 16]| match format {
            Format::Csv => {
                row.map(
                    |cell| if cell.contains([',', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell },
                )
                .join(",")
                    + "\n"
            }
            Format::Xml => {
                let [id, group, title, description, price, _, category, brand, url, image, _, stock, ..] =
                    row.map(|cell| cell.replace('&', "&amp;").replace('<', "&lt;"));
                let availability = if stock == "0" { "out_of_stock" } else { "in_stock" };
                format!(
                    "<item><g:id>{id}</g:id><g:item_group_id>{group}</g:item_group_id><title>{title}</title>\
                     <description>{description}</description><g:price>{price} USD</g:price><g:brand>{brand}</g:brand>\
                     <g:product_type>{category}</g:product_type><link>{url}</link><g:image_link>{image}</g:image_link>\
                     <g:availability>{availability}</g:availability></item>\n"
                )
            }
        };
        self.rows(number).into_iter().map(line).collect()
    }
}

/// The same seed and taxonomy always give the same feed.
pub fn write(products: u64, seed: u64, format: Format, out: impl Write) -> Result<()> {
    let (generator, mut out) = (Generator::new(seed)?, BufWriter::new(out));
    let (start, end) = match format {
        Format::Csv => (HEADER, ""),
        Format::Xml => {
            ("<rss version=\"2.0\" xmlns:g=\"http://base.google.com/ns/1.0\"><channel>\n", "</channel></rss>\n")
        }
    };
    out.write_all(start.as_bytes())?;
    for first in (0..products).step_by(CHUNK as usize) {
        let texts: Vec<String> =
            (first..products.min(first + CHUNK)).into_par_iter().map(|number| generator.text(number, format)).collect();
        texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
    }
    out.write_all(end.as_bytes())?;
    Ok(out.flush()?)
}
