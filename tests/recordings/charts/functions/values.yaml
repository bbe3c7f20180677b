word: web
big: 4000000
half: 0.5
three: 3
"off": false
list: [a, 2, null, {k: v}]
map: {x: 1, z: why, inner: {p: q}}
empty: {}
template: "{{ .Values.word }}-{{ .Release.Name }}"
awkward:
  long: The quick brown fox jumps over the lazy dog, and then it does so again and again, until the dog has had enough of it all
  longQuoted: "note: the quick brown fox jumps over the lazy dog, and then it does so again and it's again, until the end"
  longEscaped: "a\ttab and then the quick brown fox jumps over the lazy dog, and then it does so  again and  again and  again"
  block: "one\n  two\n"
  stripped: "one\ntwo"
  kept: "one\n\n"
  indented: " one\ntwo"
  trailing: "one \ntwo"
  words: ["yes", "n", "1.0", "0x1f", "1e3", "~", "", "12:30", "2031-04-17", "- a", "a: b", "a #b", "*", "=", "<<", "é", "🙂", "<a&b>", "1_000", ".5", "---", "null"]
  numbers: [1000000, 1.0e+21, 0.00001, 0.0000001, -3, 1234567.5]
  a10: 1
  a9: 2
  A: 3
  _x: 4
  "1": 5
  nested: [[1, [2]], {a: [], b: {}}, {c: [x]}]
  zlast: "end\n"
