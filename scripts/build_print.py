"""Rebuild the starter models `print` and `print-cyrillic` from openly licensed fonts and word lists.

    apt-get install $(python scripts/build_print.py --packages)
    pip install wordfreq==3.1.1
    python scripts/build_print.py [print] [print-cyrillic]

No scanned page goes into them. PT Serif is left out, since the benchmark needs a font that is new to them.
"""

import argparse
import re
import string
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from glyphann.cli.terminal import progress_bar
from glyphann.files import write_whole
from glyphann.network.model import Model, Origin
from glyphann.pages.learning import Pupil, practise, still_hard
from glyphann.pages.lessons import Lessons
from glyphann.pages.specimens import font_faces
from glyphann.pages.typeset import Compositor
from glyphann.pages.vocabulary import WORD, Vocabulary, count_grams, fold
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
    "texlive-fonts-extra": "IMFeENrm28P.otf*2 IMFeENit28P.otf "
    "LibreBodoni-Regular.otf*2 LibreBodoni-Italic.otf "
    "LibreCaslonText-Regular.otf*3 LibreCaslonText-Italic.otf*2 LibreCaslonText-Bold.otf Cochineal-Roman.otf "
    "Cochineal-Italic.otf BaskervilleF-Regular.otf*2 BaskervilleF-Italic.otf LibreBaskerville-Regular.ttf "
    "LibreBaskerville-Italic.ttf PlayfairDisplay-Regular.otf PlayfairDisplay-Italic.otf Tempora-Regular.otf "
    "Tempora-Italic.otf Tempora-Bold.otf TheanoDidot-Regular.ttf*2 TheanoDidot-Bold.ttf "
    "TheanoModern-Regular.ttf*3 TheanoOldStyle-Regular.ttf*3 "
    "SourceSerifPro-Regular.otf SourceSerifPro-RegularIt.otf GaramondLibre-Regular.otf "
    "GaramondLibre-Italic.otf Merriweather-Regular.otf Spectral-Regular.ttf UMTypewriter-Regular.otf "
    "Bitter-Regular.ttf FiraSans-Regular.otf JosefinSans-Regular.ttf IBMPlexMono-Regular.otf",
}
SIGNS = {".": 30, ",": 30, "-": 10, "’": 8, "“": 6, "”": 6, ";": 7, "—": 5, "‘": 3}
SIGNS |= dict.fromkeys(":!?()", 3.5) | dict.fromkeys("[]*/&\"'«»", 1.2) | dict.fromkeys("%§°+=$€½¼¾", 0.6)
SIGNS |= dict.fromkeys(string.digits, 6) | dict.fromkeys("¹²³⁴⁵⁶⁷⁸⁹⁰", 0.5)
SHORT_WORD = {1: 1.5e-3, 2: 1e-4}  # by length: a rarer one is an initial, an abbreviation or a slip
ROMAN = [
    tens + units
    for tens in ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
][1:]
OLD_SPELLING = (
    ("(?<=[бвгджзклмнпрстфхцчшщ])$", "ъ"),
    ("(?<=...[нклтв])ого$", "аго"),
    ("и(?=[аеийоуыэюя])", "і"),
)
HIDDEN = 256  # 128 made twice the errors in type that they had not been taught
LINES = 6_000  # are set for the first round, twice as many for the second, and so on
ROUNDS = (Schedule(15_000, 0.005, 0.02), Schedule(30_000, 0.004, 0.02), Schedule(70_000, 0.003, 0.02))
BANK_LESSONS = 10_000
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
        | dict.fromkeys("†¥¢⅛⅜⅝⅞⅓⅔@#<>©¿„", 0.4),
        {"en": (0.88, 100_000)}
        | dict.fromkeys(("fr", "de", "es", "it"), (0.025, 5_000))
        | dict.fromkeys(("pt", "nl", "sv", "pl", "cs"), (0.004, 1_000)),
    ),
    "print-cyrillic": Starter(
        "абвгґдеєёжзиіїйклмнопрстуфхцчшщъыьэюяѣѳ",
        SIGNS
        | {
            "«": 5,
            "»": 5,
            "„": 2,
            "“": 2,
            "”": 1,
            "‘": 0.3,
            "№": 1,
            "V": 1.5,
            "ѣ": 10,
            "ъ": 15,
            "ё": 3,
            "₴": 0.4,
        },
        {"uk": (0.45, 60_000), "ru": (0.45, 60_000), "ru-1917": (0.1, 50_000)},
    ),
}


