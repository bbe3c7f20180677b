//! Makes tricky scalars from a seed. It knows nothing of the models: it builds the usual shapes, and
//! then damages some, so that the edges of every grammar are visited.

use fastrand::Rng;

const WORDS: &str =
    "y n yes no on off true false null ~ nil none t f = << .inf -.inf +.inf .nan -.nan inf NaN Infinity";
const ORDINARY: &str = "nginx:1.25 web-1 v1.10 http://a.example/b?c=1#d 10.0.0.1 /var/log a,b :name ::1 ${HOME} \
                        é 日本 ١٢٣ １２ -x --flag=1 ?q _1 aGVsbG8= YQ== e10 one notes fast";
const UNITS: &str = "m Mi Gi k s ms h d f L % e E p3 x";
const BOUNDARIES: &str = "2147483647 2147483648 4294967296 9007199254740992 9007199254740993 9223372036854775807 \
                          9223372036854775808 9223372036854775809 18446744073709551615 18446744073709551616 \
                          0x7fffffffffffffff 0x8000000000000000 0xffffffffffffffff 0x10000000000000000 \
                          01777777777777777777777 0o2000000000000000000000 999999 1000000 1.7976931348623157e+308 \
                          1.8e+308 4.9e-324 3.4028236e+38 0.0001 0.00001 1e21 1e-7";
const NUMERIC_CHARACTERS: &str = "0000111256789__..,::+-eExXoObBaf ";
const AWKWARD_CHARACTERS: &str = "ab1 -?:,[]{}#&*!|>'\"%@`=<~._\\\t\n\r\u{7}\u{85}\u{a0}é\u{2028}\u{feff}😀";

pub(super) struct Scalars(Rng);

impl Scalars {
    pub(super) fn new(seed: u64) -> Scalars {
        Scalars(Rng::with_seed(seed))
    }

    /// A text that can stand bare after `k: `.
    pub(super) fn plain(&mut self) -> String {
        self.writable(|this| match this.0.u8(..20) {
            0..3 => this.word(),
            3..7 => this.timestamp(),
            _ => this.number(),
        })
    }

    /// A tag, a space and a plain text, mostly of a kind that has some chance under that tag.
    pub(super) fn tagged(&mut self) -> String {
        let tag = self.pick("!!int !!int !!float !!float !!bool !!null !!timestamp !!binary !!str ! !!integer !foo");
        let text = match tag {
            _ if self.chance(2) => String::new(),
            "!!int" | "!!float" if self.chance(85) => self.writable(Self::number),
            "!!bool" | "!!null" if self.chance(70) => self.writable(Self::word),
            "!!timestamp" if self.chance(70) => self.writable(Self::timestamp),
            "!!binary" if self.chance(70) => self.writable(|this| this.run("AZaz09+/", 1, 9) + &this.run("=", 0, 2)),
            _ => self.plain(),
        };
        format!("{tag} {text}")
    }

    /// Any string, including those that need quotes for the sake of syntax.
    pub(super) fn string(&mut self) -> String {
        match self.0.u8(..20) {
            0..4 => self.run(AWKWARD_CHARACTERS, 0, 4),
            4 => format!("{}{}", self.pick("--- ... a 1"), self.run(AWKWARD_CHARACTERS, 0, 2)),
            5 => self.run("abcdefg ", 70, 90),
            // Psych cannot even write a timestamp with a tab in it.
            _ => self.plain().replace('\t', " "),
        }
    }

    /// A double in a spelling that go-yaml takes for a float.
    pub(super) fn double(&mut self) -> String {
        format!("{}{}e{}", self.sign(), self.run("0123456789", 1, 17), self.0.i32(-25..25))
    }

    fn writable(&mut self, make: impl Fn(&mut Scalars) -> String) -> String {
        loop {
            let mut text = make(self);
            while self.chance(22) {
                text = self.damaged(&text);
            }
            let is_plain = !matches!(text.as_str(), "" | "-" | "?")
                && ![" ", ",", "#", "%", "{", "}", "- ", "? "].iter().any(|start| text.starts_with(start))
                && !text.ends_with([' ', '\t', ':'])
                && ![": ", ":\t", " #"].iter().any(|inner| text.contains(inner));
            if is_plain {
                return text;
            }
        }
    }

    fn damaged(&mut self, text: &str) -> String {
        let mut characters: Vec<char> = text.chars().collect();
        let at = self.0.usize(..=characters.len());
        let removed = self.0.usize(..=1).min(characters.len() - at);
        characters.splice(at..at + removed, self.run(NUMERIC_CHARACTERS, 1 - removed, 1).chars());
        characters.into_iter().collect()
    }

