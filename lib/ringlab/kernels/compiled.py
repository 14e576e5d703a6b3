"""What every multiplier does with its source: build it, measure it and export it."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path

from ringlab import folders
from ringlab.errors import MissingTool, TooLarge
from ringlab.kernels import catalogue, export
from ringlab.kernels.provenance import Provenance, checked_proof_time
from ringlab.kernels.source import Source
from ringlab.prover.proving import TIME_LIMIT
from ringlab.rings.ring import Ring
from ringlab.strategies.product_form import ProductForm
from ringlab.strategies.strategy import Strategy
from ringlab.targets.library import Library
from ringlab.targets.measurement import Measurement


class Compiled[S: (Strategy, ProductForm)](ABC):
    """The base of `Kernel` and `ProductFormKernel`: code for a target, built at its first use."""

    def __init__(self, strategy: S, target: str) -> None:
        self.strategy: S = strategy
        self.ring: Ring = strategy.ring
        self.target = catalogue.checked_target(target)

    @cached_property
    @abstractmethod
    def _source(self) -> Source: ...

    @abstractmethod
    def _measured(self) -> Measurement: ...

    @abstractmethod
    def _stored(self) -> Measurement | None:
        """The stored figures of this very code, if there are any."""

    @abstractmethod
    def _provenance(self, prefix: str, proof_time: float) -> tuple[Provenance, dict[str, str]]:
        """What an export says of itself, and any files that its command needs."""

    def _check_stack(self) -> None:
        limit = catalogue.TARGETS[self.target].stack_limit
        if self._source.stack > limit:
            raise TooLarge(
                f"this strategy keeps {self._source.stack:,} bytes on the stack, and the limit "
                f"on {self.target} is {limit:,}"
            )

    @cached_property
    def _library(self) -> Library:
        self._check_stack()
        return catalogue.TARGETS[self.target](self._source.files)

    @property
    def files(self) -> dict[str, str]:
        """The source code, by file name."""
        return dict(self._source.files)

    @property
    def tuned(self) -> bool:
        """Whether it runs the target's own tuned stages, and not portable C."""
        return self._source.tuned

    @property
    def why_portable(self) -> str | None:
        """If it runs portable C, the reason."""
        return self._source.why_portable

    def measure(self, *, or_stored: bool = False) -> Measurement:
        """Cycles by stage, instructions and memory of one whole call, matrix and all.

        With `or_stored=True`, a missing tool gives the stored figures of the same kernel in
        place of an error. They say that they are stored, and how to install the tool.
        """
        try:
            return self._measured()
        except MissingTool as missing:
            earlier = self._stored() if or_stored else None
            if earlier is None:
                raise
            why = f"Stored figures, not measured now: {missing}"
            return replace(earlier, ring=self.ring.name, stored=why)

    def export(
        self,
        folder: str | PathLike[str],
        *,
        force: bool = False,
        prefix: str | None = None,
        proof_time: float = TIME_LIMIT,
    ) -> list[Path]:
        """Write sources, test vectors and a Makefile that builds libpolymul.a without ringlab.

        They are built and run on those vectors first, and the prover gets `proof_time` seconds.
        Nothing is written if either finds a fault. Where a tool is missing, a warning says what was
        not checked. `prefix` replaces "polymul" in every name, and starts those of the files.
        """
        checked_proof_time(proof_time)
        # Test vectors can miss a fault that only rare operands show.
        if not (isinstance(self.strategy, Strategy) and self.strategy.strict):
            self.strategy.verify()
        self._check_stack()
        folders.prepare(Path(folder), [], force, make=False)
        tests = export.product_tests(self.strategy, self.target)
        library = export.Export(self.target, self.files, tests, prefix)
        provenance, others = self._provenance(prefix or "polymul", proof_time)
        library.files |= others
        return library.write(Path(folder), "polymul.h", provenance, force)
