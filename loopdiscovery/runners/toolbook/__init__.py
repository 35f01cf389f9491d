"""What well-known programs do, as data. From each program's own manual, December 2026."""
