import subprocess
import sys

from presidio_analyzer import AnalyzerEngine, PatternRecognizer, RecognizerRegistry
from presidio_analyzer.nlp_engine import NoOpNlpEngine

from recognizers_tr.presidio import add_recognizers


def test_one_call_adds_them_beside_a_users_own_recognizer():
    own = PatternRecognizer("PROJECT", deny_list=["Radar"], supported_language="tr")
    analyzer = AnalyzerEngine(
        registry=RecognizerRegistry([own], supported_languages=["tr"]),
        nlp_engine=NoOpNlpEngine([{"lang_code": "tr", "model_name": "none"}]),
        supported_languages=["tr"],
    )
    text = "İİ Radar için Ayşe Yılmaz, TC 10000000146, 0532 123 45 67, 0212 555 12 34"

    add_recognizers(analyzer, allow=["02125551234"])

    assert {(result.entity_type, text[result.start : result.end]) for result in analyzer.analyze(text, "tr")} == {
        ("PROJECT", "Radar"),
        ("PERSON", "Ayşe Yılmaz"),
        ("TR_NATIONAL_ID", "10000000146"),
        ("PHONE_NUMBER", "0532 123 45 67"),
    }
    assert [result.entity_type for result in analyzer.analyze(text, "tr", entities=["PERSON"])] == ["PERSON"]


def test_the_package_alone_loads_no_model_library_and_opens_no_socket():
    script = (
        "import random, sys\n"
        "sys.addaudithook(lambda event, _: sys.exit(event) if event.startswith('socket.') else None)\n"
        "from recognizers_tr import find, synthetic\n"
        "assert len(find('; '.join(synthetic.record(random.Random(1)).values()))) > 7\n"
        "assert not {'spacy', 'presidio_analyzer'} & set(sys.modules)\n"
    )

    subprocess.run([sys.executable, "-c", script], check=True)
