"""The thesis's context models. They need torch, and `neural` has their code."""

from sensicorpus.detectors.base import Detector, Model, Options


def _network(name: str, options: Options) -> Detector:
    from sensicorpus.detectors.neural.networks import Network, RecNN, SelectiveRecNN

    return {"LSTM": Network, "RecNN": RecNN, "RecNN-selective": SelectiveRecNN}[name](name, options)


MODELS = [
    Model("LSTM", _network, place=20, about="A network that reads a sentence word by word."),
    Model("RecNN", _network, place=20, about="The thesis's network, which reads a sentence's parse tree."),
    Model("RecNN-selective", _network, place=20, about="The same, trained only where the labels are mixed."),
]
