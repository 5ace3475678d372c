"""A large parser that labels plain text for Sprig's small ones to learn from.

The project's checks run without this package's large requirements, so each file that imports
one of them lets mypy go on without it.
"""
