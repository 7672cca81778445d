"""The thesis's context models. They need torch, and `neural` has their code."""

from sensicorpus.detectors.base import Detector, Model, Options


def _network(name: str, options: Options) -> Detector:
    from sensicorpus.detectors.neural.networks import Network, RecNN, SelectiveRecNN

    return {"LSTM": Network, "RecNN": RecNN, "RecNN-selective": SelectiveRecNN}[name](name, options)


MODELS = [Model(name, _network, place=20) for name in ("LSTM", "RecNN", "RecNN-selective")]
