"""The state of an unfinished training run."""

from dataclasses import dataclass, field
from pathlib import Path

import torch

from semframe.errors import InputError
from semframe.formats import model_file
from semframe.formats.model_file import Arrays

_KIND, _VERSION = "checkpoint", 1


@dataclass
class Run:
    """`key` changes with the data and the settings. `best` is what scored `best_score` on dev."""

    network: torch.nn.Module
    optimizer: torch.optim.Optimizer
    key: str
    step: int = 0
    best_score: float = -1
    best: Arrays = field(default_factory=dict)

    def save(self, path: Path) -> None:
        arrays = {f"best/{name}": array for name, array in self.best.items()}
        for name, parameter in self.network.named_parameters():
            if state := self.optimizer.state.get(parameter):
                for part, tensor in {"value": parameter, **state}.items():
                    arrays[f"{name}/{part}"] = tensor.detach().cpu().numpy()
        settings = {"key": self.key, "step": self.step, "best_score": self.best_score}
        model_file.write(path, _KIND, _VERSION, settings, arrays)

    @torch.no_grad()
    def resume(self, path: Path) -> None:
        settings, arrays = model_file.read(path, {_KIND: _VERSION}.get)
        if settings["key"] != self.key:
            raise InputError(
                f"{path} is from a run with other data or settings; repeat those to resume it, "
                "or else delete it or choose another output"
            )
        self.step, self.best_score = settings["step"], settings["best_score"]
        parameters = dict(self.network.named_parameters())
        for label, array in arrays.items():
            name, _, part = label.partition("/")
            if name == "best":
                self.best[part] = array
            elif part == "value":
                parameters[name].copy_(torch.tensor(array))
            else:
                tensor = torch.tensor(array, device=parameters[name].device)
                self.optimizer.state[parameters[name]][part] = (
                    tensor.squeeze() if part == "step" else tensor
                )
