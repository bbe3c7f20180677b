use super::{assert_mended, assert_quiet};
use crate::common::{check, check_unsafe_fix};

/// Each value after its key is mended by putting double quotes around it.
#[track_caller]
fn assert_quoted(rule: &str, slips: &[(&str, &str)]) {
    let texts: Vec<_> =
        slips.iter().map(|(key, value)| (format!("{key} {value}"), format!("{key} \"{value}\""))).collect();
    assert_mended("app.yaml", rule, &texts.iter().map(|(slip, mended)| (&**slip, &**mended)).collect::<Vec<_>>());
}

#[test]
fn a_hash_that_is_text_is_reported() {
    assert_quoted(
        "cut-by-comment",
        &[
            ("slack_channel:", "#ops-alerts"),
            ("channels:\n  -", "#general"),
            ("channels:", "#dev, #ops"),
            ("ircRoom:", "#rust"),
            ("color:", "#fff"),
            ("backgroundColor:", "#336699"),
            ("accent:", "#ff8800"),
            ("theme:\n  primary:", "#123456"),
            ("$ref:", "#/components/schemas/Pet"),
            ("password:", "#x7Lq9"),
            ("DB_PASSWORD:", "swordfish #42"),
            ("issue:", "#1204"),
            ("href:", "#getting-started"),
            ("title:", "#1 in sales"),
            ("- name: SLACK_CHANNEL\n  value:", "#deploys"),
            ("- name: ADMIN_PASSWORD\n  value:", "#Passw0rd"),
            ("name:", "Fix for issue #12"),
            ("name:", "Worker #2"),
            ("summary:", "Closes #7, at last"),
            ("address:", "12 Main Street #4"),
            ("description:", "Alerts go to #on-call at night"),
            ("border:", "1px solid #ccc"),
            ("note:", "Retry twice (see #88)"),
            ("args:", "--channel #builds"),
            ("run:", "sed 's/ #.*//' list.txt"),
        ],
    );
    assert_mended(
        "app.yaml",
        "cut-by-comment",
        &[
            ("run: echo \"step # 1\"", "run: 'echo \"step # 1\"'"),
            ("channel: #ops # for now", "channel: \"#ops\" # for now"),
        ],
    );
}

#[test]
fn a_comment_is_a_comment() {
    assert_quiet(
        "app.yaml",
        &[
            "port: 80 #http",
            "replicas: 3 #5",
            "memory: 1Gi #512Mi",
            "timeout: 5m #5 minutes",
            "level: info #debug",
            "color: red #f00",
            "channel: #stable",
            "channel: # the Slack channel",
            "password: #required",
            "password: #TODO",
            "password: secret #change this in 2030",
            "token: ${TOKEN} #abc123",
            "tag: #latest",
            "colors: #fff\n  a: b",
            "note: it's on # don't touch",
            "name: Install the packages #noqa 403",
            "size: 5\" # or 7\"",
            "name: \"build\" #42",
        ],
    );
}

#[test]
fn a_tag_or_an_anchor_that_is_text_is_reported() {
    assert_quoted(
        "swallowed-value",
        &[
            ("password:", "!Secret123"),
            ("db_pass:", "!qaz2wsx"),
            ("apiKey:", "&Xk29dm"),
            ("client_secret:", "&a1b2c3"),
            ("PGPASSWORD:", "!letmein"),
            ("login:", "!P@ssw0rd"),
            ("- name: TOKEN\n  value:", "&t0k3n"),
            ("paths:\n  -", "!*.md"),
            ("exclude:\n  -", "!docs/**"),
            ("files:\n  -", "!.git"),
        ],
    );
    assert_quiet(
        "app.yaml",
        &[
            "password: !secret db_password",
            "password: !vault |\n  abc",
            "password: !reset",
            "password: &db_password",
            "password: &blank\nother: *blank",
            "password: &pw1 hunter",
            "defaults: &defaults",
            "loader: !Lazy",
        ],
    );
}

#[test]
fn a_colon_in_a_command_is_reported() {
    assert_mended(
        "app.yaml",
        "split-by-colon",
        &[
            ("script:\n  - echo status: ok", "script:\n  - \"echo status: ok\""),
            ("commands:\n  - echo Versions:", "commands:\n  - \"echo Versions:\""),
            ("hooks:\n  - curl -H 'Accept: text/plain' x", "hooks:\n  - \"curl -H 'Accept: text/plain' x\""),
            ("flags:\n  - --title=\"a: b\"", "flags:\n  - '--title=\"a: b\"'"),
        ],
    );
    assert_quiet(
        "app.yaml",
        &["script:\n  - echo: hello", "people:\n  - Ann O'Neil: it's me", "steps:\n  - make tea: 5"],
    );
}

