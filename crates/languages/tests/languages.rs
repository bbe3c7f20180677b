//! What each language takes, and what it says of the rest.

use yamlens_languages::{Language, dropped_labels, pattern};

#[track_caller]
fn takes(language: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(Language::named(language).unwrap().check(text), Ok(()), "{text}");
    }
}

/// Each row has a text, the part of it that is marked, a part of the reason, and the mended text or nothing.
#[track_caller]
fn refuses(language: &str, rows: &[[&str; 4]]) {
    for [text, marked, reason, mended] in rows {
        let mistake = Language::named(language).unwrap().check(text).expect_err(text);
        assert_eq!(&text[mistake.span.clone()], *marked, "{text}");
        assert!(mistake.reason.as_deref().unwrap_or_default().contains(reason), "{text}: {mistake:?}");
        assert_eq!(mistake.mended(text).unwrap_or_default(), *mended, "{text}");
    }
}

#[test]
fn durations() {
    takes("go-duration", &["0", "-1.5h", ".5s", "30m1h", "2µs"]);
    refuses(
        "go-duration",
        &[
            ["1d", "1d", "is `d`", "24h"],
            ["1w2d", "1w2d", "is `w`", "216h"],
            ["90 mins", "90 mins", "is `mins`", "90m"],
            ["1h 30m", "1h 30m", "no spaces", "1h30m"],
            ["30", "30", "needs a unit", ""],
            ["6M", "6M", "is `M`", ""],
            ["9999999h", "9999999h", "292 years", ""],
        ],
    );
    takes("prometheus-duration", &["0", "1y2w3d4h5m6s7ms"]);
    refuses("prometheus-duration", &[["1.5h", "1.5h", "fraction", "1h30m"], ["30m1h", "30m1h", "longest", "1h30m"]]);
}

#[test]
fn quantities() {
    takes("quantity", &["1", "+.5", "1e3", "1E", "100m", " 1Gi"]);
    refuses(
        "quantity",
        &[
            ["256MB", "MB", "no unit", "256Mi"],
            ["2g", "g", "no unit", "2Gi"],
            ["1 Gi", " Gi", "space", "1Gi"],
            ["1,5", "1,5", "", ""],
        ],
    );
}

#[test]
fn schedules_and_zones() {
    takes("cron", &["*/5 0-23/2 ? JAN,feb mon-FRI", "@every 90m", "CRON_TZ=Europe/Oslo 0 1 * * *"]);
    refuses(
        "cron",
        &[
            ["0 30 * * *", "30", "the hour 30 is past 23", ""],
            ["0 0 0 * *", "0", "counts from 1", ""],
            ["0 0 * * 7", "7", "past 6", "0 0 * * 0"],
            ["0 0 * * Monday", "Monday", "from 0 to 6", "0 0 * * Mon"],
            ["0 22-6 * * *", "22-6", "ends before", ""],
            ["*/0 * * * *", "*/0", "step", ""],
            ["0 0 3 * * ?", "0 0 3 * * ?", "needs 5 fields", "0 3 * * ?"],
            ["@dayly", "@dayly", "not a word", "@daily"],
            ["@every 1d", "1d", "unit", "@every 24h"],
        ],
    );
    refuses("schedule", &[["TZ=UTC 0 1 * * *", "TZ=UTC", "`timeZone`", ""]]);
    refuses("cron-with-seconds", &[["0 3 * * *", "0 3 * * *", "needs 6 fields", "0 0 3 * * *"]]);
    takes("time-zone", &["UTC", "Etc/GMT+2", "Asia/Calcutta"]);
    refuses(
        "time-zone",
        &[
            ["America/New York", "America/New York", "no time zone", "America/New_York"],
            ["Oslo", "Oslo", "no time zone", "Europe/Oslo"],
            ["utc", "utc", "no time zone", "UTC"],
            ["GMT+2", "GMT+2", "no time zone", ""],
        ],
    );
}

