"""The scripts that make the bundled models and tables. docs/method.md describes the models."""
