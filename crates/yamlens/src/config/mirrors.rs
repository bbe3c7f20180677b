//! Reads `[mirrors]`.

use std::collections::BTreeMap;
use std::path::Path;

use toml::Spanned;
use yamlens_analysis::Span;
use yamlens_model::mirrors::{Mirror, Mirrors};

use crate::disk::paths::absolute;

const SCHEMES: [&str; 3] = ["https", "http", "oci"];

/// A folder need not exist: only some of a team may have the other repository checked out.
pub(super) fn read(table: &BTreeMap<Spanned<String>, Spanned<String>>, base: &Path) -> Result<Mirrors, (Span, String)> {
    let mut mirrors = Vec::new();
    for (from, to) in table {
        // Git also has addresses such as `git@example.com:team/deploy`.
        let is_address = from.get_ref().contains("://") || from.get_ref().contains('@');
        if !is_address {
            return Err((from.span(), "expected an address with its scheme, such as `oci://ghcr.io`".into()));
        }
        let mirror = match to.get_ref().split_once("://") {
            Some((scheme, rest)) if SCHEMES.contains(&scheme) && !rest.is_empty() => {
                Mirror::Address(to.get_ref().clone())
            }
            Some(_) => return Err((to.span(), "expected an https or oci address, or the path of a folder".into())),
            None => Mirror::Folder(absolute(base, Path::new(to.get_ref()))),
        };
        mirrors.push((from.get_ref().clone(), mirror));
    }
    Ok(Mirrors::new(mirrors))
}
