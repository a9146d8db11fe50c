"""What compat's functions give, on fake installations."""

import sys

import pytest
from support import run_python

from cuda_pathfinder import compat

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is about ELF libraries")


@pytest.mark.parametrize(
    ("set_up", "library", "files"),
    [
        ("fake.wheel()", "site-packages", "site-packages"),
        ("fake.conda()", "conda", "conda"),
        ("fake.toolkit()", "CUDA_PATH", "CUDA_PATH"),
        ("fake.toolkit(); del os.environ['CUDA_HOME']", "system-ctk-root", "system-ctk-root"),
        ("os.environ['CUDA_PATHFINDER_ROOTS'] = fake.conda()", "CUDA_PATH", "CUDA_PATH"),
        pytest.param(
            "os.environ['LD_LIBRARY_PATH'] = fake.toolkit() + '/lib64'; del os.environ['CUDA_HOME']",
            "system-search",
            "system-ctk-root",
            marks=linux_only,
        ),
        ("fake.wheel(); CUDALocater().nvrtc.load()", "was-already-loaded-from-elsewhere", "site-packages"),
        ("fake.conda(); CUDALocater().nvrtc.load()", "was-already-loaded-from-elsewhere", "conda"),
    ],
)
def test_found_via(with_fakes, set_up, library, files):
    code = """
        exec(set_up)
        nvrtc = compat.load_nvidia_dynamic_lib("nvrtc")
        located = [
            compat.locate_nvidia_header_directory("cudart"),
            compat.locate_static_lib("cudadevrt"),
            compat.locate_bitcode_lib("device"),
        ]
        nvrtc.found_via, nvrtc.was_already_loaded_from_elsewhere, [each.found_via for each in located]
    """
    assert with_fakes(code, set_up=set_up) == [library, "elsewhere" in library, [files] * 3]


def test_a_products_variable_is_its_own_label(with_fakes):
    code = """
        os.environ["CUDNN_PATH"] = os.path.join(fake.sysroot, "nowhere")
        os.environ["CUDNN_HOME"] = f' "{fake.toolkit("cudnn")}" '
        compat.locate_nvidia_header_directory("cudnn").found_via
    """
    assert with_fakes(code) == "CUDNN_HOME"


def test_every_name_is_answered(with_fakes):
    code = """
        from cuda_pathfinder.compat import _files, _library_names
        fake.toolkit(), fake.toolkit("driver", "nvml")
        questions = {
            lambda name: compat.load_nvidia_dynamic_lib(name).abs_path: _library_names.LIBRARIES,
            compat.find_nvidia_header_directory: _files.HEADERS,
            compat.find_nvidia_binary_utility: compat.SUPPORTED_BINARY_UTILITIES,
            compat.find_static_lib: compat.SUPPORTED_STATIC_LIBS,
            compat.find_bitcode_lib: compat.SUPPORTED_BITCODE_LIBS,
        }
        [[(name, short(ask(name))) for name in names] for ask, names in questions.items()]
    """
    libraries, headers, *others = with_fakes(code)
    assert len(headers) == 31 and all(path and "include" in path for _, path in headers)
    for name, path in [*libraries, *(answer for answers in others for answer in answers)]:
        assert ("nvidia-ml" if (name, sys.platform) == ("nvml", "linux") else name) in path.split("/")[-1]


@linux_only
def test_it_loads_globally_and_gives_one_object(with_fakes):
    code = """
        import ctypes
        fake.wheel("nvjitlink")
        first = compat.load_nvidia_dynamic_lib("nvJitLink")
        first.found_via = "changed by the caller"
        error_of(compat.load_nvidia_dynamic_lib, "nccl")
        (
            compat.load_nvidia_dynamic_lib(libname="nvJitLink") is first,
            ctypes.CDLL(first.abs_path)._handle == first._handle_uint,
            hasattr(ctypes.CDLL(None), "__nvJitLinkCreate_13_0"),
        )
    """
    assert with_fakes(code) == [True, True, True]


