//! Where the values of one file land, in all the templates of a release.
//!
//! A template is followed again only if it has changed, or a named template or a value that it read. Typing in a
//! name that every template prints is no such change, so long as it stays a plain word that none of them looks into.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::{Library, Templates};
use super::flow::Flow;
use super::landing::{Interest, Landing, landings};
use super::release::{Instance, Release};
use super::setting::Setting;
use super::template::Template;
use super::text::Way;
use super::values::{Key, Values};
use crate::DEFINITIONS;
use crate::model::file::File;

/// For how many sets of values a template's landings are kept.
const MOST_KEPT: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    /// The text of a landing that has no fault may be an earlier one.
    Verdicts,
    Texts,
}

/// One template's landings, with all that they were worked out from.
struct Followed {
    template: Arc<Template>,
    included: Vec<(String, Option<Arc<Template>>)>,
    read: Vec<Key>,
    inspected: Vec<Key>,
    /// The digest and the likeness of what was read, and the digest of what was inspected.
    digests: [Key; 3],
    landings: Vec<Landing>,
}

impl Followed {
    fn new(template: &Arc<Template>, library: &Library, values: &Values, file: File<'_>) -> Self {
        let mut flow = Flow::new(template, library, values);
        let landings = landings(template, &mut flow, file, Interest::Values);
        let read: Vec<Key> = flow.store.read.into_iter().collect();
        let spelt_out =
            landings.iter().filter(|landing| landing.depends_on_spelling()).filter_map(|it| Some(it.value?.0));
        let inspected: Vec<Key> = flow.store.inspected.into_iter().chain(spelt_out).collect();
        let digests = [values.digest(&read), values.likeness(&read), values.digest(&inspected)];
        let included = flow.included.into_iter().map(|name| (name.clone(), library.get(&name).cloned())).collect();
        Self { template: template.clone(), included, read, inspected, digests, landings }
    }

    fn holds_for(&self, template: &Arc<Template>, library: &Library, values: &Values, need: Need) -> bool {
        let [digest, likeness, inspected] = self.digests;
        Arc::ptr_eq(&self.template, template)
            && (values.digest(&self.read) == digest
                || (need == Need::Verdicts
                    && values.likeness(&self.read) == likeness
                    && values.digest(&self.inspected) == inspected))
            && self
                .included
                .iter()
                .all(|(name, was)| library.get(name).map(Arc::as_ptr) == was.as_ref().map(Arc::as_ptr))
    }
}

/// What is kept for one chart, most recent first. It lasts as long as the types of fields do.
struct Kept {
    crd_files: Vec<PathBuf>,
    followed: Mutex<FxHashMap<Arc<Path>, Vec<Arc<Followed>>>>,
}

impl Kept {
    fn of(chart: &Path, file: File<'_>) -> Arc<Self> {
        super::by_path(file.lookup, chart, |lookup| {
            let crd_files = file.settings.crd_files.clone();
            let definitions = crd_files.iter().map(PathBuf::as_path).chain([Path::new(DEFINITIONS)]);
            definitions.for_each(|path| _ = lookup.read(path));
            Self { crd_files, followed: Mutex::default() }
        })
    }

    fn followed(
        &self,
        template: &Arc<Template>,
        library: &Library,
        values: &Values,
        need: Need,
        file: File<'_>,
    ) -> Arc<Followed> {
        if self.crd_files != file.settings.crd_files {
            return Arc::new(Followed::new(template, library, values, file));
        }
        let lock = || self.followed.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = lock().get(&template.path).cloned().unwrap_or_default();
        let followed = match kept.iter().position(|kept| kept.holds_for(template, library, values, need)) {
            Some(0) => return kept[0].clone(),
            Some(index) => kept[index].clone(),
            None => Arc::new(Followed::new(template, library, values, file)),
        };
        let others = kept.into_iter().filter(|other| !Arc::ptr_eq(other, &followed));
        lock().insert(template.path.clone(), [followed.clone()].into_iter().chain(others).take(MOST_KEPT).collect());
        followed
    }
}

pub(super) struct Uses {
    /// The file that the values stand in.
    path: PathBuf,
    release: Arc<Release>,
    library: Arc<Library>,
    /// Each with the index of its instance.
    followed: Vec<(usize, Arc<Followed>)>,
    /// For each instance, the values that are asked about. `None` is for all.
    wanted: Option<Vec<FxHashSet<Key>>>,
}

/// One landing of a value.
pub(super) struct Use<'a> {
    pub instance: &'a Instance,
    pub template: &'a Template,
    pub landing: &'a Landing,
    pub way: Way,
    pub setting: &'a Setting,
}

impl Uses {
    /// `file`, at `path`, is a values file of `chart` or its Chart.yaml. The landings' texts may be earlier ones.
    pub(super) fn of(file: File<'_>, chart: &Path, path: &Path) -> Arc<Self> {
        file.cached(&(), |file| {
            let release = Arc::new(Release::with(file, chart, path));
            let library = Library::of(&release.top, file.lookup);
            let mut followed = Vec::new();
            for (index, instance) in release.instances.iter().enumerate().filter(|(_, it)| it.folder.starts_with(chart))
            {
                let (kept, templates) =
                    (Kept::of(&instance.folder, file), Templates::of(&instance.folder, file.lookup));
                let follow =
                    |template| (index, kept.followed(template, &library, instance.values(), Need::Verdicts, file));
                followed.extend(templates.manifests().map(follow));
            }
            Self { path: path.into(), release, library, followed, wanted: None }
        })
    }

    /// Only the uses of some values and of what is inside them, with the present texts.
    pub(super) fn only_of(&self, is_meant: impl Fn(&Setting) -> bool, file: File<'_>) -> Self {
        let keys = self.release.instances.iter().map(|instance| instance.values().keys_within(&is_meant)).collect();
        let (path, release, library) = (self.path.clone(), self.release.clone(), self.library.clone());
        let narrowed = Self { path, release, library, followed: Vec::new(), wanted: Some(keys) };
        let using = self.followed.iter().filter(|one| narrowed.within(one).next().is_some());
        let followed = using.map(|(index, earlier)| {
            let instance = &self.release.instances[*index];
            let kept = Kept::of(&instance.folder, file);
            (*index, kept.followed(&earlier.template, &self.library, instance.values(), Need::Texts, file))
        });
        Self { followed: followed.collect(), ..narrowed }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Use<'_>> {
        self.followed.iter().flat_map(|one| self.within(one))
    }

    fn within<'a>(&'a self, (index, followed): &'a (usize, Arc<Followed>)) -> impl Iterator<Item = Use<'a>> {
        let instance = &self.release.instances[*index];
        followed.landings.iter().filter_map(move |landing| {
            let (key, way) =
                landing.value.filter(|(key, _)| self.wanted.as_ref().is_none_or(|keys| keys[*index].contains(key)))?;
            let setting = instance.values().get(key).filter(|it| it.file.as_os_str() == self.path.as_os_str())?;
            Some(Use { instance, template: &followed.template, landing, way, setting })
        })
    }
}

impl Use<'_> {
    pub(super) fn is_sure(&self) -> bool {
        self.landing.sure && self.instance.enabled
    }

    /// The template's path within its chart.
    pub(super) fn template_name(&self) -> String {
        let path = self.template.path.strip_prefix(&self.instance.folder).unwrap_or(&self.template.path);
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
