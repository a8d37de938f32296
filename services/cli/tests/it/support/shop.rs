//! A folder with a feed and settings, in which commands run.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use super::{Run, Server};

const BINARY: &str = env!("CARGO_BIN_EXE_giftgenius");
const SERVE: &str = "serve --grpc 0 --mcp 0 --web 0 --console 0 --metrics 0";

pub(crate) const ADMIN_TOKEN: &str = "admin-token-for-tests";

/// Seven products. `beans` is sold out, `gloves` has variants that a cart can name, and `course` does not ship.
pub(crate) const CATALOG: &str = "\
id,group_id,title,price,currency,options,stock,kind,url
grinder,,Manual Coffee Grinder,30,USD,,5,,https://shop.example.com/p/grinder
press,,French Press Coffee Maker,24,USD,,,,https://shop.example.com/p/press
beans,,Single Origin Coffee Beans,15,USD,,0,,https://shop.example.com/p/beans
chess,,Wooden Chess Set,45,USD,,,,https://shop.example.com/p/chess
mat,,Cork Yoga Mat,60,USD,,,,https://shop.example.com/p/mat
101,gloves,Soccer Goalkeeper Gloves,28,USD,Size: S,9,,https://shop.example.com/p/gloves
102,gloves,Soccer Goalkeeper Gloves,29.50,USD,Size: M,9,,https://shop.example.com/p/gloves
103,gloves,Soccer Goalkeeper Gloves,31,USD,Size: L,0,,https://shop.example.com/p/gloves
course,,Online Guitar Lessons,49,USD,,,digital,https://shop.example.com/p/course
";

/// Products `gift-0`, `gift-1` and so on, whose one price tells which feed an answer came from.
pub(crate) fn uniform_catalog(products: usize, price: u32) -> String {
    let titles = ["Manual Coffee Grinder", "Wooden Chess Set", "Cork Yoga Mat", "French Press Coffee Maker"];
    let mut feed = "id,title,price,currency\n".to_owned();
    for (number, title) in (0..products).zip(titles.into_iter().cycle()) {
        feed += &format!("gift-{number},{title},{price},USD\n");
    }
    feed
}

pub(crate) struct Shop {
    folder: TempDir,
}

impl Shop {
    /// With `CATALOG` in `catalog.csv`, and no index yet.
    pub(crate) fn new(settings: &str) -> Self {
        let shop = Self { folder: tempfile::tempdir().unwrap() };
        shop.write("giftgenius.toml", settings);
        shop.write("catalog.csv", CATALOG);
        shop
    }

    pub(crate) fn indexed(settings: &str) -> Self {
        let shop = Self::new(settings);
        shop.publish(CATALOG);
        shop
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Replaces a file in one step, since a server may be reading it.
    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path("unfinished"), content).unwrap();
        fs::rename(self.path("unfinished"), self.path(name)).unwrap();
    }

    #[track_caller]
    pub(crate) fn publish(&self, feed: &str) {
        self.write("catalog.csv", feed);
        self.command("reindex catalog.csv").succeeds();
    }

    /// The binary with these arguments, split at spaces. Its index is the folder `index` unless they name another.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.prepare(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    /// `serve`, with every listener on a free port.
    pub(crate) fn serve_command(&self) -> Command {
        self.command(SERVE)
    }

    #[track_caller]
    pub(crate) fn serve(&self) -> Server {
        self.serve_command().serving()
    }

    /// A server whose writes fail, as on a full disk, once a file passes 8 or 16 KiB, depending on the shell.
    #[cfg(unix)]
    pub(crate) fn serve_with_little_room(&self) -> Server {
        self.serve_after("trap '' XFSZ; ulimit -f 16")
    }

    /// A server that a shell starts after these commands.
    #[cfg(unix)]
    pub(crate) fn serve_after(&self, commands: &str) -> Server {
        let script = format!("{commands}; exec \"$0\" {SERVE}");
        self.prepare("sh").args(["-c", script.as_str(), BINARY]).serving()
    }

    fn prepare(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if upper.starts_with("GIFTGENIUS_") || upper.ends_with("_PROXY") {
                command.env_remove(name);
            }
        }
        command
            .current_dir(self.folder.path())
            .env("TMPDIR", self.folder.path())
            .env("GIFTGENIUS_CONFIG", "giftgenius.toml")
            .env("GIFTGENIUS_INDEX", "index")
            .env("GIFTGENIUS_LOG_FORMAT", "json")
            .env("GIFTGENIUS_AUTH_TOKENS", format!("admin {ADMIN_TOKEN}"))
            .env("GIFTGENIUS_UPSTREAM_TOKEN", ADMIN_TOKEN);
        command
    }
}
