"""All different, by naked and hidden singles."""

from lazytree.csp._propagators._base import Filter, Masks


class Different(Filter):
    """A decided value leaves the others. If every value is needed, one with one place takes it."""

    kind = 0

    def narrow(self, masks: Masks) -> Masks | None:
        while True:
            decided = once = twice = 0
            for mask in masks:
                if not mask & mask - 1:
                    if decided & mask or not mask:
                        return None
                    decided |= mask
                twice |= once & mask
                once |= mask
            if (spare := once.bit_count() - len(masks)) < 0:
                return None
            if decided & twice:
                masks = [mask & ~decided if mask & mask - 1 else mask for mask in masks]
            elif not spare and (hidden := once & ~twice & ~decided):
                if any((mask & hidden).bit_count() > 1 for mask in masks):
                    return None
                masks = [mask & hidden or mask for mask in masks]
            else:
                return masks


DIFFERENT = Different()
