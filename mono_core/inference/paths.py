"""The order in which to multiply factors, two at a time, summing each variable out when it can."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod

from opt_einsum import paths

Scope = tuple[int, ...]
Sizes = Mapping[int, int]

# opt_einsum's exact search takes a few milliseconds up to here, and explodes soon after.
_MOST_FACTORS_FOR_EXACT_SEARCH = 11


@dataclass(frozen=True)
class Product:
    """Multiply two tensors into a new one over `scope`. Tensors are numbered as they appear."""

    left: int
    right: int
    scope: Scope
    cells: int


def cells(scope: Sequence[int] | set[int] | frozenset[int], sizes: Sizes) -> int:
    return prod(sizes[variable] for variable in scope)


def cheapest_products(scopes: Sequence[Scope], sizes: Sizes) -> list[Product]:
    """The best of several planners, for tensors that share each variable with another."""
    if len(scopes) < 2:
        return []
    candidates = [_by_elimination(scopes, sizes)]
    if 2 < len(scopes) <= 200:
        inputs = [frozenset(map(str, scope)) for scope in scopes]
        named = {str(variable): size for variable, size in sizes.items()}
        exact = len(scopes) <= _MOST_FACTORS_FOR_EXACT_SEARCH
        planner = paths.dynamic_programming if exact else paths.greedy
        candidates.append(_from_path(planner(inputs, frozenset(), named), scopes, sizes))
    return min(candidates, key=lambda products: sum(step.cells for step in products))


class _Tensors:
    """The tensors still to be multiplied, and the products made so far."""

    def __init__(self, scopes: Sequence[Scope], sizes: Sizes) -> None:
        self.sizes = sizes
        self.open = {number: set(scope) for number, scope in enumerate(scopes)}
        self.uses = Counter(variable for scope in scopes for variable in scope)
        self.products: list[Product] = []
        self._next = len(scopes)

    def multiply(self, left: int, right: int) -> int:
        first, second = self.open.pop(left), self.open.pop(right)
        self.uses.subtract(first & second)
        kept = {variable for variable in first | second if self.uses[variable] > 1}
        step = Product(left, right, tuple(sorted(kept)), cells(first | second, self.sizes))
        self.products.append(step)
        self.open[self._next] = kept
        self._next += 1
        return self._next - 1

    def multiply_all(self, numbers: list[int]) -> int:
        """Multiply the tensors into one, the pair with the smallest product first."""
        while len(numbers) > 1:
            smallest = sorted(numbers, key=lambda n: cells(self.open[n], self.sizes))[:12]
            pair = min(
                combinations(smallest, 2),
                key=lambda p: cells(self.open[p[0]] | self.open[p[1]], self.sizes),
            )
            numbers = [n for n in numbers if n not in pair] + [self.multiply(*pair)]
        return numbers[0]


def _from_path(
    path: Sequence[Sequence[int]], scopes: Sequence[Scope], sizes: Sizes
) -> list[Product]:
    tensors = _Tensors(scopes, sizes)
    stack = list(tensors.open)
    for places in path:
        stack.append(tensors.multiply_all([stack.pop(p) for p in sorted(places, reverse=True)]))
    tensors.multiply_all(stack)
    return tensors.products


def _by_elimination(scopes: Sequence[Scope], sizes: Sizes) -> list[Product]:
    """Variable elimination, smallest clique first. It often beats opt_einsum's greedy planner,
    which is made for indices that only two tensors share."""
    tensors = _Tensors(scopes, sizes)
    while True:
        cliques: dict[int, set[int]] = {}
        for scope in tensors.open.values():
            for variable in scope:
                cliques.setdefault(variable, set()).update(scope)
        if not cliques:
            break
        chosen = min(cliques, key=lambda variable: (cells(cliques[variable], sizes), variable))
        tensors.multiply_all([n for n, scope in tensors.open.items() if chosen in scope])
    tensors.multiply_all(list(tensors.open))
    return tensors.products
