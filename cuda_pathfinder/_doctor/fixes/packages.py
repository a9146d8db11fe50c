"""The fix for each thing that can be wrong with a package."""

from ..._records import Action
from ..compatibility import NEWEST_KNOWN_MAJOR
from ..facts import Facts, Need, Package, Requirement, Setup
from ..rows import row_of
from ..versions import allows_some, dotted
from .components import OWN_DISTRIBUTION, for_mixed, for_order, order_to_match
from .installers import Order, as_installed, python_command, wheel_name
from .pins import pins_on, who_requires
from .steps import Command, Fix, advice, by_setting


def with_baseline_of(setup: Setup, package: Package) -> Setup:
    """A package gets files of its own major, whichever the locater settled on."""
    return setup._replace(baseline=package.baseline)


def for_missing_need(setup: Setup, package: Package, need: Need) -> Fix:
    setup = with_baseline_of(setup, package)
    order = order_to_match(setup, need.component, "lib")._replace(number=need.number, pin=need.pin)
    if need.major and need.major != order.cuda[0]:
        order = order._replace(cuda=(need.major,))
    if need.name.startswith("libnvrtc-builtins") and len(need.number) == 2:  # Its name holds its release.
        return for_order(setup, order._replace(cuda=need.number, like=None, is_strict=True))
    layout = order.like.layout if order.like else "wheel"
    # What pip installed gets wheels, whatever else the machine has.
    if package.is_distribution and package.installer != "conda" and (order.pin or layout != "conda"):
        order = order._replace(like=None, cuda=order.cuda if layout == "wheel" else order.cuda[:1])
    return for_order(setup, _in_its_edition(setup, package, need, order))


def _in_its_edition(setup: Setup, package: Package, need: Need, order: Order) -> Order:
    """TensorRT has a wheel of libraries for each edition, and its bindings need their own release."""
    row = row_of(setup, need.component)
    if not row.wheel_ending or not row.wheel or (order.like and order.like.layout == "conda"):
        return order
    if package.name.startswith(row.wheel) and package.name.endswith("-bindings"):
        wheel = package.name.removesuffix("-bindings") + row.wheel_ending
        return order._replace(wheel=wheel, pin=Requirement(package.name, wheel, f"=={package.version}"))
    for name in (entry.partition("=")[2] for entry in row.other_wheels):
        if f"_{name.rpartition('-')[2]}" in need.name:  # tensorrt-lean has libnvinfer_lean.
            return order._replace(wheel=f"{name}-cu{order.cuda[0]}{row.wheel_ending}")
    return order


def for_newer_library(setup: Setup, package: Package, need: Need) -> Fix:
    """No file tells which release first had a symbol, so this takes the newest of the same major."""
    given = need.provider or need.loaders_copy
    if given and given.source == "override":
        return for_mixed(setup, given)
    if given and given.is_bundled:
        return advice(f"install another build of {package.name}: its own copy of {need.name} is too old")
    if not given or given.root.layout not in ("wheel", "conda"):
        return for_missing_need(setup, package, need._replace(pin=None))
    major = given.major or need.major or package.major or NEWEST_KNOWN_MAJOR
    order = Order(need.component, "lib", (major,), given.root, number=need.number)
    wheel = wheel_name(setup, order) if given.root.layout == "wheel" else None
    installed = setup.distributions.get(wheel or "")
    version = installed.version if installed else dotted(given.version)
    numbers = [int(part) for part in version.split(".")[:2] if part.isdecimal() and len(part) < 9]
    if len(numbers) < 2:
        return for_order(setup, order)
    # NVIDIA adds functions with a minor release.
    next_minor = f">={numbers[0]}.{numbers[1] + 1}"
    pins = pins_on(setup, wheel) if wheel else []
    broken = [pin for pin in pins if not allows_some(f"{pin.specifier},{next_minor}", ())]
    order = order._replace(specifier=f"{next_minor if broken else f'>{version}'},<{numbers[0] + 1}")
    fix = for_order(
        setup._replace(requirements=tuple(r for r in setup.requirements if r not in broken)), order
    )
    if not broken or not isinstance(fix[-1], Command):
        return fix
    note = (
        f"this breaks a pin ({who_requires(setup, *broken)}); to keep that, "
        f"install an older {package.name} instead"
    )
    return (*fix[:-1], fix[-1]._replace(note=note))


def by_reinstalling(setup: Setup, distribution: str) -> Fix:
    return (python_command(setup, "reinstall", as_installed(setup, distribution)),)


def own_command(setup: Setup, name: str) -> Action:
    return Action("run", [setup.python or "python", "-m", "cuda_pathfinder", name])


def by_enabling(setup: Setup) -> Fix:
    if setup.is_read_only:
        return advice("start the program with `cuda-pathfinder run`, since site-packages is read-only")
    if has_own_distribution(setup):
        return (own_command(setup, "enable"),)
    return advice(f"install {OWN_DISTRIBUTION} in that environment, and run `cuda-pathfinder enable` there")


def has_own_distribution(setup: Setup) -> bool:
    return not setup.is_other_python or OWN_DISTRIBUTION in setup.distributions


def by_loading_first(path: str | None) -> Fix:
    return advice(f"load {path} before whatever brings in the other")


def for_outdated_hook(setup: Setup, file: str) -> Fix:
    return by_enabling(setup) if has_own_distribution(setup) else advice(f"delete {file}")


def by_redirecting(facts: Facts, package: Package, need: Need) -> Fix:
    """The hook lasts, and reaches notebooks. Where it cannot serve, the variables may."""
    setup = facts.setup
    variables_serve = need.path not in package.beyond_variables
    if (
        need.hook_would_cure
        and not facts.enabling.works
        and (has_own_distribution(setup) or not variables_serve)
    ):
        return by_enabling(setup)
    if package.is_program and not variables_serve and need.evidence != "seen":
        return advice(f"start it with `cuda-pathfinder run`, which leads it to {need.path}")
    if not variables_serve and need.name.endswith(".so") and not need.loader_path:
        if need.evidence == "seen":
            return advice(f"make a link named {need.name} to {need.path}, in a folder on LD_LIBRARY_PATH")
        return advice("set the variables that `cuda-pathfinder env` prints")
    if need.evidence == "seen" and not need.loader_path and not package.curing_variables:
        return advice(f"put the folder of {need.path} on LD_LIBRARY_PATH, for the process that asks for it")
    if not variables_serve or not package.curing_variables:
        return by_loading_first(need.path)
    settings = package.curing_variables.items()
    return tuple(step for name, value in settings for step in by_setting(setup, name, [value]))
