-- What a user does in Neovim, from the first mark to the saved file. `cargo xtask editors nvim` runs it in an empty
-- folder, with the install lines of docs/editors.md as init.lua.

local fixtures = vim.fs.normalize(vim.fs.dirname(arg[0]) .. "/../../fixtures")
local faulty = vim.fn.readfile(fixtures .. "/shop.yaml")
local fixed = vim.fn.readfile(fixtures .. "/shop.fixed.yaml")
local both_marks = { "ERROR NO", "ERROR 8080" }

---@param expected any
---@param observe fun(): any
local function eventually(expected, observe)
  local seen
  local reached = vim.wait(30000, function()
    seen = observe()
    return vim.deep_equal(seen, expected)
  end, 20)
  assert(reached, ("expected %s, saw %s"):format(vim.inspect(expected), vim.inspect(seen)))
end

---@param buffer integer
---@param ... string
local function assert_shows(buffer, ...)
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
  for _, part in ipairs({ ... }) do
    assert(text:find(part, 1, true), ("%q is not in:\n%s"):format(part, text))
  end
end

---@return string[] marks The severity and the marked text of each diagnostic, from the top.
local function marks()
  local diagnostics = vim.diagnostic.get(0)
  table.sort(diagnostics, function(a, b)
    return a.lnum < b.lnum
  end)
  return vim.tbl_map(function(mark)
    local text = vim.fn.getline(mark.lnum + 1):sub(mark.col + 1, mark.end_col)
    return vim.diagnostic.severity[mark.severity] .. " " .. text
  end, diagnostics)
end

---@return string[]
local function inlay_hints()
  return vim.tbl_map(function(hint)
    return hint.inlay_hint.label
  end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
end

---@param name string
---@param lines string[]
local function open(name, lines)
  vim.fn.mkdir(vim.fs.dirname(name), "p")
  vim.fn.writefile(lines, name)
  vim.cmd.edit(vim.fn.fnameescape(name))
end

---@param name string
local function open_manifest(name)
  open(name, faulty)
  eventually(both_marks, marks)
end

---@return vim.lsp.Client
local function client()
  return assert(vim.lsp.get_clients({ name = "yamlens", bufnr = 0 })[1])
end

---@param settings table
local function configure(settings)
  client():notify("workspace/didChangeConfiguration", { settings = { yamlens = settings } })
end

---@param text string
local function quote(text)
  vim.fn.search(text, "cw")
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == "Quote this value"
    end,
  })
end

local function save_and_compare()
  vim.cmd("silent write")
  eventually(fixed, function()
    return vim.fn.readfile(vim.api.nvim_buf_get_name(0))
  end)
end

---@param ... string
local function assert_health(...)
  vim.cmd.checkhealth("yamlens")
  eventually("checkhealth", function()
    return vim.bo.filetype
  end)
  assert_shows(0, ...)
  vim.cmd.bwipeout()
end

---@param name string
---@param run fun()
local function step(name, run)
  run()
  io.write("ok  ", name, "\n")
end

step("both faults are marked, in a folder whose name needs percent-encoding", function()
  open_manifest("blå 100%/shop.yaml")
end)

step("the hover gives the verdict and the readers", function()
  vim.fn.search("NO", "cw")
  vim.lsp.buf.hover()
  eventually(true, function()
    return vim.b.lsp_floating_preview ~= nil
  end)
  assert_shows(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), "boolean", "false", "kubectl", "YAML 1.2")
  vim.cmd.fclose()
end)

step("the inlay hint shows the value", function()
  vim.lsp.inlay_hint.enable()
  eventually({ "→ false" }, inlay_hints)
end)

step('"Quote this value" removes each mark, and the saved file is right', function()
  quote("NO")
  eventually({ "ERROR 8080" }, marks)
  quote("8080")
  eventually({}, marks)
  eventually({}, inlay_hints)
  save_and_compare()
end)

step("fix-all quotes both", function()
  open_manifest("fix-all.yaml")
  ---@diagnostic disable-next-line: assign-type-mismatch
  vim.lsp.buf.code_action({ context = { only = { "source.fixAll.yamlens" }, diagnostics = {} }, apply = true })
  eventually({}, marks)
  save_and_compare()
end)

