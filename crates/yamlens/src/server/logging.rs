//! The server's log, on standard error.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const VARIABLE: &str = "YAMLENS_LOG";

pub(super) fn start() {
    let wanted = std::env::var(VARIABLE).ok().filter(|name| !name.is_empty()).map(|name| name.parse::<Level>());
    let levels = match wanted {
        Some(Ok(level)) => Targets::new().with_default(level),
        // tower-lsp warns of each notification that has no handler, which is nothing to trouble a user with.
        _ => Targets::new().with_target("yamlens", Level::WARN),
    };
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    tracing_subscriber::registry().with(log).with(levels).init();
    if let Some(Err(_)) = wanted {
        tracing::warn!("{VARIABLE} takes error, warn, info, debug or trace");
    }
}
