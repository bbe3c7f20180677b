//! `.helmignore`: the files that Helm leaves out when it loads a chart.
//!
//! Only the file of the chart that is installed counts, and it also covers the subcharts.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use yamlens_workspace::{Lookup, Query};

use super::layout::outermost_chart;

/// Helm adds this to every chart's patterns.
const HIDDEN_TEMPLATES: &str = "templates/.?*";

/// Whether Helm leaves out a file of `chart`.
pub fn is_ignored(file: &Path, chart: &Path, lookup: &Lookup<'_>) -> bool {
    let top = outermost_chart(chart, lookup);
    let Ok(relative) = file.strip_prefix(top) else { return false };
    let patterns = lookup.get(&PatternsOf(top.into()));
    let mut upwards = relative.ancestors().filter(|path| !path.as_os_str().is_empty());
    upwards.any(|path| patterns.iter().any(|pattern| pattern.ignores(path, path != relative)))
}

struct Pattern {
    glob: GlobMatcher,
    is_negated: bool,
    is_for_folders: bool,
    /// It has no slash, and so holds in every folder.
    is_for_names: bool,
}

impl Pattern {
    fn parse(line: &str) -> Option<Self> {
        let line = Some(line.trim()).filter(|line| !line.is_empty() && !line.starts_with('#'))?;
        let text = line.strip_prefix('!').unwrap_or(line);
        let path = text.strip_suffix('/').unwrap_or(text);
        // Go's patterns have no alternatives in braces.
        let glob = path.strip_prefix('/').unwrap_or(path).replace('{', "[{]").replace('}', "[}]");
        Some(Self {
            glob: GlobBuilder::new(&glob).literal_separator(true).build().ok()?.compile_matcher(),
            is_negated: text != line,
            is_for_folders: path != text,
            is_for_names: !path.contains('/'),
        })
    }

    /// Unlike git, Helm takes `!` to mean that all else is ignored.
    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let subject = path.file_name().filter(|_| self.is_for_names).map_or(path, Path::new);
        let matches = (is_folder || !self.is_for_folders) && self.glob.is_match(subject);
        matches != self.is_negated
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct PatternsOf(PathBuf);

impl Query for PatternsOf {
    type Value = Vec<Pattern>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Pattern> {
        let text = lookup.read(&self.0.join(".helmignore")).unwrap_or_default();
        text.lines().chain([HIDDEN_TEMPLATES]).filter_map(Pattern::parse).collect()
    }
}
