"""Names such as "Guest Otter" and "Guest Otter 42". No chosen name has a space, so none can be the same."""

import re
import secrets
from collections.abc import Iterator

# One word a name, so that no pair can say anything. None is in common use as an insult.
ANIMALS = """
    Alpaca Badger Beagle Beetle Bison Bobcat Canary Caribou Cheetah Cicada Collie Condor Corgi Crane Cricket Curlew
    Dolphin Dove Eagle Egret Eider Elk Emu Ermine Falcon Finch Firefly Fox Gazelle Gecko Giraffe Gopher Grouse Hamster
    Hare Hawk Heron Husky Ibex Ibis Iguana Impala Jaguar Kestrel Koala Lapwing Lark Leopard Linnet Lion Llama Lobster
    Lynx Macaw Magpie Mallard Marlin Marmot Marten Meerkat Merlin Moose Narwhal Newt Ocelot Octopus Oriole Oryx Osprey
    Otter Owl Panda Parrot Pelican Penguin Petrel Plover Pony Puffin Puma Quail Quokka Rabbit Raven Robin Salmon Seal
    Sparrow Stork Swan Swift Tapir Tern Tiger Toucan Turtle Wallaby Wolf Wombat Wren
""".split()  # noqa: SIM905
PATTERN = r"Guest (?:{})(?: \d+)?".format("|".join(ANIMALS))
# With those of the first releases, such as Guest2753737.
GIVEN = re.compile(rf"{PATTERN}|Guest\d+")

# Lewd, hateful or alarming to some.
UNWELCOME = re.compile("14|18|69|88|420|666|911")
# The last brings the longest name to the 20 characters that anybody may have.
DIGITS = (0, 2, 3, 4, 5, 6)
TRIES = 4


def candidates() -> Iterator[str]:
    """A few of each length, shortest first, so names grow only as the short ones run out."""
    for digits in DIGITS:
        for _ in range(TRIES):
            yield f"Guest {secrets.choice(ANIMALS)}{f' {number(digits)}' if digits else ''}"


def number(digits: int) -> str:
    while UNWELCOME.search(drawn := str(secrets.SystemRandom().randrange(10 ** (digits - 1), 10**digits))):
        pass
    return drawn