#[test]
fn a_dash_that_is_indented_too_far_is_reported() {
    assert_mended(
        "app.yaml",
        "joined-item",
        &[
            ("- a\n - b", "- a\n- b"),
            ("hosts:\n- web\n  - db\n  - cache\n- mail", "hosts:\n- web\n- db\n- cache\n- mail"),
            ("ports:\n  - 8080:80\n   - 8443:443", "ports:\n  - 8080:80\n  - 8443:443"),
            ("env:\n  - A=${A}\n    - B=2", "env:\n  - A=${A}\n  - B=2"),
            ("script:\n  - make all\n\n    - make test", "script:\n  - make all\n\n  - make test"),
            ("verbs:\n  - get\n    - \"list\"", "verbs:\n  - get\n  - \"list\""),
        ],
    );
    check(
        "
        args: run
          - --fast
          ^^^^^^^^ warning joined-item: it all becomes `run - --fast`
        ",
    );
    assert_quiet(
        "app.yaml",
        &[
            "- This sentence is long enough for a serialiser to wrap it, which it does just here\n  - before a dash",
            "help: One of these\n  - fast\n  - slow",
            "- exporter\n  --fast",
            "- - a\n  - b",
        ],
    );
}

#[test]
fn a_line_break_after_an_exact_value_is_reported() {
    assert_mended(
        "app.yaml",
        "trailing-newline",
        &[
            ("api_key: >\n  abc123", "api_key: >-\n  abc123"),
            ("image:\n  tag: |\n    v1.2.3", "image:\n  tag: |-\n    v1.2.3"),
            ("url: > # long\n  https://shop.test/a", "url: >- # long\n  https://shop.test/a"),
            ("env:\n  REGION: |\n    north", "env:\n  REGION: |-\n    north"),
            ("env:\n  - name: MODE\n    value: >\n      fast", "env:\n  - name: MODE\n    value: >-\n      fast"),
            ("env:\n  TOKEN: |\n    ${{ secrets.TOKEN }}", "env:\n  TOKEN: |-\n    ${{ secrets.TOKEN }}"),
            ("stringData:\n  db.password: |\n    a b c", "stringData:\n  db.password: |-\n    a b c"),
            ("stringData:\n  webhook: |\n    abc", "stringData:\n  webhook: |-\n    abc"),
            ("metadata:\n  labels:\n    app: |\n      shop", "metadata:\n  labels:\n    app: |-\n      shop"),
        ],
    );
    assert_quiet(
        "app.yaml",
        &[
            "password: |+\n  abc",
            "password: >\n  The password to log in with.",
            "token: |\n  one\n  two",
            "stringData:\n  token.txt: |\n    abc",
            "stringData:\n  ca.crt: |\n    abc",
            "env:\n  JAVA_OPTS: >\n    -Xmx1g",
            "env:\n  SETTINGS: |\n    {\"a\":1}",
            "run: |\n  make",
        ],
    );
}

#[test]
fn pasted_characters_are_reported() {
    assert_mended(
        "app.yaml",
        "pasted-character",
        &[
            ("version: ‘3.8’", "version: \"3.8\""),
            ("image: ”shop:1”", "image: \"shop:1\""),
            ("host: “shop.test\"", "host: \"shop.test\""),
            ("schedule: “*/5 * * * *”", "schedule: \"*/5 * * * *\""),
            ("groups: [“”]", "groups: [\"\"]"),
            ("“name”: shop", "\"name\": shop"),
            ("name: shop\u{a0}", "name: shop"),
            ("name: \u{a0}shop", "name: shop"),
            ("name: shop\u{a0}# ours", "name: shop # ours"),
            ("token: \"abc\u{200b}\"", "token: \"abc\""),
            ("name\u{a0}: shop", "name: shop"),
            ("spec:\n\u{a0}\u{a0}name: shop", "spec:\n  name: shop"),
            ("a:\n  – b\n  – c", "a:\n  - b\n  - c"),
            ("a:\n  -\u{a0}b\n  - c", "a:\n  - b\n  - c"),
            ("args:\n  - –verbose", "args:\n  - --verbose"),
            ("args:\n  - --name=“shop”", "args:\n  - --name=\"shop\""),
            ("run: git commit -m “a fix”", "run: git commit -m \"a fix\""),
            ("run: |\n  ls –l\n  make\u{a0}all", "run: |\n  ls -l\n  make all"),
        ],
    );
    assert_quiet(
        "app.yaml",
        &[
            "title: “Ulysses”",
            "motto: “Nothing is lost that is written down”",
            "languages:\n  - Tamil\u{200b}",
            "prix: 5\u{a0}€",
            "question: Vraiment\u{a0}?",
            "separator: \"\u{a0}\"",
            "run: echo \"it’s “done” – at last\"",
            "run: |\n  # Don’t – really\n  make",
        ],
    );
}

