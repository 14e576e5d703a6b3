"""Little-endian memory that holds words. Its addresses are always known."""

from dataclasses import dataclass

from ringlab.instructions.stops import Stop
from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.values import unknown
from ringlab.symbolic.words import Word


@dataclass(frozen=True, eq=False)
class Region:
    """A named stretch of memory that a program may use."""

    name: str
    addresses: range
    writable: bool = False
    data: bytes | None = None
    """What it holds at first. Without this it may hold anything."""
    executable: bool = False


def anything(circuit: Circuit, bits: int) -> Word:
    """A word of which nothing is known."""
    lane = 16 if bits % 16 == 0 else 8
    low = -(1 << lane - 1)
    return Word.pack([unknown(circuit, low, ~low) for _ in range(bits // lane)], lane)


class Memory:
    """Regions of memory. An access outside them, or a store to a read-only one, raises `Stop`."""

    def __init__(self, circuit: Circuit, regions: list[Region]) -> None:
        self.circuit, self.regions = circuit, regions
        self.cells: dict[int, tuple[Word, int]] = {}
        """For each byte that has been set: the word that set it, and where that word began."""
        self.stores: list[tuple[int, Word]] = []
        """The address and the word of each store, until the reader of this list empties it."""
        self.initial_reads: set[tuple[int, int]] = set()
        """The address and size of each load that saw the first contents of a writable region."""

    def region(self, address: int, size: int) -> Region | None:
        for region in self.regions:
            if address in region.addresses and address + size <= region.addresses.stop:
                return region
        return None

    def load(self, address: int, bits: int) -> Word:
        cells, stop, parts = self.cells, address + bits // 8, []
        while address < stop:
            cell, end = cells.get(address), address + 1
            while end < stop and cells.get(end) is cell:
                end += 1
            if cell:
                parts.append(cell[0].part(8 * (address - cell[1]), 8 * (end - address)))
            else:
                parts.append(self._initial(address, end - address))
            address = end
        return parts[0] if len(parts) == 1 else Word.join(parts)

    def _initial(self, address: int, size: int) -> Word:
        """What these bytes hold if nothing has been stored to them."""
        if not (region := self.region(address, 1)):
            raise Stop(f"reads the address {address:#x}, where there is no memory")
        own = region.addresses.stop - address
        if own < size:
            return Word.join(
                [self._initial(address, own), self._initial(address + own, size - own)]
            )
        if region.data is None:
            # Nothing is remembered: an interrupt, say, may change such memory between two loads.
            return anything(self.circuit, 8 * size)
        if region.writable:
            self.initial_reads.add((address, size))
        start = address - region.addresses.start
        return Word.of(int.from_bytes(region.data[start : start + size], "little"), 8 * size)

    def store(self, address: int, word: Word) -> None:
        region = self.region(address, word.bits // 8)
        if not (region and region.writable):
            place = f"{region.name}, at" if region else "the address"
            raise Stop(f"writes to {place} {address:#x}, which is not its own")
        self.put(address, word)
        self.stores.append((address, word))

    def put(self, address: int, word: Word) -> None:
        """Set memory on the caller's behalf, with no check and no record of a store."""
        self.cells.update(dict.fromkeys(range(address, address + word.bits // 8), (word, address)))

    def forget(self, addresses: range) -> None:
        """Drop what was stored at these addresses, so that a load finds unknown contents."""
        for address in addresses:
            self.cells.pop(address, None)

    def code(self, address: int, size: int) -> bytes:
        """Up to `size` bytes of read-only code from this address."""
        region = self.region(address, 1)
        if not (region and region.executable and region.data) or region.writable:
            raise Stop(f"leads to the address {address:#x}, which holds no read-only code")
        return region.data[address - region.addresses.start :][:size]
