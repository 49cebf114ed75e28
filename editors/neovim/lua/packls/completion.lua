-- Makes Neovim's own completion menu apply an item as the server meant it. Completion plugins need none of this.
local M = {}

local asked_at = 0 -- the cursor's column at the last request

--- Neovim replaces only what precedes the cursor, which would leave a closing quote doubled.
---@param client vim.lsp.Client
local function remove_rest_of_token(client)
  local accepted = vim.tbl_get(vim.v.completed_item, 'user_data', 'nvim', 'lsp')
  if vim.v.event.reason ~= 'accept' or not accepted or accepted.client_id ~= client.id then
    return
  end
  local rest = accepted.completion_item.textEdit.range['end'].character - asked_at
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  if rest > 0 and client.offset_encoding == 'utf-8' and column + rest <= #vim.api.nvim_get_current_line() then
    vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + rest, {})
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  local group = vim.api.nvim_create_augroup('packls.completion.' .. buffer, {})
  vim.api.nvim_create_autocmd('LspRequest', {
    group = group,
    buffer = buffer,
    callback = function(event)
      if event.data.request.method == 'textDocument/completion' and event.data.request.type == 'pending' then
        asked_at = vim.api.nvim_win_get_cursor(0)[2]
      end
    end,
  })
  vim.api.nvim_create_autocmd('CompleteDone', {
    group = group,
    buffer = buffer,
    callback = function()
      remove_rest_of_token(client)
    end,
  })
  if vim.fn.has('nvim-0.12') == 0 then
    -- Else snippets do not expand. The first call sets the options, so the user's own goes first.
    vim.schedule(function()
      if vim.api.nvim_buf_is_valid(buffer) and not client:is_stopped() then
        vim.lsp.completion.enable(true, client.id, buffer)
      end
    end)
  end
end

return M
