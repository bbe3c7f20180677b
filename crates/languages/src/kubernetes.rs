//! The forms that Kubernetes asks of names, labels, paths and addresses.

use std::net::IpAddr;

use crate::language::{Checked, Language, Mistake, quoted};
use crate::spelling::nearest;

pub(crate) const LANGUAGES: &[Language] = &[
    Language::tested(
        "dns-label",
        is_dns_label,
        "at most 63 small letters, digits and `-`, with a letter or digit at each end",
    ),
    Language::tested(
        "dns-subdomain",
        is_dns_subdomain,
        "at most 253 small letters, digits, `-` and `.`, with a letter or digit at each end",
    ),
    Language::tested(
        "dns-subdomain-prefix",
        // The server reads a dash at the end, and the character before it, as a letter.
        |text| match text.strip_suffix('-').filter(|start| !start.is_empty()) {
            Some(start) => is_dns_subdomain(&format!("{}a", &start[..start.floor_char_boundary(start.len() - 1)])),
            None => is_dns_subdomain(text),
        },
        "at most 253 small letters, digits, `-` and `.`, with a letter or digit at the start",
    ),
    Language::tested(
        "limit-type",
        |text| {
            matches!(text, "Container" | "Pod" | "PersistentVolumeClaim")
                || (text.contains('/') && is_qualified_name(text))
        },
        "`Container`, `Pod`, `PersistentVolumeClaim`, or a name with a domain",
    ),
    Language::parsed("secret-type", check_secret_type, "the type of a Secret"),
    Language::tested("cron-job-name", |text| text.len() <= 52, "at most 52 characters long"),
    Language::tested(
        "driver-name",
        |text| is_dns_subdomain(&text.to_ascii_lowercase()),
        "a domain name such as `disk.example.com`",
    ),
    Language::tested("host", is_host, "a host name in small letters, perhaps after `*.`, with no scheme, port or path"),
    Language::tested(
        "external-name",
        |text| is_dns_subdomain(text.strip_suffix('.').unwrap_or(text)),
        "a host name in small letters",
    ),
    Language::tested(
        "webhook-name",
        |text| is_dns_subdomain(text) && text.split('.').count() > 2,
        "a domain name of three parts or more",
    ),
    Language::tested(
        "group",
        |text| is_dns_subdomain(text) && text.contains('.'),
        "a domain name in small letters, with a dot",
    ),
    Language::tested(
        "path-segment",
        |text| !matches!(text, "." | "..") && !text.contains(['/', '%']),
        "a name without `/` or `%`",
    ),
    Language::tested("qualified-name", is_qualified_name, QUALIFIED_NAME),
    Language::tested("annotation-key", |text| is_qualified_name(&text.to_ascii_lowercase()), QUALIFIED_NAME),
    Language::tested("domain-path", is_domain_path, "a domain and a path, such as `example.com/name`"),
    Language::tested(
        "label-value",
        is_name_part,
        "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    ),
    Language::tested(
        "port-name",
        is_port_name,
        "at most 15 small letters, digits and single inner `-`, with at least one letter",
    ),
    Language::tested("config-key", is_config_key, "at most 253 letters, digits, `-`, `_` and `.`"),
    Language::tested("variable-name", is_variable_name, "printable ASCII without `=`"),
    Language::tested("container-resource", is_container_resource, CONTAINER_RESOURCE),
    Language::tested(
        "quota-resource",
        is_quota_resource,
        "a resource such as `requests.cpu`, `pods` or `count/jobs.batch`",
    ),
    Language::tested("relative-path", |text| !text.starts_with('/') && !climbs(text), "a relative path without `..`"),
    Language::tested("downward-path", |text| !climbs(text), "a path without `..`"),
    Language::tested("absolute-path", |text| text.starts_with('/'), "a path that begins with `/`"),
    Language::tested("trimmed", |text| text.trim() == text, "written without spaces around it"),
    Language::tested("ip", is_ip, "an IP address"),
    Language::tested("cluster-ip", |text| text == "None" || is_ip(text), "an IP address or `None`"),
    Language::tested("cidr", |text| is_cidr(text.trim()), "an address range such as `10.0.0.0/16`"),
    Language::tested(
        "percentage",
        |text| text.strip_suffix('%').is_some_and(is_digits),
        "a whole number or a percentage",
    ),
    Language::tested(
        "https-url",
        |text| text.to_ascii_lowercase().starts_with("https://"),
        "a URL that begins with `https://`",
    ),
    Language::tested(
        "variable-source",
        |text| is_pod_field(text, &VARIABLE_SOURCES),
        "a field such as `metadata.name` or `status.podIP`",
    ),
    Language::tested(
        "file-source",
        |text| is_pod_field(text, &FILE_SOURCES),
        "a field such as `metadata.name` or `metadata.labels`",
    ),
    Language::tested(
        "resource-source",
        is_resource_source,
        "a limit or a request, such as `limits.cpu` or `requests.memory`",
    ),
    Language::tested("literal", |text| text.find('=').is_some_and(|at| at > 0), "written as `KEY=value`"),
];

const QUALIFIED_NAME: &str =
    "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end, perhaps after a domain and `/`";
const CONTAINER_RESOURCE: &str = "`cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE`, or a name with a domain";

const VARIABLE_SOURCES: [&str; 7] = [
    "spec.nodeName",
    "spec.host",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
const FILE_SOURCES: [&str; 2] = ["metadata.labels", "metadata.annotations"];

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a text begins and ends with a letter or digit, and has only those and the bytes of `inner`.
fn is_word(text: &str, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    let ends_well = [bytes.first(), bytes.last()].iter().all(|end| end.is_some_and(u8::is_ascii_alphanumeric));
    ends_well && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || inner.contains(byte))
}

fn is_small_word(text: &str) -> bool {
    is_word(text, b"-") && !text.bytes().any(|byte| byte.is_ascii_uppercase())
}

fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_small_word(text)
}

fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_small_word)
}

fn is_host(text: &str) -> bool {
    is_dns_subdomain(text.strip_prefix("*.").unwrap_or(text))
}

fn is_name_part(text: &str) -> bool {
    text.len() <= 63 && is_word(text, b"-_.")
}

fn is_qualified_name(text: &str) -> bool {
    match text.split_once('/') {
        Some((domain, name)) => is_dns_subdomain(domain) && is_name_part(name),
        None => is_name_part(text),
    }
}

fn is_domain_path(text: &str) -> bool {
    text.split_once('/').is_some_and(|(domain, path)| is_dns_subdomain(domain) && !path.is_empty())
}

fn is_port_name(text: &str) -> bool {
    text.len() <= 15 && is_small_word(text) && !text.contains("--") && text.contains(char::is_alphabetic)
}

fn is_config_key(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    text.len() <= 253 && !matches!(text, "" | ".") && !text.starts_with("..") && text.bytes().all(is_allowed)
}

fn is_variable_name(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'=')
}

fn is_container_resource(text: &str) -> bool {
    let is_standard = matches!(text, "cpu" | "memory" | "ephemeral-storage") || text.starts_with("hugepages-");
    is_standard || (text.contains('/') && is_qualified_name(text))
}

fn is_quota_resource(text: &str) -> bool {
    const COUNTED: [&str; 10] = [
        "pods",
        "services",
        "services.nodeports",
        "services.loadbalancers",
        "secrets",
        "configmaps",
        "replicationcontrollers",
        "resourcequotas",
        "persistentvolumeclaims",
        "requests.storage",
    ];
    let resource = text.strip_prefix("requests.").or(text.strip_prefix("limits.")).unwrap_or(text);
    COUNTED.contains(&text) || text == "storage" || is_container_resource(resource)
}

fn is_resource_source(text: &str) -> bool {
    text.strip_prefix("requests.").or(text.strip_prefix("limits.")).is_some_and(is_container_resource)
}

fn is_pod_field(text: &str, further: &[&str]) -> bool {
    let is_one_entry =
        |map: &&str| text.strip_prefix(map).is_some_and(|key| key.starts_with("['") && key.ends_with("']"));
    matches!(text, "metadata.name" | "metadata.namespace" | "metadata.uid")
        || further.contains(&text)
        || FILE_SOURCES.iter().any(is_one_entry)
}

fn climbs(path: &str) -> bool {
    path.split('/').any(|part| part == "..")
}

/// Unlike Rust, the API server lets the parts of an IPv4 address begin with zeros.
fn is_ip(text: &str) -> bool {
    let is_octet = |part: &str| is_digits(part) && part.parse::<u8>().is_ok();
    let is_ipv4 = |text: &str| text.split('.').count() == 4 && text.split('.').all(is_octet);
    match text.rsplit_once(':') {
        Some((start, end)) if is_ipv4(end) => format!("{start}:0.0.0.0").parse::<IpAddr>().is_ok(),
        _ => is_ipv4(text) || text.parse::<IpAddr>().is_ok(),
    }
}

fn is_cidr(text: &str) -> bool {
    let Some((address, bits)) = text.split_once('/') else { return false };
    let most_bits = if address.contains(':') { 128 } else { 32 };
    is_ip(address) && is_digits(bits) && bits.parse::<u8>().is_ok_and(|bits| bits <= most_bits)
}

/// Any type is allowed, but one that is nearly a built-in one was meant to be it.
fn check_secret_type(text: &str) -> Checked {
    const TYPES: [&str; 7] = [
        "kubernetes.io/basic-auth",
        "kubernetes.io/dockercfg",
        "kubernetes.io/dockerconfigjson",
        "kubernetes.io/service-account-token",
        "kubernetes.io/ssh-auth",
        "kubernetes.io/tls",
        "bootstrap.kubernetes.io/token",
    ];
    match nearest(text, TYPES) {
        Some(meant) if !TYPES.contains(&text) => {
            let reason = format!("Kubernetes has no type {}", quoted(text));
            Err(Mistake::new(0..text.len(), reason).replaced_by(Some(meant)))
        }
        _ => Ok(()),
    }
}
