"""The starters on public test sets, `base` retrained from teach/base, and ten corrections to `digits`."""

from glyphann import Recognizer, evaluate, train
from glyphann.home.layout import Home
from glyphann.home.uploads import add_correction
from glyphann.network.libfann import ENGINE
from measuring import answers, arguments, glyphann, labelled, scratch_home, share

TESTS = {
    "base": ("hds", "sketches", "quickdraw", "clipart"),
    "digits": ("photodigits", "usps", "mnist"),
    "letters": ("latin",),
}
CORRECTIONS = 10


def show(data, model, title, tests):
    for name in tests:
        result = evaluate(data / f"{name}-test.zip", model)
        print(
            f"{title:28} {name + '-test':17} {result.error:6.2%} ({result.wrong} of {result.total})",
            flush=True,
        )


def correct_digits(data, home):
    """One after another, each a picture of usps-train that the model gets wrong at that moment."""
    pairs, corrected = labelled(data / "usps-train.zip"), []
    for turn in range(CORRECTIONS):
        given = answers(Recognizer("digits"), pairs)
        wrong = [pair for pair, answer in zip(pairs, given, strict=True) if answer.label != pair[0]]
        label, entry = wrong[turn * len(wrong) // CORRECTIONS]
        corrected.append((label, entry))
        add_correction(Home(home), "digits", label, entry.read())
        train(model="digits")
    given = answers(Recognizer("digits"), corrected)
    print(
        "corrections still answered as told",
        share(a.label == p[0] for a, p in zip(given, corrected, strict=True)),
    )


def main():
    data = arguments(__doc__).parse_args().data
    with scratch_home() as home:
        for model, tests in TESTS.items():
            show(data, model, f"starter {model}", tests)
        glyphann("train", data / "usps-train.zip", "--model", "usps")
        show(data, "usps", "trained on usps-train", ["usps"])
        print(f"Retraining teach/base took {glyphann('train').seconds:.1f} s.")
        show(data, "base", "retrained base", TESTS["base"])
        for trainer in ("incremental", "rprop", "quickprop") if ENGINE == "fann" else ():
            train(trainer=trainer)
            show(data, "base", f"base by {trainer}", ["hds"])
        correct_digits(data, home)
        show(data, "digits", f"digits after {CORRECTIONS} corrections", ["usps"])


if __name__ == "__main__":
    main()
