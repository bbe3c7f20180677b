//! No packed chart, however damaged, makes the analysis panic or hang, or gives a file outside the archive.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use flate2::Compression;
use flate2::write::GzEncoder;
use yamlens_analysis::{Document, Field, Files, Mode, Project};
use yamlens_workspace::Lookup;

use crate::documents::shown;
use crate::samples::{damaged, pick};
use crate::{SEPARATOR, Target};

/// An input is a list of bytes to damage, then the files. The first line of each is its path. One that is named like
/// an archive holds all the files after it.
pub(crate) const TARGET: Target = Target { name: "archives", check, sample };

const ARCHIVE: &str = "/shop/charts/db.tgz";
const VALUES: &str = "db:\n  port: 80\n";

const CHART: [&str; 3] = [
    "db/Chart.yaml\nname: db\ndependencies: [{name: base, import-values: [data]}]\n",
    "db/values.yaml\nport: '5432'\n",
    "db/templates/a.yaml\napiVersion: v1\nkind: ConfigMap\ndata:\n  a: {{ toYaml .Values.port }}\n",
];

const OTHER_FILES: &[&str] = &[
    "db/charts/base.tgz\n",
    "base/Chart.yaml\nname: base\n",
    "base/values.yaml\nexports: {data: {port: 1}}\n",
    "db/../../values.yaml\na: b\n",
    "/values.yaml\na: b\n",
    "db\n",
];

fn sample(rng: &mut Rng) -> String {
    let damage: String = (0..rng.usize(..2) * rng.usize(..4)).map(|_| format!("{} ", rng.i32(-300..4000))).collect();
    let others: Vec<&str> = (0..rng.usize(..4)).map(|_| pick(rng, OTHER_FILES)).collect();
    damaged([&[damage.as_str()], &CHART[..], &others].concat().join(&SEPARATOR.to_string()), 2, rng)
}

fn check(input: &str) {
    let mut parts = input.split(SEPARATOR);
    let damage: Vec<isize> = parts.next().unwrap_or_default().split(' ').flat_map(str::parse).collect();
    let files: Vec<(&str, &str)> = parts.map(|part| part.split_once('\n').unwrap_or((part, ""))).collect();
    let project = Arc::new(Project::new(Arc::new(Shop(packed(&files, &damage)))));

    let snapshot = project.snapshot();
    let lookup = Lookup::new(&project, &snapshot);
    let mut found = BTreeMap::new();
    for path in lookup.list(Path::new(ARCHIVE), true) {
        let name = path.strip_prefix(ARCHIVE).expect("it is in the archive");
        assert!(is_plain(name), "{name:?} leaves the archive");
        found.insert(name.to_owned(), lookup.read(&path).expect("what is listed can be read"));
    }
    let is_ordinary = |(name, text): &(&str, &str)| {
        let has_ordinary_name = name.len() < 100 && name.bytes().all(|byte| byte.is_ascii_graphic());
        has_ordinary_name
            && is_plain(Path::new(name))
            && Path::new(name).components().count() > 1
            && !name.ends_with('/')
            && !name.contains(".tgz")
            && text.is_ascii()
    };
    if damage.is_empty() && files.iter().all(is_ordinary) {
        let without_top = |name: &str| Path::new(name).components().skip(1).collect::<PathBuf>();
        assert_eq!(found, files.iter().map(|(name, text)| (without_top(name), (*text).to_owned())).collect());
    }

    let mut values =
        Document::new(VALUES, Some("/shop/values.yaml".into()), Arc::default(), project.clone(), Mode::Editor);
    shown(&mut values, [VALUES.len() - 2]);
}

fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// A positive place in `damage` is that of a byte before compression, and a negative one that of a byte after it.
fn packed(files: &[(&str, &str)], damage: &[isize]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (index, (name, text)) in files.iter().enumerate() {
        let is_archive = name.ends_with(".tgz");
        let bytes = if is_archive { packed(&files[index + 1..], &[]) } else { text.as_bytes().to_vec() };
        let mut header = tar::Header::new_gnu();
        // `set_path` would refuse the bad names.
        header.as_old_mut().name.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        builder.append(&header, bytes.as_slice()).expect("it is written to memory");
        if is_archive {
            break;
        }
    }
    let tar = flipped(builder.into_inner().expect("it is written to memory"), damage.iter().filter(|at| **at >= 0));
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    let gzip = encoder.write_all(&tar).and_then(|()| encoder.finish()).expect("it is written to memory");
    flipped(gzip, damage.iter().filter(|at| **at < 0))
}

fn flipped<'a>(mut bytes: Vec<u8>, places: impl Iterator<Item = &'a isize>) -> Vec<u8> {
    let length = bytes.len();
    places.for_each(|place| bytes[place.unsigned_abs() % length] ^= 1 << (place.unsigned_abs() % 8));
    bytes
}

/// A chart whose one subchart is packed into these bytes.
struct Shop(Vec<u8>);

impl Files for Shop {
    fn read(&self, path: &Path) -> Result<String, String> {
        match path.to_str() {
            Some("/shop/Chart.yaml") => Ok("name: shop\n".into()),
            Some("/shop/values.yaml") => Ok(VALUES.into()),
            _ => Err("there is no such file".into()),
        }
    }

    fn read_bytes(&self, path: &Path, _most_bytes: u64) -> Option<Vec<u8>> {
        (path == ARCHIVE).then(|| self.0.clone())
    }

    fn exists(&self, path: &Path) -> bool {
        self.read(path).is_ok() || Path::new(ARCHIVE).starts_with(path)
    }

    fn list(&self, folder: &Path, _deep: bool) -> Vec<PathBuf> {
        (folder == "/shop/charts").then(|| ARCHIVE.into()).into_iter().collect()
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        None
    }
}
