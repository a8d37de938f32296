//! Requests and answers as the JSON Lines of OpenAI's Batch API.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use giftgenius_taxonomy::{Reading, TextKey};
use serde_json::{Value, json};

use crate::answer::{self, Flaw};
use crate::asker::Asker;
use crate::queue::Text;
use crate::tally::Tally;

/// What the Batch API takes in one file.
const LIMITS: Limits = Limits { requests: 50_000, bytes: 200_000_000 };
const MAX_LINE_BYTES: u64 = 16 << 20;
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

struct Limits {
    requests: usize,
    bytes: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {message}", file.display())]
pub struct BatchFileError {
    file: PathBuf,
    message: String,
}

fn at(file: &Path) -> impl Fn(io::Error) -> BatchFileError {
    move |error| BatchFileError { file: file.to_owned(), message: error.to_string() }
}

/// A `custom_id` holds two such characters for each text of its request, so that an answer can speak of no other.
fn mark(key: TextKey) -> [u8; 2] {
    [6, 0].map(|shift| DIGITS[(key.0 >> shift) as usize % 64])
}

fn custom_id(number: usize, batch: &[Text]) -> String {
    let marks: String = batch.iter().flat_map(|text| mark(text.key())).map(char::from).collect();
    format!("r{number}-{marks}")
}

/// Writes the file and, past the limits on one, `NAME-2.jsonl` and so on. Returns their paths.
pub fn export(
    asker: &Asker,
    batches: impl Iterator<Item = io::Result<Vec<Text>>>,
    file: &Path,
) -> Result<Vec<PathBuf>, BatchFileError> {
    let line = |(number, batch): (usize, io::Result<Vec<Text>>)| {
        let batch = batch?;
        let (id, body) = (custom_id(number + 1, &batch), asker.request(&batch));
        Ok(json!({ "custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body }).to_string() + "\n")
    };
    write_within(&LIMITS, batches.enumerate().map(line), file).map_err(at(file))
}

fn write_within(
    limits: &Limits,
    lines: impl Iterator<Item = io::Result<String>>,
    first: &Path,
) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut file) = (vec![first.to_owned()], BufWriter::new(File::create(first)?));
    let (mut requests, mut bytes) = (0, 0);
    for line in lines {
        let line = line?;
        if requests == limits.requests || bytes + line.len() > limits.bytes {
            let name = format!("{}-{}.jsonl", first.file_stem().unwrap_or_default().display(), files.len() + 1);
            files.push(first.with_file_name(&name));
            file.flush()?;
            (file, requests, bytes) = (BufWriter::new(File::create(first.with_file_name(name))?), 0, 0);
        }
        (requests, bytes) = (requests + 1, bytes + line.len());
        file.write_all(line.as_bytes())?;
    }
    file.flush().map(|()| files)
}

/// The readings of one line, and how many texts it answers.
fn read_line(line: &[u8], asker: &Asker, tally: &mut Tally) -> (usize, Result<Vec<(TextKey, Reading)>, String>) {
    let line: Value = serde_json::from_slice(line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line)).unwrap_or_default();
    let id = line["custom_id"]
        .as_str()
        .and_then(|id| id.split_once('-'))
        .map(|(_, marks)| marks.as_bytes().as_chunks::<2>().0);
    let Some(marks) = id.filter(|marks| !marks.is_empty()) else {
        return (1, Err("a line was not JSON with the custom_id of an exported request".into()));
    };
    let (response, status) = (&line["response"], line["response"]["status_code"].as_u64().unwrap_or(200));
    tally.spend(answer::tokens(&response["body"]));
    let readings = match () {
        () if line["method"].is_string() => {
            Err("the lines are requests, and not the Batch API's answers to them".into())
        }
        () if !response.is_object() => Err("the request failed or expired".into()),
        () if status != 200 => Err(format!("the server answered HTTP {status}")),
        () => answer::readings(&response["body"], marks.len(), |key| marks.contains(&mark(key)), &asker.taxonomy)
            .map_err(|flaw| flaw.to_string()),
    };
    (marks.len(), readings)
}

/// The outcome is the same in any order of lines, and with any line twice. A file with no usable answer is an error.
pub fn import(asker: &Asker, files: &[PathBuf]) -> Result<(Vec<(TextKey, Reading)>, Tally), BatchFileError> {
    let (mut readings, mut tally) = (BTreeMap::<TextKey, Reading>::new(), Tally::default());
    for file in files {
        let (mut reader, mut line) = (BufReader::new(File::open(file).map_err(at(file))?), Vec::new());
        while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).map_err(at(file))? > 0 {
            if line.len() as u64 == MAX_LINE_BYTES {
                return Err(at(file)(io::Error::other(
                    "a line is over the limit of 16 MB, so this is no file of answers",
                )));
            }
            match (!line.trim_ascii().is_empty()).then(|| read_line(&line, asker, &mut tally)) {
                Some((count, Ok(own))) => {
                    tally.leave(count.saturating_sub(own.len()), Flaw::Unusable);
                    for (key, reading) in own {
                        let held = readings.entry(key).or_insert_with(|| reading.clone());
                        // Of two that differ, the more careful one counts.
                        if (reading.marks.len(), reading.ages, &reading) > (held.marks.len(), held.ages, held) {
                            *held = reading;
                        }
                    }
                }
                Some((count, Err(cause))) => tally.leave(count, cause),
                None => {}
            }
            line.clear();
        }
    }
    match tally.causes().filter(|_| readings.is_empty()).zip(files.first()) {
        Some((causes, file)) => {
            Err(at(file)(io::Error::other(format!("enrich can use none of its answers: {causes}"))))
        }
        None => {
            tally.read.extend(readings.keys());
            Ok((readings.into_iter().collect(), tally))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_ends_at_either_limit_and_no_line_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let lines = ["a\n", "b\n", "c\n", "long line\n", "d\n"].map(|line| Ok(line.to_owned()));
        let files = write_within(&Limits { requests: 2, bytes: 11 }, lines.into_iter(), &folder.path().join("b.jsonl"))
            .unwrap();
        let texts: Vec<String> = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
        assert_eq!(texts, ["a\nb\n", "c\n", "long line\n", "d\n"]);
        assert!(files[3].ends_with("b-4.jsonl"));
    }
}
