"""What Git-hook managers run. Whether their hooks are installed is for `gates` to say."""
