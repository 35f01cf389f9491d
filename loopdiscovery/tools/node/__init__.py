"""The scripts of `package.json`, and the programs that run them."""
