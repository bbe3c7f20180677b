-- Runs `yamlens fetch`. The server stays offline, and notices the copies by itself.
local M = {}

---@param client vim.lsp.Client Its program does the fetching.
---@param folder string
function M.run(client, folder)
  local cmd = client.config.cmd
  local program = type(cmd) == "table" and cmd[1] or "yamlens"
  local function report(done)
    if done.code == 0 then
      return vim.notify("yamlens: " .. vim.trim(done.stdout))
    end
    local failures = done.stderr:gsub("%f[^\n%z]Fetched [^\n]*\n", "")
    vim.notify("yamlens could not fetch everything:\n" .. vim.trim(failures), vim.log.levels.ERROR)
  end
  vim.notify("yamlens: fetching charts and schemas")
  local options = { text = true, cwd = client.config.cmd_cwd, env = client.config.cmd_env }
  vim.system({ program, "fetch", "--missing", "--", folder }, options, vim.schedule_wrap(report))
end

---Fetches for the workspace of the current buffer.
---@param client vim.lsp.Client
function M.for_buffer(client)
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request("yamlens/missingCharts", params, function(_, result)
    M.run(client, result and result.folder or client.root_dir or vim.fn.getcwd())
  end)
end

return M
