//! Links each page's modules, styles and words into one script, so that building needs no Node.
//!
//! The modules are joined into one scope. So they import by plain name, and no two may declare the same one.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

const LANGUAGES: &str = "../../index-data/languages";
/// Each page, with the groups of words and the folders of styles that it has.
const PAGES: [(&str, &[&str]); 3] =
    [("finder", &["cards", "finder"]), ("widget", &["cards", "widget"]), ("preview", &["preview"])];

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", path.display()))
}

fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).expect("the folder exists").map(|entry| entry.expect("it can be read").path());
    let mut paths: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    paths.sort();
    paths
}

/// Leaves out the comments that have lines to themselves.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| {
        line.starts_with("// ")
            || (line.starts_with("* ") && line != "* {")
            || ["/**", "*", "*/", ""].contains(&line)
            || (line.starts_with("/*") && line.find("*/") == Some(line.len() - 2))
    };
    text.lines().filter(move |line| !is_comment(line.trim()))
}

#[derive(Default)]
struct Linker {
    script: String,
    linked: HashSet<PathBuf>,
    declared: HashMap<String, PathBuf>,
}

impl Linker {
    fn link(&mut self, module: &Path) {
        // What `built-in.d.ts` declares has no module.
        let Some(module) = (!module.ends_with("built-in.js")).then(|| module.canonicalize()) else { return };
        let module = module.expect("an imported module exists");
        if !self.linked.insert(module.clone()) {
            return;
        }
        let (text, mut body, mut is_in_import) = (read(&module), String::new(), false);
        for line in code_lines(&text) {
            is_in_import |= line.starts_with("import ");
            if is_in_import {
                assert!(!line.contains(" as "), "{} renames an import", module.display());
                if let Some(path) = line.split('"').nth(1) {
                    self.link(&module.with_file_name(path));
                    is_in_import = false;
                }
                continue;
            }
            let line = line.strip_prefix("export ").unwrap_or(line);
            let keywords = ["const ", "let ", "class ", "function ", "async function "];
            if let Some(rest) = keywords.iter().find_map(|keyword| line.strip_prefix(keyword)) {
                let name: String = rest.chars().take_while(|sign| sign.is_alphanumeric() || *sign == '_').collect();
                if let Some(other) = self.declared.insert(name.clone(), module.clone()) {
                    panic!("{} and {} both declare {name}", other.display(), module.display());
                }
            }
            body += line.trim();
            body.push('\n');
        }
        self.script += &body;
    }
}

/// An expression for each language's words by name. The names are written once, which keeps the embed small.
fn words(groups: &[&str]) -> String {
    let language = |path: PathBuf| {
        let all: Value =
            serde_json::from_str(&read(&path)).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        let own: Map<String, Value> =
            groups.iter().filter_map(|group| all[group].as_object().cloned()).flatten().collect();
        (path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned(), own)
    };
    let folders =
        fs::read_dir(LANGUAGES).expect("the folder exists").map(|entry| entry.expect("it can be read").path());
    let mut files: Vec<PathBuf> =
        folders.map(|folder| folder.join("pages.json")).filter(|path| path.exists()).collect();
    files.sort();
    let languages: Vec<(String, Map<String, Value>)> = files.into_iter().map(language).collect();
    let names: BTreeSet<&String> = languages.iter().flat_map(|(_, own)| own.keys()).collect();
    let row = |own: &Map<String, Value>| json!(names.iter().map(|name| own.get(*name)).collect::<Vec<_>>());
    let rows: Vec<Value> = languages.iter().map(|(code, own)| json!([code, row(own)])).collect();
    let named = format!("Object.fromEntries({}.map((name,at)=>[name,row[at]]))", json!(names));
    format!("Object.fromEntries({}.map(([code,row])=>[code,{named}]))", json!(rows))
}

fn main() {
    println!("cargo::rerun-if-changed=browser");
    println!("cargo::rerun-if-changed={LANGUAGES}");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    for (page, parts) in PAGES {
        let sheets = parts.iter().flat_map(|part| files(Path::new("browser").join(part), "css"));
        let sheets: String = sheets.map(|path| read(&path)).collect();
        let styles = Value::from(code_lines(&sheets).map(str::trim).collect::<Vec<_>>().join(" "));
        let mut linker = Linker::default();
        linker.link(&Path::new("browser").join(page).join("main.js"));
        let script = format!("\"use strict\";\nconst WORDS={},STYLES={styles};\n{}", words(parts), linker.script);
        assert!(!script.contains("</script") && !script.contains("<!--"), "{page} could not stand inside a page");
        fs::write(out.join(format!("{page}.js")), script).expect("the folder can be written");
    }
}
