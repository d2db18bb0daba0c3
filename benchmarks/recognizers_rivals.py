"""The tools that `recognizers.py` compares with, each as a function from text to spans."""

import importlib.util
import sys
from collections.abc import Callable
from importlib.metadata import version

Tool = Callable[[str], list[tuple[int, int]]]


def presidio() -> Tool:
    """Its two Turkish recognizers and the four general ones that apply, with no language model."""
    import tldextract
    from presidio_analyzer import AnalyzerEngine, RecognizerRegistry
    from presidio_analyzer import predefined_recognizers as built_in
    from presidio_analyzer.nlp_engine import NoOpNlpEngine

    # The e-mail recognizer would fetch the public suffix list; the bundled copy does as well.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    recognizers = [
        built_in.TrNationalIdRecognizer(supported_language="tr"),
        built_in.TrLicensePlateRecognizer(supported_language="tr"),
        built_in.IbanRecognizer(supported_language="tr"),
        built_in.CreditCardRecognizer(supported_language="tr"),
        built_in.EmailRecognizer(supported_language="tr"),
        built_in.PhoneRecognizer(supported_language="tr", supported_regions=("TR",)),
    ]
    analyzer = AnalyzerEngine(
        registry=RecognizerRegistry(recognizers, supported_languages=["tr"]),
        nlp_engine=NoOpNlpEngine([{"lang_code": "tr", "model_name": "none"}]),
        supported_languages=["tr"],
    )
    return lambda text: [(result.start, result.end) for result in analyzer.analyze(text, "tr")]


def kvkk() -> Tool:
    from kvkk import detect

    return lambda text: [(match.start, match.end) for match in detect(text)]


def rivals() -> dict[str, Tool]:
    tools = {f"presidio-analyzer {version('presidio-analyzer')}": presidio()}
    if importlib.util.find_spec("kvkk"):
        tools[f"kvkk {version('kvkk')}"] = kvkk()
    else:
        print("kvkk is not installed, so it is left out.", file=sys.stderr)
    return tools