def vocabulary(starter: Starter) -> Vocabulary:
    alphabet = set(starter.letters + "ß'")
    shares: Counter[str] = Counter()
    spelling: Counter[str] = Counter()
    for language, (share, count) in starter.languages.items():
        common = [(word, frequency) for word, frequency in frequencies(language) if alphabet.issuperset(word)]
        for word, frequency in common[:count]:
            shares[word] += share * frequency
        # The 4-grams serve unlisted words, which are more like rare words than like "the".
        for word, frequency in common[:60_000]:
            spelling[word] += share**0.75 * (frequency * 1e6) ** 0.35 / 2
    # The lists come mostly from the web, where stray letters are far commoner than in books.
    for word in shares:
        if len(word) < 3 and shares[word] < SHORT_WORD[len(word)]:
            shares[word] /= 10
    for numeral in ROMAN if "x" in alphabet else ():
        shares[numeral] += 2e-5
    grams = {gram: count for gram, count in count_grams(spelling).items() if count > 3 or len(gram) < 3}
    return Vocabulary.of(shares, grams)


def frequencies(language: str) -> list[tuple[str, float]]:
    """The commonest words first."""
    import wordfreq

    found: Counter[str] = Counter()
    for token, frequency in islice(wordfreq.get_frequency_dict(language[:2]).items(), 200_000):
        for word in WORD.findall(fold(token)):
            found[spelled_before_1918(word) if language == "ru-1917" else word] += frequency
    return found.most_common()


def spelled_before_1918(word: str) -> str:
    """Russian as far as rules can restore it. Yat and fita need none, since they are listed as е and ф."""
    for pattern, old in OLD_SPELLING:
        word = re.sub(pattern, old, word)
    return word


def label_weights(starter: Starter, words: Vocabulary) -> dict[str, float]:
    counts = words.gram_counts()
    most = max(counts.get(letter, 0) for letter in starter.letters)
    small = {letter: max(70 * (counts.get(letter, 0) / most) ** 0.6, 1) for letter in starter.letters}
    return (
        small
        | {letter.upper(): min(weight / 5 + 3 * (weight > 4), 9) for letter, weight in small.items()}
        | starter.others
    )


def compositors(starter: Starter, weights: dict[str, float]) -> list[Compositor]:
    installed = {
        path.name: path
        for root in ("fonts", "texmf", "texlive")
        for path in Path("/usr/share", root).rglob("*.?tf")
    }
    found = []
    for package, files in FONTS.items():
        for name, _, times in (file.partition("*") for file in files.split()):
            if name not in installed:
                raise SystemExit(f"{name} is missing. Install {package}.")
            faces = font_faces(installed[name], list(weights))
            if all(letter in faces[0] for letter in starter.letters[:3]):
                plain, old_style, small_capitals = (Compositor(face, weights) for face in faces)
                found += ([plain] * 10 + [old_style] * 5 + [small_capitals]) * int(times or 1)
    return found


def build(starter: Starter, progress: Progress) -> Model:
    rng = np.random.default_rng(SEED)
    words = vocabulary(starter)
    weights = label_weights(starter, words)
    pupil, setters = Pupil.of(None, list(weights), rng, HIDDEN), compositors(starter, weights)
    kept: list[Lessons] = []
    for turn, schedule in enumerate(ROUNDS):
        start, middle, end = ((turn + share) / len(ROUNDS) for share in (0, 0.4, 1))
        setting = portion(progress, start, middle)
        lessons = practise(setters, pupil.numbers, rng, lines=LINES * (turn + 1), wear=1, progress=setting)
        if turn:
            lessons = still_hard(lessons, pupil.weights, rng)
            kept.append(lessons)
        learned = pupil.study(
            Lessons.joined(kept or [lessons]), schedule, rng, portion(progress, middle, end)
        )
        pupil = replace(pupil, weights=learned)
    note = "Trained on open fonts. Word lists from wordfreq, by Robyn Speer, CC BY-SA 4.0."
    return pupil.model(pupil.weights, words, lessons, Origin(note=note), BANK_LESSONS)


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
