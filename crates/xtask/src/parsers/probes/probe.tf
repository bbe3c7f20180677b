# Answers for the one-line documents in documents.txt.

locals {
  loaded = [
    for document in compact(split("\n", file("documents.txt"))) :
    try({ document = document, value = yamldecode(document).k }, null)
  ]

  # A string, a boolean or null can share a list with `true`; a number cannot.
  typed = [
    for it in local.loaded :
    it == null ? null : merge(it, { is_number = !can(tolist([it.value, true])) })
  ]

  # Printing a number far outside a double's range takes minutes, and a conditional evaluates both of
  # its branches. So such numbers are replaced before anything prints them.
  clamped = [
    for it in local.typed :
    try(merge(it, { value = [it.value, 1e400, -1e400, 0][
      !it.is_number ? 0 : it.value > 1e400 ? 1 : it.value < -1e400 ? 2 : abs(it.value) < 1e-400 ? 3 : 0
    ] }), null)
  ]

  answers = [
    for it in local.clamped :
    it == null ? "error" :
    it.value == null ? "null" :
    it.is_number ? "number ${it.value}" :
    it.value == true || it.value == false ? "bool ${it.value}" :
    endswith(it.document, it.value) ? "str" : "timestamp"
  ]
}
