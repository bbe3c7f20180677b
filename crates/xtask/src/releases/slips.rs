//! Makes one slip in the values of a HelmRelease.

use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Slip {
    /// From 0.
    pub line: usize,
    pub replacement: String,
}

impl Slip {
    /// `None` if the line that it draws does not lend itself to the slip that it draws.
    pub(super) fn draw(text: &str, random: &mut fastrand::Rng) -> Option<Self> {
        let below_values = text.lines().enumerate().skip_while(|(_, line)| *line != "  values:").skip(1);
        let lines: Vec<_> = below_values.take_while(|(_, line)| line.starts_with("    ") || line.is_empty()).collect();
        let (number, line) = random.choice(lines)?;
        let content = line.trim_start_matches([' ', '-']);
        let lead = &line[..line.len() - content.len()];
        let (key, value) = content.split_once(": ").or_else(|| Some((content.strip_suffix(':')?, "")))?;
        if key.len() < 3 || !key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return None;
        }
        let is_plain = !value.is_empty() && !value.contains(['&', '*', '|', '>', '{', '[', '#']);
        let with_value = |value: &str| format!("{lead}{key}: {value}");
        let replacement = match random.u8(0..8) {
            0 => {
                let dropped = random.usize(1..key.len());
                format!("{lead}{}{}", &key[..dropped], &content[dropped + 1..])
            }
            _ if !is_plain => return None,
            1 if value.starts_with('"') => with_value(value.trim_matches('"')),
            1 => with_value(&format!("\"{value}\"")),
            2 => with_value(&format!("[{value}]")),
            3 => with_value(random.choice(["8080", "true", "1.5"])?),
            4 => with_value(random.choice(["Not Valid", "maybe", "-1", "70000"])?),
            5 => with_value(&format!("{value}x")),
            6 if !lead.contains('-') => String::new(),
            7 if !lead.contains('-') && lead.len() > 4 => line[2..].into(),
            _ => return None,
        };
        Some(Self { line: number, replacement })
    }

    pub(super) fn applied_to(&self, text: &str) -> String {
        let lines =
            text.lines().enumerate().map(|(number, line)| if number == self.line { &self.replacement } else { line });
        lines.map(|line| format!("{line}\n")).collect()
    }
}
