//! The heat map of the catalog as it is served now.

use crate::heat::heat_map;
use crate::visit::{Result, Visit};

pub(crate) async fn show(visit: Visit) -> Result {
    Ok(visit.page("Coverage", &heat_map(&visit.console.with_shop(|shop| shop.heat())?, true)))
}