step("settings apply live", function()
  open("plain.yaml", { "home: NO" })
  eventually({ "WARN NO" }, marks)
  configure({ minSeverity = "error" })
  eventually({}, marks)
  configure({ minSeverity = "hint" })
  eventually({ "WARN NO" }, marks)
end)

step("saving yamlens.toml applies it", function()
  open("project/yamlens.toml", {})
  open("project/plain.yaml", { "home: NO" })
  eventually({ "WARN NO" }, marks)
  assert(client().root_dir == vim.fs.abspath("project"), "the root is not the folder of yamlens.toml")
  local rule = vim.diagnostic.get(0)[1].code
  vim.cmd.split("project/yamlens.toml")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { "[rules]", rule .. ' = "error"' })
  vim.cmd("silent wq")
  eventually({ "ERROR NO" }, marks)
end)

step("a definition that is edited, unsaved, changes the marks of a hidden buffer", function()
  open("crds/yamlens.toml", {})
  vim.fn.writefile(vim.fn.readfile(fixtures .. "/widget.crd.yaml"), "crds/crd.yaml")
  open("crds/widget.yaml", vim.fn.readfile(fixtures .. "/widget.yaml"))
  eventually({ "ERROR 12" }, marks)
  local widget = vim.api.nvim_get_current_buf()
  vim.cmd.edit("crds/crd.yaml")
  vim.cmd("%substitute/type: string/type: integer/")
  eventually({}, function()
    return vim.diagnostic.get(widget)
  end)
  vim.cmd("bwipeout!")
  vim.cmd.buffer(widget)
  eventually({ "ERROR 12" }, marks)
end)

step("fixOnSave, set as the help says, fixes the file as it is written", function()
  vim.lsp.config("yamlens", { settings = { yamlens = { fixOnSave = true } } })
  open("on-save/yamlens.toml", {})
  open_manifest("on-save/shop.yaml")
  save_and_compare()
end)

step("compound filetypes, Helm, unsaved buffers and YAML in ERB are served, and other ERB is not", function()
  open("page.html.erb", faulty)
  local page = vim.api.nvim_get_current_buf()
  open_manifest("shop.yml.erb")
  for _, filetype in ipairs({ "yaml.ansible", "helm" }) do
    open(filetype .. ".txt", faulty)
    vim.bo.filetype = filetype
    eventually(both_marks, marks)
  end
  vim.cmd.enew()
  vim.api.nvim_buf_set_lines(0, 0, -1, true, faulty)
  vim.bo.filetype = "yaml"
  vim.cmd("silent file never-saved")
  eventually(both_marks, marks)
  assert(#vim.lsp.get_clients({ bufnr = page }) == 0, "an HTML template is served")
end)

step("kustomizations, templates and Terraform code are served by their names", function()
  for _, name in ipairs({
    "Kustomization",
    "user-data",
    "network-config",
    "a.bu",
    "a.yaml.tftpl",
    "a.yaml.gotmpl",
    "a.yaml.j2",
    "a.yml.tmpl",
    "a.tf",
    "a.tofu",
  }) do
    open("named/" .. name, {})
    eventually(name, function()
      return #vim.lsp.get_clients({ name = "yamlens", bufnr = 0 }) == 1 and name
    end)
  end
end)

step("a chart's notes are served, and other text is not", function()
  open("chart/Chart.yaml", { "apiVersion: v2", "name: shop", "version: 1.0.0" })
  open("chart/NOTES.txt", {})
  local other = vim.api.nvim_get_current_buf()
  open("chart/templates/NOTES.txt", { "{{ end }}" })
  eventually({ "ERROR {{ end }}" }, marks)
  assert(#vim.lsp.get_clients({ bufnr = other }) == 0, "a text outside the templates is served")
end)

step(":checkhealth names the program and each buffer's consumer, or what to do", function()
  assert_health("OK yamlens ", "fix-all.yaml: Kubernetes · kubectl")
  vim.lsp.config("yamlens", { cmd = { "no-such-yamlens", "server" } })
  assert_health("`no-such-yamlens` was not found", "cargo install")
end)

step(":help yamlens opens", function()
  vim.cmd.help("yamlens-settings")
  assert_shows(0, "fixOnSave")
end)
