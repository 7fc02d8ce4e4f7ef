"""The one command language, behind the keys, the prompt and `estocade run`. A line goes this way:

parser.py      finds its `Command` in registry.py, and with clauses.py makes a `Request`: who, and on whom
the command    reads the other words into an action of the rules: `use` in d20/powers.py, `attack` in d20/attacks.py
playing.py     hands that action to rules/fight/action.py, and gives back the new fight and its events
"""
