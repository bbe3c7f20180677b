-- Three everyday jobs, done with real keys in a second Neovim: writing manifests by completion, going from a value to
-- its template and back, and mending a closed file from the list of problems. `cargo xtask editors nvim` runs it in a
-- copy of editors/fixtures/project, and names the set-up as its argument.

local written = vim.fs.normalize(vim.fs.dirname(arg[0]) .. "/../../fixtures/written")
local setup = arg[1]
local remote = dofile(vim.fs.dirname(arg[0]) .. "/remote.lua")
local lua, press, eventually, step = remote.lua, remote.press, remote.eventually, remote.step
local open, choose, await_problems, await_place = remote.open, remote.choose, remote.await_problems, remote.await_place

local both_faults = { "gateway.yaml type-mismatch", "markets.yaml type-mismatch" }

step("the faults of closed files are listed", function()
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
      if stroke.choose and choose(stroke.choose) then
        press("<C-e>")
        eventually(0, "return vim.fn.pumvisible()")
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
  lua("vim.lsp.handlers['window/showMessage'] = function(_, it) vim.g.shown = it.message end")
  press(":YamlensFixWorkspace<CR>")
  await_problems({})
  eventually("use Undo", "return (vim.g.shown or ''):match('(use Undo) in .*gateway.yaml') or vim.g.shown")
  remote.save_all()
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

remote.stop()
