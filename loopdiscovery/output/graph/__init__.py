"""The doc graph, with one module for each format."""
