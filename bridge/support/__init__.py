"""What every part of the daemon needs: files, errors, sentences, the terminal and the log."""
