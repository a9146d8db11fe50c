"""All that the checks and the fixes read. `src/facts` fills most of it in, and `examination` the rest.

Users keep these as JSON, and every later release must open them. So give a new field a default that is
right for a report without it, and never give an old name a new meaning. A change that cannot keep to that
takes the next FORMAT, and code in `saved.py` that brings each older one up to date.

A major of 0 and an empty version are unknown.
"""

import os
from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from .trials.result import Trial
from .versions import Version

FORMAT = 1

Kind = Literal["lib", "bin", "include", "static", "bitcode"]
Shell = Literal["sh", "fish", "powershell", "cmd"]
Source = Literal[
    "override", "roots", "loaded", "wheel", "conda", "env", "library_path", "program_path", "system"
]


class Root(NamedTuple):
    path: str
    layout: Literal["wheel", "conda", "distribution", "toolkit"]
    installation: str | None = None  # None for the wheels of sys.path, which are one installation.
    release: Version = ()  # That of a toolkit's installation.
    made_by: str = ""  # The program that made a conda environment.


class File(NamedTuple):
    """A component's main file of one kind; for headers, their folder."""

    component: str
    kind: Kind
    path: str
    source: Source
    root: Root
    major: int = 0
    version: Version = ()
    release: Version = ()
    is_bundled: bool = False  # It is a Python package's own copy.
    flaw: str | None = None  # Why it cannot be used. A chosen file has none.
    is_stub: bool = False


class Limit(NamedTuple):
    """A bound of `require`, which counts only as many parts of a version as it has."""

    component: str
    sign: Literal["<", "<=", "==", "!=", ">=", ">"]
    version: Version


class Baseline(NamedTuple):
    """What is in use for one major. Whatever a fix adds should match it."""

    major: int = 0
    is_major_stated: bool = False
    root: Root | None = None  # That which settled the major, or else the interpreter's conda environment.
    compiler: File | None = None  # NVRTC
    linker: File | None = None  # nvJitLink
    limits: tuple[Limit, ...] = ()


class Distribution(NamedTuple):
    name: str
    version: str = ""
    is_framework: bool = False
    installer: str = ""  # Its own word on that, in lower case.
    url: str | None = None  # Where it came from, if not from an index. It has no password and no query.
    url_is_its_wheel: bool = False  # The URL can be installed from as it stands.

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".strip()


class Requirement(NamedTuple):
    """A line of `owner`'s metadata whose marker holds here."""

    owner: str
    name: str
    specifier: str = ""  # Empty also for a URL.
    extra: str | None = None
    is_in_force: bool = False  # It has no extra, or one that another requirement in force asks for.


class Setup(NamedTuple):
    """How the environment was made and what is installed in it: all that a fix must suit."""

    is_windows: bool = False
    is_arm: bool = False
    python: str | None = None  # Its path, unless plain `python` starts it.
    python_version: Version = ()  # That by which markers were judged.
    is_other_python: bool = False  # It is not the one that runs this package.
    uv_environment: str | None = None
    uv_project: str | None = None
    is_bare_workspace: bool = False  # That project's file has no [project] table.
    pdm_project: str | None = None
    pixi_manifest: str | None = None
    pixi_environment: str = "default"
    prefix: str | None = None  # The interpreter's, with its links resolved.
    conda_records: tuple[str, ...] = ()  # NAME-VERSION-BUILD for each conda package in that prefix.
    lacks_pip: bool = False
    is_read_only: bool = False  # For this user.
    is_externally_managed: bool = False
    shell: Shell | None = None  # The user's, where it is not the platform's usual one.
    cut_short: tuple[File, ...] = ()  # Main libraries of wheels and of conda's packages.
    has_debians_toolkit: bool = False
    has_nvidias_debs: bool = False
    has_nvidias_rpms: bool = False
    distributions: Mapping[str, Distribution] = MappingProxyType({})
    requirements: tuple[Requirement, ...] = ()  # Only those on CUDA's wheels.
    own_components: tuple[str, ...] = ()  # From the caller's ComponentSpecs.
    baseline: Baseline = Baseline()
    # The judge adds these, from the machine in question:
    gpus: tuple[int, ...] = ()
    driver_major: int = 0  # The newest that its driver runs.

    @property
    def conda_packages(self) -> dict[str, tuple[str, str]]:
        """The version and the build of each in `conda_records`."""
        records = [record.rsplit("-", 2) for record in self.conda_records if record.count("-") >= 2]
        return {name: (version, build) for name, version, build in records}

    def distribution(self, name: str) -> Distribution:
        return self.distributions.get(name) or Distribution(name)

    def file_name(self, path: str) -> str:
        """The facts may be from another kind of system than this one."""
        return os.path.basename(path.replace("\\", "/") if self.is_windows else path)


