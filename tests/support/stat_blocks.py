"""Two invented creatures, in the classic layouts."""

ENGLISH = """Marsh Lurker
Large Magical Beast
Hit Dice: 3d10+12 (30 hp)
Initiative: +1
Speed: 30 ft. (6 squares)
Armor Class: 15 (–1 size, +1 Dex, +5 natural), touch 10, flat-footed 14
Base Attack/Grapple: +3/+11
Attack: Bite +6 melee (1d8+6)
Full Attack: Bite +6 melee (1d8+6)
Space/Reach: 10 ft./5 ft.
Special Attacks: —
Special Qualities: Damage reduction 5/silver, scent
Saves: Fort +6, Ref +4, Will +1
Abilities: Str 18, Dex 12, Con 16, Int 2, Wis 10, Cha 6
Feats: Alertness, Toughness
Challenge Rating: 3
"""

FRENCH = """Rôdeur des tourbières
Humanoïde monstrueux de taille M
Dés de vie : 2d8+4 (13 pv)
Initiative : +2
Vitesse de déplacement : 9 m (6 cases)
Classe d’armure : 14 (+2 Dex, +2 naturelle), contact 12, pris au dépourvu 12
Attaque de base/lutte : +2/+4
Attaque : lance (+4 corps à corps, 1d8+3/x3)
Attaque à outrance : lance (+4 corps à corps, 1d8+3/x3)
Particularités : vision nocturne
Jets de sauvegarde : Réf +5, Vig +2, Vol +3
Caractéristiques : For 14, Dex 14, Con 14, Int 8, Sag 10, Cha 8
Facteur de puissance : 1
"""
