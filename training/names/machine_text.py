"""What programs put around people's words: markup, transcripts, logs and the lines of a bank statement."""

import random

from training.names.templates import Templates

_TAGS = (
    "p b i a li td th div span strong em h2 br row col cell item entry value text message turn user doc document "
    "context result source note line record field content"
).split()
_ATTRIBUTES = "type role class id index style href lang key kind".split()
_SPEAKERS = "Human AI User Assistant Agent Bot System Observation Thought Konu Not Kayıt Re Fwd INFO".split()
_WHO = "[$F|$F|$F|$F|$F|$F|$F|$F|$R|$C|$B|$B|$B $L|$P|$P|$I|$M]"
_KINDS = (
    "[FAST|EFT|Havale|HAVALE|Gelen EFT|Giden EFT|Gelen FAST|Giden FAST|Gelen Havale|Virman|POS|Ödeme|İade|Transfer]"
)
_REASONS = (
    "[kira|Kira|aidat|borç|Ocak Kirası|Mart Aidatı|harçlık|taksit|kapora|maaş|Borç Ödemesi|depozito|hediye|ödemesi|"
    "şikayeti|başvurusu|randevusu|hk.|hakkında|dosyası|$W]"
)
_SUMS = "[$#,00|-$#,50|+1.200,00|$# TL|$#,90 TL|2.450,00]"
_KEYS = "aciklama description detail details memo note title subject konu text value label summary karsi_taraf".split()


def wrapped(line: str, templates: Templates, rng: random.Random) -> str:
    """Whatever stands around a message, it says nothing of the words inside."""
    tag, time = rng.choice(_TAGS), f"{rng.randrange(24):02}:{rng.randrange(60):02}"
    value = rng.choice((rng.choice(_SPEAKERS + _TAGS), templates.filled("[$W|$W|$#]"))).lower()
    forms = {
        f"<{tag}>{line}</{tag}>": 4,
        f"<{rng.choice(_TAGS)}><{tag}>{line}</{tag}>": 2,
        f'<{tag} {rng.choice(_ATTRIBUTES)}="{value}">{line}</{tag}>': 6,
        f"<{tag}>\n{line}\n</{tag}>": 2,
        f"{rng.choice(_SPEAKERS)}: {line}": 3,
        f"{rng.choice(_SPEAKERS)} #{rng.randrange(999)} {line}": 1,
        f"[{time}] {line}": 1,
        f"> {line}": 1,
        f'{{"{rng.choice(_KEYS)}": "{line}"}}': 2,
    }
    return rng.choices(list(forms), list(forms.values()))[0]


def entry(templates: Templates, rng: random.Random) -> str:
    """A person or a firm between the other fields of a line."""
    date = f"{rng.randint(1, 28):02}{rng.choice('../-')}{rng.randint(1, 12):02}"
    date += rng.choice(("", f"{date[2]}2026", f"{date[2]}2025"))
    shares = ((date, 0.4), (_KINDS, 0.35), (_WHO, 1), (_REASONS, 0.4), (_SUMS, 0.4))
    fields = [templates.filled(field) for field, share in shares if rng.random() < share]
    line = rng.choice((" ", " ", " ", " ", " ", " - ", "/", ";", ", ", ": ", " | ")).join(fields)
    luck = rng.random()
    if luck < 0.3:
        return f'{{"{rng.choice(_KEYS)}": "{line}"}}'
    return wrapped(line, templates, rng) if luck < 0.6 else line
