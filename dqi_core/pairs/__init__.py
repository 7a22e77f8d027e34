"""Reading and writing users' tables: pairs, lists of questions, predictions and labels.

Every file goes the same way. `files` tells its format and gives a `grid` of text, `header` finds
where the table starts, `layouts` rewrites other programs' exports as plain tables, and `columns`
finds the questions and the label. `reading` runs those steps.
"""
