checks:
  - { name: imports, command: [git, check] }
