-- Moves a file or a folder, and updates the paths that name it. Neovim's own `vim.lsp.util.rename` asks no server.

local timeout_milliseconds = 60000

---@param old string
---@param new string
return function(old, new)
  old, new = vim.fs.normalize(vim.fs.abspath(old)), vim.fs.normalize(vim.fs.abspath(new))
  if vim.fn.isdirectory(new) == 1 then
    new = vim.fs.joinpath(new, vim.fs.basename(old))
  end
  local client = vim.lsp.get_clients({ name = "yamlens", bufnr = 0 })[1]
  if not client then
    return vim.notify("yamlens does not serve this buffer. Open a YAML file of the workspace.", vim.log.levels.WARN)
  elseif not vim.uv.fs_stat(old) then
    return vim.notify(old .. " does not exist. Save it first.", vim.log.levels.ERROR)
  elseif vim.uv.fs_stat(new) then
    return vim.notify(new .. " exists already.", vim.log.levels.ERROR)
  elseif vim.startswith(new, old .. "/") then
    return vim.notify("A folder cannot be moved into itself.", vim.log.levels.ERROR)
  end
  local files = { { oldUri = vim.uri_from_fname(old), newUri = vim.uri_from_fname(new) } }
  local answer, failure = client:request_sync("workspace/willRenameFiles", { files = files }, timeout_milliseconds, 0)
  if not answer or answer.err then
    local why = answer and answer.err.message or failure or "the server did not answer"
    return vim.notify("yamlens has moved nothing: " .. why, vim.log.levels.ERROR)
  end
  if answer.result then
    vim.lsp.util.apply_workspace_edit(answer.result, client.offset_encoding)
  end
  vim.lsp.util.rename(old, new)
  if answer.result then
    vim.notify("yamlens has updated the paths. Save them with :wall.")
  end
end
