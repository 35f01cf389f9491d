"""The product's words, as enums and frozen records. No I/O."""
