"""The command line. Each subcommand imports what it needs only once it runs."""