@linux_only
def test_a_library_that_will_not_load_is_not_found(with_fakes):
    code = """
        from cuda_pathfinder.testing import elf_library
        fake.wheel("cutensor")
        with open(CUDALocater().cutensor.lib[0], "wb") as file:
            file.write(elf_library("libcutensor.so.2", needed=["libcublasLt.so.99"]))
        error_of(compat.load_nvidia_dynamic_lib, "cutensor")
    """
    name, text = with_fakes(code)
    assert name == "DynamicLibNotFoundError" and "libcublasLt.so.99" in text


def test_misses(with_fakes):
    code = """
        fake.wheel("cublas")
        calls = [
            (compat.load_nvidia_dynamic_lib, "cutensor"),
            (compat.find_static_lib, "cudadevrt"),
            (compat.find_bitcode_lib, "device"),
        ]
        nothing = compat.find_nvidia_header_directory("cudart"), compat.find_nvidia_binary_utility("nvcc")
        [error_of(*call) for call in calls], nothing, mapped_files("cublas")
    """
    errors, nothing, mapped = with_fakes(code)
    assert [name for name, _ in errors] == [
        f"{kind}LibNotFoundError" for kind in ("Dynamic", "Static", "Bitcode")
    ]
    for (_, text), package in zip(
        errors, ["cutensor-cu13", "nvidia-cuda-runtime", "nvidia-nvvm"], strict=True
    ):
        assert text.count(package) == 1 and package in text.splitlines()[-1]
    assert (nothing, mapped) == ([None, None], [])


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (compat.load_nvidia_dynamic_lib, compat.DynamicLibUnknownError),
        (compat.find_nvidia_header_directory, RuntimeError),
        (compat.find_nvidia_binary_utility, compat.UnsupportedBinaryError),
        (compat.find_static_lib, ValueError),
        (compat.find_bitcode_lib, ValueError),
    ],
)
@pytest.mark.parametrize("name", ["NVRTC", "", None])
def test_an_unknown_name_lists_the_known_ones(function, error, name):
    with pytest.raises(error, match=f"named {name!r}. Use one of: "):
        function(name)


def test_errors_pickle_and_carry_nvidias_module(with_fakes):
    code = """
        import pickle
        errors = [getattr(compat, name)("why") for name in compat.__all__ if name.endswith("Error")]
        copies = pickle.loads(pickle.dumps(errors))
        assert [(type(each), str(each)) for each in errors] == [(type(each), str(each)) for each in copies]
        [type(each).__name__ for each in copies if type(each).__module__.startswith("cuda.pathfinder")]
    """
    assert with_fakes(code) == [f"DynamicLib{kind}Error" for kind in ("NotAvailable", "NotFound", "Unknown")]


def test_a_miss_is_not_remembered(with_fakes):
    code = """
        fake.wheel("nvrtc")
        compat.load_nvidia_dynamic_lib("nvrtc")
        missed = error_of(compat.load_nvidia_dynamic_lib, "nvvm")[0], headers("cccl")
        headers("nvrtc")
        fake.conda("nvvm", "cccl")
        missed, compat.load_nvidia_dynamic_lib("nvvm").found_via, short(headers("cccl"))
    """
    missed, label, headers = with_fakes(code)
    assert (missed, label) == (["DynamicLibNotFoundError", None], "conda")
    assert headers.startswith("conda-13.0/")


def test_a_new_snapshot_keeps_the_major_of_earlier_answers(with_fakes):
    code = """
        fake.toolkit("cudart", "nvvm", cuda_major=12)
        first = compat.find_static_lib("cudadevrt")
        fake.wheel()
        compat.find_nvidia_binary_utility("nvprof")
        kept = compat.find_bitcode_lib("device")
        compat.find_bitcode_lib.cache_clear()
        [short(path) for path in (first, kept, compat.find_bitcode_lib("device"))]
    """
    first, kept, afresh = with_fakes(code)
    assert "12.0" in first and "12.0" in kept and "cu13" in afresh


