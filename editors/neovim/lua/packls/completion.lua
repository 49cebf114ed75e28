-- Makes Neovim's own completion menu apply an item as the server meant it. Completion plugins need none of this.
local M = {}

local group = vim.api.nvim_create_augroup('packls.completion', {})
local asked_at = 0 -- the cursor's column at the last request

vim.api.nvim_create_autocmd('LspRequest', {
  group = group,
  callback = function(event)
    if event.data.request.method == 'textDocument/completion' and event.data.request.type == 'pending' then
      asked_at = vim.api.nvim_win_get_cursor(0)[2]
    end
  end,
})

-- Neovim replaces only what precedes the cursor, which would leave a closing quote doubled.
-- This is defined before any buffer attaches, so that it runs before a snippet is expanded.
vim.api.nvim_create_autocmd('CompleteDone', {
  group = group,
  callback = function()
    local accepted = vim.v.event.reason == 'accept' and vim.tbl_get(vim.v.completed_item, 'user_data', 'nvim', 'lsp')
    local client = accepted and vim.lsp.get_client_by_id(accepted.client_id)
    if not accepted or not client or client.name ~= 'packls' or client.offset_encoding ~= 'utf-8' then
      return
    end
    local rest = accepted.completion_item.textEdit.range['end'].character - asked_at
    local row, column = unpack(vim.api.nvim_win_get_cursor(0))
    if rest > 0 and column + rest <= #vim.api.nvim_get_current_line() then
      vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + rest, {})
    end
  end,
})

--- Neovim 0.11 expands snippets only where it is asked to.
---@param client vim.lsp.Client
---@param buffer integer
function M.expand_snippets(client, buffer)
  -- The first call sets the options, so the user's own goes first.
  vim.schedule(function()
    if vim.fn.has('nvim-0.12') == 0 and vim.api.nvim_buf_is_valid(buffer) and not client:is_stopped() then
      vim.lsp.completion.enable(true, client.id, buffer)
    end
  end)
end

return M
