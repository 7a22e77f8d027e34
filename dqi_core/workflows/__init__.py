"""One module a task. The pages and the command line act through these."""