class Link(NamedTuple):
    """A library that one of a component's libraries links to, or opens later."""

    needed_by: str
    name: str
    component: str
    number: Version = ()  # That in its name.
    major: int = 0  # The CUDA major that the number tells.
    is_companion: bool = False  # It is of the same component, and opened later.
    has_bad_override: bool = False
    path: str | None = None
    loaded_rival: str | None = None  # Another file that is loaded under the same name.
    damaged: str | None = None  # With no `path`: a file of that name which cannot be used, for its `flaw`.
    flaw: str = ""


class Importer(NamedTuple):
    """A binary that links to a library whose exported names carry its releases, as nvJitLink's do."""

    path: str
    release: Version = ()  # The highest in the names that it imports.
    file: File | None = None  # If it is a component's library.


class Wheel(NamedTuple):
    name: str
    version: Version = ()
    major: int = 0


class Component(NamedTuple):
    chosen: Mapping[Kind, File] = MappingProxyType({})
    mixed_kinds: tuple[Kind, ...] = ()  # Those whose chosen file is for another major.
    bad_override: str | None = None  # What is wrong with it.
    unrunnable: str | None = None  # A program that was passed over for want of its execute bit.
    overwriters: tuple[Wheel, ...] = ()  # Wheels for different majors that share its folder.
    nvrtc_headers: File | None = None  # As include_dirs gives them.
    loaded_rival: File | None = None  # Another file that is loaded under its library's name.
    links: tuple[Link, ...] = ()
    foreign_companions: tuple[str, ...] = ()  # Where the loader would find those that its folder lacks.
    importers: tuple[Importer, ...] = ()


class DriverCopy(NamedTuple):
    file: File
    folder: str
    listed_as: tuple[str, ...] = ()  # The entries of the loader's variable that lead to that folder.
    is_compat: bool = False
    is_wsl: bool = False


class Driver(NamedTuple):
    chosen: DriverCopy | None = None
    copies: tuple[DriverCopy, ...] = ()
    loaded: DriverCopy | None = None
    loaders_choice: DriverCopy | None = None
    loader_finds_none: bool = False  # False also where the loader was not asked.
    is_under_wsl: bool = False  # Also in a container there.
    variable: str = "LD_LIBRARY_PATH"
    folders: tuple[str, ...] = ()  # Those in that variable.
    libraries: tuple[str, ...] = ()  # The base names of all that come with a driver.


class HostCompiler(NamedTuple):
    path: str
    major: int = 0
    newest_allowed: int = 0  # By the chosen nvcc's headers.
    allowed_path: str | None = None  # A g++ on PATH that is not too new.
    flags: str = ""  # NVCC_PREPEND_FLAGS


class Toolkit(NamedTuple):
    path: str
    real_nvcc: str | None = None  # With all links resolved.


class NamedPath(NamedTuple):
    given_as: str  # A variable, or "roots".
    path: str
    is_missing: bool = False
    flaw: str | None = None  # Why it cannot be read.
    toolkit: Toolkit | None = None  # None if it holds no CUDA files.


class CompilerOnPath(NamedTuple):
    name: str
    toolkit: Toolkit
    linked_toolkit: Toolkit  # That of the file behind the link, if the program is one.
    is_of_an_sdk: bool = False


class Need(NamedTuple):
    """As the public Need, with what the checks ask of its files."""

    name: str
    component: str
    needed_by: str
    number: Version = ()
    major: int = 0
    evidence: Literal["linked", "known", "named", "declared", "seen"] = "linked"
    optional: bool = False
    is_likely: bool = False  # It is optional, but a part of the package may well fail without it.
    plug_in: str | None = None  # The binary that leads to it, if only a part of the package loads that.
    path: str | None = None
    loader_path: str | None = None
    provider: File | None = None  # The installation of `path`.
    pin: Requirement | None = None  # What the package asks of the component's wheel.
    is_met: bool = False
    # Only for one that is not met:
    serves_as_well: bool = False  # The loader gives another file, and nothing speaks against that one.
    hook_would_cure: bool = False  # The hook, if it runs, loads `path` first.
    parent_is_unmet: bool = False  # The library that needs it is itself missing or wrong.
    route: Literal["variable", "run-path", "system", "path"] = "path"
    loaders_copy: File | None = None
    obstacle: File | None = None  # A damaged file that the loader would fail on.
    installed_version: Version = ()  # That of the copy that the package was installed with.
    # Only for a library whose exported names carry its releases:
    exports: Version = ()
    loaders_exports: Version = ()
    own_importers: tuple[Importer, ...] = ()
    other_importers: tuple[Importer, ...] = ()


