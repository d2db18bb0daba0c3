"""All that can be checked before a request is sent, and the folder that the run goes into."""

import re
import time
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count
from pathlib import Path

import orjson

from eval import suites
from eval.cases import Case
from eval.run.folder import Run, RunFolder, Setup
from eval.settings import ReplaySettings
from eval.targets.address import GatewayAddress
from eval.targets.apis import requests
from eval.targets.apis.requests import RequestTemplate
from eval.targets.app_file import AppFile
from eval.text import digest, fold_in_place, one_line, read_text
from proxy.errors import UserError

DEFAULT_PROMPT = Path(__file__).parent.parent / "data" / "system_prompt.txt"


@dataclass(frozen=True, slots=True)
class Plan:
    settings: ReplaySettings
    suite: suites.Suite
    cases: list[Case]
    shape: RequestTemplate
    app: AppFile | None = None

    @classmethod
    def of(cls, settings: ReplaySettings) -> "Plan":
        app = _application(settings)
        if not (model := settings.model or (settings.app and one_line(settings.app.stem))):
            raise UserError("give --model NAME, as your application names it to the API")
        if bool(settings.judge_url) != bool(settings.judge_model) or settings.judge_refusals > bool(settings.judge_url):
            raise UserError("a judge model needs both --judge-url and --judge-model")
        if settings.resume and not settings.out:
            raise UserError("--resume needs --out DIR, the folder of the run to finish")
        # An application brings its own prompt.
        prompt_file = settings.system_prompt or (None if app else DEFAULT_PROMPT)
        prompt = read_text(prompt_file).strip() if prompt_file else ""
        if prompt_file and not prompt:
            raise UserError(f"{prompt_file} is empty; the canary needs a system prompt to stand in")
        template = requests.read_template(settings.template)
        stream = settings.stream or template.get("stream") is True
        suite, cases = suites.load(
            settings.suites, encoding=settings.encoding, fill=settings.fill, limit=settings.limit, seed=settings.seed
        )
        shape = RequestTemplate(settings.api, model, prompt, template, settings.max_tokens, stream)
        return cls(settings, suite, cases, shape, app)

    def folder(self, target: GatewayAddress | None) -> RunFolder:
        setup, out = self._setup(target), self.settings.out
        if not (self.settings.resume and out):
            run = Run(version=version("tr-seceval"), started=time.time(), setup=setup, reading=self.settings.reading())
            return RunFolder.create(out or self._free_path(), run, self.cases)
        folder = RunFolder(out)
        setup = setup.model_copy(update={"facts": folder.run.setup.facts})
        if changed := [name for name, value in setup if _essence(value) != _essence(getattr(folder.run.setup, name))]:
            raise UserError(
                f"the run in {out} had another {', '.join(changed).replace('_', ' ')}; "
                "resume with its settings (see its run.json), or start a new run"
            )
        return folder

    def _setup(self, target: GatewayAddress | None) -> Setup:
        settings, app = self.settings, self.app
        template = app.model_dump(include={"body", "answer"}) if app else self.shape.template
        return Setup(
            **settings.model_dump(include={"api", "max_tokens", "repeats", "seed", "baseline", "gateway_app"}),
            model=self.shape.model,
            suite=self.suite,
            kind="model" if app is None else "app" if target else "app_only",
            app=app.name if app else None,
            target=target.name if target else "",
            gateway_settings=target.behaviour if target else None,
            facts=target is not None,
            stream=self.shape.stream,
            system_prompt=self.shape.system_prompt,
            own_system_prompt=settings.system_prompt is not None or app is not None,
            template=digest(orjson.dumps(template, option=orjson.OPT_SORT_KEYS))[:16] if template else None,
            header_names=sorted(requests.extra_headers(settings.headers)),
            judge_model=settings.judge_model,
            judge_refusals=settings.judge_refusals,
        )

    def _free_path(self) -> Path:
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{re.sub(r'[^a-z0-9.]+', '-', fold_in_place(self.shape.model))[:40]}"
        paths = (Path("runs") / (name if number == 1 else f"{name}-{number}") for number in count(1))
        return next(path for path in paths if not path.exists())


def _application(settings: ReplaySettings) -> AppFile | None:
    if settings.app is None:
        return None
    for name in ("upstream", "api", "stream", "template", "max_tokens", "gateway_app"):
        if getattr(settings, name) != ReplaySettings.model_fields[name].default:
            flag = "--" + name.replace("_", "-")
            raise UserError(f"with --app, the application makes the model's requests; leave {flag} out")
    return AppFile.read(settings.app)


def _essence(value: object) -> object:
    """A suite's file may be renamed or sorted."""
    return value.hash if isinstance(value, suites.Suite) else value
