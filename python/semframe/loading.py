from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import model_file
from semframe.frames.model import FrameModel
from semframe.labelling import Model
from semframe.verbs.model import VerbModel

_KINDS: dict[str, type[Model]] = {own.KIND: own for own in (FrameModel, VerbModel)}


def load_model(path: StrPath) -> Model:
    """Opens a model that `semframe train` or `Model.save` wrote."""
    settings, arrays = model_file.read(path, {kind: own.VERSION for kind, own in _KINDS.items()})
    try:
        return _KINDS[settings["kind"]].from_file_contents(settings, arrays)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged: its parts do not fit together ({error})") from error
