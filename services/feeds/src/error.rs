//! Faults that stop a whole import, unlike the problems of single rows.

/// Why a feed, a rates file or a setting cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FeedError {
    #[error("{file}{}: {message}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
    File { file: String, line: Option<u64>, message: String },
    #[error("{0}")]
    Setting(String),
    #[error("cannot use the import's scratch file: {0}")]
    Scratch(#[from] std::io::Error),
}

/// A reader's fault, before the name of its file is attached.
#[derive(Debug)]
pub(crate) struct Fault {
    line: Option<u64>,
    message: String,
    is_encoding: bool,
}

impl Fault {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string(), is_encoding: false }
    }

    pub(crate) fn at(line: u64, message: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }

    pub(crate) fn not_text(line: u64) -> Self {
        Self { is_encoding: true, ..Self::at(line, "the text is not UTF-8; save it as UTF-8, or name its encoding") }
    }

    /// Adds a name to try, if the fault is one of encoding.
    pub(crate) fn with_encoding(mut self, likely: impl FnOnce() -> String) -> Self {
        if self.is_encoding {
            self.message += &format!(", which looks like --encoding {}", likely());
        }
        self
    }

    pub(crate) fn cut_short(line: u64) -> Self {
        Self::at(
            line,
            "the file ends in the middle of a record, so it was probably cut short; export or download it again",
        )
    }

    pub(crate) fn in_file(self, file: &str) -> FeedError {
        FeedError::File { file: file.to_owned(), line: self.line, message: self.message }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::new("the file was cut short; export or download it again"),
            _ => Self::new(error),
        }
    }
}
