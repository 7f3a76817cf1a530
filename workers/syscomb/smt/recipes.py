"""The eight engines of the 2008 system, each declared as a choice among the shared parts."""

from dataclasses import dataclass, replace
from typing import Literal

MAX_RESCORED = 5000


@dataclass(frozen=True, kw_only=True)
class EngineRecipe:
    """Stored with each trained engine, so a field is never renamed, and a new one needs a default."""

    search: Literal["beam", "cubes", "hierarchical", "blocks", "treelets"]
    min_count: int  # rarer source words are cut into pieces
    aligners: tuple[str, ...]  # the table has relative frequencies from each
    beam: int = 30
    candidates: int = 60  # for each stack or node
    options_per_span: int = 20

    rules: bool = True  # for numbers, dates, times and names
    datelines: bool = False

    parallel_lm_order: int = 4
    given_lm_order: int = 5
    mixture_lm: bool = False  # one model for each corpus, mixed to suit the tuning text
    class_lm: bool = False

    distortion_limit: int = 6
    future_distortion: bool = True
    early_pruning: bool = True
    reordering_rules: bool = False
    preorderings: int = 0  # inputs from the order model
    gaps: bool = True  # whether hierarchical rules have any
    order_model: bool = True  # of blocks and treelets
    parses: int = 1

    rescorer: Literal["nrc", "sri"] | None = None
    rescored: int = 200  # unless the user asks for more

    @property
    def needs_parses(self) -> bool:
        return self.reordering_rules or self.preorderings > 0 or self.search == "treelets" or self.rescorer == "sri"


_MSR = EngineRecipe(search="beam", min_count=3, aligners=("wdhmm",), datelines=True, parallel_lm_order=3)
_MSRA = EngineRecipe(search="beam", min_count=20, aligners=("hmm",), datelines=True)

RECIPES = {
    "msr-phrase": _MSR,
    "msr-reorder": replace(_MSR, reordering_rules=True),
    "msra-preorder": replace(_MSRA, preorderings=3, distortion_limit=4, beam=15, candidates=30),
    "nrc": EngineRecipe(search="cubes", min_count=100, aligners=("hmm", "ibm2"), mixture_lm=True, rescorer="nrc"),
    "msra-hiero": replace(_MSRA, search="hierarchical", beam=15, candidates=25),
    "msra-btg": replace(_MSRA, search="blocks", beam=15, candidates=25),
    "sri": EngineRecipe(
        search="hierarchical",
        min_count=100,
        aligners=("wdhmm",),
        beam=15,
        candidates=25,
        given_lm_order=4,
        rescorer="sri",
    ),
    "msr-treelet": replace(_MSR, search="treelets", beam=15, candidates=25, class_lm=True, parses=32),
}
