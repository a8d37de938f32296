//! Runs a sentence model: token vectors are averaged, scaled to unit length and quantized to bytes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rten::{ModelOptions, RunOptions, ThreadPool, Value};
use sha2::{Digest, Sha256};
use tokenizers::{Tokenizer, TruncationParams};

use crate::{ModelError, io_error};

pub(crate) const TOKENIZER: &str = "tokenizer.json";
/// Where a folder may hold the network, the quickest to run first.
pub(crate) const WEIGHTS: [&str; 4] =
    ["onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"];
/// A product says what it is at its start, and time grows with length.
const MAX_TOKENS: usize = 32;
/// The usual size of a vector's component, in steps of a byte. Four times this still fits.
const USUAL_STEPS: f32 = 28.0;
/// A word in more pieces than this is not one that the model has learnt.
const MAX_PIECES: usize = 2;

type Fault = Box<dyn std::error::Error + Send + Sync>;

pub struct Model {
    network: rten::Model,
    tokenizer: Tokenizer,
    /// The network's file and the tokenizer's.
    files: [PathBuf; 2],
    checksum: String,
    dimensions: usize,
}

impl Model {
    /// Loads a model and tries it.
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        let find = |files: &[&'static str]| {
            let found = files.iter().map(|file| folder.join(file)).find(|path| path.is_file());
            found.ok_or(ModelError::Incomplete { folder: folder.to_owned(), file: files[files.len() - 1] })
        };
        let files = [find(&WEIGHTS)?, find(&[TOKENIZER])?];
        let read = |path: &PathBuf| fs::read(path).map_err(io_error(path));
        let (weights, vocabulary) = (read(&files[0])?, read(&files[1])?);
        let checksum = format!("{:x}", Sha256::new().chain_update(&weights).chain_update(&vocabulary).finalize());
        // Otherwise the weights are rearranged for every text, which takes longer than multiplying by them.
        let network = ModelOptions::with_all_ops().prepack_weights(true).load(weights);
        let network = network.map_err(|cause| unusable(&files[0], cause))?;
        let mut tokenizer = Tokenizer::from_bytes(vocabulary).map_err(|cause| unusable(&files[1], cause))?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(|cause| unusable(&files[1], cause))?;
        let mut model = Self { network, tokenizer, files, checksum, dimensions: 0 };
        // Another model's tokenizer shows in its last token, which this network then lacks.
        let last_token = model.tokenizer.get_vocab_size(true).saturating_sub(1) as u32;
        let tried = model.run(&[last_token], None).map_err(|cause| format!("it does not fit {TOKENIZER} ({cause})"));
        model.dimensions = tried.map_err(|cause| unusable(&model.files[0], cause))?.len();
        Ok(model)
    }

    /// The SHA-256 of the network's file followed by the tokenizer's.
    pub fn checksum(&self) -> &str {
        &self.checksum
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The dot product of a vector of this many dimensions with itself.
    pub fn unit(dimensions: usize) -> f32 {
        USUAL_STEPS * USUAL_STEPS * dimensions as f32
    }

    /// Copies its files to a new folder, from which it can be loaded. Returns their paths.
    pub fn copy_to(&self, folder: &Path) -> Result<[PathBuf; 2], ModelError> {
        let copies = [folder.join(WEIGHTS[3]), folder.join(TOKENIZER)];
        fs::create_dir_all(folder).map_err(io_error(folder))?;
        for (file, copy) in self.files.iter().zip(&copies) {
            fs::File::open(file)
                .and_then(|mut file| std::io::copy(&mut file, &mut fs::File::create(copy)?))
                .map_err(io_error(copy))?;
        }
        Ok(copies)
    }

    /// Whether a text is made of words that the model has learnt. It gives any other a vector too, by its letters.
    pub fn knows_words(&self, text: &str) -> bool {
        let is_known = |word: &str| {
            let is_whole = |pieces: &[String]| {
                pieces.len() == 1 && pieces[0] != "[UNK]"
                    || pieces.len() <= MAX_PIECES && word.len() >= 4 * pieces.len()
            };
            self.tokenizer.encode(word, false).is_ok_and(|encoding| is_whole(encoding.get_tokens()))
        };
        let words: Vec<&str> = text.split(|sign: char| !sign.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        words.iter().filter(|word| is_known(word)).count() * 2 > words.len()
    }

    pub fn embed(&self, text: &str) -> Result<Vec<i8>, ModelError> {
        self.embed_on(text, None)
    }

    /// Embeds on all cores. Each takes whole texts, which is quicker than sharing one, and a vector never depends
    /// on the texts beside it.
    pub fn embed_all(&self, texts: &[&str]) -> Result<Vec<Vec<i8>>, ModelError> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let embed_share = |share: &[&str]| -> Result<Vec<Vec<i8>>, ModelError> {
            let pool = Arc::new(ThreadPool::with_num_threads(1));
            share.iter().map(|text| self.embed_on(text, Some(pool.clone()))).collect()
        };
        std::thread::scope(|scope| {
            let shares = texts.chunks(texts.len().div_ceil(threads).max(1));
            let workers: Vec<_> = shares.map(|share| scope.spawn(move || embed_share(share))).collect();
            let mut vectors = Vec::with_capacity(texts.len());
            for worker in workers {
                vectors.extend(worker.join().unwrap_or_else(|_| Err(unusable(&self.files[0], "it crashed")))?);
            }
            Ok(vectors)
        })
    }

    fn embed_on(&self, text: &str, pool: Option<Arc<ThreadPool>>) -> Result<Vec<i8>, ModelError> {
        let tokens = self.tokenizer.encode_fast(text, true).map_err(|cause| unusable(&self.files[1], cause))?;
        let sum = self.run(tokens.get_ids(), pool).map_err(|cause| unusable(&self.files[0], cause))?;
        let scale = (Self::unit(sum.len()) / sum.iter().map(|part| part * part).sum::<f32>()).sqrt();
        Ok(sum.into_iter().map(|part| (part * scale).round().clamp(-127.0, 127.0) as i8).collect())
    }

    /// The sum of the tokens' vectors.
    fn run(&self, tokens: &[u32], pool: Option<Arc<ThreadPool>>) -> Result<Vec<f32>, Fault> {
        let mut inputs = Vec::new();
        for input in self.network.input_ids() {
            let values: Vec<i32> =
                match self.network.node_info(*input).and_then(|info| info.name().map(str::to_owned)).as_deref() {
                    Some("input_ids") => tokens.iter().map(|token| *token as i32).collect(),
                    Some("attention_mask") => vec![1; tokens.len()],
                    Some("token_type_ids") => vec![0; tokens.len()],
                    _ => return Err("it is not a sentence model".into()),
                };
            inputs.push((*input, Value::from_shape([1, tokens.len()], values)?.into()));
        }
        let output = *self.network.output_ids().first().ok_or("it has no output")?;
        let [output] = self.network.run_n(inputs, [output], Some(RunOptions::default().with_thread_pool(pool)))?;
        let ([_, _, dimensions], vectors) = output.into_shape_vec::<f32, 3>()?;
        if dimensions == 0 {
            return Err("its vectors are empty".into());
        }
        Ok((0..dimensions).map(|dimension| vectors.iter().skip(dimension).step_by(dimensions).sum()).collect())
    }
}

fn unusable(path: &Path, cause: impl ToString) -> ModelError {
    ModelError::Unusable { path: path.to_owned(), cause: cause.to_string() }
}
