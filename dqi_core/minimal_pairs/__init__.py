"""Edits that change a question in one known way, made from its parse.

Each edit is a `question.Change`. Minimal pairs for training (`kinds`), the behavioural tests and
Compare's what-ifs each choose from the same edits.
"""
