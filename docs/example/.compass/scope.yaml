# Which agents receive AGENTS.md. The first rule that matches decides.
defaultPolicy: keep
rules:
  - match: { label: 'review *' }
    policy: keep
    reason: reviewers need the conventions

  - match: { origin: subagent }
    policy: omit
    reason: subagents get their context from a pack

  # Migrations need the project's conventions, whoever writes them.
  - match: { cwd: '*/db/migrations*' }
    policy: keep
