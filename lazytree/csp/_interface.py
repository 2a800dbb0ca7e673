"""What other parts of lazytree may use, beside the public names. Nothing here is promised."""

from lazytree.csp._functions import Pure
from lazytree.csp._model import csp_spec
from lazytree.csp._propagators._base import Masks, Propagator
from lazytree.csp._propagators._different import DIFFERENT
from lazytree.csp._propagators._sets import Sets
from lazytree.csp._questions._candidates import supported
from lazytree.csp._solver._solve import solve
from lazytree.csp._tree._checking import check_constraints
from lazytree.csp._tree._identity import identity_of, needs_witnesses
from lazytree.csp._tree._network import Network, all_differ
from lazytree.csp.constraints._combination import Combination

__all__ = [
    "DIFFERENT",
    "Combination",
    "Masks",
    "Network",
    "Propagator",
    "Pure",
    "Sets",
    "all_differ",
    "check_constraints",
    "csp_spec",
    "identity_of",
    "needs_witnesses",
    "solve",
    "supported",
]
