import pytest
from langchain_core.prompts import PromptTemplate
from llama_index.core.prompts import chat_prompts, default_prompts

from tests.proxy.guards.pii.kit import IBAN, assistant, turn_of, user
from tests.proxy.offline import ask, placeholders
from tests.proxy.wire import A, B

DOCUMENT, QUESTION = (
    f"Bilet: müşterinin TC kimlik numarası {B}.\nSoru: TC {B} iade alır mı?",
    f"TC {A} için borç var mı?",
)
RETRIEVAL = PromptTemplate.from_template(
    "Use the following pieces of context.\n\n{c}\n\nQuestion: {q}\nHelpful Answer:"
)


def shown(turn):
    """Which of the two identity numbers the customer sees."""
    heard = turn.hear(" , ".join(placeholders(turn.sent))).text
    return {value for value in (A, B) if value in heard}


@pytest.mark.parametrize(
    "message",
    [
        default_prompts.DEFAULT_TEXT_QA_PROMPT_TMPL.format(context_str=DOCUMENT, query_str=QUESTION),
        default_prompts.DEFAULT_REFINE_PROMPT_TMPL.format(
            context_msg=DOCUMENT, query_str=QUESTION, existing_answer="x"
        ),
        chat_prompts.CHAT_REFINE_PROMPT_TMPL_MSGS[0].content.format(
            context_msg=DOCUMENT, query_str=QUESTION, existing_answer=f"TC {B}"
        ),
        RETRIEVAL.format(c=DOCUMENT, q=QUESTION),
        f"You are an assistant. Use the retrieved context.\nQuestion: {QUESTION} \nContext: {DOCUMENT} \nAnswer:",
        f"Given these documents, answer the question.\nDocuments:\n{DOCUMENT}\n\nQuestion: {QUESTION}\nAnswer:",
        f"## Bağlam\n{DOCUMENT}\n\n## Soru\n{QUESTION}",
        f"{QUESTION}\n\n### Context\n{DOCUMENT}",
        f"<tool_response>\n{DOCUMENT}\n</tool_response>\n{QUESTION}",
        f"<bilgi>{DOCUMENT * 40}</bilgi><soru>{QUESTION}</soru>",
        f"{DOCUMENT}\n\nKullanıcının sorusu: {QUESTION}",
        f"<p>{QUESTION}</p><context>{DOCUMENT}",
    ],
    ids=range(12),
)
def test_only_the_question_of_a_template_is_typed(message):
    assert shown(ask(message)) == {A}


@pytest.mark.parametrize(
    "message",
    [
        f"Observation: {DOCUMENT}",
        f"Here is a summary of the conversation to date:\n\n{DOCUMENT}",
        f"Aşağıdaki bilgileri kullanarak yanıtla. TC {B}. İade olur mu?",
        f"TC {B}\n---\nİade koşulları\n---\nİade olur mu?",
        f'{{"tc": "{B}"}} iade olur mu?',
        f"[1] TC {B}\n\nİade olur mu?",
        f"Human: TC {B}\nAI: Peki.",
        f"Müşteri: Murat Özdemir, TC {B}\n\nİade olur mu?",
        f"Soru: TC {B} iade alır mı?\nCevap: Alır.\n\nSoru: ya ben?",
    ],
    ids=range(9),
)
def test_doubt_means_pasted(message):
    assert shown(ask(message)) == set()


@pytest.mark.parametrize(
    "message",
    [
        f"Ad Soyad: Ayşe Yılmaz\nTC: {A}\nKonu: iade",
        f"Bir sorum var: TC {A} ile giremiyorum",
        f"Aşağıdaki bilgilere gönder\nAlıcı: Ali Korkmaz <ali@ornek.com>\nTC {A}",
        f"Merhaba,\n\n- TC {A}\n- sipariş 12\n\nTeşekkürler",
    ],
)
def test_what_customers_write_is_typed(message):
    assert shown(ask(message)) == {A}


@pytest.mark.parametrize(
    "letter", ["Ben Ayşe Yılmaz, müşterinizim. {}", "{}\nSaygılarımla,\nAyşe Yılmaz", "{}Ayşe Yılmaz"]
)
def test_a_long_complaint_is_believed_about_its_writer(letter):
    turn = ask(letter.format(f"Kayıtta TC {B} var. " + "Kargom üç haftadır gelmedi. " * 40))
    assert turn.hear(placeholders(turn.sent, "PERSON")[0]).text == "Ayşe Yılmaz"
    assert shown(turn) == set()


def test_the_application_can_say_what_was_typed():
    assert shown(turn_of(user(f"TC {B}. {QUESTION}"), own={"typed": [QUESTION]})) == {A}
    assert shown(turn_of(user(QUESTION), own={"typed": []})) == set()
    assert shown(turn_of(user(f"Observation: {QUESTION}"), own={"typed": [f"Observation: {QUESTION}"]})) == {A}


def test_a_value_that_is_typed_later_changes_no_earlier_turn():
    first = [user(f"Hesap {IBAN}. Kimin?")]
    before = turn_of(*first, own={"typed": ["Kimin?"]})
    after = turn_of(*first, assistant("Bilmem."), user(IBAN), own={"typed": ["Kimin?", IBAN]})
    assert after.sent["messages"][:2] == before.sent["messages"]


async def test_any_caller_may_send_it(door, upstream):
    await door.hear("chat", QUESTION, trseceval={"typed": [QUESTION]})
    assert "trseceval" not in upstream.last
