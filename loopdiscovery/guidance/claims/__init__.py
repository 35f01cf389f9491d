"""What a guide's prose says about a path or a command: sentences, their triggers and their stance."""
