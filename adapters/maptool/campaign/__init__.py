"""A MapTool campaign in the rules' terms, whichever route it came by."""
