-- Renames a ConfigMap across an overlay and moves files, and has Kustomize show that nothing else has changed.
-- `cargo xtask editors nvim` runs it in a copy of editors/fixtures/overlay.

---@return string
local function build()
  local result = vim.system({ assert(vim.env.YAMLENS_KUSTOMIZE), "build", "prod" }, { text = true }):wait()
  assert(result.code == 0, result.stderr)
  return result.stdout
end

---@param what string
---@param condition fun(): boolean
local function await(what, condition)
  assert(vim.wait(60000, condition, 20), "waited in vain for " .. what)
end

---@param name string
local function open(name)
  vim.cmd.edit(name)
  await("the server", function()
    local client = vim.lsp.get_clients({ name = "yamlens", bufnr = 0 })[1]
    return client ~= nil and client.initialized == true
  end)
end

---@param name string
---@param expected string
local function step(name, expected)
  vim.cmd("silent wall")
  local built = build()
  assert(built == expected, ("after this step: %s\nexpected:\n%s\nbuilt:\n%s"):format(name, expected, built))
  io.write("ok  ", name, "\n")
end

vim.fn.mkdir(".git")
local renamed, count = build():gsub("prod%-settings%-", "prod-options-")
assert(count == 3, "the ConfigMap and both of its references are in the output")

open("base/deployment.yaml")
vim.fn.search("name: settings", "e")
local offered
---@diagnostic disable-next-line: duplicate-set-field
vim.ui.input = function(options, confirm)
  offered = options.default
  confirm("options")
end
vim.cmd.normal("grn")
await("the rename", function()
  return vim.bo.modified
end)
assert(offered == "settings", offered)
step("a ConfigMap is renamed, and Kustomize's output differs only in that name", renamed)

vim.cmd("YamlensMove base/shop.yaml")
assert(vim.uv.fs_stat("base/shop.yaml") and not vim.uv.fs_stat("base/deployment.yaml"))
step(":YamlensMove moves a file, and the output stays the same", renamed)

open("prod/kustomization.yaml")
vim.cmd("YamlensMove base shared/shop")
assert(vim.uv.fs_stat("shared/shop/shop.yaml") and not vim.uv.fs_stat("base"))
step("and a folder", renamed)
