//! What the recordings cannot show: the models with no program behind them, values, and extreme input.

use yamlens_readers::{Emitter, Reader, Value, go_float, kubectl_key};

fn reading(reader: Reader, text: &str) -> String {
    let value = reader.read(text);
    format!("{} {}", value.type_name(), value.text(text))
}

#[test]
fn the_specifications_differ_where_they_should() {
    for (text, old, new) in [
        ("", "null null", "null null"),
        ("NO", "bool false", "str NO"),
        ("y", "bool true", "str y"),
        ("nO", "str nO", "str nO"),
        ("0644", "int 420", "int 644"),
        ("089", "str 089", "int 89"),
        ("0o17", "str 0o17", "int 15"),
        ("-0x1F", "int -31", "str -0x1F"),
        ("0b11", "int 3", "str 0b11"),
        ("1_000", "int 1000", "str 1_000"),
        ("22:22", "int 1342", "str 22:22"),
        ("0:30", "str 0:30", "str 0:30"),
        ("0:30.5", "float 30.5", "str 0:30.5"),
        ("1e3", "str 1e3", "float 1000"),
        ("1.0e3", "str 1.0e3", "float 1000"),
        ("-.5e+1", "float -5", "float -5"),
        ("1.2.3", "str 1.2.3", "str 1.2.3"),
        ("2012-10-17", "timestamp 2012-10-17", "str 2012-10-17"),
        ("2012-1-7", "str 2012-1-7", "str 2012-1-7"),
        ("=", "error =", "str ="),
    ] {
        assert_eq!([reading(Reader::Yaml11, text), reading(Reader::Yaml12, text)], [old, new]);
    }
}

#[test]
fn the_specifications_check_their_own_tags_only() {
    for reader in [Reader::Yaml11, Reader::Yaml12] {
        assert_eq!(reader.read_tagged("!!int", "5"), Value::Int(5.into()));
        assert_eq!(reader.read_tagged("!!float", "5"), Value::Float(5.0));
        assert_eq!(reader.read_tagged("!!int", "abc"), Value::Error);
        assert_eq!(reader.read_tagged("!!integer", "5"), Value::Error);
        assert_eq!(reader.read_tagged("!secret", "5"), Value::Str);
        assert_eq!(reader.read_tagged("!", "5"), Value::Str);
    }
}

#[test]
fn cloudformation_is_1_1_without_timestamps() {
    let readings = ["2012-10-17", "012", "no", "="].map(|text| reading(Reader::CloudFormation, text));
    assert_eq!(readings, ["str 2012-10-17", "int 10", "bool false", "str ="]);
}

#[test]
fn cloudformation_makes_a_number_of_padded_digits_that_are_not_octal() {
    let readings = ["08", "012345678901", "08a"].map(|text| reading(Reader::CloudFormation, text));
    assert_eq!(readings, ["float 8", "float 12345678901", "str 08a"]);
}

#[test]
fn numbers_are_shown_in_decimal() {
    for (text, shown) in [
        ("1.10", "1.1"),
        ("1e20", "100000000000000000000"),
        ("1e21", "1e+21"),
        ("-1.5e-8", "-1.5e-8"),
        ("-.inf", "-inf"),
        (".nan", "nan"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("0x100000000000000000000000000000000", "340282366920938463463374607431768211456"),
    ] {
        assert_eq!(Reader::Yaml12.read(text).text(text), shown);
    }
}

#[test]
fn outcomes_compare_by_what_a_user_sees() {
    let same = |text| Reader::Yaml12.read(text).same_as(&Reader::JsYaml4.read(text));
    assert!(["8080", "-0", "1.5", ".nan", "1000000000000000000000000", "true", "text"].into_iter().all(same));
    assert!(!["9007199254740993", "123456789012345678901234567890", "2012-10-17"].into_iter().any(same));
    assert!(Reader::Kubectl.read("9007199254740993").same_as(&Reader::Yaml12.read("9007199254740993")));
}

#[test]
fn kubectl_turns_keys_into_text() {
    let keys = ["on", "1.10", "010", "3.14159265358979", "name", "<<"].map(|key| kubectl_key(key).unwrap());
    assert_eq!(keys, ["true", "1.1", "8", "3.1415927", "name", "<<"]);
    assert_eq!(["null", "9223372036854775808"].map(kubectl_key), [None, None]);
}

#[test]
fn go_switches_to_an_exponent_at_a_million() {
    let printed = [999_999.0, 4e6, 0.0001, 0.00001, f64::INFINITY, f64::NAN].map(go_float);
    assert_eq!(printed, ["999999", "4e+06", "0.0001", "1e-05", "+Inf", "NaN"]);
    assert_eq!(go_float("208058119114613.625".parse().unwrap()), "2.0805811911461362e+14");
}

#[test]
fn names_lead_back() {
    assert!(Reader::ALL.iter().all(|&reader| Reader::from_name(reader.name()) == Some(reader)));
    assert!(Emitter::ALL.iter().all(|&emitter| Emitter::from_name(emitter.name()) == Some(emitter)));
    assert_eq!((Reader::from_name("yaml"), Emitter::from_name("kubectl")), (None, None));
}

#[test]
fn enormous_numbers_keep_their_base_and_meet_the_parsers_limits() {
    let decimal = "7".repeat(6000);
    assert_eq!(Reader::Yaml12.read(&decimal).text(""), decimal);
    assert_eq!(Reader::Yaml11.read(&format!("-0{decimal}")).text(""), format!("-0o{decimal}"));
    assert_eq!(Reader::Yaml11.read(&format!("-0{decimal}")).as_f64(), Some(f64::NEG_INFINITY));
    let base60 = format!("1{}", ":07".repeat(6000));
    assert_eq!(Reader::Yaml11.read(&base60).text(""), base60);
    let limited = [Reader::PyYaml, Reader::SnakeYaml, Reader::Kubectl].map(|reader| reader.read(&decimal));
    assert_eq!(limited, [Value::Error, Value::Str, Value::Str]);
}

#[test]
fn any_text_under_any_tag_gets_an_answer_equal_to_itself() {
    let pieces = "0|1|99999999999999999999|.|-|+|_|,|:|:59| |\t|\n|e|0x|0b|0o|p|=|é|😀|inf|2001-02-03T04:05:06|Z|0000";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let tags = ["!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!binary", "!", "!é", ""];
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..10_000 {
        let text: String = (0..rng.u8(..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let tag = tags[rng.usize(..tags.len())];
        for reader in Reader::ALL {
            for value in [reader.read(&text), reader.read_tagged(tag, &text)] {
                assert!(value.same_as(&value), "{tag} {text:?} under {}", reader.name());
            }
        }
        for emitter in Emitter::ALL {
            assert!(emitter.quotes(&text) || emitter.reader().read(&text) == Value::Str, "{text:?}");
        }
    }
}
