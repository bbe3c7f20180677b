//! The places in a task where Ansible makes text of whatever it is given, so that `on` arrives as `True`.

use yamlens_model::path::{Path, Step};

/// The arguments that are free text, by module. Those with a list of choices are left out, since Ansible turns a boolean
/// back into the choice `yes` or `off`. So are those where a number means the same, such as cron's `minute: 05`.
const TEXT_ARGUMENTS: [(&str, &[&str]); 20] = [
    ("apt_key", &["id"]),
    ("blockinfile", &["block", "content"]),
    ("command", &["argv", "stdin"]),
    ("copy", &["content"]),
    ("cron", &["name", "job", "value"]),
    ("deb822_repository", &["suites", "components"]),
    ("dnf", &["releasever"]),
    ("get_url", &["url_username", "url_password"]),
    ("git", &["version"]),
    ("group", &["name"]),
    ("hostname", &["name"]),
    ("ini_file", &["section", "option", "value", "values"]),
    ("lineinfile", &["line", "value", "regexp", "search_string"]),
    ("pip", &["version", "umask"]),
    ("replace", &["regexp", "replace"]),
    ("rpm_key", &["key", "fingerprint"]),
    ("shell", &["stdin"]),
    ("uri", &["url_username", "user", "url_password", "password"]),
    ("user", &["name", "comment", "password", "umask"]),
    ("yum", &["releasever"]),
];

const COLLECTIONS: [&str; 3] = ["ansible.builtin.", "ansible.legacy.", "community.general."];
const TASK_LISTS: [&str; 7] = ["tasks", "pre_tasks", "post_tasks", "handlers", "block", "rescue", "always"];

/// Whether the path leads to a text argument of a module, an item of one, or a variable of the environment.
pub(super) fn takes_text(path: Path<'_>) -> bool {
    let steps = match path.0 {
        [outer @ .., item] if item.key.is_none() => outer,
        steps => steps,
    };
    let [task @ .., module, argument] = steps else { return false };
    let (Some(module), Some(argument)) = (module.key.as_deref(), argument.key.as_deref()) else { return false };
    let module = COLLECTIONS.iter().find_map(|collection| module.strip_prefix(collection)).unwrap_or(module);
    let is_text = |(name, arguments): &(&str, &[&str])| *name == module && arguments.contains(&argument);
    is_task_or_play(task) && (module == "environment" || TEXT_ARGUMENTS.iter().any(is_text))
}

/// Whether the path leads to a variable in the `env` of a container, where Ansible refuses all but text.
pub(super) fn takes_only_text(path: Path<'_>) -> bool {
    const MODULES: [&str; 5] = [
        "docker_compose_v2_exec",
        "docker_compose_v2_run",
        "docker_container",
        "docker_container_exec",
        "docker_swarm_service",
    ];

    let [task @ .., module, argument, variable] = path.0 else { return false };
    let module = module.key.as_deref().unwrap_or_default();
    let module = module.strip_prefix("community.docker.").unwrap_or(module);
    MODULES.contains(&module) && argument.is("env") && variable.key.is_some() && is_task_or_play(task)
}

/// Whether the path leads into a mapping whose values end up as text, by a way that is not followed.
pub(super) fn may_become_text(path: Path<'_>) -> bool {
    let holder = path.keys().nth_back(1).unwrap_or_default();
    let last_word = holder.rsplit('_').next().unwrap_or_default();
    ["env", "envs", "environment", "labels", "annotations"].contains(&last_word) || holder.ends_with("env_vars")
}

/// A variable may have the name of a module too, but does not stand in such a list.
fn is_task_or_play(steps: &[Step<'_>]) -> bool {
    match steps {
        [item] => item.key.is_none(),
        [outer @ .., list, item] => {
            item.key.is_none() && TASK_LISTS.iter().any(|name| list.is(name)) && is_task_or_play(outer)
        }
        [] => false,
    }
}
