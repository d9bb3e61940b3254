"""Rebuild the starter models `print` and `print-cyrillic` from openly licensed fonts and word lists.

    apt-get install $(python scripts/build_print.py --packages)
    pip install wordfreq==3.1.1
    python scripts/build_print.py [print] [print-cyrillic]

No scanned page goes into them. PT Serif is left out, since the benchmark needs a font that is new to them.
"""

import argparse
import math
import string
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glyphann.cli.terminal import progress_bar
from glyphann.files import write_whole
from glyphann.network.model import Model, Origin
from glyphann.pages.language import WORD, Vocabulary, count_grams, fold
from glyphann.pages.learning import Pupil, practise
from glyphann.pages.lessons import Lessons
from glyphann.pages.specimens import font_faces
from glyphann.pages.typeset import Compositor
from glyphann.progress import Progress, portion
from glyphann.training.fit import Schedule

# Debian's package, and its files. A number says how many times over a face is used: most old books are set
# in a modern, Scotch or old-style roman.
FONTS = {
    "fonts-adf-baskervald": "BaskervaldADFStd.otf*3 BaskervaldADFStd-Italic.otf BaskervaldADFStd-Bold.otf",
    "fonts-adf-romande": "RomandeADFStd-Regular.otf RomandeADFStd-Italic.otf",
    "fonts-cardo": "Cardo104s.ttf*2 Cardoi99.ttf",
    "fonts-century-catalogue": "Century-Catalogue.ttf*3",
    "fonts-cmu": "cmunrm.ttf*4 cmunti.ttf*2 cmunbx.ttf cmunrb.ttf cmunci.ttf cmuntt.ttf cmunorm.ttf",
    "fonts-crosextra-caladea": "Caladea-Regular.ttf",
    "fonts-dejavu-core": "DejaVuSerif.ttf DejaVuSerif-Bold.ttf DejaVuSans.ttf DejaVuSansMono.ttf",
    "fonts-ebgaramond": "EBGaramond12-Regular.otf*2 EBGaramond08-Regular.otf EBGaramond12-Italic.otf",
    "fonts-fanwood": "Fanwood.otf*2 Fanwood-Italic.otf",
    "fonts-freefont-otf": "FreeSerif.otf FreeSerifBold.otf FreeSerifItalic.otf FreeMono.otf",
    "fonts-gnutypewriter": "GNUTypewriter.ttf",
    "fonts-goudybookletter": "GoudyBookletter1911.otf*2",
    "fonts-junicode": "JunicodeTwoBeta-Regular.otf*3 JunicodeTwoBeta-Italic.otf JunicodeTwoBeta-Bold.otf",
    "fonts-liberation": "LiberationSerif-Regular.ttf*2 LiberationSerif-Italic.ttf LiberationSans-Regular.ttf "
    "LiberationSans-Bold.ttf LiberationMono-Regular.ttf",
    "fonts-lindenhill": "LindenHill.otf LindenHill-Italic.otf",
    "fonts-linuxlibertine": "LinLibertine_R.otf*2 LinLibertine_RI.otf LinLibertine_RB.otf",
    "fonts-lmodern": "lmroman7-regular.otf*2 lmroman12-regular.otf lmroman8-italic.otf",
    "fonts-oldstandard": "OldStandard-Regular.ttf*5 OldStandard-Italic.ttf*3 OldStandard-Bold.ttf*2",
    "fonts-open-sans": "OpenSans-Regular.ttf OpenSans-Italic.ttf",
    "fonts-sil-charis": "CharisSIL-Regular.ttf CharisSIL-Italic.ttf",
    "fonts-sil-gentiumplus": "GentiumPlus-Regular.ttf",
    "fonts-stix": "STIX-Regular.otf",
    "fonts-urw-base35": "C059-Roman.otf*4 C059-Italic.otf*2 C059-Bold.otf P052-Roman.otf*2 P052-Italic.otf "
    "URWBookman-Light.otf*2 URWBookman-LightItalic.otf NimbusRoman-Regular.otf NimbusRoman-BoldItalic.otf "
    "NimbusMonoPS-Regular.otf NimbusSans-Regular.otf NimbusSansNarrow-Regular.otf",
    "fonts-vollkorn": "Vollkorn-Regular.ttf",
}
SIGNS = {".": 30, ",": 30, "-": 10, "’": 8, "“": 6, "”": 6, ";": 7, "—": 5, "‘": 3}
SIGNS |= dict.fromkeys(":!?()", 3.5) | dict.fromkeys("[]*/&\"'«»", 1.2) | dict.fromkeys("%§°+=$€½¼¾", 0.6)
SIGNS |= dict.fromkeys(string.digits, 6)
LINES = 20_000
SCHEDULE = Schedule(steps=60_000, rate=0.004, decay=0.02)
BANK_LESSONS = 8_000
SEED = 1


