"""What the GM can ask of a d20 fight, as data that the rules can build and play with no parser.

A sword's swing passes through these modules, in this order:

    attack.py              takes the GM's order, and makes each swing that combat/routines.py plans
    combat/swings.py       gathers the swing's numbers from numbers/, and rolls to hit and to confirm
    combat/damage.py       rolls the damage, and takes what numbers/defences.py lets through from the pools
    hits.py                plays the riders, and owes the damage if a player rolled the attack
    combat/free_swings.py  on a drop, grants the swing that Cleave earns, which the next `attack` makes

No module names Cleave: saves/library/features/feats.toml gives it a `free_swing` benefit.
A typed `hit` starts in strike.py instead, and joins this path at combat/damage.py.
"""
