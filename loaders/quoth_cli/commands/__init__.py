"""One module for each command. It has a function `command`, or a Typer `app` of subcommands."""
