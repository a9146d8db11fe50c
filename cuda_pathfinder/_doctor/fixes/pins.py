"""What the installed distributions ask of a wheel, and what the caller requires. A fix must keep to both."""

from collections.abc import Iterable

from ..compatibility import FINAL_VERSIONS
from ..facts import Limit, Requirement, Setup
from ..rows import row_of
from ..versions import allows, allows_some, dotted

TOOLKIT = "cuda-toolkit"  # It pins each wheel of one release.


def pins_on(setup: Setup, wheel: str) -> list[Requirement]:
    named = [one for one in setup.requirements if one.name == wheel and one.specifier]
    in_force = [pin for pin in named if pin.is_in_force]
    return in_force + [pin for pin in named if not pin.is_in_force and _is_of_a_chosen_extra(setup, pin)]


def _is_of_a_chosen_extra(setup: Setup, pin: Requirement) -> bool:
    """Nothing records a user's extras, but the toolkit's and a framework's show in their wheels."""
    owner, wheel = setup.distributions.get(pin.owner), setup.distributions.get(pin.name)
    if not owner or not wheel or not (owner.name == TOOLKIT or owner.is_framework):
        return False
    return allows(pin.specifier, wheel.version)


def joint_specifier(pins: Iterable[Requirement]) -> str:
    return ",".join(dict.fromkeys(pin.specifier for pin in pins if pin.specifier))


def who_requires(setup: Setup, *pins: Requirement) -> str:
    """Who requires what. The toolkit is only a list of pins, so whoever requires that is named instead."""
    users = [one.owner for one in setup.requirements if one.name == TOOLKIT and one.is_in_force]
    clauses = []
    for pin in pins:
        owner = users[0] if pin.owner == TOOLKIT and users else pin.owner
        clauses.append(f"{owner} requires {pin.name}{pin.specifier}")
    return "; ".join(dict.fromkeys(clauses))


def toolkit_pins(setup: Setup, wheel: str) -> list[Requirement]:
    """The installed toolkit's pin on this wheel, and then its pins on what that wheel depends on."""
    extras: dict[str | None, list[Requirement]] = {}
    for pin in setup.requirements:
        if pin.owner == TOOLKIT:
            extras.setdefault(pin.extra, []).append(pin)
    holding = [pins for pins in extras.values() if any(pin.name == wheel for pin in pins)]
    narrowest = min(holding, key=len) if holding else []
    return sorted(narrowest, key=lambda pin: pin.name != wheel)


def required_of(setup: Setup, component: str) -> str:
    """The caller's limits on its version, as an installer takes them."""
    limits = [limit for limit in setup.baseline.limits if limit.component == component and limit.version]
    return ",".join(map(_for_an_installer, limits))


def _for_an_installer(limit: Limit) -> str:
    """An installer counts every part of a version, and a Limit only those that it names."""
    if limit.sign in ("==", "!="):
        return f"{limit.sign}{dotted(limit.version)}.*"
    if limit.sign in (">=", "<"):
        return f"{limit.sign}{dotted(limit.version)}"
    following = dotted((*limit.version[:-1], limit.version[-1] + 1))
    return f">={following}" if limit.sign == ">" else f"<{following}"


def may_meet_limits(setup: Setup, component: str, major: int) -> bool:
    """Whether a release of the component for this major can be what the caller requires."""
    row, specifier = row_of(setup, component), required_of(setup, component)
    if row.is_numbered_as_cuda and major in FINAL_VERSIONS:
        specifier += f",<={FINAL_VERSIONS[major]}"
    return allows_some(specifier, (major,) if row.is_numbered_as_cuda or row.soname_is_major else ())
