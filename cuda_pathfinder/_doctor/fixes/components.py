"""The fix for each thing that can be wrong with a component's files."""

from collections.abc import Sequence

from ..._records import Action
from ..compatibility import FIRST_UNIFIED_MAJOR, NEWEST_KNOWN_MAJOR, OLDEST_MAJOR, newest_major_for
from ..facts import File, Kind, Link, Requirement, Setup, Wheel
from ..rows import row_of
from ..versions import Version, allows_some, dotted
from .installers import (
    Order,
    as_installed,
    conda_command,
    pins_for,
    pip_command,
    python_command,
    system_command,
    wheel_name,
)
from .pins import may_meet_limits, pins_on, required_of, who_requires
from .steps import Command, Fix, Wanted, advice, by_setting, merged

OWN_DISTRIBUTION = "cuda-locater"
DRIVERS_PAGE = "https://www.nvidia.com/drivers"
_TO_COMPILE: list[tuple[str, Kind]] = [
    *((name, "lib") for name in ("nvrtc", "cudart", "nvvm", "nvjitlink")),
    *((name, "include") for name in ("cudart", "cccl", "crt")),
]
_KNOWN_MAJORS = range(NEWEST_KNOWN_MAJOR, OLDEST_MAJOR - 1, -1)


def override_variable(component: str) -> str:
    return f"CUDA_PATHFINDER_{component.upper()}_ROOT"


def by_dropping_override(setup: Setup, component: str) -> Fix:
    return by_setting(setup, override_variable(component), [])


def _for_pins_that_disagree(setup: Setup, *pins: Requirement) -> Fix:
    return advice(
        f"no release suits both ({who_requires(setup, *pins)}): change the version of one, "
        "or keep them in separate environments"
    )


def _removal(setup: Setup, wheels: Sequence[str], unwanted: Sequence[str]) -> Command:
    removal = python_command(setup, "remove", *map(Wanted, wheels))
    if not setup.uv_project:
        return removal
    overrides = "; ".join(f"\"{wheel}; sys_platform == 'never'\"" for wheel in unwanted)
    return removal._replace(
        note="the next uv sync undoes this, unless the tool.uv table of pyproject.toml "
        f"has each of these in override-dependencies: {overrides}"
    )


def _rival_wheel(setup: Setup, order: Order) -> str | None:
    """Wheels for two majors that unpack into one folder cannot both be installed."""
    row, major = row_of(setup, order.component), order.cuda[0]
    if not row.wheel_dirs or row.suits_any_major:
        return None
    for other in reversed(_KNOWN_MAJORS):
        shares = max(major, other) < FIRST_UNIFIED_MAJOR if row.is_toolkit else "#" not in row.wheel_dirs[0]
        name = wheel_name(setup, Order(order.component, order.kind, (other,)))
        if shares and other != major and name in setup.distributions:
            return name
    return None


def _for_impossible(setup: Setup, order: Order, wanted: Wanted) -> Fix:
    pins = [pin for pin in pins_for(setup, order, wanted.package) if pin.specifier]
    if order.specifier:
        return advice(
            f"change `require`, which asks for {order.component}{order.specifier}, "
            f"since {who_requires(setup, *pins)}"
        )
    if len(pins) > 1:
        return _for_pins_that_disagree(setup, *pins)
    return advice(
        f"use another release of CUDA than {dotted(order.cuda)}, since {who_requires(setup, *pins)}"
    )


def _by_installing_wheels(setup: Setup, order: Order, command: Command) -> Fix:
    for wanted in command.wanted:
        if pins_for(setup, order, wanted.package) and not allows_some(wanted.specifier, wanted.release):
            return _for_impossible(setup, order, wanted)
    rival = _rival_wheel(setup, order)
    if not rival:
        return (command,)
    pins = pins_on(setup, rival)
    if not pins:
        return _removal(setup, [rival], [rival]), command
    whose = f", which {order.pin.owner} requires," if order.pin else ""
    return advice(
        f"keep them in separate environments: {wheel_name(setup, order)}{whose} would overwrite "
        f"another major's wheel, and {who_requires(setup, pins[0])}"
    )


def _cut_short(setup: Setup, order: Order) -> File | None:
    """To its installer such a library is installed already."""
    if (order.verb, order.kind) != ("install", "lib") or order.specifier:
        return None
    files = [file for file in setup.cut_short if file.component == order.component]
    return next((file for file in files if file.major in (0, order.cuda[0])), None)


def for_order(setup: Setup, order: Order) -> Fix:
    row = row_of(setup, order.component)
    if row.is_driver:
        return advice(f"install the NVIDIA driver: {DRIVERS_PAGE}")
    if row.is_from_cuda_12 and order.cuda[0] < 12:
        return advice(f"{order.component} needs CUDA 12 or later")
    if damaged := _cut_short(setup, order):
        return for_damage(setup, damaged)
    command = None
    if order.like and order.like.layout == "conda":
        command = conda_command(setup, order)
    elif order.like and order.like.layout != "wheel":
        command = system_command(setup, order)
    # A wheel outranks a toolkit, so it also mends one that no package manager knows.
    command = command or pip_command(setup, order) or conda_command(setup, order)
    if not command:
        return advice(
            f"install {order.component}, and set {override_variable(order.component)} to the folder that "
            "holds it: there is no package of these files for this CUDA and platform"
        )
    if command.installs_wheels and order.verb == "install":
        return _by_installing_wheels(setup, order, command)
    return (command,)


def _wanted_major(setup: Setup) -> int:
    return setup.baseline.major or newest_major_for(setup.gpus, setup.driver_major)


