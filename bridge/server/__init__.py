"""The running daemon: its tables, its port and the files that it watches."""
