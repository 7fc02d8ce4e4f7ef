"""Powers. A fireball passes through these modules, in this order:

    actions/use.py   takes the GM's order, and calls the next three
    casting.py       works out the caster level and the DC
    costs.py         pays for it, with its own uses or with one of slots.py's
    aiming.py        asks planning.py for each target's steps, and rolls the damage once for all
    interpreter.py   plays the steps, and leaves each Reflex save owed
    checks.py        takes the answer to a save, and hands the damage to combat/damage.py

The answer comes with a later `roll`, or at once if the app rolls, by way of rules/fight/owed.py and system/rolls.py.
Each module logs what it does with `play.tell`. The others serve special kinds of power.
"""
