"""A participant's arm and pseudonym, which follow from the study's seed and their place in the queue."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

from hybridmarket.data.words import listing, name_key
from hybridmarket.errors import Refusal
from hybridmarket.studies.design.schemas import Design

_COLOURS = """Amber Azure Bronze Cedar Cobalt Copper Coral Crimson Ebony Emerald Golden Granite Hazel Indigo Ivory
Jade Lemon Lilac Maple Marble Mint Misty Mossy Ochre Olive Onyx Opal Pearl Plum Russet Saffron Sandy Scarlet Silver
Slate Teal Topaz Velvet Violet Willow""".split()  # noqa: SIM905
_ANIMALS = """Badger Beaver Bison Condor Crane Dolphin Eagle Egret Falcon Finch Fox Gazelle Gecko Hare Hedgehog Heron
Ibex Jaguar Kestrel Koala Lark Lemur Llama Lynx Marmot Marten Moose Narwhal Ocelot Orca Osprey Otter Owl Panda Pelican
Penguin Puffin Raven Robin Salmon Seal Swift Tapir Tiger Toucan Turtle Wren""".split()  # noqa: SIM905
# A study in another language shows no English: stars, and animals by their Latin names.
_STARS = """Adhara Albireo Alcor Algol Alhena Alioth Altair Ankaa Antares Atria Avior Canopus Capella Castor
Deneb Diphda Electra Elnath Enif Hadar Hamal Izar Kochab Maia Markab Menkar Merak Mira Mizar Naos Nashira Nunki
Polaris Pollux Rigel Sabik Sadr Sirius Spica Vega""".split()  # noqa: SIM905
_GENERA = """Alauda Alcedo Alces Apis Apus Aquila Ardea Bubo Cervus Ciconia Columba Corvus Cygnus Dama Delphinus Egretta
Equus Falco Felis Fringilla Gavia Grus Hirundo Larus Lemur Leo Lepus Lupus Lutra Marmota Martes Meles Merops Milvus
Oryx Otus Parus Pavo Phoca Picus Salmo Sciurus Sitta Sterna Tigris Ursus Vulpes""".split()  # noqa: SIM905


def arms_for(design: Design, sizes: Mapping[int, int], given: Sequence[int | None]) -> list[int]:
    """Newcomers' arms, where `sizes` counts the people so far. Those who were given none go to a smallest one.

    Without given arms, these are permuted blocks: each holds every arm with people once.
    """
    counts = Counter(sizes) + Counter(arm for arm in given if arm is not None)

    def draw() -> int:
        arms = design.arms_with_people
        random.Random(f"arms {design.seed} {min(counts[arm] for arm in arms)}").shuffle(arms)
        arm = min(arms, key=counts.__getitem__)
        counts[arm] += 1
        return arm

    return [draw() if arm is None else arm for arm in given]


def arm_given(design: Design, name: str | None, whose: str) -> int | None:
    """The arm that a roster names, whatever its case and spaces."""
    arms = {design.arms[arm].name: arm for arm in design.arms_with_people}
    if name is None or name in arms:
        return arms.get(name or "")
    for known, arm in arms.items():
        if name_key(known) == name_key(name):
            return arm
    raise Refusal(
        "unknown_arm",
        f"The roster puts {whose} in the arm {listing([name])}, but this study's arms with people are "
        f"{listing(arms)}; correct it, or leave it empty to have one drawn.",
    )


def pseudonym_for(design: Design, number: int) -> str:
    """The lists' lengths share no factor, so stepping through both gives every pair before any comes again."""
    first, second = (_COLOURS, _ANIMALS) if design.language in (None, "en") else (_STARS, _GENERA)
    pairs = len(first) * len(second)
    step = number + (design.seed or 0)
    name = f"{first[step * 17 % len(first)]} {second[step * 19 % len(second)]}"
    return name if number < pairs else f"{name} {number // pairs + 1}"
