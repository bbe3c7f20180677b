//! Which folders a run or an editor session may look into.
//!
//! A file may name any path, and a link may lead anywhere. Neither gets anything read or written that is outside the
//! workspaces of the paths that the user has named or opened.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::paths::{common_ancestor, resolved};

pub(crate) const SETTINGS_FILE: &str = "yamlens.toml";

/// Why a path that leads out of the workspace cannot be read.
pub(crate) const OUTSIDE: &str = "it is outside the workspace";

#[derive(Default)]
pub(crate) struct Workspaces {
    state: RwLock<State>,
    /// Where each path leads, which takes a system call for each of its names. Only a run remembers that: an editor
    /// session lasts long enough for a link to be pointed elsewhere.
    real_paths: Option<RwLock<HashMap<OsString, PathBuf>>>,
}

#[derive(Default)]
struct State {
    /// The workspaces that the user has pointed at as a whole, as their paths are written.
    tops: BTreeSet<PathBuf>,
    /// The folder that holds the named paths that share no other workspace. It is not searched.
    loose_top: Option<PathBuf>,
    /// The files and folders that may be read, with links resolved.
    readable: BTreeSet<PathBuf>,
    /// The charts that settings name or that were fetched, with links resolved.
    charts: BTreeSet<PathBuf>,
    /// The other repositories that `[mirrors]` names, as their paths are written and with links resolved.
    checkouts: BTreeSet<PathBuf>,
}

impl Workspaces {
    /// Those of the paths on a command line.
    pub(crate) fn of_run(cwd: &Path, given: &[PathBuf]) -> Self {
        let workspaces = Self { real_paths: Some(RwLock::default()), ..Self::default() };
        workspaces.set(&[cwd.into()], given);
        workspaces
    }

    /// Replaces the workspaces with those of the `named` files and folders. Outside a Git repository, the outermost
    /// of the `opened` folders that holds a path is its workspace. Returns the places that have come in or gone out.
    pub(crate) fn set(&self, opened: &[PathBuf], named: &[PathBuf]) -> Vec<PathBuf> {
        let (mut tops, mut readable, mut loose) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        let mut seen_folders = BTreeSet::new();
        for path in named {
            readable.insert(resolved(path));
            let is_folder = path.is_dir();
            let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
            if !seen_folders.insert((folder, is_folder)) {
                continue;
            }
            if let Some(top) = whole_workspace(folder, opened) {
                tops.insert(top.to_owned());
                continue;
            }
            loose.push(folder.to_owned());
            if is_folder {
                tops.insert(folder.to_owned());
            } else if !is_too_wide(folder) {
                readable.insert(resolved(folder));
            }
        }
        readable.extend(tops.iter().map(|top| resolved(top)));
        let readable = outermost(readable);

        let mut state = self.state.write().unwrap_or_else(PoisonError::into_inner);
        let changed = state.readable.symmetric_difference(&readable).cloned().collect();
        (state.tops, state.readable, state.loose_top) = (tops, readable, common_ancestor(&loose));
        changed
    }

    /// Lets the files of a chart that settings name be read, wherever it is.
    pub(crate) fn admit_chart(&self, chart: &Path) {
        self.state.write().unwrap_or_else(PoisonError::into_inner).charts.insert(resolved(chart));
    }

    /// Lets a folder be read that the settings in `base` name as another repository, and tells whether it may be.
    ///
    /// Those settings may be anybody's, so the folder has to look like one: it is in a Git checkout, or near them.
    pub(crate) fn admit_checkout(&self, folder: &Path, base: &Path) -> bool {
        if self.holds(folder) || self.state().checkouts.contains(folder) {
            return true;
        }
        let (real, base) = (resolved(folder), resolved(base));
        let around = repository_of(&base).unwrap_or(&base).parent().filter(|around| real.starts_with(around));
        let holds_home = |top: &Path| dirs::home_dir().is_some_and(|home| resolved(&home).starts_with(top));
        let is_admitted = repository_of(&real).into_iter().chain(around).any(|top| !holds_home(top));
        if is_admitted {
            self.state.write().unwrap_or_else(PoisonError::into_inner).checkouts.extend([folder.into(), real]);
        }
        is_admitted
    }

