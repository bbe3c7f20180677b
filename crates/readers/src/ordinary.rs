//! Dismisses the scalars that no reader takes for anything but text.

use crate::grammar::words;

/// True only if every reader takes this plain scalar for a string. False says nothing.
#[inline]
pub fn is_ordinary(text: &str) -> bool {
    match text.as_bytes().first() {
        None | Some(b':') => false,
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => cannot_be_numeric(text),
        Some(b'y' | b'Y' | b'n' | b'N' | b't' | b'T' | b'f' | b'F' | b'o' | b'O') => {
            text.len() > "false".len() || text.len() > 1 && words::in_any_case(text).is_none()
        }
        Some(_) => !matches!(text, "~" | "=" | "<<"),
    }
}

fn cannot_be_numeric(text: &str) -> bool {
    let mut seen_point = false;
    text.bytes().any(|byte| match byte {
        b'.' => std::mem::replace(&mut seen_point, true),
        // `.inf`, `.nan`, and the binary exponent that Terraform takes in `.5p3`.
        b'i' | b'I' | b'n' | b'N' | b'p' | b'P' => !seen_point,
        b'x' | b'X' | b'o' | b'O' | b't' | b'T' | b'Z' | b'_' | b',' | b':' | b'+' | b'-' | b' ' | b'\t' => false,
        _ => !byte.is_ascii_hexdigit(),
    })
}

#[cfg(test)]
mod tests {
    use super::is_ordinary;
    use crate::Reader;

    #[test]
    fn everyday_values_are_dismissed() {
        for text in ["nginx:1.25", "http://a.example", "name", "front", "100Mi", "500m", "10s", "1.2.3", "--flag", "é"]
        {
            assert!(is_ordinary(text), "{text}");
        }
    }

    #[test]
    fn every_model_agrees_with_the_shortcut_for_everyday_values() {
        for text in ["true", "false", "0", "7", "80", "65535", "20240115", "999999999"] {
            for reader in Reader::ALL {
                assert_eq!(reader.read_everyday(text), Some(reader.read_in_full(text)), "{text} under {reader:?}");
            }
        }
    }

    #[test]
    fn no_model_sees_anything_in_a_dismissed_scalar() {
        let pieces: Vec<&str> =
            "0|1|9|.|.|-|+|_|,|:| |e|E|x|X|o|b|p|f|y|n|o|inf|NaN|null|tRue|off|~|=|<|T|Z|é|2001-02-03|4:05:06"
                .split('|')
                .collect();
        let mut rng = fastrand::Rng::with_seed(1);
        let texts =
            (0..30_000).map(|_| (0..rng.u8(1..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>());
        let dismissed: Vec<String> = texts.filter(|text| is_ordinary(text)).collect();
        assert!(dismissed.len() > 10_000);
        for text in dismissed {
            for reader in Reader::ALL {
                assert_eq!(reader.read_in_full(&text), crate::Value::Str, "{text} under {}", reader.name());
            }
        }
    }
}