class Tool(NamedTuple):
    component: str
    kind: Kind
    rule: Literal["any", "no-newer", "same"]  # How its release must stand to nvcc's.
    file: File | None = None
    unrunnable: str | None = None


class Toolchain(NamedTuple):
    nvcc: File | None = None
    tools: tuple[Tool, ...] = ()


class ToolNeed(NamedTuple):
    """What a package needs in order to compile as it runs."""

    tool: Literal["nvcc", "libdevice", "c-compiler"]
    evidence: str  # The package's file that shows it.
    is_met: bool = False
    reads_home: bool = False  # It takes nvcc from CUDA_HOME, and not only from PATH.
    framework: str | None = None  # That whose major the tool must be of.
    found: str | None = None
    found_major: int = 0
    set_by: str | None = None  # The user's variable that decides where it looks.
    is_in_our_tree: bool = False  # A variable leads to a tree that a cure built.
    runs_chosen_nvcc: bool = False  # It does now, or will once it is cured.
    # Only for one that is not met, or is in our tree:
    provider: File | None = None  # The installed one that it should get.
    baseline: Baseline = Baseline()
    toolchain: Toolchain = Toolchain()
    hook_reaches: bool = False  # The hook looks at the package in time, once the tool is installed.

    @property
    def variables_would_cure(self) -> bool:
        return not self.is_met and self.provider is not None and not self.set_by


class GpuCode(NamedTuple):
    architecture: int = 0
    suffix: str = ""  # The "a" of sm_90a.
    is_ptx: bool = False
    ptx_version: Version = ()  # That of the ISA.


class GpuPart(NamedTuple):
    """The containers of one binary that have the same targets. nvcc writes one for each source file."""

    code: tuple[GpuCode, ...] = ()
    containers: int = 1


class GpuBinary(NamedTuple):
    path: str
    parts: tuple[GpuPart, ...] = ()
    is_module: bool = False  # By its name, it is an extension module and no library.


class MissingSymbol(NamedTuple):
    """The first that one binary imports from one file, which does not define it."""

    symbol: str
    importer: str
    file: str
    others: int = 0
    is_own: bool = False  # The importer is the package's, and not NVIDIA's.
    is_optional: bool = False  # Only a part of the package loads the importer.
    need: str | None = None  # The name by which it links to the file, if that is NVIDIA's.
    owner: str | None = None  # The distribution that installed NVIDIA's file, if one did.
    framework: str | None = None  # The framework that has the file, if it is not NVIDIA's.


class SystemLibrary(NamedTuple):
    name: str
    needed_by: str
    is_only_seen: bool = False  # In a run that failed, though perhaps for another reason.


class ExtensionModule(NamedTuple):
    path: str
    python: Version


class UnreadBinary(NamedTuple):
    """The first of a distribution's that cannot be read, so that its use of CUDA may go unseen."""

    package: str
    path: str
    flaw: str


class LinkedFramework(NamedTuple):
    name: str
    linked_by: str
    major: int = 0


class Package(NamedTuple):
    """An installed distribution; or a lone file, whose path is then its name."""

    name: str
    is_distribution: bool = False
    is_program: bool = False
    version: str = ""
    installer: str = ""
    major: int = 0
    baseline: Baseline = Baseline()
    needs: tuple[Need, ...] = ()
    tools: tuple[ToolNeed, ...] = ()
    site: str = ""
    gpu_binaries: tuple[GpuBinary, ...] = ()
    gpu_code: tuple[GpuCode, ...] = ()  # Only in older reports, in place of `gpu_binaries`.
    modules: tuple[str, ...] = ()  # What to import in order to try it.
    extension_modules: tuple[ExtensionModule, ...] = ()  # One for each Python; none if one suits several.
    missing_symbols: tuple[MissingSymbol, ...] = ()
    missing_system_libraries: tuple[SystemLibrary, ...] = ()
    frameworks: tuple[str, ...] = ()  # The packages that are loaded before it.
    linked_framework: LinkedFramework | None = None
    preloads_on_request: bool = False
    reads_cuda_home: bool = False
    works_without_cuda: bool = False
    # Only where a need is not met, and the import hook is not at hand:
    curing_variables: Mapping[str, str] = MappingProxyType({})
    beyond_variables: tuple[str, ...] = ()  # The files that it would still not get with those.

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".strip()

    @property
    def device_code(self) -> tuple[GpuBinary, ...]:
        return (GpuBinary(self.name, (GpuPart(self.gpu_code),)),) if self.gpu_code else self.gpu_binaries


