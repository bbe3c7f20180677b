//! The checksums that repositories and registries publish.

use anyhow::{Context, Result, ensure};
use ring::digest::{Algorithm, SHA256, SHA512, digest};

pub(super) struct Digest {
    name: &'static str,
    algorithm: &'static Algorithm,
    hex: String,
}

impl Digest {
    /// Reads `sha256:…` or `sha512:…`. A Helm repository leaves out the `sha256:`.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (name, hex) = text.split_once(':').unwrap_or(("sha256", text));
        let fits = |(known, algorithm): &(&str, &Algorithm)| {
            *known == name && hex.len() == 2 * algorithm.output_len() && hex.chars().all(|c| c.is_ascii_hexdigit())
        };
        let found = [("sha256", &SHA256), ("sha512", &SHA512)].into_iter().find(fits);
        let (name, algorithm) = found.with_context(|| format!("`{text}` is no SHA-256 or SHA-512 digest"))?;
        Ok(Self { name, algorithm, hex: hex.to_ascii_lowercase() })
    }

    pub(super) fn matches(&self, bytes: &[u8]) -> bool {
        self.hex_of(bytes) == self.hex
    }

    /// `subject` says what the bytes are, and `promiser` who has named the digest.
    pub(super) fn verify(&self, bytes: &[u8], subject: &str, promiser: &str) -> Result<()> {
        let actual = self.hex_of(bytes);
        ensure!(actual == self.hex, "{subject} has the digest {}:{actual}, but {promiser} says {self}", self.name);
        Ok(())
    }

    fn hex_of(&self, bytes: &[u8]) -> String {
        digest(self.algorithm, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.name, self.hex)
    }
}
