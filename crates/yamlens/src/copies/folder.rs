//! Finds a chart in a folder that `[mirrors]` names.

use std::path::{Path, PathBuf};

use yamlens_workspace::{RemoteChart, is_archive};

use crate::disk::Disk;
use crate::fetch::versions;

/// `place` is where the chart's address leads: usually the mirror's folder, and then the chart's name.
///
/// An archive as `helm package` names it comes first, if its version fits. An unpacked chart is taken whatever its
/// version, since many get theirs only when they are released.
pub(super) fn find(chart: &RemoteChart, place: &Path, disk: &Disk) -> Option<PathBuf> {
    let around = place.parent().filter(|_| place.ends_with(chart.name()));
    let packed = [Some(place), around].into_iter().flatten().find_map(|folder| best_archive(chart, folder, disk));
    let in_checkout = around.map(|folder| folder.join("charts").join(chart.name()));
    packed.or_else(|| [place.into()].into_iter().chain(in_checkout).find_map(|path| chart_at(path, disk)))
}

/// The path, if it is a chart's folder or an archive.
pub(super) fn chart_at(path: PathBuf, disk: &Disk) -> Option<PathBuf> {
    let file = if is_archive(&path) { path.clone() } else { path.join("Chart.yaml") };
    disk.is_file(&file).then_some(path)
}

fn best_archive(chart: &RemoteChart, folder: &Path, disk: &Disk) -> Option<PathBuf> {
    disk.announce(folder);
    let names: Vec<String> =
        folder.read_dir().ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let prefix = format!("{}-", chart.name());
    let offered: Vec<&str> = names.iter().filter_map(|name| name.strip_prefix(&prefix)?.strip_suffix(".tgz")).collect();
    let version = versions::best(chart.version(), &offered).ok()?;
    Some(folder.join(format!("{prefix}{version}.tgz")))
}
