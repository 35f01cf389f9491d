"""GitHub Actions, and the Forgejo and Gitea dialects of it."""
