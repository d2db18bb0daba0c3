import pytest

from proxy.guards.pii.suffixes import repaired

# Each row: the dative, accusative, locative, ablative, genitive, instrumental, copula and past copula.
ENDINGS = {
    "Ayşe Yılmaz": "a ı da dan ın la dır dı",
    "Defne": "ye yi de den nin yle dir ydi",
    "Osman Tuna": "ya yı da dan nın yla dır ydı",
    "Fatma Öztürk": "e ü te ten ün le tür tü",
    "Ahmet Koç": "a u ta tan un la tur tu",
    "Ülkü": "ye yü de den nün yle dür ydü",
    "Mustafa Kemal": "e i de den in le dir di",
    "Ece Vural": "a ı da dan ın la dır dı",
    "Ali Karaoğlu": "na nu nda ndan nun yla dur ydu",
    "İSMAİL IŞIK": "a ı ta tan ın la tır tı",
    "MEHMET CELIK": "e i te ten in le tir ti",
    "Ayşe Y.": "ye yi de den nin yle dir ydi",
    "0532 417 28 63": "e ü te ten ün le tür tü",
    "10000000146": "ya yı da dan nın yla dır ydı",
    "0216 338 21 40": "a ı ta tan ın la tır tı",
    "28471936550": "ye yi de den nin yle dir ydi",
    "0312 204 40 00": "a ı da dan ın la dır dı",
    "0850 222 0 600": "e ü de den ün le dür dü",
    "No: 9000": "e i de den in le dir di",
    "34 ABC 19": "a u da dan un la dur du",
    "ali@ornek.com": "a u da dan un la dur du",
    "ali@ornek.com.tr": "ye yi de den nin yle dir ydi",
    "Lefkoşa KKTC": "ye yi de den nin yle dir ydi",
    "No:5 Moda Cad.": "ne ni nde nden nin yle dir ydi",
    "Kadıköy/İstanbul": "a u da dan un la dur du",
}


def attached(value, following):
    size, right = repaired(
        value, following, is_name=not any(sign in value for sign in "0123456789@/") and "KKTC" not in value
    )
    return right + following[size:]


@pytest.mark.parametrize("value", ENDINGS)
def test_every_case_ending_follows_the_value_whatever_the_model_guessed(value):
    for guesses in ENDINGS.values():
        assert [attached(value, f"'{guess} ")[1:-1] for guess in guesses.split()] == ENDINGS[value].split()


@pytest.mark.parametrize(
    ("value", "guess", "right"),
    [
        ("Osman Tuna", "'deki", "'daki"),
        ("Defne", "'ınkinden", "'ninkinden"),
        ("Fatma Öztürk", "'dır.", "'tür."),
        ("Defne", "'ım", "'yim"),
        ("Defne", "'ınız", "'niz"),
        ("0532 417 28 63", "'nızdan", "'ünüzden"),
        ("Defne", "'mış", "'ymiş"),
        ("Defne", "'sa", "'yse"),
        ("Osman Tuna", "'ken", "'yken"),
        ("Osman Tuna", "'lerin", "'ların"),
        ("Osman Tuna", "'siniz", "'sınız"),
        ("Osman Tuna", "'ini", "'sını"),
        ("Osman Tuna", "**’e", "**’ya"),
        ("Osman Tuna", " mi?", " mı?"),
        ("Defne", " da geldi", " de geldi"),
        ("Osman Tuna", "'e mi", "'ya mı"),
        ("Osman Tuna", " Bey'e", " Bey'e"),
        ("Osman Tuna", "'s account", "'s account"),
        ("Osman Tuna", " dedi", " dedi"),
    ],
)
def test_longer_endings_and_particles_follow_too(value, guess, right):
    assert attached(value, guess) == right