def order_to_match(setup: Setup, component: str, kind: Kind) -> Order:
    """What is added should match the compiler that is there."""
    major, compiler = setup.baseline.major, setup.baseline.compiler
    order = Order(component, kind, (_wanted_major(setup),), setup.baseline.root)
    if compiler and compiler.major == major:
        return order._replace(cuda=compiler.release or order.cuda, like=compiler.root)
    return order


def _within_limits(setup: Setup, order: Order) -> Fix:
    specifier = required_of(setup, order.component)
    if not specifier or row_of(setup, order.component).package_is_numbered_as_cuda:
        return for_order(setup, order)
    is_stated = setup.baseline.is_major_stated
    majors = [order.cuda[0]] if is_stated else [order.cuda[0], *_KNOWN_MAJORS]
    possible = [major for major in majors if may_meet_limits(setup, order.component, major)]
    if not possible:
        which = f" for CUDA {order.cuda[0]}" if is_stated else ""
        return advice(f"change `require`: no known release of {order.component}{which} is {specifier}")
    limited = {limit.component for limit in setup.baseline.limits}
    for_all = [major for major in possible if all(may_meet_limits(setup, name, major) for name in limited)]
    return for_order(setup, order._replace(specifier=specifier, cuda=((for_all or possible)[0],)))


def for_missing(setup: Setup, component: str, kind: Kind, unrunnable: str | None = None) -> Fix:
    if unrunnable:
        return (Action("run", ["chmod", "+x", unrunnable]),)
    return _within_limits(setup, order_to_match(setup, component, kind))


def for_nothing(setup: Setup) -> Fix:
    """Gives a machine with no CUDA enough to compile a kernel."""
    major = _wanted_major(setup)
    if not OLDEST_MAJOR < major <= NEWEST_KNOWN_MAJOR or required_of(setup, "nvrtc"):
        return for_missing(setup, "nvrtc", "lib")
    return merged(for_missing(setup, component, kind) for component, kind in _TO_COMPILE)


def for_mixed(setup: Setup, file: File) -> Fix:
    """For a file of another major than the one in use."""
    if file.source == "override":
        return by_dropping_override(setup, file.component)
    return for_missing(setup, file.component, file.kind)


def _pin_against(setup: Setup, order: Order) -> Requirement | None:
    is_for_pip = not order.like or order.like.layout == "wheel"
    wheel = wheel_name(setup, order)
    if not wheel or not is_for_pip or not row_of(setup, order.component).is_numbered_as_cuda:
        return None
    return next((pin for pin in pins_on(setup, wheel) if not allows_some(pin.specifier, order.cuda)), None)


def for_release(setup: Setup, behind: File, ahead: File | None, release: Version) -> Fix:
    """Brings `behind` to a release. If a package pins it, `ahead` is brought back instead."""
    if behind.source == "override":
        return for_mixed(setup, behind)
    # The new file goes where the search will meet it first.
    like = behind.root
    if ahead and like.layout != "wheel" and (like.layout != "conda" or ahead.root.layout == "wheel"):
        like = ahead.root
    order = Order(behind.component, behind.kind, release, like, is_strict=True)
    pin = _pin_against(setup, order)
    if not pin:
        return for_order(setup, order)
    if not ahead:
        return advice(
            f"use a build for CUDA {dotted(_cuda_of(setup, behind))}, since {who_requires(setup, pin)}"
        )
    order = Order(ahead.component, ahead.kind, _cuda_of(setup, behind), behind.root, is_strict=True)
    if other_pin := _pin_against(setup, order):
        return _for_pins_that_disagree(setup, pin, other_pin)
    return for_mixed(setup, ahead) if ahead.source == "override" else for_order(setup, order)


def _cuda_of(setup: Setup, file: File) -> Version:
    if file.release or file.major:
        return file.release or (file.major,)
    return order_to_match(setup, file.component, file.kind).cuda


def for_damage(setup: Setup, file: File) -> Fix:
    if file.source == "override":
        return for_mixed(setup, file)
    root = file.root
    order = Order(file.component, file.kind, _cuda_of(setup, file), root, "reinstall")
    # No wheel outranks a root that was named, so only what installed that root can mend it.
    is_apart = file.source == "roots" and root.layout != "conda" and root.installation is not None
    if is_apart and (root.layout == "wheel" or not system_command(setup, order)):
        return advice(f"install {file.component} afresh in {root.path}")
    return for_order(setup, order)


def for_link(setup: Setup, owner: File, link: Link) -> Fix:
    if link.component == owner.component:
        return for_damage(setup, owner)
    cuda = _cuda_of(setup, owner)
    if link.major and link.major != cuda[0]:
        cuda = (link.major,)
    return for_order(setup, Order(link.component, "lib", cuda, owner.root, number=link.number))


def for_overwriting(setup: Setup, wheels: Sequence[Wheel]) -> Fix:
    pinned = {wheel: pins[0] for wheel in wheels if (pins := pins_on(setup, wheel.name))}
    if len(pinned) > 1:
        return _for_pins_that_disagree(setup, *pinned.values())
    kept = max(wheels, key=lambda wheel: (wheel in pinned, wheel.major == setup.baseline.major, wheel.major))
    names = list(dict.fromkeys(wheel.name for wheel in wheels))
    again = as_installed(setup, kept.name)
    if not again.specifier and kept.version:
        again = again._replace(specifier=f"=={dotted(kept.version)}")
    return by_keeping_one(setup, names, again)


def by_keeping_one(setup: Setup, names: Sequence[str], kept: Wanted) -> Fix:
    """Removing one wheel takes the shared files with it, so the one to keep is installed again."""
    removal = _removal(setup, names, [name for name in names if name != kept.package])
    return removal, python_command(setup, "install-alone", kept)
