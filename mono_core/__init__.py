"""Monotone Lab."""