class KnownPackage(NamedTuple):
    """One that is installed and has a row in the table of known packages."""

    name: str
    uses_cuda: bool = False
    compiles_kernels: bool = False
    works_without_cuda: bool = False


class Damage(NamedTuple):
    name: str  # The distribution's.
    record: str
    installer: str = ""
    record_flaw: str | None = None
    gone: tuple[str, ...] = ()
    cut_short: tuple[str, ...] = ()  # Those of `gone` of which a part is left.
    component: str | None = None


class Owner(NamedTuple):
    name: str
    installer: str = ""
    uses_cuda: bool = False
    stated_major: int = 0  # By its name, its version or its requirements, which nothing overwrites.
    is_intact: bool = False  # The shared files have the sizes that its RECORD gives.


class Overlap(NamedTuple):
    """Binaries that several distributions have installed."""

    owners: tuple[Owner, ...]
    files: tuple[str, ...]


class NamedWithoutCuda(NamedTuple):
    package: Package
    has_binaries: bool = False
    requirements: tuple[str, ...] = ()  # Itself, and what is installed of all that it requires.
    requirements_with_cuda: tuple[str, ...] = ()


class Enabling(NamedTuple):
    file: str | None = None  # That which `enable` wrote.
    works: bool = False  # It leads to the hook, and no variable turns that off.
    is_outdated: bool = False  # It has the first format, whose finder can break a sound program.


class Facts(NamedTuple):
    setup: Setup = Setup()
    major_reason: str = ""
    components: Mapping[str, Component] = MappingProxyType({})  # Only those of which anything was found.
    driver: Driver = Driver()
    host_compiler: HostCompiler | None = None
    named_paths: tuple[NamedPath, ...] = ()
    unknown_overrides: tuple[str, ...] = ()
    compiler_on_path: CompilerOnPath | None = None
    packages: tuple[Package, ...] = ()  # Those that were asked about.
    gpu_libraries: tuple[GpuBinary, ...] = ()  # NVIDIA's, among the needs of those.
    known_packages: tuple[KnownPackage, ...] = ()
    damaged: tuple[Damage, ...] = ()
    other_compilers: tuple[Package, ...] = ()  # They compile C for the driver, and show no other use of CUDA.
    overlaps: tuple[Overlap, ...] = ()
    named_without_cuda: tuple[NamedWithoutCuda, ...] = ()
    cpu_frameworks: tuple[Package, ...] = ()  # Of those that were asked about, or that those require.
    unread_binaries: tuple[UnreadBinary, ...] = ()
    enabling: Enabling = Enabling()  # Only where packages were asked about.
    # The machine that will run it, where the user described one:
    stated_gpus: tuple[int, ...] | None = None
    stated_driver: Version = ()
    # What `doctor` adds:
    is_examined: bool = False
    why_not_tried: str | None = None  # Why it started no child.
    image: str | None = None  # The folder of `--sysroot`, with its links resolved.
    has_targets: bool = False
    trials: tuple[Trial, ...] = ()
    choice_of_major: str | None = None  # The reason in brief, where another major is installed too.
    distribution: str | None = None
    libc: str | None = None

    @property
    def major(self) -> int:
        return self.setup.baseline.major

    @property
    def is_for_this_machine(self) -> bool:
        return self.stated_gpus is None and not self.stated_driver

    def component(self, name: str) -> Component:
        return self.components.get(name, Component())

    def import_of(self, package: str) -> Trial | None:
        return next((one for one in self.trials if (one.action, one.component) == ("import", package)), None)

    def chosen(self, component: str, kind: Kind) -> File | None:
        return self.component(component).chosen.get(kind)
