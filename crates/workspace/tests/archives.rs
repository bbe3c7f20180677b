//! Packed charts are read like folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use yamlens_schema::Field;
use yamlens_workspace::{Files, Lookup, Project};

/// Has these bytes at every path, and no text.
struct Packed(Vec<u8>);

impl Files for Packed {
    fn read(&self, _path: &Path) -> Result<String, String> {
        Err("there is no such file".into())
    }

    fn read_bytes(&self, _path: &Path, _most_bytes: u64) -> Option<Vec<u8>> {
        Some(self.0.clone())
    }

    fn exists(&self, _path: &Path) -> bool {
        false
    }

    fn list(&self, _folder: &Path, _deep: bool) -> Vec<PathBuf> {
        Vec::new()
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        None
    }
}

fn pack(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        // `set_path` would refuse the bad names.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        builder.append(&header, *bytes).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

/// Each file that is found in an archive, with its text.
fn contents(packed: Vec<u8>) -> Vec<String> {
    let (project, archive) = (Project::new(Arc::new(Packed(packed))), Path::new("/shop/charts/db.tgz"));
    let snapshot = project.snapshot();
    let lookup = Lookup::new(&project, &snapshot);
    let shown = |path: PathBuf| {
        assert!(lookup.exists(&path));
        format!("{}: {}", path.strip_prefix(archive).unwrap().display(), lookup.read(&path).unwrap())
    };
    lookup.list(archive, true).into_iter().map(shown).collect()
}

#[test]
fn an_archive_and_those_inside_it_are_folders() {
    let inner = pack(&[("common/Chart.yaml", b"inner")]);
    let outer = pack(&[("db/Chart.yaml", b"outer"), ("db/charts/common.tgz", &inner)]);
    assert_eq!(contents(outer), ["Chart.yaml: outer", "charts/common.tgz/Chart.yaml: inner"]);
}

#[test]
fn a_broken_archive_is_not_read() {
    assert_eq!(contents(b"not gzip".to_vec()), [""; 0]);
    for name in ["db/../../values.yaml", "/values.yaml"] {
        assert_eq!(contents(pack(&[("db/Chart.yaml", b"a"), (name, b"b")])), [""; 0], "{name}");
    }
}

#[test]
fn an_archive_past_a_limit_is_not_read() {
    assert_eq!(contents(pack(&vec![("db/a", &b""[..]); 10_001])), [""; 0]);
    let nested = (0..10).fold(pack(&[("db/a", b"a")]), |inner, _| pack(&[("db/charts/db.tgz", &inner)]));
    assert_eq!(contents(nested), [""; 0]);
}
