# Verdicts that a change of .compass/scope.yaml must not alter.
expect:
  - agent: {}
    policy: keep
  - agent: { label: run the linter }
    policy: omit
