"""The panels of Label and Collections."""
