"""MapTool through its macro API, and the add-on that both MapTool routes use."""
