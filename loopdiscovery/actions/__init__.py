"""What a user does about a loop: draft its patch, hold it in CI, and judge whether it worked."""
