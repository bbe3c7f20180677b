-- A server attaches only to a buffer that has a filetype, and Neovim gives these files none. Any other rule for them
-- wins. A template is not plain `yaml`, so that other servers do not take its placeholders for mistakes.
local fallback = { priority = -math.huge }
vim.filetype.add({
  pattern = {
    ["Kustomization"] = { "yaml", fallback },
    ["network%-config"] = { "yaml", fallback },
    ["user%-data"] = { "yaml", fallback },
    ["vendor%-data"] = { "yaml", fallback },
    [".*%.bu"] = { "yaml", fallback },
    [".*%.ya?ml%.gotmpl"] = { "yaml.template", fallback },
    [".*%.ya?ml%.j2"] = { "yaml.template", fallback },
    [".*%.ya?ml%.tftpl"] = { "yaml.template", fallback },
    [".*%.tofu"] = { "terraform", fallback },
  },
})

vim.api.nvim_create_user_command("YamlensMove", function(command)
  local paths = command.fargs
  if #paths > 2 then
    return vim.notify("Usage: :YamlensMove [old path] {new path}", vim.log.levels.ERROR)
  end
  require("yamlens.move")(#paths == 2 and paths[1] or vim.api.nvim_buf_get_name(0), paths[#paths])
end, { nargs = "+", complete = "file", desc = "Move a file or folder, and update the paths that name it" })

---Defines a command that needs the client of the current buffer.
---@param name string
---@param desc string
---@param run fun(client: vim.lsp.Client)
local function define(name, desc, run)
  vim.api.nvim_create_user_command(name, function()
    local client = vim.lsp.get_clients({ name = "yamlens", bufnr = 0 })[1]
    if not client then
      return vim.notify("yamlens does not serve this buffer. Open a YAML file of the workspace.", vim.log.levels.WARN)
    end
    run(client)
  end, { desc = desc })
end

define("YamlensFixWorkspace", "Apply the safe fixes of all files in the workspace", function(client)
  client:exec_cmd({ title = "Apply all safe fixes in the workspace", command = "yamlens.fixWorkspace" })
end)

define("YamlensFetch", "Fetch the charts and schemas that the workspace lacks", function(client)
  require("yamlens.fetch").for_buffer(client)
end)

define("YamlensShowRendered", "Show what this file becomes in a deployment", function(client)
  require("yamlens.rendered").show(client, vim.uri_from_bufnr(0))
end)

vim.api.nvim_create_autocmd("LspAttach", {
  group = vim.api.nvim_create_augroup("yamlens", {}),
  desc = "Show the code lens of yamlens",
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "yamlens" and vim.bo[event.buf].buftype == "" then
      require("yamlens.rendered").show_lens(event.buf)
    end
  end,
})
