"""The grammar of written duties: sentences, their triggers, and what they ask for."""
