-- Starts a second Neovim, and uses it with real keys.

local nvim = vim.fn.jobstart({ vim.v.progpath, "--embed", "--headless", "-n", "-u", "../init.lua" }, { rpc = true })

---Runs Lua in the Neovim under test.
---@param code string
---@param ... any
---@return any
local function lua(code, ...)
  return vim.rpcrequest(nvim, "nvim_exec_lua", code, { ... })
end

---@param keys string
local function press(keys)
  vim.rpcrequest(nvim, "nvim_input", keys)
end

---@param expected any
---@param code string Lua that returns what the user sees.
---@param ... any
local function eventually(expected, code, ...)
  local arguments, seen = { ... }, nil
  local reached = vim.wait(60000, function()
    seen = lua(code, unpack(arguments))
    return vim.deep_equal(seen, expected)
  end, 20)
  local buffer = table.concat(lua("return vim.fn.getline(1, '$')"), "\n")
  assert(reached, ("expected %s, saw %s, in:\n%s"):format(vim.inspect(expected), vim.inspect(seen), buffer))
end

---@param name string
local function open(name)
  lua("vim.cmd.edit(...)", name)
  eventually(1, "return #vim.lsp.get_clients({ name = 'yamlens', bufnr = 0 })")
end

---Returns once all are saved. Each save waits for the server, and a call from here would be let in meanwhile.
local function save_all()
  lua("vim.cmd.wall()")
end

---@param expected string[] The file and rule of each of yamlens's errors and warnings, in order.
local function await_problems(expected)
  local problems = [[
    local lines = {}
    for _, it in ipairs(vim.diagnostic.get(nil, { severity = { min = 'WARN' } })) do
      if it.source == "yamlens" then
        table.insert(lines, vim.fs.basename(vim.api.nvim_buf_get_name(it.bufnr)) .. " " .. it.code)
      end
    end
    table.sort(lines)
    return lines
  ]]
  eventually(expected, problems)
end

---@param expected string The name of the file, and the text of the cursor's line.
local function await_place(expected)
  eventually(expected, "return vim.fn.expand('%:t') .. ' ' .. vim.trim(vim.fn.getline('.'))")
end

---Opens the completion menu, and takes one of yamlens's items from it.
---@param label string
---@return boolean has_opened_values The menu then shows the values of the field.
local function choose(label)
  press("<Cmd>lua vim.lsp.completion.get()<CR>")
  local select = [[
    for index, item in ipairs(vim.fn.complete_info({ "items" }).items) do
      local lsp = item.user_data.nvim.lsp
      if lsp.completion_item.label == ... and vim.lsp.get_client_by_id(lsp.client_id).name == "yamlens" then
        vim.api.nvim_select_popupmenu_item(index - 1, true, false, {})
        vim.g.opens_values = lsp.completion_item.command ~= nil
        return true
      end
    end
    return false
  ]]
  eventually(true, select, label)
  eventually(true, "return vim.fn.complete_info({ 'selected' }).selected >= 0")
  press("<C-y>")
  local opens_values = lua("return vim.g.opens_values")
  eventually({ opens_values and 1 or 0, -1 }, "return { vim.fn.pumvisible(), vim.fn.complete_info().selected }")
  return opens_values
end

---@param name string
---@param run fun()
local function step(name, run)
  run()
  io.write("ok  ", name, "\n")
end

-- vim.pack lets requests in while init.lua is still running.
eventually(1, "return vim.v.vim_did_enter")
-- Nobody is there to answer a prompt about long messages.
lua("vim.o.cmdheight = 12")
lua("vim.o.completeopt = 'menuone,noselect'")

return {
  lua = lua,
  press = press,
  eventually = eventually,
  open = open,
  save_all = save_all,
  await_problems = await_problems,
  await_place = await_place,
  choose = choose,
  step = step,
  stop = function()
    vim.fn.jobstop(nvim)
  end,
}
