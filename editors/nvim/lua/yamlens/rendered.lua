-- Shows what a file becomes in a deployment. A preview is a buffer that the server is attached to, and sends the text of.
local M = {}

---The previews by their URI, which is also their name.
---@type table<string, integer>
local buffers = {}

---@param client vim.lsp.Client
---@param uri string
local function open(client, uri)
  local buffer = buffers[uri]
  if not (buffer and vim.api.nvim_buf_is_valid(buffer)) then
    -- A scratch buffer has no swap file, so a rendered Secret never reaches the disk.
    buffer = vim.api.nvim_create_buf(false, true)
    buffers[uri] = buffer
    vim.api.nvim_buf_set_name(buffer, uri)
    vim.bo[buffer].undolevels = -1
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, { "# Rendering…" })
    vim.bo[buffer].bufhidden = "wipe"
    vim.bo[buffer].modifiable = false
    vim.bo[buffer].filetype = "yaml"
  end
  if vim.fn.bufwinid(buffer) == -1 then
    vim.api.nvim_open_win(buffer, false, { split = "right" })
  end
  vim.lsp.buf_attach_client(buffer, client.id)
end

---Opens a preview of a file. If it has several deployments, the user picks one.
---@param client vim.lsp.Client
---@param uri string
function M.show(client, uri)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request("yamlens/deployments", { textDocument = { uri = uri } }, function(failure, choices)
    if failure then
      return vim.notify("yamlens: " .. failure.message, vim.log.levels.ERROR)
    elseif #choices == 0 then
      return vim.notify("No kustomization, chart, release or Terraform module reads this file.")
    elseif #choices == 1 then
      return open(client, choices[1].uri)
    end
    vim.ui.select(choices, {
      prompt = "Pick the deployment to render this file in",
      format_item = function(choice)
        return vim.trim(choice.label .. " " .. choice.detail)
      end,
    }, function(choice)
      if choice then
        open(client, choice.uri)
      end
    end)
  end)
end

---Takes in the text that the server has sent for a preview.
---@param rendered { uri: string, text: string }
function M.update(rendered)
  local buffer = buffers[rendered.uri]
  if buffer and vim.api.nvim_buf_is_loaded(buffer) then
    vim.bo[buffer].modifiable = true
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(rendered.text, "\n", { trimempty = true }))
    vim.bo[buffer].modifiable = false
  end
end

---Has Neovim show the server's code lens in a buffer. The setting `codeLens` takes it away.
---@param buffer integer
function M.show_lens(buffer)
  if vim.fn.has("nvim-0.12") == 1 then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  local function refresh()
    ---@diagnostic disable-next-line: deprecated
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
  vim.api.nvim_create_autocmd({ "BufEnter", "BufWritePost", "InsertLeave" }, {
    group = vim.api.nvim_create_augroup("yamlens.lens." .. buffer, {}),
    buffer = buffer,
    desc = "Refresh the code lens of yamlens",
    callback = refresh,
  })
  refresh()
end

return M