def test_what_callers_were_built_for_outranks_what_is_loaded(with_fakes):
    code = """
        fake.wheel("cudart", "nvrtc", cuda_major=12), fake.wheel("cudart", "nvrtc")
        built_for(12)
        CUDALocater(13).cudart.load()
        short(compat.load_nvidia_dynamic_lib("nvrtc").abs_path), short(headers("cudart"))
    """
    library, headers = with_fakes(code)
    assert "/cuda_nvrtc/" in library and "/cuda_runtime/" in headers


def test_headers_follow_nvrtc(with_fakes):
    code = """
        fake.wheel("cudart", cuda_minor=1)
        fake.toolkit("cudart", "nvrtc", cuda_minor=2)
        short(CUDALocater().cudart.include[0]), short(headers("cudart"))
    """
    unpaired, paired = with_fakes(code)
    assert "cu13" in unpaired and paired.endswith("13.2/include")


def test_the_default_locater_follows_what_compat_loaded(with_fakes):
    code = """
        fake.toolkit("nvrtc", "cudart", cuda_major=12)
        compat.load_nvidia_dynamic_lib("nvrtc")
        fake.wheel()
        default_locater().cuda_major, default_locater().cudart.include[0] == headers("cudart")
    """
    assert with_fakes(code) == [12, True]


def test_threads_get_one_object(with_fakes):
    code = """
        from concurrent.futures import ThreadPoolExecutor
        fake.wheel()
        sys.setswitchinterval(1e-6)
        names = [name for name in ("nvrtc", "cublas", "cufft", "nvvm") for _ in range(8)]
        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(compat.load_nvidia_dynamic_lib, names))
        len(set(map(id, results))), {result.found_via for result in results}
    """
    assert with_fakes(code) == [4, ["site-packages"]]


@pytest.mark.parametrize(
    ("variables", "answer", "warnings"),
    [
        ({}, None, 0),
        ({"CUDA_PATH": "", "CUDA_HOME": "b"}, "b", 0),
        ({"CUDA_PATH": "a", "CUDA_HOME": "a/"}, "a", 0),
        ({"CUDA_PATH": "a", "CUDA_HOME": "b"}, "a", 1),
    ],
)
def test_get_cuda_path_or_home(with_fakes, variables, answer, warnings):
    value, warned = with_fakes(
        "os.environ.update(env); warnings_of(compat.get_cuda_path_or_home)", env=variables
    )
    assert (value, len(warned)) == (answer, warnings)


def test_the_results_are_dataclasses_that_cost_no_import(fake_cuda):
    code = """
        import sys
        for name in ("dataclasses", "warnings", "functools"):
            sys.modules.pop(name, None)
        from cuda_pathfinder import compat
        loaded, static = compat.load_nvidia_dynamic_lib("cudart"), compat.locate_static_lib("cudadevrt")
        slow = {"dataclasses", "warnings", "functools"} & set(sys.modules)

        import dataclasses, pickle
        other, copy = dataclasses.replace(loaded, found_via="x"), pickle.loads(pickle.dumps(loaded))
        [
            sorted(slow),
            list(dataclasses.asdict(static)),
            [other == loaded, copy == loaded, len({static, dataclasses.replace(static)})],
            repr(compat.LocatedHeaderDir("a", "b")),
            [error_of(setattr, static, "name", "x")[0], error_of(hash, loaded)[0]],
        ]
    """
    assert run_python(code, path=[fake_cuda.wheel("cudart")]) == [
        [],
        ["name", "abs_path", "filename", "found_via"],
        [False, True, 1],
        "LocatedHeaderDir(abs_path='a', found_via='b')",
        ["FrozenInstanceError", "TypeError"],
    ]
