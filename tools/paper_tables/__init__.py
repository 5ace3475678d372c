"""The parts of `tools/paper-tables`."""
