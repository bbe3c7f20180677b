//! The order in which go-yaml writes keys: numbers in them count by their value, and letters come after other signs.

use super::GoYaml;

pub(super) fn sorted<K: AsRef<str>, V>(entries: &[(K, V)], go_yaml: GoYaml) -> Vec<&(K, V)> {
    // The order is not quite a total one, which Rust's own sort does not allow.
    let mut sorted: Vec<&(K, V)> = Vec::with_capacity(entries.len());
    for entry in entries {
        let index = sorted.partition_point(|other| comes_before(other.0.as_ref(), entry.0.as_ref(), go_yaml));
        sorted.insert(index, entry);
    }
    sorted
}

fn comes_before(one: &str, other: &str, go_yaml: GoYaml) -> bool {
    let Some(((at, a), b)) = one.char_indices().zip(other.chars()).find(|((_, a), b)| a != b) else {
        return one.len() < other.len();
    };
    let digits_before = &one[one[..at].trim_end_matches(|c: char| c.is_ascii_digit()).len()..at];
    match (a.is_alphabetic(), b.is_alphabetic()) {
        (true, true) => a < b,
        (false, false) => {
            // The zeros in the middle of a number count.
            let start = u64::from((a == '0' || b == '0') && digits_before.contains(|c| c != '0'));
            let number = |key: &str| {
                let digits = key[at..].bytes().take_while(u8::is_ascii_digit);
                digits.fold((start, 0), |(sum, count), it| {
                    (sum.wrapping_mul(10).wrapping_add((it - b'0').into()), count + 1)
                })
            };
            (number(one), a) < (number(other), b)
        }
        (is_letter, _) if go_yaml == GoYaml::V3 && !digits_before.is_empty() => is_letter,
        (_, is_other_letter) => is_other_letter,
    }
}
