"""The command language that chat, command line and scenarios share."""
