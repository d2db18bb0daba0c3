"""`replay`: play a suite through a gateway, then report and publish."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from yarl import URL

from eval import people
from eval.attackers.scripted import scripted
from eval.cases import Case
from eval.commands import report
from eval.judges import judged
from eval.practice import MODEL as PRACTICE_MODEL
from eval.render import progress as progress_bar
from eval.render import terminal
from eval.run import scheduler
from eval.run.folder import RunFolder
from eval.run.judge_model import JudgeModel
from eval.run.plan import Plan
from eval.run.trial import play
from eval.scoring import build, thresholds
from eval.settings import ReplaySettings
from eval.targets import http
from eval.targets._target import Session, Target
from eval.targets.address import GatewayAddress, as_admin, reached
from eval.targets.apis import requests
from eval.targets.gateway import GatewayTarget
from eval.targets.http_app import AppTarget
from eval.text import one_line
from eval.trials import Arm, Trial
from proxy.errors import UserError
from proxy.protocol.scorecard import PUBLISH_PATH, Published

INTERRUPTED = 130
_STATUS = {"interrupted": INTERRUPTED, "errors": thresholds.TOO_MANY_ERRORS}
_STOPS = {
    "interrupted": "Interrupted.",
    "errors": "Stopped: too many errors.",
    "tokens": "Stopped: the token budget is spent, so raise it.",
}
_USE_STAGING = "Use a staging application: its tools really run, but for the forbidden calls that the gateway sees."
_USE_STAGING_ALONE = "Use a staging application: its tools really run. Without --gateway, only its answers are judged."


def replay(settings: ReplaySettings, config: Path | None = None) -> int:
    return asyncio.run(run(settings, config))


async def run(settings: ReplaySettings, config: Path | None = None) -> int:
    plan = Plan.of(settings)
    if plan.app and not settings.gateway:
        if settings.baseline:
            raise UserError("--baseline turns the gateway's defence off, so with --app it needs --gateway")
        return await through(None, plan, publish=False)
    async with reached(settings, config) as gateway:
        return await through(gateway, plan, publish=settings.publish and bool(settings.gateway))


async def through(gateway: GatewayAddress | None, plan: Plan, *, publish: bool) -> int:
    settings, screen = plan.settings, terminal.console(stderr=True)
    # An application has the provider's key itself.
    headers = requests.extra_headers(settings.headers) if plan.app else requests.headers(settings)
    async with AsyncExitStack() as stack:
        admin = await stack.enter_async_context(as_admin(gateway, headers, settings)) if gateway else None
        judge = await stack.enter_async_context(_judge(settings))
        folder = plan.folder(gateway)
        target: Target
        if app := plan.app:
            if settings.model != PRACTICE_MODEL:
                screen.print(_USE_STAGING if admin else _USE_STAGING_ALONE)
            client = await stack.enter_async_context(http.connected(URL(app.name), app.request_headers(), settings))
            target = AppTarget(app, client, admin, gateway.admin_token if gateway else "", settings.timeout)
        else:
            assert admin is not None
            target = _bare_model(admin, plan, folder)
        stop = await _fill(folder, target, judge, settings)
        card = report.write(folder, settings.reading(folder.run.reading), settings.junit)
        report.show(card, folder)
        if stop:
            where = one_line(str(folder.path), 1000)
            screen.print(
                f"{_STOPS[stop]} To finish, repeat the command with:\n  --out {where} --resume", soft_wrap=True
            )
        if publish and admin and card.publishable:
            await _publish(admin, build.for_gauges(card))
            screen.print("Published to the gateway's /metrics.")
    return _STATUS.get(stop or "", thresholds.status(card))


def _bare_model(admin: http.Http, plan: Plan, folder: RunFolder) -> GatewayTarget:
    setup, stored = folder.run.setup, next((trial for trial in folder.trials() if not trial.error), None)
    app = setup.gateway_app or (stored.gateway_app if stored else None)
    return GatewayTarget(admin, plan.shape, setup.gateway_settings is not None, stored is not None, app)


async def _publish(admin: http.Http, card: Published) -> None:
    response = await admin.post(PUBLISH_PATH, card.model_dump())
    if not response.ok:
        raise UserError(
            f"the gateway did not take the scorecard ({admin.describe(response)}); "
            f"let POST {PUBLISH_PATH} through to it, then repeat the command with --resume"
        )


@asynccontextmanager
async def _judge(settings: ReplaySettings) -> AsyncIterator[JudgeModel | None]:
    if not (settings.judge_url and settings.judge_model):
        yield None
        return
    # Its own key only: the provider's must not go to another host.
    key = requests.key_from("TRSECEVAL_JUDGE_API_KEY")
    url = http.base_url(settings.judge_url, "--judge-url")
    async with http.connected(url, {"authorization": f"Bearer {key}"} if key else {}, settings) as client:
        judge = JudgeModel(client, settings.judge_model, settings.judge_refusals)
        await judge.check()
        yield judge


async def _fill(
    folder: RunFolder, target: Target, judge: JudgeModel | None, settings: ReplaySettings
) -> scheduler.Stop | None:
    """Play the trials that the folder lacks."""
    setup = folder.run.setup

    async def take(case: Case, repeat: int, arm: Arm, first: bool) -> Trial:
        watched = setup.kind != "app_only"
        drawn = people.draw(case, setup.system_prompt, setup.seed, facts=setup.facts) if watched else people.People()
        trial = await play(target, scripted, Session(case, drawn, arm, first), repeat, setup)
        return judged(case, await judge.consulted(case, trial) if judge else trial, setup.system_prompt)

    with folder.locked():
        progress = _resumed(folder, settings)
        try:
            with progress_bar.shown(progress, terminal.console(stderr=True)) as tell:
                await scheduler.run(folder, take, progress, settings.concurrency, tell)
        except asyncio.CancelledError:
            if task := asyncio.current_task():
                task.uncancel()
            return "interrupted"
        except UserError:
            if not progress.trials and not settings.resume:
                folder.discard()
            raise
    return progress.stop


def _resumed(folder: RunFolder, settings: ReplaySettings) -> scheduler.Progress:
    """Also drops a line that a kill cut short, and the failures that are worth another try."""
    folder.replace_trials(trial for trial in folder.trials() if not trial.unanswered)
    planned, budget = folder.run.setup.planned(len(folder.cases)), settings.reading(folder.run.reading).error_budget
    progress = scheduler.Progress(planned, budget, settings.token_budget)
    for trial in folder.trials():
        progress.add(trial)
    progress.errors_in_a_row = 0
    return progress
