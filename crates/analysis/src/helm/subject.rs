//! The template that is being checked, with the chart around it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chart::Library;
use super::flow::Flow;
use super::layout;
use super::release::{Instance, Release};
use super::setting::Setting;
use super::template::Template;
use super::values::Values;
use crate::model::file::File;
use crate::model::file::parse_once;

pub(super) struct Subject {
    pub template: Template,
    chart: Option<(PathBuf, Arc<Release>)>,
    library: Arc<Library>,
    /// For a template with no chart around it.
    no_values: Values,
}

impl Subject {
    pub(super) fn of(file: File<'_>) -> Arc<Self> {
        file.cached(&(), Self::new)
    }

    fn new(file: File<'_>) -> Self {
        let path = file.path.unwrap_or(Path::new(""));
        let chart = layout::chart_of_template(file).map(|chart| (chart.into(), Release::around(chart, file)));
        let library = chart.as_ref().map(|(_, release)| Library::of(&release.top, file.lookup)).unwrap_or_default();
        let empty = Setting::load(&parse_once(""), path);
        let template = Template::parse(path, file.source.rope().to_string());
        Self { template, chart, library, no_values: Values::new(&empty, &empty) }
    }

    /// Of a subchart's aliases, the first that is switched on.
    fn instance(&self) -> Option<&Instance> {
        let (chart, release) = self.chart.as_ref()?;
        release.instances.iter().filter(|instance| instance.folder == *chart).min_by_key(|instance| !instance.enabled)
    }

    pub(super) fn is_enabled(&self) -> bool {
        self.instance().is_none_or(|instance| instance.enabled)
    }

    pub(super) fn values(&self) -> &Values {
        self.instance().map_or(&self.no_values, Instance::values)
    }

    pub(super) fn flow(&self) -> Flow<'_> {
        Flow::new(&self.template, &self.library, self.values())
    }
}