    /// Whether a path is in a workspace itself, and not just in something that settings have let be read.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        let (real, state) = (self.resolved(path), self.state());
        !is_of_git(&real) && real.ancestors().any(|above| state.readable.contains(above))
    }

    /// The top of the workspace that holds a folder. `None` if the user has named nothing around it.
    pub(crate) fn top_of(&self, folder: &Path) -> Option<PathBuf> {
        if let Some(repository) = repository_of(folder) {
            return Some(repository.into());
        }
        let state = self.state();
        let loose_top = state.loose_top.iter().filter(|top| !is_too_wide(top));
        state.tops.iter().chain(loose_top).chain(&state.checkouts).filter(|top| folder.starts_with(top)).min().cloned()
    }

    /// Whether all files below the top of a workspace may be searched. If not, only the named ones belong to it.
    pub(crate) fn is_searchable(&self, top: &Path) -> bool {
        let state = self.state();
        state.tops.iter().chain(&state.checkouts).any(|whole| top.starts_with(whole))
    }

    /// Whether a path leads out of the workspaces, by `..` or through a link. It need not exist.
    pub(crate) fn is_outside(&self, path: &Path) -> bool {
        let (real, state) = (self.resolved(path), self.state());
        let is_admitted =
            |folder: &Path| state.checkouts.contains(folder) || (state.charts.contains(folder) && folder.is_dir());
        is_of_git(&real) || !real.ancestors().any(|above| state.readable.contains(above) || is_admitted(above))
    }

    /// Whether settings name this file as a packed chart. It may be unpacked, but not read as text.
    pub(crate) fn is_named_chart(&self, path: &Path) -> bool {
        self.state().charts.contains(&resolved(path))
    }

    /// Whether a path is a link that leads out of the workspaces.
    pub(crate) fn is_link_out(&self, path: &Path) -> bool {
        path.is_symlink() && self.is_outside(path)
    }

    fn resolved(&self, path: &Path) -> PathBuf {
        let (Some(known), Some(folder), Some(name)) = (&self.real_paths, path.parent(), path.file_name()) else {
            return resolved(path);
        };
        if let Some(real) = known.read().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str()) {
            return real.clone();
        }
        let real = if path.is_symlink() { resolved(path) } else { self.resolved(folder).join(name) };
        known.write().unwrap_or_else(PoisonError::into_inner).insert(path.into(), real.clone());
        real
    }

    fn state(&self) -> RwLockReadGuard<'_, State> {
        self.state.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// In CI, `.git/config` holds the job's token.
fn is_of_git(path: &Path) -> bool {
    path.parent().is_some_and(|folder| folder.iter().any(|name| name == ".git"))
}

/// The top of the Git repository that holds a folder.
pub(crate) fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// The Git repository of a folder, or else the opened folder that holds it. A chart, and the folder of the folder's
/// settings, are never cut in two.
fn whole_workspace<'a>(folder: &'a Path, opened: &'a [PathBuf]) -> Option<&'a Path> {
    if let Some(repository) = repository_of(folder) {
        return Some(repository);
    }
    let opened = opened.iter().map(PathBuf::as_path).filter(|top| folder.starts_with(top));
    let charts = folder.ancestors().filter(|above| above.join("Chart.yaml").is_file());
    let of_settings = folder.ancestors().find(|above| above.join(SETTINGS_FILE).is_file());
    opened.chain(charts).chain(of_settings).filter(|top| !is_too_wide(top)).min()
}

/// Programs start in these folders by default, so being there says nothing about a project.
fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none() || dirs::home_dir().is_some_and(|home| home == folder)
}

/// Leaves out the paths that lie below another.
fn outermost(paths: BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let is_outermost = |path: &&PathBuf| !path.ancestors().skip(1).any(|above| paths.contains(above));
    paths.iter().filter(is_outermost).cloned().collect()
}
