//! `helmCharts`.

use std::sync::Arc;

use yamlens_model::value::{Reason, Value};

use super::builder::Builder;
use super::fields::Fields;

impl Builder<'_> {
    pub(super) fn add_chart(
        &mut self,
        entry: &Arc<Value>,
        _globals: Option<&Arc<Value>>,
        _namespace: Option<&Arc<Value>>,
    ) {
        self.skip(entry.field("name").unwrap_or(entry), "chart", Reason::Remote);
    }
}
