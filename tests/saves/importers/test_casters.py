"""A block's spells go onto its sheet, with their slots and their DCs."""

import pytest

from rules.d20.numbers.armour import armour_class
from tests.saves.importers.test_habits import read
from tests.support.processes import estocade
from tests.support.table import Table

MAGE = """Pim Reed: Male gnome evoker 7; CR 7; Small humanoid; HD 7d4+7; hp 26; Init +1; Spd 20 ft.;
AC 16, touch 12, flat-footed 15; Atk +3 melee (1d3-1, dagger); SA chill; AL N; SV Fort +3, Ref +3, Will +6;
Str 8, Dex 12, Con 12, Int 18, Wis 12, Cha 10.
Skills and Feats: Spellcraft +14; Empower Spell, Spell Focus (evocation), Spell Fcous (illusion), Moon Lore.
Chill (Su): His touch is cold.
"""
PREPARED = """Wizard Spells Prepared (5/6/5/4/3; {}): 1st—magic missile (2), grease;
3rd—fireball; 4th—empowered scorching ray.
"""


def test_a_list_after_a_paragraph_is_prepared_in_its_slots():
    table = read(MAGE + PREPARED.format("save DC 14 + spell level")).table
    assert table["prepared"] == (
        "empowered Scorching ray dc 18",
        "Fireball dc 17",
        "Magic missile x2 dc 15",
        "Grease dc 15",
    )
    assert (table["slots"], table["class"], table["specialty"]) == ((5, 6, 5, 4, 3), "wizard 7", "evocation")


def test_feats_are_kept_and_a_slip_is_a_note():
    table = read(MAGE).table
    assert table["feats"] == ("Empower Spell", "Spell Focus (evocation)", "Moon Lore")
    assert "Spellcraft +14, Spell Fcous (illusion)" in table["notes"]


@pytest.mark.parametrize(
    ("dcs", "footnote"),
    [
        ("save DC 14 + spell level, 16 + spell level for evocation spells", ""),
        ("save DC 14 + spell level, or 16 + spell level for evocations", ""),
        ("save DC 14 + spell level; evocation DC 16 + spell level", ""),
        ("save DC 14 + spell level", "*Evocation spell; save DC 16 + spell level."),
    ],
)
def test_a_school_has_its_own_dc(dcs, footnote):
    assert {"Fireball dc 19", "Grease dc 15"} <= set(read(MAGE + PREPARED.format(dcs) + footnote).table["prepared"])


def test_known_spells_share_the_slots_printed_beside_their_levels():
    known = "Sorcerer Spells Known (CL 8th): 3rd (4/day)—fireball (DC 16); 1st (7/day)—shield; 0 (at will)—daze\n"
    table = read(MAGE + known, "evoker", "sorcerer").table
    assert table["known"] == ("Fireball dc 16", "Shield", "Daze at will")
    assert (table["slots"], table["caster_level"]) == ((0, 7, 0, 4), 8)


def test_the_spells_of_a_class_that_we_lack_count_their_own_uses():
    table = read(MAGE + PREPARED.format("save DC 14 + spell level").replace("Wizard", "Witch"), "evoker", "witch").table
    assert (table["class"], table["powers"][0]) == ("witch 7", "Magic missile 2/day level 7 dc 15")


ALREADY_CAST = "Wizard Spells Prepared (5/6/5): 1st—mage armor*, grease; 2nd—resist energy*.\n*Already cast.\n"


def test_a_spell_that_needs_a_choice_is_left_to_the_gm():
    pim = read(MAGE + ALREADY_CAST)
    assert pim.table["active"] == ("Mage armor",)
    assert [each.facts["spell"] for each in pim.warnings if each.key == "statblock.not-active"] == ["Resist energy"]


def test_a_spell_already_cast_is_up_and_counted_once(tmp_path):
    page = tmp_path / "pim.txt"
    page.write_text(MAGE + ALREADY_CAST)
    estocade("bestiary", "import", str(page))
    table = Table('system = "hit-points"\n[[creature]]\nfrom = "Pim Reed"')
    table.run("next")
    (pim,) = table.fight.creatures
    assert [effect.name for effect in pim.effects] == ["Mage armor"]
    assert (pim.sheet.ac, armour_class(pim, table.fight.options).total) == (12, 16)
