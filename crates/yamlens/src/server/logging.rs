//! The server's log, on standard error.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Holds a level, such as `debug`, or levels by module, such as `yamlens=debug,tower_lsp=trace`.
const VARIABLE: &str = "YAMLENS_LOG";

pub(super) fn start() {
    let wanted = std::env::var(VARIABLE).ok().filter(|value| !value.is_empty()).map(|value| value.parse::<Targets>());
    let (levels, mistake) = match wanted.transpose() {
        Ok(levels) => (levels, None),
        Err(mistake) => (None, Some(mistake)),
    };
    let levels = levels.unwrap_or_else(|| Targets::new().with_target("yamlens", Level::WARN));
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    tracing_subscriber::registry().with(log).with(levels).init();
    if let Some(mistake) = mistake {
        tracing::warn!("{VARIABLE} is ignored: {mistake}");
    }
}
