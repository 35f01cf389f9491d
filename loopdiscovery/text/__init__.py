"""Plain text: making it safe to show, redacting it and comparing it."""
