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

  -- Every ERB template is `eruby`; only those that render YAML are served. `root_markers` still picks the root.
  root_dir = function(buffer, attach)
    if vim.bo[buffer].filetype ~= "eruby" or vim.api.nvim_buf_get_name(buffer):match("%.ya?ml%.erb$") then
      attach()
    end
  end,

  -- Neovim does not watch files for servers on Linux, so the server is told when its configuration is saved.
  on_init = function(client)
    vim.api.nvim_create_autocmd("BufWritePost", {
      pattern = "yamlens.toml",
      desc = "Tell yamlens that its configuration changed",
      callback = function(event)
        if client:is_stopped() then
          return true
        end
        local change = { uri = vim.uri_from_bufnr(event.buf), type = vim.lsp.protocol.FileChangeType.Changed }
        client:notify("workspace/didChangeWatchedFiles", { changes = { change } })
      end,
    })
  end,
}
