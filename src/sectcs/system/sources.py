"""Reading a model's later files the way that its training files were read."""

from sectcs.readers.options import NO_PRECEDENT, Precedent
from sectcs.system.model import Model


def precedent_of(model: Model | None) -> Precedent:
    """Return what a model remembers of its columns and its labels."""
    if model is None:
        return NO_PRECEDENT
    about = model.about
    return Precedent(about["text"], about["label"], model.classes, **about.get("reading", {}))
