-- Three everyday jobs, done with real keys in a second Neovim: writing manifests by completion, going from a value to
-- its template and back, and mending a closed file from the list of problems. `cargo xtask editors nvim` runs it in a
-- copy of editors/fixtures/project, and names the set-up as its argument.

local written = vim.fs.normalize(vim.fs.dirname(arg[0]) .. "/../../fixtures/written")
local setup = arg[1]
local nvim = vim.fn.jobstart({ vim.v.progpath, "--embed", "--headless", "-n", "-u", "../init.lua" }, { rpc = true })

---Runs Lua in the Neovim under test.
---@param code string
---@param ... any
---@return any
local function lua(code, ...)
  return vim.rpcrequest(nvim, "nvim_exec_lua", code, { ... })
end

---@param keys string
local function press(keys)
  vim.rpcrequest(nvim, "nvim_input", keys)
end

---@param expected any
---@param code string Lua that returns what the user sees.
---@param ... any
local function eventually(expected, code, ...)
  local arguments, seen = { ... }, nil
  local reached = vim.wait(60000, function()
    seen = lua(code, unpack(arguments))
    return vim.deep_equal(seen, expected)
  end, 20)
  local buffer = table.concat(lua("return vim.fn.getline(1, '$')"), "\n")
  assert(reached, ("expected %s, saw %s, in:\n%s"):format(vim.inspect(expected), vim.inspect(seen), buffer))
end

---@param name string
local function open(name)
  lua("vim.cmd.edit(...)", name)
  eventually(1, "return #vim.lsp.get_clients({ name = 'yamlens', bufnr = 0 })")
end

---@param expected string[] The file and rule of each of yamlens's errors and warnings, in order.
local function await_problems(expected)
  local problems = [[
    local lines = {}
    for _, it in ipairs(vim.diagnostic.get(nil, { severity = { min = 'WARN' } })) do
      if it.source == "yamlens" then
        table.insert(lines, vim.fs.basename(vim.api.nvim_buf_get_name(it.bufnr)) .. " " .. it.code)
      end
    end
    table.sort(lines)
    return lines
  ]]
  eventually(expected, problems)
end

---@param expected string The name of the file, and the text of the cursor's line.
local function await_place(expected)
  eventually(expected, "return vim.fn.expand('%:t') .. ' ' .. vim.trim(vim.fn.getline('.'))")
end

---Opens the completion menu, and takes one of yamlens's items from it.
---@param label string
local function choose(label)
  press("<Cmd>lua vim.lsp.completion.get()<CR>")
  local select = [[
    for index, item in ipairs(vim.fn.complete_info({ "items" }).items) do
      local lsp = item.user_data.nvim.lsp
      if lsp.completion_item.label == ... and vim.lsp.get_client_by_id(lsp.client_id).name == "yamlens" then
        vim.api.nvim_select_popupmenu_item(index - 1, true, false, {})
        return true
      end
    end
    return false
  ]]
  eventually(true, select, label)
  eventually(true, "return vim.fn.complete_info({ 'selected' }).selected >= 0")
  press("<C-y>")
  eventually(0, "return vim.fn.pumvisible()")
end

---@param name string
---@param run fun()
local function step(name, run)
  run()
  io.write("ok  ", name, "\n")
end

local both_faults = { "gateway.yaml type-mismatch", "markets.yaml type-mismatch" }

step("the faults of closed files are listed", function()
  -- vim.pack lets requests in while init.lua is still running.
  eventually(1, "return vim.v.vim_did_enter")
  -- Nobody is there to answer a prompt about long messages.
  lua("vim.o.cmdheight = 12")
  lua("vim.o.completeopt = 'menuone,noselect'")
  if setup == "beside-yaml-language-server" then
    lua([[
      vim.lsp.config("yamlls", {
        cmd = { "yaml-language-server", "--stdio" },
        filetypes = { "yaml" },
        root_markers = { ".git" },
        settings = { yaml = { schemaStore = { enable = false }, kubernetesCRDStore = { enable = false } } },
      })
      vim.lsp.enable("yamlls")
    ]])
  end
  vim.fn.mkdir(setup == "two-folders" and "apps/.git" or ".git")
  open("apps/deployment.yaml")
  if setup == "two-folders" then
    await_problems({ "markets.yaml type-mismatch" })
    lua("vim.lsp.buf.add_workspace_folder(vim.fs.abspath('platform'))")
    lua("vim.lsp.config('yamlens', { root_markers = { 'none' }, reuse_client = function() return true end })")
  end
  await_problems(both_faults)
end)

