//! What the pages share.

use std::ffi::OsString;
use std::sync::Arc;

use giftgenius_events::Store;
use giftgenius_proto::Connection;
use giftgenius_recommender::Recommender;
use giftgenius_server::Service;

use crate::access::Keys;
use crate::upload::Uploads;
use crate::visit::{Problem, Result};

/// Runs a `giftgenius` command on the served index, in a process of its own. It gives the JSON, or the error's text.
pub type Command = Arc<dyn Fn(&str, &[OsString]) -> std::result::Result<serde_json::Value, String> + Send + Sync>;

pub struct ConsoleSettings {
    /// The SHA-256 of each admin's token. With none it is open, to this machine alone.
    pub admins: Vec<[u8; 32]>,
    pub command: Command,
    /// The server reads feeds on a schedule, which would replace an upload.
    pub refreshes_feeds: bool,
}

pub(crate) struct Console {
    pub(crate) service: Arc<Service>,
    pub(crate) connection: Connection,
    pub(crate) keys: Keys,
    pub(crate) command: Command,
    pub(crate) refreshes_feeds: bool,
    pub(crate) uploads: Uploads,
}

impl Console {
    pub(crate) fn new(
        service: Arc<Service>,
        ConsoleSettings { admins, command, refreshes_feeds }: ConsoleSettings,
    ) -> Self {
        let (connection, keys) = (service.admins_connection(), Keys::new(admins));
        Self { service, connection, keys, command, refreshes_feeds, uploads: Uploads::default() }
    }

    /// A page may take a while, which shoppers' calls on this thread must not wait for.
    pub(crate) fn with_shop<T>(&self, work: impl FnOnce(Recommender) -> T) -> T {
        tokio::task::block_in_place(|| self.service.with_recommender(work))
    }

    /// `None` if nothing has been recorded.
    pub(crate) async fn events(&self) -> Result<Option<Store>> {
        let settings = self.service.recorder.as_ref().map(|recorder| recorder.settings());
        let Some(settings) = settings.filter(|settings| settings.may_hold_events()) else { return Ok(None) };
        Store::open(settings).await.map(Some).map_err(Problem::from)
    }
}
