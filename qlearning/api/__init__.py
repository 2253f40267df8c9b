"""The functions that people call from Python. The command line goes through them too."""
