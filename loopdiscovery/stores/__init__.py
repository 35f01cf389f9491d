"""The files that the product keeps. Only their own commands write them."""
