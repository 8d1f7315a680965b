"""MapTool, by either of two routes that share one picture of the campaign."""
