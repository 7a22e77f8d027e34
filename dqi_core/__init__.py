"""The engine of the DQI workbench."""
