-- What a user does in Neovim, in the project that neovim_test.cpp writes.

local exit_code

local function await(what, condition)
  assert(vim.wait(60000, condition, 5), "still waiting for " .. what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

local function await_faults(buffer, expected)
  await("the faults '" .. expected .. "'", function()
    local found = vim.tbl_map(function(item)
      return item.lnum + 1 .. ":" .. item.code
    end, vim.diagnostic.get(buffer))
    return table.concat(found, " ") == expected
  end)
end

local function line(number)
  return vim.fn.getline(number)
end

-- Asks at the first match of the pattern.
local function ask(client, method, pattern, more)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local response = assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))[client]
  return assert(response.result, vim.inspect(response))
end

local function work()
  vim.o.hidden = true
  local client = vim.lsp.start_client({
    name = "shaderkiln",
    cmd = { "shaderkiln", "lsp" },
    root_dir = vim.fn.getcwd(),
    flags = { debounce_text_changes = 0 },
    on_exit = function(code)
      exit_code = code
    end,
  })
  local function edit(name)
    vim.cmd("edit " .. name)
    vim.lsp.buf_attach_client(0, client)
    return vim.api.nvim_get_current_buf()
  end

  local fragment = edit("lit.frag")
  await_faults(fragment, "6:undeclared")
  local fault = vim.diagnostic.get(fragment)[1]
  assert(line(6):sub(fault.col + 1, fault.end_col) == "lerp(light(), 1.0, 0.5)", vim.inspect(fault))

  local whole_line = { start = { line = 5, character = 0 }, ["end"] = { line = 5, character = 99 } }
  local fix = ask(client, "codeAction", "lerp", { range = whole_line, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
  await_faults(fragment, "")

  assert(ask(client, "hover", "light()").contents.value:find("```glsl\nfloat light()", 1, true))
  assert(ask(client, "signatureHelp", "0\\.5").activeParameter == 2)
  assert(#ask(client, "references", "light()", { context = { includeDeclaration = true } }) == 2)
  assert(#ask(client, "documentSymbol", "main") == 3)

  vim.fn.append(5, "    Light sun; sun. ")
  local labels = vim.tbl_map(function(item)
    return item.label
  end, ask(client, "completion", "sun\\.\\zs ").items)
  assert(vim.deep_equal(labels, { "place", "power" }), vim.inspect(labels))
  vim.cmd("6delete")

  vim.lsp.util.jump_to_location(ask(client, "definition", "light()")[1], "utf-16")
  assert(vim.fn.expand("%:t") == "light.glsl" and vim.fn.line(".") == 2)
  edit("include/light.glsl")
  vim.cmd("2substitute/light/dark/")
  await_faults(fragment, "6:undeclared")
  vim.cmd("2substitute/dark/light/")
  await_faults(fragment, "")

  edit("lit.vert")
  vim.cmd("%substitute/location = 0/location = 1/")
  await_faults(fragment, "3:stage-mismatch")
  vim.cmd("%substitute/location = 1/location = 0/")
  await_faults(fragment, "")

  edit("lit.frag")
  vim.lsp.util.apply_workspace_edit(ask(client, "rename", "light()", { newName = "lamp" }), "utf-16")
  vim.cmd("silent wall")

  local uri = vim.uri_from_bufnr(fragment)
  vim.lsp.buf.execute_command({ command = "shaderkiln.selectVariant", arguments = { { uri = uri, variant = "FOG" } } })
  await_faults(fragment, "8:undeclared")

  vim.lsp.stop_client(client)
  await("the server's exit", function()
    return exit_code ~= nil
  end)
  assert(exit_code == 0, exit_code)
end

local passed, complaint = xpcall(work, debug.traceback)
io.stdout:write(passed and "all steps passed\n" or complaint)
vim.cmd(passed and "quitall!" or "cquit!")
