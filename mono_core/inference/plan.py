"""The contraction plan: which tables merge into which factor, and in what order factors multiply.

A *summed* variable is one that the likelihood sums over: every skill, and any item that has
children and is sometimes missing. Variables go by their position in the network.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from math import log

from mono_core.errors import listed
from mono_core.inference.paths import Product, Scope, Sizes, cells, cheapest_products
from mono_core.limits import LIMITS
from mono_core.model.network import Network

# Up to this many cells, one more NumPy call costs more than the arithmetic it would save.
_TINY_FACTOR = 16


@dataclass(frozen=True)
class Term:
    """A node's table, or with `evidence` the indicator that pins a summed item to its answer."""

    node: int
    scope: Scope
    outcomes: int
    evidence: bool = False


@dataclass(frozen=True)
class Factor:
    """Terms merged over `scope`. Only the `shared` variables also occur in another factor."""

    scope: Scope
    shared: Scope
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Plan:
    sizes: Sizes
    factors: tuple[Factor, ...]
    products: tuple[Product, ...]

    @property
    def stored_cells(self) -> int:
        """The numbers that one row needs in memory."""
        scopes = [factor.scope for factor in self.factors] + [p.scope for p in self.products]
        return sum(cells(scope, self.sizes) for scope in scopes)

    @property
    def work(self) -> int:
        """The multiplications that one row needs."""
        return self.stored_cells + sum(product.cells for product in self.products)

    def smallest_factor_over(self, scope: Scope) -> int:
        holders = [k for k, factor in enumerate(self.factors) if set(scope) <= set(factor.scope)]
        return min(holders, key=lambda k: cells(self.factors[k].scope, self.sizes))


def make_plan(network: Network, sometimes_missing: frozenset[str] = frozenset()) -> Plan:
    summed = {
        network.positions[node.name]: node.size
        for node in network
        if node.hidden or (node.name in sometimes_missing and network.children[node.name])
    }
    terms = []
    for position, node in enumerate(network):
        family = [network.positions[parent] for parent in node.parents] + [position]
        scope = tuple(sorted(member for member in family if member in summed))
        terms.append(Term(position, scope, 1 if position in summed else node.size))
        if position in summed and not node.hidden:
            terms.append(Term(position, (position,), node.size, evidence=True))
    plan = _plan(tuple(terms), tuple(summed.items()))
    widest = max([f.scope for f in plan.factors] + [p.scope for p in plan.products], key=len)
    LIMITS.check(
        "elimination_cells",
        plan.work,
        f"Exact inference must sum over {listed(network.nodes[v].name for v in widest)} together, "
        "which takes {} cells for each person",
        "Use fewer levels, or fewer arrows that tie these nodes to each other.",
    )
    return plan


@lru_cache(maxsize=64)
def _plan(terms: tuple[Term, ...], summed: tuple[tuple[int, int], ...]) -> Plan:
    sizes = dict(summed)
    scopes = _factor_scopes({term.scope for term in terms}, sizes)
    members: list[list[Term]] = [[] for _ in scopes]
    # The log of each factor's cells × answer patterns. Keeping it low lets the engine tabulate.
    loads = [log(cells(scope, sizes)) for scope in scopes]
    for term in sorted(terms, key=lambda term: -len(term.scope)):
        hosts = [k for k, scope in enumerate(scopes) if scope.issuperset(term.scope)]
        host = min(hosts, key=loads.__getitem__)
        members[host].append(term)
        loads[host] += log(term.outcomes)
    uses = Counter(variable for scope in scopes for variable in scope)
    factors = tuple(
        Factor(tuple(sorted(scope)), tuple(v for v in sorted(scope) if uses[v] > 1), tuple(held))
        for scope, held in zip(scopes, members)
    )
    return Plan(sizes, factors, tuple(cheapest_products([f.shared for f in factors], sizes)))


def _factor_scopes(term_scopes: set[Scope], sizes: Sizes) -> list[set[int]]:
    """The scopes that no other contains, with tiny ones joined."""
    scopes: list[set[int]] = []
    for scope in sorted(term_scopes, key=lambda scope: (-len(scope), scope)):
        if any(kept.issuperset(scope) for kept in scopes):
            continue
        for kept in scopes:
            if cells(kept.union(scope), sizes) <= _TINY_FACTOR:
                kept.update(scope)
                break
        else:
            scopes.append(set(scope))
    return scopes