#[test]
fn images() {
    let digest = format!("sha256:{}", "a".repeat(64));
    takes("image", &["a", "Host.example:5000/a__b/c--d:V_1.2-x", "[::1]:5000/a", &format!("a:1@{digest}")]);
    refuses(
        "image",
        &[
            ["https://a.io/b", "https://a.io/b", "without `https://`", "a.io/b"],
            ["a.io/Shop/b:V1", "Shop/b", "capitals", "a.io/shop/b:V1"],
            ["a.io/b:1:2", ":", "tag cannot have `:`", ""],
            ["a.io/b-:1", "b-", "between letters", ""],
            ["a.io:x/b", "a.io:x", "not a host", ""],
            ["b:", "b:", "tag is empty", ""],
            ["b@sha256:abc", "abc", "needs 64 digits", ""],
            [&format!("b:{digest}"), &format!(":{digest}"), "follows `@`", &format!("b@{digest}")],
        ],
    );
    takes("image-tag", &["1.4", &format!("1.4@{digest}")]);
    refuses("image-tag", &[[&digest, &digest, "under `digest`", ""]]);
    refuses("image-digest", &[[&digest[7..], &digest[7..], "begins with", &digest]]);
}

#[test]
fn regular_expressions() {
    takes(
        "regex",
        &["", "a{", "a{,2}", "[[]", "[]a]", r"\Q(\E", r"[\w-.]", "(?i)a+?", "(?P<n>a)|", r"[[:alpha:]]\pL\x41\012"],
    );
    refuses(
        "regex",
        &[
            ["*_total", "*", "nothing before it", ".*_total"],
            ["(a|b", "(", "never closed", ""],
            ["a)", ")", "closes nothing", ""],
            ["[a", "[", "never closed", ""],
            ["[z-a]", "z-a", "ends before", ""],
            ["a*+", "*+", "repeats a repetition", ""],
            ["a{2000}", "{2000}", "at most 1000", ""],
            [r"(a)\1", r"\1", "refers back", ""],
            [r"a\Z", r"\Z", "not an escape", ""],
        ],
    );
}

