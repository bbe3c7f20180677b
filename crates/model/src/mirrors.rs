//! `[mirrors]` in `yamlens.toml`: where else to get what the files name by an address.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mirror {
    Address(String),
    Folder(PathBuf),
}

/// Each address stands for those below it too. The longest that fits counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mirrors(Vec<(String, Mirror)>);

impl Mirrors {
    pub fn new(mirrors: impl IntoIterator<Item = (String, Mirror)>) -> Self {
        let mut all: Vec<_> =
            mirrors.into_iter().map(|(from, to)| (from.trim_end_matches('/').to_owned(), to)).collect();
        all.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
        Self(all)
    }

    /// The mirror of an address, with the rest of the address added to it.
    pub fn of(&self, address: &str) -> Option<Mirror> {
        // A login in the address is for the original, and must not go to the mirror.
        let bare = without_login(address);
        self.0.iter().find_map(|(from, to)| {
            let rest = below(from, &bare)?;
            Some(match to {
                Mirror::Address(to) => Mirror::Address(format!("{}{rest}", to.trim_end_matches('/'))),
                Mirror::Folder(to) => Mirror::Folder(within(to, rest)?),
            })
        })
    }

    /// The address to download from: that of its mirror, or else its own.
    pub fn source_of(&self, address: &str) -> String {
        match self.of(address) {
            Some(Mirror::Address(mirrored)) => mirrored,
            Some(Mirror::Folder(_)) | None => address.into(),
        }
    }

    /// The addresses that are mapped to folders, the longest first.
    pub fn folders(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.0.iter().filter_map(|(from, to)| match to {
            Mirror::Folder(folder) => Some((from.as_str(), folder.as_path())),
            Mirror::Address(_) => None,
        })
    }
}

/// An address without the `user:password@` that it may have.
pub fn without_login(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://") else { return address.into() };
    let authority = rest.split(['/', '?']).next().unwrap_or(rest);
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

/// What an address has after another that it is, or lies below. It is empty or begins with `/`.
pub fn below<'a>(above: &str, address: &'a str) -> Option<&'a str> {
    address.strip_prefix(above).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The place in a folder for a path from an address. `None` if it could lead out.
pub fn within(folder: &Path, path: &str) -> Option<PathBuf> {
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if parts.iter().any(|part| *part == ".." || part.contains(['\\', ':'])) {
        return None;
    }
    Some(parts.iter().fold(folder.into(), |path: PathBuf, part| path.join(part)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_address_that_ends_at_a_slash_counts() {
        let mirrors = Mirrors::new([
            ("oci://a.test".into(), Mirror::Address("oci://b.test/a/".into())),
            ("oci://a.test/team/".into(), Mirror::Folder("charts".into())),
        ]);
        assert_eq!(mirrors.source_of("oci://a.test/teams/db"), "oci://b.test/a/teams/db");
        assert_eq!(mirrors.source_of("oci://me:hush@a.test/db"), "oci://b.test/a/db");
        assert_eq!(mirrors.of("oci://a.test/team/db"), Some(Mirror::Folder("charts/db".into())));
        assert_eq!(mirrors.of("oci://a.test.example/db"), None);
        assert_eq!(within(Path::new("charts"), "/db/../../x"), None);
    }
}
