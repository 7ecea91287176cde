-- Edits the game that neovim_test.go writes, as a user would. An error ends Neovim with status 1.

local function findings(file)
  local found = {}
  for _, diagnostic in ipairs(vim.diagnostic.get()) do
    if vim.endswith(vim.api.nvim_buf_get_name(diagnostic.bufnr), file) then
      table.insert(found, diagnostic)
    end
  end
  return found
end

-- The limit only turns a hang into a message.
local function await(what, condition)
  if not vim.wait(60000, condition, 10) then
    error(('never saw %s\ndiagnostics: %s\nbuffer:\n%s'):format(
      what, vim.inspect(vim.diagnostic.get()), table.concat(vim.fn.getline(1, '$'), '\n')))
  end
end

local function await_rules(file, rules)
  await(('%s in %s'):format(vim.inspect(rules), file), function()
    local codes = vim.tbl_map(function(found) return found.code end, findings(file))
    table.sort(codes)
    return vim.deep_equal(rules, codes)
  end)
end

local function open(file)
  vim.cmd.edit(file)
  await('the server attach to ' .. file, function()
    return #vim.lsp.get_clients({ bufnr = 0, name = 'gdnetlint' }) == 1
  end)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'ntx', false)
end

local client, server = 'client/lobby.gd', 'server/lobby.gd'
-- The client never handles a lost connection, so this stays throughout.
local note = 'missing-disconnect-handler'

-- Opening one file shows the findings of others.
open(server)
await_rules(client, { note, 'rpc-set-mismatch' })
await_rules('client/arena.tscn', { 'empty-spawn-path' })

-- An unsaved edit of the server clears the client's finding.
vim.fn.search('^func announce')
press('kdG')
await_rules(client, { note })

-- A typed mistake is marked in the right place, even after characters of several bytes.
open(client)
press('Go<C-u>func id() -> void:<CR><C-u><Tab>print("é🎮", multiplayer.get_network_unique_id())<Esc>')
await_rules(client, { 'godot3-name', note })
local mistake = vim.iter(findings(client)):find(function(found) return found.code == 'godot3-name' end)
local marked = vim.api.nvim_buf_get_text(0, mistake.lnum, mistake.col, mistake.end_lnum, mistake.end_col, {})[1]
assert(marked == 'get_network_unique_id', 'the finding marks ' .. marked)

-- Its fix changes the text and clears the finding.
vim.api.nvim_win_set_cursor(0, { mistake.lnum + 1, mistake.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await('the fixed line', function()
  return vim.fn.getline('$') == '\tprint("é🎮", multiplayer.get_unique_id())'
end)
await_rules(client, { note })

-- Another program, such as Godot, changes a scene.
vim.fn.writefile({ 'spawn_path = NodePath("..")' }, 'client/arena.tscn', 'a')
await_rules('client/arena.tscn', {})

assert(#vim.lsp.get_clients() == 1, 'both projects must share one server')
print('all steps passed')
