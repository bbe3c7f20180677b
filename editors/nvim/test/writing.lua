-- What helps while writing a file: formatting, folds, selections, hovers, completion and quick fixes.
-- `cargo xtask editors nvim` runs it in a copy of editors/fixtures/project.

local fixtures = vim.fs.normalize(vim.fs.dirname(arg[0]) .. "/../../fixtures")
local remote = dofile(vim.fs.dirname(arg[0]) .. "/remote.lua")
local lua, press, eventually, step = remote.lua, remote.press, remote.eventually, remote.step

local untidy = vim.fn.readfile(fixtures .. "/untidy.yaml")
local formatted = vim.fn.readfile(fixtures .. "/untidy.formatted.yaml")

---@param name string
---@param lines string[]
local function open(name, lines)
  vim.fn.writefile(lines, name)
  remote.open(name)
end

---Formats the buffer, and checks its lines once the server has answered.
---@param expected string[]
local function assert_formats_to(expected)
  lua("vim.lsp.buf.format({ timeout_ms = 60000 })")
  eventually(expected, "return vim.fn.getline(1, '$')")
end

vim.fn.mkdir(".git")

step("a file is formatted with the buffer's indent", function()
  open("untidy.yaml", untidy)
  lua("vim.bo.shiftwidth = 4")
  lua("vim.lsp.buf.format({ timeout_ms = 60000 })")
  eventually("    name: 'corner'", "return vim.fn.getline(2)")
  lua("vim.bo.shiftwidth = 2")
  assert_formats_to(formatted)
end)

step("an entry folds", function()
  lua("vim.cmd('setlocal foldmethod=expr foldexpr=v:lua.vim.lsp.foldexpr() foldlevel=1')")
  eventually({ 5, 7 }, "return { vim.fn.foldclosed(6), vim.fn.foldclosedend(6) }")
  lua("vim.wo.foldenable = false")
end)

if vim.fn.has("nvim-0.12") == 1 then
  step("a selection grows", function()
    press("gg/443<CR><Cmd>lua vim.lsp.buf.selection_range(2, 60000)<CR>")
    eventually({ "[80, 443]" }, "return vim.fn.getregion(vim.fn.getpos('v'), vim.fn.getpos('.'))")
    press("<Esc>")
  end)
end

step("a template and a signed file are left alone", function()
  lua("vim.lsp.handlers['window/showMessage'] = function(_, it) vim.g.shown = it.message end")
  open("platform/chart/templates/untidy.yaml", untidy)
  assert_formats_to(untidy)
  local signed = { "a:    1", "sops:", "    mac: ENC[AES256_GCM,data:bWFj,type:str]" }
  open("signed.yaml", signed)
  assert_formats_to(signed)
  eventually("yamlens has not formatted this file, because it is signed.", "return vim.g.shown")
end)

step("a setting turns formatting off", function()
  open("kept.yaml", untidy)
  lua([[
    local settings = { yamlens = { formatting = false } }
    vim.lsp.get_clients({ bufnr = 0 })[1]:notify("workspace/didChangeConfiguration", { settings = settings })
  ]])
  assert_formats_to(untidy)
end)

remote.stop()
