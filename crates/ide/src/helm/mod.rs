//! Hovers and inlay hints in a chart: what an action prints, and where a value lands.

mod hover;
mod inlay;

use std::sync::Arc;

pub(super) use hover::{hover, on_mention};
pub(super) use inlay::inlay_hints;

use yamlens_check::rules::template::SCALAR_RULES;
use yamlens_deploy::helm::{Followed, Interest, OpenTemplate};
use yamlens_model::file::File;

#[derive(Clone, PartialEq, Eq, Hash)]
struct AllActions;

/// What each action of the open template prints, and where. Hovers and inlay hints share it.
pub(super) fn all_actions(file: File<'_>) -> Arc<Followed> {
    file.cached(&AllActions, |file| OpenTemplate::of(file).follow(Interest::Actions, SCALAR_RULES, file))
}
