-- "Show Rendered", by its code lens and by its command. `cargo xtask editors nvim` runs it in a copy of
-- editors/fixtures/overlay.

local remote = dofile(vim.fs.dirname(arg[0]) .. "/remote.lua")
local lua, press, eventually, step = remote.lua, remote.press, remote.eventually, remote.step

---@param text string
local function await_preview(text)
  local preview = [[
    local lines = vim.api.nvim_buf_get_lines(vim.fn.winbufnr(2) == -1 and 0 or vim.fn.winbufnr(2), 0, -1, true)
    local shown = table.concat(lines, "\n")
    return vim.fn.winnr("$") == 2 and shown:find(..., 1, true) and ... or shown
  ]]
  eventually(text, preview, text)
end

vim.fn.mkdir(".git")

step("a file that is deployed has a code lens", function()
  remote.open("base/deployment.yaml")
  local lenses = [[
    local lenses = vim.lsp.codelens.get(vim.fn.has("nvim-0.12") == 1 and { bufnr = 0 } or vim.fn.bufnr())
    return vim.tbl_map(function(it) return (it.lens or it).command.title end, lenses)
  ]]
  eventually({ "Show Rendered" }, lenses)
end)

step("it offers each deployment, and opens the one that is picked", function()
  lua([[
    vim.ui.select = function(items, options, pick)
      vim.g.offered = vim.tbl_map(options.format_item, items)
      pick(items[1])
    end
  ]])
  press("gg<Cmd>lua vim.lsp.codelens.run()<CR>")
  eventually({ "kustomization prod", "kustomization staging" }, "return vim.g.offered")
  await_preview("name: prod-shop")
  eventually({ "yaml", false }, "local it = vim.bo[vim.fn.winbufnr(2)]; return { it.filetype, it.modifiable }")
end)

step("the preview follows typing", function()
  press("/shop:1.0<CR>A.7<Esc>")
  await_preview("image: shop:1.0.7")
end)

step("a line leads back to its source", function()
  press("<C-w>l/volumes<CR><Cmd>lua vim.lsp.buf.definition()<CR>")
  remote.await_place("volume.yaml volumes:")
end)

step("the command shows why a build fails, until it is mended", function()
  press(":only<CR>")
  remote.open("staging/kustomization.yaml")
  press(":YamlensShowRendered<CR>")
  await_preview("namespace: staging")
  press("GAment<Esc>")
  await_preview("the build fails:\n#   staging/kustomization.yaml:3: ")
  press("u")
  await_preview("namespace: staging")
end)

step("a file that nothing deploys says so", function()
  vim.fn.writefile({ "a: 1" }, "notes.yaml")
  remote.open("notes.yaml")
  lua("vim.notify = function(message) vim.g.notified = message end")
  press(":YamlensShowRendered<CR>")
  eventually("No kustomization, chart, release or Terraform module reads this file.", "return vim.g.notified")
end)

remote.stop()