#[test]
fn a_cause_and_its_effect_are_one_finding() {
    let slip = "
        apiVersion: apps/v1
        kind: Deployment
        spec:
          replicas: “3”
                    ^^^ error type-mismatch: curly quotes do not quote
    ";
    check(slip);
    check_unsafe_fix(slip, "apiVersion: apps/v1\nkind: Deployment\nspec:\n  replicas: 3");
}

#[test]
fn a_backslash_that_is_text_is_reported() {
    assert_mended(
        "app.yaml",
        "unintended-escape",
        &[
            (r#"a: "D:\builds\new""#, r"a: 'D:\builds\new'"),
            (r#"a: ".\bin\run.exe""#, r"a: '.\bin\run.exe'"),
            (r#"a: "%APPDATA%\npm""#, r"a: '%APPDATA%\npm'"),
            (r#"a: "copy x C:\temp""#, r"a: 'copy x C:\temp'"),
            (r#"a: "C:\tools\\bin""#, r#"a: "C:\\tools\\bin""#),
            (r#"dest: "{{ root }}\files""#, r"dest: '{{ root }}\files'"),
            (r#"user: "CORP\admin""#, r"user: 'CORP\admin'"),
            (r#"password: "ab\tcd""#, r"password: 'ab\tcd'"),
            (r#"filter: "\berror\b""#, r"filter: '\berror\b'"),
        ],
    );
    assert_quiet(
        "app.yaml",
        &[
            r#"a: "one\ntwo""#,
            r#"a: "Plan B:\nwait""#,
            r#"a: "C:\\temp""#,
            r#"a: "\e[31m""#,
            r#"a: "wait...\nok""#,
            r#"path: "x\n""#,
        ],
    );
}

#[test]
fn a_unit_of_another_resource_is_reported() {
    let claim = |size| format!("apiVersion: v1\nkind: PersistentVolume\nspec:\n  capacity:\n    storage: {size}");
    assert_mended(
        "app.yaml",
        "wrong-unit",
        &[
            ("resources: {requests: {memory: \"64m\"}}", "resources: {requests: {memory: \"64Mi\"}}"),
            ("initResources:\n  limits:\n    cpu: 100Mi", "initResources:\n  limits:\n    cpu: 100m"),
            (&claim("500m"), &claim("500Mi")),
        ],
    );
    assert_quiet(
        "app.yaml",
        &[
            "deploy:\n  resources:\n    limits:\n      memory: 512m",
            "driver:\n  memory: 512m",
            "resources: {limits: {cpu: 500m, memory: 1288490188800m}}",
        ],
    );
}

#[test]
fn a_syntax_error_with_such_a_cause_has_its_fix() {
    assert_mended(
        "app.yaml",
        "syntax-error",
        &[
            ("password: *x7Lq", "password: \"*x7Lq\""),
            ("password: !a{b}c", "password: \"!a{b}c\""),
            ("files:\n  - *.md", "files:\n  - \"*.md\""),
            (r#"regexp: "^{{ user }}\s+""#, r"regexp: '^{{ user }}\s+'"),
            (r#"home: "C:\Users\nina""#, r"home: 'C:\Users\nina'"),
            (r#"match: ["a", "shop\.(\w+)"]"#, r#"match: ["a", 'shop\.(\w+)']"#),
            (r#"text: "a\.b\nc""#, r#"text: "a\\.b\nc""#),
            ("a:\u{a0}b\nc: d", "a: b\nc: d"),
            ("a: “b: c”", "a: \"b: c\""),
        ],
    );
}

#[test]
fn home_assistant_trims_what_a_template_gives() {
    check(
        "
        --- configuration.yaml
        default_config:
        shop:
          image: >
            {{ states('sensor.picture') }}
          password: >
                    ^ warning trailing-newline
            hunter2
        ",
    );
}

#[test]
fn a_comment_that_sops_has_encrypted_is_no_part_of_the_value() {
    check("token: ENC[AES256_GCM,data:a1,type:str] #ENC[AES256_GCM,data:b2,type:comment]");
}

#[test]
fn properties_may_end_in_a_line_break() {
    check("env:\n  - name: SERVER_PROPERTIES\n    value: |\n      range=50\n");
}
