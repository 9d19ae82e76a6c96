"""Training steps, scores on dev, and checkpoints."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader

from semframe import progress
from semframe.encoder import trained
from semframe.errors import InputError
from semframe.formats.model_file import Arrays
from semframe.parallel import thread_count
from semframe.parser.recipe import ParserRecipe
from semframe.parser.training.batches import Batches, Examples, Lesson
from semframe.parser.training.checkpoint import Run
from semframe.parser.training.layers import Linear
from semframe.parser.training.losses import Losses
from semframe.parser.training.network import Network, on_device

logger = logging.getLogger(__name__)

_EVALUATIONS = 8
_SECONDS_BETWEEN_CHECKPOINTS = 120
_WARM_UP = 0.06
_WORDS_TO_MEASURE = 5000


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fit(
    network: Network,
    teacher: Network | None,
    batches: Batches,
    evaluate: Callable[[], dict[str, float]],
    key: str,
    checkpoint: Path | None,
) -> Arrays:
    """The packed weights that did best by the mean of `evaluate`'s scores, or else the last."""
    device, recipe, total = network.priors.device, batches.recipe, len(batches)
    losses, optimizer = Losses(network, teacher), _optimizer(network, recipe)
    learning = [own for group in optimizer.param_groups for own in group["params"]]
    run = Run(network, optimizer, key)
    if checkpoint and checkpoint.exists():
        run.resume(checkpoint)
        logger.info(f"Resuming at step {run.step:,} from {checkpoint}")
    precision = _lower_precision(device, [network, *filter(None, [teacher])])
    first, began, saved = run.step, time.monotonic(), time.monotonic()
    with progress.task("Training", total - first) as report:
        for batch in _loaded(batches, first, device):
            share = min(
                (run.step + 1) / (_WARM_UP * total), (1 - run.step / total) / (1 - _WARM_UP)
            )
            for group in optimizer.param_groups:
                group["lr"] = share * group["highest"]
            if batch is not None:
                torch.manual_seed(recipe.seed * total + run.step)
                with precision():
                    loss = losses(on_device(batch, device))
                optimizer.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                # The fused optimiser skips a step that overflowed, without waiting for the GPU.
                norm = torch.nn.utils.clip_grad_norm_(learning, 1)
                optimizer.found_inf = 1 - norm.isfinite().float()  # type: ignore[attr-defined]
                optimizer.step()
            run.step += 1
            report(run.step - first)
            if run.step * _EVALUATIONS // total > (run.step - 1) * _EVALUATIONS // total:
                with precision():
                    found, statistics = evaluate(), _input_statistics(network, batches)
                if (mean := sum(found.values()) / max(1, len(found))) >= run.best_score:
                    run.best_score, run.best = mean, trained.packed(network.trained() | statistics)
                left = (time.monotonic() - began) * (total - run.step) / (run.step - first)
                shown = "".join(f", {name} {100 * score:.1f}" for name, score in found.items())
                logger.info(
                    f"Step {run.step:,} of {total:,}{shown}; {timedelta(seconds=round(left))} left"
                )
            if checkpoint and time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                run.save(checkpoint)
                saved = time.monotonic()
    if not all(np.isfinite(array).all() for array in run.best.values()):
        raise InputError("training diverged; lower the rate")
    return run.best


def _lower_precision(device: torch.device, networks: list[Network]) -> Callable[[], Any]:
    """A context for computing in bfloat16, where the hardware has it."""
    if device.type == "cuda":
        is_able = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_able = torch.cpu._is_avx512_bf16_supported()
    for module in (own for network in networks for own in network.modules()):
        if is_able and isinstance(module, Linear) and not module.weight.requires_grad:
            module.weight.data = module.weight.bfloat16()  # Once, and not at each step.
    return partial(torch.autocast, device.type, torch.bfloat16, enabled=is_able)


def _optimizer(network: Network, recipe: ParserRecipe) -> torch.optim.Optimizer:
    rate = recipe.rate if recipe.rate is not None else 1e-3 if network.shape["rank"] else 2e-4
    groups = defaultdict(list)
    for name, parameter in network.named_parameters():
        # A table's row is seldom met, so it must learn faster.
        is_table = name.endswith("shared") or name in ("priors", "hints", "places", "exemplar")
        highest = rate if name.startswith("encoder.") else recipe.head_rate * (2 if is_table else 1)
        if parameter.requires_grad:
            groups[highest, 0.01 * (parameter.ndim > 1)].append(parameter)
    return torch.optim.AdamW(
        [{"params": own, "highest": key[0], "weight_decay": key[1]} for key, own in groups.items()],
        betas=(0.9, 0.99),
        fused=True,
    )


def _as_it_is(batch: Any) -> Any:
    return batch


def _loaded(
    batches: Batches, first: int, device: torch.device
) -> Iterator[Examples | Lesson | None]:
    """Only a GPU is quick enough to need other processes for making its batches."""
    workers = min(4, thread_count(None) - 1) if device.type == "cuda" else 0
    steps = range(first, len(batches))
    return iter(DataLoader(batches, None, sampler=steps, num_workers=workers, collate_fn=_as_it_is))  # type: ignore[arg-type]


@torch.no_grad()
def _input_statistics(network: Network, batches: Batches) -> Arrays:
    """The mean and the spread of each input of each matrix, by which it is quantised."""
    sums = defaultdict[str, Any](int)

    def watch(name: str) -> Callable[[Any, tuple[torch.Tensor]], None]:
        def add(_: Any, inputs: tuple[torch.Tensor]) -> None:
            sums[name] += torch.stack([(inputs[0].float() ** power).sum(0) for power in range(3)])

        return add

    linears = [
        (name, own) for name, own in network.eval().named_modules() if isinstance(own, Linear)
    ]
    hooks, words = [own.register_forward_pre_hook(watch(name)) for name, own in linears], 0
    for step in range(len(batches)):
        if isinstance(batch := batches[step], Examples) and len(batch.targets.words):
            own = on_device(batch, network.priors.device)
            network.factors(network.read(own.padded)[1], own.padded, own.targets)
            if (words := words + len(batch.is_target)) > _WORDS_TO_MEASURE:
                break
    for hook in hooks:
        hook.remove()
    statistics = {}
    for name, (count, total, squares) in sums.items():
        statistics[f"{name}.centre"] = centre = (total / count).cpu().numpy()
        statistics[f"{name}.spread"] = np.sqrt(np.abs((squares / count).cpu().numpy() - centre**2))
    return statistics
