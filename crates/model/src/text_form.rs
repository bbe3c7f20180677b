//! The forms that Kubernetes asks of names, labels, paths and addresses.

use std::net::IpAddr;

/// A set of texts.
#[derive(Debug)]
pub struct TextForm {
    /// As [validation tables](super::validation) call it.
    name: &'static str,
    /// The words that follow "must be".
    pub description: &'static str,
    pub holds: fn(&str) -> bool,
}

impl TextForm {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMS.iter().find(|form| form.name == name)
    }
}

const fn form(name: &'static str, holds: fn(&str) -> bool, description: &'static str) -> TextForm {
    TextForm { name, description, holds }
}

const FORMS: &[TextForm] = &[
    form("dns-label", is_dns_label, "at most 63 small letters, digits and `-`, with a letter or digit at each end"),
    form(
        "dns-subdomain",
        is_dns_subdomain,
        "at most 253 small letters, digits, `-` and `.`, with a letter or digit at each end",
    ),
    form("cron-job-name", |text| text.len() <= 52, "at most 52 characters long"),
    form(
        "driver-name",
        |text| is_dns_subdomain(&text.to_ascii_lowercase()),
        "a domain name such as `disk.example.com`",
    ),
    form("host", is_host, "a host name in small letters, perhaps after `*.`, with no scheme, port or path"),
    form(
        "external-name",
        |text| is_dns_subdomain(text.strip_suffix('.').unwrap_or(text)),
        "a host name in small letters",
    ),
    form(
        "webhook-name",
        |text| is_dns_subdomain(text) && text.split('.').count() > 2,
        "a domain name of three parts or more",
    ),
    form("group", |text| is_dns_subdomain(text) && text.contains('.'), "a domain name in small letters, with a dot"),
    form("path-segment", |text| !matches!(text, "." | "..") && !text.contains(['/', '%']), "a name without `/` or `%`"),
    form("qualified-name", is_qualified_name, QUALIFIED_NAME),
    form("annotation-key", |text| is_qualified_name(&text.to_ascii_lowercase()), QUALIFIED_NAME),
    form("domain-path", is_domain_path, "a domain and a path, such as `example.com/name`"),
    form(
        "label-value",
        is_name_part,
        "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    ),
    form("port-name", is_port_name, "at most 15 small letters, digits and single inner `-`, with at least one letter"),
    form("config-key", is_config_key, "at most 253 letters, digits, `-`, `_` and `.`"),
    form("variable-name", is_variable_name, "printable ASCII without `=`"),
    form("container-resource", is_container_resource, CONTAINER_RESOURCE),
    form("quota-resource", is_quota_resource, "a resource such as `requests.cpu`, `pods` or `count/jobs.batch`"),
    form("relative-path", |text| !text.starts_with('/') && !climbs(text), "a relative path without `..`"),
    form("downward-path", |text| !climbs(text), "a path without `..`"),
    form("absolute-path", |text| text.starts_with('/'), "a path that begins with `/`"),
    form("trimmed", |text| text.trim() == text, "written without spaces around it"),
    form("ip", is_ip, "an IP address"),
    form("cluster-ip", |text| text == "None" || is_ip(text), "an IP address or `None`"),
    form("cidr", |text| is_cidr(text.trim()), "an address range such as `10.0.0.0/16`"),
    form("percentage", |text| text.strip_suffix('%').is_some_and(is_digits), "a whole number or a percentage"),
    form("https-url", |text| text.to_ascii_lowercase().starts_with("https://"), "a URL that begins with `https://`"),
    form("schedule", is_schedule, "a schedule of five fields, such as `30 2 * * 1-5`, or a word such as `@daily`"),
    form(
        "variable-source",
        |text| is_pod_field(text, &VARIABLE_SOURCES),
        "a field such as `metadata.name` or `status.podIP`",
    ),
    form(
        "file-source",
        |text| is_pod_field(text, &FILE_SOURCES),
        "a field such as `metadata.name` or `metadata.labels`",
    ),
    form("resource-source", is_resource_source, "a limit or a request, such as `limits.cpu` or `requests.memory`"),
    form("literal", |text| text.find('=').is_some_and(|at| at > 0), "written as `KEY=value`"),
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
    text.len() <= 253 && text != "." && !text.starts_with("..") && text.bytes().all(is_allowed)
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
    text.parse::<IpAddr>().is_ok() || (text.split('.').count() == 4 && text.split('.').all(is_octet))
}

fn is_cidr(text: &str) -> bool {
    let Some((address, bits)) = text.split_once('/') else { return false };
    let most_bits = if address.contains(':') { 128 } else { 32 };
    is_ip(address) && is_digits(bits) && bits.parse::<u8>().is_ok_and(|bits| bits <= most_bits)
}

fn is_schedule(text: &str) -> bool {
    const WORDS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
    const DAYS: &str = "sun mon tue wed thu fri sat";
    const FIELDS: [(u32, u32, &str); 5] = [(0, 59, ""), (0, 23, ""), (1, 31, ""), (1, 12, MONTHS), (0, 6, DAYS)];
    // Older releases take a time zone before the fields.
    if WORDS.contains(&text) || text.starts_with("@every ") || text.contains("TZ=") {
        return true;
    }
    let fields: Vec<&str> = text.split_whitespace().collect();
    let is_field = |(field, (min, max, names)): (&&str, (u32, u32, &str))| {
        field.split(',').filter(|range| !range.is_empty()).all(|range| is_schedule_range(range, min, max, names))
    };
    fields.len() == FIELDS.len() && fields.iter().zip(FIELDS).all(is_field)
}

/// `*`, `5`, `1-5` or `mon-fri`, perhaps with a step as in `*/10`.
fn is_schedule_range(text: &str, min: u32, max: u32, names: &str) -> bool {
    let (range, step) = text.split_once('/').unwrap_or((text, "1"));
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let number = |word: &str| {
        let named = (min..).zip(names.split_whitespace()).find(|(_, name)| name.eq_ignore_ascii_case(word));
        named.map(|(number, _)| number).or(word.parse().ok())
    };
    let is_in_order =
        number(first).zip(number(last)).is_some_and(|(first, last)| min <= first && first <= last && last <= max);
    step.parse::<u32>().is_ok_and(|step| step > 0) && (matches!(first, "*" | "?") || is_in_order)
}
