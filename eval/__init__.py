"""Replay: suites, runner, judges, axes, scorecard, reports and the practice bot."""
