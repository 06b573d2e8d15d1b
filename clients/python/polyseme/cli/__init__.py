"""The `polyseme` command line.

Each public function in the file of a subject, such as `senses.py`, is the command of that name.
Cyclopts derives the command's arguments, options, help and shell completion from the function, by
the rules in `commands.py`.
"""
