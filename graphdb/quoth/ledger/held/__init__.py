"""Changes that are held back: by a load until it is checked, by a dry run, or by a draft."""