#[test]
fn promql() {
    takes(
        "promql",
        &[
            r#"SUM by (a) (rate(b:c{d=~"e\\.f{", g!~`\d`}[5m:1m] offset 1h)) # (note"#,
            "a > bool 1e3 or on () vector(0)",
            "holt_winters(a[1h], 0.5, 0.5) + xrate(a[300])",
            "rate(a[5 * 1m])",
            r#"sum(count_over_time({app="a"} |= "error" [5m]))"#,
        ],
    );
    refuses(
        "promql",
        &[
            ["sum(rate(a[5m])", "(", "never closed", ""],
            [r#"sum(a{b="c")"#, "{", "never closed", ""],
            [r#"a{b="c}"#, "\"", "never closed", ""],
            ["rate(a[1.5h])", "1.5h", "fraction", "rate(a[1h30m])"],
            ["Rate(a[5m])", "Rate", "no function", "rate(a[5m])"],
            [r#"a{b=~"c\.d"}"#, r"\.", "no escape", r#"a{b=~"c\\.d"}"#],
            [r#"a{b=~"*c"}"#, "*", "nothing before it", r#"a{b=~".*c"}"#],
            ["1 + sum(rate(a))", "rate(a)", "range vector", ""],
            ["rate(a[5])", "5", "no unit", ""],
            ["rate(a[5-m])", "rate(a[5-m])", "", ""],
            [r#"up{a="b"} |== 0"#, r#"up{a="b"} |== 0"#, "", ""],
            ["up = 0", "=", "compared with", "up == 0"],
            ["up{job=till}", "till", "needs quotes", ""],
            [r#"up{a="b" c="d"}"#, "c", "a comma is missing", ""],
            ["sum(up) >", ">", "nothing after it", ""],
            ["a{b=“c”}", "“", "U+201C", ""],
        ],
    );
}

#[test]
fn aggregations_and_matches_drop_labels() {
    let dropped = |expression| dropped_labels(expression, &["a", "b"]).concat();
    assert_eq!(dropped("sum(x) > 1"), "ab");
    assert_eq!(dropped("1 < abs(sum by (a) (x))"), "b");
    assert_eq!(dropped("sum without (a) (x) and y"), "a");
    assert_eq!(dropped("x / on (a) y"), "b");
    assert_eq!(dropped("sum by (a) (x) * on (a) group_left (b) y"), "");
    assert_eq!(dropped("label_replace(sum(x), 'a', 'c', '', '')"), "b");
    assert_eq!(dropped("sum(x) or topk(1, y)"), "");
    assert_eq!(dropped("sum(x"), "");
}

#[test]
fn templates() {
    takes(
        "alert-template",
        &["{{ with query \"up\" }}{{ . | first | value }}{{ end }}", "{{ $$value }}", "{{ jinja_name }}"],
    );
    refuses(
        "alert-template",
        &[
            ["a {{ $value } b", "{{", "no `}}`", ""],
            ["{{ labels.pod }}", "labels", "no template function", "{{ $labels.pod }}"],
            ["{{ $value | humanise }}", "humanise", "no template function", "{{ $value | humanize }}"],
            ["{{ $value | default 0 }}", "default", "no template function", ""],
            ["{{ end }}", "{{ end }}", "closes nothing", ""],
        ],
    );
    refuses(
        "external-secret-template",
        &[["{{ .a | b64dce }}", "b64dce", "no template function", "{{ .a | b64dec }}"]],
    );
}

#[test]
fn patterns_are_put_in_words() {
    let mended = |pattern: &str, text: &str| pattern::explain(pattern, text).map(|mistake| mistake.mended(text));
    assert_eq!(mended(r"^([0-9]{1,5}(h|m|s|ms)){1,4}$", "1.5h"), Some(Some("1h30m".into())));
    assert_eq!(mended("^(http|https)://.*$", "htps://a"), Some(Some("https://a".into())));
    assert_eq!(mended("^(http|https)://.*$", "a/b"), Some(None));
    assert_eq!(mended("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", "My_App"), Some(Some("my-app".into())));
    assert_eq!(mended("^[0-9]+x$", "a"), None);
}

#[test]
fn any_other_pattern_says_what_it_wants_where() {
    let kind = "^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$";
    for (pattern, text, marked, demand) in [
        (kind, "1st", "1", "must begin with a letter"),
        (kind, "Gate way", " ", "must have a letter, a digit or `-` as its character 5, or end there"),
        (kind, "Gäte", "ä", "must have a letter, a digit or `-` as its character 2, or end there"),
        (r"^v\d+\.\d+$", "v1", "v1", "must go on with a digit or `.`"),
        ("^[0-2][0-9]$", "123", "3", "must end after 2 characters"),
        ("^[0-2][0-9]$", "33", "3", "must begin with `0`, `1` or `2`"),
        ("^[^/]+$", "a/b", "/", "cannot have `/` as its character 2"),
        ("^(?i)(abort|warn)?$", "abrt", "abrt", "must be `abort` or `warn`"),
    ] {
        let misfit = pattern::misfit(pattern, text).expect(text);
        assert_eq!((&text[misfit.span], &*misfit.demand), (marked, demand));
    }
    // No one character is to blame if the pattern may be found anywhere.
    assert!(pattern::misfit("[0-9]+x", "a").is_none());
}

#[test]
fn each_name_is_used_once() {
    for language in Language::all() {
        assert_eq!(Language::all().filter(|other| *other == language).count(), 1, "{}", language.name);
    }
}

#[test]
fn any_text_gives_a_span_inside_it() {
    const PIECES: &str = r#"( ) [ ] { } {{ }} " ' ` \ \x \p @ : / // . - * ? = =~ $ $$ , 0 5m 1e999 99999999999999999999y é a rate sum by offset if end TZ= @every sha256"#;
    let pieces: Vec<&str> = PIECES.split(' ').chain([" ", " ", "\n"]).collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        let text: String = (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for language in Language::all() {
            if let Err(mistake) = language.check(&text) {
                assert!(text.get(mistake.span).is_some_and(|part| !part.is_empty()), "{}: {text:?}", language.name);
            }
        }
    }
}
