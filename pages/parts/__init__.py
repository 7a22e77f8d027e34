"""Panels that pages share: a module a topic, a function a panel."""
