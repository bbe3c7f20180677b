---@type vim.lsp.Config
return {
  cmd = { "yamlens", "server" },
  -- Neovim compares the whole filetype, so each compound one is listed.
  filetypes = {
    "yaml",
    "yaml.ansible",
    "yaml.cloudformation",
    "yaml.docker-compose",
    "yaml.ghaction",
    "yaml.github",
    "yaml.gitlab",
    "yaml.helm-values",
    "yaml.kubernetes",
    "yaml.openapi",
    "helm",
    "eruby",
    "eruby.yaml",
  },
  root_markers = { "yamlens.toml", ".git" },

  -- Declining to pull has diagnostics pushed. Neovim 0.11 would not pull again when another file changes them.
  ---@diagnostic disable-next-line: assign-type-mismatch
  capabilities = { textDocument = { diagnostic = vim.NIL } },

  -- This only decides whether to attach. `root_markers` still picks the root.
  root_dir = function(buffer, attach)
    local name = vim.api.nvim_buf_get_name(buffer)
    if name == "" then
      -- Neovim cannot lead diagnostics or edits back to a buffer until it has a name.
      vim.api.nvim_create_autocmd({ "BufFilePost", "BufWritePost" }, {
        buffer = buffer,
        desc = "Start yamlens once the buffer has a name",
        callback = function()
          if vim.api.nvim_buf_get_name(buffer) ~= "" then
            attach()
            return true
          end
        end,
      })
    elseif vim.bo[buffer].filetype ~= "eruby" or name:match("%.ya?ml%.erb$") then
      -- Every ERB template is `eruby`; only those that render YAML are served.
      attach()
    end
  end,
}
