"""Every guard, in the order in which a request meets them."""

from proxy.guards._guard import Guard
from proxy.guards.abuse.guard import AbuseGuard
from proxy.guards.attachments.guard import AttachmentGuard
from proxy.guards.injection.guard import InjectionGuard
from proxy.guards.links.guard import LinkGuard
from proxy.guards.pii.guard import PiiGuard
from proxy.guards.prompt_leak.guard import PromptLeakGuard
from proxy.guards.recall.guard import RecallGuard
from proxy.guards.sending.guard import SendingGuard

GUARDS: list[type[Guard]] = [
    AbuseGuard,
    AttachmentGuard,
    InjectionGuard,
    RecallGuard,
    PiiGuard,
    SendingGuard,
    LinkGuard,
    PromptLeakGuard,
]
