local client = require('packls.client')

---@type vim.lsp.Config
return {
  cmd = client.start,
  root_dir = client.root_dir,
  reuse_client = client.reuse,
  before_init = client.correct_capabilities,
}
