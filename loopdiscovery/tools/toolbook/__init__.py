"""What well-known programs do, as data. As of December 2026; check a row in that program's manual."""
