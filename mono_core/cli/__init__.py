"""The monolab command, one module per subcommand."""
