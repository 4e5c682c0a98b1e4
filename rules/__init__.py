"""The built-in rule packs, in groups. Installed as `porter.rules`."""
