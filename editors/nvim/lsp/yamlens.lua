-- Neovim compares the whole filetype, so each compound one is listed.
local yaml = {
  "yaml",
  "yaml.ansible",
  "yaml.cloudformation",
  "yaml.docker-compose",
  "yaml.ghaction",
  "yaml.github",
  "yaml.gitlab",
  "yaml.helm-values",
  "yaml.jinja",
  "yaml.kubernetes",
  "yaml.openapi",
  "yaml.template",
  "eruby.yaml",
  "helm",
}

-- Only some files of these filetypes are served, going by their names.
local mixed = {
  "eruby",
  "gotmpl",
  "jinja",
  "mustache",
  "opentofu",
  "smarty",
  "template",
  "terraform",
  "terraform-template",
  "text",
  "tf",
}

local template_endings = { "erb", "gotmpl", "j2", "tftpl", "tmpl" }

---Whether a file is a template of YAML, a chart's helpers or notes, or Terraform code.
---@param path string
---@return boolean
local function has_served_name(path)
  local name = vim.fs.basename(path)
  local is_notes = name == "NOTES.txt" and path:find("/templates/", 1, true) ~= nil
  local is_of_chart = (is_notes or name:match("^_.*%.tpl$") ~= nil) and vim.fs.root(path, "Chart.yaml") ~= nil
  local is_terraform = name:match("%.tf$") ~= nil or name:match("%.tofu$") ~= nil
  return is_of_chart or is_terraform or vim.list_contains(template_endings, name:match("%.ya?ml%.(%w+)$"))
end

---@type vim.lsp.Config
return {
  cmd = { "yamlens", "server" },
  filetypes = vim.list_extend(vim.list_slice(yaml), mixed),
  root_markers = { "yamlens.toml", ".git" },

  -- Declining to pull has diagnostics pushed. Neovim 0.11 would not pull again when another file changes them.
  capabilities = {
    ---@diagnostic disable-next-line: assign-type-mismatch
    textDocument = { diagnostic = vim.NIL },
    experimental = { commands = { "yamlens.fetch", "yamlens.showRendered", "editor.action.triggerSuggest" } },
  },

  commands = {
    -- It follows the completion of a field that takes one of a few values.
    ["editor.action.triggerSuggest"] = function()
      vim.schedule(vim.lsp.completion.get)
    end,
    ["yamlens.fetch"] = function(command, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      require("yamlens.fetch").run(client, tostring(command.arguments[1]))
    end,
    ["yamlens.showRendered"] = function(command, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      require("yamlens.rendered").show(client, tostring(command.arguments[1]))
    end,
  },

  handlers = {
    ["yamlens/rendered"] = function(_, rendered)
      require("yamlens.rendered").update(rendered)
    end,
  },

  -- This only decides whether to attach. `root_markers` still picks the root.
  root_dir = function(buffer, attach)
    local name = vim.api.nvim_buf_get_name(buffer)
    local function attach_if_served(path)
      if not vim.list_contains(mixed, vim.bo[buffer].filetype) or has_served_name(path) then
        attach()
      end
    end
    if name == "" then
      -- Neovim cannot lead diagnostics or edits back to a buffer until it has a name.
      vim.api.nvim_create_autocmd({ "BufFilePost", "BufWritePost" }, {
        buffer = buffer,
        desc = "Start yamlens once the buffer has a name",
        callback = function()
          local given = vim.api.nvim_buf_get_name(buffer)
          if given ~= "" then
            attach_if_served(given)
            return true
          end
        end,
      })
    else
      attach_if_served(name)
    end
  end,
}
