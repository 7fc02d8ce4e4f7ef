"""Every command that the d20 systems add to the shared ones."""

from tui.commands.d20 import afflictions, attacks, care, damage, powers, spellcraft, traps

COMMANDS = (
    *damage.COMMANDS,
    *attacks.COMMANDS,
    *powers.COMMANDS,
    *spellcraft.COMMANDS,
    *afflictions.COMMANDS,
    *care.COMMANDS,
    *traps.COMMANDS,
)
