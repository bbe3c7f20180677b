//! The logins that the user has stored with Helm or Docker. They are read when a server asks, and never written.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use url::Url;
use yamlens_model::mirrors::below;

use super::download::{Authorization, host_of};
use super::{credential_helper, yaml};
use crate::disk::text_file::TextFile;

/// The name under which Docker keeps the login for Docker Hub.
const DOCKER_HUB_KEY: &str = "https://index.docker.io/v1/";
pub(super) const DOCKER_HUB: &str = "registry-1.docker.io";

/// It has no `Debug`, so that it cannot end up in a message.
#[derive(Clone)]
pub(super) struct Login {
    pub secret: Secret,
    /// Where it was found, as a phrase: "in /home/me/.docker/config.json".
    pub found: String,
}

#[derive(Clone)]
pub(super) enum Secret {
    Password {
        user: String,
        password: String,
    },
    /// A registry's token service trades it for a token.
    RefreshToken(String),
}

impl Login {
    /// The user and password that a URL had. They are taken out of it.
    pub(super) fn take_from(url: &mut Url) -> Option<Self> {
        if url.username().is_empty() && url.password().is_none() {
            return None;
        }
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (user, password) = (decoded(url.username()), decoded(url.password().unwrap_or_default()));
        _ = (url.set_username(""), url.set_password(None));
        Some(Self { secret: Secret::Password { user, password }, found: "in the URL".into() })
    }

    /// HTTP's basic authentication, for the host of `owner` alone.
    pub(super) fn basic(&self, owner: &Url) -> Result<Authorization> {
        let pair = match &self.secret {
            Secret::Password { user, password } => format!("{user}:{password}"),
            Secret::RefreshToken(token) => format!("<token>:{token}"),
        };
        Authorization::new(owner, &format!("Basic {}", BASE64.encode(pair)))
    }
}

/// A Helm repository that the user has added with `helm repo add`.
pub(super) struct AddedRepository {
    pub name: String,
    pub url: String,
    login: Option<Login>,
}

pub(super) fn added_repositories() -> Result<Vec<AddedRepository>> {
    let Some(path) = helm_file("HELM_REPOSITORY_CONFIG", "repositories.yaml").filter(|path| path.exists()) else {
        return Ok(Vec::new());
    };
    let file = TextFile::open_regular(&path).and_then(|file| yaml::parse(&file.text));
    let file = file.with_context(|| format!("cannot read {}", path.display()))?;
    let mut added = Vec::new();
    for entry in file.items_at("repositories") {
        let [name, url, user, password] = ["name", "url", "username", "password"].map(|key| yaml::text(entry, key));
        let has_login = !user.is_empty() || !password.is_empty();
        let login = Login { secret: Secret::Password { user, password }, found: format!("in {}", path.display()) };
        added.push(AddedRepository { name, url, login: has_login.then_some(login) });
    }
    Ok(added)
}

/// The login of the added repository that a URL is, or lies below.
pub(super) fn for_repository(url: &Url) -> Result<Option<Login>> {
    let holds_url = |added: &AddedRepository| {
        Url::parse(&added.url).is_ok_and(|own| below(own.as_str().trim_end_matches('/'), url.as_str()).is_some())
    };
    let with_login = added_repositories()?.into_iter().filter(|added| added.login.is_some() && holds_url(added));
    Ok(with_login.max_by_key(|added| added.url.len()).and_then(|added| added.login))
}

/// The login for the host of a URL, from `helm registry login` or else from `docker login`.
pub(super) fn for_registry(url: &Url) -> Result<Option<Login>> {
    let of_docker = path_in("DOCKER_CONFIG").or_else(|| Some(dirs::home_dir()?.join(".docker")));
    let files = [helm_file("HELM_REGISTRY_CONFIG", "registry/config.json"), of_docker.map(|it| it.join("config.json"))];
    for path in files.into_iter().flatten().filter(|path| path.exists()) {
        let config = RegistryConfig::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        if let Some(login) = config.login(host_of(url), &path)? {
            return Ok(Some(login));
        }
    }
    Ok(None)
}

/// Docker's `config.json`. Helm's has the same form.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RegistryConfig {
    auths: BTreeMap<String, StoredLogin>,
    cred_helpers: BTreeMap<String, String>,
    creds_store: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredLogin {
    /// `user:password` in Base64.
    auth: String,
    username: String,
    password: String,
    identitytoken: String,
}

impl RegistryConfig {
    fn read(path: &Path) -> Result<Self> {
        let text = TextFile::open_regular(path)?.text;
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        // serde's own message may quote a value.
        serde_json::from_str(&text).map_err(|error| anyhow!("line {} is not as Docker writes it", error.line()))
    }

    fn login(&self, host: &str, path: &Path) -> Result<Option<Login>> {
        let key = if host == DOCKER_HUB { DOCKER_HUB_KEY } else { host };
        if let Some((_, helper)) = self.cred_helpers.iter().find(|(written, _)| host_in(written) == host) {
            return credential_helper::ask(helper, key);
        }
        let stored = self.auths.iter().filter(|(written, _)| host_in(written) == host);
        if let Some(secret) = stored.filter_map(|(_, stored)| stored.secret()).next() {
            return Ok(Some(Login { secret, found: format!("in {}", path.display()) }));
        }
        if self.creds_store.is_empty() { Ok(None) } else { credential_helper::ask(&self.creds_store, key) }
    }
}

impl StoredLogin {
    fn secret(&self) -> Option<Secret> {
        if !self.identitytoken.is_empty() {
            return Some(Secret::RefreshToken(self.identitytoken.clone()));
        }
        if !self.password.is_empty() {
            return Some(Secret::Password { user: self.username.clone(), password: self.password.clone() });
        }
        let pair = String::from_utf8(BASE64.decode(&self.auth).ok()?).ok()?;
        pair.split_once(':').map(|(user, password)| Secret::Password { user: user.into(), password: password.into() })
    }
}

/// The host that a key of `config.json` stands for. Old keys are URLs.
fn host_in(key: &str) -> &str {
    let address = key.split_once("://").map_or(key, |(_, address)| address);
    match address.split('/').next().unwrap_or(address) {
        "docker.io" | "index.docker.io" => DOCKER_HUB,
        host => host,
    }
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// One of Helm's files of settings, where Helm looks for it.
fn helm_file(variable: &str, name: &str) -> Option<PathBuf> {
    let of_user = || Some(path_in("XDG_CONFIG_HOME").or_else(dirs::preference_dir)?.join("helm"));
    path_in(variable).or_else(|| Some(path_in("HELM_CONFIG_HOME").or_else(of_user)?.join(name)))
}
