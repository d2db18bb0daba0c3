"""Replaces each attachment that can be read with its text, and refuses or counts the rest."""

import time
from collections import Counter
from functools import partial

from proxy.errors import Rejection
from proxy.guards._guard import Guard, GuardedRequest, GuardSetup, RequestContext
from proxy.guards.attachments.files import Unreadable, text_of
from proxy.guards.attachments.pdf import PdfReader
from proxy.guards.report import Metric
from proxy.settings import Settings

MEDIA = Metric("unscanned_media", "Images, audio and files that could not be scanned")


class AttachmentGuard(Guard):
    name = "attachments"

    def __init__(self, pdfs: PdfReader, context: RequestContext) -> None:
        super().__init__(context)
        self._pdfs = pdfs

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup:
        return GuardSetup(partial(cls, PdfReader(settings.limits)), {MEDIA: ()})

    def on_request(self, request: GuardedRequest) -> None:
        if not (attachments := request.attachments):
            return
        settings, outcomes = self.context.settings, Counter[str]()
        read_pdf = partial(self._pdfs.text, deadline=time.monotonic() + settings.limits.pdf_seconds)
        refuses = settings.pii.media == "refuse"
        texts, unread, room = {}, {}, settings.limits.text_chars
        # Nothing is changed before all is read, since a PDF has the step begun again in a thread.
        for attachment in attachments:
            try:
                texts[attachment] = text_of(attachment, settings.limits, read_pdf)
                room -= len(texts[attachment])
            except Unreadable as fault:
                unread[attachment] = fault
            if room < 0 or (unread and refuses and settings.mode == "enforce"):
                break
        outcomes.update("read" for attachment in texts if attachment.new)
        outcomes.update(fault.cause for attachment, fault in unread.items() if attachment.new)
        self.context.report.log["attachments"] = dict(outcomes)
        self.context.report.count(MEDIA, times=outcomes.total() - outcomes["read"])
        if unread and refuses:
            request.stop("media", _refusal(next(iter(unread.values()))))
        for attachment, text in texts.items():
            request.replace_attachment(attachment, f"File: {attachment.filename or 'attachment'}\n\n{text}")


def _refusal(fault: Unreadable) -> Rejection:
    message = f'{fault.reason} What cannot be masked is refused, unless pii.media = "count" lets it pass unread.'
    return Rejection(413 if fault.cause == "too_large" else 400, "media", message)
