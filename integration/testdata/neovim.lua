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

-- Hints say who runs each function. The client's `greet` has none, since nothing sends it.
local function await_hints(buffer, labels)
  await('the hints ' .. vim.inspect(labels), function()
    local shown = {}
    for _, hint in ipairs(vim.lsp.inlay_hint.get({ bufnr = buffer })) do
      local at = hint.inlay_hint.position
      local header = vim.api.nvim_buf_get_lines(buffer, at.line, at.line + 1, true)[1]
      assert(at.character == #header, 'a hint stands inside ' .. header)
      shown[header:match('^func ([%w_]+)')] = hint.inlay_hint.label
    end
    return shown._ready == labels._ready and shown.greet == labels.greet
  end)
end

local function await_hover(pattern, text)
  vim.fn.cursor(1, 1)
  vim.fn.search(pattern)
  vim.lsp.buf.hover()
  await('a hover with ' .. text, function()
    local window = vim.b.lsp_floating_preview
    if not (window and vim.api.nvim_win_is_valid(window)) then
      return false
    end
    local shown = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')
    assert(shown:find(text, 1, true), 'the hover reads ' .. shown)
    vim.api.nvim_win_close(window, true)
    return true
  end)
end

local client_buffer = vim.api.nvim_get_current_buf()
await_hints(client_buffer, { _ready = 'clients' })
await_hover([[^func \zs_ready]], 'Godot calls `_ready`')
await_hover([[^func \zsgreet]], 'Nothing in sight runs `greet`')

-- An unsaved send in the server gives the client's function a hint, in a buffer that has not changed.
vim.cmd.split(server)
vim.api.nvim_buf_set_lines(0, -1, -1, true, { 'var greeted := 0', 'func _process(_delta: float) -> void:', '\tgreeted += 1', '\tgreet.rpc()' })
await_hints(client_buffer, { _ready = 'clients', greet = 'clients' })
await_hover([[\t\zsgreeted]], '`greeted` is written by: server')

assert(#vim.lsp.get_clients() == 1, 'both projects must share one server')
print('all steps passed')
