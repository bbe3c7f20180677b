-- What helps while writing a file: formatting, folds, selections, hovers, completion and quick fixes.
-- `cargo xtask editors nvim` runs it in a copy of editors/fixtures/writing.

local fixtures = vim.fs.normalize(vim.fs.dirname(arg[0]) .. "/../../fixtures")
local remote = dofile(vim.fs.dirname(arg[0]) .. "/remote.lua")
local lua, press, eventually, step = remote.lua, remote.press, remote.eventually, remote.step

local untidy = vim.fn.readfile("untidy.yaml")
local formatted = vim.fn.readfile(fixtures .. "/written/formatted.yaml")

---Formats the buffer, and checks its lines once the server has answered.
---@param expected string[]
local function assert_formats_to(expected)
  lua("vim.lsp.buf.format({ timeout_ms = 60000 })")
  eventually(expected, "return vim.fn.getline(1, '$')")
end

---Opens the hover at the cursor, whose text must match a pattern.
---@param pattern string
local function await_hover(pattern)
  press("K")
  local hover = [[
    local window = vim.b.lsp_floating_preview
    local lines = window and vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true) or {}
    local text = table.concat(lines, " "):gsub("[`*\\]", "")
    return text:find(...) and ... or text
  ]]
  eventually(pattern, hover, pattern)
  lua("vim.cmd.fclose()")
  eventually(1, "return vim.fn.winnr('$')")
end

---@param expected string[] The labels that the completion menu begins with.
local function await_menu(expected)
  local labels = [[
    local items = vim.list_slice(vim.fn.complete_info({ "items" }).items, 1, ...)
    return vim.tbl_map(function(item) return item.user_data.nvim.lsp.completion_item.label end, items)
  ]]
  eventually(expected, labels, #expected)
end

---Takes one of the quick fixes at the cursor, and checks the titles of all.
---@param position integer
---@param titles string[]
local function take_fix(position, titles)
  local select = [[
    local position = ...
    vim.g.offered = nil
    vim.ui.select = function(items, _, pick)
      vim.g.offered = vim.tbl_map(function(item) return item.action.title end, items)
      pick(items[position])
    end
  ]]
  lua(select, position)
  press("<Cmd>lua vim.lsp.buf.code_action({ context = { only = { 'quickfix' } } })<CR>")
  eventually(titles, "return vim.g.offered")
end

vim.fn.mkdir(".git")

step("a key's hover says what its field takes and is for, and a value's what it is", function()
  remote.open("deployment.yaml")
  press("/replicas<CR>")
  await_hover("^spec.replicas takes an integer.*Number of desired pods")
  press("$")
  await_hover("^3 is the number 3")
end)

step("a key under an item's dash continues that item, and the form that begins another says so", function()
  remote.open("pod.yaml")
  press("Go0<C-d>" .. (" "):rep(4) .. "ima<Cmd>lua vim.lsp.completion.get()<CR>")
  await_menu({ "image" })
  local detail = [[
    for _, item in ipairs(vim.fn.complete_info({ "items" }).items) do
      local completion = item.user_data.nvim.lsp.completion_item
      if completion.label == "- image" then return completion.detail:match("^new item") end
    end
  ]]
  eventually("new item", detail)
  press("<C-e>")
  eventually(0, "return vim.fn.pumvisible()")
  remote.choose("image")
  press("shop:1.4")
  eventually({ "    - name: web", "      image: shop:1.4" }, "return vim.fn.getline(7, '$')")
end)

step("a completion says what its field is for, and accepting it opens its values", function()
  press("<CR>0<C-d>" .. (" "):rep(2) .. "restartP<Cmd>lua vim.lsp.completion.get()<CR>")
  local description = [[
    local first = vim.fn.complete_info({ "items" }).items[1]
    return first and first.info:match("Restart policy for all containers")
  ]]
  eventually("Restart policy for all containers", description)
  press("<C-e>")
  eventually(0, "return vim.fn.pumvisible()")
  remote.choose("restartPolicy")
  await_menu({ "Always", "Never", "OnFailure" })
  press("<C-e>Always<Esc>")
  remote.await_place("pod.yaml restartPolicy: Always")
end)

step("the shorter kind comes first", function()
  remote.open("certificate.yaml")
  press("ikind: Certif<Cmd>lua vim.lsp.completion.get()<CR>")
  await_menu({ "Certificate" })
  press("<C-e><Esc>:edit!<CR>")
  eventually({ "" }, "return vim.fn.getline(1, '$')")
end)

step("a yamlencode call can be ignored", function()
  remote.open("main.tf")
  eventually(1, "return #vim.diagnostic.get(0)")
  press("/yamlencode<CR>")
  take_fix(2, { "Write one `key: value` line for each setting", "Ignore on this line" })
  eventually(0, "return #vim.diagnostic.get(0)")
end)

step("a marked value has quick fixes, and the first mends its template", function()
  remote.open("chart/values.yaml")
  eventually(1, "return #vim.diagnostic.get(0)")
  press("$")
  take_fix(1, { "Add `| quote` in `plan.yaml`", "Ignore on this line" })
  remote.await_problems({})
  remote.save_all()
  eventually("  weeks: {{ .Values.weeks | quote }}", "return vim.fn.readfile('chart/templates/plan.yaml')[6]")
end)

step("a file is formatted with the buffer's indent", function()
  remote.open("untidy.yaml")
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
  for _, name in ipairs({ "chart/templates/plan.yaml", "signed.yaml" }) do
    remote.open(name)
    assert_formats_to(vim.fn.readfile(name))
  end
  eventually("yamlens has not formatted this file, because it is signed.", "return vim.g.shown")
end)

step("a setting turns formatting off", function()
  vim.fn.writefile(untidy, "kept.yaml")
  remote.open("kept.yaml")
  lua([[
    local settings = { yamlens = { formatting = false } }
    vim.lsp.get_clients({ bufnr = 0 })[1]:notify("workspace/didChangeConfiguration", { settings = settings })
  ]])
  assert_formats_to(untidy)
end)

remote.stop()
