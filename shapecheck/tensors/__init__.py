"""Sizes, facts about sizes, strides and dtypes: pure algebra."""
