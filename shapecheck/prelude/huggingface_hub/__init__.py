"""The little of the hub's client that bears on shapes."""


class PyTorchModelHubMixin:
    def __init_subclass__(cls, **options: object) -> None:
        pass