@dataclass(frozen=True)
class Starter:
    letters: str  # small ones; each has its capital too
    others: dict[str, float]  # with how often each is set, where a common letter has about 50
    languages: dict[str, tuple[float, int]]  # the share of each, and how many of its words are listed


STARTERS = {
    "print": Starter(
        string.ascii_lowercase + "àáâäãåæçèéêëìíîïñòóôöõøœùúûüčšžłřěőąęńśż",
        SIGNS
        | {"fi": 5, "fl": 3, "ff": 3, "ffi": 2, "ffl": 1, "ß": 1.5, "£": 1.5}
        | dict.fromkeys("†¥¢⅛⅜⅝⅞⅓⅔@#", 0.4),
        {"en": (0.88, 60_000)}
        | dict.fromkeys(("fr", "de", "es", "it"), (0.025, 5_000))
        | dict.fromkeys(("pt", "nl", "sv", "pl", "cs"), (0.004, 1_000)),
    ),
    "print-cyrillic": Starter(
        "абвгґдеєёжзиіїйклмнопрстуфхцчшщъыьэюяѣѳ",
        SIGNS | {"«": 5, "»": 5, "„": 2, "“": 2, "”": 1, "‘": 0.3, "№": 1, "V": 1.5, "₴": 0.4},
        {"uk": (0.5, 35_000), "ru": (0.5, 35_000)},
    ),
}


def vocabulary(starter: Starter) -> Vocabulary:
    import wordfreq

    alphabet = set(starter.letters + "ß'")
    shares: Counter[str] = Counter()
    spelling: Counter[str] = Counter()
    for language, (share, count) in starter.languages.items():
        frequencies = wordfreq.get_frequency_dict(language)
        words = [word for word in frequencies if WORD.fullmatch(word) and alphabet.issuperset(fold(word))]
        for word in words[:count]:
            shares[fold(word)] += share * frequencies[word]
        # The 4-grams serve unlisted words, which are more like rare words than like "the".
        for word in words[:60_000]:
            spelling[fold(word)] += math.sqrt(share) * share**0.25 * (frequencies[word] * 1e6) ** 0.35 / 2
    grams = {gram: count for gram, count in count_grams(spelling).items() if count > 3 or len(gram) < 3}
    return Vocabulary.of(shares, grams)


def label_weights(starter: Starter, words: Vocabulary) -> dict[str, float]:
    most = max(words.grams.get(letter, 0) for letter in starter.letters)
    small = {letter: max(70 * (words.grams.get(letter, 0) / most) ** 0.6, 1) for letter in starter.letters}
    return (
        small
        | {letter.upper(): min(weight / 5 + 3 * (weight > 4), 9) for letter, weight in small.items()}
        | starter.others
    )


def compositors(starter: Starter, weights: dict[str, float]) -> list[Compositor]:
    installed = {
        path.name: path for root in ("fonts", "texmf") for path in Path("/usr/share", root).rglob("*.?tf")
    }
    found = []
    for package, files in FONTS.items():
        for name, _, times in (file.partition("*") for file in files.split()):
            if name not in installed:
                raise SystemExit(f"{name} is missing. Install {package}.")
            faces = font_faces(installed[name], list(weights))
            if starter.letters[0] in faces[0]:
                plain, old_style, small_capitals = (Compositor(face, weights) for face in faces)
                found += ([plain] * 10 + [old_style] * 5 + [small_capitals]) * int(times or 1)
    return found


def lessons_for(
    starter: Starter, words: Vocabulary, rng: np.random.Generator, progress: Progress
) -> tuple[Pupil, Lessons]:
    weights = label_weights(starter, words)
    pupil = Pupil.of(None, list(weights), rng)
    setters = compositors(starter, weights)
    return pupil, practise(setters, pupil.numbers, rng, lines=LINES, wear=1, progress=progress)


def build(starter: Starter, progress: Progress) -> Model:
    rng = np.random.default_rng(SEED)
    words = vocabulary(starter)
    pupil, lessons = lessons_for(starter, words, rng, portion(progress, 0, 0.4))
    weights = pupil.study(lessons, SCHEDULE, rng, portion(progress, 0.4, 1))
    note = "Trained on open fonts. Word lists from wordfreq, by Robyn Speer, CC BY-SA 4.0."
    return pupil.model(weights, words, lessons, Origin(note=note), BANK_LESSONS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=" or ".join(STARTERS))
    parser.add_argument("--packages", action="store_true", help="print the Debian packages of the fonts")
    arguments = parser.parse_args()
    if arguments.packages:
        print(*FONTS)
        return
    for name in arguments.names or STARTERS:
        with progress_bar() as progress:
            model = build(STARTERS[name], progress)
        write_whole(Path(__file__).parents[1] / "models" / "starter" / f"{name}.ann", model.data)


if __name__ == "__main__":
    main()
