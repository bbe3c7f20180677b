-- A server attaches only to a buffer that has a filetype, and Neovim gives these files none. Any other rule for them
-- wins. A template is not plain `yaml`, so that other servers do not take its placeholders for mistakes.
local fallback = { priority = -math.huge }
vim.filetype.add({
  pattern = {
    ["Kustomization"] = { "yaml", fallback },
    [".*%.ya?ml%.gotmpl"] = { "yaml.template", fallback },
    [".*%.ya?ml%.j2"] = { "yaml.template", fallback },
    [".*%.ya?ml%.tftpl"] = { "yaml.template", fallback },
    [".*%.tofu"] = { "terraform", fallback },
  },
})

vim.api.nvim_create_user_command("YamlensFixWorkspace", function()
  local client = vim.lsp.get_clients({ name = "yamlens", bufnr = 0 })[1]
  if not client then
    return vim.notify("yamlens does not serve this buffer. Open a YAML file of the workspace.", vim.log.levels.WARN)
  end
  client:exec_cmd({ title = "Apply all safe fixes in the workspace", command = "yamlens.fixWorkspace" })
end, { desc = "Apply the safe fixes of all files in the workspace" })
