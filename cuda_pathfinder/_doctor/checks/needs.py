"""How one need of a package stands."""

from typing import Literal

from ..facts import Facts, Need, Package
from ..rows import row_of
from ..versions import majors_differ

Standing = Literal["ok", "cured", "missing", "unreachable", "wrong"]


def is_vital(facts: Facts, need: Need) -> bool:
    """A machine that only builds or imports has no driver, so no package is blamed for lacking that."""
    return not need.optional and not row_of(facts.setup, need.component).is_driver


def vital_needs(facts: Facts, package: Package) -> list[Need]:
    return [need for need in package.needs if is_vital(facts, need)]


def is_reported(facts: Facts, need: Need) -> bool:
    """The driver's own checks know nothing of a name for it that only a development package installs."""
    if row_of(facts.setup, need.component).is_driver and not (need.path and need.name.endswith(".so")):
        return False
    return need.is_likely or not need.optional


def reported_needs(facts: Facts, package: Package) -> list[Need]:
    return [need for need in package.needs if is_reported(facts, need)]


def is_for_another_python(facts: Facts, package: Package) -> bool:
    here = facts.setup.python_version[:2]
    pythons = [module.python for module in package.extension_modules]
    return bool(here and pythons) and here not in pythons


def is_for_another_framework(package: Package) -> bool:
    framework = package.linked_framework
    return framework is not None and majors_differ(package.major, framework.major)


def usable_packages(facts: Facts) -> list[Package]:
    """Not those for another Python or framework, which no library would mend."""
    return [
        package
        for package in facts.packages
        if not (is_for_another_python(facts, package) or is_for_another_framework(package))
    ]


def _is_cured(facts: Facts, package: Package, need: Need) -> bool:
    """What an import was seen to get outranks the hook's word."""
    if not facts.enabling.works or not need.hook_would_cure:
        return False
    trial = facts.import_of(package.name)
    return not trial or not (need.name in trial.mapped or (trial.went_wrong and need.name in trial.detail))


def standing(facts: Facts, package: Package, need: Need) -> Standing:
    if not need.path:
        return "missing"
    if need.is_met or need.serves_as_well:
        return "ok"
    if _is_cured(facts, package, need):
        return "cured"
    return "wrong" if need.loader_path else "unreachable"


def unmet_needs(facts: Facts, package: Package) -> list[Need]:
    needs = reported_needs(facts, package)
    return [need for need in needs if standing(facts, package, need) not in ("ok", "cured")]


def gets_its_own(facts: Facts, package: Package, need: Need) -> bool:
    """Whether `path` is the file to judge: it gets that one, or will once it can reach any."""
    return need.is_met or not need.loader_path or standing(facts, package, need) == "cured"