step("a Deployment and a custom resource are written by completion", function()
  local keys = vim.json.decode(table.concat(vim.fn.readfile(written .. "/keys.json")))
  for name, strokes in vim.spairs(keys) do
    open("apps/" .. name)
    if setup == "beside-yaml-language-server" then
      eventually(2, "return #vim.lsp.get_clients({ bufnr = 0 })")
    end
    press("i")
    for _, stroke in ipairs(strokes) do
      press((stroke.indent and "<CR>0<C-d>" .. (" "):rep(stroke.indent) or "") .. stroke.type)
      if stroke.choose then
        choose(stroke.choose)
      end
    end
    press("<Esc>:write<CR>")
    eventually(vim.fn.readfile(written .. "/" .. name), "return vim.fn.readfile(...)", "apps/" .. name)
    await_problems(both_faults)
  end
end)

step("a value leads to its template, and the template back", function()
  open("platform/chart/values.yaml")
  press("/^tier<CR>grr")
  eventually("qf", "return vim.bo.filetype")
  press("/service.yaml<CR><CR>")
  await_place("service.yaml tier: {{ .Values.tier }}")
  open("platform/chart/templates/service.yaml")
  press(":cclose<CR>/Values.tier/e<CR><Cmd>lua vim.lsp.buf.definition()<CR>")
  await_place("values.yaml tier: web")
end)

step("an unsaved edit to a chart's helpers counts", function()
  open("platform/chart/templates/_helpers.tpl")
  press(":substitute/team/crew/<CR>")
  await_problems({ both_faults[1], both_faults[2], "service.yaml broken-reference" })
  press("u")
  await_problems(both_faults)
end)

step("a closed file is mended from the list of problems", function()
  press("<Cmd>lua vim.diagnostic.setqflist()<CR>/markets.yaml<CR><CR>")
  await_place("markets.yaml home: NO")
  eventually(1, "return #vim.lsp.get_clients({ name = 'yamlens', bufnr = 0 })")
  lua("vim.ui.select = function(items, _, pick) pick(items[1]) end")
  press("gra")
  await_place('markets.yaml home: "NO"')
  await_problems({ both_faults[1] })
end)

step(":YamlensFixWorkspace mends the rest", function()
  press(":YamlensFixWorkspace<CR>")
  await_problems({})
  press(":wall<CR>")
  eventually('  port: "8080"', "return vim.fn.readfile('platform/gateway.yaml')[6]")
end)

step("the action that fetches brings the findings of a schema", function()
  local listener, body = assert(vim.uv.new_tcp()), '{"properties": {"pin": {"type": "string"}}}'
  listener:bind("127.0.0.1", 0)
  listener:listen(8, function()
    local connection = assert(vim.uv.new_tcp())
    listener:accept(connection)
    connection:read_start(function()
      connection:read_stop()
      connection:write(("HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s"):format(#body, body))
    end)
  end)
  local address = ("http://127.0.0.1:%d"):format(listener:getsockname().port)
  -- No request may get further than this listener.
  lua("vim.env.HTTPS_PROXY = ...", address)
  local comment = ("# yamlens: schema=%s/app.json"):format(address)
  vim.fn.writefile({ comment, "pin: 4711" }, "apps/pin.yaml")
  open("apps/pin.yaml")
  -- Only now, since these files would make each folder a workspace with a server of its own.
  for _, folder in ipairs({ "apps", "platform" }) do
    vim.fn.writefile({ "published-schemas = false" }, folder .. "/yamlens.toml")
  end
  eventually("schema-not-fetched", "return (vim.diagnostic.get(0, { severity = 'HINT' })[1] or {}).code")
  press("gra")
  await_problems({ "pin.yaml type-mismatch" })
  lua("vim.notify = function(message) vim.g.notified = message end")
  press(":YamlensFetch<CR>")
  eventually("yamlens: Nothing to fetch.", "return vim.g.notified")
end)

vim.fn.jobstop(nvim)
