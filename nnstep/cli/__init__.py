"""The command line. Each command imports what it needs when it runs, to keep start-up short."""

from __future__ import annotations

import errno
import gc
import os
import sys

import click

from nnstep.cli import check, library, make, run, why
from nnstep.cli.common import complain, system_problem, usage_problem
from nnstep.core.problem import Problem

BAD_INPUT, INTERRUPTED = 2, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="nnstep", message="nnstep %(version)s")
def nnstep() -> None:
    """Work a perceptron, a network or Apriori step by step: formula, working and value.

    \b
    Example:
      nnstep run perceptron.yaml
    """


for command in (run.run, why.why, check.check, make.make, library.list_scenarios, library.new, library.schema):
    nnstep.add_command(command)


def main() -> None:
    # Our matrices are too small for threads to repay starting them, and loading makes no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    status = execute(sys.argv[1:])
    gc.freeze()  # Spares the interpreter a last search for cycles.
    sys.exit(status)


def execute(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    try:
        with nnstep.make_context("nnstep", list(arguments)) as context:
            status = nnstep.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        complain(usage_problem(error), arguments)
        return BAD_INPUT
    except Problem as problem:
        complain(problem, arguments)
        return BAD_INPUT
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Or Python's own last flush would fail again.
        if isinstance(error, BrokenPipeError) or (error.errno == errno.EINVAL and os.name == "nt"):
            return 0  # The reader has seen enough.
        complain(system_problem(error), arguments)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return int(status or 0)
