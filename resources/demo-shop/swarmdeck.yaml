checks:
  - { name: imports, command: [git, check] }
launchers:
  script: { command: [git, agent] }
