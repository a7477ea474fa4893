"""Finds the ciphers, implementations and targets, and selects among them."""
