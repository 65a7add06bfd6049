"""Responses, their distinct rows, and simulation."""
