/* Hands the facts to cuda_pathfinder._doctor. _core.pyi describes each function. */
#include "python/binding.h"

static bool read_path(Arena *arena, PyObject *given, const char **path) {
    *path = given == Py_None ? NULL : text_from(arena, given);
    return given == Py_None || *path;
}

static bool read_requests(Arena *arena, PyObject *given, List *requests) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(given); i++) {
        PyObject *name, *opener, *path;
        int is_linked = 0, is_outlived = 0;
        SeenRequest request = {0};
        if (!PyArg_ParseTuple(PyTuple_GetItem(given, i), "UOOpp", &name, &opener, &path, &is_linked,
                              &is_outlived) ||
            !read_path(arena, name, &request.name) || !read_path(arena, opener, &request.opener) ||
            !read_path(arena, path, &request.path))
            return false;
        request.is_linked = is_linked != 0;
        request.is_outlived = is_outlived != 0;
        list_add(arena, requests, ARENA_COPY(arena, request));
    }
    return true;
}

static bool read_observations(Arena *arena, PyObject *given, List *observations) {
    for (Py_ssize_t i = 0; i < PyList_Size(given); i++) {
        PyObject *subject, *mapped, *requests, *opened;
        int is_of_a_program = 0, has_failed = 0, is_whole = 0;
        Observation seen = {0};
        if (!PyArg_ParseTuple(PyList_GetItem(given, i), "UpppOO!O", &subject, &is_of_a_program,
                              &has_failed, &is_whole, &mapped, &PyTuple_Type, &requests, &opened) ||
            !read_path(arena, subject, &seen.subject) ||
            !strings_from(arena, mapped, &seen.mapped) ||
            !read_requests(arena, requests, &seen.requests) ||
            !strings_from(arena, opened, &seen.opened))
            return false;
        seen.is_of_a_program = is_of_a_program != 0;
        seen.has_failed = has_failed != 0;
        seen.is_whole = is_whole != 0;
        list_add(arena, observations, ARENA_COPY(arena, seen));
    }
    return true;
}

static PyObject *facts(PyObject *module, PyObject *args) {
    PyObject *locater, *targets, *observations;
    int with_gpu_code = 0;
    if (!PyArg_ParseTuple(args, "OOpO!", &locater, &targets, &with_gpu_code, &PyList_Type,
                          &observations))
        return NULL;
    SharedLocater *shared = shared_of(module, locater);
    Call call = {0};
    Question question = {.is_about_all = PyLong_Check(targets) && PyObject_IsTrue(targets),
                         .allows_files = true,
                         .with_gpu_code = with_gpu_code != 0};
    bool has_targets = targets != Py_None && !PyLong_Check(targets);
    if (!shared ||
        (has_targets && !read_targets(state_of(locater), &call.out, targets, &question.targets)) ||
        !read_observations(&call.out, observations, &question.observations))
        return call_done(&call, NULL);
    const Data *data;
    ASKED(&call, data = api_facts(shared->locater, &call, &question));
    return item_done(shared, &call, data, data_object);
}

/* An error holds the SharedLocater itself, and some callers have only a Component. */
static SharedLocater *shared_behind(PyObject *module, PyObject *object) {
    const ModuleState *state = PyModule_GetState(module);
    if ((PyObject *)Py_TYPE(object) == state->objects[TYPE_SHARED])
        return (SharedLocater *)object;
    if ((PyObject *)Py_TYPE(object) == state->objects[TYPE_COMPONENT])
        return ((ComponentObject *)object)->shared;
    return shared_of(module, object);
}

static PyObject *data_from(SharedLocater *shared, const Data *(*ask)(Locater *, Call *)) {
    if (!shared)
        return NULL;
    Call call = {0};
    const Data *data;
    ASKED(&call, data = ask(shared->locater, &call));
    return item_done(shared, &call, data, data_object);
}

static PyObject *setup(PyObject *module, PyObject *owner) {
    return data_from(shared_behind(module, owner), api_setup);
}

static PyObject *requirements(PyObject *module, PyObject *locater) {
    return data_from(shared_of(module, locater), api_requirements);
}

static PyObject *toolchain(PyObject *module, PyObject *locater) {
    return data_from(shared_of(module, locater), api_toolchain);
}

static PyObject *catalog_row(PyObject *module, PyObject *args) {
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    Call call = {0};
    const Data *row = api_row(&call, name);
    bool ok = call_succeeded(PyModule_GetState(module), NULL, &call);
    return call_done(&call, ok ? data_object(NULL, row) : NULL);
}

static PyObject *allows(PyObject *module, PyObject *args) {
    const char *specifier, *version;
    int is_start = 0;
    if (!PyArg_ParseTuple(args, "ssp", &specifier, &version, &is_start))
        return NULL;
    Call call = {0};
    List bounds = {0};
    bool answer = bounds_parse(&call.out, specifier, &bounds) &&
                  (is_start ? bounds_allow_some : bounds_allow)(bounds, version_of(version));
    bool ok = call_succeeded(PyModule_GetState(module), NULL, &call);
    return call_done(&call, ok ? PyBool_FromLong(answer) : NULL);
}

PyMethodDef facts_functions[] = {{"facts", facts, METH_VARARGS, NULL},
                                 {"setup", setup, METH_O, NULL},
                                 {"toolchain", toolchain, METH_O, NULL},
                                 {"catalog_row", catalog_row, METH_VARARGS, NULL},
                                 {"allows", allows, METH_VARARGS, NULL},
                                 {"requirements", requirements, METH_O, NULL},
                                 {0}};