    fn word(&mut self) -> String {
        let word = self.pick(WORDS);
        match self.0.u8(..6) {
            0 => word.to_owned(),
            1 => word.to_uppercase(),
            2 => self.pick(ORDINARY).to_owned(),
            _ => word.chars().map(|c| if self.0.bool() { c.to_ascii_uppercase() } else { c }).collect(),
        }
    }

    fn number(&mut self) -> String {
        let body = match self.0.u8(..20) {
            0..2 => self.digits("0123456789"),
            2..4 => format!("0{}", self.digits("012345670123456701234567089")),
            4..7 => {
                let (prefix, alphabet) = self.pick("x0123456789abcdefABCDEF o01234567 b01").split_at(1);
                let prefix = if self.chance(20) { prefix.to_uppercase() } else { prefix.to_owned() };
                format!("0{prefix}{}", self.digits(alphabet))
            }
            7..12 => self.decimal(),
            12..15 => self.base60(),
            15 => self.pick(BOUNDARIES).to_owned(),
            16 => self.run("0123456789012345678901234567890123456789abcdeeeef", 6, 12),
            17 => self.decimal() + self.pick(UNITS),
            _ => self.run(NUMERIC_CHARACTERS, 1, 5),
        };
        self.sign().to_owned() + &body
    }

    fn decimal(&mut self) -> String {
        let mut text = if self.chance(80) { self.digits("00123456789") } else { String::new() };
        if self.chance(75) {
            text += ".";
            text += &if self.chance(80) { self.digits("00123456789") } else { String::new() };
        }
        if self.chance(45) {
            text += self.pick("e E e+ e- E+ E-");
            text += &self.run("0123456789", 1, 3);
        }
        text
    }

    fn base60(&mut self) -> String {
        let mut text = self.digits("0123456789");
        let most_places = if self.chance(80) { 2 } else { 7 };
        for _ in 0..self.0.u8(1..=most_places) {
            text += &format!(":{}", self.field(65));
        }
        if self.chance(25) {
            text += &format!(".{}", self.run("0123456789_", 0, 3));
        }
        text
    }

    fn timestamp(&mut self) -> String {
        let year = if self.chance(10) {
            self.pick("0000 0001 1900 2000 2024 9999 -2001").to_owned()
        } else {
            self.0.u32(1900..2100).to_string()
        };
        let day = if self.chance(25) { self.0.u32(28..33).to_string() } else { self.field(28) };
        let date = format!("{year}-{}-{day}", self.field(13));
        if self.chance(30) {
            return date;
        }
        let separator = self.choose(&["T", "T", "T", "T", "t", " ", " ", "  ", "\t"]);
        let clock = match self.chance(8) {
            true => self.pick("24:00:00 23:59:60 00:00:00 23:59:59").to_owned(),
            false => format!("{}:{}:{}", self.field(24), self.field(61), self.field(61)),
        };
        let fraction = if self.chance(30) { format!(".{}", self.run("001234567899", 0, 10)) } else { String::new() };
        let gap = if self.chance(15) { " " } else { "" };
        let zone = match self.0.u8(..10) {
            0..3 => String::new(),
            3..6 => format!("{gap}Z"),
            6 => format!("{gap}{}{}", self.pick("+ -"), self.field(26)),
            _ => format!("{gap}{}{}{}", self.pick("+ -"), self.field(26), self.pick(":00 :00 :30 :45 :60 :99 00 30")),
        };
        format!("{date}{separator}{clock}{fraction}{zone}")
    }

    fn field(&mut self, most: u32) -> String {
        let width = if self.chance(85) { 2 } else { 1 };
        format!("{:0width$}", self.0.u32(..=most))
    }

    /// Usually a few digits, sometimes more than any machine type holds, sometimes with separators.
    fn digits(&mut self, alphabet: &str) -> String {
        let most = match self.0.u8(..100) {
            0 if self.chance(3) => 5000,
            0 => 400,
            1..12 => 25,
            12..35 => 10,
            _ => 4,
        };
        let separators = self.choose(&["", "", "", "", "", "", "__", ","]);
        self.run(&format!("{alphabet}{separators}"), 1, most)
    }

    fn sign(&mut self) -> &'static str {
        self.choose(&["", "", "", "", "-", "+"])
    }

    fn run(&mut self, alphabet: &str, least: usize, most: usize) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..self.0.usize(least..=most)).map(|_| self.choose(&alphabet)).collect()
    }

    fn pick(&mut self, choices: &'static str) -> &'static str {
        self.choose(&choices.split(' ').collect::<Vec<_>>())
    }

    fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.0.u8(..100) < percent
    }
}
