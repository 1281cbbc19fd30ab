"""Calls that are answered from an earlier call on a like state."""
