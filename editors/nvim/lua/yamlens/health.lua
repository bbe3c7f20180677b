local health = vim.health

---@param cmd string[]|function|nil
local function check_program(cmd)
  if type(cmd) ~= "table" then
    return health.info("`cmd` is not a list, so the program was not checked")
  end
  local path = vim.fn.exepath(cmd[1])
  if path == "" then
    return health.error(("`%s` was not found"):format(cmd[1]), {
      "Run `cargo install --locked --path crates/yamlens` in a checkout of yamlens.",
      'Or give its path: vim.lsp.config("yamlens", { cmd = { "/path/to/yamlens", "server" } })',
    })
  end
  local done = vim.system({ path, "--version" }, { text = true }):wait(10000)
  if done.code == 0 then
    health.ok(("%s at %s"):format(vim.trim(done.stdout), path))
  else
    health.error(("`%s --version` failed: %s"):format(path, done.stderr), "Install yamlens again.")
  end
end

---@param client vim.lsp.Client
---@param buffer integer
local function describe_buffer(client, buffer)
  local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":~:.")
  local params = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  ---@diagnostic disable-next-line: param-type-mismatch
  local response = client:request_sync("yamlens/status", params, 10000, buffer)
  local status = response and response.result
  if type(status) ~= "table" then
    return health.warn(name .. ": the server did not answer", "See " .. vim.lsp.log.get_filename())
  end
  local config = type(status.configFile) == "string" and status.configFile or "no yamlens.toml"
  if status.excluded then
    return health.info(("%s: not checked; %s"):format(name, config))
  end
  health.ok(("%s: %s (%s); %s"):format(name, status.summary, status.reason, config))
end

local function check()
  health.start("Set-up")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("yamlens needs Neovim 0.11 or later")
  end
  check_program(vim.lsp.config.yamlens.cmd)
  -- `is_enabled` is missing from the first 0.11 releases.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("yamlens") then
    health.warn("yamlens is not enabled", 'Add `vim.lsp.enable("yamlens")` to init.lua.')
  end

  health.start("Buffers")
  local clients = vim.lsp.get_clients({ name = "yamlens" })
  if #clients == 0 then
    health.info("The server is not running. It starts when you open a YAML file.")
  end
  for _, client in ipairs(clients) do
    for buffer in vim.spairs(client.attached_buffers) do
      describe_buffer(client, buffer)
    end
  end
end

return { check = check }
